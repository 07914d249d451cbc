//! Services.

use kubefit_api::gates;
use kubefit_model::{OnExisting, Target};
use kubefit_yaml::Node;

use super::service_ports;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::{Change, FIELD_IMMUTABLE};
use crate::vocabulary::checks::FIELD_CONFLICT;
use crate::vocabulary::names::{DNS_SUBDOMAIN, QUALIFIED_NAME, dns_subdomain};
use crate::vocabulary::network::{CIDR, ambiguity, parse_ip};

const TRAFFIC_POLICIES: &[&str] = &["Cluster", "Local"];
const UNLESS_BALANCED: &str = "unless `type` is `LoadBalancer`";

/// From here an update that lacks the Service's address keeps it. Before, that was an attempt to remove it.
const KEEPS_ADDRESS_SINCE: u8 = 22;

pub(crate) fn fill(object: &mut Defaults<'_>) {
    let mut spec = object.get("spec");
    spec.fill("type", "ClusterIP")
        .fill("sessionAffinity", "None")
        .each("ports", service_ports::fill);
    if spec.text("sessionAffinity") == "None" {
        spec.remove("sessionAffinityConfig");
    } else if spec.target.since(8) {
        // 1.8 added `sessionAffinityConfig`.
        spec.map("sessionAffinityConfig")
            .map("clientIP")
            .fill("timeoutSeconds", 10800);
    }
    let (sort, target) = (spec.text("type").to_owned(), spec.target);
    if is_reached_from_outside(&sort, spec.has("externalIPs"), target) {
        spec.fill_since(7, "externalTrafficPolicy", "Cluster");
    }
    if sort == "LoadBalancer" && target.has_gate(&gates::SERVICE_LB_NODE_PORT_CONTROL) {
        spec.fill("allocateLoadBalancerNodePorts", true);
    }
    if sort != "ExternalName" && target.has_gate(&gates::SERVICE_INTERNAL_TRAFFIC_POLICY) {
        spec.fill("internalTrafficPolicy", "Cluster");
    }
}

/// Whether `externalTrafficPolicy` applies. 1.29 extended it to Services with `externalIPs`.
fn is_reached_from_outside(sort: &str, has_external_ips: bool, target: &Target<'_>) -> bool {
    matches!(sort, "NodePort" | "LoadBalancer")
        || (sort == "ClusterIP" && has_external_ips && target.since(29))
}

