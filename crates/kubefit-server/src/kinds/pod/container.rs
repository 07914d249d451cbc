//! Containers and init containers.

use kubefit_api::gates;
use kubefit_model::{quoted, rule};
use kubefit_yaml::{Node, Value};

use super::{Pod, env, mounts, operating_system, ports, probe, resources, security_context};
use crate::inspection::{Cursor, Defaults, repair};
use crate::vocabulary::checks::unique_texts;
use crate::vocabulary::format::VALUE_INVALID;
use crate::vocabulary::names::DNS_LABEL;

rule! {
    /// An image comes from `k8s.gcr.io`, which has been frozen since April 2023.
    ///
    /// Newer tags are not published there, and pulls work only as long as it redirects. The same
    /// images are at `registry.k8s.io`.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: pause}
    /// spec:
    ///   containers: [{name: pause, image: "k8s.gcr.io/pause:3.9"}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: pause}
    /// spec:
    ///   containers: [{name: pause, image: "registry.k8s.io/pause:3.9"}]
    /// ```
    pub(crate) IMAGE_REGISTRY_FROZEN = "image-registry-frozen", Warning
}

pub(super) const PULL_POLICIES: &[&str] = &["Always", "IfNotPresent", "Never"];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Main,
    /// An init container that runs to its end before the next one starts.
    Init,
    /// An init container that keeps running.
    Sidecar,
}

pub(super) fn fill(container: &mut Defaults<'_>) {
    let policy = default_pull_policy(container.text("image"));
    container
        .fill("imagePullPolicy", policy)
        .fill("resources", Value::Map)
        .fill("terminationMessagePath", "/dev/termination-log")
        .fill_since(6, "terminationMessagePolicy", "File")
        .each("ports", |port| _ = port.fill("protocol", "TCP"))
        .each("env", |variable| {
            env::fill_source(&mut variable.get("valueFrom"))
        });
    probe::fill_all(container);
    // Where its gate is off, `procMount` is reset instead of dropped.
    let mut context = container.get("securityContext");
    if context
        .node()
        .and_then(Node::written)
        .is_some_and(|written| !written.text("procMount").is_empty())
    {
        context.fill("procMount", "Default");
    }
}

/// The tag `latest` is pulled at every start. So is a name without a tag or a digest, which stands
/// for it.
pub(super) fn default_pull_policy(image: &str) -> &'static str {
    let (name, digest) = image.split_once('@').unwrap_or((image, ""));
    let tag = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let is_latest = tag.map_or(digest.is_empty(), |(_, tag)| tag == "latest");
    if is_latest && is_repository(tag.map_or(name, |(repository, _)| repository)) {
        "Always"
    } else {
        "IfNotPresent"
    }
}

/// The server finds no tag in a name that it cannot read, such as a placeholder.
fn is_repository(name: &str) -> bool {
    let is_host = |host: &str| host.contains(['.', ':']) || host.contains(char::is_uppercase);
    let (host, path) = name
        .split_once('/')
        .filter(|(host, _)| is_host(host))
        .unwrap_or(("", name));
    let is_part = |part: &str| {
        let is_plain =
            |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
        part.starts_with(is_plain)
            && part.ends_with(is_plain)
            && part
                .chars()
                .all(|character| is_plain(character) || "._-".contains(character))
    };
    host.chars()
        .all(|character| character.is_ascii_alphanumeric() || ".-:[]".contains(character))
        && path.split('/').all(is_part)
}

pub(super) fn check_all(pod: &Pod<'_>) {
    for container in pod.spec.get("initContainers").items() {
        check(
            pod,
            container,
            if is_sidecar(container) {
                Role::Sidecar
            } else {
                Role::Init
            },
        );
        ports::check_host_ports(pod, &mut std::iter::once(container));
    }
    let containers = pod.spec.need("containers");
    for container in containers.items() {
        check(pod, container, Role::Main);
    }
    ports::check_host_ports(pod, &mut containers.items());
    unique_texts(pod.containers().map(|container| container.get("name")));
    operating_system::check_host_process(pod);
}

fn is_sidecar(init_container: Cursor<'_>) -> bool {
    init_container.get("restartPolicy").text() == "Always"
}

