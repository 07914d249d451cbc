//! A CRD's versions, and what each one has: a schema, subresources, columns and selectable fields.

use kubefit_model::quoted;
use kubefit_yaml::Node;

use super::{Crd, check_schema};
use crate::inspection::{Cursor, Defaults};
use crate::schema::crd::{JsonType, Schema};
use crate::vocabulary::checks::{FIELD_CONFLICT, FIELD_REQUIRED};
use crate::vocabulary::names::LETTER_DNS_LABEL;

const MOST_SELECTABLE_FIELDS: usize = 8;

/// In `v1beta1`, `version` and the first of `versions` stand in for each other.
pub(super) fn fill_short_form(spec: &mut Defaults<'_>) {
    let first = spec
        .value(&["versions"])
        .and_then(|versions| versions.items().next()?.get("name"));
    let (first, only) = (first.map(Node::id), spec.original(&["version"]));
    if only.is_some() && !spec.has("versions") {
        spec.push_map("versions")
            .copy("name", only)
            .fill("served", true)
            .fill("storage", true);
    }
    spec.copy("version", first);
}

pub(super) fn check(crd: Crd<'_>) {
    let spec = crd.spec;
    let versions = if crd.is_v1 {
        spec.need("versions")
    } else {
        check_shared(crd)
    }
    .unique_by("name");

    let mut stored = versions
        .items()
        .map(|version| version.get("storage"))
        .filter(|flag| flag.is_true());
    match stored.next() {
        Some(first) => stored.for_each(|further| {
            further
                .report(
                    &FIELD_CONFLICT,
                    "only one version can be the storage version",
                )
                .help("set `storage: false` on all others")
                .related(first.place(), "the first storage version");
        }),
        None if versions.is_set() => {
            versions
                .report(&FIELD_REQUIRED, "no version is the storage version")
                .help("set `storage: true` on one");
        }
        None => {}
    }
    for version in versions.items() {
        version.need("name").is(&LETTER_DNS_LABEL);
        check_deprecation(version);
        check_views(crd, version);
        let needs_schema = (crd.is_v1 && !crd.liberties.lacks_schema)
            || (!crd.preserves && version.get("served").is_true() && !shared_schema(spec).is_set());
        let schema = version.get("schema").get("openAPIV3Schema");
        if needs_schema && !schema.is_set() {
            report_missing_schema(if version.is_default() {
                shared_schema(spec)
            } else {
                schema
            });
        }
        let has_status = has_status(version) || has_status(spec);
        if let Some(schema) = check_schema(crd, schema, has_status) {
            check_selectable_fields(version.get("selectableFields"), &schema);
        }
    }
}

fn has_status(holder: Cursor<'_>) -> bool {
    holder.get("subresources").get("status").is_set()
}

fn shared_schema(spec: Cursor<'_>) -> Cursor<'_> {
    spec.get("validation").get("openAPIV3Schema")
}

fn report_missing_schema(place: Cursor<'_>) {
    place
        .report(&FIELD_REQUIRED, "the version needs a schema, as the server prunes whatever no schema describes")
        .help("to accept any fields, give it `openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}`");
}

/// Checks what v1beta1 has in `spec` for all versions, and gives `versions`.
fn check_shared(crd: Crd<'_>) -> Cursor<'_> {
    let spec = crd.spec;
    let (short_form, versions) = (
        spec.get("version").unless_empty(),
        spec.get("versions").unless_empty(),
    );
    match versions
        .items()
        .next()
        .map(|first| first.get("name").unless_empty())
    {
        Some(first)
            if short_form.is_set() && first.is_set() && short_form.text() != first.text() =>
        {
            short_form
                .report(&FIELD_CONFLICT, "`version` must be the first of `versions`")
                .help(format!("remove it, or make it {}", quoted(first.text())))
                .related(first.place(), "the first version");
        }
        Some(_) if versions.is_default() => _ = short_form.is(&LETTER_DNS_LABEL),
        Some(_) => {}
        None => spec.lacks_one_of(&["version", "versions"]),
    }
    for (shared, own) in [
        ("validation", "schema"),
        ("subresources", "subresources"),
        ("additionalPrinterColumns", "additionalPrinterColumns"),
    ] {
        let mut each = versions
            .items()
            .map(|version| version.get(own).unless_empty());
        let Some(first) = each.clone().find(|field| field.is_set()) else {
            continue;
        };
        if spec.get(shared).unless_empty().is_set() {
            first.forbid(&format!("on a version when `spec` has `{shared}`"));
        } else if each.all(|field| {
            field
                .node()
                .zip(first.node())
                .is_some_and(|(own, first)| own.equals(first))
        }) {
            first
                .report(
                    &FIELD_CONFLICT,
                    format!("in v1beta1, `{own}` cannot be the same on every version"),
                )
                .help(format!("write it once, as `spec.{shared}`"));
        }
    }
    check_views(crd, spec);
    check_schema(
        crd,
        shared_schema(spec),
        has_status(spec) || versions.items().any(has_status),
    );
    versions
}

fn check_deprecation(version: Cursor<'_>) {
    let warning = version.get("deprecationWarning");
    if !version.get("deprecated").is_true() {
        return warning.forbid("unless `deprecated` is true");
    }
    if warning
        .not_empty()
        .at_most_bytes(256)
        .text()
        .contains(|c: char| c.is_control() || (c.is_whitespace() && c != ' '))
    {
        warning.refuse(
            "it has a line break or another character that does not print",
            "write it on one line",
        );
    }
}

/// The printer columns and the `scale` subresource.
fn check_views(crd: Crd<'_>, holder: Cursor<'_>) {
    for column in holder.get("additionalPrinterColumns").items() {
        column.need("name");
        column
            .need("type")
            .one_of(&["integer", "number", "string", "boolean", "date"]);
        column.get("format").unless_empty().one_of(&[
            "int32",
            "int64",
            "float",
            "double",
            "byte",
            "date",
            "date-time",
            "password",
        ]);
        check_path(
            column.need(if crd.is_v1 { "jsonPath" } else { "JSONPath" }),
            &["."],
        );
    }
    let scale = holder.get("subresources").get("scale");
    check_path(scale.need("specReplicasPath"), &[".spec."]);
    check_path(scale.need("statusReplicasPath"), &[".status."]);
    check_path(
        scale.get("labelSelectorPath").unless_empty(),
        &[".status.", ".spec."],
    );
}

fn check_path(path: Cursor<'_>, starts: &[&str]) {
    if path.is_set() && !starts.iter().any(|start| path.text().starts_with(start)) {
        let fault = format!("it does not start with `{}`", starts.join("` or `"));
        path.refuse(
            &fault,
            "write a plain path, with a dot before each field, such as `.spec.replicas`",
        );
    }
}

fn check_selectable_fields(fields: Cursor<'_>, schema: &Schema) {
    for field in fields
        .at_most_items(MOST_SELECTABLE_FIELDS)
        .unique_by("jsonPath")
        .items()
    {
        let path = field.need("jsonPath");
        let Some(text) = path.text_if_set() else {
            continue;
        };
        let fault = match schema.at_path(text).map(|field| field.ty) {
            _ if text.contains('[') => "it has brackets",
            _ if text.split('.').nth(1) == Some("metadata") => "it is in `metadata`",
            Some(JsonType::String | JsonType::Boolean | JsonType::Integer) => continue,
            Some(_) => "that field is not a string, a boolean or an integer",
            None => "the schema has no such field",
        };
        path.refuse(
            fault,
            "write the path of a plain field, with a dot before each step, such as `.spec.color`",
        );
    }
}
