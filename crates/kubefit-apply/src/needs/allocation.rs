//! Node ports and cluster IPs, each of which only one Service can have.

use foldhash::HashMap;
use kubefit_model::{quoted, rule};
use kubefit_yaml::{Node, Value};

use crate::cluster::{Cluster, State};
use crate::inventory::{Inventory, Item};

rule! {
    /// A Service asks for a node port or cluster IP that another Service has.
    ///
    /// Both are shared by the whole cluster, whatever the namespace or protocol. Choose another, or leave the field
    /// out so that the server picks one.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: shop}
    /// spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: blog}
    /// spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}
    /// ```
    pub(crate) SERVICE_ADDRESS_TAKEN = "service-address-taken", Error
    symptom {
        messages: &[
            "{path}: Invalid value … provided port is already allocated",
            "{path}: Invalid value … provided IP is already allocated",
        ],
        cause: "another Service has this node port or cluster IP",
        remedy: "choose another, or leave the field out so that the server picks one",
        cluster: "a Service in the cluster has it: `kubectl get service -A` shows which",
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Address<'a> {
    NodePort(i64),
    ClusterIp(&'a str),
}

/// The Service that last asked for each address, and where.
pub(crate) type Allocations<'a> = HashMap<Address<'a>, (&'a Item<'a>, Node<'a>)>;

pub(crate) fn installed<'a>(inventory: &'a Inventory<'a>) -> Allocations<'a> {
    inventory
        .of_kind("", "Service")
        .filter(|service| service.is_installed)
        .flat_map(claims)
        .collect()
}

fn claims<'a>(
    service: &'a Item<'a>,
) -> impl Iterator<Item = (Address<'a>, (&'a Item<'a>, Node<'a>))> + Clone {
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
        .filter_map(move |node| Some((address(node)?, (service, node))))
}

pub(crate) fn check<'a>(
    cluster: &mut Cluster<'a>,
    allocations: &mut Allocations<'a>,
    item: &'a Item<'a>,
) {
    if !item.is("", "Service") || cluster.state(item) == State::Refused {
        return;
    }
    let conflict = claims(item).find_map(|(address, (_, node))| {
        let &(owner, claim) = allocations.get(&address)?;
        (owner.identity != item.identity && cluster.holds(owner))
            .then_some((address, node, owner, claim))
    });
    let Some((address, node, owner, claim)) = conflict else {
        return allocations.extend(claims(item));
    };
    let address = match address {
        Address::NodePort(port) => format!("the node port {port}"),
        Address::ClusterIp(ip) => format!("the cluster IP {}", quoted(ip)),
    };
    let message = format!(
        "{address} belongs to {} already, so this Service is refused",
        owner.label()
    );
    let finding = cluster.report(&SERVICE_ADDRESS_TAKEN, item, node, message);
    finding.help("choose another, or leave the field out so that the server picks one");
    finding.related(owner.object.place_of(claim), "it is taken here");
}
