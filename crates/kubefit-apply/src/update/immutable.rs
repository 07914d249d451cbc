//! Fields that an update may not change.

use kubefit_api::Quantity;
use kubefit_model::rule;
use kubefit_yaml::{Node, Value};

use super::paired_entries;
use crate::cluster::Cluster;
use crate::inventory::Item;

rule! {
    /// An object exists already, and the manifest changes a field that cannot be changed.
    ///
    /// Keep the old value. Deleting the object and creating it again also works, but can destroy data: a claim may take
    /// its volume with it, and a CRD takes all of its resources. The finding says what its object would lose.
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

/// Paths, with spaces between. `=` follows if it is known what leaving the field out means: this value, or none.
fn fields(item: &Item<'_>, previous: &Item<'_>) -> &'static str {
    let is_frozen = previous.root().get("immutable").and_then(Node::as_bool) == Some(true);
    let has_string_data = [item, previous]
        .iter()
        .any(|copy| copy.root().get("stringData").is_some());
    let (new, old) = (item.nearest(&["spec"]), previous.nearest(&["spec"]));
    match item.object.built_in.map_or("", |kind| kind.name) {
        "Deployment" | "ReplicaSet" | "DaemonSet" if item.object.version() == "v1" => {
            "spec.selector"
        }
        "StatefulSet" => {
            "spec.selector spec.serviceName= spec.podManagementPolicy=OrderedReady spec.volumeClaimTemplates="
        }
        // A Job that has not started may be tuned, and an indexed one scaled.
        "Job" if old.get("suspend").is_some() || old.text("completionMode") == "Indexed" => {
            "spec.selector spec.completionMode=NonIndexed spec.template.spec.restartPolicy"
        }
        "Job" => {
            "spec.selector spec.completionMode=NonIndexed spec.completions=1 spec.template.spec.containers \
             spec.template.spec.restartPolicy"
        }
        "Pod" => {
            "spec.containers spec.restartPolicy=Always spec.serviceAccountName spec.nodeName spec.hostNetwork=false"
        }
        "Service" if new.text("clusterIP") == "None" && old.text("type") != "ExternalName" => {
            "spec.clusterIP="
        }
        "Service" => "spec.clusterIP",
        "ConfigMap" if is_frozen => "immutable=false data= binaryData=",
        "Secret" if is_frozen && has_string_data => "immutable=false type=Opaque stringData",
        "Secret" if is_frozen => "immutable=false type=Opaque data=",
        "Secret" => "type=Opaque",
        "RoleBinding" | "ClusterRoleBinding" => "roleRef",
        "PersistentVolumeClaim" if previous.is_installed => {
            "spec.storageClassName spec.accessModes spec.volumeMode=Filesystem spec.volumeName"
        }
        // Only a claim that is bound can grow.
        "PersistentVolumeClaim" => {
            "spec.storageClassName spec.accessModes spec.volumeMode=Filesystem spec.volumeName spec.resources.requests"
        }
        "PersistentVolume" => {
            "spec.volumeMode=Filesystem spec.csi spec.hostPath= spec.iscsi= spec.local= spec.nfs="
        }
        "StorageClass" => {
            "provisioner parameters= reclaimPolicy=Delete volumeBindingMode=Immediate"
        }
        "CSIDriver" => "spec.attachRequired=true spec.volumeLifecycleModes",
        "EndpointSlice" => "addressType",
        "ResourceQuota" => "spec.scopes",
        "PriorityClass" => "value preemptionPolicy",
        "RuntimeClass" => "handler",
        "IngressClass" => "spec.controller",
        "CustomResourceDefinition" => "spec.scope",
        _ => "",
    }
}

/// True if it found a fault.
pub(super) fn check(cluster: &mut Cluster<'_>, item: &Item<'_>, previous: &Item<'_>) -> bool {
    let comparison = Comparison {
        is_installed: previous.is_installed,
        is_pod: item.is_bare_pod(),
    };
    for field in fields(item, previous).split_whitespace() {
        let (path, default) = field
            .split_once('=')
            .map_or((field, None), |(path, default)| (path, Some(default)));
        let keys: Vec<_> = path.split('.').collect();
        let is_special = |node: Node<'_>| {
            default.is_some_and(|default| is_set(node) && spelling(node) != default)
        };
        let change = match (item.root().at(&keys), previous.root().at(&keys)) {
            (Some(new), Some(old)) => comparison.first_change(new, old, keys[keys.len() - 1]),
            (Some(new), None) => is_special(new).then(|| (new, previous.nearest(&keys))),
            (None, Some(old)) => {
                (!previous.is_installed && is_special(old)).then(|| (item.nearest(&keys), old))
            }
            (None, None) => None,
        };
        if let Some((new, old)) = change {
            let message = format!(
                "{} exists already, and its `{path}` cannot be changed",
                item.label()
            );
            let origin = if previous.is_installed {
                "as installed"
            } else {
                "as first applied"
            };
            let finding = cluster.report(&FIELD_IMMUTABLE, item, new, message);
            finding.related(previous.object.place_of(old), origin);
            finding.help(format!(
                "keep the old value, or {}",
                way_to_replace(item.identity.kind)
            ));
            return true;
        }
    }
    false
}

