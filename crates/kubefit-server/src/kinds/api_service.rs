//! APIServices.

use kubefit_model::quoted;

use super::fill_client_config;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::names::{DNS_SUBDOMAIN, LETTER_DNS_LABEL, NAME_INVALID};

pub(super) fn fill(object: &mut Defaults<'_>) {
    fill_client_config(&mut object.get("spec"));
}

pub(super) fn check(object: Cursor<'_>) {
    let spec = object.need("spec");
    let version = spec.need("version").is(&LETTER_DNS_LABEL);
    let group = if version.text() == "v1" {
        spec.get("group")
    } else {
        spec.need("group")
    }
    .is(&DNS_SUBDOMAIN);
    let (name, expected) = (
        object.get("metadata").get("name"),
        format!("{}.{}", version.text(), group.text()),
    );
    if name.is_set()
        && version.is_set()
        && group.text() == spec.get("group").text()
        && name.text() != expected
    {
        name.refuse_as(
            &NAME_INVALID,
            "it must be the version, a dot and the group",
            &format!("name it {}", quoted(&expected)),
        );
    }
    spec.need("groupPriorityMinimum").between(1, 20000);
    spec.need("versionPriority").between(1, 1000);
    let (service, bundle, insecure) = (
        spec.get("service"),
        spec.get("caBundle"),
        spec.get("insecureSkipTLSVerify"),
    );
    if service.is_set() {
        service.need("name");
        service.need("namespace");
        service.get("port").port_number();
        insecure.excludes(bundle);
    } else {
        bundle.forbid("without a `service`");
        insecure.forbid("without a `service`");
    }
}
