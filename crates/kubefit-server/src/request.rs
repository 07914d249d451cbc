//! One request, in the order in which the server meets it: the object's kind, its shape, its defaults, its meaning.

use kubefit_api::Type;
use kubefit_model::{Finding, Object, Target};

use crate::inspection::{Defaults, Inspection};
use crate::schema::Definitions;
use crate::{custom, decode, kinds, references};

/// What the server finds wrong with a new object.
pub fn inspect(
    object: &Object,
    target: &Target<'_>,
    definitions: &Definitions<'_>,
) -> Vec<Finding> {
    let inspection = Inspection::new(object, target);
    let Some(kind) = object.built_in else {
        let has_definition = definitions.find(object.group(), object.kind()).is_some();
        if decode::check_unknown_kind(&inspection, has_definition) {
            return inspection.finish();
        }
        let decoded = custom::decode_resource(&inspection, definitions);
        let held = with_defaults(&inspection, definitions);
        let inspection = inspection.continue_on(&held);
        custom::check_resource(inspection.root(), &decoded, definitions);
        references::check(&inspection);
        return inspection.finish();
    };
    decode::check(&inspection, kind);
    // An object that does not decode has no meaning to check: whatever followed would be an echo of the cause.
    if inspection.has_errors() || inspection.is_full() {
        return inspection.finish();
    }
    let held = with_defaults(&inspection, definitions);
    let inspection = inspection.continue_on(&held);
    kinds::check(inspection.root(), kind);
    custom::check_built_in(inspection.root(), None, kind);
    references::check(&inspection);
    inspection.finish()
}

/// The object as the server holds it: decoded, in canonical form and with its defaults. It need not be valid.
pub fn hold(object: &Object, target: &Target<'_>, definitions: &Definitions<'_>) -> Object {
    let inspection = Inspection::new(object, target);
    match object.built_in {
        Some(kind) => decode::check_shape(&inspection, object.root(), Type::Object(kind.schema)),
        None => _ = custom::decode_resource(&inspection, definitions),
    }
    with_defaults(&inspection, definitions)
}

/// The Pod that a controller makes from the template of a workload, which is given as the server holds it.
pub fn hold_pod_of(workload: &Object, target: &Target<'_>) -> Option<Object> {
    let mut draft = workload.draft(kinds::pod_template(workload)?.id(), &[]);
    let mut pod = Defaults::new(&mut draft, target);
    pod.fill("apiVersion", "v1").fill("kind", "Pod");
    let mut metadata = pod.map("metadata");
    metadata
        .remove("name")
        .remove("namespace")
        .fill("namespace", workload.namespace()?);
    kinds::fill_pod(&mut pod);
    Some(workload.changed(draft))
}

pub(crate) fn with_defaults(inspection: &Inspection<'_>, definitions: &Definitions<'_>) -> Object {
    let object = inspection.object;
    let mut draft = inspection.decoded(object.root());
    let mut root = Defaults::new(&mut draft, inspection.target);
    let is_namespaced = match object.built_in {
        Some(kind) => kind.namespaced,
        None => definitions
            .find(object.group(), object.kind())
            .is_none_or(|crd| crd.is_namespaced()),
    };
    kinds::fill_identity(&mut root, object, is_namespaced);
    if let Some(kind) = object.built_in {
        kinds::fill(&mut root, object, kind);
        custom::fill_built_in(&mut root, kind);
    } else {
        custom::fill_resource(&mut draft, inspection, definitions);
    }
    object.changed(draft)
}
