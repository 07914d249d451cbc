//! What `fix` must never do, even to text that only a fuzzer would write. The fuzz target uses this too.

use std::collections::BTreeMap;

use kubefit::{AppliedFix, Checker, Diagnostic, File, Fixed, closest};
use kubefit_yaml::{Latest, Node, Span};

/// How the titles start that say what one value becomes, and how many values such a fix may write anew.
const RESPELLINGS: [(&str, usize); 10] = [
    ("match `", 2),
    ("name it ", 1),
    ("pull from ", 1),
    ("put ", 1),
    ("quote the value", 1),
    ("refer to ", 1),
    ("remove the look-alike", 1),
    ("remove the quotes", 1),
    ("remove the space", 1),
    ("write `", 2),
];

/// The first harm that the run did, if any.
pub fn done(
    checker: &Checker,
    files: &[File],
    fixed: &Fixed,
    allow_unsafe: bool,
) -> Option<String> {
    let syntax_errors = |all: &[Diagnostic]| {
        all.iter()
            .filter(|found| found.rule == "syntax-invalid")
            .count()
    };
    if syntax_errors(&fixed.diagnostics) > syntax_errors(&checker.check(files).diagnostics) {
        return Some("the syntax broke".into());
    }
    for (old, new) in files
        .iter()
        .zip(&fixed.files)
        .filter(|(old, new)| old != new)
    {
        let objects = |file: &File| checker.check(std::slice::from_ref(file)).summary.objects;
        if objects(new) < objects(old) {
            return Some(format!("an object has left {}", old.name));
        }
        let lost = lost_unannounced(old, new, &fixed.applied);
        if !lost.is_empty() {
            return Some(format!("no title tells of the loss of {lost:?}"));
        }
    }
    (checker.fix(&fixed.files, allow_unsafe).files != fixed.files)
        .then(|| "a second run changes more".into())
}

fn lost_unannounced(old: &File, new: &File, applied: &[AppliedFix]) -> Vec<String> {
    let mut kept = BTreeMap::<String, usize>::new();
    for (text, _) in scalars(new) {
        *kept.entry(text).or_default() += 1;
    }
    let mut lost = Vec::new();
    for (text, keys) in scalars(old) {
        if applied.iter().any(|fix| announces(&fix.title, &keys)) {
            continue;
        }
        match kept.get_mut(&text).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            None => lost.push(text),
        }
    }
    let respelt = applied.iter().filter_map(|fix| {
        let mut respellings = RESPELLINGS.iter();
        respellings.find_map(|(start, count)| fix.title.starts_with(start).then_some(count))
    });
    if lost.len() <= respelt.sum() {
        lost.clear();
    }
    lost
}

/// Whether a title speaks of the value below these keys, innermost first.
fn announces(title: &str, keys: &[String]) -> bool {
    // The key may have been misspelt, and corrected in the same run.
    let is_under = |names: &[&str]| {
        keys.first().is_some_and(|key| {
            names.contains(&key.as_str()) || closest(key, names.iter().copied()).is_some()
        })
    };
    let is_dropped = title
        .split_once(" without the old ")
        .is_some_and(|(_, paths)| {
            let ends_a_path = |key: &String| {
                paths.contains(&format!("{key}`")) || paths.contains(&format!("{key}["))
            };
            keys.iter().any(ends_a_path) || paths.contains(" more") || paths.contains("…`")
        });
    is_dropped
        || (title.starts_with("move to ") && is_under(&["apiVersion", "kind"]))
        || (title.contains("; update ")
            && is_under(&["group", "version", "patch", "patchesStrategicMerge"]))
}

/// Each value's text, with the keys above it. A value that a repeated key hides has none, so no title excuses its loss.
fn scalars(file: &File) -> Vec<(String, Vec<String>)> {
    let mut scalars = Vec::new();
    for document in kubefit_yaml::read(&file.text, &Latest) {
        let Ok(tree) = document.tree else { continue };
        let (mut keys, mut pending) = (BTreeMap::<Span, Vec<String>>::new(), vec![tree.root()]);
        while let Some(node) = pending.pop() {
            pending.extend(node.items().chain(node.entries().map(|entry| entry.value)));
            let above = std::iter::successors(Some(node), |node| node.parent());
            let names = above
                .filter_map(Node::holder)
                .map(|entry| entry.name.to_owned());
            keys.entry(node.span()).or_default().extend(names);
        }
        let written = tree.written_scalars().into_iter();
        scalars.extend(written.map(|(span, text)| (text, keys.remove(&span).unwrap_or_default())));
    }
    scalars
}
