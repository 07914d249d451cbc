//! The objects that describe CSI drivers and their work.

use kubefit_api::gates;
use kubefit_yaml::Value;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::Seen;
use crate::vocabulary::format::Format;
use crate::vocabulary::names::{
    DNS_SUBDOMAIN, LABEL_KEY, NAME_INVALID, dns_subdomain, lowercase, no_longer_than,
};

pub(crate) static DRIVER_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        no_longer_than(text, 63)
            .and(dns_subdomain(text).or_else(|_| dns_subdomain(&lowercase(text))))
    },
    advice: "use a domain name of up to 63 characters, such as `disk.csi.example.com`",
};

pub(crate) fn fill(object: &mut Defaults<'_>) {
    let mut spec = object.map("spec");
    spec.fill("attachRequired", true)
        .fill("podInfoOnMount", false);
    spec.each("tokenRequests", |request| _ = request.fill("audience", ""));
    for (gate, name, value) in [
        (
            &gates::CSI_STORAGE_CAPACITY,
            "storageCapacity",
            Value::Bool(false),
        ),
        (
            &gates::CSI_SERVICE_ACCOUNT_TOKEN,
            "requiresRepublish",
            Value::Bool(false),
        ),
        (
            &gates::SE_LINUX_MOUNT_READ_WRITE_ONCE_POD,
            "seLinuxMount",
            Value::Bool(false),
        ),
        (
            &gates::CSI_VOLUME_FS_GROUP_POLICY,
            "fsGroupPolicy",
            "ReadWriteOnceWithFSType".into(),
        ),
    ] {
        if spec.target.has_gate(gate) {
            spec.fill(name, value);
        }
    }
    if spec.target.has_gate(&gates::CSI_INLINE_VOLUME) {
        spec.fill_list("volumeLifecycleModes", &["Persistent"]);
    }
}

pub(crate) fn check(object: Cursor<'_>) {
    let spec = object.get("spec");
    spec.get("fsGroupPolicy")
        .one_of(&["ReadWriteOnceWithFSType", "File", "None"]);
    spec.get("volumeLifecycleModes")
        .each_one_of(&["Persistent", "Ephemeral"]);
    spec.get("nodeAllocatableUpdatePeriodSeconds").at_least(10);
    let mut audiences = Seen::default();
    for request in spec.get("tokenRequests").items() {
        let audience = request.get("audience");
        if let Some(first) = audiences.earlier(audience.text(), audience) {
            audience.repeats(first, "this audience");
        }
        request.get("expirationSeconds").between(600, 1 << 32);
    }
    if spec.get("tokenRequests").is_unset_or_empty() {
        spec.get("serviceAccountTokenInSecrets")
            .forbid("without `tokenRequests`");
    }
}

pub(crate) fn check_node(object: Cursor<'_>) {
    for driver in object.get("spec").get("drivers").unique_by("name").items() {
        driver.need("name").is(&DRIVER_NAME);
        driver.need("nodeID").at_most_bytes(256);
        driver.get("allocatable").get("count").not_negative();
        driver.get("topologyKeys").unique().each_is(&LABEL_KEY);
    }
}

pub(crate) fn check_capacity(object: Cursor<'_>) {
    object.need("storageClassName").is(&DNS_SUBDOMAIN);
    object.get("nodeTopology").label_selector();
    object.get("capacity").amount_not_negative();
}

pub(crate) fn check_attachment(object: Cursor<'_>) {
    let spec = object.need("spec");
    spec.need("attacher").is(&DRIVER_NAME);
    spec.need("nodeName").is(&DNS_SUBDOMAIN);
    let source = spec.need("source");
    source.either(
        source.get("persistentVolumeName"),
        source.get("inlineVolumeSpec"),
    );
    source.get("persistentVolumeName").is(&DNS_SUBDOMAIN);
    let inline = source.get("inlineVolumeSpec");
    inline.need("csi");
    inline.need("accessModes");
    for name in ["claimRef", "nodeAffinity", "storageClassName"] {
        inline
            .get(name)
            .unless_empty()
            .forbid("in an inline volume");
    }
}

pub(crate) fn check_update(object: Change<'_>) {
    let spec = object.get("spec");
    spec.each_fixed(&["attachRequired", "volumeLifecycleModes"]);
    // 1.30 let these two change, and 1.23 `storageCapacity`.
    if spec.target().before(30) {
        spec.each_fixed(&["fsGroupPolicy", "podInfoOnMount"]);
    }
    if spec.target().before(23) {
        spec.get("storageCapacity").fixed();
    }
}

pub(crate) fn check_node_update(object: Change<'_>) {
    let drivers = object.get("spec").get("drivers");
    let may_recount = object
        .target()
        .has_gate(&gates::MUTABLE_CSI_NODE_ALLOCATABLE_COUNT);
    for new in drivers.new.items() {
        let is_same = |old: &Cursor<'_>| old.get("name").text() == new.get("name").text();
        if let Some(old) = drivers.old.items().find(is_same) {
            let free: &[&str] = if may_recount { &["allocatable"] } else { &[] };
            Change { new, old }
                .fields_except(free)
                .for_each(Change::fixed);
        }
    }
}

pub(crate) fn check_capacity_update(object: Change<'_>) {
    object.each_fixed(&["nodeTopology", "storageClassName"]);
}
