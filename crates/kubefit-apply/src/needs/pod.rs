//! What pods need from other objects.

use kubefit_model::{Applier, Severity, quoted, rule};
use kubefit_yaml::Node;

use crate::applier::Hurdle;
use crate::cluster::{Cluster, State, Supply};
use crate::inventory::{Identity, Inventory, Item, ItemId, Lenient};

rule! {
    /// A pod needs an object that nothing provides.
    ///
    /// The server refuses a pod whose service account, priority class or runtime class does not exist. A workload
    /// still applies, but gets no pods, so this is an error only for a bare Pod, and only with `fresh` or if the
    /// needed object is refused. With `fresh`, ConfigMaps, Secrets and claims count too, unless something in the
    /// input could create them at run time.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   serviceAccountName: runner
    ///   containers: [{name: app, image: nginx}]
    /// ```
    pub(crate) POD_DEPENDENCY_MISSING = "pod-dependency-missing", Warning
}

rule! {
    /// A pod is created before an object that it needs.
    ///
    /// A bare Pod is refused if its service account, priority class or runtime class comes later. It is a warning
    /// where a Pod races the controller that gives a new namespace its `default` account, and where the applier
    /// waits for a hook or wave whose pods cannot start until a later one.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   serviceAccountName: runner
    ///   containers: [{name: app, image: nginx}]
    /// ---
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata: {name: runner}
    /// ```
    pub(crate) POD_DEPENDENCY_TOO_LATE = "pod-dependency-too-late", Error
}

#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub to: Identity<'a>,
    pub node: Node<'a>,
}

fn reference<'a>(
    group: &'a str,
    kind: &'a str,
    namespace: &'a str,
    node: Option<Node<'a>>,
) -> Option<Reference<'a>> {
    let name = node?.as_str().filter(|name| !name.is_empty())?;
    Some(Reference {
        to: Identity::new(group, kind, namespace, name),
        node: node?,
    })
}

fn pod_spec<'a>(item: &Item<'a>) -> Option<Node<'a>> {
    item.pod?.get("spec")
}

/// The account that the pods name, unless it is `default`.
pub(crate) fn account<'a>(item: &Item<'a>) -> Option<Reference<'a>> {
    let named = |key| {
        reference(
            "",
            "ServiceAccount",
            item.identity.namespace,
            pod_spec(item)?.get(key),
        )
    };
    named("serviceAccountName")
        .or_else(|| named("serviceAccount"))
        .filter(|account| account.to.name != "default")
}

/// What the server looks up before it admits a pod.
pub(crate) fn needed_for_admission<'a>(
    item: &Item<'a>,
) -> impl Iterator<Item = Reference<'a>> + use<'a> {
    let class = |group, kind, key| reference(group, kind, "", pod_spec(item)?.get(key));
    let priority =
        class("scheduling.k8s.io", "PriorityClass", "priorityClassName").filter(|class| {
            !matches!(
                class.to.name,
                "system-cluster-critical" | "system-node-critical"
            )
        });
    [
        account(item),
        priority,
        class("node.k8s.io", "RuntimeClass", "runtimeClassName"),
    ]
    .into_iter()
    .flatten()
}

