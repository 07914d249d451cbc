//! An object as an admission expression sees it. What the server has yet to assign is marked as not known.

use kubefit_cel::Value;
use kubefit_model::{Object, Target};
use kubefit_yaml::{Node, Value as Held};

use crate::custom::expression::scalar;
use crate::kinds;
use crate::vocabulary::change::{EACH_ITEM, below};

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
    /// It is a custom resource whose CRD is not known, so any field that it lacks may have a default.
    pub may_lack_defaults: bool,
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
        convert(self.object.root(), &unknown, self.may_lack_defaults)
    }
}

/// `unknown` has the paths, from this node, of the values that may still be added. Any may be, if it `is_open`.
fn convert(node: Node<'_>, unknown: &[&[&str]], is_open: bool) -> Value {
    match node.value() {
        Held::List => {
            let unknown = below(unknown, EACH_ITEM);
            let items = node.items().map(|item| convert(item, &unknown, is_open));
            Value::list(items.collect())
        }
        Held::Map => convert_map(node, unknown, is_open),
        other => scalar(other),
    }
}

fn convert_map(map: Node<'_>, unknown: &[&[&str]], is_open: bool) -> Value {
    let mut entries = Vec::new();
    // Only a schema tells whether the server keeps a null.
    for entry in map.entries().filter(|it| !is_open || !it.value.is_null()) {
        let is_open = is_open && entry.name != "metadata";
        let value = convert(entry.value, &below(unknown, entry.name), is_open);
        entries.push((entry.name.into(), value));
    }
    // A map that is sure to gain an entry is there, whatever that entry is.
    for name in ["labels", "annotations"] {
        let keys = first_keys(&below(unknown, name));
        if map.get(name).is_none() && !keys.is_empty() {
            entries.push((name.into(), Value::partial_map(Vec::new(), &keys)));
        }
    }
    let mut may_gain = first_keys(unknown);
    may_gain.extend(is_open.then_some(Value::ANY_KEY));
    Value::partial_map(entries, &may_gain)
}

fn first_keys<'a>(paths: &[&[&'a str]]) -> Vec<&'a str> {
    let keys = paths.iter().filter_map(|path| path.first().copied());
    keys.collect()
}
