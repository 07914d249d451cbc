//! What an editor shows about the kind or field under the pointer.

use kubefit_api::{Field, Kind, Release, Releases, Struct, Type};
use kubefit_model::{File, Object};
use kubefit_yaml::{Entry, Node};
use serde::Serialize;

use crate::diagnostic::PositionIndex;
use crate::{Checker, Range};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hover {
    /// The key or value that is described.
    pub range: Range,
    pub markdown: String,
}

impl Checker {
    /// The releases that have the built-in kind or field at an offset, which counts UTF-16 units.
    pub fn hover(&self, text: &str, offset: u32) -> Option<Hover> {
        let positions = PositionIndex::new(text);
        let is_at = |node: Node<'_>| {
            let Range { start, end } = positions.range(node.span());
            (start.offset..=end.offset).contains(&offset)
        };
        let bundle = self.read(&[File::new("", text)]);
        let (node, markdown) = bundle
            .objects
            .iter()
            .find_map(|object| describe(object, &is_at))?;
        Some(Hover {
            range: positions.range(node.span()),
            markdown,
        })
    }
}

fn describe<'a>(
    object: &'a Object,
    is_at: &dyn Fn(Node<'_>) -> bool,
) -> Option<(Node<'a>, String)> {
    let (kind, root) = (
        object.built_in?,
        Some(object.root()).filter(|root| is_at(*root))?,
    );
    let naming = ["apiVersion", "kind"]
        .into_iter()
        .filter_map(|name| root.entry(name));
    if let Some(node) = naming
        .flat_map(|entry| [entry.key, entry.value])
        .find(|node| is_at(*node))
    {
        return Some((node, about_kind(kind)));
    }

    // A field is only in the releases that also have the way to it.
    let (mut node, mut shape, mut releases) = (root, Type::Object(kind.schema), kind.present);
    loop {
        if let Some(item) = node.items().find(|item| is_at(*item)) {
            node = item;
            shape = if let Type::List(inner) = shape {
                *inner
            } else {
                shape
            };
            continue;
        }
        let Entry { name, key, value } = node
            .entries()
            .find(|entry| is_at(entry.key) || is_at(entry.value))?;
        node = value;
        if let Type::Map(inner) = shape {
            shape = *inner;
            continue;
        }
        let field;
        (field, releases) = field_in(shape.innermost_struct()?, name, releases)?;
        if is_at(key) {
            return Some((key, about_field(field, releases, kind)));
        }
        shape = field.value;
    }
}

/// A field's latest form, and those of `releases` that have it in any form.
fn field_in(holder: &Struct, name: &str, releases: Releases) -> Option<(&'static Field, Releases)> {
    let present = holder.releases_with(name) & releases;
    Some((holder.field(name, present.last()?)?, present))
}

fn about_kind(kind: &Kind) -> String {
    let mut lines = vec![format!("**{kind}**")];
    if !kind.served.is_empty() {
        lines.push(format!("Served by Kubernetes {}.", in_words(kind.served)));
    }
    let optional = kind.present & !kind.served;
    if !optional.is_empty() {
        lines.push(format!("Off by default in {}.", in_words(optional)));
    }
    lines.extend(
        kind.deprecated
            .map(|release| format!("Deprecated in {release}.")),
    );
    lines.extend(kind.removed.map(|release| format!("Removed in {release}.")));
    lines.extend(
        kind.replacements()
            .first()
            .map(|newer| format!("Replaced by `{newer}`.")),
    );
    lines.join("\n\n")
}

fn about_field(field: &Field, releases: Releases, kind: &Kind) -> String {
    let mut text = format!(
        "**{}** in `{kind}`\n\nIn Kubernetes {}.",
        field.name,
        in_words(releases)
    );
    if let Some(gate) = field.gate.filter(|gate| !(releases & !gate.on).is_empty()) {
        let default = if gate.on.is_empty() {
            "off".to_owned()
        } else {
            format!("on in {}", in_words(gate.on))
        };
        text += &format!(
            "\n\nNeeds the feature gate `{}`, which by default is {default}.",
            gate.name
        );
    }
    text
}

/// Such as `1.5 to 1.8, 1.21 and later`.
fn in_words(releases: Releases) -> String {
    let all: Vec<_> = releases.iter().collect();
    let run = |run: &[Release]| match run {
        [first, ..] if run.contains(&Release::NEWEST) => format!("{first} and later"),
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    all.chunk_by(|a, b| a.minor() + 1 == b.minor())
        .map(run)
        .collect::<Vec<_>>()
        .join(", ")
}

#[cfg(test)]
mod tests {
    use crate::{Checker, Options};

    const TEXT: &str = "# 😀
apiVersion: batch/v1beta1
kind: CronJob
---
apiVersion: v1
kind: Pod
metadata: {labels: {name: web}}
spec:
  hostUsers: false
  containers:
  - {image: nginx, startupProbe: {}, imgae: x}
";

    fn over(word: &str) -> Option<String> {
        let offset = TEXT[..TEXT.find(word).unwrap()].encode_utf16().count() as u32;
        let hover = Checker::new(Options::default())
            .unwrap()
            .hover(TEXT, offset + 1)?;
        assert_eq!(
            (hover.range.start.offset, hover.range.end.offset),
            (offset, offset + word.len() as u32)
        );
        Some(hover.markdown.replace("\n\n", " "))
    }

    #[test]
    fn a_kind_has_its_life_and_its_replacement() {
        let expected = "**batch/v1beta1 CronJob** Served by Kubernetes 1.8 to 1.24. Deprecated in 1.21. \
                        Removed in 1.25. Replaced by `batch/v1 CronJob`.";
        assert_eq!(over("CronJob").unwrap(), expected);
        assert_eq!(over("batch/v1beta1").unwrap(), expected);
    }

    #[test]
    fn a_field_has_its_releases_and_its_gate() {
        assert_eq!(
            over("image").unwrap(),
            "**image** in `v1 Pod` In Kubernetes 1.5 and later."
        );
        assert!(
            over("startupProbe")
                .unwrap()
                .contains("In Kubernetes 1.16 and later.")
        );
        assert!(
            over("hostUsers")
                .unwrap()
                .ends_with("`UserNamespacesSupport`, which by default is on in 1.33 and later.")
        );
    }

    #[test]
    fn values_free_keys_and_unknown_fields_have_nothing() {
        assert_eq!(
            [over("nginx"), over("name"), over("imgae")],
            [None, None, None]
        );
    }
}
