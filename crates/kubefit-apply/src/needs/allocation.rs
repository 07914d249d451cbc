//! Node ports and cluster IPs, each of which only one Service can have.

use foldhash::HashMap;
use kubefit_model::{quoted, rule};

use crate::cluster::{Cluster, State};
use crate::inventory::Item;
use crate::inventory::addresses::{Address, addresses_of};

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

/// The Service of the input that last asked for each address.
pub(crate) type Allocations<'a> = HashMap<Address<'a>, &'a Item<'a>>;

pub(crate) fn check<'a>(
    cluster: &mut Cluster<'a>,
    allocations: &mut Allocations<'a>,
    item: &'a Item<'a>,
) {
    if !item.is("", "Service") || cluster.state(item) == State::Refused {
        return;
    }
    let inventory = cluster.inventory;
    let conflict = addresses_of(item).find_map(|(address, node)| {
        let owner = (allocations.get(&address).copied())
            .or_else(|| inventory.installed_holder_of(address))?;
        (owner.identity != item.identity && cluster.holds(owner)).then_some((address, node, owner))
    });
    let Some((address, node, owner)) = conflict else {
        return allocations.extend(addresses_of(item).map(|(address, _)| (address, item)));
    };
    let claims = addresses_of(owner).filter(|(own, _)| *own == address);
    let claim = claims.last().map_or(owner.root(), |(_, node)| node);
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
