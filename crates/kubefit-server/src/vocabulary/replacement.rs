//! What to do when an object cannot be updated.

/// How to get a new object in place of the old one, and what that costs.
pub fn way_to_replace(kind: &str) -> &'static str {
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
        "Deployment" | "ReplicaSet" | "DaemonSet" => {
            "make one with another name and then delete this one, which keeps pods running throughout; deleting it first stops them, unless you use `--cascade=orphan` and remove them yourself"
        }
        "Job" | "Pod" => {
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
        "StorageClass" | "VolumeAttributesClass" => {
            "delete the class and apply it again; existing volumes stay as they are, and new claims wait in between"
        }
        _ => "delete the object and apply it again; whatever relies on it is without it in between",
    }
}
