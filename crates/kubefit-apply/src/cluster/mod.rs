//! The model of the cluster: how far each object has come, and what has been found on the way.

pub(crate) mod backend;
mod findings;
mod held;
pub(crate) mod matching;
mod webhooks;

use kubefit_model::{Severity, Target};

use self::findings::Findings;
pub(crate) use self::held::HeldObjects;
use self::webhooks::Traffic;
use crate::applier::{self, Program};
use crate::inventory::{Identity, Inventory, Item, ItemId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// Its turn is still to come.
    Pending,
    /// The applier leaves it out, as Helm does with a test hook.
    Skipped,
    Refused,
    Created,
    /// Installed, or waited for: a CRD is established, a workload has rolled out.
    Ready,
    /// A later copy took its place.
    Replaced,
}

/// Where an object that another one needs stands at this moment.
#[derive(Clone, Copy)]
pub(crate) enum Supply<'a> {
    Present(&'a Item<'a>),
    Later(&'a Item<'a>),
    Refused(&'a Item<'a>),
    Absent,
}

pub(crate) struct Cluster<'a> {
    pub inventory: &'a Inventory<'a>,
    pub target: &'a Target<'a>,
    pub applier: Box<dyn Program<'a> + 'a>,
    pub webhooks: Traffic<'a>,
    held_objects: &'a HeldObjects,
    findings: Findings<'a>,
    states: Vec<State>,
    /// For each first copy, the copy that the cluster holds.
    current_copies: Vec<Option<ItemId>>,
    /// For each item, how many creations there had been by its own. It is zero for an installed one.
    creation_order: Vec<usize>,
    creations: usize,
}

impl<'a> Cluster<'a> {
    pub fn new(
        inventory: &'a Inventory<'a>,
        held_objects: &'a HeldObjects,
        refused: &[bool],
        target: &'a Target<'a>,
    ) -> Self {
        let state = |item: &Item<'_>| match refused.get(item.id) {
            None => State::Ready,
            Some(true) => State::Refused,
            Some(false) => State::Skipped,
        };
        let mut states: Vec<_> = inventory.items.iter().map(state).collect();
        // Of an object that is both in `previous` and in `installed`, the export counts.
        let mut current_copies = vec![None; states.len()];
        for item in inventory.items.iter().filter(|item| item.is_installed) {
            if let Some(earlier) = current_copies[item.first_copy].replace(item.id) {
                states[earlier] = State::Replaced;
            }
        }
        Self {
            inventory,
            target,
            applier: applier::program(inventory, target),
            webhooks: Traffic::default(),
            held_objects,
            findings: Findings::default(),
            states,
            current_copies,
            creation_order: vec![0; inventory.items.len()],
            creations: 0,
        }
    }

    /// Changes an object's state, if it is `from`.
    pub fn advance(&mut self, id: ItemId, from: State, to: State) {
        if self.states[id] == from {
            self.states[id] = to;
        }
    }

    /// Takes the object in, in place of any earlier copy.
    pub fn store(&mut self, item: &'a Item<'a>) {
        self.creations += 1;
        let previous = self.previous(item);
        self.current_copies[item.first_copy] = Some(item.id);
        // An update leaves an established CRD established, and a running workload running.
        self.states[item.id] = previous.map_or(State::Created, |previous| self.states[previous.id]);
        self.creation_order[item.id] =
            previous.map_or(self.creations, |previous| self.creation_order[previous.id]);
        if let Some(previous) = previous {
            self.states[previous.id] = State::Replaced;
        }
    }

    pub fn item(&self, id: ItemId) -> &'a Item<'a> {
        &self.inventory.items[id]
    }

    pub fn state(&self, item: &Item<'_>) -> State {
        self.states[item.id]
    }

    pub fn holds(&self, item: &Item<'_>) -> bool {
        matches!(self.state(item), State::Created | State::Ready)
    }

    pub fn was_created_before(&self, first: &Item<'_>, second: &Item<'_>) -> bool {
        self.creation_order[first.id] < self.creation_order[second.id]
    }

    /// The copy of an object that the cluster holds now.
    pub fn current(&self, identity: Identity<'_>) -> Option<&'a Item<'a>> {
        self.previous(self.inventory.copies(identity).next()?)
    }

    /// The copy that applying this item would update.
    pub fn previous(&self, item: &Item<'_>) -> Option<&'a Item<'a>> {
        self.current_copies[item.first_copy].map(|id| self.item(id))
    }

    /// How far the candidate that has come furthest is.
    pub fn supply(&self, candidates: impl Iterator<Item = &'a Item<'a>> + Clone) -> Supply<'a> {
        let find = |state| candidates.clone().find(|item| self.state(item) == state);
        (find(State::Ready)
            .or_else(|| find(State::Created))
            .map(Supply::Present))
        .or_else(|| find(State::Pending).map(Supply::Later))
        .or_else(|| find(State::Refused).map(Supply::Refused))
        .unwrap_or(Supply::Absent)
    }

    pub fn supply_of(&self, identity: Identity<'_>) -> Supply<'a> {
        let mut copies = self.inventory.copies(identity);
        let later = || {
            copies
                .clone()
                .find(|copy| self.state(copy) == State::Pending)
                .map(Supply::Later)
        };
        (self.current(identity).map(Supply::Present).or_else(later))
            .or_else(|| {
                copies
                    .find(|copy| self.state(copy) == State::Refused)
                    .map(Supply::Refused)
            })
            .unwrap_or(Supply::Absent)
    }

    /// The severity of a need that nothing meets. Unless the cluster is fresh, it may have the object.
    pub fn severity_of_absence(&self) -> Severity {
        if self.target.settings.fresh {
            Severity::Error
        } else {
            Severity::Warning
        }
    }
}
