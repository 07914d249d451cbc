//! The model of the cluster: how far each object has come, and what admitting the next one takes.

use std::cell::OnceCell;

use foldhash::{HashMap, HashMapExt};
use kubefit_model::{Applier, Finding, Rule, Severity, Target};
use kubefit_yaml::Node;

use super::applier::Step;
use super::inventory::{Identity, Inventory, Item, ItemId};
use super::{allocation, needs, policy, update, webhook};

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
    /// Whose terms the remedies are in.
    pub applier: Applier,
    pub webhooks: webhook::Traffic<'a>,
    pub policies: policy::Policies<'a>,
    pub allocations: allocation::Allocations<'a>,
    /// For each object that came too late, the first one that needed it.
    pub first_waiters: HashMap<ItemId, ItemId>,
    /// For each first copy, whether a backend cannot come up without it.
    pub backend_needs: OnceCell<Vec<bool>>,
    /// For each object of the input, whether it comes from a chart's `crds/`.
    pub in_crds_folder: OnceCell<Vec<bool>>,
    states: Vec<State>,
    /// For each first copy, the copy that the cluster holds.
    held: Vec<Option<ItemId>>,
    /// When each item was created, in steps. Zero if it is installed.
    birthdays: Vec<usize>,
    findings: Vec<Finding>,
    /// The finding that already tells of a cause.
    told: HashMap<(&'static str, Identity<'a>), usize>,
}

impl<'a> Cluster<'a> {
    pub fn new(inventory: &'a Inventory<'a>, refused: &[bool], target: &'a Target<'a>) -> Self {
        let state = |item: &Item<'_>| match refused.get(item.id) {
            None => State::Ready,
            Some(true) => State::Refused,
            Some(false) => State::Skipped,
        };
        Self {
            inventory,
            target,
            applier: target.settings.applier,
            webhooks: webhook::Traffic::default(),
            policies: policy::Policies::new(inventory),
            allocations: allocation::installed(inventory),
            first_waiters: HashMap::new(),
            backend_needs: OnceCell::new(),
            in_crds_folder: OnceCell::new(),
            states: inventory.items.iter().map(state).collect(),
            held: inventory
                .items
                .iter()
                .map(|item| item.is_installed.then_some(item.id))
                .collect(),
            birthdays: vec![0; inventory.items.len()],
            findings: Vec::new(),
            told: HashMap::new(),
        }
    }

    pub fn run(mut self, steps: &[Step]) -> Vec<Finding> {
        for step in steps {
            if let Step::Apply(id) = *step {
                self.advance(id, State::Skipped, State::Pending);
            }
        }
        for (time, step) in (1..).zip(steps) {
            match *step {
                Step::Apply(id) => self.apply(self.item(id), time),
                Step::Await(id) => {
                    needs::pod::check_awaited(&mut self, id);
                    self.advance(id, State::Created, State::Ready);
                }
            }
        }
        needs::pod::check_workloads(&mut self);
        webhook::review(&mut self);
        self.findings
    }

    fn advance(&mut self, id: ItemId, from: State, to: State) {
        if self.states[id] == from {
            self.states[id] = to;
        }
    }

    fn apply(&mut self, item: &'a Item<'a>, time: usize) {
        let earlier = self.findings.len();
        let is_admitted = self.admit(item) && !self.has_errors_since(earlier);
        if is_admitted && self.states[item.id] == State::Pending {
            self.create(item, time);
        } else {
            self.states[item.id] = State::Refused;
        }
    }

    /// Stops at the first refusal, as the server does. False if the object cannot even be sent.
    fn admit(&mut self, item: &'a Item<'a>) -> bool {
        let earlier = self.findings.len();
        match item.object.built_in {
            Some(kind) if !self.target.serves(kind) => return false,
            Some(_) => {}
            None => needs::kind::check(self, item),
        }
        let checks = [
            needs::namespace::check,
            update::check,
            needs::pod::check_bare_pod,
            needs::class::check,
            webhook::admit,
            policy::admit,
            allocation::check,
        ];
        for check in checks {
            if self.has_errors_since(earlier) {
                break;
            }
            check(self, item);
        }
        true
    }

    pub fn create(&mut self, item: &'a Item<'a>, time: usize) {
        let previous = self.previous(item);
        self.held[item.first_copy] = Some(item.id);
        // An update leaves an established CRD established, and a running workload running.
        self.states[item.id] = previous.map_or(State::Created, |previous| self.states[previous.id]);
        self.birthdays[item.id] = previous.map_or(time, |previous| self.birthdays[previous.id]);
        if let Some(previous) = previous {
            self.states[previous.id] = State::Replaced;
        }
    }

    fn has_errors_since(&self, earlier: usize) -> bool {
        self.findings[earlier..]
            .iter()
            .any(|finding| self.target.settings.refuses(finding))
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
        self.birthdays[first.id] < self.birthdays[second.id]
    }

    /// The copy of an object that the cluster holds now.
    pub fn current(&self, identity: Identity<'_>) -> Option<&'a Item<'a>> {
        self.previous(self.inventory.copies(identity).next()?)
    }

    /// The copy that applying this item would update.
    pub fn previous(&self, item: &Item<'_>) -> Option<&'a Item<'a>> {
        self.held[item.first_copy].map(|id| self.item(id))
    }

    /// The best that any of the candidates offers.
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

    /// How bad it is that nothing provides something: unless the cluster is fresh, it may be there already.
    pub fn severity_of_absence(&self) -> Severity {
        if self.target.settings.fresh {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    pub fn report(
        &mut self,
        rule: &'static Rule,
        item: &Item<'_>,
        node: Node<'_>,
        message: String,
    ) -> &mut Finding {
        let index = self.findings.len();
        self.findings.push(Finding {
            object: Some(item.id),
            ..Finding::on(rule, item.object, node, message)
        });
        &mut self.findings[index]
    }

    /// Whether the next finding is the first of its rule for this cause. If not, the first one points here as well.
    pub fn is_news(
        &mut self,
        rule: &'static Rule,
        cause: Identity<'a>,
        item: &Item<'_>,
        node: Node<'_>,
    ) -> bool {
        const MOST_RELATED: usize = 3;
        let next = self.findings.len();
        let first = *self.told.entry((rule.name, cause)).or_insert(next);
        if let Some(finding) = self
            .findings
            .get_mut(first)
            .filter(|finding| finding.related.len() < MOST_RELATED)
        {
            finding.related(
                item.object.place_of(node),
                format!("the same goes for {}", item.label()),
            );
        }
        first == next
    }
}
