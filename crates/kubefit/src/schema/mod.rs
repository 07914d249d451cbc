//! Whether a release has an object's kind and fields, and whether its values decode.

mod availability;
mod enforcement;
mod formats;
mod gated;
mod mismatch;
mod near_miss;
mod nulls;
mod unknown_field;
mod unknown_kind;
mod walk;

use kubefit_api::{Kind, Type};

pub(crate) use self::unknown_kind::check as check_unknown_kind;
use crate::Rule;
use crate::inspection::Inspection;

pub(crate) static RULES: &[&Rule] = &[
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
        walk::check(inspection, inspection.object.root(), Type::Object(kind.schema));
    }
}

/// Checks the fields and types in a custom resource's `metadata`, which its CRD has no say in.
pub(crate) fn check_metadata_shape(inspection: &Inspection<'_>) {
    if let Some(metadata) = inspection.object.root().get("metadata") {
        walk::check(inspection, metadata, Type::Object(kubefit_api::object_meta()));
    }
}

#[cfg(test)]
mod tests;
