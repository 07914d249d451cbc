//! PodSecurityPolicies, which 1.25 removed.

use kubefit_api::gates;

use super::pod::annotations::{APP_ARMOR_PROFILE, SECCOMP_PROFILE};
use super::pod::security_context::SYSCTL;
use super::storage::driver::DRIVER_NAME;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::Defined;
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{DNS_SUBDOMAIN, NAME_INVALID, PATH_WITHOUT_BACKSTEPS};

const VOLUMES: &[&str] = &[
    "*",
    "awsElasticBlockStore",
    "azureDisk",
    "azureFile",
    "cephFS",
    "cinder",
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "fc",
    "flexVolume",
    "flocker",
    "gcePersistentDisk",
    "gitRepo",
    "glusterfs",
    "hostPath",
    "iscsi",
    "nfs",
    "persistentVolumeClaim",
    "photonPersistentDisk",
    "portworxVolume",
    "projected",
    "quobyte",
    "rbd",
    "scaleIO",
    "secret",
    "storageos",
    "vsphereVolume",
];

static SYSCTL_PATTERN: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        ensure(
            SYSCTL.accepts(
                &text
                    .strip_suffix('*')
                    .map_or(text.to_owned(), |stem| format!("{stem}a")),
            ),
            "it names no kernel parameter",
        )
    },
    advice: "write one such as `net.core.somaxconn`, or a prefix such as `net.*`",
};

pub(super) fn fill(object: &mut Defaults<'_>) {
    object
        .get("spec")
        .fill_since(8, "allowPrivilegeEscalation", true);
}

pub(super) fn check(object: Cursor<'_>) {
    check_annotations(object.get("metadata").get("annotations"));
    let spec = object.need("spec");
    spec.need("seLinux")
        .need("rule")
        .one_of(&["MustRunAs", "RunAsAny"]);
    check_ids(spec.need("runAsUser"), "MustRunAsNonRoot");
    check_ids(spec.need("supplementalGroups"), "MayRunAs");
    check_ids(spec.need("fsGroup"), "MayRunAs");
    let groups = spec.get("runAsGroup");
    match check_ids(groups, "MayRunAs") {
        "RunAsAny" => groups.get("ranges").forbid("when `rule` is `RunAsAny`"),
        "" => {}
        _ => _ = groups.need_when("ranges", "unless `rule` is `RunAsAny`"),
    }
    for volume in spec.get("volumes").each_one_of(VOLUMES).items() {
        // 1.19 added this sort of volume, with GenericEphemeralVolume.
        if volume.text() == "ephemeral" && volume.target().before(19) {
            volume.lacks_gate(&gates::GENERIC_EPHEMERAL_VOLUME, &["persistentVolumeClaim"]);
        }
    }
    spec.get("allowedProcMountTypes")
        .each_one_of(&["Default", "Unmasked"]);
    spec.get("allowedHostPaths")
        .items()
        .for_each(|path| _ = path.need("pathPrefix").is(&PATH_WITHOUT_BACKSTEPS));
    spec.get("allowedFlexVolumes")
        .items()
        .for_each(|volume| _ = volume.need("driver"));
    spec.get("allowedCSIDrivers")
        .items()
        .for_each(|driver| _ = driver.need("name").is(&DRIVER_NAME));
    if spec.get("allowPrivilegeEscalation").bool() == Some(false) {
        spec.get("defaultAllowPrivilegeEscalation")
            .unless_empty()
            .forbid("when `allowPrivilegeEscalation` is false");
    }
    check_capabilities(spec);
    check_sysctls(
        spec.get("allowedUnsafeSysctls"),
        spec.get("forbiddenSysctls"),
    );
    check_runtime_classes(spec.get("runtimeClass"));
}

fn check_annotations(annotations: Cursor<'_>) {
    for (domain, format) in [
        ("seccomp.security.alpha.kubernetes.io/", &SECCOMP_PROFILE),
        ("apparmor.security.beta.kubernetes.io/", &APP_ARMOR_PROFILE),
    ] {
        for (key, value) in annotations
            .entries()
            .filter(|(_, value)| !value.is_unset_or_empty())
        {
            let is_allowed =
                |name: &str| format.accepts(name) || (name == "*" && domain.starts_with("seccomp"));
            match key.text().strip_prefix(domain) {
                Some("defaultProfileName") => _ = value.is(format),
                Some("allowedProfileNames") if !value.text().split(',').all(is_allowed) => {
                    value.refuse("an item of it names no profile", format.advice);
                }
                _ => {}
            }
        }
    }
}

/// Checks a strategy for user or group IDs, and returns its `rule`. Besides the common rules, each
/// sort of ID allows one of its own.
fn check_ids<'a>(strategy: Cursor<'a>, own_rule: &str) -> &'a str {
    for range in strategy.get("ranges").items() {
        let least = range.get("min").not_negative();
        if least.int() > Some(0) {
            range.need_allowing_empty("max", "");
        }
        least.not_above(range.get("max").not_negative());
    }
    strategy
        .need("rule")
        .one_of(&["MustRunAs", own_rule, "RunAsAny"])
        .text()
}

fn check_capabilities(spec: Cursor<'_>) {
    let (dropped, allowed) = (
        spec.get("requiredDropCapabilities"),
        spec.get("allowedCapabilities"),
    );
    if allowed.holds("*") {
        dropped.forbid("when `allowedCapabilities` has `*`");
    }
    let mut names = Defined::default();
    dropped
        .items()
        .for_each(|name| names.add(name.text(), name));
    for name in allowed
        .items()
        .chain(spec.get("defaultAddCapabilities").items())
        .filter(|name| names.get(name.text()).is_some())
    {
        name.conflicts(
            "when it is also in `requiredDropCapabilities`",
            "remove it from one of the lists",
        );
    }
}

fn check_sysctls(allowed: Cursor<'_>, forbidden: Cursor<'_>) {
    allowed.each_is(&SYSCTL_PATTERN).wildcard_alone();
    forbidden.each_is(&SYSCTL_PATTERN).wildcard_alone();
    let covers = |pattern: &str, name: &str| {
        pattern
            .strip_suffix('*')
            .map_or(pattern == name, |stem| name.starts_with(stem))
    };
    // Every pair is compared, so very long lists are checked only in part.
    const MOST_COMPARED: usize = 256;
    for name in allowed.items().take(MOST_COMPARED) {
        if forbidden
            .items()
            .take(MOST_COMPARED)
            .any(|other| covers(other.text(), name.text()) || covers(name.text(), other.text()))
        {
            name.conflicts(
                "when `forbiddenSysctls` overlaps it",
                "narrow one of the two",
            );
        }
    }
}

fn check_runtime_classes(strategy: Cursor<'_>) {
    let allowed = strategy
        .get("allowedRuntimeClassNames")
        .unique()
        .wildcard_alone();
    allowed
        .items()
        .filter(|name| name.text() != "*")
        .for_each(|name| _ = name.is(&DNS_SUBDOMAIN));
    let default = strategy.get("defaultRuntimeClassName").is(&DNS_SUBDOMAIN);
    if default.is_set() && !allowed.holds("*") && !allowed.holds(default.text()) {
        default.conflicts("unless it is in `allowedRuntimeClassNames`", "add it there");
    }
}
