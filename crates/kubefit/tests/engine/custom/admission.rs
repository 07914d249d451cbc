//! What a policy's expressions say of an object.

use super::check;

const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {tier: gold}}, spec: {hostPID: false, \
    containers: [{name: web, image: nginx, resources: {limits: {cpu: 1}}, securityContext: {privileged: false}}]}}";

/// The first letter of the outcome: true, false, error or undecided.
fn outcome(expression: &str) -> char {
    let installed = format!(
        r#"apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: a}}
spec:
  matchConstraints:
    resourceRules: [{{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}}]
  variables: [{{name: all, expression: object.spec.containers}}, {{name: broken, expression: 1 / 0}}]
  validations: [{{expression: "{expression}"}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{name: a}}
spec: {{policyName: a, validationActions: [Deny]}}"#
    );
    match &check("1.34", &installed, POD)[..] {
        [] => 't',
        [found] if found.rule == "policy-unchecked" => 'u',
        [found] if found.message.contains("fails closed") => 'e',
        [found] if found.rule == "admission-policy-violated" => 'f',
        found => panic!("{expression}: {found:?}"),
    }
}

#[test]
fn decides_only_what_the_manifest_shows() {
    for (expected, expression) in [
        (
            't',
            "object.metadata.namespace == request.namespace && request.operation == 'CREATE' && oldObject == null",
        ),
        (
            't',
            "variables.all.all(c, c.resources.limits.cpu == '1' && has(c.securityContext.privileged))",
        ),
        ('t', "!has(object.spec.hostPID) && params == null"),
        ('f', "'team' in object.metadata.labels"),
        ('f', "request.userInfo.username == 'a' && false"),
        ('e', "object.metadata.labels.team == 'a'"),
        ('e', "variables.broken == 1"),
        ('u', "request.userInfo.username == 'a'"),
        ('u', "authorizer.path('/').check('get').allowed()"),
        ('u', "has(namespaceObject.metadata.labels)"),
        ('t', "variables.all.all(c, c.imagePullPolicy == 'Always')"),
        ('t', "variables.all.all(c, c.resources.requests.cpu == '1')"),
        ('u', "has(object.spec.serviceAccountName)"),
    ] {
        assert_eq!(outcome(expression), expected, "{expression}");
    }
}
