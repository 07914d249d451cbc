//! What kubectl does to a custom resource before the server sees it.
//!
//! Up to 1.24 it compares the object with the server's OpenAPI v2 document, which cannot express all of a schema.
//! From 1.31 it leaves out the entries that have no value.

use kubefit_api::gates;
use kubefit_model::quoted;
use kubefit_yaml::{Node, Origin};

use super::place::Place;
use super::{Check, Role};
use crate::decode::VALUE_NULL;
use crate::inspection::{Cursor, Inspection};
use crate::schema::crd::Schema;
use crate::vocabulary::checks::FIELD_REQUIRED;

/// Drops the entries without a value at and below a node, if the applier does.
pub(in crate::custom) fn drop_nulls(inspection: &Inspection<'_>, node: Node<'_>) {
    if !inspection.object.is_export() && inspection.request.client_prunes_nulls() {
        drop_each_null(inspection, node, true);
    }
}

fn drop_each_null(inspection: &Inspection<'_>, node: Node<'_>, is_entry: bool) {
    if node.is_null() && is_entry && node.origin() == Origin::Written {
        inspection.drop_value(node);
    }
    for item in node.items() {
        drop_each_null(inspection, item, false);
    }
    for entry in node.entries() {
        drop_each_null(inspection, entry.value, true);
    }
}

/// Whether the OpenAPI v2 document describes a value. It stops at one that is nullable or keeps unknown fields.
pub(super) fn is_published(check: Check<'_>, place: &Place<'_, '_>) -> bool {
    let is_expressible = |schema: &Schema| !schema.is_nullable && !schema.keeps_unknown_fields;
    matches!(check.role, Role::Resource { prunes: true, .. })
        && (place.way_up()).all(|place| place.schema.is_some_and(is_expressible))
}

/// Whether kubectl compares the members of this map or list with their schema.
pub(super) fn validates(check: Check<'_>, place: &Place<'_, '_>) -> bool {
    let inspection = check.inspection;
    inspection.request.client_validates()
        && (inspection.target).has_gate(&gates::CUSTOM_RESOURCE_PUBLISH_OPEN_API)
        && is_published(check, place)
}

/// Reports a null that kubectl refuses: an item of a list, or a value of a map without fields. Tells whether it did.
pub(super) fn refuses_null(check: Check<'_>, holder: &Place<'_, '_>, null: Node<'_>) -> bool {
    let has_fields = holder.schema.is_some_and(Schema::has_fields);
    let is_refused = !has_fields && validates(check, holder);
    if is_refused {
        let place = Cursor::new(check.inspection, null);
        let message = format!(
            "{} has no value, so kubectl up to 1.24 refuses the object",
            place.subject()
        );
        place
            .report(&VALUE_NULL, message)
            .help("give it a value, or remove it");
    }
    is_refused
}

/// Reports the required fields of a map that are left to their defaults, of which kubectl knows nothing.
pub(super) fn check_required(check: Check<'_>, map: &Place<'_, '_>) {
    let Some(schema) = map.schema.filter(|_| validates(check, map)) else {
        return;
    };
    for name in check.crd.node(schema.node).words("required") {
        let gets_default = schema
            .property(name)
            .is_some_and(|field| !field.is_nullable && check.default_of(field).is_some());
        let field = Cursor::new(check.inspection, map.node).get(name);
        if gets_default && !field.is_set() {
            let message = format!("{} is required, so the object is refused", quoted(name));
            field.report(&FIELD_REQUIRED, message).help(
                "set it: up to 1.24, kubectl insists on a required field even if it has a default",
            );
        }
    }
}
