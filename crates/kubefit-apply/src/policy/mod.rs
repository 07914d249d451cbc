//! What the cluster's own policy objects do to the objects that follow them.

pub(super) mod admin_access;
pub(super) mod admission_policy;
pub(super) mod limit_range;
pub(super) mod pod_security;
pub(super) mod quota;
mod resources;

use kubefit_model::{Severity, rule};

use crate::cluster::{Cluster, State};
use crate::inventory::{Inventory, Item};

rule! {
    /// A policy applies to an object, but the manifests alone do not decide the outcome.
    ///
    /// An admission policy may ask who the user is or read a default that the server fills in, and a quota may have
    /// a scope that was not evaluated. There is one note for each policy.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ResourceQuota
    /// metadata: {name: isolated}
    /// spec: {hard: {pods: 0}, scopes: [CrossNamespacePodAffinity]}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: app, image: nginx}]}
    /// ```
    pub(crate) POLICY_UNCHECKED = "policy-unchecked", Note
}

pub(crate) struct Policies<'a> {
    ledger: quota::Ledger<'a>,
    bindings: admission_policy::Bindings<'a>,
}

impl<'a> Policies<'a> {
    pub fn new(inventory: &'a Inventory<'a>) -> Self {
        Self {
            ledger: quota::Ledger::default(),
            bindings: admission_policy::bindings(inventory),
        }
    }
}

pub(super) fn admit<'a>(
    cluster: &mut Cluster<'a>,
    policies: &mut Policies<'a>,
    item: &'a Item<'a>,
) {
    // Policies read an object's values, which mean nothing in one that is refused anyway.
    if cluster.state(item) == State::Refused {
        return;
    }
    // To learn that an object is never sent takes a merge, so each check asks only if it has a policy to apply.
    if !limit_range::check(cluster, item)
        && !pod_security::check(cluster, item)
        && !admin_access::check(cluster, item)
        && !admission_policy::check(cluster, &mut policies.bindings, item)
    {
        quota::check(cluster, &mut policies.ledger, item);
    }
}

/// How a policy's objection to an object comes out.
struct Outcome {
    severity: Severity,
    /// A clause for the message, such as "the pods are never created".
    effect: &'static str,
}

impl Cluster<'_> {
    /// For an objection to the object itself.
    fn outcome_for_object(&self, item: &Item<'_>, is_certain: bool) -> Outcome {
        if is_certain && self.webhooks.last_mutated != Some(item.id) {
            Outcome {
                severity: Severity::Error,
                effect: "it is refused",
            }
        } else {
            Outcome {
                severity: Severity::Warning,
                effect: "it may be refused",
            }
        }
    }

    /// For an objection to the object or, if it is a workload, to its pods.
    fn outcome(&self, item: &Item<'_>, is_certain: bool) -> Outcome {
        if item.pod.is_some() && !item.is_bare_pod() {
            Outcome {
                severity: Severity::Warning,
                effect: "the workload applies but does not get its pods",
            }
        } else {
            self.outcome_for_object(item, is_certain)
        }
    }
}

fn unchecked<'a>(cluster: &mut Cluster<'a>, item: &Item<'_>, policy: &Item<'a>, reason: &str) {
    let node = item.nearest(&["kind"]);
    let message = format!(
        "{} was not checked against this object, because {reason}",
        policy.label()
    );
    if let Some(finding) = cluster.report_cause(
        &POLICY_UNCHECKED,
        Severity::Note,
        policy.identity,
        item,
        node,
        message,
    ) {
        finding.related(policy.place(), "the policy");
    }
}
