//! Services and what routes to them.

use super::table;

#[test]
#[rustfmt::skip]
fn services() {
    table("v1 Service", "spec: {ports: [{port: 80}], $}", &[
        (34, "type: nodeport, externalTrafficPolicy: Local", "value-unsupported type"),
        (34, "externalTrafficPolicy: Local", "field-conflict externalTrafficPolicy"),
        (34, "externalTrafficPolicy: Local, externalIPs: [192.0.2.1]", ""),
        (34, "type: NodePort, clusterIP: None", "field-conflict clusterIP"),
        (34, "type: ExternalName", "field-required externalName"),
        (34, "type: ExternalName, externalName: a, ipFamilyPolicy: SingleStack", "field-conflict ipFamilyPolicy"),
        (34, "clusterIP: None, externalIPs: [192.0.2.1]", "warning setting-misleading externalIPs"),
        (34, "clusterIPs: [None]", "field-required clusterIP"),
        (34, "clusterIP: None, selector: {a: b}, ipFamilies: [IPv4, IPv6]", "field-required ipFamilyPolicy"),
        (34, "loadBalancerSourceRanges: [10.0.0.0/8]", "field-conflict loadBalancerSourceRanges"),
        (34, "type: LoadBalancer, loadBalancerSourceRanges: [10.0.0.1]", "value-invalid loadBalancerSourceRanges[0]"),
        (34, "type: LoadBalancer, healthCheckNodePort: 31000", "field-conflict healthCheckNodePort"),
        (33, "trafficDistribution: PreferSameNode", "value-unsupported trafficDistribution"),
    ]);
    table("v1 Service", "spec: {type: LoadBalancer, ports: [$]}", &[
        (34, "{port: 80, name: a}, {port: 81}", "field-required ports[1].name"),
        (34, "{port: 80, name: a}, {port: 80, name: b}", "value-duplicate ports[1].port"),
        (23, "{port: 53, name: a}, {port: 53, name: b, protocol: UDP}", "field-conflict protocol"),
        (24, "{port: 53, name: a}, {port: 53, name: b, protocol: UDP}", ""),
        (34, "{port: 80, nodePort: 8080}", "node-port-out-of-range nodePort"),
        (32, "{port: 10250}", "field-conflict port"),
        (33, "{port: 10250}", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn endpoints() {
    table("v1 Endpoints", "subsets: [{$}]", &[
        (34, "ports: [{port: 80}]", "field-required subsets[0]"),
        (34, "addresses: [{ip: 127.0.0.1}]", "value-invalid ip"),
    ]);
    table("discovery.k8s.io/v1 EndpointSlice", "$", &[
        (34, "addressType: IPv4, endpoints: [{addresses: ['2001:db8::1']}]", "field-conflict addresses[0]"),
        (34, "addressType: IPv6, endpoints: [{addresses: ['2001:DB8::1']}]", "value-invalid addresses[0]"),
        (34, "addressType: IPv4, endpoints: [{addresses: [127.0.0.1]}]", "value-invalid addresses[0]"),
        (34, "addressType: IPv4, endpoints: [], ports: [{port: 1}, {port: 2}]", "value-duplicate ports[1].name"),
    ]);
}

#[test]
#[rustfmt::skip]
fn ingresses() {
    let body = "spec: {rules: [{http: {paths: [{backend: {service: {name: a, port: {number: 80}}}, $}]}}]}";
    table("networking.k8s.io/v1 Ingress", body, &[
        (34, "path: /", "field-required pathType"),
        (34, "path: /a//b, pathType: Prefix", "value-invalid path"),
        (34, "path: /a//b, pathType: ImplementationSpecific", ""),
    ]);
    let body = "metadata: {name: a, annotations: {kubernetes.io/ingress.class: a}}, spec: {rules: [{host: a}], $}";
    table("networking.k8s.io/v1 Ingress", body, &[
        (34, "tls: []", "warning setting-deprecated class"),
        (25, "ingressClassName: a", "field-conflict class"),
        (34, "ingressClassName: a", ""),
        (34, "ingressClassName: b", "field-conflict class"),
    ]);
    table("networking.k8s.io/v1 Ingress", "spec: {$}", &[
        (34, "rules: [{host: 10.0.0.1}]", "value-invalid host"),
        (34, "rules: [{host: '*'}]", "name-invalid host"),
        (34, "rules: [{host: a}], tls: [{hosts: ['']}]", "name-invalid hosts[0]"),
    ]);
    table("networking.k8s.io/v1 IngressClass", "spec: {$}", &[
        (34, "controller: nginx", "name-invalid controller"),
        (34, "controller: a.b/c, parameters: {kind: A, name: a, namespace: a}", "field-conflict namespace"),
    ]);
}

#[test]
#[rustfmt::skip]
fn policies_and_ranges() {
    table("networking.k8s.io/v1 NetworkPolicy", "spec: {podSelector: {}, egress: [{$}]}", &[
        (34, "to: [{}]", "field-required to[0]"),
        (34, "to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.0.0.0/8]}}]", "value-invalid except[0]"),
        (34, "ports: [{port: 90, endPort: 80}]", "value-out-of-range port"),
    ]);
    table("networking.k8s.io/v1 ServiceCIDR", "spec: {cidrs: [$]}", &[
        (34, "10.0.0.1/8", "value-invalid cidrs[0]"),
        (34, "10.0.0.0/16, 10.1.0.0/16", "field-conflict cidrs[1]"),
    ]);
}
