//! Finds the objects in a document: itself, or the items of a list.

use std::sync::Arc;

use kubefit_model::{FileId, Object, Severity, closest, is_one_slip, quoted, rule, snapshot};
use kubefit_yaml::{Node, Span, Tree, Value};

use super::FileReader;

rule! {
    /// A document is not a map with an `apiVersion` and a `kind`.
    ///
    /// kubectl cannot tell what it is, and as a rule skips the rest of the file too. A stray `---` in the middle of
    /// an object is a common cause.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// metadata: {name: shop}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: shop}
    /// ```
    pub(super) DOCUMENT_NOT_OBJECT = "document-not-object", Error
    symptom {
        messages: &[
            "apiVersion not set",
            "kind not set",
            "Object 'Kind' is missing",
            "Object 'apiVersion' is missing",
            "invalid object to validate",
            "cannot unmarshal {_} into Go value of type {_}SimpleHead",
            "missing kind in object",
            "missing Resource metadata",
        ],
        cause: "a document is not a map with an `apiVersion` and a `kind`",
        remedy: "look for a stray `---`, a misspelt key, or a file among the manifests that is meant for another \
            tool",
    }
}

rule! {
    /// A list of objects is malformed, or an object is taken for a list.
    ///
    /// A `List` needs `items`, and lists do not nest. kubectl also takes any other object with a top-level `items`
    /// for a list, and applies those items instead of the object; where that passes, this is a warning.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: List
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: List
    /// items:
    /// - {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
    /// ```
    pub(super) LIST_INVALID = "list-invalid", Error
}

const TYPE_KEYS: [&str; 2] = ["apiVersion", "kind"];

