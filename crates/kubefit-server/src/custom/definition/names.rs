//! A CRD's group, scope and names.

use kubefit_cel::Format as SharedFormat;
use kubefit_model::{quoted, rule};

use crate::custom::kind_name::KIND_NAME;
use crate::inspection::{Cursor, Defaults, repair};
use crate::vocabulary::checks::FIELD_CONFLICT;
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{DNS_SUBDOMAIN, LETTER_DNS_LABEL, NAME_INVALID, dns_subdomain};

rule! {
    /// A CRD in a group of the Kubernetes project does not say that its API was approved.
    ///
    /// Groups under `k8s.io` and `kubernetes.io` need the annotation `api-approved.kubernetes.io`, with the URL of the
    /// review or a reason that starts with `unapproved`. For an API of your own, use a domain of your own.
    ///
    /// ```yaml bad
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.k8s.io}
    /// spec:
    ///   group: example.k8s.io
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata:
    ///   name: widgets.example.k8s.io
    ///   annotations: {api-approved.kubernetes.io: "unapproved, an experiment"}
    /// spec:
    ///   group: example.k8s.io
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    /// ```
    pub(in crate::custom) CRD_APPROVAL_MISSING = "crd-approval-missing", Error
    symptom {
        messages: &["protected groups must have approval annotation"],
        cause: "a CRD in a group of the Kubernetes project lacks the annotation `api-approved.kubernetes.io`",
        remedy: "use a group of your own, or take a newer copy of the CRD",
    }
}

const APPROVAL: &str = "api-approved.kubernetes.io";

static GROUP: Format = Format {
    rule: &NAME_INVALID,
    test: |text| dns_subdomain(text).and(ensure(text.contains('.'), "it has no dot")),
    advice: "write a domain in lower case, such as `example.com`",
};

pub(super) fn fill(names: &mut Defaults<'_>) {
    let kind = names.text("kind").to_owned();
    names
        .fill("singular", &*kind.to_lowercase())
        .fill("listKind", &*format!("{kind}List"));
}

pub(super) fn check(object: Cursor<'_>, old: Option<Cursor<'_>>, is_v1: bool) {
    let spec = object.get("spec");
    spec.need("scope").one_of(&["Namespaced", "Cluster"]);

    let names = spec.need("names");
    let kind = names.need("kind").is(&KIND_NAME);
    let list_kind = names.get("listKind").unless_empty().is(&KIND_NAME);
    if kind.is_set() && list_kind.text() == kind.text() {
        list_kind
            .report(&FIELD_CONFLICT, "`listKind` cannot be the same as `kind`")
            .help("remove it: it defaults to the kind followed by `List`");
    } else if names.get("listKind").is_default() {
        kind.at_most_bytes(63 - "List".len());
    }
    names.get("singular").unless_empty().is(&LETTER_DNS_LABEL);
    names.get("shortNames").each_is(&LETTER_DNS_LABEL);
    names.get("categories").each_is(&LETTER_DNS_LABEL);

    let (plural, group) = (
        names.need("plural").is(&LETTER_DNS_LABEL),
        spec.need("group").is(&GROUP),
    );
    if plural.is_set() && group.is_set() {
        check_own_name(
            object.get("metadata").get("name").unless_empty(),
            &format!("{}.{}", plural.text(), group.text()),
        );
    }
    let is_under = |domain| {
        group
            .text()
            .strip_suffix(domain)
            .is_some_and(|it: &str| it.is_empty() || it.ends_with('.'))
    };
    // An update may leave the annotation as it was, or as missing as it was.
    let is_kept = old.is_some_and(|old| approval(old).text() == approval(object).text());
    if is_v1 && (is_under("k8s.io") || is_under("kubernetes.io")) && !is_kept {
        check_approval(approval(object), group);
    }
}

fn approval(crd: Cursor<'_>) -> Cursor<'_> {
    crd.get("metadata")
        .get("annotations")
        .get(APPROVAL)
        .unless_empty()
}

fn check_own_name(name: Cursor<'_>, expected: &str) {
    if name.text() == expected {
        name.is(&DNS_SUBDOMAIN);
    } else if name.is_set() {
        let edits = repair::replace(name, expected);
        name.report(
            &NAME_INVALID,
            format!(
                "a CRD is named after its plural and its group, not {}",
                quoted(name.text())
            ),
        )
        .help(format!(
            "name it {}, or correct `plural` and `group`",
            quoted(expected)
        ))
        .guess(
            format!(
                "name it {}; check that `plural` and `group` are right",
                quoted(expected)
            ),
            edits,
        );
    }
}

fn check_approval(annotation: Cursor<'_>, group: Cursor<'_>) {
    let text = annotation.text();
    let has_host = text
        .split_once("://")
        .is_some_and(|(_, rest)| !rest.is_empty() && !rest.starts_with('/'));
    if text.starts_with("unapproved")
        || (has_host && SharedFormat::named("uri").is_some_and(|uri| uri.accepts(text)))
    {
        return;
    }
    let (place, message) = match annotation.if_set() {
        Some(written) => (
            written,
            format!("`{APPROVAL}` must be a URL, or start with `unapproved`"),
        ),
        None => (
            group,
            format!(
                "the group {} is reserved, and needs the annotation `{APPROVAL}`",
                quoted(group.text())
            ),
        ),
    };
    place
        .report(&CRD_APPROVAL_MISSING, message)
        .help("set it to the URL of the API's review, or to `unapproved, ` and a reason");
}
