//! Sends the objects to the model of the cluster, step by step.

use kubefit_model::{Finding, OnExisting, Target};

use crate::applier::Step;
use crate::cluster::existence::unless_it_exists;
use crate::cluster::{Cluster, HeldObjects, State};
use crate::inventory::{Inventory, Item};
use crate::needs::allocation::{self, Allocations};
use crate::policy::{self, Policies};
use crate::sending::{server_side, variables};
use crate::{needs, update, webhook};

/// What the bundle's objects do to each other. `refused` marks those that fail on their own.
pub fn simulate(inventory: &Inventory<'_>, refused: &[bool], target: &Target<'_>) -> Vec<Finding> {
    let held = HeldObjects::new(inventory);
    let simulation = Simulation::new(inventory, &held, refused, target);
    let steps = simulation.cluster.applier.steps();
    let of_bundle = simulation.cluster.applier.check_bundle();
    let mut findings = simulation.run(&steps);
    findings.extend(of_bundle);
    findings
}

pub(crate) struct Simulation<'a> {
    cluster: Cluster<'a>,
    policies: Policies<'a>,
    allocations: Allocations<'a>,
}

impl<'a> Simulation<'a> {
    pub fn new(
        inventory: &'a Inventory<'a>,
        held: &'a HeldObjects,
        refused: &[bool],
        target: &'a Target<'a>,
    ) -> Self {
        Self {
            cluster: Cluster::new(inventory, held, refused, target),
            policies: Policies::new(inventory),
            allocations: Allocations::default(),
        }
    }

    pub fn run(mut self, steps: &[Step]) -> Vec<Finding> {
        for step in steps {
            if let Step::Apply(id) = *step {
                self.cluster.advance(id, State::Skipped, State::Pending);
            }
        }
        for step in steps {
            match *step {
                Step::Apply(id) => self.apply(self.cluster.item(id)),
                Step::Await(id) => {
                    needs::pod::check_awaited(&mut self.cluster, id);
                    self.cluster.advance(id, State::Created, State::Ready);
                }
            }
        }
        needs::pod::check_workloads(&mut self.cluster);
        webhook::review(&mut self.cluster);
        self.cluster.into_findings()
    }

    fn apply(&mut self, item: &'a Item<'a>) {
        let on_existing = self.cluster.target.request(item.object).on_existing();
        if on_existing == OnExisting::Leave
            && self
                .cluster
                .previous(item)
                .is_some_and(|previous| previous.is_installed)
        {
            self.cluster
                .advance(item.id, State::Pending, State::Skipped);
        } else if self.admit(item) && self.cluster.state(item) == State::Pending {
            self.cluster.store(item);
        } else {
            self.cluster
                .advance(item.id, State::Pending, State::Refused);
        }
    }

    /// Whether the object passes each check. Like the server, it stops at the first refusal.
    fn admit(&mut self, item: &'a Item<'a>) -> bool {
        let settings = self.cluster.target.settings;
        if item
            .object
            .built_in
            .is_some_and(|kind| !self.cluster.target.serves(kind))
        {
            return false;
        }
        let checks: [fn(&mut Self, &'a Item<'a>); 10] = [
            |this, item| server_side::check(&mut this.cluster, item),
            |this, item| {
                if let Some(finding) = this.cluster.applier.objection(item) {
                    this.cluster.add(finding);
                }
            },
            |this, item| needs::kind::check(&mut this.cluster, item),
            |this, item| needs::namespace::check(&mut this.cluster, item),
            |this, item| update::check(&mut this.cluster, item),
            |this, item| needs::pod::check_bare_pod(&mut this.cluster, item),
            |this, item| needs::class::check(&mut this.cluster, item),
            |this, item| webhook::admit(&mut this.cluster, item),
            |this, item| policy::admit(&mut this.cluster, &mut this.policies, item),
            |this, item| allocation::check(&mut this.cluster, &mut this.allocations, item),
        ];
        let may_have_variables = self
            .cluster
            .target
            .request(item.object)
            .substitutes_variables();
        let may_exist = self.cluster.may_exist_unseen(item);
        checks.into_iter().all(|check| {
            let earlier = self.cluster.findings().len();
            check(self, item);
            let found = &mut self.cluster.findings()[earlier..];
            for error in found.iter_mut().filter(|finding| finding.is_error()) {
                if may_have_variables && variables::depends_on_variable(item.object, error) {
                    *error = variables::note_for(error);
                } else if may_exist && is_for_creation_only(error, item) {
                    unless_it_exists(error);
                }
            }
            !found.iter().any(|finding| settings.refuses(finding))
        })
    }
}

/// Whether the server would spare the object if it were there already. Quotas and admission policies see to this themselves.
fn is_for_creation_only(error: &Finding, item: &Item<'_>) -> bool {
    let for_pods = [
        &needs::class::CLASS_CONFLICT,
        &needs::pod::POD_DEPENDENCY_MISSING,
        &policy::limit_range::LIMIT_RANGE_VIOLATED,
        &policy::pod_security::POD_SECURITY,
    ];
    error.rule.name == policy::admin_access::ADMIN_ACCESS_DENIED.name
        || (item.is_bare_pod() && for_pods.iter().any(|rule| rule.name == error.rule.name))
}