pub(crate) fn check(object: Cursor<'_>) {
    let spec = object.need("spec");
    let checked =
        spec.get("type")
            .one_of(&["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]);
    spec.get("selector").labels();
    spec.get("externalIPs")
        .items()
        .for_each(|address| _ = address.routable_ip());
    spec.get("internalTrafficPolicy").one_of(TRAFFIC_POLICIES);
    check_distribution(spec.get("trafficDistribution"));
    if spec
        .get("sessionAffinity")
        .one_of(&["None", "ClientIP"])
        .text()
        == "ClientIP"
    {
        spec.get("sessionAffinityConfig")
            .get("clientIP")
            .get("timeoutSeconds")
            .between(1, 86400);
    }
    // Everything else depends on the type.
    let Some(sort) = checked.text_if_set() else {
        return;
    };

    let annotations = object.get("metadata").get("annotations");
    service_ports::check(spec, sort);
    check_load_balancer(spec, sort, annotations);
    check_external_traffic(spec, sort);
    check_topology_annotations(annotations);
    if sort == "ExternalName" {
        check_alias(spec);
    } else {
        spec.get("externalName")
            .ignored("unless `type` is `ExternalName`");
        check_addresses(spec, sort);
        if spec.get("clusterIP").text() != "None" {
            spec.get("externalIPs").deprecated(
                "externalIPs",
                36,
                "use a load balancer or a Gateway",
            );
        }
    }
}

fn check_distribution(distribution: Cursor<'_>) {
    let gate = &gates::PREFER_SAME_TRAFFIC_DISTRIBUTION;
    if matches!(distribution.text(), "PreferSameZone" | "PreferSameNode")
        && !distribution.target().has_gate(gate)
    {
        distribution.lacks_gate(gate, &["PreferClose"]);
    } else {
        distribution.one_of(&["PreferClose", "PreferSameZone", "PreferSameNode"]);
    }
    if distribution.text() == "PreferClose" {
        distribution.deprecated(
            "PreferClose",
            35,
            "use `PreferSameZone`, which means the same",
        );
    }
}

fn check_alias(spec: Cursor<'_>) {
    const CONDITION: &str = "when `type` is `ExternalName`";
    let name = spec.need_when("externalName", CONDITION);
    if let Some(Err(fault)) = name
        .text_if_set()
        .map(|text| dns_subdomain(text.strip_suffix('.').unwrap_or(text)))
    {
        name.refuse(&fault, DNS_SUBDOMAIN.advice);
    }
    for field in [
        spec.get("clusterIP"),
        spec.get("clusterIPs"),
        spec.get("ipFamilies"),
        spec.get("ipFamilyPolicy"),
    ] {
        field.forbid(CONDITION);
    }
    spec.get("externalIPs").ignored(CONDITION);
}

fn check_addresses(spec: Cursor<'_>, sort: &str) {
    let (primary, all) = (spec.get("clusterIP"), spec.get("clusterIPs"));
    if primary.text() != "None" {
        primary.ip();
    } else if sort == "ClusterIP" {
        let affinity = spec
            .get("sessionAffinity")
            .if_set()
            .filter(|affinity| affinity.text() == "ClientIP");
        for field in [spec.get("externalIPs"), spec.get("loadBalancerIP")]
            .into_iter()
            .chain(affinity)
        {
            field.ignored("on a headless Service");
        }
    } else {
        primary.conflicts(
            &format!("when `type` is `{sort}`"),
            "remove it, or use `type: ClusterIP` for a headless Service",
        );
    }
    if let Some(first) = all.at_most_items(2).items().next()
        && spec.need_when("clusterIP", "beside `clusterIPs`").is_set()
        && first.text() != primary.text()
    {
        first.conflicts(
            "when `clusterIP` differs from it",
            "list the `clusterIP` first",
        );
    }
    if let Some(second) = all.items().nth(1).map(Cursor::ip).and_then(Cursor::if_set)
        && is_ipv4(primary).is_none_or(|family| Some(family) == is_ipv4(second))
    {
        second.conflicts(
            "after that first item",
            "list one IPv4 and one IPv6 address",
        );
    }
    let families = spec
        .get("ipFamilies")
        .each_one_of(&["IPv4", "IPv6"])
        .unique();
    for (family, address) in families
        .items()
        .zip([primary].into_iter().chain(all.items().skip(1)))
    {
        if matches!(
            (family.text(), is_ipv4(address)),
            ("IPv4", Some(false)) | ("IPv6", Some(true))
        ) {
            family.conflicts(
                &format!("for the address {}", address.shown()),
                "list the families in the order of the addresses",
            );
        }
    }
    let policy =
        spec.get("ipFamilyPolicy")
            .one_of(&["SingleStack", "PreferDualStack", "RequireDualStack"]);
    if families.count().max(all.count()) < 2 {
        return;
    }
    let is_dual_by_default = primary.text() == "None" && !spec.get("selector").has_entries();
    if policy.text() == "SingleStack" {
        policy.conflicts(
            "with two families or addresses",
            "use `PreferDualStack` or `RequireDualStack`",
        );
    } else if !is_dual_by_default && spec.target().since(23) {
        // When IPv6DualStack became stable in 1.23, the server stopped inferring the policy.
        spec.need_allowing_empty("ipFamilyPolicy", "with two families or addresses");
    }
}

fn is_ipv4(address: Cursor<'_>) -> Option<bool> {
    parse_ip(address.text()).map(|address| address.is_ipv4())
}

fn check_load_balancer<'a>(spec: Cursor<'a>, sort: &str, annotations: Cursor<'a>) {
    let (class, ranges) = (
        spec.get("loadBalancerClass"),
        spec.get("loadBalancerSourceRanges"),
    );
    let annotation = annotations.get("service.beta.kubernetes.io/load-balancer-source-ranges");
    let annotation = if ranges.is_set() {
        annotation.unset()
    } else {
        annotation
    };
    if sort != "LoadBalancer" {
        for field in [
            class,
            ranges,
            annotation,
            spec.get("allocateLoadBalancerNodePorts"),
        ] {
            field.forbid(UNLESS_BALANCED);
        }
        return;
    }
    class.is(&QUALIFIED_NAME);
    ranges.items().for_each(Cursor::padded_cidr);
    let listed = annotation.text().trim();
    if listed.is_empty() {
        return;
    }
    let mut listed = listed.split(',').map(str::trim);
    if listed.clone().all(|range| CIDR.accepts(range)) {
        annotation.report_ambiguity(listed.find_map(ambiguity));
    } else {
        annotation.refuse(
            "it is not a list of IP ranges",
            "write ranges such as `192.0.2.0/24`, with commas between",
        );
    }
}

fn check_external_traffic(spec: Cursor<'_>, sort: &str) {
    let policy = spec.get("externalTrafficPolicy").one_of(TRAFFIC_POLICIES);
    if policy.is_set()
        && !is_reached_from_outside(sort, spec.get("externalIPs").is_set(), spec.target())
    {
        policy.forbid("unless `type` is `NodePort` or `LoadBalancer`");
    }
    let port = spec.get("healthCheckNodePort");
    if sort != "LoadBalancer" {
        port.forbid(UNLESS_BALANCED);
    } else if spec.get("externalTrafficPolicy").text() == "Cluster" {
        port.forbid("unless `externalTrafficPolicy` is `Local`");
    } else {
        service_ports::check_node_port(port);
    }
}

fn check_topology_annotations(annotations: Cursor<'_>) {
    const OLD: &str = "service.kubernetes.io/topology-aware-hints";
    let (old, new) = (
        annotations.get(OLD),
        annotations.get("service.kubernetes.io/topology-mode"),
    );
    // 1.27 added the successor, and with it the rule that the two must agree.
    if old.is_set() && new.is_set() && old.text() != new.text() && old.target().since(27) {
        old.report(&FIELD_CONFLICT, "this annotation and its successor differ")
            .help("remove this one")
            .related(new.place(), "its successor");
    } else {
        old.deprecated(OLD, 27, "use `service.kubernetes.io/topology-mode`");
    }
}

/// When the type changes, the server clears what only the old type needs, unless the update changes that too.
pub(crate) fn carry_over(object: &mut Defaults<'_>, old: Node<'_>) {
    let (mut spec, Some(old)) = (object.get("spec"), old.get("spec")) else {
        return;
    };
    let is_unchanged = |spec: &Defaults<'_>, name| {
        spec.value(&[name])
            .zip(old.get(name))
            .is_some_and(|(new, old)| new.equals(old))
    };
    if !is_unchanged(&spec, "clusterIP") && is_unchanged(&spec, "clusterIPs") {
        spec.remove("clusterIPs");
    }
    let has_node_ports = |sort: &str| matches!(sort, "NodePort" | "LoadBalancer");
    let (sort, old_sort) = (spec.text("type").to_owned(), old.text("type"));
    if sort == "ClusterIP"
        && old.text("clusterIP") == "None"
        && spec.target.since(KEEPS_ADDRESS_SINCE)
    {
        spec.fill("clusterIP", "None");
    }
    // 1.20 began to clear the addresses and the node ports. Before, the update was refused.
    let clears_allocations = spec.target.since(20);
    let mut unneeded = Vec::new();
    if sort == "ExternalName" && old_sort != "ExternalName" && clears_allocations {
        unneeded.extend(["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"]);
    }
    if sort != "LoadBalancer" && old_sort == "LoadBalancer" {
        unneeded.extend(["allocateLoadBalancerNodePorts", "loadBalancerClass"]);
    }
    if sort != "LoadBalancer" || spec.text("externalTrafficPolicy") != "Local" {
        unneeded.push("healthCheckNodePort");
    }
    if !is_reached_from_outside(&sort, spec.has("externalIPs"), spec.target) {
        unneeded.push("externalTrafficPolicy");
    }
    if spec.text("ipFamilyPolicy") == "SingleStack" && old.text("ipFamilyPolicy") != "SingleStack" {
        unneeded.extend(["clusterIPs", "ipFamilies"]);
    }
    for name in unneeded {
        if is_unchanged(&spec, name) {
            spec.remove(name);
        }
    }
    let old_ports: Vec<_> = old
        .list("ports")
        .filter_map(|port| port.get("nodePort")?.as_int())
        .collect();
    let ports = spec.value(&["ports"]).into_iter().flat_map(Node::items);
    let are_all_old = ports
        .filter_map(|port| port.get("nodePort")?.as_int())
        .all(|port| old_ports.contains(&port));
    if has_node_ports(old_sort) && !has_node_ports(&sort) && are_all_old && clears_allocations {
        spec.each("ports", |port| _ = port.remove("nodePort"));
    }
}

