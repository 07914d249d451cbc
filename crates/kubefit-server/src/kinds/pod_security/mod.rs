//! The Pod Security Standards, which a Namespace's labels can enforce on its pods.

use kubefit_model::Target;
use kubefit_yaml::Node;

use super::containers;
use super::pod::annotations::{APP_ARMOR, CONTAINER_SECCOMP, POD_SECCOMP};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Privileged,
    Baseline,
    Restricted,
}

impl Level {
    pub const NAMES: [&str; 3] = ["privileged", "baseline", "restricted"];

    pub fn parse(text: &str) -> Option<Self> {
        [Self::Privileged, Self::Baseline, Self::Restricted]
            .into_iter()
            .find(|level| level.name() == text)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// The minor number of a policy version such as `v1.29`. `latest` is above them all.
pub fn parse_version(text: &str) -> Option<u8> {
    if text == "latest" {
        return Some(u8::MAX);
    }
    let minor = text.strip_prefix("v1.")?;
    let is_plain = minor == "0"
        || (!minor.is_empty()
            && !minor.starts_with('0')
            && minor.bytes().all(|c| c.is_ascii_digit()));
    is_plain.then(|| minor.parse().unwrap_or(u8::MAX))
}

/// Where a pod or its template breaks a level's policy, and how, as in "it runs a privileged
/// container".
pub fn violations<'a>(
    template: Node<'a>,
    level: Level,
    version: u8,
    target: &Target<'_>,
) -> Vec<(Node<'a>, &'static str)> {
    let Some(spec) = template.get("spec").filter(|_| level > Level::Privileged) else {
        return Vec::new();
    };
    let mut audit = Audit {
        spec,
        level,
        version,
        target,
        found: Vec::new(),
    };
    audit.annotations(template);
    audit.pod();
    for container in containers(spec) {
        audit.container(container);
        if level == Level::Restricted {
            audit.restricted_container(container);
        }
    }
    audit.found
}

const BASELINE_CAPABILITIES: &[&str] = &[
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];

const RESTRICTED_VOLUME_FIELDS: &[&str] = &[
    "name",
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];

struct Audit<'a, 't> {
    spec: Node<'a>,
    level: Level,
    version: u8,
    target: &'t Target<'t>,
    found: Vec<(Node<'a>, &'static str)>,
}

fn items(list: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    list.into_iter().flat_map(Node::items)
}

fn text(node: Option<Node<'_>>) -> &str {
    node.and_then(Node::as_str).unwrap_or_default()
}

fn if_true(node: Option<Node<'_>>) -> Option<Node<'_>> {
    node.filter(|node| node.as_bool() == Some(true))
}

/// The string, if it is neither empty nor allowed.
fn unless_among<'a>(node: Option<Node<'a>>, allowed: &[&str]) -> Option<Node<'a>> {
    node.filter(|_| !text(node).is_empty() && !allowed.contains(&text(node)))
}

fn setting<'a>(holder: Node<'a>, path: &[&str]) -> Option<Node<'a>> {
    holder
        .get("securityContext")?
        .at(path)
        .filter(|node| !node.is_null())
}

