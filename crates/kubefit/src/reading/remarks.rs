//! Where kubectl takes the text without complaint, but stores something other than what it says.

use foldhash::HashMap;
use kubefit_model::{Edits, Finding, Rule, quoted, rule};
use kubefit_yaml::{Cutoff, Node, NodeId, Remark, Span, Tree, line_break, part_into_items};

use super::FileReader;
use super::objects::is_typed;

rule! {
    /// A map has the same key twice.
    ///
    /// kubectl keeps the last value and drops the others without a word, even with strict validation. Lists are not
    /// joined. Under Flux this is an error, because kustomize fails on it.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {mode: fast}
    /// data: {size: large}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {mode: fast, size: large}
    /// ```
    pub(super) KEY_DUPLICATE = "key-duplicate", Warning
    symptom {
        messages: &[
            r#"mapping key "{field}" already defined at line"#,
            r#"key "{field}" already set in map"#,
            r#"duplicate field "{field}""#,
        ],
        cause: "a map has the key {field} twice",
        remedy: "remove one; if the key is `apiVersion` or `kind`, a `---` is missing between two objects",
    }
}

rule! {
    /// Two objects follow each other without `---`.
    ///
    /// They read as one map with repeated keys, so the first object is never applied, and its other fields end up in
    /// the second.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: first}
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: second}
    /// ```
    pub(super) SEPARATOR_MISSING = "separator-missing", Warning
}

rule! {
    /// A merge key replaces a value that is written above it.
    ///
    /// By YAML's rules a map's own keys win over merged ones, but in kubectl whatever comes later wins. Put `<<`
    /// first.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings, labels: &common {tier: front}}
    /// data: {tier: back, <<: *common}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings, labels: &common {tier: front}}
    /// data: {<<: *common, tier: back}
    /// ```
    pub(super) MERGE_OVERWRITES = "merge-overwrites", Warning
}

rule! {
    /// A key is read as a boolean or a number, and stored under another name.
    ///
    /// `on` and `y` become `true`, `n` becomes `false`, `1.10` becomes `1.1`. Quotes keep a key as it is.
    /// Under Flux `on` stays text, but any key that is a number, `true` or `false` is an error.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {on: push}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {"on": push}
    /// ```
    pub(super) KEY_CONVERTED = "key-converted", Warning
}

rule! {
    /// kubectl skips part of the file without a word.
    ///
    /// It reads only one document between two `---` lines. That document ends at `...`, at a line indented less than
    /// its first, and before 1.22 at a `---` with anything after it, even a comment. This is an error if the part
    /// that is read is no object.
    ///
    /// ```yaml bad kubernetes=1.21
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: first}
    /// --- # the second
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: second}
    /// ```
    pub(super) TEXT_SKIPPED = "text-skipped", Warning
}

