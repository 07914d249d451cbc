//! How a Flux Kustomization sends an object.

use kubefit_yaml::Node;

use super::request::Sending;
use super::{ApplierOptions, Omission, OnExisting, Profile, Reader, helm};
use crate::Object;

pub(super) const FLUX: Profile = Profile {
    reader: Reader::Kustomize,
    overrides_namespace: true,
    added_labels: &[
        "kustomize.toolkit.fluxcd.io/name",
        "kustomize.toolkit.fluxcd.io/namespace",
    ],
    added_annotations: &[],
    managers: &[
        "kustomize-controller",
        "kubectl",
        "kubectl-client-side-apply",
    ],
    forces_conflicts: true,
    installs_chart: false,
    recreate_advice: |_| {
        Some(
            "Flux deletes and recreates it by itself, at the same cost, with the annotation `kustomize.toolkit.fluxcd.io/force: enabled`",
        )
    },
    sending,
    ..helm::HELM_3
};

fn sending(object: &Object, options: &ApplierOptions) -> Sending {
    // Flux looks for its settings among both the labels and the annotations.
    let is_set = |key, value| {
        ["labels", "annotations"].iter().any(|map| {
            object
                .text_at(&["metadata", map, key])
                .eq_ignore_ascii_case(value)
        })
    };
    let on_existing = if is_set("kustomize.toolkit.fluxcd.io/ssa", "IfNotPresent") {
        OnExisting::Leave
    } else if options.force || is_set("kustomize.toolkit.fluxcd.io/force", "enabled") {
        OnExisting::RecreateIfRefused
    } else {
        OnExisting::Patch
    };
    let is_ignored = is_local_config(object)
        || is_set("kustomize.toolkit.fluxcd.io/ssa", "Ignore")
        || is_set("kustomize.toolkit.fluxcd.io/reconcile", "disabled");
    Sending {
        is_server_side: true,
        validates_on_client: false,
        converts_to_go_type: is_converted(object),
        substitutes_variables: !is_set("kustomize.toolkit.fluxcd.io/substitute", "disabled"),
        on_existing,
        omission: is_ignored.then_some(Omission::Ignored),
        ..Sending::PLAIN
    }
}

/// kustomize leaves such an object out of its output.
fn is_local_config(object: &Object) -> bool {
    let path = [
        "metadata",
        "annotations",
        "config.kubernetes.io/local-config",
    ];
    object
        .root()
        .at(&path)
        .and_then(Node::as_str)
        .is_some_and(|value| value != "false")
}

/// Flux converts the kinds that client-go has, except for roles.
fn is_converted(object: &Object) -> bool {
    let is_role =
        object.api_version() == "rbac.authorization.k8s.io/v1" && object.kind().ends_with("Role");
    object.built_in.is_some()
        && !is_role
        && !matches!(
            object.group(),
            "apiextensions.k8s.io" | "apiregistration.k8s.io"
        )
}
