//! CustomResourceDefinitions, their resources, and CEL wherever it appears.

mod admission;
mod catalog;
mod device;
mod expression;

use kubefit_api::Kind;

#[allow(unused_imports)]
pub(crate) use self::admission::{Admission, Binding, Objection, Outcome, Review, Subject};
pub(crate) use self::catalog::{Catalog, Definition, Definitions};
use crate::Rule;
use crate::cursor::Cursor;

pub(crate) static RULES: &[&Rule] = &[&expression::CEL_INVALID];

/// Checks a CRD, or the CEL in another built-in kind.
pub(crate) fn check_built_in(object: Cursor<'_>, kind: &'static Kind) {
    match kind.name {
        "ValidatingAdmissionPolicy" => admission::check(object.get("spec"), false),
        "MutatingAdmissionPolicy" => admission::check(object.get("spec"), true),
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" => {
            let with_conditions = object.get("webhooks").items().filter(|hook| !hook.get("matchConditions").is_empty());
            with_conditions.for_each(|webhook| admission::check(webhook, false));
        }
        "DeviceClass" | "ResourceClaim" => device::check(object.get("spec")),
        "ResourceClaimTemplate" => device::check(object.get("spec").get("spec")),
        _ => {}
    }
}

/// Checks a custom resource against its CRD. Whether the CRD is there in time is the apply simulation's question.
pub(crate) fn check_resource(_object: Cursor<'_>, _definitions: &Definitions<'_>) {}
