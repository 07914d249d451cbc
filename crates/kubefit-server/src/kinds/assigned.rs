//! What a server gives a new object beyond its defaults. No manifest can tell these values.

use kubefit_model::Object;

use crate::vocabulary::change::EACH_ITEM;

type Paths = &'static [&'static [&'static str]];

const TO_EVERY_OBJECT: Paths = &[
    &["metadata", "creationTimestamp"],
    &["metadata", "generation"],
    &["metadata", "managedFields"],
    &["metadata", "name"],
    &["metadata", "resourceVersion"],
    &["metadata", "selfLink"],
    &["metadata", "uid"],
    &["status"],
];

/// The values at these paths come from the ServiceAccount, the classes and the LimitRanges that the
/// cluster has.
const TO_PODS: Paths = &[
    &["spec", "containers", EACH_ITEM, "volumeMounts"],
    &["spec", "imagePullSecrets"],
    &["spec", "initContainers", EACH_ITEM, "volumeMounts"],
    &["spec", "nodeSelector"],
    &["spec", "overhead"],
    &["spec", "preemptionPolicy"],
    &["spec", "priority"],
    &["spec", "priorityClassName"],
    &["spec", "serviceAccount"],
    &["spec", "serviceAccountName"],
    &["spec", "tolerations"],
    &["spec", "volumes"],
];

const TO_SERVICES: Paths = &[
    &["spec", "clusterIP"],
    &["spec", "clusterIPs"],
    &["spec", "healthCheckNodePort"],
    &["spec", "ipFamilies"],
    &["spec", "ipFamilyPolicy"],
    &["spec", "ports", EACH_ITEM, "nodePort"],
];

/// The values at these paths hold the Job's new UID.
const TO_JOBS: Paths = &[
    &["metadata", "labels", "batch.kubernetes.io/controller-uid"],
    &["metadata", "labels", "controller-uid"],
    &["spec", "selector"],
    &[
        "spec",
        "template",
        "metadata",
        "labels",
        "batch.kubernetes.io/controller-uid",
    ],
    &["spec", "template", "metadata", "labels", "controller-uid"],
];

/// The paths at which the server may add a value to this object, or items to a list.
pub fn assigned(object: &Object) -> impl Iterator<Item = &'static [&'static str]> {
    let own: Paths = match object.built_in.map_or("", |kind| kind.name) {
        "CertificateSigningRequest" => &[
            &["spec", "extra"],
            &["spec", "groups"],
            &["spec", "signerName"],
            &["spec", "uid"],
            &["spec", "username"],
        ],
        "DaemonSet" => &[&[
            "metadata",
            "annotations",
            "deprecated.daemonset.template.generation",
        ]],
        "Ingress" => &[&["spec", "ingressClassName"]],
        "Job" => TO_JOBS,
        "Node" => &[&["spec", "taints"]],
        "PersistentVolume" | "VolumeAttributesClass" => &[&["metadata", "finalizers"]],
        "PersistentVolumeClaim" => &[&["metadata", "finalizers"], &["spec", "storageClassName"]],
        "Pod" => TO_PODS,
        "Service" => TO_SERVICES,
        _ => &[],
    };
    TO_EVERY_OBJECT.iter().chain(own).copied()
}
