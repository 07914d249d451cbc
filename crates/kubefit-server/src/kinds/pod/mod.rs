//! Pods, and the templates that they are made from.

mod affinity;
mod amounts;
pub(super) mod annotations;
pub(super) mod container;
mod dns;
mod env;
mod mounts;
pub(super) mod node_selector;
mod operating_system;
mod ports;
mod probe;
mod projection;
pub(super) mod resources;
pub(super) mod security_context;
pub(super) mod toleration;
mod volume;

use kubefit_model::Severity;
use kubefit_yaml::{Node, Value};

use super::metadata::check_labels_and_annotations;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::{Change, EACH_ITEM};
use crate::vocabulary::checks::Defined;
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};
use crate::vocabulary::warnings::{ITEM_REPEATED, SETTING_MISLEADING};

pub use self::amounts::{Amounts, amounts, peak_amounts};

/// The lists that hold a pod's containers, in the order in which they start.
const CONTAINER_LISTS: [&str; 2] = ["initContainers", "containers"];

/// The init containers of a pod's `spec`, then the others.
pub fn containers(spec: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    CONTAINER_LISTS
        .into_iter()
        .flat_map(move |list| spec.list(list))
}

/// What the checks on the parts of a pod need to know about the whole.
struct Pod<'a> {
    metadata: Cursor<'a>,
    spec: Cursor<'a>,
    is_template: bool,
    volumes: Defined<'a>,
}

/// Fills in the defaults that a Pod shares with a template.
pub(super) fn fill_template(template: &mut Defaults<'_>) {
    template.map("metadata");
    let mut spec = template.get("spec");
    let (account, alias) = (
        spec.original(&["serviceAccountName"]),
        spec.original(&["serviceAccount"]),
    );
    if account.is_some() {
        spec.remove("serviceAccount");
    }
    spec.copy("serviceAccount", account)
        .copy("serviceAccountName", alias)
        .fill("dnsPolicy", "ClusterFirst")
        .fill("restartPolicy", "Always")
        .fill("securityContext", Value::Map)
        .fill("terminationGracePeriodSeconds", 30)
        .fill_since(6, "schedulerName", "default-scheduler");
    for list in CONTAINER_LISTS {
        spec.each(list, container::fill);
    }
    spec.each("volumes", volume::fill);
    spec.get("securityContext")
        .each("sysctls", |sysctl| _ = sysctl.fill("value", ""));
    // From 1.28, `hostNetwork` fills in `hostPort` only in a Pod.
    if spec.has("hostNetwork") && spec.target.before(28) {
        ports::fill_host_ports(&mut spec);
    }
}

/// Fills in the further defaults of a Pod, which its template does not get.
pub(crate) fn fill_created(pod: &mut Defaults<'_>) {
    annotations::fill_profiles(pod);
    annotations::fill_from_profiles(pod);
    affinity::fill_selectors(pod);
    let mut spec = pod.get("spec");
    spec.fill_since(13, "enableServiceLinks", true);
    resources::fill_requests(&mut spec);
    if spec.has("hostNetwork") {
        ports::fill_host_ports(&mut spec);
    }
}

pub(super) fn check(object: Cursor<'_>) {
    object.need("spec");
    let pod = Pod::new(object, false);
    annotations::check(&pod);
    pod.check_spec();
}

pub(super) fn check_template(template: Cursor<'_>) {
    check_template_metadata(template);
    template.need("spec");
    Pod::new(template, true).check_spec();
}

pub(super) fn check_template_metadata(template: Cursor<'_>) {
    let metadata = template.get("metadata");
    check_labels_and_annotations(metadata);
    if metadata.get("annotations").is_set() {
        annotations::check(&Pod::new(template, true));
    }
}

/// Checks the `spec` of a StatefulSet's template, whose pods get a volume for each claim template.
pub(super) fn check_spec_with_claims<'a>(template: Cursor<'a>, claim_templates: Cursor<'a>) {
    let mut pod = Pod::new(template, true);
    pod.volumes = Defined::default();
    for claim in claim_templates.items() {
        pod.volumes
            .add(claim.get("metadata").get("name").text(), claim);
    }
    for volume in pod.spec.get("volumes").items() {
        pod.volumes.add(volume.get("name").text(), volume);
    }
    pod.check_spec();
}

/// Runs checks that the server makes only later, when a controller creates `things` from this
/// object.
pub(super) fn deferred(object: Cursor<'_>, things: &str, checks: &dyn Fn()) {
    object.inspection.revise(checks, |finding| {
        // Server-side apply refuses repeated items before any validation.
        if finding.is_error() && finding.rule.name != ITEM_REPEATED.name {
            finding.severity = Severity::Warning;
            finding.message += &format!("; the object applies, but its {things} will be refused");
        }
        true
    });
}

