//! A whole object inside another, as `x-kubernetes-embedded-resource` declares.

use kubefit_api::Type;

use super::Datum;
use crate::custom::definition::KIND_NAME;
use crate::decode::{VALUE_NULL, check_shape};
use crate::inspection::Cursor;
use crate::kinds::check_metadata_contents;
use crate::vocabulary::names::{DNS_LABEL, PATH_SEGMENT};

/// What the server discards must still decode. `is_published` tells whether kubectl up to 1.24 knows its fields.
pub(super) fn check(object: Cursor<'_>, datum: &Datum<'_>, is_discarded: bool, is_published: bool) {
    let inspection = object.inspection;
    let mut has_errors = false;
    let decode = || {
        for (key, ty) in [
            ("apiVersion", Type::Str),
            ("kind", Type::Str),
            ("metadata", Type::Object(kubefit_api::object_meta())),
        ] {
            if let Some(node) = object.get(key).node() {
                check_shape(inspection, node, ty);
            }
        }
    };
    inspection.revise(decode, |finding| {
        let is_about_fields =
            finding.rule.name.starts_with("field-") || finding.rule.name == VALUE_NULL.name;
        if is_about_fields && !is_published && inspection.target.before(25) {
            return false;
        }
        has_errors |= finding.is_error();
        true
    });
    if has_errors || is_discarded {
        return datum.is_faulty.set(has_errors);
    }
    let decoded = inspection.object.changed(inspection.decoded(datum.node));
    let object = Cursor::new(inspection, decoded.root());
    let need = |key| {
        if datum.get(key).is_some_and(|field| field.is_default) {
            object.get(key)
        } else {
            object.need(key)
        }
    };
    let api_version = need("apiVersion");
    if api_version.text().matches('/').count() > 1 {
        api_version.refuse(
            "it has more than one `/`",
            "write `group/version`, or `v1` for the core group",
        );
    }
    need("kind").is(&KIND_NAME);
    let metadata = object.get("metadata");
    metadata.optional("name").is(&PATH_SEGMENT);
    metadata.optional("namespace").is(&DNS_LABEL);
    check_metadata_contents(metadata);
}
