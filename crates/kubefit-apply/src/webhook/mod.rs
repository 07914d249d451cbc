//! Admission webhooks: which requests they see, and what happens while they cannot answer.

pub(super) mod admission;
pub(super) mod dry_run;
pub(super) mod own_backend;

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use kubefit_api::gates;
use kubefit_model::{Place, quoted};
use kubefit_server::{Admission, Binding, Outcome};
use kubefit_yaml::Node;

use super::backend::Backend;
use super::cluster::Cluster;
use super::inventory::{Inventory, Item, ItemId, Lenient};
use super::matching::{Match, Request, Route};

pub(super) use self::admission::admit;

/// One entry of a configuration's `webhooks`, with the defaults of its API version.
pub(crate) struct Webhook<'a> {
    /// An index into [`Inventory::webhooks`].
    pub index: usize,
    pub configuration: ItemId,
    pub node: Node<'a>,
    pub fails_closed: bool,
    pub is_mutating: bool,
    /// None if it is reached by URL.
    pub backend: Option<Backend<'a>>,
    /// It is installed, or shares its Service with one that is.
    pub is_running: bool,
    matches_equivalents: bool,
    has_side_effects: bool,
}

impl<'a> Webhook<'a> {
    /// Mutating ones first, as the server calls them.
    pub fn all_in(inventory: &Inventory<'a>) -> Vec<Self> {
        let kinds = [
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration",
        ];
        let configurations = kinds
            .into_iter()
            .flat_map(|kind| inventory.of_kind("admissionregistration.k8s.io", kind));
        let nodes = configurations
            .flat_map(|item| item.root().list("webhooks").map(move |node| (item, node)));
        let mut webhooks: Vec<_> = nodes
            .enumerate()
            .map(|(index, (item, node))| Self::new(index, item, node, inventory))
            .collect();
        let service = |webhook: &Self| webhook.backend.as_ref().map(|backend| backend.service);
        let running: Vec<_> = webhooks
            .iter()
            .filter(|webhook| webhook.is_running)
            .filter_map(service)
            .collect();
        for webhook in &mut webhooks {
            webhook.is_running |=
                service(webhook).is_some_and(|service| running.contains(&service));
        }
        webhooks
    }

    fn new(
        index: usize,
        configuration: &Item<'a>,
        node: Node<'a>,
        inventory: &Inventory<'a>,
    ) -> Self {
        let is_v1 = configuration.object.version() == "v1";
        let is = |key, value: &str, default| {
            if node.text(key).is_empty() {
                default
            } else {
                node.text(key) == value
            }
        };
        Self {
            index,
            configuration: configuration.id,
            node,
            fails_closed: is("failurePolicy", "Fail", is_v1),
            is_mutating: configuration.identity.kind.starts_with("Mutating"),
            backend: node
                .at(&["clientConfig", "service"])
                .filter(|service| service.is_map())
                .map(|service| Backend::new(inventory, service)),
            is_running: configuration.is_installed,
            matches_equivalents: is("matchPolicy", "Equivalent", is_v1),
            has_side_effects: is("sideEffects", "Unknown", !is_v1)
                || is("sideEffects", "Some", false),
        }
    }

    pub fn name(&self) -> &'a str {
        self.node.text("name")
    }

    /// As in "the webhook `guard.example.com`".
    pub fn label(&self) -> String {
        format!("the webhook {}", quoted(self.name()))
    }

    /// One of its fields, or its name if it lacks that field: something to point at.
    fn field(&self, key: &str) -> Node<'a> {
        self.node
            .get(key)
            .or_else(|| self.node.get("name"))
            .unwrap_or(self.node)
    }

    fn place(&self, inventory: &Inventory<'_>) -> Place {
        inventory.items[self.configuration]
            .object
            .place_of(self.field("name"))
    }
}

/// What the simulation knows of the webhooks so far.
#[derive(Default)]
pub(crate) struct Traffic<'a> {
    /// The webhooks whose rules name a route.
    routes: HashMap<Route<'a>, Rc<[&'a Webhook<'a>]>>,
    /// The compiled `matchConditions` of each webhook that has needed them.
    conditions: RefCell<HashMap<usize, Admission<'a>>>,
    /// The last object that a working mutating webhook saw, and so may have changed.
    pub last_mutated: Option<ItemId>,
}

impl<'a> Cluster<'a> {
    /// The webhooks now in the cluster that would be called for a request, if it passes `is_wanted`.
    pub fn webhooks_for(
        &mut self,
        request: Request<'a>,
        is_wanted: impl Fn(&Webhook<'_>) -> bool,
    ) -> Vec<(&'a Webhook<'a>, Match)> {
        if self.inventory.webhooks.is_empty() || request.route.is_exempt() {
            return Vec::new();
        }
        let named = self.webhooks_on(request.route);
        let live = named
            .iter()
            .filter(|webhook| is_wanted(webhook) && self.holds(self.item(webhook.configuration)));
        let answers = live.map(
            |&webhook| match self.selectors_match(webhook.node, request) {
                Match::No => (webhook, Match::No),
                selected => (
                    webhook,
                    selected.min(self.conditions_match(webhook, request)),
                ),
            },
        );
        answers.filter(|(_, answer)| *answer != Match::No).collect()
    }

    /// Applies a webhook's `matchConditions`.
    fn conditions_match(&self, webhook: &Webhook<'a>, request: Request<'a>) -> Match {
        let has_conditions = webhook.node.list("matchConditions").next().is_some();
        // The server drops the field while its gate is off.
        if !has_conditions
            || !self
                .target
                .has_gate(&gates::ADMISSION_WEBHOOK_MATCH_CONDITIONS)
        {
            return Match::Yes;
        }
        let mut compiled = self.webhooks.conditions.borrow_mut();
        let conditions = compiled
            .entry(webhook.index)
            .or_insert_with(|| Admission::new(webhook.node));
        let is_as_written = webhook
            .node
            .list("rules")
            .any(|rule| request.route.is_named_by(rule, &[]));
        match conditions.matches(&self.review(request), Binding::Null) {
            // The conditions see the object in the version that the rules name.
            _ if !is_as_written => Match::Maybe,
            Outcome::True => Match::Yes,
            Outcome::False => Match::No,
            // The server treats it as a call that failed.
            Outcome::Error(_) => webhook.fails_closed.into(),
            Outcome::Undecided(_) => Match::Maybe,
        }
    }

    fn webhooks_on(&mut self, route: Route<'a>) -> Rc<[&'a Webhook<'a>]> {
        if let Some(known) = self.webhooks.routes.get(&route) {
            return Rc::clone(known);
        }
        let equivalents = self.equivalents(route);
        let names_route = |webhook: &&Webhook<'_>| {
            let equivalents = if webhook.matches_equivalents {
                &equivalents[..]
            } else {
                &[]
            };
            webhook
                .node
                .list("rules")
                .any(|rule| route.is_named_by(rule, equivalents))
        };
        let named: Rc<[_]> = self.inventory.webhooks.iter().filter(names_route).collect();
        self.webhooks.routes.insert(route, Rc::clone(&named));
        named
    }
}

/// The checks on the webhooks themselves, once everything is applied.
pub(super) fn review(cluster: &mut Cluster<'_>) {
    dry_run::check(cluster);
    own_backend::check(cluster);
}
