//! The keywords that a CRD's schema may not use, structural or not.

use kubefit_model::{quoted, rule};
use kubefit_yaml::{Node, Value};

use super::{Crd, lists};
use crate::inspection::Cursor;
use crate::schema::crd::TYPE_NAMES;

/// `apiextensions.k8s.io/v1` came in this release, and from then on only it can create a CRD with defaults.
const DEFAULTS_NEED_V1_SINCE: u8 = 16;

rule! {
    /// A CRD's schema uses a part of JSON Schema that the server does not take, or extensions that do not go together.
    ///
    /// Among these are `$ref`, `definitions`, `uniqueItems`, `additionalProperties` beside `properties`, patterns that
    /// are not RE2, and list keys that may be missing.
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
    ///         hosts: {type: array, items: {type: string}, uniqueItems: true}}}}}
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
    ///         hosts: {type: array, items: {type: string}, x-kubernetes-list-type: set}}}}}
    /// ```
    pub(in crate::custom) CRD_SCHEMA_INVALID = "crd-schema-invalid", Error
    symptom {
        messages: &[
            "{path}: Forbidden … $ref is not supported",
            "{path}: Forbidden … uniqueItems cannot be set to true",
            "{path}: Forbidden … additionalProperties and properties are mutual exclusive",
            "{path}: Forbidden … definitions is not supported",
            "{path}: Invalid value … must be a valid regular expression",
            "{path}: Forbidden … items must be a schema object",
            "{path}: Required value … this property is in x-kubernetes-list-map-keys",
            "x-kubernetes-preserve-unknown-fields: Invalid value",
            "x-kubernetes-list-{_}: Invalid value",
            "x-kubernetes-list-{_}: Required value",
        ],
        cause: "the CRD's schema uses something that the server does not take{detail}",
        remedy: "remove it, or write the same in plain `properties` and `items`",
    }
}

/// What the root may not have once `status` is validated apart from the rest.
const NOT_BESIDE_STATUS: &str = "allOf anyOf oneOf not enum default maxProperties minProperties \
    x-kubernetes-embedded-resource x-kubernetes-map-type";

struct Walk {
    is_v1: bool,
    allows_defaults: bool,
    uses_extensions: bool,
}

/// Tells whether the schema uses an extension, which even in v1beta1 calls for a structural schema.
pub(super) fn check(crd: Crd<'_>, root: Cursor<'_>, has_status: bool) -> bool {
    if root.get("nullable").is_true() {
        refuse(
            root.get("nullable"),
            "the root of a schema cannot be `nullable`",
            "remove `nullable`",
        );
    }
    let is_ruled_out = |(name, value): &(&str, Cursor<'_>)| {
        let is_set = value.bool() != Some(false) || *name != "x-kubernetes-embedded-resource";
        has_status
            && is_set
            && (NOT_BESIDE_STATUS.split(' ').any(|it| it == *name)
                || (crd.preserves && *name == "additionalProperties"))
    };
    for (name, value) in root.fields().filter(is_ruled_out) {
        let message = format!(
            "the root of a schema cannot have `{name}` when the `status` subresource is on"
        );
        refuse(value, &message, "move it below `spec`");
    }
    if has_status && crd.preserves {
        root.get("type").unless_empty().one_of(&["object"]);
    }
    let mut walk = Walk {
        is_v1: crd.is_v1,
        allows_defaults: crd.is_v1 || crd.liberties.has_defaults,
        uses_extensions: false,
    };
    walk.schema(root);
    walk.uses_extensions
}

pub(super) fn refuse(place: Cursor<'_>, message: &str, help: &str) {
    place.report(&CRD_SCHEMA_INVALID, message).help(help);
}

/// Whether a keyword is as good as absent.
pub(super) fn is_blank(value: Cursor<'_>) -> bool {
    value.is_unset_or_empty() || (value.node().is_some_and(Node::is_map) && value.count() == 0)
}

impl Walk {
    fn schema(&mut self, schema: Cursor<'_>) {
        let mut has_merge_keywords = false;
        for (name, value) in schema.fields() {
            match (name, value.node().map(Node::value)) {
                ("description", _) => {}
                ("type", Some(Value::Str("null"))) => {
                    refuse(value, "`type` cannot be `null`", "use `nullable: true`")
                }
                ("type", _) if self.is_v1 => _ = value.unless_empty().one_of(&TYPE_NAMES),
                ("properties", _) => value
                    .entries()
                    .for_each(|(_, property)| self.schema(property)),
                ("items", Some(Value::List)) if !value.is_unset_or_empty() => {
                    refuse(
                        value,
                        "`items` must be one schema, not a list",
                        "remove the dash",
                    );
                }
                ("items" | "not", _) => self.schema(value),
                ("allOf" | "anyOf" | "oneOf", _) => value
                    .items()
                    .for_each(|alternative| self.schema(alternative)),
                ("additionalProperties", _)
                    if !value.is_true() && !is_blank(schema.get("properties")) =>
                {
                    refuse(
                        value,
                        "`additionalProperties` cannot be set beside `properties`",
                        "remove it: the server prunes unknown fields anyway, or keeps them with `x-kubernetes-preserve-unknown-fields`",
                    )
                }
                ("additionalProperties", _) => self.schema(value),
                ("uniqueItems", Some(Value::Bool(true))) => {
                    refuse(
                        value,
                        "`uniqueItems` cannot be true",
                        "use `x-kubernetes-list-type: set`",
                    );
                }
                ("default", _)
                    if !self.allows_defaults && value.target().since(DEFAULTS_NEED_V1_SINCE) =>
                {
                    refuse(
                        value,
                        "a new CRD in v1beta1 cannot have defaults",
                        "use `apiextensions.k8s.io/v1`",
                    );
                }
                ("id" | "definitions" | "patternProperties", _) if is_blank(value) => {}
                (
                    "id" | "definitions" | "patternProperties" | "$ref" | "additionalItems"
                    | "dependencies",
                    _,
                ) => {
                    let is_reference = matches!(name, "$ref" | "definitions");
                    let help = if is_reference {
                        "write each schema out where it is used"
                    } else {
                        "remove it"
                    };
                    refuse(
                        value,
                        &format!("a CRD's schema cannot use {}", quoted(name)),
                        help,
                    );
                }
                ("x-kubernetes-preserve-unknown-fields", Some(Value::Bool(false))) => {
                    refuse(
                        value,
                        "`x-kubernetes-preserve-unknown-fields` cannot be false",
                        "remove it",
                    );
                }
                ("x-kubernetes-map-type", _) => has_merge_keywords = true,
                _ if name.starts_with("x-kubernetes-") => {
                    self.uses_extensions |= !value.is_unset_or_empty();
                    has_merge_keywords |= name.starts_with("x-kubernetes-list-");
                }
                _ => {}
            }
        }
        if has_merge_keywords {
            lists::check(schema);
        }
    }
}
