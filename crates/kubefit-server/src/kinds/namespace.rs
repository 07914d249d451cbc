//! Namespaces.

use kubefit_api::gates;

use super::metadata::check_finalizer_domain;
use super::pod_security::{Level, parse_version};
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::format::VALUE_INVALID;
use crate::vocabulary::names::{LABEL_KEY, LABEL_VALUE, QUALIFIED_NAME};
use crate::vocabulary::warnings::SETTING_MISLEADING;

pub const NAME_LABEL: &str = "kubernetes.io/metadata.name";

pub(super) fn fill(object: &mut Defaults<'_>) {
    let name = object.original(&["metadata", "name"]);
    if name.is_some() && object.target.has_gate(&gates::NAMESPACE_DEFAULT_LABEL_NAME) {
        object
            .get("metadata")
            .map("labels")
            .remove(NAME_LABEL)
            .copy(NAME_LABEL, name);
    }
    object.map("spec").fill_list("finalizers", &["kubernetes"]);
}

pub(super) fn check(object: Cursor<'_>) {
    object
        .get("spec")
        .get("finalizers")
        .items()
        .for_each(|name| check_finalizer_domain(name.is(&QUALIFIED_NAME)));
    for (key, value) in object.get("metadata").get("labels").entries() {
        if let Some(name) = key.text().strip_prefix("pod-security.kubernetes.io/")
            && LABEL_KEY.accepts(key.text())
            && LABEL_VALUE.accepts(value.text())
            && key.target().has_gate(&gates::POD_SECURITY)
        {
            check_security_label(name, key, value);
        }
    }
}

fn check_security_label(name: &str, key: Cursor<'_>, value: Cursor<'_>) {
    match name {
        "enforce" | "audit" | "warn" => _ = value.one_of(&Level::NAMES),
        "enforce-version" | "audit-version" | "warn-version"
            if parse_version(value.text()).is_none() =>
        {
            value.refuse_as(
                &VALUE_INVALID,
                "it is not a policy version",
                "write `latest`, or one such as `v1.34`",
            );
        }
        "enforce-version" | "audit-version" | "warn-version" => {}
        _ => {
            _ = key
                .report(
                    &SETTING_MISLEADING,
                    format!("Pod Security ignores the label {}", key.shown()),
                )
                .help("end it with `enforce`, `audit` or `warn`, or one of those and `-version`")
        }
    }
}
