//! A request for an object that exists: the merged object has to be valid, and a valid successor of the old one.

use foldhash::HashSet;
use kubefit_api::Type;
use kubefit_model::{Finding, Object, Target};

use crate::inspection::{Defaults, Inspection};
use crate::request::{inspect, with_defaults};
use crate::schema::Definitions;
use crate::vocabulary::change::Change;
use crate::{custom, decode, kinds, references};

/// What is wrong with a manifest's kind, fields and types. These are judged before it is merged with anything.
pub fn inspect_shape(
    manifest: &Object,
    target: &Target<'_>,
    definitions: &Definitions<'_>,
) -> Vec<Finding> {
    let inspection = Inspection::new(manifest, target);
    match manifest.built_in {
        Some(kind) => decode::check(&inspection, kind),
        None => _ = custom::decode_resource(&inspection, definitions),
    }
    if !inspection.has_errors() {
        references::check(&inspection);
    }
    inspection.finish()
}

/// What the server finds wrong with an update, and the object that it then holds. The shape of `merged` is known to
/// be sound, and `old` is given as the server holds it.
pub fn inspect_update(
    merged: &Object,
    old: &Object,
    target: &Target<'_>,
    definitions: &Definitions<'_>,
) -> (Vec<Finding>, Object) {
    let decoding = Inspection::new(merged, target);
    let Some(kind) = merged.built_in else {
        return inspect_custom_update(&decoding, old, definitions);
    };
    decode::check_shape(&decoding, merged.root(), Type::Object(kind.schema));
    let defaulted = with_defaults(&decoding, definitions);
    let mut draft = defaulted.draft(defaulted.root().id(), &[]);
    kinds::carry_over(&mut Defaults::new(&mut draft, target), old.root(), kind);
    let held = defaulted.changed(draft);

    let (inspection, before) = (Inspection::new(&held, target), Inspection::new(old, target));
    kinds::check_update(
        Change {
            new: inspection.root(),
            old: before.root(),
        },
        kind,
    );
    let tolerated = std::cell::LazyCell::new(|| faults_of_export(old, target, definitions));
    let check = || {
        kinds::check(inspection.root(), kind);
        custom::check_built_in(inspection.root(), Some(before.root()), kind);
    };
    inspection.revise(check, |finding| {
        kinds::holds_for_update(&finding.message)
            && (!finding.is_error() || !tolerated.contains(&finding.message))
    });
    (inspection.finish(), held.clone())
}

/// What a custom resource may keep of its faults is for its CRD to say.
fn inspect_custom_update(
    decoding: &Inspection<'_>,
    old: &Object,
    definitions: &Definitions<'_>,
) -> (Vec<Finding>, Object) {
    custom::decode_resource(decoding, definitions);
    let defaulted = with_defaults(decoding, definitions);
    let before = Inspection::new(old, decoding.target);
    let mut draft = defaulted.draft(defaulted.root().id(), &[]);
    custom::carry_over_resource(&mut draft, &before, definitions);
    let held = defaulted.changed(draft);
    let inspection = Inspection::new(&held, decoding.target);
    let change = Change {
        new: inspection.root(),
        old: before.root(),
    };
    custom::check_resource_update(change, definitions);
    (inspection.finish(), held.clone())
}

/// The errors that an exported object would have as a new one. It is in the cluster all the same, because the server
/// assigned those values or has become stricter since, and an update may keep them.
fn faults_of_export(
    old: &Object,
    target: &Target<'_>,
    definitions: &Definitions<'_>,
) -> HashSet<String> {
    let findings = if old.is_export() {
        inspect(old, target, definitions)
    } else {
        Vec::new()
    };
    findings
        .into_iter()
        .filter(Finding::is_error)
        .map(|finding| finding.message)
        .collect()
}
