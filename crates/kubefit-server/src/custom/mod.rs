//! CustomResourceDefinitions, their resources, and CEL wherever it appears.

mod admission;
mod conversion;
mod data;
mod definition;
mod device;
mod expression;
mod kind_name;
mod resource;

use kubefit_api::Kind;
use kubefit_model::Rule;

use crate::inspection::{Cursor, Defaults};

pub use self::admission::{Admission, Binding, Outcome, Review, Subject};
pub use self::conversion::{convert, note_unconverted};
pub(crate) use self::resource::{
    carry_over as carry_over_resource, check as check_resource,
    check_update as check_resource_update, decode as decode_resource, fill as fill_resource,
};

pub static RULES: &[&Rule] = &[
    &data::ALTERNATIVES_NOT_MET,
    &data::CEL_RULE_FAILED,
    &definition::CRD_APPROVAL_MISSING,
    &definition::CRD_DEFAULT_INVALID,
    &definition::CRD_SCHEMA_INVALID,
    &definition::CRD_SCHEMA_NOT_STRUCTURAL,
    &definition::CRD_STORED_VERSION_REMOVED,
    &expression::CEL_INVALID,
    &expression::CEL_TOO_COSTLY,
    &expression::EXPRESSION_NOT_CHECKED,
    &resource::CRD_SCHEMA_UNREADABLE,
    &resource::CRD_VERSION_DEPRECATED,
];

pub(crate) fn fill_built_in(object: &mut Defaults<'_>, kind: &Kind) {
    if kind.name == "CustomResourceDefinition" {
        definition::fill(object, kind);
    }
}

/// Checks a CRD, or the CEL in another built-in kind. `old` is the object that it updates.
pub(crate) fn check_built_in<'a>(object: Cursor<'a>, old: Option<Cursor<'a>>, kind: &'static Kind) {
    match kind.name {
        "CustomResourceDefinition" => definition::check(object, old),
        "ValidatingAdmissionPolicy" => admission::check(object.get("spec"), false),
        "MutatingAdmissionPolicy" => admission::check(object.get("spec"), true),
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" => {
            let with_conditions = object
                .get("webhooks")
                .items()
                .filter(|hook| !hook.get("matchConditions").is_unset_or_empty());
            with_conditions.for_each(|webhook| admission::check(webhook, false));
        }
        "DeviceClass" | "ResourceClaim" => device::check(object.get("spec")),
        "ResourceClaimTemplate" => device::check(object.get("spec").get("spec")),
        _ => {}
    }
}
