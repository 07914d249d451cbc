//! What a policy's expressions say of an object.

use super::{CRD, RESOURCE, check_update};

const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {tier: gold}}, spec: {hostPID: false, \
    containers: [{name: web, image: nginx, resources: {limits: {cpu: 1}}, securityContext: {privileged: false}}]}}";

/// The first letter of the outcome: true, false, error or undecided.
fn outcome(expression: &str, crd: &str, previous: &str, input: &str) -> char {
    let installed = format!(
        r#"apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: a}}
spec:
  matchConstraints:
    resourceRules: [{{apiGroups: ["", example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, ws]}}]
  variables: [{{name: all, expression: object.spec.containers}}, {{name: broken, expression: 1 / 0}}]
  validations: [{{expression: "{expression}"}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{name: a}}
spec: {{policyName: a, validationActions: [Deny]}}
---
{crd}"#
    );
    match &check_update("1.34", &installed, previous, input)[..] {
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
        assert_eq!(outcome(expression, "", "", POD), expected, "{expression}");
    }
}

#[test]
fn reads_a_custom_resource_with_its_defaults_before_and_after() {
    let crd = CRD.replace(
        '@',
        "size: {type: integer}, tier: {type: string, default: gold}",
    );
    let [old, new] = ["size: 2", "size: 1, tier: null"].map(|fields| RESOURCE.replace('@', fields));
    for (expected, expression) in [
        ('t', "request.operation == 'UPDATE' && oldObject.size == 2"),
        ('t', "object.tier == 'gold' && oldObject.tier == 'gold'"),
        ('t', "!has(object.other)"),
        ('f', "object.size >= oldObject.size"),
        ('u', "has(oldObject.status)"),
    ] {
        assert_eq!(
            outcome(expression, &crd, &old, &new),
            expected,
            "{expression}"
        );
    }
}
