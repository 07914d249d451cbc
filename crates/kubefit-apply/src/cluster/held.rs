//! The objects as the server holds them, which is what policies and comparisons read.

use std::cell::OnceCell;

use kubefit_model::Object;
use kubefit_server::{hold, hold_pod_of};
use kubefit_yaml::Node;

use super::Cluster;
use crate::inventory::{Inventory, Item};

/// For each item, what one release makes of it. Most are never asked for, so each is worked out on first use.
pub(crate) struct HeldObjects(Vec<OnceCell<Box<Held>>>);

struct Held {
    object: Object,
    pod: OnceCell<Option<Object>>,
}

impl HeldObjects {
    pub fn new(inventory: &Inventory<'_>) -> Self {
        Self(inventory.items.iter().map(|_| OnceCell::new()).collect())
    }
}

impl<'a> Cluster<'a> {
    /// The object, decoded and with its defaults.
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
        let Held { object, pod } = self.forms_of(item);
        if item.is_bare_pod() {
            return Some(object);
        }
        pod.get_or_init(|| hold_pod_of(object, self.target))
            .as_ref()
    }

    fn forms_of(&self, item: &Item<'_>) -> &'a Held {
        self.held_objects.0[item.id].get_or_init(|| {
            let object = hold(item.object, self.target, self.inventory.schemas);
            Box::new(Held {
                object,
                pod: OnceCell::new(),
            })
        })
    }
}