pub(super) fn containers_of(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> + Clone {
    spec.node()
        .into_iter()
        .flat_map(containers)
        .map(move |node| Cursor::new(spec.inspection, node))
}

impl<'a> Pod<'a> {
    fn new(holder: Cursor<'a>, is_template: bool) -> Self {
        let spec = holder.get("spec");
        let volumes = Defined::by_name(spec.get("volumes").items());
        Self {
            metadata: holder.get("metadata"),
            spec,
            is_template,
            volumes,
        }
    }

    /// The init containers, then the others.
    fn containers(&self) -> impl Iterator<Item = Cursor<'a>> + Clone + use<'a> {
        containers_of(self.spec)
    }

    /// Runs checks that the server makes on a Pod, but not on a template.
    fn once_created(&self, checks: &dyn Fn()) {
        if self.is_template {
            deferred(self.spec, "pods", checks)
        } else {
            checks()
        }
    }

    fn check_spec(&self) {
        let spec = self.spec;
        container::check_all(self);
        for (name, field) in spec.fields() {
            self.check_field(name, field);
        }
    }

    fn check_field(&self, name: &str, field: Cursor<'a>) {
        match name {
            "volumes" => volume::check_all(self, field),
            "affinity" => affinity::check(self, field),
            "topologySpreadConstraints" => affinity::check_spread(self, field),
            "tolerations" => toleration::check_all(field),
            "nodeSelector" => node_selector::check_labels(field),
            "securityContext" => security_context::check_pod(self, field),
            "hostUsers" => security_context::check_user_namespace(self, field),
            "os" => operating_system::check(self, field),
            "dnsPolicy" => dns::check_policy(self.spec, field),
            "dnsConfig" => dns::check_config(field),
            "hostAliases" => dns::check_aliases(field),
            "hostnameOverride" => dns::check_hostname_override(self.spec, field),
            "resources" => resources::check_pod_level(self, field),
            "resourceClaims" => resources::check_pod_claims(field),
            "overhead" => resources::check_overhead(field),
            "restartPolicy" => _ = field.one_of(&["Always", "OnFailure", "Never"]),
            "preemptionPolicy" => _ = field.one_of(&["PreemptLowerPriority", "Never"]),
            "activeDeadlineSeconds" => _ = field.between(1, i32::MAX.into()),
            "hostname" | "subdomain" => _ = field.is(&DNS_LABEL),
            "serviceAccountName" | "serviceAccount" | "nodeName" | "priorityClassName" => {
                _ = field.is(&DNS_SUBDOMAIN)
            }
            "runtimeClassName" => _ = field.is(&DNS_SUBDOMAIN),
            "ephemeralContainers" => {
                field.forbid("in a manifest; `kubectl debug` adds them to a running pod")
            }
            "shareProcessNamespace" => field.unless_empty().excludes(self.spec.get("hostPID")),
            "readinessGates" => field
                .items()
                .for_each(|gate| _ = gate.need("conditionType").is(&QUALIFIED_NAME)),
            "schedulingGates" => {
                field
                    .unique_by("name")
                    .items()
                    .for_each(|gate| _ = gate.need("name").is(&QUALIFIED_NAME));
                self.once_created(&|| self.spec.get("nodeName").excludes(field));
            }
            "imagePullSecrets" => {
                for secret in field
                    .merged_by("name")
                    .items()
                    .filter(|secret| !secret.get("name").is_set())
                {
                    secret
                        .report(&SETTING_MISLEADING, "this pull secret has no name")
                        .help("name it, or remove it");
                }
            }
            "terminationGracePeriodSeconds" if field.int() < Some(0) => {
                field
                    .report(
                        &SETTING_MISLEADING,
                        "a negative grace period counts as one second",
                    )
                    .help("use 0 or more");
            }
            _ => {}
        }
    }
}

pub(super) fn check_update(object: Change<'_>) {
    let spec = object.get("spec");
    let mut free: Vec<&[&str]> = vec![
        &["activeDeadlineSeconds"],
        &["containers", EACH_ITEM, "image"],
        &["initContainers", EACH_ITEM, "image"],
        &["schedulingGates"],
        &["tolerations"],
    ];
    // A pod that is held back may still be told where to run.
    if spec.old.get("schedulingGates").is_set() {
        free.extend([&["affinity", "nodeAffinity"][..], &["nodeSelector"]]);
        let labels = spec.get("nodeSelector").fields_except(&[]);
        for label in labels.filter(|label| label.old.is_set()) {
            label.fixed_because("a waiting Pod's node selector can only be added to");
        }
    }
    if spec.old.get("terminationGracePeriodSeconds").int() < Some(0) {
        free.push(&["terminationGracePeriodSeconds"]);
    }
    // A Pod that names no account has been given this one.
    if !spec.old.get("serviceAccountName").is_set()
        && spec.new.get("serviceAccountName").text() == "default"
    {
        free.extend([&["serviceAccount"][..], &["serviceAccountName"]]);
    }
    spec.fixed_except(&free);
    let deadline = spec.get("activeDeadlineSeconds");
    if deadline
        .old
        .int()
        .is_some_and(|old| deadline.new.int().is_none_or(|new| new > old))
    {
        deadline.refuse("a Pod's deadline can only be shortened");
    }
    let gates = spec.get("schedulingGates");
    if gates.new.items().any(|new| {
        gates
            .old
            .items()
            .all(|old| old.get("name").text() != new.get("name").text())
    }) {
        gates.refuse("a Pod's scheduling gates can only be removed");
    }
    check_tolerations_update(spec.get("tolerations"));
    let annotations = object.get("metadata").get("annotations").fields_except(&[]);
    annotations
        .filter(|annotation| annotation.name().starts_with(annotations::APP_ARMOR))
        .for_each(Change::fixed);
}

fn check_tolerations_update(tolerations: Change<'_>) {
    // The server adds these two to every Pod, and again at each update.
    let is_automatic = |toleration: Cursor<'_>| {
        matches!(
            toleration.get("key").text(),
            "node.kubernetes.io/not-ready" | "node.kubernetes.io/unreachable"
        ) && toleration.get("effect").text() == "NoExecute"
    };
    let is_kept = |old: Cursor<'_>| {
        tolerations.new.items().any(|new| {
            ["key", "operator", "value", "effect"]
                .iter()
                .all(|name| new.get(name).text() == old.get(name).text())
        })
    };
    if tolerations
        .old
        .items()
        .any(|old| !is_automatic(old) && !is_kept(old))
    {
        tolerations.refuse("a Pod's tolerations can only be added to");
    }
}