fn check<'a>(pod: &Pod<'a>, container: Cursor<'a>, role: Role) {
    container.need("name").is(&DNS_LABEL);
    check_image(pod, container.need("image"));
    for (name, field) in container.fields() {
        match name {
            "ports" => ports::check(pod, field, role == Role::Main),
            "env" => env::check_variables(pod, field),
            "envFrom" => env::check_sources(field),
            "resources" => resources::check_container(pod, field),
            "volumeMounts" => mounts::check_mounts(pod, container, field),
            "volumeDevices" => mounts::check_devices(pod, container, field),
            "securityContext" => security_context::check_container(pod, field),
            "livenessProbe" | "readinessProbe" | "startupProbe" | "lifecycle"
                if role == Role::Init =>
            {
                field.forbid(
                    "on an init container, unless it is a sidecar (`restartPolicy: \
                    Always`, from 1.29)",
                );
            }
            "livenessProbe" | "startupProbe" => probe::check_fatal(field),
            "readinessProbe" => probe::check_readiness(field),
            "lifecycle" => probe::check_lifecycle(pod, field),
            "imagePullPolicy" => _ = field.one_of(PULL_POLICIES),
            "terminationMessagePolicy" => _ = field.one_of(&["File", "FallbackToLogsOnError"]),
            "restartPolicy" => check_restart_policy(field, role),
            "restartPolicyRules" => check_restart_rules(container, field, role),
            "resizePolicy" => check_resize_policy(pod, field, role),
            _ => {}
        }
    }
}

fn check_image(pod: &Pod<'_>, image: Cursor<'_>) {
    let text = image.text();
    if text.trim() != text {
        pod.once_created(&|| {
            image
                .report(&VALUE_INVALID, "the image starts or ends with white space")
                .help("remove the space")
                .fix("remove the space", repair::replace(image, text.trim()));
        });
    } else if let Some(path) = text.strip_prefix("k8s.gcr.io/") {
        let moved = format!("registry.k8s.io/{path}");
        image
            .report(
                &IMAGE_REGISTRY_FROZEN,
                "`k8s.gcr.io` is frozen, and may stop serving this image",
            )
            .help(format!("use {}", quoted(&moved)))
            .guess(
                "pull from `registry.k8s.io`; check that your nodes can reach it",
                repair::replace(image, moved.as_str()),
            );
    }
}

fn check_restart_policy(policy: Cursor<'_>, role: Role) {
    match role {
        Role::Sidecar => {}
        _ if policy.target().has_gate(&gates::CONTAINER_RESTART_RULES) => {
            policy.one_of(&["Always", "OnFailure", "Never"]);
        }
        // 1.34 brought ContainerRestartRules. With that gate off, other values have no effect.
        Role::Init if policy.target().since(34) => {
            policy.ignored("on an init container, unless it is `Always`")
        }
        Role::Init => _ = policy.one_of(&["Always"]),
        Role::Main => {
            policy.forbid("on a container that is not an init container; the pod's `spec` has one")
        }
    }
}

fn check_restart_rules(container: Cursor<'_>, rules: Cursor<'_>, role: Role) {
    let gate = &gates::RESTART_ALL_CONTAINERS_ON_CONTAINER_EXITS;
    if role == Role::Sidecar && !rules.target().has_gate(gate) {
        return rules.forbid(&format!("on a sidecar without the feature `{}`", gate.name));
    }
    container.need_allowing_empty("restartPolicy", "beside `restartPolicyRules`");
    for rule in rules.at_most_items(20).items() {
        rule.need("action")
            .one_of_gated(&["Restart", "RestartAllContainers"], gate);
        let codes = rule.need("exitCodes");
        codes.need("operator").one_of(&["In", "NotIn"]);
        codes.get("values").at_most_items(255);
    }
}

fn check_resize_policy(pod: &Pod<'_>, policies: Cursor<'_>, role: Role) {
    for policy in policies.unique_by("resourceName").items() {
        policy.need("resourceName").one_of(&["cpu", "memory"]);
        let restart = policy
            .need("restartPolicy")
            .one_of(&["NotRequired", "RestartContainer"]);
        if restart.text() != "RestartContainer" {
            continue;
        }
        if pod.spec.get("restartPolicy").text() == "Never" {
            restart.conflicts(
                "when the pod's `restartPolicy` is `Never`",
                "use `NotRequired`",
            );
        } else if role == Role::Init && policy.target().since(35) {
            // 1.35 added this rule, when InPlacePodVerticalScaling became stable.
            restart.conflicts(
                "on an init container that is not a sidecar",
                "use `NotRequired`",
            );
        }
    }
}
