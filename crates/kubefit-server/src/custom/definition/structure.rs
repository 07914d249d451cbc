//! Whether a schema is structural: it gives every field a type, and does so outside `anyOf` and its like.

use kubefit_cel::Pattern;
use kubefit_model::{quoted, rule};
use kubefit_yaml::Node;

use super::keywords::{CRD_SCHEMA_INVALID, is_blank, refuse};
use super::place_of;
use crate::custom::expression::{EXPRESSION_NOT_CHECKED, span_within};
use crate::inspection::Cursor;
use crate::schema::crd::{Combination, Constraint, JsonType, Schema};

/// From here the server reads all JSON with a decoder that tells upper from lower case.
const CASE_SENSITIVE_SINCE: u8 = 23;

/// From here the server is built with a Go whose patterns take `(?<name>`: 1.22 or later.
const SHORT_GROUP_NAMES_SINCE: u8 = 27;

/// From here an alternative may have `additionalProperties: false`.
const CLOSED_ALTERNATIVES_SINCE: u8 = 31;

rule! {
    /// A CRD's schema is not structural.
    ///
    /// Every field and item needs a `type`, unless it has `x-kubernetes-int-or-string` or
    /// `x-kubernetes-preserve-unknown-fields`. Inside `allOf`, `anyOf`, `oneOf` and `not` there may be only constraints:
    /// no types, descriptions or defaults. Of `metadata`, only `name` and `generateName` may be restricted.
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
    ///         port: {anyOf: [{type: integer}, {type: string}]}}}}}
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
    ///         port: {x-kubernetes-int-or-string: true}}}}}
    /// ```
    pub(in crate::custom) CRD_SCHEMA_NOT_STRUCTURAL = "crd-schema-not-structural", Error
    symptom {
        messages: &[
            "{path}: Required value … must not be empty for specified",
            "{path}: Required value … must not be empty at the root",
            "{path}: Required value … because it is defined in",
            "items: Required value … must be specified",
            "{path}: Forbidden … to be structural",
            "{path}: Forbidden … must not specify anything other than name and generateName",
        ],
        cause: "the CRD's schema is not structural{detail}",
        remedy: "give every field and item a `type`, or `x-kubernetes-preserve-unknown-fields: true`",
    }
}

const NEEDS_TYPE: &str =
    "add `type`, or `x-kubernetes-preserve-unknown-fields: true` to allow any value";

pub(super) fn check(root: Cursor<'_>, schema: &Schema) {
    check_node(root, schema, true);
    root.get("additionalProperties")
        .forbid("at the root of a schema");
    if let Some(metadata) = schema.property("metadata") {
        check_metadata(place_of(root, metadata));
    }
    check_declared(root, schema, Some(schema));
}

fn fault(place: Cursor<'_>, message: &str, help: &str) {
    place.report(&CRD_SCHEMA_NOT_STRUCTURAL, message).help(help);
}

/// Up to 1.22, the server reads the keywords below `items` in any case.
fn has_in_other_case(place: Cursor<'_>, keyword: &str) -> bool {
    place
        .fields()
        .any(|(name, _)| name != keyword && name.eq_ignore_ascii_case(keyword))
        && place.target().before(CASE_SENSITIVE_SINCE)
}

