//! Environment variables, and the facts about a pod that they and downward API volumes can show.

use kubefit_api::{Quantity, gates};

use super::Pod;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{
    ANNOTATION_KEY, C_IDENTIFIER, DATA_KEY, DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, NAME_INVALID,
    PATH_WITHOUT_BACKSTEPS, is_key_character, only, starts_without_digit,
};

static STRICT_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        only(text, is_key_character).and(starts_without_digit(text))?;
        ensure(
            text != "." && !text.starts_with(".."),
            "it could be taken for a folder",
        )
    },
    advice: "use letters, digits, `_`, `-` and `.`, not starting with a digit; 1.32 and later \
        allow more",
};

static RELAXED_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| only(text, |c| matches!(c, b' '..=b'~') && c != b'='),
    advice: "use printable ASCII characters other than `=`",
};

const VARIABLE_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.podIP",
    "status.podIPs",
    "status.hostIPs",
];

const FILE_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "metadata.labels",
    "metadata.annotations",
];

const RESOURCES: &[&str] = &[
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
    "requests.cpu",
    "requests.memory",
    "requests.ephemeral-storage",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ShownIn {
    Variable,
    File,
}

/// Fills in the defaults of a variable's `valueFrom`, or of a file of a downward API volume.
pub(super) fn fill_source(source: &mut Defaults<'_>) {
    source.get("fieldRef").fill("apiVersion", "v1");
    source.get("resourceFieldRef").fill("divisor", "0");
    source.get("fileKeyRef").fill("optional", false);
}

pub(super) fn check_variables<'a>(pod: &Pod<'a>, variables: Cursor<'a>) {
    for variable in variables.merged_by("name").items() {
        check_name(variable.need("name"));
        let Some(from) = variable.get("valueFrom").if_set() else {
            continue;
        };
        variable.get("value").excludes(from);
        match from.exactly_one_of(&[
            "secretKeyRef",
            "configMapKeyRef",
            "fieldRef",
            "resourceFieldRef",
            "fileKeyRef",
        ]) {
            Some(("fieldRef", field)) => check_field_reference(field, ShownIn::Variable),
            Some(("resourceFieldRef", field)) => check_resource_reference(field, ShownIn::Variable),
            Some(("fileKeyRef", file)) => check_file_reference(pod, file),
            Some((_, key)) => {
                key.need("name").is(&DNS_SUBDOMAIN);
                key.need("key").is(&DATA_KEY);
            }
            None => {}
        }
    }
}

pub(super) fn check_sources(sources: Cursor<'_>) {
    for source in sources.items() {
        check_name(source.get("prefix"));
        if let Some((_, reference)) = source.exactly_one_of(&["configMapRef", "secretRef"]) {
            reference.need("name").is_prefix_of(&DNS_SUBDOMAIN);
        }
    }
}

fn check_name(name: Cursor<'_>) {
    if !name.is_set() || C_IDENTIFIER.accepts(name.text()) {
        return;
    }
    let target = name.target();
    name.is(match () {
        // 1.8 allowed dots and dashes in the names of variables.
        () if target.before(8) => &C_IDENTIFIER,
        () if target.has_gate(&gates::RELAXED_ENVIRONMENT_VARIABLE_VALIDATION) => &RELAXED_NAME,
        () => &STRICT_NAME,
    });
}

pub(super) fn check_field_reference(reference: Cursor<'_>, shown_in: ShownIn) {
    reference.get("apiVersion").one_of(&["v1"]);
    let path = reference.need("fieldPath");
    let subscripted = path
        .text()
        .strip_suffix("']")
        .and_then(|rest| rest.split_once("['"));
    let (key, format) = match (subscripted, shown_in) {
        (Some(("metadata.labels", key)), _) => (key, &LABEL_KEY),
        (Some(("metadata.annotations", key)), _) => (key, &ANNOTATION_KEY),
        // The server still accepts this old name of `spec.nodeName`.
        (_, ShownIn::Variable) if path.text() == "spec.host" => return,
        (_, ShownIn::Variable) => {
            path.one_of_gated(VARIABLE_FIELDS, &gates::POD_HOST_IPS);
            return;
        }
        (_, ShownIn::File) => {
            path.one_of(FILE_FIELDS);
            return;
        }
    };
    if let Err(fault) = (format.test)(key) {
        path.refuse(&format!("as for the key, {fault}"), format.advice);
    }
}

pub(super) fn check_resource_reference(reference: Cursor<'_>, shown_in: ShownIn) {
    if shown_in == ShownIn::File {
        reference.need_when("containerName", "in a volume");
    }
    let resource = reference.need("resource");
    let is_huge_pages = ["limits.hugepages-", "requests.hugepages-"]
        .iter()
        .any(|start| resource.text().starts_with(start));
    if !(is_huge_pages && resource.target().has_gate(&gates::DOWNWARD_API_HUGE_PAGES)) {
        resource.one_of(RESOURCES);
    }
    let divisor = reference.get("divisor");
    let Some(amount) = divisor
        .quantity()
        .filter(|amount| *amount != Quantity::ZERO)
    else {
        return;
    };
    if resource.text().ends_with(".cpu") {
        divisor.amount_must(matches!(amount.milli_value(), 1 | 1000), "`1m` or `1`");
    } else {
        let base: i64 = if divisor.text().ends_with('i') {
            1024
        } else {
            1000
        };
        let is_unit = (0..=6).any(|power| amount == Quantity::from(base.pow(power)));
        divisor.amount_must(
            is_unit,
            "one of a unit, such as `1`, `1k`, `1M`, `1Ki` or `1Mi`",
        );
    }
}

fn check_file_reference<'a>(pod: &Pod<'a>, file: Cursor<'a>) {
    file.need("key").is(&RELAXED_NAME);
    file.need("path").is(&PATH_WITHOUT_BACKSTEPS);
    let name = file.need("volumeName").is(&DNS_LABEL);
    let has_other_source = |volume: Cursor<'_>| {
        volume
            .fields()
            .any(|(field, _)| !matches!(field, "name" | "emptyDir"))
    };
    if pod
        .volumes
        .resolve(name, "volume")
        .is_some_and(has_other_source)
    {
        name.refuse(
            "that volume is not an `emptyDir`",
            "have an init container write the file to an `emptyDir`",
        );
    }
}
