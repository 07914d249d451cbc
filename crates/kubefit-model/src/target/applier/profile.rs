//! What each program does, as one value for each.

use crate::Object;

/// What one program does with any input.
pub struct Profile {
    /// It gives up on a file at the first document that it cannot read.
    pub stops_at_broken_document: bool,
    /// It fails on input that holds no object.
    pub needs_objects: bool,
    /// The keys of the labels that it adds to each object.
    pub added_labels: &'static [&'static str],
    /// The keys of the annotations that it adds to each object.
    pub added_annotations: &'static [&'static str],
    /// How to send an object without a copy of it in an annotation.
    pub server_side_advice: &'static str,
    /// How it sends an object, which the object's annotations may change.
    pub(super) sending: fn(&Object) -> Sending,
}

/// How one object is sent. [`Request`](super::Request) explains the fields.
#[derive(Clone, Copy)]
pub(super) struct Sending {
    pub is_server_side: bool,
    pub stores_copy: bool,
    pub generates_name: bool,
    pub validates_on_client: bool,
    /// It goes through the client-side `kubectl apply` of the server's own release, which asks for
    /// strict validation and has its own ways with null values.
    pub is_kubectl_apply: bool,
}

const CLIENT_SIDE: Sending = Sending {
    is_server_side: false,
    stores_copy: false,
    generates_name: false,
    validates_on_client: true,
    is_kubectl_apply: false,
};

const SERVER_SIDE: Sending = Sending {
    is_server_side: true,
    ..CLIENT_SIDE
};

pub(super) const KUBECTL: Profile = Profile {
    stops_at_broken_document: true,
    needs_objects: true,
    added_labels: &[],
    added_annotations: &["kubectl.kubernetes.io/last-applied-configuration"],
    server_side_advice: "use `kubectl apply --server-side`, which adds no copy",
    sending: |_| Sending {
        stores_copy: true,
        is_kubectl_apply: true,
        ..CLIENT_SIDE
    },
};

pub(super) const KUBECTL_SERVER_SIDE: Profile = Profile {
    added_annotations: &[],
    sending: |_| SERVER_SIDE,
    ..KUBECTL
};

pub(super) const HELM_3: Profile = Profile {
    stops_at_broken_document: false,
    needs_objects: false,
    added_labels: &["app.kubernetes.io/managed-by"],
    added_annotations: &[
        "meta.helm.sh/release-name",
        "meta.helm.sh/release-namespace",
    ],
    sending: |_| Sending {
        generates_name: true,
        ..CLIENT_SIDE
    },
    ..KUBECTL
};

pub(super) const HELM_4: Profile = Profile {
    sending: |_| SERVER_SIDE,
    ..HELM_3
};

pub(super) const ARGO_CD: Profile = Profile {
    added_labels: &["app.kubernetes.io/instance"],
    added_annotations: &["argocd.argoproj.io/tracking-id"],
    server_side_advice: "annotate it with `argocd.argoproj.io/sync-options: ServerSideApply=true`",
    sending: |object| Sending {
        stores_copy: !object
            .text_at(&["metadata", "annotations", "argocd.argoproj.io/sync-options"])
            .split(',')
            .any(|option| matches!(option.trim(), "ServerSideApply=true" | "Replace=true")),
        generates_name: true,
        validates_on_client: false,
        ..CLIENT_SIDE
    },
    ..HELM_3
};

pub(super) const FLUX: Profile = Profile {
    added_labels: &[
        "kustomize.toolkit.fluxcd.io/name",
        "kustomize.toolkit.fluxcd.io/namespace",
    ],
    added_annotations: &[],
    sending: |_| Sending {
        validates_on_client: false,
        ..SERVER_SIDE
    },
    ..HELM_3
};
