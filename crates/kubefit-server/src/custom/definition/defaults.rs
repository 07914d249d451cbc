//! The defaults in a CRD's schema.

use kubefit_model::rule;

use super::place_of;
use crate::custom::data::{Check, Role, drop_nulls};
use crate::inspection::Cursor;
use crate::schema::crd::Schema;

rule! {
    /// A `default` in a CRD's schema does not fit the schema that it is in.
    ///
    /// It must be valid as it is written, before the defaults of its own fields are filled in, and have no unknown
    /// fields. An object's own `apiVersion`, `kind` and `metadata` cannot have defaults.
    ///
    /// ```yaml bad
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
    ///         replicas: {type: integer, minimum: 1, default: 0}}}}}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
    ///         replicas: {type: integer, minimum: 1, default: 1}}}}}
    /// ```
    pub(in crate::custom) CRD_DEFAULT_INVALID = "crd-default-invalid", Error
    symptom {
        messages: &[
            "properties[{_}].default{_}: Invalid value",
            "properties[{_}].default{_}: Invalid value … in body must be of type",
            "properties[{_}].default{_}: Invalid value … in body should be less than",
            "properties[{_}].default{_}: Invalid value … in body should be greater than",
            "properties[{_}].default{_}: Unsupported value",
        ],
        cause: "a `default` in the CRD does not fit its own schema{detail}",
        remedy: "correct the default, or remove it",
    }
}

/// Which part of an object a schema describes.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Root,
    Data,
    /// `apiVersion`, `kind` or `metadata` of the object itself.
    OwnMetadata,
    /// The same of an embedded resource, which is not pruned by its schema.
    EmbeddedMetadata,
}

pub(super) fn check(root: Cursor<'_>, schema: &Schema) {
    visit(root, schema, Part::Root);
}

/// The server does not look at the defaults under `additionalProperties`.
fn visit<'a>(anywhere: Cursor<'a>, schema: &'a Schema, part: Part) {
    if schema.default.is_some() {
        check_default(place_of(anywhere, schema).get("default"), schema, part);
    }
    let inherited = if part == Part::Root { Part::Data } else { part };
    for (name, property) in &schema.properties {
        let own = match &**name {
            "apiVersion" | "kind" | "metadata" if part == Part::Root => Part::OwnMetadata,
            "apiVersion" | "kind" | "metadata" if schema.is_embedded => Part::EmbeddedMetadata,
            _ => inherited,
        };
        visit(anywhere, property, own);
    }
    if let Some(items) = &schema.items {
        visit(anywhere, items, inherited);
    }
}

fn check_default<'a>(default: Cursor<'a>, schema: &'a Schema, part: Part) {
    let Some(node) = default.node() else { return };
    if part == Part::OwnMetadata {
        let message = "an object's own `apiVersion`, `kind` and `metadata` cannot have defaults";
        default
            .report(&CRD_DEFAULT_INVALID, message)
            .help("remove it");
    } else if part != Part::EmbeddedMetadata || !node.is_map() {
        let inspection = default.inspection;
        let check = Check {
            inspection,
            crd: inspection.object,
            schema,
            role: Role::Default {
                is_root: part == Part::Root,
            },
            old: None,
        };
        let check_value = || {
            drop_nulls(inspection, node);
            let slips = check.decode(node);
            let decoded = inspection.object.changed(inspection.decoded(node));
            check.validate(decoded.root(), &slips);
        };
        inspection.revise(check_value, |finding| {
            if finding.is_error() {
                finding.rule = &CRD_DEFAULT_INVALID;
                finding
                    .message
                    .insert_str(0, "the default does not fit its schema: ");
            }
            true
        });
    }
}
