use super::*;

fn limit_range(limits: &str) -> String {
    object(
        "v1",
        "LimitRange",
        "range",
        &format!("spec: {{limits: [{{type: Container, {limits}}}]}}"),
    )
}

fn quota(hard: &str) -> String {
    object(
        "v1",
        "ResourceQuota",
        "quota",
        &format!("spec: {{hard: {{{hard}}}}}"),
    )
}

fn asking(name: &str, resources: &str) -> String {
    pod(name, "", &format!("resources: {{{resources}}}"))
}

#[test]
fn a_limit_range_binds_what_follows_it() {
    let (range, large) = (
        limit_range("max: {memory: 1G}"),
        asking("web", "limits: {memory: 1Gi}"),
    );
    assert_eq!(
        found(json!({}), &[range.clone(), large.clone()]),
        ["Error limit-range-violated on web"]
    );
    assert_eq!(found(json!({}), &[large, range.clone()]), NOTHING);
    assert_eq!(found(json!({}), &[range, asking("web", "")]), NOTHING);
}

#[test]
fn a_default_limit_can_fall_below_a_request() {
    let objects = [
        limit_range("default: {cpu: 500m}"),
        asking("web", "requests: {cpu: 1}"),
    ];
    assert_eq!(
        found(json!({}), &objects),
        ["Error limit-range-violated on web"]
    );
}

#[test]
fn a_quota_adds_up_and_is_certain_only_when_installed() {
    let pods = [
        asking("a", "requests: {cpu: 600m}"),
        asking("b", "requests: {cpu: 600m}"),
        asking("c", "requests: {cpu: 400m}"),
    ];
    assert_eq!(
        found_after(&[quota("cpu: 1")], &pods),
        ["Error quota-exceeded on b"]
    );
    assert_eq!(
        found(json!({}), &[&[quota("cpu: 1")], &pods[..]].concat()),
        ["Warning quota-exceeded on b"]
    );
}

#[test]
fn a_quota_wants_the_resources_that_it_tracks() {
    assert_eq!(
        found_after(&[quota("limits.memory: 1Gi")], &[asking("web", "")]),
        ["Error quota-exceeded on web"]
    );
    assert_eq!(
        found_after(&[quota("limits.memory: 1Gi")], &[deployment("web", "")]),
        ["Warning quota-exceeded on web"]
    );
    assert_eq!(
        found_after(
            &[
                quota("limits.memory: 1Gi"),
                limit_range("default: {memory: 1Mi}")
            ],
            &[asking("web", "")]
        ),
        NOTHING
    );
}

#[test]
fn a_quota_counts_objects() {
    let found = found_after(
        &[quota("count/configmaps: 1")],
        &[config_map("a"), config_map("b")],
    );
    assert_eq!(found, ["Error quota-exceeded on b"]);
}

#[test]
fn pod_security_refuses_a_pod_and_starves_a_workload_from_1_23() {
    let strict = namespace("default, labels: {pod-security.kubernetes.io/enforce: baseline}");
    let objects = [
        strict,
        pod("bare", "hostPID: true", ""),
        deployment("web", "hostPID: true"),
        deployment("fine", ""),
    ];
    assert_eq!(
        found(json!({}), &objects),
        ["Error pod-security on bare", "Warning pod-security on web"]
    );
    assert_eq!(found(json!({ "kubernetes": "1.22" }), &objects), NOTHING);
}

fn policy(resource: &str, expression: &str, spec: &str, binding: &str) -> Vec<String> {
    let rules = format!(
        "[{{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE], resources: [{resource}]}}]"
    );
    let spec = format!(
        "spec: {{matchConstraints: {{resourceRules: {rules}}}, validations: [{{expression: \"{expression}\"}}], {spec}}}"
    );
    let api = "admissionregistration.k8s.io/v1";
    vec![
        object(api, "ValidatingAdmissionPolicy", "policy", &spec),
        object(
            api,
            "ValidatingAdmissionPolicyBinding",
            "binding",
            &format!("spec: {{policyName: policy, validationActions: {binding}}}"),
        ),
    ]
}

const IS_SHORT: &str = "size(object.metadata.name) < 3";

#[test]
fn an_admission_policy_is_certain_only_when_it_is_installed_and_denies() {
    let objects = [config_map("ok"), config_map("long"), account("other")];
    let under = |binding| policy("configmaps", IS_SHORT, "", binding);
    assert_eq!(
        found_after(&under("[Deny]"), &objects),
        ["Error admission-policy-violated on long"]
    );
    assert_eq!(
        found_after(&under("[Warn]"), &objects),
        ["Warning admission-policy-violated on long"]
    );
    assert_eq!(found_after(&under("[Audit]"), &objects), NOTHING);
    assert_eq!(found_after(&under("[Deny]")[..1], &objects), NOTHING);
    assert_eq!(
        found(json!({}), &[&under("[Deny]")[..], &objects].concat()),
        ["Warning admission-policy-violated on long"]
    );
    assert_eq!(
        found(json!({}), &[&objects, &under("[Deny]")[..]].concat()),
        NOTHING
    );
}

