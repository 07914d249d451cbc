//! The requests and limits that a pod ends up with, once LimitRanges have added theirs.

use kubefit_api::Quantity;
use kubefit_server::{Amounts, amounts, containers, peak_amounts};
use kubefit_yaml::Node;

/// A quantity in a form that a manifest could use.
pub(super) fn spelled(amount: Quantity) -> String {
    let units = [("Gi", 1 << 30), ("Mi", 1 << 20), ("", 1)];
    let whole = |&(unit, size): &(&str, i64)| {
        let number = amount
            .as_integer()
            .filter(|number| number % size == 0 && (*number != 0 || size == 1))?;
        Some(format!("{}{unit}", number / size))
    };
    units
        .iter()
        .find_map(whole)
        .unwrap_or_else(|| format!("{}m", amount.milli_value()))
}

/// What a container, a whole pod or a claim asks for.
pub(super) struct Demand<'a> {
    /// What has the `resources` field.
    pub node: Node<'a>,
    pub requests: Amounts<'a>,
    pub limits: Amounts<'a>,
}

impl<'a> Demand<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let (requests, limits) = (
            amounts(node.at(&["resources", "requests"])),
            amounts(node.at(&["resources", "limits"])),
        );
        Self {
            node,
            requests,
            limits,
        }
    }

    /// The value of a request or limit if it is written, or else the nearest thing to point at.
    pub fn place_of(&self, section: &str, resource: &str) -> Node<'a> {
        let resources = self
            .node
            .get("resources")
            .filter(|node| node.written().is_some());
        resources
            .and_then(|resources| {
                resources
                    .at(&[section, resource])
                    .filter(|node| node.written().is_some())
            })
            .or(resources)
            .or_else(|| self.node.get("name"))
            .unwrap_or(self.node)
    }
}

/// The entries of a LimitRange's `spec` for one `type`.
pub(super) fn limits_for<'a>(
    range: Node<'a>,
    kind: &'static str,
) -> impl Iterator<Item = Node<'a>> + use<'a> {
    range
        .list("limits")
        .filter(move |entry| entry.text("type") == kind)
}

/// What the containers of a pod ask for, and what the pod holds at its peak.
pub(super) struct PodDemand<'a> {
    pub containers: Vec<Demand<'a>>,
    pub total: Demand<'a>,
}

impl<'a> PodDemand<'a> {
    /// Takes the `spec` of the pod, and of each LimitRange in its namespace.
    pub fn new(spec: Node<'a>, ranges: &[Node<'a>]) -> Self {
        let demand_of = |container| {
            let mut demand = Demand::of(container);
            for entry in ranges
                .iter()
                .flat_map(|range| limits_for(*range, "Container"))
            {
                fill(&mut demand.limits, amounts(entry.get("default")));
                fill(&mut demand.requests, amounts(entry.get("defaultRequest")));
            }
            demand
        };
        // What is set for the pod as a whole takes the place of the sum.
        let mut total = Demand::of(spec);
        fill(
            &mut total.requests,
            peak_amounts(spec, |container| demand_of(container).requests),
        );
        fill(
            &mut total.limits,
            peak_amounts(spec, |container| demand_of(container).limits),
        );
        Self {
            containers: containers(spec).map(demand_of).collect(),
            total,
        }
    }
}

fn fill<'a>(amounts: &mut Amounts<'a>, defaults: Amounts<'a>) {
    for (resource, amount) in defaults {
        amounts.entry(resource).or_insert(amount);
    }
}
