//! Configuration, access, limits and the server's extensions.

use super::table;

#[test]
#[rustfmt::skip]
fn metadata() {
    table("v1 ConfigMap", "metadata: {name: a, $}", &[
        (34, "finalizers: [cleanup]", "name-invalid finalizers[0]"),
        (34, "labels: {a: b+c}", "label-invalid labels.a"),
        (34, "ownerReferences: [{apiVersion: v1, kind: A, name: a}]", "field-required uid"),
    ]);
    table("v1 Namespace", "metadata: {$}", &[
        (34, "name: a.b", "name-invalid name"),
        (22, "name: a, labels: {pod-security.kubernetes.io/enforce: strict}", ""),
        (23, "name: a, labels: {pod-security.kubernetes.io/enforce: strict}", "value-unsupported pod-security.kubernetes.io/enforce"),
        (34, "name: a, labels: {pod-security.kubernetes.io/warn-version: '1.29'}", "value-invalid pod-security.kubernetes.io/warn-version"),
    ]);
}

#[test]
#[rustfmt::skip]
fn configuration() {
    table("v1 ConfigMap", "$", &[
        (34, "data: {a/b: c}", "name-invalid a/b"),
        (34, "data: {a: b}, binaryData: {a: aGk=}", "value-duplicate binaryData.a"),
    ]);
    table("v1 Secret", "$", &[
        (34, "type: kubernetes.io/tls, stringData: {tls.crt: ''}", "field-required type"),
        (34, "type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: aGk=}", "value-invalid .dockerconfigjson"),
        (34, "type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: aGk=}, stringData: {.dockerconfigjson: '{}'}",
            ""),
    ]);
    table("v1 Node", "spec: {$}", &[
        (34, "taints: [{key: a}]", "field-required effect"),
    ]);
    table("coordination.k8s.io/v1 Lease", "spec: {$}", &[
        (34, "leaseDurationSeconds: 0", "value-out-of-range leaseDurationSeconds"),
    ]);
    let body = "eventTime: '2024-01-01T00:00:00.000000Z', reportingController: a, reportingInstance: a, action: a, reason: a, $";
    table("events.k8s.io/v1 Event", body, &[
        (34, "type: Normal", ""),
        (34, "type: Info", "value-unsupported type"),
    ]);
    table("v1 Event", "involvedObject: {$}", &[
        (34, "name: a", ""),
        (34, "namespace: b", "field-conflict namespace"),
    ]);
}

