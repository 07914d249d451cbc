//! The security contexts of pods and containers.

use kubefit_api::gates;

use super::{Pod, operating_system};
use crate::inspection::Cursor;
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{NAME_INVALID, RELATIVE_PATH, no_longer_than, only};

const LARGEST_ID: i64 = i32::MAX as i64;

pub(crate) static SYSCTL: Format = Format {
    rule: &NAME_INVALID,
    test: |name| {
        only(
            name,
            |c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/'),
        )?;
        let is_word = |part: &str| !part.is_empty() && part.trim_matches(['-', '_']) == part;
        ensure(
            name.split(['.', '/']).all(is_word),
            "a part is empty, or starts or ends with `-` or `_`",
        )?;
        no_longer_than(name, 253)
    },
    advice: "write a kernel parameter such as `net.core.somaxconn`",
};

pub(super) fn check_pod(pod: &Pod<'_>, context: Cursor<'_>) {
    for (name, field) in context.fields() {
        match name {
            "supplementalGroups" => field
                .items()
                .for_each(|group| _ = group.between(0, LARGEST_ID)),
            "supplementalGroupsPolicy" => _ = field.one_of(&["Merge", "Strict"]),
            "fsGroupChangePolicy" => _ = field.one_of(&["Always", "OnRootMismatch"]),
            "seLinuxChangePolicy" => {
                _ = field.one_of_gated(&["Recursive", "MountOption"], &gates::SE_LINUX_MOUNT)
            }
            "sysctls" => field
                .unique_by("name")
                .items()
                .for_each(|sysctl| check_sysctl(pod, sysctl.need("name"))),
            _ => check_shared_field(name, field),
        }
    }
}

pub(super) fn check_container(pod: &Pod<'_>, context: Cursor<'_>) {
    for (name, field) in context.fields() {
        match name {
            "procMount" => {
                let is_unmasked = field.one_of(&["Default", "Unmasked"]).text() == "Unmasked";
                // 1.30 made ProcMountType depend on user namespaces.
                if is_unmasked
                    && pod.spec.get("hostUsers").bool() != Some(false)
                    && field.target().since(30)
                {
                    field.conflicts(
                        "in a pod that shares the node's users",
                        "set `hostUsers: false` in the pod's `spec`",
                    );
                }
            }
            "allowPrivilegeEscalation" if !field.is_true() => {
                if context.get("privileged").is_true() {
                    field.conflicts(
                        "in a privileged container",
                        "remove it, or remove `privileged`",
                    );
                } else if context
                    .get("capabilities")
                    .get("add")
                    .holds("CAP_SYS_ADMIN")
                {
                    field.conflicts(
                        "in a container that adds `CAP_SYS_ADMIN`",
                        "remove it, or remove the capability",
                    );
                }
            }
            _ => check_shared_field(name, field),
        }
    }
}

fn check_shared_field(name: &str, field: Cursor<'_>) {
    match name {
        "runAsUser" | "runAsGroup" | "fsGroup" => _ = field.between(0, LARGEST_ID),
        "seccompProfile" => _ = local_profile(field).is(&RELATIVE_PATH),
        "appArmorProfile" => {
            let profile = local_profile(field).not_empty().at_most_bytes(4095);
            if profile.text().trim() != profile.text() {
                profile.refuse("it starts or ends with white space", "remove the space");
            }
        }
        "windowsOptions" => operating_system::check_windows_options(field),
        _ => {}
    }
}

/// Checks the type of a seccomp or AppArmor profile, and returns the name of the node's profile if
/// it uses one.
fn local_profile(profile: Cursor<'_>) -> Cursor<'_> {
    let local = profile.get("localhostProfile");
    match profile
        .need("type")
        .one_of(&["RuntimeDefault", "Localhost", "Unconfined"])
        .text()
    {
        "Localhost" => {
            return profile.need_allowing_empty("localhostProfile", "when `type` is `Localhost`");
        }
        "" => {}
        _ => local.forbid("unless `type` is `Localhost`"),
    }
    local.unset()
}

fn check_sysctl(pod: &Pod<'_>, name: Cursor<'_>) {
    let dotted = name.is(&SYSCTL).text().replace('/', ".");
    // 1.23 allowed `/` as a separator in the names of sysctls.
    if name.text().contains('/') && name.target().before(23) {
        name.refuse(
            "it contains `/`, which needs 1.23",
            "separate the parts with dots",
        );
    }
    let is_ipc = dotted == "kernel.sem"
        || ["kernel.shm", "kernel.msg", "fs.mqueue."]
            .iter()
            .any(|start| dotted.starts_with(start));
    for (belongs, shared) in [
        (dotted.starts_with("net."), "hostNetwork"),
        (is_ipc, "hostIPC"),
    ] {
        // 1.29 moved this check from the kubelet to the server.
        if belongs && pod.spec.get(shared).is_true() && name.target().since(29) {
            name.conflicts(
                &format!("with `{shared}`, as it would change the node"),
                "set it on the node instead",
            );
        }
    }
}

pub(super) fn check_user_namespace(pod: &Pod<'_>, host_users: Cursor<'_>) {
    const CONDITION: &str = "when `hostUsers` is false";
    if host_users.is_true() {
        return;
    }
    let target = host_users.target();
    pod.spec.get("hostPID").forbid(CONDITION);
    pod.spec.get("hostIPC").forbid(CONDITION);
    if !target.has_gate(&gates::USER_NAMESPACES_HOST_NETWORK_SUPPORT) {
        pod.spec.get("hostNetwork").forbid(CONDITION);
    }
    // 1.34 began to refuse block devices, which cannot work in a user namespace.
    if target.since(34) {
        pod.containers()
            .for_each(|container| container.get("volumeDevices").forbid(CONDITION));
    }
}
