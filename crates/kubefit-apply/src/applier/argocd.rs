//! An Argo CD sync: by phase, wave, kind and name, waiting for each wave to be healthy.

use kubefit_model::{Edits, edit};

use super::{Step, helm, listed_in, rank, sort_by_cached_key};
use crate::inventory::{Identity, Inventory, Item};

const WAVE_ANNOTATION: &str = "argocd.argoproj.io/sync-wave";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    PreSync,
    Sync,
    PostSync,
}

pub(super) fn steps(inventory: &Inventory<'_>, mut items: Vec<&Item<'_>>) -> Vec<Step> {
    let mut turns: Vec<_> = items
        .iter()
        .map(|item| Some((phase(item)?, wave(item))))
        .collect();
    items.retain(|item| turns[item.id].is_some());
    // A Namespace or CRD is moved up to the first object that needs it.
    for item in &items {
        let namespaces = inventory
            .copies(Identity::of_namespace(item.identity.namespace))
            .map(|namespace| namespace.id);
        for needed in namespaces.chain(
            inventory
                .definitions(item.identity.group, item.identity.kind)
                .iter()
                .copied(),
        ) {
            if needed < turns.len() {
                turns[needed] = turns[needed].min(turns[item.id]);
            }
        }
    }
    sort_by_cached_key(&mut items, |item| {
        (
            turns[item.id],
            rank(helm::KIND_ORDER, item.identity.kind),
            item.identity.name,
        )
    });

    let mut steps = Vec::new();
    for wave in items.chunk_by(|a, b| turns[a.id] == turns[b.id]) {
        for item in wave {
            steps.push(Step::Apply(item.id));
            steps.extend(item.is_crd().then_some(Step::Await(item.id)));
        }
        // Argo CD counts a CronJob as healthy without a run.
        steps.extend(
            wave.iter()
                .filter(|item| !item.is("batch", "CronJob"))
                .map(|item| Step::Await(item.id)),
        );
    }
    steps
}

/// A fix that puts `item` in the wave after that of `needed`. Waves do not reach across phases.
pub(super) fn delay(item: &Item<'_>, needed: &Item<'_>) -> Option<(String, Edits)> {
    let later = wave(needed)
        .checked_add(1)
        .filter(|later| phase(item) == phase(needed) && *later > wave(item))?;
    let title = format!(
        "put {} in sync wave {later}, after {}",
        item.label(),
        needed.label()
    );
    Some((
        title,
        edit::annotate(item.object, WAVE_ANNOTATION, &later.to_string()),
    ))
}

/// The first phase of a successful sync that applies the object, if any does. Helm's hooks count as Argo CD's.
fn phase(item: &Item<'_>) -> Option<Phase> {
    let own = listed_in(item, "argocd.argoproj.io/hook");
    let hooks: Vec<_> = if own.clone().next().is_some() {
        own.collect()
    } else {
        helm::events(item).collect()
    };
    let phase = |hook: &&str| match *hook {
        "PreSync" | "pre-install" | "pre-upgrade" => Some(Phase::PreSync),
        "Sync" | "crd-install" => Some(Phase::Sync),
        "PostSync" | "post-install" | "post-upgrade" => Some(Phase::PostSync),
        _ => None,
    };
    if hooks.is_empty() {
        Some(Phase::Sync)
    } else {
        hooks.iter().filter_map(phase).min()
    }
}

fn wave(item: &Item<'_>) -> i64 {
    item.annotation(WAVE_ANNOTATION)
        .parse()
        .unwrap_or_else(|_| helm::weight(item))
}
