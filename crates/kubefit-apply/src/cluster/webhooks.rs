//! Which admission webhooks the cluster calls for a request.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use kubefit_api::gates;
use kubefit_server::{Admission, Binding, Outcome};

use super::Cluster;
use super::audience::Audience;
use super::matching::{Match, Request, Route};
use crate::inventory::{ItemId, Webhook};

/// What the simulation knows of the webhooks so far.
#[derive(Default)]
pub(crate) struct Traffic<'a> {
    /// The webhooks whose rules name a route.
    routes: HashMap<Route<'a>, Rc<Audience<'a>>>,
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
        let candidates = self.webhooks_on(request.route).candidates(self, request);
        let live = (candidates
            .into_iter()
            .map(|index| &self.inventory.webhooks[index]))
        .filter(|webhook| is_wanted(webhook) && self.holds(self.item(webhook.configuration)));
        let answers = live.map(
            |webhook| match self.selectors_match(webhook.node, request) {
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

    fn webhooks_on(&mut self, route: Route<'a>) -> Rc<Audience<'a>> {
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
        let named = self.inventory.webhooks.iter().filter(names_route);
        let named: Vec<_> = named.map(|it| (it.index, vec![it.node])).collect();
        let named = Rc::new(Audience::new(&named, route));
        self.webhooks.routes.insert(route, Rc::clone(&named));
        named
    }
}
