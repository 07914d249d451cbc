//! Volumes, claims, classes and drivers.

use super::table;

#[test]
#[rustfmt::skip]
fn claims() {
    table("v1 PersistentVolumeClaim", "spec: {resources: {requests: {storage: 1Gi}}, $}", &[
        (34, "accessModes: [ReadWriteOncePod, ReadOnlyMany]", "field-conflict accessModes[0]"),
        (25, "accessModes: [ReadWriteOncePod]", "value-unsupported accessModes[0]"),
        (34, "accessModes: [ReadWriteOnce], dataSource: {kind: VolumeSnapshot, name: a}",
            "warning setting-misleading dataSource"),
        (34, "accessModes: [ReadWriteOnce], dataSourceRef: {kind: VolumeSnapshot, name: a}", "field-required apiGroup"),
        (34, "accessModes: [ReadWriteOnce], dataSourceRef: {apiGroup: a/v1, kind: A, name: a}",
            "name-invalid apiGroup"),
    ]);
}

#[test]
#[rustfmt::skip]
fn volumes() {
    table("v1 PersistentVolume", "spec: {capacity: {$}, accessModes: [ReadWriteOnce], hostPath: {path: /a}}", &[
        (25, "storage: null", "value-out-of-range storage"),
        (34, "storage: null", "field-required storage"),
    ]);
    table("v1 PersistentVolume", "spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], $}", &[
        (34, "storageClassName: a", "field-required spec"),
        (34, "local: {path: /a}", "field-required nodeAffinity"),
        (34, "hostPath: {path: /}, persistentVolumeReclaimPolicy: Recycle",
            "field-conflict persistentVolumeReclaimPolicy"),
        (34, "csi: {driver: a, volumeHandle: a, nodePublishSecretRef: {name: a}}", "field-required namespace"),
        (34, "csi: {driver: a, volumeHandle: a, nodePublishSecretRef: {name: a.b, namespace: a}}", ""),
        (21, "csi: {driver: a, volumeHandle: a, nodeStageSecretRef: {name: a}}", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn classes_and_drivers() {
    table("storage.k8s.io/v1 StorageClass", "provisioner: a, $", &[
        (34, "reclaimPolicy: Recycle", "value-unsupported reclaimPolicy"),
        (34, "allowedTopologies: [{}]", "field-required matchLabelExpressions"),
    ]);
    table("storage.k8s.io/v1 VolumeAttributesClass", "driverName: a, $", &[
        (34, "parameters: {}", "field-required parameters"),
        (34, "parameters: {a: ''}", ""),
    ]);
    table("storage.k8s.io/v1 CSIDriver", "$", &[
        (34, "spec: {tokenRequests: [{audience: a}, {audience: a}]}", "value-duplicate audience"),
        (34, "metadata: {name: A.b}, spec: {}", "name-invalid name"),
    ]);
}
