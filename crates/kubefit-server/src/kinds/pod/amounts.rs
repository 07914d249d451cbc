//! What a pod's containers ask for together.

use std::collections::BTreeMap;

use kubefit_api::Quantity;
use kubefit_model::InsertAll;
use kubefit_yaml::Node;

use crate::inspection::quantity_of;

pub type Amounts<'a> = BTreeMap<&'a str, Quantity>;

/// Reads a map of quantities, such as `limits`.
pub fn amounts(map: Option<Node<'_>>) -> Amounts<'_> {
    let entries = map.into_iter().flat_map(Node::entries);
    entries
        .filter_map(|entry| Some((entry.name, quantity_of(entry.value)?)))
        .insert_all()
}

/// The most of each resource that the containers of a pod's `spec` hold at any one time.
pub fn peak_amounts<'a>(
    spec: Node<'a>,
    amounts_of: impl Fn(Node<'a>) -> Amounts<'a>,
) -> Amounts<'a> {
    // An init container ends before the next one starts, unless it is a sidecar.
    let init = spec
        .list("initContainers")
        .map(|container| (container, container.text("restartPolicy") == "Always"));
    let main = spec.list("containers").map(|container| (container, true));
    let (mut running, mut peak) = (Amounts::new(), Amounts::new());
    for (container, keeps_running) in init.chain(main) {
        for (resource, amount) in amounts_of(container) {
            let together = running
                .get(resource)
                .map_or(amount, |&running| running + amount);
            peak.entry(resource)
                .and_modify(|peak| *peak = together.max(*peak))
                .or_insert(together);
            if keeps_running {
                running.insert(resource, together);
            }
        }
    }
    peak
}
