//! ReplicaSets, and the ReplicationControllers that came before them.

use kubefit_api::Kind;

use super::{
    TEMPLATE_LABELS, check_common, check_selector, check_shared_disks, check_template_has,
    fill_common,
};
use crate::inspection::{Cursor, Defaults};
use crate::kinds::pod;
use crate::vocabulary::checks::FIELD_REQUIRED;

pub(crate) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    object.get("spec").fill("replicas", 1);
    fill_common(object, kind);
}

pub(crate) fn fill_controller(object: &mut Defaults<'_>) {
    pod::fill_template(&mut object.get("spec").get("template"));
    let labels = object.original(TEMPLATE_LABELS);
    object
        .get("spec")
        .fill("replicas", 1)
        .copy("selector", labels);
    object.get("metadata").copy("labels", labels);
}

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    let spec = object.need("spec");
    check_selector(spec, kind);
    check_pods(spec);
}

pub(crate) fn check_controller(object: Cursor<'_>) {
    let spec = object.need("spec");
    let selector = spec.get("selector");
    if !selector.is_set() && spec.get("template").is_set() {
        selector
            .report(
                &FIELD_REQUIRED,
                "there is no selector, and the template has no labels to stand in",
            )
            .help("label the template");
    }
    check_template_has(selector.labels(), spec);
    check_pods(spec);
}

fn check_pods(spec: Cursor<'_>) {
    let template = check_common(spec);
    pod::check_template(template);
    if spec.get("replicas").int() > Some(1) {
        check_shared_disks(template);
    }
}
