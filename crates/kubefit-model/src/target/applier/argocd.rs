//! How Argo CD sends an object, which depends on its sync options and on whether it is a hook.

use super::request::Sending;
use super::{ApplierOptions, Omission, OnExisting, Profile, helm};
use crate::Object;

const HOOK: &str = "argocd.argoproj.io/hook";
const HOOKS: &[&str] = &[
    "PreSync",
    "Sync",
    "PostSync",
    "SyncFail",
    "PreDelete",
    "PostDelete",
    "Skip",
];

pub(super) const ARGO_CD: Profile = Profile {
    added_labels: &["app.kubernetes.io/instance"],
    added_annotations: &["argocd.argoproj.io/tracking-id"],
    managers: &["argocd-controller"],
    forces_conflicts: true,
    installs_chart: false,
    recreate_advice: |_| {
        Some(
            "Argo CD deletes and recreates it at each sync, at the same cost, with the annotation `argocd.argoproj.io/sync-options: Force=true,Replace=true`",
        )
    },
    server_side_advice: "annotate it with `argocd.argoproj.io/sync-options: ServerSideApply=true`",
    sending,
    ..helm::HELM_3
};

fn sending(object: &Object, options: &ApplierOptions) -> Sending {
    let own = object.annotation_words("argocd.argoproj.io/sync-options");
    let has_own = |option| own.clone().any(|word| word == option);
    let has = |option| has_own(option) || options.sync_options.iter().any(|word| word == option);
    let replaces = has("Replace=true");
    let is_server_side =
        !replaces && has("ServerSideApply=true") && !has_own("ServerSideApply=false");
    let forces = has("Force=true") && !is_server_side;

    let is_recreated = (is_hook(object) && is_deleted_first(object))
        || (replaces && forces && !holds_others(object));
    let on_existing = if is_recreated {
        OnExisting::Recreate
    } else if (forces && !replaces) || is_reconciled_binding(object) {
        OnExisting::RecreateIfRefused
    } else if replaces {
        OnExisting::Replace
    } else {
        OnExisting::Patch
    };
    Sending {
        is_server_side,
        stores_copy: !replaces && !is_server_side,
        generates_name: is_hook(object),
        validates_on_client: !has("Validate=false"),
        tolerates_missing_kind: has("SkipDryRunOnMissingResource=true"),
        on_existing,
        omission: omission(object),
        ..Sending::PLAIN
    }
}

/// A part of a successful sync.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SyncPhase {
    PreSync,
    Sync,
    PostSync,
}

impl SyncPhase {
    /// The first phase that applies the object, if any does.
    pub fn of(object: &Object) -> Option<Self> {
        if !is_hook(object) {
            return Some(Self::Sync);
        }
        let phase = |hook| match hook {
            "PreSync" | "pre-install" | "pre-upgrade" => Some(Self::PreSync),
            "Sync" => Some(Self::Sync),
            "PostSync" | "post-install" | "post-upgrade" => Some(Self::PostSync),
            _ => None,
        };
        hooks(object).into_iter().filter_map(phase).min()
    }
}

fn is_hook(object: &Object) -> bool {
    !object.annotation(HOOK).is_empty()
        || !matches!(object.annotation(helm::HOOK), "" | "crd-install")
}

/// Helm's hooks count where an object has none of Argo CD's. Both are read with their exact case.
fn hooks(object: &Object) -> Vec<&str> {
    let known = |annotation, known: &[&str]| -> Vec<_> {
        object
            .annotation_words(annotation)
            .filter(|hook| known.contains(hook))
            .collect()
    };
    let own = known(HOOK, HOOKS);
    if own.is_empty() {
        known(helm::HOOK, helm::EVENTS)
    } else {
        own
    }
}

fn omission(object: &Object) -> Option<Omission> {
    if SyncPhase::of(object).is_some() {
        return None;
    }
    Some(match hooks(object)[..] {
        ["Skip"] => Omission::Ignored,
        [] if object.annotation(HOOK).is_empty() => Omission::UnknownHook {
            annotation: helm::HOOK,
            known: helm::EVENTS,
        },
        [] => Omission::UnknownHook {
            annotation: HOOK,
            known: HOOKS,
        },
        _ => Omission::OtherOccasion,
    })
}

fn is_deleted_first(hook: &Object) -> bool {
    let mut policies = hook
        .annotation_words("argocd.argoproj.io/hook-delete-policy")
        .chain(hook.annotation_words(helm::DELETE_POLICY))
        .peekable();
    policies.peek().is_none()
        || policies.any(|policy| matches!(policy, "BeforeHookCreation" | "before-hook-creation"))
}

/// Argo CD never deletes these in order to replace them, since all that they hold would go too.
fn holds_others(object: &Object) -> bool {
    object.is("", "Namespace") || object.is("apiextensions.k8s.io", "CustomResourceDefinition")
}

/// `kubectl auth reconcile` runs first, and recreates a binding whose `roleRef` has changed.
fn is_reconciled_binding(object: &Object) -> bool {
    object.api_version() == "rbac.authorization.k8s.io/v1" && object.kind().ends_with("Binding")
}
