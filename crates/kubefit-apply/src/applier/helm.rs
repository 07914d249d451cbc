//! `helm install`, read from the output of `helm template --include-crds` or from a chart's plain files.

use kubefit_model::HelmSources;

use super::{Hurdle, Program, Remedy, SecondCopy, Step, apply_then_await, listed_in, rank};
use crate::inventory::{Inventory, Item};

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
    major: Major,
    /// For each object of the input, whether it comes from the chart's `crds/`.
    in_crds_folder: Vec<bool>,
}

impl<'a> Helm<'a> {
    pub fn new(inventory: &'a Inventory<'a>, major: Major) -> Self {
        let mut in_crds_folder = Vec::new();
        for items in inventory
            .input()
            .chunk_by(|a, b| a.object.file == b.object.file)
        {
            let file = inventory.file_of(&items[0]);
            let sources = HelmSources::new(&file.text);
            in_crds_folder.extend(items.iter().map(|item| {
                let path = sources.at(item.root().span()).unwrap_or(&file.name);
                HelmSources::is_in_crds_folder(path)
            }));
        }
        Self {
            inventory,
            major,
            in_crds_folder,
        }
    }

    fn is_in_crds_folder(&self, item: &Item<'_>) -> bool {
        !item.is_installed && self.in_crds_folder[item.id]
    }
}

impl Program for Helm<'_> {
    fn steps(&self) -> Vec<Step> {
        let (crds, mut templates): (Vec<_>, Vec<_>) = self
            .inventory
            .input()
            .iter()
            .partition(|item| self.is_in_crds_folder(item));
        templates.sort_by_cached_key(|item| {
            (
                kind_rank(item.identity.kind, self.major),
                item.identity.kind,
            )
        });
        let (hooks, plain): (Vec<_>, Vec<_>) = templates
            .into_iter()
            .partition(|item| events(item).next().is_some());

        let mut steps = Vec::new();
        apply_then_await(&mut steps, &crds, |item| item.is_crd());
        run_hooks(&mut steps, &hooks, |item| {
            events(item).any(|event| event == "pre-install")
        });
        // Under Helm 3 a CRD among the templates is established in time for the later hooks. It is too
        // late for the other templates, whose kinds were all looked up at the start.
        apply_then_await(&mut steps, &plain, |item| {
            item.is_crd() && self.major == Major::Three
        });
        run_hooks(&mut steps, &hooks, is_post_install_hook);
        steps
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
        is_post_install_hook(item) && !is_post_install_hook(awaited)
    }

    fn option_to_create_namespace(&self) -> Option<&'static str> {
        Some("`--create-namespace`")
    }

    fn second_copy(&self, item: &Item<'_>, first: &Item<'_>) -> SecondCopy {
        // Helm deletes a hook before it creates it again, and subcharts often bring the same CRD.
        if events(item).next().is_some() || self.is_in_crds_folder(item) {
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

pub(super) fn events<'a>(item: &Item<'a>) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
    listed_in(item, "helm.sh/hook")
}

pub(super) fn weight(item: &Item<'_>) -> i64 {
    item.annotation("helm.sh/hook-weight").parse().unwrap_or(0)
}

fn is_post_install_hook(item: &Item<'_>) -> bool {
    events(item).any(|event| event == "post-install")
        && !events(item).any(|event| event == "pre-install")
}

/// Hooks run one at a time, and Helm waits for a Job or Pod to finish.
fn run_hooks(steps: &mut Vec<Step>, hooks: &[&Item<'_>], is_due: impl Fn(&Item<'_>) -> bool) {
    let mut due: Vec<_> = hooks.iter().copied().filter(|hook| is_due(hook)).collect();
    due.sort_by_key(|hook| (weight(hook), hook.identity.name));
    for hook in due {
        apply_then_await(steps, &[hook], |hook| {
            hook.is_bare_pod() || hook.is("batch", "Job")
        });
    }
}
