//! Applying an object that the cluster already holds, from `installed` or from earlier in the input.

use kubefit_api::Quantity;
use kubefit_yaml::{Node, Value};

use super::cluster::Cluster;
use super::inventory::Item;
use crate::rule::rule;
use crate::{Applier, Severity};

rule! {
    /// The input has two manifests for the same object.
    ///
    /// Under kubectl and Argo CD the second replaces the first, and what only the first sets is lost. Identical
    /// copies do no harm there. Under Helm 3 and Flux any second copy is an error.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {first: one}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {second: two}
    /// ```
    pub(crate) OBJECT_DUPLICATE = "object-duplicate", Warning
}

rule! {
    /// An object exists already, and the manifest changes a field that cannot be changed.
    ///
    /// Keep the old value, or delete the object and create it again.
    ///
    /// ```yaml bad
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: urgent}
    /// value: 1000
    /// ---
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: urgent}
    /// value: 2000
    /// ```
    pub(crate) FIELD_IMMUTABLE = "field-immutable", Error
}

pub(crate) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    let Some(previous) = cluster.previous(item) else { return };
    let is_hook = |item: &Item<'_>| !item.annotation("helm.sh/hook").is_empty();
    let complaint = match cluster.applier {
        _ if previous.is_installed => None,
        // Helm deletes a hook before it creates it again.
        Applier::Helm3 | Applier::Helm4 if is_hook(item) => return,
        Applier::Helm3 => Some("Helm fails because it exists already"),
        Applier::Flux => Some("Flux refuses to build the Kustomization"),
        _ => None,
    };
    if complaint.is_none() && check_immutable_fields(cluster, item, previous) {
        return;
    }
    if !previous.is_installed && (complaint.is_some() || !is_unchanged(item, previous)) {
        let message =
            format!("{} is defined twice, and {}", item.label(), complaint.unwrap_or("this copy replaces the first"));
        let finding = cluster.report(&OBJECT_DUPLICATE, item, item.name_node(), message);
        finding.severity(if complaint.is_some() { Severity::Error } else { Severity::Warning });
        finding.help("merge the two, or rename one").related(previous.place(), "the first copy");
    }
}

/// kubectl sends no request for an object that it would not change.
pub(crate) fn is_unchanged(item: &Item<'_>, previous: &Item<'_>) -> bool {
    fn is_equal(a: Node<'_>, b: Node<'_>) -> bool {
        a.value() == b.value()
            && a.items().len() == b.items().len()
            && a.entries().len() == b.entries().len()
            && a.items().zip(b.items()).all(|(a, b)| is_equal(a, b))
            && paired_entries(a, b).all(|(a, b)| b.is_some_and(|b| is_equal(a, b)))
    }
    is_equal(item.root(), previous.root())
}

/// Each value of `new` with the value of the same key in `old`.
fn paired_entries<'a, 'b>(new: Node<'a>, old: Node<'b>) -> impl Iterator<Item = (Node<'a>, Option<Node<'b>>)> {
    let old: std::collections::HashMap<_, _> = old.entries().map(|entry| (entry.name, entry.value)).collect();
    new.entries().map(move |entry| (entry.value, old.get(entry.name).copied()))
}

fn immutable_fields(item: &Item<'_>, previous: &Item<'_>) -> &'static [&'static str] {
    let is_frozen = previous.root().get("immutable").and_then(Node::as_bool) == Some(true);
    match item.object.built_in.map_or("", |kind| kind.name) {
        "Deployment" | "ReplicaSet" | "DaemonSet" if item.object.version() == "v1" => &["spec.selector"],
        "StatefulSet" => {
            &["spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"]
        }
        "Job" => &[
            "spec.selector",
            "spec.completionMode",
            "spec.template.spec.containers",
            "spec.template.spec.restartPolicy",
        ],
        "Pod" => &["spec.restartPolicy", "spec.serviceAccountName", "spec.nodeName", "spec.hostNetwork"],
        "Service" => &["spec.clusterIP"],
        "ConfigMap" if is_frozen => &["immutable", "data", "binaryData"],
        "Secret" if is_frozen => &["immutable", "type", "data"],
        "Secret" => &["type"],
        "RoleBinding" | "ClusterRoleBinding" => &["roleRef"],
        "PersistentVolumeClaim" => &["spec.storageClassName", "spec.accessModes", "spec.volumeMode", "spec.volumeName"],
        "StorageClass" => &["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"],
        "CSIDriver" => &["spec.attachRequired", "spec.volumeLifecycleModes"],
        "PriorityClass" => &["value", "preemptionPolicy"],
        "RuntimeClass" => &["handler"],
        "IngressClass" => &["spec.controller"],
        "CustomResourceDefinition" => &["spec.scope"],
        _ => &[],
    }
}

/// True if it found a fault.
fn check_immutable_fields(cluster: &mut Cluster<'_>, item: &Item<'_>, previous: &Item<'_>) -> bool {
    for path in immutable_fields(item, previous) {
        let keys: Vec<_> = path.split('.').collect();
        let (Some(new), Some(old)) = (item.root().at(&keys), previous.root().at(&keys)) else { continue };
        if let Some((new, old)) = first_change(new, old, keys[keys.len() - 1], previous.is_installed) {
            let message = format!("{} exists already, and its `{path}` cannot be changed", item.label());
            let finding = cluster.report(&FIELD_IMMUTABLE, item, new, message);
            finding.related(
                previous.object.place_of(old),
                if previous.is_installed { "as installed" } else { "as first applied" },
            );
            finding.help("keep the old value, or delete the object before you apply this one");
            return true;
        }
    }
    false
}

/// A place where `new` certainly differs from `old`. A field that only one of them sets may be a default, and what
/// only an installed object has may come from someone else, so neither counts.
fn first_change<'a, 'b>(new: Node<'a>, old: Node<'b>, name: &str, is_installed: bool) -> Option<(Node<'a>, Node<'b>)> {
    let is_changed = match (new.value(), old.value()) {
        (Value::Null | Value::Str(""), _) | (_, Value::Null | Value::Str("")) => false,
        (Value::List, Value::List) if new.items().len() == old.items().len() => {
            return new.items().zip(old.items()).find_map(|(new, old)| first_change(new, old, "", is_installed));
        }
        (Value::List, Value::List) => !is_installed || new.items().len() > old.items().len(),
        (Value::Map, Value::Map) => {
            let has_no_defaults = matches!(name, "matchLabels" | "parameters" | "data" | "binaryData");
            let change = new.entries().zip(paired_entries(new, old)).find_map(|(entry, pair)| match pair {
                (value, Some(before)) => first_change(value, before, entry.name, is_installed),
                (value, None) => (has_no_defaults && !value.is_null()).then_some((entry.key, old)),
            });
            let loses_keys = has_no_defaults && !is_installed && new.entries().len() < old.entries().len();
            return change.or(loses_keys.then_some((new, old)));
        }
        (a, b) => a != b && !is_same_quantity(new, old),
    };
    is_changed.then_some((new, old))
}

/// The server rewrites `1024Mi` as `1Gi`, and `0.5` as `500m`.
fn is_same_quantity(new: Node<'_>, old: Node<'_>) -> bool {
    let quantity = |node: Node<'_>| Quantity::parse(node.as_str().unwrap_or_else(|| node.raw()));
    quantity(new).is_some_and(|new| Some(new) == quantity(old))
}
