//! The kind that an object without a CRD or a schema was most likely meant to have.

use kubefit_model::{Object, alternatives, closest, is_one_slip, quoted};

use super::projects::kinds_of;
use crate::inventory::Inventory;

/// A question that starts with "did you mean".
pub(super) fn suggest(inventory: &Inventory<'_>, object: &Object) -> Option<String> {
    let meant = among_crds(inventory, object.group(), object.kind())
        .or_else(|| among_well_known(object.group(), object.kind()))
        .or_else(|| among_schemas(inventory, object))?;
    Some(format!("did you mean the {meant}?"))
}

fn among_crds(inventory: &Inventory<'_>, group: &str, kind: &str) -> Option<String> {
    // A bound on the candidates keeps thousands of missing kinds from being compared with thousands of others.
    let known = (inventory.all_definitions().take(500)).map(|(_, crd)| (crd.group(), crd.kind()));
    let kinds = known.clone().filter(|it| it.0 == group).map(|it| it.1);
    let groups = known.filter(|it| it.1 == kind).map(|it| it.0);
    (closest(kind, kinds).map(|near| format!("kind {}", quoted(near))))
        .or_else(|| closest(group, groups).map(|near| format!("group {}", quoted(near))))
}

/// The list is far from whole, and real kinds may be two letters apart, as `TCPRoute` and `TLSRoute` are.
fn among_well_known(group: &str, kind: &str) -> Option<String> {
    let mut kinds = kinds_of(group);
    if kinds.clone().any(|known| known == kind) {
        return None;
    }
    let near = kinds.find(|known| is_one_slip(known, kind))?;
    Some(format!("kind {}", quoted(near)))
}

fn among_schemas(inventory: &Inventory<'_>, object: &Object) -> Option<String> {
    if inventory.schemas.have_stand_in(object) {
        return None;
    }
    let (group, version) = (object.group(), object.version());
    let near = (inventory.schemas.schema_files?).near(group, object.kind(), version);
    match near.iter().find(|(name, _)| name.version() == version) {
        Some((name, _)) if name.group() != group => Some(format!("group {}", quoted(name.group()))),
        Some((name, kind)) => Some(format!(
            "kind {}, which has the schema `{name}`",
            quoted(kind)
        )),
        None if near.is_empty() => None,
        None => Some(format!(
            "version {}, which the schemas have",
            alternatives(near.iter().map(|(name, _)| name.version()))
        )),
    }
}