impl FileReader<'_> {
    /// Reports skipped text. True if it is why the document has no type, which then needs no finding of its own.
    pub(super) fn report_cut_short(&mut self, tree: &Tree, remarks: &[Remark]) -> bool {
        let Some(&Remark::TextSkipped { skipped, cutoff }) = remarks.last() else {
            return false;
        };
        let root = tree.root();
        let (reason, help, cause) = match cutoff {
            Cutoff::EndMarker(marker) => (
                "the document has been ended",
                "put `---` before this line",
                marker,
            ),
            Cutoff::StartMarker(marker) => (
                "the `---` before it is not alone on its line",
                "move what follows `---` to the next line",
                marker,
            ),
            Cutoff::RootEnded => (
                "the top-level value has ended",
                "line it up with the document's first line, or put `---` before it if it is another object",
                Span::rest_of_line(self.text, root.span().range().start),
            ),
        };
        let is_fatal = !root.is_null() && !is_typed(root);
        let message =
            format!("kubectl skips everything from here to the next `---` line, because {reason}");
        let label = if cutoff == Cutoff::RootEnded {
            "the document starts here"
        } else {
            "the document ends here"
        };
        let newline = line_break(self.text, cause.range().start);
        let (title, edits) = match cutoff {
            Cutoff::EndMarker(marker) if self.text[marker.range()].starts_with("...") => (
                "add the missing `---`",
                self.edits(self.separator_before(skipped)),
            ),
            Cutoff::StartMarker(marker)
                if self.text[marker.range().start..].starts_with("--- #") =>
            {
                let space = marker.range().start + "---".len();
                (
                    "move the comment to the next line",
                    self.edits([(Span::new(space, space + 1), newline.to_owned())]),
                )
            }
            _ => ("", None),
        };
        let edits = edits.filter(|_| !is_fatal);
        let cause = self.place(cause);
        let finding = if is_fatal {
            self.refuse(
                &TEXT_SKIPPED,
                skipped,
                message + ", and what it does read is no object",
            )
        } else {
            self.report(&TEXT_SKIPPED, skipped, message)
        };
        finding.help(help).related(cause, label).fix(title, edits);
        is_fatal
    }

    /// Reports on the keys of the document whose objects start at `first_object`.
    pub(super) fn report_remarks(&mut self, tree: &Tree, remarks: &[Remark], first_object: usize) {
        if remarks.is_empty() {
            return;
        }
        let indexes = first_object..self.objects.len();
        let owners: Owners = indexes
            .map(|index| (self.objects[index].root().id(), index))
            .collect();
        let joined = joined_objects(tree, remarks);
        for remark in remarks {
            if self.is_full() {
                return;
            }
            match *remark {
                Remark::DuplicateKey {
                    key,
                    earlier,
                    later,
                } => {
                    let key = tree.node(key);
                    let first_key = key.parent().and_then(|map| joined.get(&map.id()));
                    if first_key.is_none() {
                        self.report_duplicate(&owners, key, earlier, later);
                    } else if first_key.is_some_and(|(_, first)| *first == key.id()) {
                        // One fix parts them all, however many there are.
                        let is_first = first_key.is_some_and(|(first, _)| *first == later);
                        let edits = is_first.then(|| self.separators(key, remarks)).flatten();
                        self.report_joined(&owners, key, earlier, later, edits);
                    }
                }
                Remark::MergeOverwrites {
                    key,
                    earlier,
                    merge,
                } => {
                    self.report_overwritten(&owners, tree.node(key), earlier, merge);
                }
                Remark::KeyConverted { key } => self.report_converted(&owners, tree.node(key)),
                Remark::TextSkipped { .. } => {}
            }
        }
    }

    fn report_duplicate(&mut self, owners: &Owners, key: Node<'_>, earlier: Span, later: Span) {
        let message = format!(
            "{} is set again here, so its earlier value is dropped",
            name(key)
        );
        let is_in_item = key
            .parent()
            .and_then(Node::parent)
            .is_some_and(Node::is_list);
        let help = if is_in_item {
            "keep one of the two, or add the `- ` if a new item starts here"
        } else {
            "keep one of the two, and move into it what you need of the other"
        };
        // One fix adds all of an item's dashes, so only the repetition of its opening key has it.
        let item = key
            .parent()
            .filter(|item| is_in_item && item.span().start == earlier.start);
        let edits = item
            .and_then(part_into_items)
            .and_then(|items| self.edits(items.edits));
        let earlier = self.place(earlier);
        if let Some(finding) = self.report_on_key(owners, &KEY_DUPLICATE, key, later, message) {
            finding.help(help).related(earlier, "this value is dropped");
            finding.guess(
                "add the missing dashes: check that each starts a new item",
                edits,
            );
        }
    }

    fn report_joined(
        &mut self,
        owners: &Owners,
        key: Node<'_>,
        earlier: Span,
        later: Span,
        repair: Edits,
    ) {
        let message =
            "another object starts here with no separator, so it overwrites the one above"
                .to_owned();
        let is_item = key.parent().and_then(Node::parent).is_some();
        let earlier = self.place(earlier);
        if let Some(finding) = self.report_on_key(owners, &SEPARATOR_MISSING, key, later, message) {
            finding.path = None;
            finding.help(if is_item {
                "start this line with `- `"
            } else {
                "put `---` before this line"
            });
            finding.related(earlier, "this object is never applied");
            finding.fix("add the missing `---`", repair);
        }
    }

    /// A `---` before each repetition of a top-level key.
    fn separators(&self, key: Node<'_>, remarks: &[Remark]) -> Edits {
        if key.parent()?.parent().is_some() {
            return None;
        }
        self.edits(remarks.iter().rev().filter_map(|remark| match *remark {
            Remark::DuplicateKey {
                key: other, later, ..
            } if other == key.id() => self.separator_before(later),
            _ => None,
        }))
    }

    /// A `---` above a line that starts at the margin, and above the comments that introduce it.
    fn separator_before(&self, line: Span) -> Option<(Span, String)> {
        let above = Some(&self.text[..line.range().start]).filter(|above| above.ends_with('\n'))?;
        let comments = above
            .split_inclusive('\n')
            .rev()
            .take_while(|line| line.starts_with('#'));
        let at = above.len() - comments.map(str::len).sum::<usize>();
        Some((
            Span::new(at, at),
            format!("---{}", line_break(self.text, at)),
        ))
    }

    fn report_overwritten(&mut self, owners: &Owners, key: Node<'_>, earlier: Span, merge: Span) {
        let message = format!(
            "this value of {} is dropped, because a merge below it sets the same key",
            name(key)
        );
        let merge = self.place(merge);
        if let Some(finding) = self.report_on_key(owners, &MERGE_OVERWRITES, key, earlier, message)
        {
            finding
                .help("move `<<` above the keys that are meant to override it")
                .related(merge, "the merge");
        }
    }

    fn report_converted(&mut self, owners: &Owners, key: Node<'_>) {
        let message = format!(
            "the key {} is not read as text, and is stored as {}",
            quoted(key.raw()),
            name(key)
        );
        let edits = self.edits([(key.span(), format!("\"{}\"", key.raw()))]);
        if let Some(finding) = self.report_on_key(owners, &KEY_CONVERTED, key, key.span(), message)
        {
            finding.help("put it in quotes").fix("quote the key", edits);
        }
    }

    /// Reports nothing if the key is in no object, as when its whole map was dropped.
    fn report_on_key(
        &mut self,
        owners: &Owners,
        rule: &'static Rule,
        key: Node<'_>,
        span: Span,
        message: String,
    ) -> Option<&mut Finding> {
        let index = *std::iter::successors(key.parent(), |node| node.parent())
            .find_map(|node| owners.get(&node.id()))?;
        let path = key.path_from(self.objects[index].root());
        let finding = self.report(rule, span, message);
        (finding.object, finding.path) = (Some(index), Some(path));
        Some(finding)
    }
}

/// The index of each object, by its root.
type Owners = HashMap<NodeId, usize>;

fn name(key: Node<'_>) -> String {
    quoted(key.as_str().unwrap_or_default())
}

/// The maps that repeat both `kind` and `metadata`, each with the place and the key of its first repetition.
fn joined_objects(tree: &Tree, remarks: &[Remark]) -> HashMap<NodeId, (Span, NodeId)> {
    let repetitions = remarks.iter().filter_map(|remark| match *remark {
        Remark::DuplicateKey { key, later, .. } => {
            Some((tree.node(key).parent()?, tree.node(key), later))
        }
        _ => None,
    });
    let repeating = |name| {
        let of_name = repetitions
            .clone()
            .filter(move |(_, key, _)| key.as_str() == Some(name));
        of_name
            .map(|(map, key, later)| (map.id(), (later, key.id())))
            .collect::<HashMap<_, _>>()
    };
    let (mut joined, with_metadata) = (repeating("kind"), repeating("metadata"));
    joined.retain(|map, _| with_metadata.contains_key(map));
    for (map, key, later) in repetitions {
        joined
            .entry(map.id())
            .and_modify(|first| *first = (*first).min((later, key.id())));
    }
    joined
}
