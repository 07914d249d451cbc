//! The limit on an object's annotations, which client-side apply fills with a copy of the object.

use kubefit_model::rule;
use kubefit_yaml::{Node, Value};

use crate::inspection::Cursor;

rule! {
    /// An object's annotations exceed 256 KiB, usually because of the copy that `kubectl apply` adds.
    ///
    /// Client-side apply, which Argo CD uses too, stores the whole object as JSON in an annotation.
    /// There each `<`, `>` and `&` takes six bytes, so a much smaller file can overflow. Apply the
    /// object server-side, which adds no copy. In this example, aliases stand in for a long file.
    ///
    /// ```yaml bad
    /// apiVersion: rbac.authorization.k8s.io/v1
    /// kind: Role
    /// metadata: {name: large}
    /// rules:
    /// - &rule
    ///   verbs: [&long "<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<"]
    ///   apiGroups: &many [*long, *long, *long, *long, *long, *long, *long, *long, *long, *long, *long, *long, *long]
    ///   resources: *many
    ///   resourceNames: *many
    /// - *rule
    /// - *rule
    /// - *rule
    /// - *rule
    /// - *rule
    /// - *rule
    /// - *rule
    /// - *rule
    /// - *rule
    /// - *rule
    /// - *rule
    /// ```
    pub(crate) ANNOTATIONS_TOO_LARGE = "annotations-too-large", Error
    symptom {
        messages: &["metadata.annotations: Too long"],
        cause: "the object's annotations exceed 256 KiB, usually because client-side apply keeps a copy of the whole \
            object in one",
        remedy: "apply it with `kubectl apply --server-side`, or under Argo CD with the sync option \
            `ServerSideApply=true`",
    }
}

const LIMIT: usize = 256 * 1024;
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The length of `\u003c`: no byte of a manifest grows more in JSON.
const LONGEST_ESCAPE: usize = 6;

pub(super) fn check(object: Cursor<'_>) {
    let Some(root) = object
        .as_written()
        .node()
        .filter(|root| may_be_large(*root, object))
    else {
        return;
    };
    let annotations = object.get("metadata").get("annotations");
    let adds_copy = object.inspection.request.stores_copy();
    let kept = annotations
        .entries()
        .filter(|(key, _)| !adds_copy || key.text() != LAST_APPLIED);
    let own: usize = kept
        .map(|(key, value)| key.text().len() + value.text().len())
        .sum();
    if own > LIMIT {
        annotations
            .report(
                &ANNOTATIONS_TOO_LARGE,
                format!("the annotations take {own} bytes, and the limit is {LIMIT}"),
            )
            .help("move the large values to a ConfigMap, or to a Secret if they are confidential");
    } else if adds_copy {
        let total = own + LAST_APPLIED.len() + copy_length(root, object.as_written());
        if total > LIMIT {
            let message = format!(
                "client-side apply copies this object into an annotation, which takes the \
                    annotations to {total} bytes, and the limit is {LIMIT}"
            );
            let applier = object.target().settings.applier.profile();
            object
                .report(&ANNOTATIONS_TOO_LARGE, message)
                .help(applier.server_side_advice);
        }
    }
}

/// Aliases can make a short text into a large object.
fn may_be_large(root: Node<'_>, object: Cursor<'_>) -> bool {
    let text = root.raw();
    let may_see_anchor = || object.inspection.object.is_list_item() || text.contains('&');
    text.len() > LIMIT / (LONGEST_ESCAPE + 2)
        || (memchr::memchr(b'*', text.as_bytes()).is_some() && may_see_anchor())
}

/// kubectl's copy has the namespace filled in, always has `annotations` but not itself, and ends
/// with a line break.
fn copy_length(root: Node<'_>, object: Cursor<'_>) -> usize {
    let metadata = object.get("metadata");
    let mut length = json_length(root) + "\n".len();
    if !metadata.get("annotations").is_set() {
        length += r#""annotations":{},"#.len();
    }
    if let Some(earlier) = metadata.get("annotations").get(LAST_APPLIED).text_if_set() {
        length -= string_length(LAST_APPLIED) + ":".len() + string_length(earlier);
    }
    let namespaced = object
        .inspection
        .object
        .built_in
        .is_none_or(|kind| kind.namespaced);
    if namespaced && !metadata.get("namespace").is_set() {
        length +=
            r#""namespace":,"#.len() + string_length(object.target().settings.default_namespace());
    }
    length
}

fn json_length(root: Node<'_>) -> usize {
    let mut pending = vec![root];
    let mut length = 0;
    while let Some(node) = pending.pop() {
        pending.extend(
            node.items()
                .chain(node.entries().flat_map(|entry| [entry.key, entry.value])),
        );
        length += match node.value() {
            Value::Null | Value::Bool(true) => 4,
            Value::Bool(false) => 5,
            Value::Int(number) => number.to_string().len(),
            Value::Float(_) => node.raw().len(),
            Value::Str(text) => string_length(text),
            Value::List => 1 + node.items().len().max(1),
            Value::Map => 1 + (2 * node.entries().len()).max(1),
        };
    }
    length
}

fn string_length(text: &str) -> usize {
    let escaped = |character| match character {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        '<' | '>' | '&' | '\0'..' ' | '\u{2028}' | '\u{2029}' => LONGEST_ESCAPE,
        other => other.len_utf8(),
    };
    2 + text.chars().map(escaped).sum::<usize>()
}