impl FileReader<'_> {
    pub(super) fn collect_objects(&mut self, document: Span, tree: &Arc<Tree>) {
        let root = tree.root();
        if root.is_null() || !self.check_type(root, "document") {
            return;
        }
        let object = Object::new(self.id, document, Arc::clone(tree), root.id());
        if let (FileId::Installed(_), Some(objects)) = (self.id, snapshot::objects_in(root)) {
            self.objects.push(object);
            for item in objects.items() {
                if !self.is_full() && self.check_type(item, "list item") {
                    self.objects
                        .push(Object::new(self.id, document, Arc::clone(tree), item.id()));
                }
            }
            return;
        }
        let is_plain_list = object.kind() == "List" && object.api_version() == "v1";
        let items = root.entry("items");
        let Some(items) = items
            .filter(|items| items.value.is_list() || (items.value.is_null() && !is_plain_list))
        else {
            if is_plain_list || items.is_some() {
                let span = items.map_or(object.place_of(root).span, |items| items.key.span());
                self.refuse(
                    &LIST_INVALID,
                    span,
                    "expected `items` to be a list of objects",
                )
                .help("write each object under `items:`, starting with `- `");
            } else {
                self.objects.push(object);
            }
            return;
        };
        if !object.kind().ends_with("List") {
            self.report_taken_for_list(&object, items.key, items.value);
        }
        for item in items.value.items() {
            if self.is_full() {
                return;
            }
            let inherits_type =
                !is_plain_list && item.is_map() && TYPE_KEYS.iter().all(|key| is_unset(item, key));
            if let Some(inner) = item.entry("items").filter(|inner| inner.value.is_list()) {
                self.report(
                    &LIST_INVALID,
                    inner.key.span(),
                    "kubectl refuses a list that has another list inside",
                )
                .help("move these items into the outer list");
            } else if inherits_type || self.check_type(item, "list item") {
                self.objects
                    .push(Object::new(self.id, document, Arc::clone(tree), item.id()));
            }
        }
    }

    fn report_taken_for_list(&mut self, object: &Object, key: Node<'_>, items: Node<'_>) {
        let is_unknown_field =
            object.built_in.is_some() && !items.is_null() && self.target.before(25);
        let kind = quoted(object.kind());
        let message = format!(
            "a top-level `items` makes kubectl take this {kind} for a list, so it is not applied"
        );
        self.report(&LIST_INVALID, key.span(), message)
            .help("indent `items` under the field that it belongs to, or remove it")
            .severity(if is_unknown_field {
                Severity::Error
            } else {
                Severity::Warning
            });
    }

    /// Whether the node says what it is. `role` is what to call it otherwise.
    fn check_type(&mut self, node: Node<'_>, role: &str) -> bool {
        let Some((span, message, help)) = self.type_fault(node, role) else {
            return true;
        };
        let slip = node
            .entries()
            .find(|entry| entry.key.span() == span)
            .map(|entry| entry.name);
        let meant = TYPE_KEYS
            .into_iter()
            .find(|key| node.get(key).is_none() && slip.is_some_and(|slip| is_one_slip(slip, key)));
        let edits = meant.zip(slip).and_then(|(key, slip)| {
            self.edits([(span, self.text[span.range()].replace(slip, key))])
        });
        // An empty `kind` gets past kubectl's first look, and so costs only its own object.
        let finding = if node.get("kind").and_then(Node::as_str) == Some("") {
            self.report(&DOCUMENT_NOT_OBJECT, span, message)
        } else {
            self.refuse(&DOCUMENT_NOT_OBJECT, span, message)
        };
        finding.help(help).fix(
            format!("rename the key to `{}`", meant.unwrap_or_default()),
            edits,
        );
        false
    }

    fn type_fault(&self, node: Node<'_>, role: &str) -> Option<(Span, String, String)> {
        if !node.is_map() {
            let help = if node.is_list() {
                "separate objects with `---`, or put them under `items` in a `kind: List`"
            } else {
                "remove it, or turn it into a comment with `#`"
            };
            let message = format!("this {role} is {}, not an object", type_name(node));
            return Some((self.first_line(node), message, help.to_owned()));
        }
        let Some(key) = TYPE_KEYS.into_iter().find(|key| text(node, key).is_none()) else {
            let api_version = node
                .get("apiVersion")
                .filter(|value| value.as_str().is_some_and(has_many_slashes))?;
            let help = "write `group/version`, as in `apps/v1`".to_owned();
            return Some((
                api_version.span(),
                "`apiVersion` has more than one `/`".to_owned(),
                help,
            ));
        };
        let example = if key == "kind" {
            "`kind: Deployment`"
        } else {
            "`apiVersion: apps/v1`"
        };
        if let Some(entry) = node.entry(key) {
            let fault = if is_unset(node, key) {
                "empty"
            } else {
                type_name(entry.value)
            };
            return Some((
                entry.key.span(),
                format!("`{key}` is {fault}"),
                format!("give it a name, as in {example}"),
            ));
        }
        let lacks_both = TYPE_KEYS.iter().all(|key| node.get(key).is_none());
        let missing = if lacks_both {
            "`apiVersion` and no `kind`".to_owned()
        } else {
            quoted(key)
        };
        let message = format!("this {role} has no {missing}");
        let slip =
            closest(key, node.entries().map(|entry| entry.name)).and_then(|name| node.entry(name));
        Some(match slip {
            Some(slip) => (slip.key.span(), message, format!("did you mean `{key}`?")),
            None if lacks_both && node.get("metadata").is_none() && !self.objects.is_empty() => {
                let help = "if this belongs to the object above, remove the `---` or `-` that sets it apart";
                (self.first_line(node), message, help.to_owned())
            }
            None => (
                self.first_line(node),
                message,
                format!("add what is missing, as in {example}"),
            ),
        })
    }

    /// A map's first key, or else the start of the node.
    fn first_line(&self, node: Node<'_>) -> Span {
        let span = node.span().range();
        let first_key = node.entries().next().map(|entry| entry.key.span());
        first_key.unwrap_or_else(|| Span::rest_of_line(&self.text[..span.end], span.start))
    }
}

/// Whether it has both an `apiVersion` and a `kind`.
pub(super) fn is_typed(node: Node<'_>) -> bool {
    TYPE_KEYS.iter().all(|key| text(node, key).is_some())
}

/// The string under this key, unless it is empty.
pub(super) fn text<'a>(map: Node<'a>, key: &str) -> Option<&'a str> {
    map.get(key)?.as_str().filter(|text| !text.is_empty())
}

fn is_unset(map: Node<'_>, key: &str) -> bool {
    map.get(key)
        .is_none_or(|value| value.is_null() || value.as_str() == Some(""))
}

fn has_many_slashes(api_version: &str) -> bool {
    api_version.bytes().filter(|byte| *byte == b'/').count() > 1
}

fn type_name(node: Node<'_>) -> &'static str {
    match node.value() {
        Value::Null => "empty",
        Value::Bool(_) => "a boolean",
        Value::Int(_) | Value::Float(_) => "a number",
        Value::Str(_) => "plain text",
        Value::List => "a list",
        Value::Map => "a map",
    }
}