/// How to get a new object in place of the old one, and what that costs.
fn way_to_replace(kind: &str) -> &'static str {
    match kind {
        "PersistentVolumeClaim" => {
            "make a claim with another name and copy the data to it; deleting this claim can delete its volume and \
             all data on it"
        }
        "PersistentVolume" => {
            "make a volume with another name and copy the data to it; deleting this one can destroy its data, unless \
             its `persistentVolumeReclaimPolicy` is `Retain`"
        }
        "CustomResourceDefinition" => {
            "back up every resource of this kind before you delete the CRD and apply it again; deleting a CRD deletes \
             all of its resources, in every namespace"
        }
        "StatefulSet" => {
            "delete it with `--cascade=orphan` and apply it again; without that flag its pods stop, and its claims \
             and their data go too if `persistentVolumeClaimRetentionPolicy` says so"
        }
        "Deployment" | "ReplicaSet" | "DaemonSet" | "Job" | "Pod" => {
            "delete the object and apply it again, which stops its containers and loses what they hold outside \
             persistent volumes"
        }
        "Secret" | "ConfigMap" => {
            "give this one another name; deleting the old one loses any value that only the cluster has"
        }
        "Service" => {
            "delete it and apply it again, which interrupts its traffic and gives up its addresses, a load \
             balancer's too"
        }
        "RoleBinding" | "ClusterRoleBinding" => {
            "delete it and apply it again; in between, its subjects lose the access that it grants"
        }
        _ => "delete the object and apply it again; whatever relies on it is without it in between",
    }
}

/// Keys to which the server never gives a value, and maps to which it never adds a key.
const NEVER_FILLED_IN: [&str; 9] = [
    "matchLabels",
    "matchExpressions",
    "parameters",
    "data",
    "binaryData",
    "env",
    "envFrom",
    "command",
    "args",
];

struct Comparison {
    /// What only an installed object has may come from someone else, and then stays.
    is_installed: bool,
    /// A Pod's images may change.
    is_pod: bool,
}

impl Comparison {
    /// A place where `new` certainly differs from `old`. `name` is their key.
    fn first_change<'a, 'b>(
        &self,
        new: Node<'a>,
        old: Node<'b>,
        name: &str,
    ) -> Option<(Node<'a>, Node<'b>)> {
        let is_changed = match (new.value(), old.value()) {
            _ if !is_set(new) || !is_set(old) || (self.is_pod && name == "image") => false,
            (Value::List, Value::List) if new.items().len() == old.items().len() => {
                return new
                    .items()
                    .zip(old.items())
                    .find_map(|(new, old)| self.first_change(new, old, ""));
            }
            (Value::List, Value::List) => {
                !self.is_installed || new.items().len() > old.items().len()
            }
            (Value::Map, Value::Map) => return self.first_change_in_map(new, old, name),
            (a, b) => a != b && !is_same_quantity(new, old),
        };
        is_changed.then_some((new, old))
    }

    fn first_change_in_map<'a, 'b>(
        &self,
        new: Node<'a>,
        old: Node<'b>,
        name: &str,
    ) -> Option<(Node<'a>, Node<'b>)> {
        let counts = |key: &str, value: Node<'_>| {
            is_set(value) && (NEVER_FILLED_IN.contains(&name) || NEVER_FILLED_IN.contains(&key))
        };
        let changed = new.entries().zip(paired_entries(new, old)).find_map(
            |(entry, (_, before))| match before {
                Some(before) => self.first_change(entry.value, before, entry.name),
                None => counts(entry.name, entry.value).then_some((entry.key, old)),
            },
        );
        changed.or_else(|| {
            let mut entries = old
                .entries()
                .zip(paired_entries(old, new))
                .filter(|_| !self.is_installed);
            let (lost, _) = entries
                .find(|(entry, (_, after))| after.is_none() && counts(entry.name, entry.value))?;
            Some((new, lost.key))
        })
    }
}

fn is_set(node: Node<'_>) -> bool {
    match node.value() {
        Value::Null | Value::Str("") => false,
        Value::List | Value::Map => node.items().len() + node.entries().len() > 0,
        _ => true,
    }
}

fn spelling(node: Node<'_>) -> &str {
    match node.value() {
        Value::Bool(true) => "true",
        Value::Bool(false) => "false",
        Value::Str(text) => text,
        _ => node.raw(),
    }
}

/// The server rewrites `1024Mi` as `1Gi`, and `0.5` as `500m`.
fn is_same_quantity(new: Node<'_>, old: Node<'_>) -> bool {
    Quantity::parse(spelling(new)).is_some_and(|new| Some(new) == Quantity::parse(spelling(old)))
}
