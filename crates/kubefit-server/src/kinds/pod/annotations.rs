//! The annotations of a pod that the server reads.

use foldhash::HashMap;
use kubefit_api::Releases;
use kubefit_model::quoted;
use kubefit_yaml::Node;

use super::{CONTAINER_LISTS, Pod, containers};
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::{Defined, FIELD_CONFLICT, REFERENCE_UNDEFINED};
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure, is_json_opening_with};
use crate::vocabulary::names::RELATIVE_PATH;

pub(crate) const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
pub(crate) const CONTAINER_SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
pub(crate) const POD_SECCOMP: &str = "seccomp.security.alpha.kubernetes.io/pod";

pub(crate) static SECCOMP_PROFILE: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| match text.strip_prefix("localhost/") {
        Some(path) => (RELATIVE_PATH.test)(path),
        None => ensure(
            matches!(text, "runtime/default" | "docker/default" | "unconfined"),
            "it names no profile",
        ),
    },
    advice: "use `runtime/default`, `unconfined` or `localhost/<path>`",
};

pub(crate) static APP_ARMOR_PROFILE: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| {
        ensure(
            matches!(text, "" | "runtime/default" | "unconfined") || text.starts_with("localhost/"),
            "it names no profile",
        )
    },
    advice: "use `runtime/default`, `unconfined` or `localhost/<name>`",
};

static DELETION_COST: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| {
        let is_plain = text == "0" || !text.starts_with(['+', '0']);
        ensure(
            is_plain && text.parse::<i32>().is_ok(),
            "it is not a plain 32-bit number",
        )
    },
    advice: "write a whole number in quotes, without `+` or leading zeros",
};

/// A Pod gets the security profiles that its annotations name as fields too.
pub(super) fn fill_profiles(pod: &mut Defaults<'_>) {
    let annotations = pod
        .value(&["metadata", "annotations"])
        .into_iter()
        .flat_map(Node::entries);
    let profiles = annotations
        .filter(|entry| entry.name.starts_with("container.") || entry.name == POD_SECCOMP);
    let profiles: HashMap<_, _> = profiles
        .filter_map(|entry| Some((entry.name.to_owned(), entry.value.as_str()?.to_owned())))
        .collect();
    if profiles.is_empty() {
        return;
    }
    // 1.19 brought `seccompProfile`, and 1.27 stopped reading its annotations. 1.30 brought
    // `appArmorProfile`.
    let reads_seccomp = pod.target.is_in(Releases::between(19, 26));
    let reads_app_armor = pod.target.since(30);
    let mut spec = pod.get("spec");
    fill_profile(
        &mut spec,
        "seccompProfile",
        profiles.get(POD_SECCOMP).filter(|_| reads_seccomp),
    );
    for list in CONTAINER_LISTS {
        spec.each(list, |container| {
            let [seccomp, app_armor] = [CONTAINER_SECCOMP, APP_ARMOR]
                .map(|prefix| profiles.get(&format!("{prefix}{}", container.text("name"))));
            fill_profile(
                container,
                "seccompProfile",
                seccomp.filter(|_| reads_seccomp),
            );
            fill_profile(
                container,
                "appArmorProfile",
                app_armor.filter(|_| reads_app_armor),
            );
        });
    }
}

/// Until 1.25, a Pod's seccomp profiles were written into its annotations too, for older nodes.
pub(super) fn fill_from_profiles(pod: &mut Defaults<'_>) {
    let Some(spec) = pod.value(&["spec"]) else {
        return;
    };
    let annotation = |holder: Node<'_>| {
        let profile = holder.at(&["securityContext", "seccompProfile"])?;
        Some(match profile.text("type") {
            "RuntimeDefault" => "runtime/default".to_owned(),
            "Unconfined" => "unconfined".to_owned(),
            "Localhost" => format!("localhost/{}", profile.text("localhostProfile")),
            _ => return None,
        })
    };
    let of_pod = annotation(spec).map(|value| (POD_SECCOMP.to_owned(), value));
    let of_containers = containers(spec).filter_map(|container| {
        let value = annotation(container)?;
        Some((
            format!("{CONTAINER_SECCOMP}{}", container.text("name")),
            value,
        ))
    });
    let annotations: Vec<_> = of_containers.chain(of_pod).collect();
    if !annotations.is_empty() && pod.target.before(25) {
        for (key, value) in annotations {
            pod.get("metadata").map("annotations").fill(&key, &*value);
        }
    }
}

