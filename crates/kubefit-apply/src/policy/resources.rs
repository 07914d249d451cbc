//! The requests and limits that a pod ends up with.

use std::collections::BTreeMap;

use kubefit_api::Quantity;
use kubefit_yaml::Node;

use crate::inventory::{Item, Lenient};

pub(super) type Amounts<'a> = BTreeMap<&'a str, Quantity>;

/// A map of quantities, such as `limits`.
pub(super) fn amounts(node: Option<Node<'_>>) -> Amounts<'_> {
    // `collect` would add a copy of the standard sort to the wasm module.
    let mut amounts = Amounts::new();
    amounts.extend(
        node.into_iter()
            .flat_map(Node::entries)
            .filter_map(|entry| Some((entry.name, quantity(entry.value)?))),
    );
    amounts
}

pub(crate) fn quantity(node: Node<'_>) -> Option<Quantity> {
    node.as_int()
        .map(Quantity::from)
        .or_else(|| Quantity::parse(node.as_str().unwrap_or_else(|| node.raw())))
}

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
    /// An init container that ends before the others start.
    runs_alone: bool,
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
            runs_alone: false,
        }
    }

    /// The value of a request or limit if it is written, or else the nearest thing to point at.
    pub fn place_of(&self, section: &str, resource: &str) -> Node<'a> {
        let written = self.node.at(&["resources", section, resource]);
        written
            .or_else(|| self.node.get("resources"))
            .or_else(|| self.node.get("name"))
            .unwrap_or(self.node)
    }
}

/// The entries of a LimitRange for one `type`.
pub(super) fn limits_for<'a>(
    range: &Item<'a>,
    kind: &'static str,
) -> impl Iterator<Item = Node<'a>> + use<'a> {
    range
        .root()
        .get("spec")
        .into_iter()
        .flat_map(|spec| spec.list("limits"))
        .filter(move |entry| entry.text("type") == kind)
}

/// Each container, after the server's defaults and those of the LimitRanges.
pub(super) fn containers<'a>(spec: Node<'a>, ranges: &[&Item<'a>]) -> Vec<Demand<'a>> {
    let init = spec.list("initContainers").map(|node| Demand {
        runs_alone: node.text("restartPolicy") != "Always",
        ..Demand::of(node)
    });
    let mut containers: Vec<_> = init
        .chain(spec.list("containers").map(Demand::of))
        .collect();
    for container in &mut containers {
        fill(&mut container.requests, container.limits.clone());
        for entry in ranges
            .iter()
            .flat_map(|range| limits_for(range, "Container"))
        {
            for source in ["default", "max"] {
                fill(&mut container.limits, amounts(entry.get(source)));
            }
            for source in ["defaultRequest", "default", "max", "min"] {
                fill(&mut container.requests, amounts(entry.get(source)));
            }
        }
    }
    containers
}

fn fill<'a>(amounts: &mut Amounts<'a>, defaults: Amounts<'a>) {
    for (resource, amount) in defaults {
        amounts.entry(resource).or_insert(amount);
    }
}

/// What the pod holds at its peak.
pub(super) fn total<'a>(spec: Node<'a>, containers: &[Demand<'a>]) -> Demand<'a> {
    let peak = |section: for<'b> fn(&'b Demand<'a>) -> &'b Amounts<'a>| {
        let (mut running, mut peak) = (Amounts::new(), Amounts::new());
        for container in containers {
            for (&resource, &amount) in section(container) {
                let together = running
                    .get(resource)
                    .map_or(amount, |&running| running + amount);
                peak.insert(
                    resource,
                    peak.get(resource)
                        .map_or(together, |&peak| together.max(peak)),
                );
                if !container.runs_alone {
                    running.insert(resource, together);
                }
            }
        }
        peak
    };
    // What is set for the pod as a whole takes the place of the sum.
    let mut whole = Demand::of(spec);
    fill(&mut whole.requests, peak(|container| &container.requests));
    fill(&mut whole.limits, peak(|container| &container.limits));
    whole
}
