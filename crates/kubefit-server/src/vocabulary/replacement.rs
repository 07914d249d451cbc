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
            "run `kubectl delete --cascade=orphan` on it and apply it again. Its pods keep running, and its claims stay \
             as they are, so resize those yourself. Without that flag the pods stop, and the claims and their data \
             go too if `persistentVolumeClaimRetentionPolicy` says so"
        }
        "Deployment" | "ReplicaSet" | "DaemonSet" => {
            "apply it under another name and then delete the old one, so that pods run throughout; deleting it first \
             stops its pods until the new ones are ready"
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
        "CSIDriver" => {
            "delete it and apply it again; volumes keep their data and running pods their mounts, but a pod that \
             starts in between may fail to mount its volume"
        }
        "PriorityClass" | "RuntimeClass" => {
            "delete the class and apply it again; running pods stay as they are, and new ones that name it are \
             refused in between"
        }
        "Node" => "drain the node, delete it and let it register again, which moves its pods",
        "StorageClass" | "VolumeAttributesClass" => {
            "delete the class and apply it again; existing volumes stay as they are, and new claims wait in between"
        }
        _ => "delete the object and apply it again; whatever relies on it is without it in between",
    }
}

/// Whether a plain deletion is the way to replace it, so that an applier may be told to do that by itself.
pub(crate) fn is_replaced_by_deletion(kind: &str) -> bool {
    !matches!(
        kind,
        "ConfigMap"
            | "CustomResourceDefinition"
            | "DaemonSet"
            | "Deployment"
            | "Node"
            | "PersistentVolume"
            | "PersistentVolumeClaim"
            | "ReplicaSet"
            | "Secret"
            | "StatefulSet"
    )
}
