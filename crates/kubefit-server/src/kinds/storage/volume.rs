//! PersistentVolumes.

use kubefit_api::gates;

use super::backend::Holder;
use super::{backend, check_usage, fill_volume_mode, warn_of_class_annotation};
use crate::inspection::{Cursor, Defaults};
use crate::kinds::pod::node_selector;
use crate::kinds::pod::node_selector::successor_of;
use crate::vocabulary::change::{Change, EACH_ITEM};
use crate::vocabulary::checks::FIELD_REQUIRED;

/// The sources of which a volume may have only one. The list lacks `flexVolume`, which the server
/// lets stand beside most of these.
const SOURCES: &[&str] = &[
    "awsElasticBlockStore",
    "azureDisk",
    "azureFile",
    "cephfs",
    "cinder",
    "csi",
    "fc",
    "flocker",
    "gcePersistentDisk",
    "glusterfs",
    "hostPath",
    "iscsi",
    "local",
    "nfs",
    "photonPersistentDisk",
    "portworxVolume",
    "quobyte",
    "rbd",
    "scaleIO",
    "storageos",
    "vsphereVolume",
];

pub(crate) fn fill(object: &mut Defaults<'_>) {
    let mut spec = object.get("spec");
    spec.fill("persistentVolumeReclaimPolicy", "Retain");
    fill_volume_mode(&mut spec);
    backend::fill(&mut spec);
}

pub(crate) fn check(object: Cursor<'_>) {
    warn_of_class_annotation(object);
    let Some(spec) = object.need("spec").if_set() else {
        return;
    };
    check_usage(spec);
    let capacity = spec.need("capacity");
    if !capacity.has_entries() {
        capacity.need("storage");
    }
    for (name, amount) in capacity.entries() {
        if name.one_of(&["storage"]).is_set() && !amount.is_set() {
            capacity.need_allowing_empty("storage", "");
        }
        amount.amount_positive().whole_bytes();
    }
    let policy = spec
        .get("persistentVolumeReclaimPolicy")
        .one_of(&["Retain", "Delete", "Recycle"]);
    if policy.text() == "Recycle" {
        let path = spec.get("hostPath").get("path").text();
        if path.starts_with('/') && path.split('/').all(|step| matches!(step, "" | ".")) {
            policy.conflicts(
                "for the node's root folder, which it would erase",
                "use `Retain`",
            );
        } else {
            policy.deprecated(
                "Recycle",
                33,
                "use `Retain`, or dynamic provisioning, which by \
                default deletes a volume and its data with its claim",
            );
        }
    }
    node_selector::check_required(spec.get("nodeAffinity").need("required"));
    let flexible = spec
        .get("flexVolume")
        .if_set()
        .map(|source| ("flexVolume", source));
    let Some((sort, source)) = spec.at_most_one_of(SOURCES).or(flexible) else {
        spec.report(&FIELD_REQUIRED, "the volume has no source")
            .help("add one, such as `csi`, `nfs` or `local`");
        return;
    };
    backend::check(
        sort,
        source,
        Holder::PersistentVolume,
        object.get("metadata").get("name"),
    );
    // 1.10 replaced an annotation with `nodeAffinity`, when PersistentLocalVolumes became beta.
    if sort == "local" && spec.target().since(10) {
        spec.need_when("nodeAffinity", "for a `local` volume");
    }
    let class = spec.get("volumeAttributesClassName").not_empty();
    if sort != "csi" {
        class.forbid("unless the volume is a `csi` one");
    }
}

pub(crate) fn check_update(object: Change<'_>) {
    let spec = object.get("spec");
    for name in SOURCES.iter().chain(&["flexVolume", "volumeMode"]) {
        let source = spec.get(name);
        // A volume may be given the Secret that its driver needs to expand it.
        let is_added = !source.old.get("controllerExpandSecretRef").is_set();
        source.fixed_except(if is_added {
            &[&["controllerExpandSecretRef"]]
        } else {
            &[]
        });
    }
    if spec.old.get("nodeAffinity").is_set()
        && !spec.target().has_gate(&gates::MUTABLE_PV_NODE_AFFINITY)
    {
        check_affinity_update(spec.get("nodeAffinity"));
    }
    let class = spec.get("volumeAttributesClassName");
    if class.old.is_set() && !class.new.is_set() {
        class.refuse("a volume can only move to another such class");
    }
}

fn check_affinity_update(affinity: Change<'_>) {
    const KEYS: &[&str] = &[
        "required",
        "nodeSelectorTerms",
        EACH_ITEM,
        "matchExpressions",
        EACH_ITEM,
        "key",
    ];
    // 1.27 let a beta label give way to its successor.
    let is_renamed = |key: Change<'_>| {
        key.name() == "key"
            && key.target().since(27)
            && successor_of(key.old.text()).is_some_and(|(_, label)| label == key.new.text())
    };
    if affinity.first_difference(&[]).is_some_and(is_renamed) {
        affinity.fixed_except(&[KEYS]);
    } else {
        affinity.fixed();
    }
}
