//! The objects as the server holds them, which is what policies and comparisons read.

use std::cell::OnceCell;

use kubefit_model::Object;
use kubefit_server::{hold, hold_pod_of};
use kubefit_yaml::Node;

use super::Cluster;
use crate::inventory::{FIRST_INSTALLED, Inventory, Item};
use crate::merge::{Existing, Outcome};

/// For each item, what one release makes of it. Most are never asked for, so each is worked out on first use.
pub(crate) struct HeldObjects {
    input: Vec<Slot>,
    /// In pages, so that a small input does not pay for all that is installed.
    installed: Vec<OnceCell<Box<[Slot; PAGE]>>>,
}

type Slot = OnceCell<Box<Held>>;

const PAGE: usize = 512;

struct Held {
    object: Object,
    pod: OnceCell<Option<Object>>,
    /// How it fares as an update, if it is one.
    update: Option<Outcome>,
}

impl HeldObjects {
    pub fn new(inventory: &Inventory<'_>) -> Self {
        let pages = 0..inventory.installed_count().div_ceil(PAGE);
        Self {
            input: inventory.input().iter().map(|_| OnceCell::new()).collect(),
            installed: pages.map(|_| OnceCell::new()).collect(),
        }
    }

    fn slot(&self, item: &Item<'_>) -> &Slot {
        let Some(index) = item.id.checked_sub(FIRST_INSTALLED) else {
            return &self.input[item.id];
        };
        let blank = || Box::new([const { OnceCell::new() }; PAGE]);
        &self.installed[index / PAGE].get_or_init(blank)[index % PAGE]
    }
}

impl<'a> Cluster<'a> {
    /// The object, merged with the one that it updates, decoded and with its defaults.
    pub fn held(&self, item: &Item<'_>) -> &'a Object {
        &self.forms_of(item).object
    }

    /// The `spec` of [`Cluster::held`], or the object if it has none.
    pub fn held_spec(&self, item: &Item<'_>) -> Node<'a> {
        let root = self.held(item).root();
        root.get("spec").unwrap_or(root)
    }

    /// A Pod itself, or the one that a workload's controller makes.
    pub fn held_pod(&self, item: &Item<'_>) -> Option<&'a Object> {
        item.pod?;
        let Held { object, pod, .. } = self.forms_of(item);
        if item.is_bare_pod() {
            return Some(object);
        }
        pod.get_or_init(|| hold_pod_of(object, self.target))
            .as_ref()
    }

    pub fn update_of(&self, item: &Item<'_>) -> Option<&'a Outcome> {
        self.forms_of(item).update.as_ref()
    }

    /// Client-side apply sends no request for an object that it would not change.
    pub fn is_never_sent(&self, item: &Item<'_>) -> bool {
        let Some(old) = self
            .previous(item)
            .filter(|_| !self.target.request(item.object).is_server_side())
        else {
            return false;
        };
        let (new, old) = (self.held(item).root(), self.held(old).root());
        let is_same = |name| {
            new.get(name)
                .zip(old.get(name))
                .is_some_and(|(new, old)| new.equals(old))
        };
        new.entries()
            .chain(old.entries())
            .all(|entry| entry.name == "status" || is_same(entry.name))
    }

    fn forms_of(&self, item: &Item<'_>) -> &'a Held {
        self.held_objects.slot(item).get_or_init(|| {
            let update = self
                .inventory
                .existing(item.id)
                .or_else(|| self.earlier_copy(item));
            let update = update
                .map(|existing| existing.apply(item.object, self.target, self.inventory.schemas));
            let updated = update.as_ref().and_then(|update| update.held.clone());
            let object =
                updated.unwrap_or_else(|| hold(item.object, self.target, self.inventory.schemas));
            Box::new(Held {
                object,
                pod: OnceCell::new(),
                update,
            })
        })
    }

    /// The manifest of the input that this one follows, for the same object.
    fn earlier_copy(&self, item: &Item<'_>) -> Option<Existing<'a>> {
        let earlier = self
            .previous(item)
            .filter(|earlier| earlier.id != item.id && !item.is_installed)?
            .object;
        Some(Existing {
            live: earlier,
            previous: Some(earlier),
        })
    }
}
