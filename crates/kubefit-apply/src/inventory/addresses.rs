//! Node ports and cluster IPs, each of which only one Service can have.

use kubefit_yaml::{Node, Value};

use super::Item;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Address<'a> {
    NodePort(i64),
    ClusterIp(&'a str),
}

/// Those that a Service asks for, each with where it does.
pub(crate) fn addresses_of<'a>(
    service: &Item<'a>,
) -> impl Iterator<Item = (Address<'a>, Node<'a>)> + use<'a> {
    let spec = service.nearest(&["spec"]);
    let ports = spec
        .list("ports")
        .filter_map(|port| port.get("nodePort"))
        .chain(spec.get("healthCheckNodePort"));
    let address = |node: Node<'a>| match node.value() {
        Value::Int(0) | Value::Str("" | "None") => None,
        Value::Int(port) => Some(Address::NodePort(port)),
        _ => node.as_str().map(Address::ClusterIp),
    };
    ports
        .chain(spec.get("clusterIP"))
        .filter_map(move |node| Some((address(node)?, node)))
}