#[test]
#[rustfmt::skip]
fn access() {
    table("rbac.authorization.k8s.io/v1 Role", "rules: [{verbs: [get], $}]", &[
        (34, "resources: [pods]", "field-required apiGroups"),
        (34, "nonResourceURLs: [/a]", "field-conflict nonResourceURLs"),
    ]);
    let body = "roleRef: {apiGroup: '', kind: ClusterRole, name: a}, subjects: [{name: a, $}]";
    table("rbac.authorization.k8s.io/v1 ClusterRoleBinding", body, &[
        (34, "kind: ServiceAccount", "field-required namespace"),
        (34, "kind: User, apiGroup: v1", "value-unsupported apiGroup"),
    ]);
    table("certificates.k8s.io/v1 CertificateSigningRequest", "spec: {signerName: a.b/c, usages: [any], $}", &[
        (34, "request: aGk=", "value-invalid request"),
    ]);
    let body = "spec: {seLinux: {rule: RunAsAny}, runAsUser: {rule: RunAsAny}, fsGroup: {rule: RunAsAny}, supplementalGroups: {rule: RunAsAny}, $}";
    table("policy/v1beta1 PodSecurityPolicy", body, &[
        (20, "volumes: [ephemeral]", ""),
        (18, "volumes: [ephemeral]", "value-unsupported volumes[0]"),
        (24, "allowedUnsafeSysctls: [net.core.a], forbiddenSysctls: [net.*]", "field-conflict allowedUnsafeSysctls[0]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn scaling() {
    let body = "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, $}";
    table("autoscaling/v2 HorizontalPodAutoscaler", body, &[
        (34, "minReplicas: 3", "value-out-of-range minReplicas"),
        (34, "metrics: [{type: Pods, resource: {name: cpu, target: {type: Utilization, averageUtilization: 1}}}]",
            "field-required pods"),
        (34, "metrics: [{type: Resource, resource: {name: cpu, target: {type: Value, value: 1}}}]",
            "field-required target"),
        (34, "behavior: {scaleUp: {policies: []}}", "field-required policies"),
    ]);
    table("autoscaling/v1 HorizontalPodAutoscaler", "spec: {scaleTargetRef: {name: a, $}, maxReplicas: 2}", &[
        (33, "kind: Deployment", ""),
        (34, "kind: Deployment", "field-required apiVersion"),
    ]);
    table("policy/v1 PodDisruptionBudget", "spec: {$}", &[
        (34, "minAvailable: 101%", "value-out-of-range minAvailable"),
    ]);
}

#[test]
#[rustfmt::skip]
fn limits() {
    table("v1 ResourceQuota", "spec: {$}", &[
        (34, "hard: {deployments: 1}", "name-invalid deployments"),
        (34, "hard: {cpu: 1}, scopes: [BestEffort]", "field-conflict cpu"),
        (34, "scopes: [Terminating, NotTerminating]", "field-conflict scopes[1]"),
        (34, "scopes: [VolumeAttributesClass]", ""),
    ]);
    table("v1 LimitRange", "spec: {limits: [{$}]}", &[
        (34, "type: Container, max: {cpu: 1}, default: {cpu: 2}", "value-out-of-range default.cpu"),
        (34, "type: Container, min: {cpu: 1}, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 3}",
            "value-out-of-range maxLimitRequestRatio.cpu"),
        (34, "type: Pod, default: {cpu: 1}", "field-conflict default"),
    ]);
    table("scheduling.k8s.io/v1 PriorityClass", "$", &[
        (34, "value: 1000000001", "value-out-of-range value"),
        (34, "metadata: {name: system-mine}, value: 1", "name-invalid name"),
    ]);
    table("node.k8s.io/v1 RuntimeClass", "$", &[
        (34, "handler: a.b", "name-invalid handler"),
    ]);
}

#[test]
#[rustfmt::skip]
fn admission() {
    let body = "webhooks: [{name: a.b.c, sideEffects: None, clientConfig: {service: {name: a, namespace: a}}, $}]";
    table("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", body, &[
        (34, "admissionReviewVersions: [v2]", "value-unsupported admissionReviewVersions"),
        (34, "admissionReviewVersions: [v1], timeoutSeconds: 31", "value-out-of-range timeoutSeconds"),
        (34, "admissionReviewVersions: [v1], rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: ['*', pods]}]",
            "field-conflict resources[1]"),
        (34, "admissionReviewVersions: [v1], rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [pods, '*']}]",
            ""),
    ]);
    let body = "spec: {matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [a]}]}, $}";
    table("admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy", body, &[
        (34, "failurePolicy: Fail", "field-required spec"),
        (34, "validations: [{expression: 'true', reason: Unauthorized}]", "value-unsupported reason"),
        (34, "validations: [{expression: 'true'}], variables: [{name: a-b, expression: '1'}]", "name-invalid name"),
    ]);
    table("admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding", "spec: {policyName: a, $}", &[
        (34, "validationActions: [Deny, Warn]", "field-conflict validationActions[1]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn extensions() {
    table("apiregistration.k8s.io/v1 APIService", "spec: {groupPriorityMinimum: 1, versionPriority: 1, $}", &[
        (34, "group: b.c, version: v1", "name-invalid metadata.name"),
    ]);
    table("flowcontrol.apiserver.k8s.io/v1 FlowSchema", "spec: {priorityLevelConfiguration: {name: a}, $}", &[
        (34, "matchingPrecedence: 1", "value-out-of-range matchingPrecedence"),
    ]);
    let body = "spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {$}}}}";
    table("flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration", body, &[
        (34, "queues: 4", "value-out-of-range queues"),
        (34, "queues: 128, handSize: 9", "value-out-of-range handSize"),
    ]);
    let body = "spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}], $}}";
    table("resource.k8s.io/v1 ResourceClaim", body, &[
        (34, "constraints: [{requests: [b], matchAttribute: a.b/c}]", "reference-undefined requests[0]"),
    ]);
    let body = "spec: {driver: a, pool: {name: a, generation: 1, resourceSliceCount: 1}, $}";
    table("resource.k8s.io/v1 ResourceSlice", body, &[
        (34, "nodeName: a, allNodes: true", "field-conflict allNodes"),
    ]);
}
