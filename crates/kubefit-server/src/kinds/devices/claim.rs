//! ResourceClaims, their templates, and DeviceClasses.

use kubefit_api::Kind;

use super::{ATTRIBUTE_NAME, MOST_ITEMS, taint};
use crate::inspection::{Cursor, Defaults};
use crate::kinds::metadata::check_only_labels_and_annotations;
use crate::kinds::pod::resources::is_extended;
use crate::kinds::storage::driver::DRIVER_NAME;
use crate::vocabulary::checks::Defined;
use crate::vocabulary::format::VALUE_INVALID;
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};

pub(crate) fn fill_template(object: &mut Defaults<'_>, kind: &Kind) {
    let mut spec = object.map("spec");
    spec.map("metadata");
    fill_spec(&mut spec.map("spec"), kind);
}

pub(crate) fn fill_spec(spec: &mut Defaults<'_>, kind: &Kind) {
    if matches!(kind.version, "v1alpha1" | "v1alpha2") {
        spec.fill("allocationMode", "WaitForFirstConsumer");
        return;
    }
    spec.map("devices").each("requests", |request| {
        request.each("firstAvailable", fill_request);
        fill_request(&mut request.get("exactly"));
        if request.has("deviceClassName") {
            fill_request(request);
        }
    });
}

fn fill_request(request: &mut Defaults<'_>) {
    if request
        .fill("allocationMode", "ExactCount")
        .text("allocationMode")
        == "ExactCount"
    {
        request.fill("count", 1);
    }
    request.each("tolerations", |toleration| {
        _ = toleration.fill("operator", "Equal")
    });
}

pub(crate) fn check_class(object: Cursor<'_>) {
    let spec = object.get("spec");
    check_selectors(spec.get("selectors"));
    spec.get("config")
        .at_most_items(MOST_ITEMS)
        .items()
        .for_each(check_configuration);
    let name = spec.get("extendedResourceName").is(&QUALIFIED_NAME);
    if name.is_set() && !is_extended(name.text()) {
        name.refuse(
            "it has no domain of its own",
            "write one such as `example.com/gpu`",
        );
    }
}

pub(crate) fn check_template(object: Cursor<'_>, kind: &Kind) {
    let spec = object.get("spec");
    check_only_labels_and_annotations(spec.get("metadata"));
    check_spec(spec.get("spec"), kind);
}

pub(crate) fn check_spec(spec: Cursor<'_>, kind: &Kind) {
    let devices = spec.get("devices");
    let requests = devices
        .get("requests")
        .at_most_items(MOST_ITEMS)
        .unique_by("name");
    for request in requests.items() {
        request.need("name").is(&DNS_LABEL);
        let choices = request
            .get("firstAvailable")
            .at_most_items(8)
            .unique_by("name");
        for choice in choices.items() {
            choice.need("name").is(&DNS_LABEL);
            check_request(choice);
        }
        if matches!(kind.version, "v1" | "v1beta2") {
            request.either(request.get("exactly"), choices);
            check_request(request.get("exactly"));
        } else if choices.is_set() {
            request.get("deviceClassName").excludes(choices);
        } else {
            check_request(request);
        }
    }
    let defined = Defined::by_name(requests.items());
    for constraint in devices.get("constraints").at_most_items(MOST_ITEMS).items() {
        check_references(constraint.get("requests"), &defined);
        // With both fields, the server reads the first and lets the other pass.
        const SORTS: [&str; 2] = ["matchAttribute", "distinctAttribute"];
        let Some(name) = SORTS.iter().find_map(|sort| constraint.get(sort).if_set()) else {
            constraint.lacks_one_of(&SORTS);
            continue;
        };
        if name.is(&ATTRIBUTE_NAME).is_set() && !name.text().contains('/') {
            name.refuse("it has no domain", ATTRIBUTE_NAME.advice);
        }
    }
    for configuration in devices.get("config").at_most_items(MOST_ITEMS).items() {
        check_references(configuration.get("requests"), &defined);
        check_configuration(configuration);
    }
}

fn check_request(request: Cursor<'_>) {
    request.need("deviceClassName").is(&DNS_SUBDOMAIN);
    check_selectors(request.get("selectors"));
    let count = request.get("count").at_least(1);
    if request
        .get("allocationMode")
        .one_of(&["ExactCount", "All"])
        .text()
        == "All"
    {
        count.forbid("when `allocationMode` is `All`");
    }
    taint::check_tolerations(request.get("tolerations"));
}

fn check_selectors(selectors: Cursor<'_>) {
    for selector in selectors.at_most_items(MOST_ITEMS).items() {
        selector
            .need("cel")
            .need("expression")
            .not_blank()
            .at_most_bytes(10 * 1024);
    }
}

/// Each reference must name a request, or one of its choices as `request/choice`.
fn check_references<'a>(references: Cursor<'a>, requests: &Defined<'a>) {
    for reference in references.at_most_items(MOST_ITEMS).unique().items() {
        let is_choice = reference
            .text()
            .split_once('/')
            .is_some_and(|(request, choice)| {
                let mut choices = requests
                    .get(request)
                    .into_iter()
                    .flat_map(|request| request.get("firstAvailable").items());
                choices.any(|known| known.get("name").text() == choice)
            });
        if !is_choice {
            requests.resolve(reference, "request");
        }
    }
}

fn check_configuration(configuration: Cursor<'_>) {
    let opaque = configuration.need("opaque");
    opaque.need("driver").is(&DRIVER_NAME);
    let parameters = opaque.need_allowing_empty("parameters", "");
    if parameters.node().is_some_and(|node| !node.is_map()) {
        parameters
            .report(&VALUE_INVALID, "`parameters` must be a map")
            .help("write the driver's settings as keys and values");
    }
}
