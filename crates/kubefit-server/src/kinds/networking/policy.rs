//! NetworkPolicies.

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::network::Cidr;

pub(crate) fn fill(object: &mut Defaults<'_>) {
    let mut spec = object.map("spec");
    spec.map("podSelector");
    // 1.8 added egress rules, and `policyTypes` with them.
    if spec.target.since(8) {
        let types = if spec.has("egress") {
            &["Ingress", "Egress"][..]
        } else {
            &["Ingress"]
        };
        spec.fill_list("policyTypes", types);
    }
    for direction in ["ingress", "egress"] {
        spec.each(direction, |rule| {
            _ = rule.each("ports", |port| _ = port.fill("protocol", "TCP"))
        });
    }
}

pub(crate) fn check(object: Cursor<'_>) {
    let spec = object.get("spec");
    spec.get("podSelector").label_selector();
    spec.get("policyTypes")
        .at_most_items(2)
        .each_one_of(&["Ingress", "Egress"]);
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.get(direction).items() {
            rule.get("ports").items().for_each(check_port);
            rule.get(peers).items().for_each(check_peer);
        }
    }
}

fn check_port(port: Cursor<'_>) {
    port.get("protocol").protocol();
    let (first, last) = (port.get("port"), port.get("endPort"));
    if first.int().is_some() {
        first.port_number().not_above(last.port_number());
    } else {
        first.port_number_or_name();
        last.forbid("unless `port` is a number");
    }
}

fn check_peer(peer: Cursor<'_>) {
    let (pods, namespaces) = (
        peer.get("podSelector").label_selector(),
        peer.get("namespaceSelector").label_selector(),
    );
    let (selector, block) = (
        if pods.is_set() { pods } else { namespaces },
        peer.get("ipBlock"),
    );
    if !selector.is_set() && !block.is_set() {
        peer.lacks_one_of(&["podSelector", "namespaceSelector", "ipBlock"]);
    }
    block.excludes(selector);
    let Some(whole) = Cidr::parse(block.need("cidr").cidr().text()) else {
        return;
    };
    for exception in block.get("except").items().map(Cursor::cidr) {
        // 1.18 began to refuse an exception that is as large as the whole range.
        let is_inside = |part: Cidr| {
            whole.contains(part.address)
                && (part.prefix > whole.prefix || block.target().before(18))
        };
        if Cidr::parse(exception.text()).is_some_and(|part| !is_inside(part)) {
            exception.refuse(
                "it is not a smaller range inside `cidr`",
                "list only parts of that range",
            );
        }
    }
}