#[test]
fn an_admission_policy_passes_over_what_it_leaves_out() {
    let excluded = "[Deny], matchResources: {excludeResourceRules: [{apiGroups: [''], apiVersions: [v1], operations: ['*'], resources: [configmaps], resourceNames: [long]}]}";
    let objects = [config_map("long"), config_map("longer")];
    let expected = ["Error admission-policy-violated on longer"];
    assert_eq!(
        found_after(&policy("configmaps", IS_SHORT, "", excluded), &objects),
        expected
    );
    let condition = "matchConditions: [{name: a, expression: \"object.metadata.name != 'long'\"}]";
    assert_eq!(
        found_after(
            &policy("configmaps", IS_SHORT, condition, "[Deny]"),
            &objects
        ),
        expected
    );
}

#[test]
fn an_admission_policy_reaches_a_workloads_pods() {
    let installed = policy("pods", "!has(object.spec.hostPID)", "", "[Deny]");
    let objects = [deployment("web", "hostPID: true"), deployment("fine", "")];
    assert_eq!(
        found_after(&installed, &objects),
        ["Warning admission-policy-violated on web"]
    );
}

#[test]
fn an_error_in_a_policy_follows_its_failure_policy() {
    let with = |spec| {
        found_after(
            &policy("configmaps", "object.data.mode == 'a'", spec, "[Deny]"),
            &[config_map("settings")],
        )
    };
    assert_eq!(with(""), ["Error admission-policy-violated on settings"]);
    assert_eq!(with("failurePolicy: Ignore"), NOTHING);
}

#[test]
fn a_policy_reads_its_parameters_or_says_that_it_cannot() {
    let binding =
        "[Deny], paramRef: {name: limits, namespace: default, parameterNotFoundAction: Deny}";
    let mut installed = policy(
        "serviceaccounts",
        "object.metadata.name == params.data.name",
        "paramKind: {apiVersion: v1, kind: ConfigMap}",
        binding,
    );
    assert_eq!(
        found_after(&installed, &[account("a"), account("b")]),
        ["Note policy-unchecked on a"]
    );
    installed.push(object("v1", "ConfigMap", "limits", "data: {name: a}"));
    assert_eq!(
        found_after(&installed, &[account("a"), account("b")]),
        ["Error admission-policy-violated on b"]
    );
}

#[test]
fn a_policy_that_asks_for_the_user_is_a_note() {
    let installed = policy(
        "configmaps",
        "request.userInfo.username == 'deployer'",
        "",
        "[Deny]",
    );
    assert_eq!(
        found_after(&installed, &[config_map("settings")]),
        ["Note policy-unchecked on settings"]
    );
}

#[test]
fn admin_access_needs_a_label_on_the_namespace() {
    let claim = object(
        "resource.k8s.io/v1",
        "ResourceClaimTemplate",
        "monitor",
        "spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: c, adminAccess: true}}]}}}",
    );
    let namespace = |value: &str| {
        format!(
            "---\napiVersion: v1\nkind: Namespace\nmetadata: {{name: default, labels: {{resource.kubernetes.io/admin-access: '{value}'}}}}\n"
        )
    };
    let (claims, denied) = ([claim], ["Error admin-access-denied on monitor"]);
    assert_eq!(found_after(&[namespace("true")], &claims), NOTHING);
    assert_eq!(found_after(&[namespace("yes")], &claims), denied);
    assert_eq!(found(json!({ "fresh": true }), &claims), denied);
    assert_eq!(
        found(json!({}), &claims),
        ["Warning admin-access-denied on monitor"]
    );
}

#[test]
fn baseline_allows_more_sysctls_from_1_37() {
    let objects = [
        "---\napiVersion: v1\nkind: Namespace\nmetadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}\n".to_owned(),
        pod("web", "securityContext: {sysctls: [{name: net.ipv4.tcp_notsent_lowat, value: '1'}, {name: net.ipv4.tcp_slow_start_after_idle, value: '0'}]}", ""),
    ];
    assert_eq!(found(json!({ "kubernetes": "1.37" }), &objects), NOTHING);
    assert_eq!(
        found(json!({ "kubernetes": "1.36" }), &objects),
        ["Error pod-security on web"]
    );
}

#[test]
fn a_pod_gets_its_own_limits_from_its_containers_from_1_37() {
    let objects = [
        quota("limits.cpu: 2"),
        pod(
            "web",
            "resources: {requests: {cpu: 3}}",
            "resources: {limits: {cpu: 1}}",
        ),
    ];
    assert_eq!(found(json!({ "kubernetes": "1.36" }), &objects), NOTHING);
    assert_eq!(
        found(json!({ "kubernetes": "1.37" }), &objects),
        ["Warning quota-exceeded on web"]
    );
}