fn check_node(place: Cursor<'_>, schema: &Schema, is_root: bool) {
    let needs_type = !schema.is_int_or_string && !schema.keeps_unknown_fields;
    let lacks_type = schema.ty == JsonType::Any
        && place.get("type").is_unset_or_empty()
        && !has_in_other_case(place, "type");
    if lacks_type && (needs_type || schema.is_embedded) {
        let mut alternatives = ["anyOf", "oneOf"]
            .into_iter()
            .flat_map(|keyword| place.get(keyword).items());
        if alternatives.any(|alternative| alternative.get("type").is_set()) {
            let help = "for a whole number or a string, use `x-kubernetes-int-or-string: true`; for any other mix, `x-kubernetes-preserve-unknown-fields: true`";
            return fault(
                place,
                &format!("{} has types only in its alternatives", place.subject()),
                help,
            );
        }
        fault(
            place,
            &format!("the schema of {} has no `type`", place.subject()),
            NEEDS_TYPE,
        );
    }
    if schema.ty == JsonType::Array
        && schema.items.is_none()
        && place.get("items").is_unset_or_empty()
        && !has_in_other_case(place, "items")
    {
        fault(
            place,
            &format!("the array {} has no `items`", place.subject()),
            "add `items`, with the schema of an item",
        );
    }
    if is_root || schema.is_embedded {
        check_resource(place, schema);
    }
    if schema.is_int_or_string && schema.keeps_unknown_fields {
        place
            .get("x-kubernetes-preserve-unknown-fields")
            .excludes(place.get("x-kubernetes-int-or-string"));
    }
    if schema.ty == JsonType::Object || !schema.properties.is_empty() {
        for (key, _) in place
            .get("properties")
            .entries()
            .filter(|(_, property)| !property.is_set())
        {
            fault(
                key,
                &format!("the schema of {} is empty", quoted(key.text())),
                NEEDS_TYPE,
            );
        }
    }
    if place.get("$schema").unless_empty().is_set() {
        refuse(
            place.get("$schema"),
            "a CRD's schema cannot use `$schema`",
            "remove it",
        );
    }
    check_constraints(place, schema, true);
    for child in schema.children() {
        check_node(place_of(place, child), child, false);
    }
}

/// The schema of a whole object.
fn check_resource(place: Cursor<'_>, schema: &Schema) {
    let expect = |own: &Schema, wanted, name| {
        let (place, is_untyped) = (
            place_of(place, own),
            own.is_int_or_string || own.keeps_unknown_fields,
        );
        // A type that is missing or misspelt is reported for that.
        if own.ty != wanted
            && (own.ty != JsonType::Any || (is_untyped && !std::ptr::eq(own, schema)))
        {
            fault(
                place.get("type"),
                &format!("{} must have `type: {name}`", place.subject()),
                "change its `type`",
            );
        }
    };
    expect(schema, JsonType::Object, "object");
    for (key, wanted, name) in [
        ("apiVersion", JsonType::String, "string"),
        ("kind", JsonType::String, "string"),
        ("metadata", JsonType::Object, "object"),
    ] {
        if let Some(own) = schema.property(key) {
            expect(own, wanted, name);
        }
    }
    if schema.is_embedded {
        let flag = place.get("x-kubernetes-embedded-resource");
        place
            .get("x-kubernetes-int-or-string")
            .unless_empty()
            .excludes(flag);
        place.get("additionalProperties").excludes(flag);
        if schema.ty == JsonType::Any
            && schema.keeps_unknown_fields
            && place.get("type").is_unset_or_empty()
        {
            fault(
                flag,
                "an embedded resource must have `type: object`",
                "add it",
            );
        } else if schema.properties.is_empty() && !schema.keeps_unknown_fields {
            let help = "add `properties`, or `x-kubernetes-preserve-unknown-fields: true`";
            fault(flag, "an embedded resource needs fields", help);
        }
    }
}

fn check_metadata(metadata: Cursor<'_>) {
    const HELP: &str = "remove it: only `name` and `generateName` may be restricted";
    for (name, value) in metadata.fields() {
        // These mean something even when they are zero.
        let counts = name.starts_with("max")
            || name.starts_with("min")
            || matches!(name, "additionalProperties" | "items" | "not");
        match name {
            "type" | "default" | "example" | "externalDocs" => {}
            "properties" => {
                for (key, _) in value
                    .entries()
                    .filter(|(key, _)| !matches!(key.text(), "name" | "generateName"))
                {
                    fault(
                        key,
                        &format!(
                            "the schema cannot describe {} in `metadata`",
                            quoted(key.text())
                        ),
                        HELP,
                    );
                }
            }
            _ if is_blank(value) && !counts => {}
            _ => fault(
                value,
                &format!("the schema of `metadata` cannot have {}", quoted(name)),
                HELP,
            ),
        }
    }
}

/// `may_name_types` allows the one `anyOf` with types, that of a whole number or a string.
fn check_constraints(place: Cursor<'_>, schema: &Schema, may_name_types: bool) {
    let crd = place.inspection.object;
    for (value, constraint) in &schema.constraints {
        match constraint {
            Constraint::Pattern(_) => {
                check_pattern(Cursor::new(place.inspection, crd.node(*value)))
            }
            Constraint::Combined(Combination::Any, _)
                if may_name_types && is_int_or_string(crd.node(*value)) => {}
            Constraint::Combined(how, alternatives) => {
                let is_outermost =
                    *how == Combination::All && may_name_types && !is_alternative(place);
                for (index, alternative) in alternatives.iter().enumerate() {
                    check_alternative(
                        place_of(place, alternative),
                        alternative,
                        is_outermost && index == 0,
                    );
                }
            }
            _ => {}
        }
    }
}

