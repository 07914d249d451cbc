//! A Flux Kustomization: definitions, then classes, then the rest, with a wait after the first two stages.

use kubefit_model::{Sort, Target};

use super::{Hurdle, Program, Remedy, SecondCopy, Step, apply_then_await, rank};
use crate::inventory::{Inventory, Item};

const KIND_ORDER: &str = "CustomResourceDefinition Namespace ClusterRole ClusterRoleBinding ResourceQuota ServiceAccount \
    Role RoleBinding ConfigMap Secret Service LimitRange Deployment StatefulSet CronJob PodDisruptionBudget";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Definitions,
    Classes,
    Rest,
}

pub(super) struct Flux<'a> {
    pub inventory: &'a Inventory<'a>,
    pub target: &'a Target<'a>,
}

impl<'a> Program<'a> for Flux<'a> {
    fn steps(&self) -> Vec<Step> {
        let mut items: Vec<_> = self.inventory.input().iter().collect();
        items.retain(|item| self.target.request(item.object).omission().is_none());
        items.sort_on(|item| {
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

    fn remedy(&self, _item: &Item<'_>, hurdle: Hurdle, needed: &Item<'_>) -> Remedy {
        Remedy::advice(format!(
            "move this object to a Kustomization that `dependsOn` the one with {}, and set \
             `wait: true` on that one; if the object is live already, first annotate it \
             `kustomize.toolkit.fluxcd.io/prune: disabled`, or Flux may delete it",
            hurdle.label(needed)
        ))
    }

    fn dry_runs_first(&self) -> bool {
        true
    }

    fn removes_placeholder_certificate(&self) -> bool {
        true
    }

    fn has_default_namespace(&self) -> bool {
        false
    }

    fn second_copy(&self, _item: &Item<'_>, _first: &Item<'_>) -> SecondCopy {
        SecondCopy::Refused("Flux refuses to build the Kustomization")
    }
}

fn stage(item: &Item<'_>) -> Stage {
    match item.identity.kind {
        "CustomResourceDefinition" | "Namespace" | "ClusterRole" => Stage::Definitions,
        kind if kind.ends_with("Class") => Stage::Classes,
        _ => Stage::Rest,
    }
}