pub(crate) fn check_update(object: Change<'_>) {
    let spec = object.get("spec");
    let sort = spec.get("type");
    if [sort.new, sort.old]
        .iter()
        .all(|sort| sort.text() != "ExternalName")
    {
        check_address_update(spec);
    }
    if [sort.new, sort.old]
        .iter()
        .all(|sort| sort.text() == "LoadBalancer")
    {
        spec.get("loadBalancerClass").fixed();
        check_allocated(
            spec.get("healthCheckNodePort"),
            spec.old.get("externalTrafficPolicy").text() == "Local",
        );
    }
}

fn check_address_update(spec: Change<'_>) {
    let address = spec.get("clusterIP");
    let address = Change {
        new: address.new.unless_default(),
        ..address
    };
    match (address.old.text(), address.new.text()) {
        ("None", "") if matches!(spec.new.get("type").text(), "NodePort" | "LoadBalancer") => {
            address.refuse("a headless Service stays headless, which this `type` does not allow");
        }
        (_, "") if spec.target().before(KEEPS_ADDRESS_SINCE) => check_address_removal(address),
        ("None", "") => address.ignored("the Service stays headless"),
        ("", "None") => address.refuse("a Service that has an address cannot become headless"),
        _ => check_allocated(address, true),
    }
    let family = spec.get("ipFamilies").first_item();
    if address.old.text() != "None" && family.old.is_set() && family.new.is_set() {
        family.fixed();
    }
}

/// For an update without an address, on a release that does not keep the old one.
fn check_address_removal(address: Change<'_>) {
    let is_written = |side: Cursor<'_>| side.or_empty_value().is_set();
    let replaces = address.new.inspection.request.on_existing() == OnExisting::Replace;
    // Otherwise the Service has an address that no manifest shows, and which stays.
    if !(is_written(address.old) || is_written(address.new) || replaces) {
        return;
    }
    let refuse = || {
        address
            .new
            .report(
                &FIELD_IMMUTABLE,
                "the update would empty `spec.clusterIP`, but a Service cannot give up its address",
            )
            .help("write the address that the Service has, which `kubectl get service` shows");
    };
    // Later patches of 1.20 and 1.21 keep the address too.
    if address.target().since(20) {
        address.depending_on(
            "the cluster has a patch release from September 2021 or later",
            refuse,
        );
    } else {
        refuse();
    }
}

/// For a value that the server picks if the manifest has none, and keeps from then on.
fn check_allocated(value: Change<'_>, is_needed: bool) {
    if value.old.is_set() && value.new.is_set() {
        value.fixed();
    } else if value.new.is_set() && is_needed {
        value.depending_on("the server happened to pick this very value", || {
            value.fixed()
        });
    }
}
