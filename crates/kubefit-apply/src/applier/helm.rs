//! `helm install`, read from the output of `helm template --include-crds` or from a chart's plain files.

use kubefit_model::Applier;

use super::{Step, apply_then_await, listed_in, rank, sort_by_cached_key};
use crate::inventory::{Inventory, Item};

/// Argo CD shares this order from `Namespace` on.
pub(super) const KIND_ORDER: &str = "Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy \
    PodDisruptionBudget ServiceAccount Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim \
    CustomResourceDefinition ClusterRole ClusterRoleBinding Role RoleBinding Service DaemonSet Pod \
    ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress \
    APIService";

pub(super) fn steps(inventory: &Inventory<'_>, applier: Applier) -> Vec<Step> {
    let in_crds_folder = in_crds_folder(inventory);
    let (crds, mut templates): (Vec<_>, Vec<_>) = inventory
        .input()
        .iter()
        .partition(|item| in_crds_folder[item.id]);
    sort_by_cached_key(&mut templates, |item| {
        (kind_rank(item.identity.kind, applier), item.identity.kind)
    });
    let (hooks, plain): (Vec<_>, Vec<_>) = templates
        .into_iter()
        .partition(|item| events(item).next().is_some());

    let mut steps = Vec::new();
    apply_then_await(&mut steps, &crds, |item| item.is_crd());
    run_hooks(&mut steps, &hooks, |item| {
        events(item).any(|event| event == "pre-install")
    });
    // Helm 3 knows these kinds in time for its later hooks, but it has looked up those of the templates by now.
    apply_then_await(&mut steps, &plain, |item| {
        item.is_crd() && applier == Applier::Helm3
    });
    run_hooks(&mut steps, &hooks, is_post_install_hook);
    steps
}

fn kind_rank(kind: &str, applier: Applier) -> Option<usize> {
    match kind {
        "PriorityClass" => None,
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration"
            if applier == Applier::Helm4 =>
        {
            Some(KIND_ORDER.len())
        }
        _ => Some(rank(KIND_ORDER, kind)),
    }
}

/// For each object of the input, whether it comes from the chart's `crds/`.
pub(crate) fn in_crds_folder(inventory: &Inventory<'_>) -> Vec<bool> {
    origins(inventory)
        .into_iter()
        .map(is_in_crds_folder)
        .collect()
}

/// Each object's path in its chart: the last `# Source:` comment before it, or else its file's name.
fn origins<'a>(inventory: &Inventory<'a>) -> Vec<&'a str> {
    let mut origins = Vec::new();
    for items in inventory
        .input()
        .chunk_by(|a, b| a.object.file == b.object.file)
    {
        let file = inventory.file_of(&items[0]);
        let (mut origin, mut read_to) = (file.name.as_str(), 0);
        for item in items {
            let span = item.root().span().range();
            let between = file.text.get(read_to..span.start).unwrap_or_default();
            origin = between
                .lines()
                .rev()
                .find_map(|line| line.strip_prefix("# Source: "))
                .unwrap_or(origin);
            origins.push(origin);
            read_to = span.end;
        }
    }
    origins
}

fn is_in_crds_folder(path: &str) -> bool {
    let folders = || path.split(['/', '\\']);
    folders().any(|folder| folder == "crds") && !folders().any(|folder| folder == "templates")
}

pub(super) fn events<'a>(item: &Item<'a>) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
    listed_in(item, "helm.sh/hook")
}

pub(super) fn weight(item: &Item<'_>) -> i64 {
    item.annotation("helm.sh/hook-weight").parse().unwrap_or(0)
}

pub(crate) fn is_post_install_hook(item: &Item<'_>) -> bool {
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
