//! An object as an admission expression sees it. What the server has yet to assign is marked as not known.

use kubefit_cel::Value;
use kubefit_model::{Object, Target};
use kubefit_yaml::{Node, Value as Held};

use crate::custom::expression::scalar;
use crate::kinds::{self, EACH_ITEM};
use crate::schema::Definition;

/// What a controller adds to the metadata of each pod that it makes.
const ADDED_TO_PODS: &[&[&str]] = &[
    &["metadata", "generateName"],
    &["metadata", "ownerReferences"],
    &["metadata", "labels", "pod-template-hash"],
    &["metadata", "labels", "controller-revision-hash"],
    &["metadata", "labels", "controller-uid"],
    &["metadata", "labels", "job-name"],
];

/// An object that is created, or a parameter or Namespace that an expression reads.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The object as the server holds it.
    pub object: &'a Object,
    /// It is a Pod that a workload's controller makes, and not one that the applier sends.
    pub is_from_template: bool,
    /// The CRD of a custom kind, if it is known.
    pub definition: Option<Definition<'a>>,
}

impl Subject<'_> {
    pub(super) fn value(self, target: &Target<'_>) -> Value {
        let applier = target.settings.applier.profile();
        let labels = applier
            .added_labels
            .iter()
            .map(|key| ["metadata", "labels", key]);
        let annotations = applier
            .added_annotations
            .iter()
            .map(|key| ["metadata", "annotations", key]);
        let added_by_applier: Vec<_> = labels.chain(annotations).collect();
        let mut unknown: Vec<&[&str]> = kinds::assigned(self.object).collect();
        if self.is_from_template {
            unknown.extend(ADDED_TO_PODS);
        } else {
            unknown.extend(added_by_applier.iter().map(|path| &path[..]));
        }
        let schema = self
            .definition
            .and_then(|crd| crd.schema_node(self.object.version()));
        // Without its CRD, any field of a custom resource may have a default.
        let is_open = self.object.built_in.is_none() && schema.is_none();
        convert(self.object.root(), &unknown, schema, is_open)
    }
}

/// `unknown` has the paths, from this node, of the values that may still be added.
fn convert(node: Node<'_>, unknown: &[&[&str]], schema: Option<Node<'_>>, is_open: bool) -> Value {
    match node.value() {
        Held::List => {
            let (unknown, items) = (
                below(unknown, EACH_ITEM),
                schema.and_then(|schema| schema.get("items")),
            );
            Value::list(
                node.items()
                    .map(|item| convert(item, &unknown, items, is_open))
                    .collect(),
            )
        }
        Held::Map => {
            let properties = schema.and_then(|schema| schema.get("properties"));
            let entries = node
                .entries()
                .filter(|entry| !entry.value.is_null())
                .map(|entry| {
                    let own = properties
                        .and_then(|all| all.get(entry.name))
                        .or_else(|| schema?.get("additionalProperties"));
                    let is_open = is_open && entry.name != "metadata";
                    (
                        entry.name.into(),
                        convert(entry.value, &below(unknown, entry.name), own, is_open),
                    )
                });
            let mut entries: Vec<_> = entries.collect();
            // A map that is sure to gain an entry is there, whatever that entry is.
            for name in ["labels", "annotations"]
                .into_iter()
                .filter(|name| node.get(name).is_none())
            {
                let keys: Vec<_> = below(unknown, name)
                    .iter()
                    .filter_map(|path| path.first().copied())
                    .collect();
                entries.extend(
                    (!keys.is_empty())
                        .then(|| (name.into(), Value::partial_map(Vec::new(), &keys))),
                );
            }
            let defaulted = properties
                .into_iter()
                .flat_map(Node::entries)
                .filter(|entry| entry.value.get("default").is_some());
            let may_gain = unknown.iter().filter_map(|path| path.first().copied());
            let may_gain: Vec<_> = may_gain
                .chain(defaulted.map(|entry| entry.name))
                .chain(is_open.then_some(Value::ANY_KEY))
                .collect();
            Value::partial_map(entries, &may_gain)
        }
        other => scalar(other),
    }
}

/// The rest of each path that starts with this key.
fn below<'a>(paths: &[&'a [&'a str]], key: &str) -> Vec<&'a [&'a str]> {
    let steps = paths.iter().filter_map(|path| path.split_first());
    steps
        .filter(|(first, _)| **first == key)
        .map(|(_, rest)| rest)
        .collect()
}
