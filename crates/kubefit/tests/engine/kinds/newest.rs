//! The rules that 1.35 to 1.37 switch on or add. A 1.34 server with the later gates on gave the
//! verdicts, except where a comment names upstream's sources.

use super::table;

#[test]
#[rustfmt::skip]
fn ranges_are_read_strictly() {
    table("networking.k8s.io/v1 NetworkPolicy", "spec: {ingress: [{from: [{ipBlock: {cidr: $}}]}]}", &[
        (37, "10.0.0.0/08", "value-invalid cidr"),
        (35, "10.0.0.0/08", "warning setting-misleading cidr"),
        (37, "0.0.0.0/0", ""),
    ]);
    table("v1 Service", "spec: {type: LoadBalancer, ports: [{port: 80}], loadBalancerSourceRanges: [$]}", &[
        (37, "' 10.0.0.1/8'", "value-invalid loadBalancerSourceRanges[0]"),
        (37, "' 10.0.0.0/8 '", ""),
    ]);
    table("v1 Service", "metadata: {name: a, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: $}}, \
        spec: {type: LoadBalancer, ports: [{port: 80}]}", &[
        (37, "'10.0.0.0/8, 10.0.0.1/8'", "value-invalid kubernetes.io/load-balancer-source-ranges"),
        (37, "'10.0.0.0/8, 11.0.0.0/8'", ""),
        (32, "10.0.0.1/8", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn trust_bundles() {
    let escaped = |pem: &str| pem.replace('\n', "\\n");
    let authority = escaped(include_str!("../../fixtures/certificates/authority.pem"));
    let leaf = escaped(include_str!("../../fixtures/certificates/leaf.pem"));
    const HEAD: &str = "certificates.k8s.io/v1 ClusterTrustBundle";
    for (bundle, expected) in [
        (format!("a comment\\n{authority}more"), ""),
        (authority.replace("\\n", "\\r\\n"), ""),
        (authority.repeat(2), "value-invalid trustBundle"),
        (authority.replace("\\n", " "), "value-invalid trustBundle"),
        (authority.replace("CERTIFICATE", "KEY"), "value-invalid trustBundle"),
        (leaf, "value-invalid trustBundle"),
        ("junk".to_owned(), "value-invalid trustBundle"),
        (String::new(), "field-required trustBundle"),
    ] {
        table(HEAD, &format!("spec: {{trustBundle: \"{bundle}\"}}"), &[(37, "", expected)]);
    }
    table(HEAD, &format!("metadata: {{name: $, trustBundle: \"{authority}\"}}"), &[
        (37, "'a.b:c:d.e'}, spec: {signerName: a.b/c", ""),
        (37, "'a.b:c:d:e'}, spec: {signerName: a.b/c", "name-invalid name"),
        (37, "d}, spec: {signerName: a.b/c", "name-invalid name"),
        (37, "'a:b'}, spec: {signerName: ''", "name-invalid name"),
    ]);
}

#[test]
#[rustfmt::skip]
fn pods() {
    table("v1 Pod", "spec: {containers: [{name: a, image: a}], volumes: [{name: v, projected: {sources: [{$}]}}]}", &[
        (37, "clusterTrustBundle: {path: a, name: A_}", "name-invalid name"),
        (37, "clusterTrustBundle: {path: a, name: 'A:b'}", ""),
        (37, "podCertificate: {keyType: ED25519, keyPath: a, signerName: a.kubernetes.io/a, maxExpirationSeconds: 86401}",
            "value-out-of-range maxExpirationSeconds"),
        (37, "podCertificate: {keyType: ED25519, keyPath: a, signerName: k8s.io/a, maxExpirationSeconds: 86401}", ""),
    ]);
    table("v1 Pod", "spec: {containers: [{name: a, image: a}], initContainers: [{name: i, image: a, restartPolicy: $, \
        restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]}]}", &[
        (35, "Always", "field-conflict restartPolicyRules"),
        (35, "Never", ""),
        // From upstream's sources.
        (36, "Always", ""),
    ]);
    table("v1 Pod", "spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1, hugepages-2Mi: 4Mi}}}], resources: {$}}", &[
        (34, "limits: {cpu: 1, hugepages-2Mi: 2Mi}", "request-exceeds-limit hugepages-2Mi"),
        (34, "limits: {cpu: 1}", ""),
        (37, "requests: {cpu: 2}", ""),
    ]);
}

/// From upstream's release notes.
#[test]
#[rustfmt::skip]
fn changes_without_a_gate() {
    table("v1 PodTemplate", "template: {spec: {containers: [{name: a, image: a}], volumes: [{name: v, $}]}}", &[
        (36, "image: {reference: ''}", "warning field-required reference"),
        (37, "image: {reference: ''}", "field-required reference"),
    ]);
    table("v1 Service", "spec: {ports: [{port: 80}], $}", &[
        (35, "externalIPs: [192.0.2.1]", ""),
        (36, "externalIPs: [192.0.2.1]", "warning setting-deprecated externalIPs"),
        (34, "trafficDistribution: PreferClose", ""),
        (35, "trafficDistribution: PreferClose", "warning setting-deprecated trafficDistribution"),
    ]);
    table("storagemigration.k8s.io/v1 StorageVersionMigration", "spec: {resource: {$}}", &[
        (37, "group: apps, resource: deployments", ""),
        (37, "group: apps, resource: Deployment", "name-invalid resource.resource"),
        (37, "group: apps", "field-required resource.resource"),
    ]);
}

#[test]
#[rustfmt::skip]
fn claims_and_taint_rules() {
    table("resource.k8s.io/v1 ResourceClaim", "spec: {devices: {requests: [{name: a, exactly: {deviceClassName: c}}], constraints: [{$}]}}", &[
        (37, "distinctAttribute: 'x y', matchAttribute: a.b/c", ""),
        (37, "distinctAttribute: c", "value-invalid distinctAttribute"),
        (37, "requests: [a]", "field-required constraints[0]"),
    ]);
    table("resource.k8s.io/v1 DeviceTaintRule", "spec: {$}", &[
        (37, "taint: {key: a, effect: NoExecute}", ""),
        (37, "taint: {key: a}", "field-required effect"),
        (37, "taint: {key: a, effect: PreferNoSchedule}", "value-unsupported effect"),
        (37, "taint: {key: a, effect: NoExecute}, deviceSelector: {device: 'd x'}", "name-invalid device"),
    ]);
}

#[test]
#[rustfmt::skip]
fn slices() {
    const HEAD: &str = "resource.k8s.io/v1 ResourceSlice";
    let slice = |rest: &str| format!("spec: {{driver: a.b, pool: {{name: p, resourceSliceCount: 1}}, {rest}}}");
    table(HEAD, &slice("perDeviceNodeSelection: true, devices: [{name: d, $}]"), &[
        (37, "nodeName: n1", ""),
        (37, "", "field-required devices[0]"),
        (37, "nodeName: n1, allNodes: true", "field-conflict allNodes"),
    ]);
    table(HEAD, &slice("nodeName: n1, devices: [{name: d, $}]"), &[
        (37, "allNodes: false", "field-conflict allNodes"),
        (37, "bindingConditions: [a], bindingFailureConditions: [b]", ""),
        (37, "bindingConditions: [a]", "field-required bindingFailureConditions"),
        (37, "bindingConditions: [a], bindingFailureConditions: [a]", "value-duplicate bindingFailureConditions[0]"),
        (37, "taints: [{key: a}]", "field-required effect"),
        (37, "capacity: {a: {value: 8, requestPolicy: {default: 1}}}", "field-conflict requestPolicy"),
    ]);
    table(HEAD, &slice("nodeName: n1, devices: [{name: d, allowMultipleAllocations: true, capacity: {a: {value: 8, requestPolicy: {$}}}}]"), &[
        (37, "default: 2, validValues: [1, 2]", ""),
        (37, "validValues: [1, 2]", "field-required default"),
        (37, "default: 3, validValues: [1, 2]", "value-out-of-range default"),
        (37, "default: 2, validValues: [2, 1]", "value-out-of-range validValues[1]"),
        (37, "default: 3, validRange: {min: 1, max: 5, step: 2}", ""),
        (37, "default: 2, validRange: {min: 1, step: 2}", "value-out-of-range default"),
        (37, "default: 2, validRange: {min: 1, max: 9}", "value-out-of-range max"),
    ]);
    // From upstream's sources.
    table(HEAD, &slice("nodeName: n1, $"), &[
        (37, "sharedCounters: [{name: a, counters: {b: {value: 1}}}]", ""),
        (37, "sharedCounters: [{name: a, counters: {b: {value: 1}}}], devices: [{name: d}]", "field-conflict sharedCounters"),
        (37, "devices: [{name: d, consumesCounters: [{counterSet: a}]}]", "field-required counters"),
    ]);
}
