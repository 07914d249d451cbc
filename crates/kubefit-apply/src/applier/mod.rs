//! The order in which each program sends a bundle to the server, and what it waits for on the way.

mod argocd;
mod flux;
mod helm;
mod remedy;

pub(crate) use self::helm::{in_crds_folder, is_post_install_hook};
pub(crate) use self::remedy::{Hurdle, Remedy};
use kubefit_model::{Applier, Settings};

use super::inventory::{Inventory, Item, ItemId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Apply(ItemId),
    /// Waits until the object is ready, if it was created.
    Await(ItemId),
}

pub(crate) fn steps(inventory: &Inventory<'_>, settings: &Settings) -> Vec<Step> {
    let items: Vec<_> = inventory.input().iter().collect();
    match settings.applier {
        Applier::Kubectl | Applier::KubectlServerSide => kubectl(&items, settings.each_file),
        Applier::Helm3 | Applier::Helm4 => helm::steps(inventory, settings.applier),
        Applier::Argocd => argocd::steps(inventory, items),
        Applier::Flux => flux::steps(items),
    }
}

/// kubectl keeps the order of its input and waits for nothing. It looks up every kind before it applies anything.
fn kubectl(items: &[&Item<'_>], each_file: bool) -> Vec<Step> {
    let mut steps = Vec::with_capacity(items.len());
    for command in items.chunk_by(|a, b| !each_file || a.object.file == b.object.file) {
        apply_then_await(&mut steps, command, |item| each_file && item.is_crd());
    }
    steps
}

fn apply_then_await(
    steps: &mut Vec<Step>,
    items: &[&Item<'_>],
    is_awaited: impl Fn(&Item<'_>) -> bool,
) {
    steps.extend(items.iter().map(|item| Step::Apply(item.id)));
    steps.extend(
        items
            .iter()
            .filter(|item| is_awaited(item))
            .map(|item| Step::Await(item.id)),
    );
}

fn sort_by_cached_key<'a, 'b, K: Ord>(
    items: &mut Vec<&'a Item<'b>>,
    key: impl Fn(&'a Item<'b>) -> K,
) {
    let mut keyed: Vec<_> = items.drain(..).map(|item| (key(item), item)).collect();
    keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
    items.extend(keyed.into_iter().map(|(_, item)| item));
}

/// A kind's place in a space-separated list. Unlisted kinds tie at the end.
fn rank(order: &str, kind: &str) -> usize {
    order
        .split(' ')
        .position(|listed| listed == kind)
        .unwrap_or(usize::MAX)
}

/// The entries of a comma-separated annotation.
fn listed_in<'a>(
    item: &Item<'a>,
    annotation: &str,
) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
    item.annotation(annotation)
        .split(',')
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}

/// Argo CD goes on without a kind that it does not know, and retries, if the object asks for that.
pub(crate) fn tolerates_missing_kind(applier: Applier, item: &Item<'_>) -> bool {
    let mut options = listed_in(item, "argocd.argoproj.io/sync-options");
    applier == Applier::Argocd && options.any(|option| option == "SkipDryRunOnMissingResource=true")
}