fn is_alternative(place: Cursor<'_>) -> bool {
    place
        .node()
        .and_then(Node::parent)
        .is_some_and(Node::is_list)
}

fn is_int_or_string(alternatives: Node<'_>) -> bool {
    let types = alternatives.items().map(|item| {
        item.get("type")
            .filter(|_| item.entries().len() == 1)?
            .as_str()
    });
    types.eq([Some("integer"), Some("string")])
}

fn check_pattern(pattern: Cursor<'_>) {
    let error = match Pattern::new(pattern.text()) {
        Ok(valid)
            if valid.has_short_group_name() && pattern.target().before(SHORT_GROUP_NAMES_SINCE) =>
        {
            return refuse(
                pattern,
                "the pattern is not valid: this release has no `(?<name>`",
                "write `(?P<name>`",
            );
        }
        Ok(valid) if valid.has_unknown_class() => {
            let message = "the pattern was not checked, because it names a class of characters that is not known here";
            pattern.report(&EXPRESSION_NOT_CHECKED, message);
            return;
        }
        Ok(_) => return,
        Err(error) => error,
    };
    let mut finding = pattern.report(
        &CRD_SCHEMA_INVALID,
        format!("the pattern is not valid: {}", error.message),
    );
    finding.help("write it in RE2, the syntax of Go, or use a rule in `x-kubernetes-validations`");
    if let Some(span) = pattern
        .node()
        .and_then(|node| span_within(node, error.span))
    {
        finding.place.span = span;
    }
}

/// A schema at any depth inside `allOf`, `anyOf`, `oneOf` or `not`.
fn check_alternative(place: Cursor<'_>, schema: &Schema, may_name_types: bool) {
    for (name, value) in place.fields() {
        let is_forbidden = match name {
            "default" => true,
            "additionalProperties" => {
                value.bool() != Some(false) || value.target().before(CLOSED_ALTERNATIVES_SINCE)
            }
            "type" | "title" | "description" | "nullable" => !value.is_unset_or_empty(),
            _ => name.starts_with("x-kubernetes-") && !value.is_unset_or_empty(),
        };
        if is_forbidden {
            let message = format!(
                "{} cannot be set inside `allOf`, `anyOf`, `oneOf` or `not`",
                quoted(name)
            );
            fault(
                value,
                &message,
                "set it on the same field outside them, and keep only constraints here",
            );
        }
    }
    if let Some(metadata) = schema.property("metadata") {
        let message = "`metadata` cannot be restricted inside `allOf`, `anyOf`, `oneOf` or `not`";
        fault(place_of(place, metadata), message, "remove it");
    }
    check_constraints(place, schema, may_name_types);
    for child in schema
        .properties
        .iter()
        .map(|(_, property)| property)
        .chain(schema.items.as_deref())
    {
        check_alternative(place_of(place, child), child, false);
    }
}

/// Whatever the alternatives of the root restrict must be declared outside them. The server looks at no others.
fn check_declared(anywhere: Cursor<'_>, schema: &Schema, declared: Option<&Schema>) {
    let Some(declared) = declared else {
        let place = place_of(anywhere, schema);
        let message = format!(
            "{} is described only inside `allOf`, `anyOf`, `oneOf` or `not`",
            place.subject()
        );
        return fault(
            place,
            &message,
            "declare it outside them too, with its `type`",
        );
    };
    for (_, constraint) in &schema.constraints {
        if let Constraint::Combined(_, alternatives) = constraint {
            alternatives
                .iter()
                .for_each(|alternative| check_declared(anywhere, alternative, Some(declared)));
        }
    }
    if !std::ptr::eq(schema, declared) {
        schema
            .properties
            .iter()
            .for_each(|(name, own)| check_declared(anywhere, own, declared.property(name)));
        schema
            .items
            .iter()
            .for_each(|own| check_declared(anywhere, own, declared.items.as_deref()));
    }
}
