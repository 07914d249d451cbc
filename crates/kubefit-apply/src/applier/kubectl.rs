//! `kubectl apply`, which keeps the order of its input and waits for nothing.

use std::cell::RefCell;

use foldhash::HashMap;
use kubefit_model::{Settings, edit};

use super::{Fix, Hurdle, Program, Remedy, Step, apply_then_await};
use crate::inventory::{Inventory, Item, ItemId};

pub(super) struct Kubectl<'a> {
    inventory: &'a Inventory<'a>,
    each_file: bool,
    /// For each object that came too late, the first one that needed it.
    first_waiters: RefCell<HashMap<ItemId, ItemId>>,
}

impl<'a> Kubectl<'a> {
    pub fn new(inventory: &'a Inventory<'a>, settings: &Settings) -> Self {
        Self {
            inventory,
            each_file: settings.each_file,
            first_waiters: RefCell::default(),
        }
    }

    /// All the objects that need `needed` get the same fix, which moves it ahead of the first of them.
    fn move_ahead(&self, needed: &Item<'_>, item: &Item<'_>) -> Fix {
        let first = *self
            .first_waiters
            .borrow_mut()
            .entry(needed.id)
            .or_insert(item.id);
        let first = &self.inventory.items[first];
        (
            format!("move {} ahead of {}", needed.label(), first.label()),
            edit::move_before(needed.object, first.object),
        )
    }
}

impl<'a> Program<'a> for Kubectl<'a> {
    /// It looks up every kind before it applies anything, so a CRD serves only later commands.
    fn steps(&self) -> Vec<Step> {
        let items: Vec<_> = self.inventory.input().iter().collect();
        let mut steps = Vec::with_capacity(items.len());
        for command in items.chunk_by(|a, b| !self.each_file || a.object.file == b.object.file) {
            apply_then_await(&mut steps, command, |item| self.each_file && item.is_crd());
        }
        steps
    }

    fn remedy(&self, item: &Item<'_>, hurdle: Hurdle, needed: &Item<'_>) -> Remedy {
        let label = hurdle.label(needed);
        match hurdle {
            Hurdle::Exists => Remedy::advice(format!("put {label} before this object"))
                .with_fix(Some(self.move_ahead(needed, item))),
            Hurdle::Established => Remedy::advice(format!(
                "apply {label} with a command of its own and `kubectl wait \
                 --for=condition=Established` for it, then apply the rest; `kubefit plan` writes \
                 those steps"
            )),
            Hurdle::Running => Remedy::advice(format!(
                "apply this object with a second command, once {label} is ready; `kubefit plan` \
                 writes those steps"
            )),
        }
    }

    fn refuses_other_namespaces(&self) -> bool {
        true
    }
}