fn fill_profile(holder: &mut Defaults<'_>, field: &str, annotation: Option<&String>) {
    let Some(annotation) =
        annotation.filter(|_| holder.value(&["securityContext", field]).is_none())
    else {
        return;
    };
    let local = annotation
        .strip_prefix("localhost/")
        .filter(|name| !name.is_empty());
    let sort = match annotation.as_str() {
        "runtime/default" | "docker/default" => "RuntimeDefault",
        "unconfined" => "Unconfined",
        _ if local.is_some() => "Localhost",
        _ => return,
    };
    let mut context = holder.map("securityContext");
    let mut profile = context.map(field);
    profile.fill("type", sort);
    if let Some(name) = local {
        profile.fill("localhostProfile", name);
    }
}

pub(super) fn check(pod: &Pod<'_>) {
    let Some(annotations) = pod.metadata.get("annotations").if_set() else {
        return;
    };
    let containers = Defined::by_name(pod.containers());
    for (key, value) in annotations.written_entries() {
        let name = key.text();
        match name {
            POD_SECCOMP => check_seccomp(key, value, Some(pod.spec)),
            // PodDeletionCost is on by default from 1.22.
            "controller.kubernetes.io/pod-deletion-cost" if key.target().since(22) => {
                _ = value.is(&DELETION_COST)
            }
            "kubernetes.io/config.mirror" => _ = pod.spec.need_when("nodeName", "in a mirror pod"),
            "scheduler.alpha.kubernetes.io/critical-pod" => {
                key.defunct(name, 16, "use `priorityClassName`")
            }
            "security.alpha.kubernetes.io/sysctls"
            | "security.alpha.kubernetes.io/unsafe-sysctls" => {
                key.defunct(name, 11, "use `securityContext.sysctls`");
            }
            "scheduler.alpha.kubernetes.io/tolerations" if !value.is_unset_or_empty() => {
                if !is_json_opening_with('[', value.text()) {
                    value.refuse(
                        "it is not a JSON list",
                        "use the field `tolerations` instead",
                    );
                }
            }
            _ => {
                if let Some(container) = name.strip_prefix(CONTAINER_SECCOMP) {
                    check_seccomp(key, value, containers.get(container));
                } else if let Some(container) = name.strip_prefix(APP_ARMOR) {
                    check_app_armor(key, value, container, containers.get(container));
                }
            }
        }
    }
}

fn check_seccomp(key: Cursor<'_>, value: Cursor<'_>, holder: Option<Cursor<'_>>) {
    const ADVICE: &str = "use `securityContext.seccompProfile`";
    let field = holder.and_then(|holder| {
        holder
            .get("securityContext")
            .get("seccompProfile")
            .unless_default()
            .if_set()
    });
    match field {
        _ if !value.is(&SECCOMP_PROFILE).is_set() => {}
        Some(field) => check_agreement(value, field),
        // 1.27 stopped copying the seccomp annotations into the fields.
        None if key.target().since(27) => key.defunct(key.text(), 27, ADVICE),
        None => key.deprecated(key.text(), 19, ADVICE),
    }
}

fn check_app_armor(key: Cursor<'_>, value: Cursor<'_>, name: &str, container: Option<Cursor<'_>>) {
    let Some(container) = container else {
        key.report(
            &REFERENCE_UNDEFINED,
            format!("there is no container named {}", quoted(name)),
        )
        .help("end the key with the name of one of the pod's containers");
        return;
    };
    match container
        .get("securityContext")
        .get("appArmorProfile")
        .unless_default()
        .if_set()
    {
        _ if !value.is(&APP_ARMOR_PROFILE).is_set() => {}
        Some(field) => check_agreement(value, field),
        None => key.deprecated(APP_ARMOR, 30, "use `securityContext.appArmorProfile`"),
    }
}

fn check_agreement(annotation: Cursor<'_>, field: Cursor<'_>) {
    let text = annotation.text();
    let agrees = match field.get("type").text() {
        "Unconfined" => text == "unconfined",
        "RuntimeDefault" => matches!(text, "runtime/default" | "docker/default"),
        "Localhost" => {
            text.strip_prefix("localhost/") == field.get("localhostProfile").text_if_set()
        }
        _ => true,
    };
    if !agrees {
        annotation
            .report(
                &FIELD_CONFLICT,
                format!(
                    "this annotation and `{}` name different profiles",
                    field.name()
                ),
            )
            .help("remove the annotation")
            .related(field.place(), "the field");
    }
}
