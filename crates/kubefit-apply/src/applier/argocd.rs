//! An Argo CD sync: by phase, wave, kind and name, waiting for each wave to be healthy.

use std::cell::OnceCell;

use foldhash::HashSet;
use kubefit_model::{Sort, SyncPhase, edit};

use super::{Fix, Hurdle, Program, Remedy, Step, helm, rank};
use crate::inventory::{Identity, Inventory, Item, ItemId, startup};

const WAVE_ANNOTATION: &str = "argocd.argoproj.io/sync-wave";

pub(super) struct ArgoCd<'a> {
    inventory: &'a Inventory<'a>,
    /// The first copies of what a webhook's backend cannot come up without.
    backend_needs: OnceCell<HashSet<ItemId>>,
}

impl<'a> ArgoCd<'a> {
    pub fn new(inventory: &'a Inventory<'a>) -> Self {
        Self {
            inventory,
            backend_needs: OnceCell::new(),
        }
    }
}

impl<'a> Program<'a> for ArgoCd<'a> {
    fn steps(&self) -> Vec<Step> {
        let inventory = self.inventory;
        let mut items: Vec<_> = inventory.input().iter().collect();
        let mut turns: Vec<_> = items
            .iter()
            .map(|item| Some((SyncPhase::of(item.object)?, wave(item))))
            .collect();
        items.retain(|item| turns[item.id].is_some() && item.is_last_copy());
        // A Namespace or CRD is moved up to the first object that needs it.
        for item in &items {
            let namespaces = inventory
                .copies(Identity::of_namespace(item.identity.namespace))
                .map(|namespace| namespace.id);
            for needed in namespaces.chain(
                inventory
                    .definitions(item.identity.group, item.identity.kind)
                    .map(|crd| crd.id),
            ) {
                if needed < turns.len() {
                    turns[needed] = turns[needed].min(turns[item.id]);
                }
            }
        }
        items.sort_on(|item| {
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

    fn remedy(&self, item: &Item<'_>, hurdle: Hurdle, needed: &Item<'_>) -> Remedy {
        let is_fixable = !matches!(hurdle, Hurdle::Running) || self.can_delay(item);
        Remedy::advice(format!(
            "give this object a higher `{WAVE_ANNOTATION}` than {}",
            hurdle.label(needed)
        ))
        .with_fix(is_fixable.then(|| self.delay(item, needed)).flatten())
    }

    /// Puts `item` in the wave after that of `needed`. Waves do not reach across phases.
    fn delay(&self, item: &Item<'_>, needed: &Item<'_>) -> Option<Fix> {
        let later = wave(needed).checked_add(1).filter(|later| {
            SyncPhase::of(item.object) == SyncPhase::of(needed.object) && *later > wave(item)
        })?;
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

    fn can_delay(&self, item: &Item<'_>) -> bool {
        let needs = self
            .backend_needs
            .get_or_init(|| startup::needed_by_backends(self.inventory));
        !needs.contains(&item.first_copy)
    }

    fn dropped_copy(&self, item: &Item<'_>) -> Option<&'a Item<'a>> {
        let mut copies = self.inventory.copies(item.identity);
        copies.find(|copy| !copy.is_installed && copy.id != item.id)
    }

    fn option_to_create_namespace(&self) -> Option<&'static str> {
        Some("the sync option `CreateNamespace=true`")
    }
}

fn wave(item: &Item<'_>) -> i64 {
    item.annotation(WAVE_ANNOTATION)
        .parse()
        .unwrap_or_else(|_| helm::weight(item))
}
