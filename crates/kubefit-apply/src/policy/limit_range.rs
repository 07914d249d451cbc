//! LimitRanges.

use kubefit_api::Quantity;
use kubefit_model::{quoted, rule};
use kubefit_server::quantity_of;
use kubefit_yaml::Node;

use super::resources::{Demand, PodDemand, limits_for, spelled};
use crate::cluster::Cluster;
use crate::inventory::Item;

rule! {
    /// A pod or claim breaks a LimitRange of its namespace.
    ///
    /// The LimitRange's defaults are filled in first, so a request above its default limit fails too. A workload
    /// applies but gets no pods, which is a warning.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: LimitRange
    /// metadata: {name: modest}
    /// spec: {limits: [{type: Container, max: {memory: 1Gi}}]}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: app, image: nginx, resources: {limits: {memory: 2Gi}}}]}
    /// ```
    pub(crate) LIMIT_RANGE_VIOLATED = "limit-range-violated", Error
    symptom {
        messages: &["minimum {_} usage per {_} is", "maximum {_} usage per {_} is", "max limit to request ratio per"],
        cause: "a pod or claim breaks a LimitRange of its namespace",
        remedy: "keep requests and limits within what `kubectl describe limitrange` shows",
        cluster: "the LimitRange is in the cluster: give it as `installed`",
    }
}

struct Breach<'a> {
    node: Node<'a>,
    /// The bound in the LimitRange.
    bound: Node<'a>,
    problem: String,
    remedy: String,
}

pub(super) fn ranges_for<'a>(cluster: &Cluster<'a>, item: &Item<'a>) -> Vec<&'a Item<'a>> {
    cluster
        .inventory
        .limits_in("LimitRange", item.identity.namespace)
        .filter(|range| cluster.holds(range))
        .collect()
}

/// None if the item has no pod.
pub(super) fn demand_of_pod<'a>(cluster: &Cluster<'a>, item: &Item<'a>) -> Option<PodDemand<'a>> {
    let spec = cluster.held_pod(item)?.root().get("spec")?;
    let ranges: Vec<_> = ranges_for(cluster, item)
        .into_iter()
        .map(|range| cluster.held_spec(range))
        .collect();
    Some(PodDemand::new(spec, &ranges))
}

/// True if it found a breach.
pub(super) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) -> bool {
    let ranges = ranges_for(cluster, item);
    // A Pod that exists keeps what it has.
    if ranges.is_empty()
        || (item.is_bare_pod() && cluster.previous(item).is_some())
        || cluster.is_never_sent(item)
    {
        return false;
    }
    let mut demands = Vec::new();
    if let Some(PodDemand { containers, total }) = demand_of_pod(cluster, item) {
        demands.extend(
            containers
                .into_iter()
                .map(|container| ("Container", container))
                .chain([("Pod", total)]),
        );
    } else if item.is("", "PersistentVolumeClaim") {
        let mut claim = Demand::of(cluster.held_spec(item));
        // A claim's request counts against both bounds.
        claim.limits = claim.requests.clone();
        demands.push(("PersistentVolumeClaim", claim));
    }
    // Which of several LimitRanges supplies a default is not defined.
    let is_certain = ranges
        .iter()
        .filter(|range| {
            limits_for(cluster.held_spec(range), "Container")
                .next()
                .is_some()
        })
        .count()
        <= 1;
    let outcome = cluster.outcome(item, is_certain);
    let mut is_breached = false;
    for (kind, demand) in &demands {
        let mut entries = ranges.iter().flat_map(|range| {
            limits_for(cluster.held_spec(range), kind).map(move |entry| (range, entry))
        });
        if let Some((range, breach)) =
            entries.find_map(|(range, entry)| Some((range, first_breach(demand, entry)?)))
        {
            let message = format!(
                "{} under {}, so {}",
                breach.problem,
                range.label(),
                outcome.effect
            );
            let finding = cluster
                .report(&LIMIT_RANGE_VIOLATED, item, breach.node, message)
                .severity(outcome.severity);
            finding
                .help(breach.remedy)
                .related(range.object.place_of(breach.bound), "set here");
            is_breached = true;
        }
    }
    is_breached
}

fn first_breach<'a>(demand: &Demand<'a>, entry: Node<'a>) -> Option<Breach<'a>> {
    let keys = ["max", "min", "maxLimitRequestRatio", "default"];
    let mut bounds = keys.into_iter().flat_map(|key| {
        entry
            .get(key)
            .into_iter()
            .flat_map(Node::entries)
            .map(move |bound| (key, bound))
    });
    bounds.find_map(|(key, bound)| {
        let amount = quantity_of(bound.value)?;
        let (name, allowed) = (quoted(bound.name), spelled(amount));
        let (request, limit) = (
            demand.requests.get(bound.name).copied(),
            demand.limits.get(bound.name).copied(),
        );
        let breach = |section, problem, remedy| {
            Some(Breach {
                node: demand.place_of(section, bound.name),
                bound: bound.value,
                problem,
                remedy,
            })
        };
        let above = |section, value| {
            breach(
                section,
                format!(
                    "{} of {name} is above the maximum of {allowed}",
                    spelled(value)
                ),
                format!("ask for at most {allowed}"),
            )
        };
        let below = |section, value| {
            breach(
                section,
                format!(
                    "{} of {name} is below the minimum of {allowed}",
                    spelled(value)
                ),
                format!("ask for at least {allowed}"),
            )
        };
        let unset = |section| {
            breach(
                section,
                format!("`{section}` must include {name}"),
                format!("set {name} in `resources.{section}`"),
            )
        };
        match (key, request, limit) {
            ("max" | "maxLimitRequestRatio", _, None) => unset("limits"),
            ("min" | "maxLimitRequestRatio", None, _) => unset("requests"),
            ("maxLimitRequestRatio", Some(request), _) if request == Quantity::ZERO => breach(
                "requests",
                format!("the request of {name} may not be zero"),
                "ask for more".to_owned(),
            ),
            ("max", Some(request), _) if request > amount => above("requests", request),
            ("max", _, Some(limit)) if limit > amount => above("limits", limit),
            ("min", Some(request), _) if request < amount => below("requests", request),
            ("min", _, Some(limit)) if limit < amount => below("limits", limit),
            ("maxLimitRequestRatio", Some(request), Some(limit))
                if limit.as_f64() > request.as_f64() * amount.as_f64() * (1.0 + 1e-9) =>
            {
                let problem = format!(
                    "the limit of {name} may be at most {} times its request",
                    amount.as_f64()
                );
                breach(
                    "limits",
                    problem,
                    "raise the request or lower the limit".to_owned(),
                )
            }
            ("default", Some(request), Some(limit)) if request > limit => {
                let problem = format!(
                    "the request of {name} is above the limit of {allowed} that it gets by default"
                );
                breach("requests", problem, format!("set a limit for {name} too"))
            }
            _ => None,
        }
    })
}
