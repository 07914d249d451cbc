//! The updates whose outcome depends on another object: a claim's class, or a workload's autoscaler.

use kubefit_model::{Severity, quoted};
use kubefit_server::{FIELD_IMMUTABLE, quantity_of, shown_value, way_to_replace};

use crate::cluster::Cluster;
use crate::inventory::{Identity, Item};
use crate::merge::FIELD_MANAGER_CONFLICT;

const SIZE: &[&str] = &["spec", "resources", "requests", "storage"];

/// Only a claim whose class allows it can grow. Without an export, the claim's own rule has said so.
pub(super) fn check_growth(cluster: &mut Cluster<'_>, item: &Item<'_>, old: &Item<'_>) {
    let size = |item| cluster.held(item).root().at(SIZE).and_then(quantity_of);
    if !item.is("", "PersistentVolumeClaim") || !old.object.is_export() || size(item) <= size(old) {
        return;
    }
    let name = cluster.held_spec(old).text("storageClassName");
    let (severity, reason) =
        match cluster.current(Identity::new("storage.k8s.io", "StorageClass", "", name)) {
            Some(class)
                if class
                    .root()
                    .get("allowVolumeExpansion")
                    .is_some_and(|flag| !flag.is_zero()) =>
            {
                return;
            }
            Some(class) => (
                Severity::Error,
                format!(
                    "because {} lacks `allowVolumeExpansion: true`",
                    class.label()
                ),
            ),
            None if name.is_empty() => (Severity::Error, "because it has no class".to_owned()),
            None => (
                Severity::Warning,
                format!(
                    "unless the StorageClass {} has `allowVolumeExpansion: true`",
                    quoted(name)
                ),
            ),
        };
    let [from, to] = [old, item].map(|side| shown_value(item.object, side.nearest(SIZE)));
    cluster
        .report(
            &FIELD_IMMUTABLE,
            item,
            item.nearest(SIZE),
            format!("the claim cannot grow from {from} to {to}, {reason}"),
        )
        .severity(severity)
        .help(format!(
            "allow expansion in the class if its driver supports it, or {}",
            way_to_replace(item.identity.kind)
        ));
}

/// Where no managed fields show it, an autoscaler is the sign that `replicas` has another manager by now.
pub(super) fn check_scaling(cluster: &mut Cluster<'_>, item: &Item<'_>, old: &Item<'_>) {
    let applier = cluster.target.settings.applier.profile();
    let Some(replicas) = item.root().at(&["spec", "replicas"]) else {
        return;
    };
    let may_conflict =
        cluster.target.request(item.object).is_server_side() && !applier.forces_conflicts;
    if !may_conflict || old.root().at(&["metadata", "managedFields"]).is_some() {
        return;
    }
    let scales_it = |autoscaler: &&Item<'_>| {
        let target = autoscaler.nearest(&["spec", "scaleTargetRef"]);
        autoscaler.is_installed
            && (target.text("kind"), target.text("name"))
                == (item.identity.kind, item.identity.name)
    };
    let mut autoscalers = cluster
        .inventory
        .limits_in("HorizontalPodAutoscaler", item.identity.namespace);
    let Some(autoscaler) = autoscalers.find(scales_it) else {
        return;
    };
    let message = format!(
        "{} manages `replicas` too, so server-side apply is refused if it has scaled the object",
        autoscaler.label()
    );
    cluster.report(&FIELD_MANAGER_CONFLICT, item, replicas, message)
        .severity(Severity::Warning)
        .help("leave `replicas` out; if nothing has scaled the object yet, that resets it to one pod for a moment")
        .related(autoscaler.place(), "the autoscaler");
}
