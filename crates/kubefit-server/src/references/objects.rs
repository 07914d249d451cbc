//! References to one object, by its `apiVersion`, `kind` and `name`.

use kubefit_model::Migration;
use kubefit_yaml::Node;

use super::{REFERENCE_OUTDATED, successor};
use crate::inspection::{Inspection, repair};

pub(super) fn check(inspection: &Inspection<'_>) {
    let root = inspection.object.written();
    let items = |keys: &[&str]| root.at(keys).into_iter().flat_map(Node::items);
    // Custom kinds follow the autoscaler's lead, with names such as `targetRef` and `workloadRef`.
    let named_so = root.get("spec").into_iter().flat_map(Node::entries);
    let described = items(&["spec", "metrics"]).filter_map(|metric| {
        let source = metric.get("object")?;
        source.get("describedObject").or(source.get("target"))
    });
    named_so
        .filter(|entry| entry.name.ends_with("Ref"))
        .map(|entry| entry.value)
        .chain(described)
        .chain(items(&["spec", "healthChecks"]))
        .chain(items(&["metadata", "ownerReferences"]))
        .for_each(|reference| _ = check_reference(inspection, reference));
}

fn check_reference(inspection: &Inspection<'_>, reference: Node<'_>) -> Option<()> {
    let api_version = reference.get("apiVersion")?;
    let (group, version) = api_version.as_str()?.split_once('/')?;
    let old = kubefit_api::kind(group, version, reference.get("kind")?.as_str()?)?;
    let new = successor(old, inspection.target)?.api_version();
    let message = if inspection.target.serves(old) {
        format!("this refers to `{old}`, which is deprecated")
    } else {
        format!("this refers to `{old}`, which is removed, so the object may not be found")
    };
    let edits = repair::respell(inspection, api_version, &|editor, node| {
        editor.replace(node, new.as_str());
    });
    inspection
        .report(&REFERENCE_OUTDATED, api_version, message)
        .help(format!("write `{new}`"))
        .fix(format!("refer to the {} as `{new}`", old.name), edits)
        .migration = Some(Migration::Follow(old));
    Some(())
}