/// The ConfigMaps, Secrets and claims without which the containers do not start.
pub(crate) fn needed_to_start<'a>(item: &Item<'a>) -> Vec<Reference<'a>> {
    let Some(spec) = pod_spec(item) else {
        return Vec::new();
    };
    let mut references = Vec::new();
    let mut add = |kind, source: Option<Node<'a>>, key| {
        let required =
            source.filter(|source| source.get("optional").and_then(Node::as_bool) != Some(true));
        references.extend(reference(
            "",
            kind,
            item.identity.namespace,
            required.and_then(|source| source.get(key)),
        ));
    };
    for volume in spec.list("volumes") {
        add("ConfigMap", volume.get("configMap"), "name");
        add("Secret", volume.get("secret"), "secretName");
        add(
            "PersistentVolumeClaim",
            volume.get("persistentVolumeClaim"),
            "claimName",
        );
        for source in volume
            .get("projected")
            .into_iter()
            .flat_map(|projected| projected.list("sources"))
        {
            add("ConfigMap", source.get("configMap"), "name");
            add("Secret", source.get("secret"), "name");
        }
    }
    for container in spec.list("initContainers").chain(spec.list("containers")) {
        for source in container.list("envFrom") {
            add("ConfigMap", source.get("configMapRef"), "name");
            add("Secret", source.get("secretRef"), "name");
        }
        for source in container
            .list("env")
            .filter_map(|variable| variable.get("valueFrom"))
        {
            add("ConfigMap", source.get("configMapKeyRef"), "name");
            add("Secret", source.get("secretKeyRef"), "name");
        }
    }
    // Every namespace is given this one.
    references.retain(|reference| reference.to.name != "kube-root-ca.crt");
    references
}

/// The Namespace whose `default` account a bare Pod needs, if the input creates that Namespace but not the account.
pub(crate) fn awaited_namespace<'a>(cluster: &Cluster<'a>, pod: &Item<'a>) -> Option<&'a Item<'a>> {
    let name = pod.identity.namespace;
    let has_account = account(pod).is_some()
        || cluster
            .current(Identity::new("", "ServiceAccount", name, "default"))
            .is_some();
    let is_new =
        !super::namespace::is_built_in_namespace(name) && !cluster.inventory.has_installed_in(name);
    cluster
        .current(Identity::of_namespace(name))
        .filter(|_| is_new && !has_account)
}

pub(crate) fn check_bare_pod<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    if !item.is_bare_pod() {
        return;
    }
    for needed in needed_for_admission(item) {
        let reason = match cluster.supply_of(needed.to) {
            Supply::Later(provider) => (provider, "it is created after this Pod"),
            // Flux tries a whole stage as a dry run before it applies any of it.
            Supply::Present(provider)
                if cluster.applier == Applier::Flux && cluster.state(provider) != State::Ready =>
            {
                (
                    provider,
                    "Flux tries this Pod in a dry run before it creates either",
                )
            }
            supply => {
                report_missing(cluster, item, needed, supply, Consequence::Refused);
                continue;
            }
        };
        let (provider, label) = (reason.0, needed.to.label());
        let remedy = cluster.remedy(item, Hurdle::Exists, provider);
        let message = format!("{label} does not exist yet: {}", reason.1);
        let finding = cluster.report(&POD_DEPENDENCY_TOO_LATE, item, needed.node, message);
        remedy
            .attach(finding)
            .related(provider.place(), "it is created here");
    }
    if let Some(namespace) = awaited_namespace(cluster, item)
        .filter(|namespace| cluster.state(namespace) != State::Ready)
    {
        let name = quoted(namespace.identity.name);
        let message = format!(
            "this Pod is refused if it arrives before a controller has given the new namespace {name} its `default` account"
        );
        let finding = cluster
            .report(&POD_DEPENDENCY_TOO_LATE, item, item.name_node(), message)
            .severity(Severity::Warning);
        finding
            .help("put a ServiceAccount named `default` before the Pod")
            .related(namespace.place(), "the namespace is created here");
    }
}

/// An applier that waits for a workload waits in vain if its pods need something that comes later.
pub(crate) fn check_awaited(cluster: &mut Cluster<'_>, id: ItemId) {
    let item = cluster.item(id);
    if cluster.state(item) != State::Created {
        return;
    }
    for needed in needed_for_admission(item).chain(needed_to_start(item)) {
        if let Supply::Later(provider) = cluster.supply_of(needed.to) {
            let label = needed.to.label();
            let remedy = cluster.remedy(item, Hurdle::Exists, provider);
            let message = format!(
                "the install stalls here: it waits for these pods, which need {label}, which comes later"
            );
            let finding = cluster.report(&POD_DEPENDENCY_TOO_LATE, item, needed.node, message);
            remedy
                .attach(finding)
                .severity(Severity::Warning)
                .related(provider.place(), "it is created here");
        }
    }
}

