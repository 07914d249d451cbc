//! Server-side apply needs a server that has it.

use kubefit_api::gates;
use kubefit_model::rule;

use crate::cluster::Cluster;
use crate::inventory::Item;

rule! {
    /// An object is applied server-side, and the cluster does not have server-side apply.
    ///
    /// It is on by default from 1.16. Helm 4 and Flux use it, and so does Argo CD with the sync
    /// option `ServerSideApply=true`.
    ///
    /// ```yaml bad applier=kubectl-server-side kubernetes=1.15
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    pub(crate) SERVER_SIDE_APPLY_UNAVAILABLE = "server-side-apply-unavailable", Error
    symptom {
        messages: &[
            "the body of the request was in an unknown format … application/strategic-merge-patch+json",
            "Server-side apply not available on the server",
        ],
        cause: "the cluster does not take the patch, usually because it has no server-side apply",
        remedy: "apply client-side, or upgrade the cluster to 1.16 or later",
    }
}

pub(crate) fn check(cluster: &mut Cluster<'_>, item: &Item<'_>) {
    let target = cluster.target;
    if target.request(item.object).is_server_side() && !target.has_gate(&gates::SERVER_SIDE_APPLY) {
        let message = "the cluster does not have server-side apply, so this object is refused";
        cluster
            .report(
                &SERVER_SIDE_APPLY_UNAVAILABLE,
                item,
                item.nearest(&["kind"]),
                message.to_owned(),
            )
            .help("apply it client-side, or upgrade the cluster to 1.16 or later");
    }
}
