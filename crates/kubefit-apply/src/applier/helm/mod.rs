//! `helm install` and `helm upgrade`, read from the output of `helm template --include-crds` or from a chart's plain files.

mod objections;
mod release_size;
mod upgrade;

use kubefit_model::{Finding, HelmHook, Settings, Sort};

use super::{Hurdle, Program, Remedy, SecondCopy, Step, apply_then_await, rank};
use crate::inventory::{Inventory, Item};

pub(crate) use self::objections::HELM_REFUSES;

/// Argo CD shares this order from `Namespace` on.
pub(super) const KIND_ORDER: &str = "Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleBinding Role RoleBinding Service DaemonSet Pod \
    ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress \
    APIService";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Major {
    Three,
    Four,
}

pub(super) struct Helm<'a> {
    inventory: &'a Inventory<'a>,
    settings: &'a Settings,
    major: Major,
}

impl<'a> Helm<'a> {
    pub fn new(inventory: &'a Inventory<'a>, settings: &'a Settings, major: Major) -> Self {
        Self {
            inventory,
            settings,
            major,
        }
    }

    fn is_in_crds_folder(&self, item: &Item<'_>) -> bool {
        self.inventory.chart.is_in_crds_folder(item)
    }

    /// The events of the hooks that run before and after the templates are applied.
    fn events(&self) -> [&'static str; 2] {
        if self.inventory.chart.is_upgrade {
            ["pre-upgrade", "post-upgrade"]
        } else {
            ["pre-install", "post-install"]
        }
    }

    fn runs_last(&self, item: &Item<'_>) -> bool {
        let [before, after] = self.events();
        runs_on(item, after) && !runs_on(item, before)
    }
}

impl<'a> Program<'a> for Helm<'a> {
    fn steps(&self) -> Vec<Step> {
        let (mut crds, mut templates): (Vec<_>, Vec<_>) = self
            .inventory
            .input()
            .iter()
            .partition(|item| self.is_in_crds_folder(item));
        let chart = &self.inventory.chart;
        crds.retain(|item| !chart.is_upgrade && !chart.leaves_alone(self.inventory, item));
        templates.sort_on(|item| {
            // Helm sorts documents, so the items of a `List` go where an unknown kind would.
            let kind = item.object.document_kind();
            (kind_rank(kind, self.major), kind)
        });
        let (hooks, plain): (Vec<_>, Vec<_>) =
            templates.into_iter().partition(|item| is_hook(item));

        let mut steps = Vec::new();
        apply_then_await(&mut steps, &crds, |item| item.is_crd());
        run_hooks(&mut steps, &hooks, |item| runs_on(item, self.events()[0]));
        // Under Helm 3 a CRD among the templates is established in time for the later hooks. It is too
        // late for the other templates, whose kinds were all looked up at the start.
        apply_then_await(&mut steps, &plain, |item| {
            item.is_crd() && self.major == Major::Three
        });
        run_hooks(&mut steps, &hooks, |item| self.runs_last(item));
        steps
    }

    fn check_bundle(&self) -> Vec<Finding> {
        self.check_release_size()
            .into_iter()
            .chain(self.check_crds_folder())
            .collect()
    }

    fn objection(&self, item: &Item<'_>) -> Option<Finding> {
        let finding = self
            .own_namespace(item)
            .or_else(|| self.name_beside_prefix(item))
            .or_else(|| self.clash_with_installed(item))?;
        Some(Finding {
            object: Some(item.id),
            ..finding
        })
    }

    fn remedy(&self, _item: &Item<'_>, hurdle: Hurdle, needed: &Item<'_>) -> Remedy {
        let label = hurdle.label(needed);
        let advice = match hurdle {
            Hurdle::Exists => format!(
                "make {label} a `pre-install` hook, with a lower `helm.sh/hook-weight` than any \
                 hook that needs it"
            ),
            Hurdle::Established => format!(
                "move {label} to the chart's `crds/` folder (and render with `--include-crds`), \
                 or make this object a `post-install` hook and install with `--wait`"
            ),
            Hurdle::Running => format!(
                "make this object a `post-install` hook and install with `--wait`, so that \
                 {label} is ready first, or move it to a later release"
            ),
        };
        Remedy::advice(format!(
            "{advice}; beware that Helm deletes a hook, with all that it holds, before it runs it \
             again, and that an upgrade deletes what has left the release unless it is annotated \
             `helm.sh/resource-policy: keep`"
        ))
    }

    /// With `--wait`, the templates are ready before the `post-install` hooks run.
    fn may_wait_between(&self, awaited: &Item<'_>, item: &Item<'_>) -> bool {
        self.runs_last(item) && !self.runs_last(awaited)
    }

    fn option_to_create_namespace(&self) -> Option<&'static str> {
        Some("`--create-namespace`")
    }

    fn second_copy(&self, item: &Item<'_>, first: &Item<'_>) -> SecondCopy {
        // Helm deletes a hook before it creates it again, and subcharts often bring the same CRD.
        if is_hook(item) || self.is_in_crds_folder(item) {
            SecondCopy::Harmless
        } else if self.is_in_crds_folder(first) {
            SecondCopy::Refused("Helm does not take over what `crds/` created")
        } else if self.major == Major::Three {
            SecondCopy::Refused("Helm fails because it exists already")
        } else {
            SecondCopy::Updates
        }
    }
}

fn kind_rank(kind: &str, major: Major) -> Option<usize> {
    match kind {
        "PriorityClass" => None,
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration"
            if major == Major::Four =>
        {
            Some(KIND_ORDER.len())
        }
        _ => Some(rank(KIND_ORDER, kind)),
    }
}

fn is_hook(item: &Item<'_>) -> bool {
    HelmHook::of(item.object).is_some()
}

fn runs_on(item: &Item<'_>, event: &str) -> bool {
    HelmHook::of(item.object).is_some_and(|hook| hook.runs_on(event))
}

pub(super) fn weight(item: &Item<'_>) -> i64 {
    item.annotation("helm.sh/hook-weight").parse().unwrap_or(0)
}

/// Hooks run one at a time, and Helm waits for a Job or Pod to finish.
fn run_hooks(steps: &mut Vec<Step>, hooks: &[&Item<'_>], is_due: impl Fn(&Item<'_>) -> bool) {
    let mut due: Vec<_> = hooks.iter().copied().filter(|hook| is_due(hook)).collect();
    due.sort_on(|hook| (weight(hook), hook.identity.name));
    for hook in due {
        apply_then_await(steps, &[hook], |hook| {
            hook.is_bare_pod() || hook.is("batch", "Job")
        });
    }
}