/// Controllers keep trying, so for a workload only the end state counts.
pub(crate) fn check_workloads(cluster: &mut Cluster<'_>) {
    let inventory = cluster.inventory;
    let fresh = cluster.target.settings.fresh;
    let mut fixed_kinds = vec![
        ("ConfigMap", "configmaps"),
        ("Secret", "secrets"),
        ("PersistentVolumeClaim", "persistentvolumeclaims"),
    ];
    fixed_kinds.retain(|(_, resource)| fresh && !may_be_created_at_run_time(inventory, resource));
    for item in inventory.input() {
        if !cluster.holds(item) || item.pod.is_none() {
            continue;
        }
        for needed in needed_for_admission(item).filter(|_| !item.is_bare_pod()) {
            report_missing(
                cluster,
                item,
                needed,
                cluster.supply_of(needed.to),
                Consequence::NoPods,
            );
        }
        for needed in if fixed_kinds.is_empty() {
            Vec::new()
        } else {
            needed_to_start(item)
        } {
            if fixed_kinds.iter().any(|(kind, _)| *kind == needed.to.kind) {
                report_missing(
                    cluster,
                    item,
                    needed,
                    cluster.supply_of(needed.to),
                    Consequence::NoPods,
                );
            }
        }
    }
}

/// Operators and Jobs often make what pods mount, such as a certificate.
fn may_be_created_at_run_time(inventory: &Inventory<'_>, resource: &str) -> bool {
    let grants_creation =
        |rule: Node<'_>| grants(rule, "verbs", "create") && grants(rule, "resources", resource);
    inventory.items.iter().any(|item| {
        item.object.built_in.is_none()
            || (item.identity.kind == "StatefulSet" && resource == "persistentvolumeclaims")
            || (item.identity.kind.ends_with("Role")
                && item.root().list("rules").any(grants_creation))
    })
}

/// Whether a list of an RBAC rule covers a word.
pub(crate) fn grants(rule: Node<'_>, list: &str, wanted: &str) -> bool {
    rule.words(list).any(|word| word == "*" || word == wanted)
}

#[derive(PartialEq)]
enum Consequence {
    Refused,
    NoPods,
}

fn report_missing<'a>(
    cluster: &mut Cluster<'a>,
    item: &Item<'_>,
    needed: Reference<'a>,
    supply: Supply<'a>,
    consequence: Consequence,
) {
    let refused = match supply {
        Supply::Present(_) | Supply::Later(_) => return,
        Supply::Refused(provider) => Some(provider),
        Supply::Absent => None,
    };
    let is_certain = refused.is_some() || cluster.target.settings.fresh;
    let is_error = is_certain && consequence == Consequence::Refused;
    if !is_error && !cluster.is_news(&POD_DEPENDENCY_MISSING, needed.to, item, needed.node) {
        return;
    }
    let label = needed.to.label();
    let cause = if refused.is_some() {
        format!("{label} is refused")
    } else {
        format!("nothing here creates {label}")
    };
    let effect = if consequence == Consequence::Refused {
        "this Pod is refused"
    } else {
        "the pods never start"
    };
    let message = format!(
        "{cause}, so {effect}{}",
        if is_certain {
            ""
        } else {
            " unless the cluster has it"
        }
    );
    let finding = cluster.report(&POD_DEPENDENCY_MISSING, item, needed.node, message);
    finding.severity(if is_error {
        Severity::Error
    } else {
        Severity::Warning
    });
    match refused {
        Some(provider) => finding
            .help(format!("mend {label}"))
            .related(provider.place(), "it is refused here"),
        None => finding.help(format!(
            "add the {}, or give it to kubefit as installed",
            needed.to.kind
        )),
    };
}
