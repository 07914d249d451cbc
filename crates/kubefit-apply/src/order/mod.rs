//! Sorts what the simulation checks into an order that passes it.

mod dependencies;
mod graph;

use kubefit_model::{Finding, Sort, Target, rule};

use self::graph::{Cycle, Graph, Vertex};
use crate::applier::Step;
use crate::cluster::HeldObjects;
use crate::inventory::{Inventory, Item};
use crate::needs::namespace::NAMESPACE_OPTION_CONFLICT;
use crate::simulation::Simulation;
use crate::webhook::admission::WEBHOOK_NOT_READY;

rule! {
    /// Objects need each other in a circle, so that no order applies them. Only `plan` looks for this.
    ///
    /// Here the conversion webhook's pods mount a Secret that comes from a resource which needs that webhook.
    ///
    /// ```yaml bad plan
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: certificates.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Certificate, plural: certificates}
    ///   conversion:
    ///     strategy: Webhook
    ///     webhook:
    ///       conversionReviewVersions: [v1]
    ///       clientConfig: {service: {name: converter, namespace: default}}
    ///   versions:
    ///   - {name: v1, served: true, storage: true, schema: &any {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
    ///   - {name: v2, served: true, storage: false, schema: *any}
    /// ---
    /// apiVersion: example.com/v2
    /// kind: Certificate
    /// metadata: {name: converter}
    /// spec: {secretName: converter-tls}
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: converter}
    /// spec: {selector: {app: converter}, ports: [{port: 443}]}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: converter, labels: {app: converter}}
    /// spec:
    ///   containers: [{name: app, image: converter}]
    ///   volumes: [{name: tls, secret: {secretName: converter-tls}}]
    /// ```
    pub(crate) ORDER_CYCLE = "order-cycle", Error
}

/// Objects that one command can apply, and what to wait for before the next.
#[derive(Default)]
pub struct Round<'a> {
    pub items: Vec<&'a Item<'a>>,
    pub waits: Vec<Awaited<'a>>,
}

pub struct Awaited<'a> {
    /// A CRD, a workload or an APIService; or a Namespace, which is ready when it has its `default` account.
    pub item: &'a Item<'a>,
    pub reason: String,
}

/// The fewest rounds that apply the input, with the findings of the simulation that proves them. An object that no
/// order can save is left out, and has an error.
pub fn arrange<'a>(
    inventory: &'a Inventory<'a>,
    mut refused: Vec<bool>,
    target: &'a Target<'a>,
) -> (Vec<Round<'a>>, Vec<Finding>) {
    let held = HeldObjects::new(inventory);
    let mut causes = Vec::new();
    loop {
        let graph = dependencies::find(inventory, &held, &refused, target);
        let mut errors = match graph.sort(&refused) {
            Err(cycle) => explain(inventory, &cycle),
            Ok(mut sorted) => {
                postpone_unknown_kinds(inventory, &graph, &mut sorted);
                let rounds = rounds(inventory, &graph, &sorted);
                let mut findings =
                    Simulation::new(inventory, &held, &refused, target).run(&steps(&rounds));
                // The script applies such objects without `-n`.
                findings.retain(|finding| finding.rule.name != NAMESPACE_OPTION_CONFLICT.name);
                if !findings
                    .iter()
                    .any(|finding| target.settings.refuses(finding))
                {
                    causes.append(&mut findings);
                    return (rounds, causes);
                }
                findings
                    .into_iter()
                    .filter(|finding| target.settings.refuses(finding))
                    .collect()
            }
        };
        // If another error loses a webhook's backend, the next pass puts what the webhook would refuse
        // ahead of it. So those objects are given up only when no other error is left.
        if errors
            .iter()
            .any(|error| error.rule.name != WEBHOOK_NOT_READY.name)
        {
            errors.retain(|error| error.rule.name != WEBHOOK_NOT_READY.name);
        }
        for id in errors.iter().filter_map(|error| error.object) {
            refused[id] = true;
        }
        causes.append(&mut errors);
    }
}

/// A kind with no known CRD may come from an operator in the bundle, so its best chance is at the very end.
fn postpone_unknown_kinds(inventory: &Inventory<'_>, graph: &Graph, sorted: &mut [(usize, usize)]) {
    let has_followers = graph.has_followers();
    let is_postponed = |id: usize| inventory.items[id].resource.is_empty() && !has_followers[id];
    let Some(&(last_level, _)) = sorted.last().filter(|(level, _)| *level > 0) else {
        return;
    };
    for (level, _) in sorted.iter_mut().filter(|(_, id)| is_postponed(*id)) {
        *level = last_level;
    }
    sorted.sort_on(|&(level, id)| (level, is_postponed(id)));
}

/// Each wait goes right before the first round that needs it, so that slow things start as early as they can.
fn rounds<'a>(
    inventory: &'a Inventory<'a>,
    graph: &Graph,
    sorted: &[(usize, usize)],
) -> Vec<Round<'a>> {
    let mut rounds: Vec<Round<'a>> = Vec::new();
    let mut is_placed = vec![false; graph.len()];
    for &(level, id) in sorted {
        rounds.resize_with(rounds.len().max(level + 1), Round::default);
        rounds[level].items.push(&inventory.items[id]);
        for (awaited, reason) in graph.waits_of(id, &mut is_placed) {
            let reason = format!("{} {reason}", inventory.items[id].label());
            rounds[level - 1].waits.push(Awaited {
                item: &inventory.items[awaited],
                reason,
            });
        }
    }
    rounds
}

fn steps(rounds: &[Round<'_>]) -> Vec<Step> {
    let mut steps = Vec::new();
    for round in rounds {
        steps.extend(round.items.iter().map(|item| Step::Apply(item.id)));
        steps.extend(round.waits.iter().map(|wait| Step::Await(wait.item.id)));
    }
    steps
}

fn explain(inventory: &Inventory<'_>, cycle: &Cycle) -> Vec<Finding> {
    let links: Vec<_> = cycle
        .0
        .iter()
        .filter_map(|vertex| match *vertex {
            Vertex::Applied(id) => Some((&inventory.items[id], inventory.items[id].label(), true)),
            Vertex::Ready(id) => Some((
                &inventory.items[id],
                format!("{} to be ready", inventory.items[id].label()),
                false,
            )),
            Vertex::Answering(_) => None,
        })
        .collect();
    let finding_at = |start: usize| {
        let item = links[start].0;
        let others = || links.iter().cycle().skip(start + 1).take(links.len() - 1);
        let chain: String = others()
            .map(|(_, label, _)| format!("{label}, which needs "))
            .collect();
        let message = format!(
            "no order can apply {}: it needs {chain}this object",
            item.label()
        );
        let mut finding = Finding {
            object: Some(item.id),
            ..Finding::on(&ORDER_CYCLE, item.object, item.name_node(), message)
        };
        for (other, _, _) in others() {
            finding.related(other.place(), "part of the cycle");
        }
        finding.help("break the cycle, for example by providing one of these in another way");
        finding
    };
    (0..links.len())
        .filter(|&start| links[start].2)
        .map(finding_at)
        .collect()
}
