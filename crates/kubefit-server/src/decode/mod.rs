//! Whether a release has an object's kind and fields, and whether its values decode.

mod availability;
mod canonical;
mod formats;
mod gated;
mod mismatch;
mod near_miss;
mod nulls;
mod repairs;
mod unknown_field;
mod unknown_kind;
mod walk;

use kubefit_api::{Kind, Type};
use kubefit_model::Rule;
use kubefit_yaml::Node;

use crate::inspection::Inspection;

pub(crate) use self::availability::API_TOO_NEW;
pub(crate) use self::near_miss::{NearMiss, Suggester};
pub(crate) use self::nulls::VALUE_NULL;
pub(crate) use self::repairs::near_miss as offer_near_miss;
pub(crate) use self::unknown_field::FIELD_UNKNOWN;
pub(crate) use self::unknown_kind::check as check_unknown_kind;
pub(crate) use self::walk::check as check_shape;

pub static RULES: &[&Rule] = &[
    &availability::API_DEPRECATED,
    &availability::API_NOT_ENABLED,
    &availability::API_REMOVED,
    &availability::API_TOO_NEW,
    &formats::BASE64_INVALID,
    &formats::QUANTITY_INVALID,
    &formats::TIMESTAMP_INVALID,
    &gated::FIELD_DROPPED,
    &mismatch::VALUE_WRONG_TYPE,
    &nulls::VALUE_NULL,
    &unknown_field::FIELD_REMOVED,
    &unknown_field::FIELD_TOO_NEW,
    &unknown_field::FIELD_UNKNOWN,
    &unknown_kind::KIND_UNKNOWN,
];

pub(crate) fn check(inspection: &Inspection<'_>, kind: &'static Kind) {
    if availability::check(inspection, kind) {
        walk::check(
            inspection,
            inspection.object.root(),
            Type::Object(kind.schema),
        );
    }
}

/// Checks the fields and types in a custom resource's `metadata`, which its CRD has no say in.
pub(crate) fn check_metadata_shape(inspection: &Inspection<'_>) {
    if let Some(metadata) = inspection.object.root().get("metadata") {
        walk::check(
            inspection,
            metadata,
            Type::Object(kubefit_api::object_meta()),
        );
    }
}

/// Reports a value that is not of this type, with its repair.
pub(crate) fn report_mismatch(inspection: &Inspection<'_>, node: Node<'_>, expected: Type) {
    mismatch::report(inspection, node, expected, None);
}