impl<'a> Audit<'a, '_> {
    /// Whether the policy is that of version `v1.minor` or later. Each threshold in this file is
    /// the version in which the Pod Security Standards gained that rule. A server knows no policy
    /// that is newer than itself.
    fn since(&self, minor: u8) -> bool {
        self.version >= minor && self.target.since(minor)
    }

    fn flag(&mut self, node: Option<Node<'a>>, fault: &'static str) {
        self.found.extend(node.map(|node| (node, fault)));
    }

    /// Root in a user namespace is not root on the node, so from `v1.35` the rules allow more
    /// there.
    fn has_own_users(&self) -> bool {
        self.spec.get("hostUsers").and_then(Node::as_bool) == Some(false) && self.since(35)
    }

    fn annotations(&mut self, template: Node<'a>) {
        for entry in template
            .at(&["metadata", "annotations"])
            .into_iter()
            .flat_map(Node::entries)
        {
            let is_seccomp = entry.name == POD_SECCOMP || entry.name.starts_with(CONTAINER_SECCOMP);
            let is_profile = entry.name.starts_with(APP_ARMOR) || (is_seccomp && !self.since(19));
            if is_profile && entry.value.as_str() == Some("unconfined") {
                self.flag(Some(entry.value), "it runs without a security profile");
            }
        }
    }

    fn pod(&mut self) {
        self.flag(
            if_true(self.spec.get("hostNetwork")),
            "it shares the node's network",
        );
        self.flag(
            if_true(self.spec.get("hostPID")),
            "it shares the node's processes",
        );
        self.flag(
            if_true(self.spec.get("hostIPC")),
            "it shares the node's IPC",
        );
        for source in items(self.spec.get("volumes"))
            .flat_map(Node::entries)
            .filter(|entry| !entry.value.is_null())
        {
            if source.name == "hostPath" {
                self.flag(Some(source.key), "it has a `hostPath` volume");
            } else if self.level == Level::Restricted
                && !RESTRICTED_VOLUME_FIELDS.contains(&source.name)
            {
                self.flag(
                    Some(source.key),
                    "it reaches storage directly instead of through a claim",
                );
            }
        }
        for name in items(setting(self.spec, &["sysctls"])).map(|sysctl| sysctl.get("name")) {
            self.flag(
                name.filter(|_| !self.is_safe_sysctl(text(name))),
                "it sets an unsafe sysctl",
            );
        }
        self.shared_settings(self.spec);
    }

    fn is_safe_sysctl(&self, name: &str) -> bool {
        match name.strip_prefix("net.ipv4.") {
            Some(
                "ip_local_port_range"
                | "tcp_syncookies"
                | "ping_group_range"
                | "ip_unprivileged_port_start",
            ) => true,
            Some("ip_local_reserved_ports") => self.since(27),
            Some(
                "tcp_keepalive_time"
                | "tcp_fin_timeout"
                | "tcp_keepalive_intvl"
                | "tcp_keepalive_probes",
            ) => self.since(29),
            Some("tcp_rmem" | "tcp_wmem") => self.since(32),
            Some("tcp_slow_start_after_idle" | "tcp_notsent_lowat") => self.since(37),
            _ => name == "kernel.shm_rmid_forced",
        }
    }

    /// What both a pod and a container can set.
    fn shared_settings(&mut self, holder: Node<'a>) {
        if setting(holder, &[]).is_none() {
            return;
        }
        let confined = |profile| {
            unless_among(
                setting(holder, &[profile, "type"]),
                &["RuntimeDefault", "Localhost"],
            )
        };
        self.flag(
            if_true(setting(holder, &["windowsOptions", "hostProcess"])),
            "it runs a host process",
        );
        self.flag(
            confined("appArmorProfile").filter(|_| self.target.since(30)),
            "it runs without an AppArmor profile",
        );
        self.flag(
            confined("seccompProfile").filter(|_| self.since(19)),
            "it runs without a seccomp profile",
        );
        let label = unless_among(
            setting(holder, &["seLinuxOptions", "type"]),
            &["container_t", "container_init_t", "container_kvm_t"],
        );
        self.flag(
            label.filter(|_| text(label) != "container_engine_t" || !self.since(31)),
            "it sets a custom SELinux type",
        );
        for part in ["user", "role"] {
            self.flag(
                unless_among(setting(holder, &["seLinuxOptions", part]), &[]),
                "it sets an SELinux user or role",
            );
        }
        if self.level == Level::Restricted && !self.has_own_users() {
            let allows_root =
                setting(holder, &["runAsNonRoot"]).filter(|flag| flag.as_bool() == Some(false));
            self.flag(allows_root, "it sets `runAsNonRoot: false`");
            let root = setting(holder, &["runAsUser"])
                .filter(|user| user.as_int() == Some(0) && self.since(23));
            self.flag(root, "it runs as root");
        }
    }

    fn container(&mut self, container: Node<'a>) {
        self.shared_settings(container);
        self.flag(
            if_true(setting(container, &["privileged"])),
            "it runs a privileged container",
        );
        if self.level == Level::Restricted || !self.has_own_users() {
            self.flag(
                unless_among(setting(container, &["procMount"]), &["Default"]),
                "it unmasks `/proc`",
            );
        }
        for added in items(setting(container, &["capabilities", "add"])) {
            let allowed = if self.restricts_linux(22) {
                &["NET_BIND_SERVICE"]
            } else {
                BASELINE_CAPABILITIES
            };
            self.flag(
                unless_among(Some(added), allowed),
                "it adds a capability that the level does not allow",
            );
        }
        for port in items(container.get("ports")) {
            self.flag(
                port.get("hostPort")
                    .filter(|port| port.as_int().is_some_and(|port| port != 0)),
                "it takes a port of the node",
            );
        }
        let probes =
            ["livenessProbe", "readinessProbe", "startupProbe"].map(|probe| container.get(probe));
        let hooks = ["postStart", "preStop"].map(|hook| container.at(&["lifecycle", hook]));
        for action in probes.into_iter().chain(hooks).flatten() {
            for sort in ["httpGet", "tcpSocket"] {
                self.flag(
                    unless_among(action.at(&[sort, "host"]), &[]).filter(|_| self.since(34)),
                    "a probe or hook names a `host`",
                );
            }
        }
    }

    /// Whether a restriction that came with that version applies, if it makes sense only on Linux.
    fn restricts_linux(&self, minor: u8) -> bool {
        self.level == Level::Restricted
            && self.since(minor)
            && !(text(self.spec.at(&["os", "name"])) == "windows" && self.since(25))
    }

    /// What the restricted level wants spelt out.
    fn restricted_container(&mut self, container: Node<'a>) {
        let spec = self.spec;
        let place = container
            .entry("securityContext")
            .map(|entry| entry.key)
            .or(container.get("name"))
            .or(Some(container));
        let is_unset = |path: &[&str]| setting(container, path).or(setting(spec, path)).is_none();
        let escalation = setting(container, &["allowPrivilegeEscalation"]);
        if escalation.and_then(Node::as_bool) != Some(false) && self.restricts_linux(8) {
            self.flag(
                escalation.or(place),
                "a container lacks `allowPrivilegeEscalation: false`",
            );
        }
        if !items(setting(container, &["capabilities", "drop"]))
            .any(|name| name.as_str() == Some("ALL"))
            && self.restricts_linux(22)
        {
            self.flag(place, "a container lacks `capabilities: {drop: [ALL]}`");
        }
        if is_unset(&["runAsNonRoot"]) && !self.has_own_users() {
            self.flag(place, "a container lacks `runAsNonRoot: true`");
        }
        if is_unset(&["seccompProfile"]) && self.restricts_linux(19) {
            self.flag(
                place,
                "a container lacks `seccompProfile: {type: RuntimeDefault}`",
            );
        }
    }
}

#[cfg(test)]
mod tests;
