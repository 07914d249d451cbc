//! A Flux Kustomization: definitions, then classes, then the rest, with a wait after the first two stages.

use super::{Step, apply_then_await, rank, sort_by_cached_key};
use crate::inventory::Item;

const KIND_ORDER: &str = "CustomResourceDefinition Namespace ClusterRole ClusterRoleBinding ResourceQuota ServiceAccount \
    Role RoleBinding ConfigMap Secret Service LimitRange Deployment StatefulSet CronJob PodDisruptionBudget";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Definitions,
    Classes,
    Rest,
}

pub(super) fn steps(mut items: Vec<&Item<'_>>) -> Vec<Step> {
    sort_by_cached_key(&mut items, |item| {
        let id = item.identity;
        let is_webhook = id.kind.ends_with("WebhookConfiguration");
        (
            stage(item),
            is_webhook,
            rank(KIND_ORDER, id.kind),
            id.group,
            id.kind,
            id.namespace,
            id.name,
        )
    });
    let mut steps = Vec::new();
    for batch in items.chunk_by(|a, b| stage(a) == stage(b)) {
        apply_then_await(&mut steps, batch, |item| stage(item) != Stage::Rest);
    }
    steps
}

fn stage(item: &Item<'_>) -> Stage {
    match item.identity.kind {
        "CustomResourceDefinition" | "Namespace" | "ClusterRole" => Stage::Definitions,
        kind if kind.ends_with("Class") => Stage::Classes,
        _ => Stage::Rest,
    }
}
