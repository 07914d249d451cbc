//! The storage systems that both a pod's volume and a PersistentVolume can name.

use super::driver::DRIVER_NAME;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::{
    DNS_LABEL, DNS_SUBDOMAIN, NAME_INVALID, PATH_WITHOUT_BACKSTEPS, lowercase,
};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holder {
    Pod,
    /// It has no namespace, so its references to Secrets need one.
    PersistentVolume,
}

const HOST_PATH_TYPES: &[&str] = &[
    "DirectoryOrCreate",
    "Directory",
    "FileOrCreate",
    "File",
    "Socket",
    "CharDevice",
    "BlockDevice",
];

static ISCSI_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        let is_code = |prefix, length| {
            let code = text
                .strip_prefix(prefix)
                .and_then(|rest: &str| rest.get(1..));
            code.is_some_and(|code| {
                code.len() == length && code.bytes().all(|c| c.is_ascii_alphanumeric())
            })
        };
        ensure(
            is_iqn(text) || is_code("eui", 16) || is_code("naa", 32),
            "it is not an iSCSI name",
        )
    },
    advice: "write one such as `iqn.2001-04.com.example:storage`, or `eui.` and 16 digits, or \
        `naa.` and 32",
};

static HOSTS_AND_PORTS: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| {
        let has_port = |pair: &str| {
            pair.rsplit_once(':')
                .is_some_and(|(host, _)| !host.contains(':') || host.ends_with(']'))
        };
        ensure(text.split(',').all(has_port), "a host has no port")
    },
    advice: "write `host:port`, or several with commas between",
};

/// `holder` is a pod's volume, or the `spec` of a PersistentVolume.
pub(crate) fn fill(holder: &mut Defaults<'_>) {
    holder.get("hostPath").fill_since(8, "type", "");
    holder
        .get("iscsi")
        .fill("iscsiInterface", "default")
        .fill("lun", 0);
    holder
        .get("rbd")
        .fill("pool", "rbd")
        .fill("user", "admin")
        .fill("keyring", "/etc/ceph/keyring");
    holder
        .get("azureDisk")
        .fill("cachingMode", "ReadWrite")
        .fill("fsType", "ext4")
        .fill("readOnly", false)
        .fill_since(7, "kind", "Shared");
    holder
        .get("scaleIO")
        .fill("storageMode", "ThinProvisioned")
        .fill("fsType", "xfs");
}

fn is_iqn(text: &str) -> bool {
    let Some((head, target)) = text
        .strip_prefix("iqn.")
        .and_then(|rest| rest.split_once(':'))
    else {
        return false;
    };
    let Some((date, domain)) = head.split_once('.') else {
        return false;
    };
    date.len() == 7
        && date.bytes().enumerate().all(|(at, c)| {
            if at == 4 {
                c == b'-'
            } else {
                c.is_ascii_digit()
            }
        })
        && !domain.is_empty()
        && domain
            .bytes()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, b'-' | b'.'))
        && !target.is_empty()
        && !target.contains(|c: char| c.is_ascii_whitespace() || ",;*&$|".contains(c))
}

/// `sort` is the name of the field that holds `source`, and `name` that of the volume.
pub(crate) fn check(sort: &str, source: Cursor<'_>, holder: Holder, name: Cursor<'_>) {
    for name in required_fields(sort) {
        source.need(name);
    }
    match sort {
        "hostPath" | "local" => {
            source.need("path").is(&PATH_WITHOUT_BACKSTEPS);
            source.get("type").unless_empty().one_of(HOST_PATH_TYPES);
        }
        "nfs"
            if source
                .get("path")
                .text_if_set()
                .is_some_and(|path| !path.starts_with('/')) =>
        {
            source
                .get("path")
                .refuse("it is not absolute", "start it with `/`");
        }
        "awsElasticBlockStore" | "gcePersistentDisk" => _ = source.get("partition").between(0, 255),
        "azureDisk" => check_azure_disk(source),
        "azureFile" => _ = source.get("secretNamespace").not_empty(),
        "cinder" => check_secret(source.get("secretRef"), holder),
        "csi" => check_csi(source, holder),
        "fc" => {
            let targets = source.get("targetWWNs");
            source.either(targets, source.get("wwids"));
            if targets.is_set() {
                source
                    .need_allowing_empty("lun", "beside `targetWWNs`")
                    .between(0, 255);
            }
        }
        "flexVolume" => source
            .get("options")
            .entries()
            .for_each(|(key, _)| check_flex_option(key)),
        "flocker" => {
            let dataset = source.get("datasetName");
            source.either(dataset, source.get("datasetUUID"));
            if dataset.text().contains('/') {
                dataset.refuse("it contains `/`", "use a name without it");
            }
        }
        "glusterfs" => _ = source.get("endpointsNamespace").is(&DNS_LABEL),
        "iscsi" => check_iscsi(source, holder, name),
        "quobyte" => {
            source.need("registry").is(&HOSTS_AND_PORTS);
            source.get("tenant").at_most_bytes(64);
        }
        "storageos" => {
            source.need("volumeName").is(&DNS_LABEL);
            source.get("volumeNamespace").is(&DNS_LABEL);
            check_secret(source.get("secretRef"), holder);
        }
        _ => {}
    }
    warn_if_retired(sort, source);
}

