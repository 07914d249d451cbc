//! `kubectl apply`, which sends every object alike.

use super::request::Sending;
use super::{Profile, Reader};

pub(super) const CLIENT_SIDE: Profile = Profile {
    reader: Reader::Kubectl,
    stops_at_broken_document: true,
    needs_objects: true,
    overrides_namespace: false,
    installs_chart: false,
    updates_crds_folder: false,
    added_labels: &[],
    added_annotations: &["kubectl.kubernetes.io/last-applied-configuration"],
    server_side_advice: "use `kubectl apply --server-side`, which adds no copy",
    managers: &["kubectl", "kubectl-client-side-apply"],
    keeps_patching: false,
    forces_conflicts: false,
    force_advice: "apply with `--force-conflicts`",
    recreate_advice: |_| None,
    sending: |_, _| Sending {
        stores_copy: true,
        is_kubectl_apply: true,
        ..Sending::PLAIN
    },
};

pub(super) const SERVER_SIDE: Profile = Profile {
    added_annotations: &[],
    sending: |_, _| Sending {
        is_server_side: true,
        ..Sending::PLAIN
    },
    ..CLIENT_SIDE
};
