//! A Service's ports.

use kubefit_api::gates;
use kubefit_model::rule;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::{FIELD_CONFLICT, Seen};
use crate::vocabulary::names::{DNS_LABEL, QUALIFIED_NAME};

rule! {
    /// A node port is outside 30000 to 32767, the range that a cluster hands out by default.
    ///
    /// A server dry run lets it through, and the real apply is refused. If your API server has
    /// another `--service-node-port-range`, turn this rule off.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   type: NodePort
    ///   ports: [{port: 80, nodePort: 8080}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   type: NodePort
    ///   ports: [{port: 80, nodePort: 30080}]
    /// ```
    pub(crate) NODE_PORT_OUT_OF_RANGE = "node-port-out-of-range", Error
    symptom {
        messages: &["{path}: Invalid value … provided port is not in the valid range"],
        cause: "a node port is outside the cluster's range{detail}",
        remedy: "choose a port in the range, or leave `nodePort` out so that the server picks one",
        perhaps: "the API server has a narrower `--service-node-port-range` than usual",
    }
}

pub(super) fn fill(port: &mut Defaults<'_>) {
    let number = port.original(&["port"]);
    port.fill("protocol", "TCP")
        .remove_if_empty("targetPort")
        .copy("targetPort", number);
}

pub(super) fn check(spec: Cursor<'_>, sort: &str) {
    if sort != "ExternalName" && spec.get("clusterIP").text() != "None" {
        spec.need_when("ports", "unless the Service is headless");
    }
    let ports = spec.get("ports").unique_by("name");
    let (mut own_ports, mut node_ports) = (Seen::default(), Seen::default());
    for port in ports.items() {
        let protocol = check_port(port, ports.count());
        port.get("targetPort").port_number_or_name();
        let node_port = port.get("nodePort");
        match sort {
            "ClusterIP" => node_port.forbid("unless `type` is `NodePort` or `LoadBalancer`"),
            "ExternalName" => {}
            _ => check_node_port(node_port),
        }
        for (seen, field) in [
            (&mut own_ports, port.get("port").unless_empty()),
            (&mut node_ports, node_port),
        ] {
            if let Some(number) = field.int()
                && let Some(first) = seen.earlier((number, protocol), field)
            {
                field.repeats(first, &format!("port {number}/{protocol}"));
            }
        }
    }
    if sort == "LoadBalancer" {
        check_balanced(ports);
    }
}

/// What the ports of a Service and of its Endpoints have in common. Returns the protocol.
pub(super) fn check_port(port: Cursor<'_>, count: usize) -> &str {
    if count > 1 {
        port.need_when("name", "when there are several ports")
    } else {
        port.get("name").unless_empty()
    }
    .is(&DNS_LABEL);
    port.need("port").port_number();
    let application = port.get("appProtocol").is(&QUALIFIED_NAME);
    if application.is_set() && !port.target().has_gate(&gates::SERVICE_APP_PROTOCOL) {
        application.forbid("without the feature gate `ServiceAppProtocol`, which is on from 1.19");
    }
    port.get("protocol").unless_empty().protocol();
    port.get("protocol").text()
}

pub(super) fn check_node_port(port: Cursor<'_>) {
    if let Some(number) = port
        .port_number()
        .int()
        .filter(|number| !(30000..=32767).contains(number))
    {
        port.report(
            &NODE_PORT_OUT_OF_RANGE,
            format!("{number} is outside the default range of node ports"),
        )
        .help("use a port from 30000 to 32767, or remove it to be given one");
    }
}

fn check_balanced(ports: Cursor<'_>) {
    let mut protocols = ports.items().map(|port| port.get("protocol"));
    let first = protocols.next().map(|protocol| protocol.text());
    if let Some(other) = protocols.find(|protocol| Some(protocol.text()) != first)
        && !ports.target().has_gate(&gates::MIXED_PROTOCOL_LB_SERVICE)
    {
        other
            .report(
                &FIELD_CONFLICT,
                "the ports of a load balancer cannot mix protocols before 1.24",
            )
            .help("use one Service for each protocol");
    }
    for port in ports.items().map(|port| port.get("port")) {
        // 1.33 lifted the ban on the kubelet's port.
        if port.int() == Some(10250) && port.target().before(33) {
            port.conflicts(
                "on a load balancer, as it is the kubelet's",
                "use another port",
            );
        }
    }
}