fn required_fields(sort: &str) -> &'static [&'static str] {
    match sort {
        "awsElasticBlockStore" | "cinder" | "portworxVolume" => &["volumeID"],
        "azureDisk" => &["diskName", "diskURI"],
        "azureFile" => &["secretName", "shareName"],
        "cephfs" => &["monitors"],
        "flexVolume" => &["driver"],
        "gcePersistentDisk" => &["pdName"],
        "glusterfs" => &["endpoints", "path"],
        "nfs" => &["server", "path"],
        "photonPersistentDisk" => &["pdID"],
        "quobyte" => &["volume"],
        "rbd" => &["monitors", "image"],
        "scaleIO" => &["gateway", "system", "volumeName"],
        "vsphereVolume" => &["volumePath"],
        _ => &[],
    }
}

fn warn_if_retired(sort: &str, source: Cursor<'_>) {
    const ADVICE: &str = "use a CSI driver";
    let (deprecated, removed) = match sort {
        "photonPersistentDisk" => (11, 16),
        "scaleIO" => (16, 22),
        "flocker" | "storageos" | "quobyte" => (22, 25),
        "glusterfs" => (25, 26),
        "cephfs" | "rbd" => (28, 31),
        _ => return,
    };
    if source.target().since(removed) {
        source.defunct(sort, removed, ADVICE)
    } else {
        source.deprecated(sort, deprecated, ADVICE)
    }
}

fn check_secret(reference: Cursor<'_>, holder: Holder) {
    reference.need("name");
    if holder == Holder::PersistentVolume {
        reference.need("namespace");
    }
}

fn check_csi(source: Cursor<'_>, holder: Holder) {
    source.need("driver").is(&DRIVER_NAME);
    if holder == Holder::Pod {
        source
            .get("nodePublishSecretRef")
            .need("name")
            .is(&DNS_SUBDOMAIN);
        return;
    }
    source.need("volumeHandle");
    // The server does not look at `nodeStageSecretRef`.
    for name in [
        "controllerPublishSecretRef",
        "controllerExpandSecretRef",
        "nodePublishSecretRef",
        "nodeExpandSecretRef",
    ] {
        let Some(reference) = source.get(name).if_set() else {
            continue;
        };

        // 1.27 allowed dots and longer names, as any Secret may have.
        reference.need("name").is(if source.target().since(27) {
            &DNS_SUBDOMAIN
        } else {
            &DNS_LABEL
        });
        reference.need("namespace").is(&DNS_LABEL);
    }
}

fn check_azure_disk(source: Cursor<'_>) {
    source
        .get("cachingMode")
        .one_of(&["None", "ReadOnly", "ReadWrite"]);
    let is_managed = source
        .get("kind")
        .one_of(&["Shared", "Dedicated", "Managed"])
        .text()
        == "Managed";
    let uri = source.get("diskURI");
    if uri.is_set()
        && !uri.text().starts_with(if is_managed {
            "/subscriptions/"
        } else {
            "https://"
        })
    {
        uri.refuse(
            "it does not suit the disk's `kind`",
            "start it with `/subscriptions/` for `kind: Managed`, and otherwise with `https://`",
        );
    }
}

fn check_flex_option(key: Cursor<'_>) {
    let domain = format!(
        ".{}",
        lowercase(key.text().split('/').next().unwrap_or_default())
    );
    if domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io") {
        key.refuse("its domain is reserved", "use a domain of your own");
    }
}

fn check_iscsi(source: Cursor<'_>, holder: Holder, name: Cursor<'_>) {
    let portal = source.need("targetPortal");
    source.need("iqn").is(&ISCSI_NAME);
    source.get("lun").between(0, 255);
    if source.get("chapAuthDiscovery").is_true() || source.get("chapAuthSession").is_true() {
        source.need_when("secretRef", "for CHAP");
    }
    if holder == Holder::PersistentVolume {
        source.get("secretRef").need("name");
    }
    if source.get("initiatorName").is(&ISCSI_NAME).is_set()
        && name.text().len() + portal.text().len() >= 64
    {
        name.refuse_as(
            &NAME_INVALID,
            "with `targetPortal` it is too long for an iSCSI interface",
            "keep the two under 64 characters together",
        );
    }
}
