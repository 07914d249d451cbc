//! The model of the cluster: how far each object has come, and what has been found on the way.

pub(crate) mod audience;
pub(crate) mod backend;
pub(crate) mod existence;
mod findings;
mod held;
pub(crate) mod matching;
mod webhooks;

use foldhash::HashMap;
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
    /// For each item of the input. Nothing here grows with what is installed, which many inputs may share.
    states: Vec<State>,
    /// For each first copy, the copy of the input that the cluster holds.
    current_copies: HashMap<ItemId, ItemId>,
    /// For each item of the input, how many creations there had been by its own.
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
        Self {
            inventory,
            target,
            applier: applier::program(inventory, target),
            webhooks: Traffic::default(),
            held_objects,
            findings: Findings::default(),
            states: inventory.input().iter().map(state).collect(),
            current_copies: HashMap::default(),
            creation_order: vec![0; inventory.input().len()],
            creations: 0,
        }
    }

    /// Changes an object's state, if it is `from`.
    pub fn advance(&mut self, id: ItemId, from: State, to: State) {
        if self.states.get(id) == Some(&from) {
            self.states[id] = to;
        }
    }

    /// Takes the object in, in place of any earlier copy.
    pub fn store(&mut self, item: &'a Item<'a>) {
        self.creations += 1;
        let previous = self.previous(item);
        // An update leaves an established CRD established, and a running workload running.
        self.states[item.id] = previous.map_or(State::Created, |previous| self.state(previous));
        self.creation_order[item.id] =
            previous.map_or(self.creations, |previous| self.creation_of(previous));
        self.current_copies.insert(item.first_copy, item.id);
        if let Some(previous) = previous.filter(|previous| !previous.is_installed) {
            self.states[previous.id] = State::Replaced;
        }
    }

    pub fn item(&self, id: ItemId) -> &'a Item<'a> {
        &self.inventory.items[id]
    }

    pub fn state(&self, item: &Item<'_>) -> State {
        match self.states.get(item.id) {
            Some(state) => *state,
            None if item.is_last_copy() && !self.current_copies.contains_key(&item.first_copy) => {
                State::Ready
            }
            None => State::Replaced,
        }
    }

    /// It is zero for what is installed.
    fn creation_of(&self, item: &Item<'_>) -> usize {
        self.creation_order.get(item.id).copied().unwrap_or(0)
    }

    pub fn holds(&self, item: &Item<'_>) -> bool {
        matches!(self.state(item), State::Created | State::Ready)
    }

    pub fn was_created_before(&self, first: &Item<'_>, second: &Item<'_>) -> bool {
        self.creation_of(first) < self.creation_of(second)
    }

    /// The copy of an object that the cluster holds now.
    pub fn current(&self, identity: Identity<'_>) -> Option<&'a Item<'a>> {
        self.previous(self.inventory.copies(identity).next()?)
    }

    /// The copy that applying this item would update.
    pub fn previous(&self, item: &Item<'_>) -> Option<&'a Item<'a>> {
        match self.current_copies.get(&item.first_copy) {
            Some(&id) => Some(self.item(id)),
            None if self.inventory.is_installed(item) => {
                let first = self.item(item.first_copy);
                // An object without a name is its only copy.
                self.inventory
                    .last_installed(first.identity)
                    .or(Some(first))
            }
            None => None,
        }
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

    /// The severity of a need for an object of this kind, which nothing meets.
    pub fn severity_of_missing(&self, kind: &str) -> Severity {
        if self.target.settings.knows_every(kind) {
            Severity::Error
        } else {
            Severity::Warning
        }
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
