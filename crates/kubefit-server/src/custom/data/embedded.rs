//! A whole object inside another, as `x-kubernetes-embedded-resource` declares.

use kubefit_api::{Type, gates};
use kubefit_yaml::{Node, Origin};

use super::place::Place;
use super::{Check, Role, Slips, client, members};
use crate::custom::kind_name::KIND_NAME;
use crate::decode::{VALUE_NULL, check_shape};
use crate::inspection::Cursor;
use crate::kinds::check_metadata_contents;
use crate::schema::crd::Schema;
use crate::vocabulary::names::{DNS_LABEL, PATH_SEGMENT};

/// Decodes its `apiVersion`, `kind` and `metadata`, and tells whether that went without an error.
pub(super) fn decodes(check: Check<'_>, object: &Place<'_, '_>) -> bool {
    let inspection = check.inspection;
    let decode = || {
        for (key, ty) in [
            ("apiVersion", Type::Str),
            ("kind", Type::Str),
            ("metadata", Type::Object(kubefit_api::object_meta())),
        ] {
            if let Some(node) = object.node.get(key) {
                check_shape(inspection, node, ty);
            }
        }
    };
    let are_fields_checked = || {
        client::is_published(check, object)
            || (inspection.target).has_gate(&gates::SERVER_SIDE_FIELD_VALIDATION)
    };
    let mut has_errors = false;
    inspection.revise(decode, |finding| {
        let is_about_fields =
            finding.rule.name.starts_with("field-") || finding.rule.name == VALUE_NULL.name;
        let is_kept = !is_about_fields || are_fields_checked();
        has_errors |= is_kept && finding.is_error();
        is_kept
    });
    !has_errors
}

/// Validates the identity and the metadata of each object that is embedded in a value.
pub(super) fn check(check: Check<'_>, top: Node<'_>, slips: &Slips) {
    // The default of a schema's root is a whole object too.
    if matches!(check.role, Role::Default { is_root: true }) && !check.schema.is_embedded {
        check_object(check, top, slips);
    }
    visit(check, top, check.schema, slips);
}

fn visit(check: Check<'_>, node: Node<'_>, schema: &Schema, slips: &Slips) {
    if !schema.leads_to_embedded || node.origin() == Origin::Default {
        return;
    }
    if schema.is_embedded {
        check_object(check, node, slips);
    }
    for (name, member) in members(node) {
        if let Some(own) = schema.member(name) {
            visit(check, member, own, slips);
        }
    }
}

fn check_object(check: Check<'_>, node: Node<'_>, slips: &Slips) {
    if !node.is_map() || slips.is_refused(node) {
        return;
    }
    let object = Cursor::new(check.inspection, node);
    let api_version = object.need("apiVersion");
    if api_version.text().matches('/').count() > 1 {
        api_version.refuse(
            "it has more than one `/`",
            "write `group/version`, or `v1` for the core group",
        );
    }
    object.need("kind").is(&KIND_NAME);
    let metadata = object.get("metadata");
    metadata.get("name").unless_empty().is(&PATH_SEGMENT);
    metadata.get("namespace").unless_empty().is(&DNS_LABEL);
    check_metadata_contents(metadata);
}
