use kubefit::{Checker, Diagnostic, File, Severity};
use kubefit_server::DECODING_RULES;
use serde_json::{Value, json};

use crate::samples;

/// The findings of this module's rules, and of the general ones that it reports too.
fn findings(options: Value, text: &str) -> Vec<Diagnostic> {
    let checker = Checker::new(serde_json::from_value(options).unwrap()).unwrap();
    let mut found = checker.check(&[File::new("test.yaml", text)]).diagnostics;
    found.retain(|finding| {
        DECODING_RULES.iter().any(|rule| rule.name == finding.rule)
            || finding.help.as_ref().is_some_and(|help| {
                help.contains("kubectl insists") || help.contains("stay within")
            })
    });
    found
}

/// The message and help of the only finding.
fn only(release: &str, text: &str) -> String {
    let found = findings(json!({ "kubernetes": release }), text);
    assert_eq!(found.len(), 1, "{found:#?}");
    format!(
        "{} | {}",
        found[0].message,
        found[0].help.as_deref().unwrap_or_default()
    )
}

fn severities(release: &str, applier: &str, text: &str) -> Vec<Severity> {
    findings(json!({ "kubernetes": release, "applier": applier }), text)
        .iter()
        .map(|found| found.severity)
        .collect()
}

fn object(api_version: &str, kind: &str, rest: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n{rest}")
}

fn pod(spec: &str, container: &str) -> String {
    object(
        "v1",
        "Pod",
        &format!("spec: {{containers: [{{name: a, image: a, {container}}}], {spec}}}"),
    )
}

fn crd(schema: &str) -> String {
    let version =
        format!("{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {schema}}}}}");
    let spec = format!(
        "spec: {{group: a.io, scope: Cluster, names: {{plural: as, kind: A}}, versions: [{version}]}}"
    );
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", &spec)
}

#[track_caller]
fn assert_says(said: &str, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| said.contains(part)),
        "expected {parts:?} in: {said}"
    );
}

#[test]
fn an_unserved_api_is_the_only_finding_and_names_what_the_release_serves() {
    for (release, api_version, kind, parts) in [
        (
            "1.22",
            "extensions/v1beta1",
            "Ingress",
            ["removed in Kubernetes 1.22", "use `networking.k8s.io/v1`"],
        ),
        (
            "1.17",
            "apps/v1beta2",
            "Deployment",
            ["removed in Kubernetes 1.16", "use `apps/v1`"],
        ),
        (
            "1.26",
            "flowcontrol.apiserver.k8s.io/v1beta1",
            "FlowSchema",
            ["1.26", "/v1beta3`"],
        ),
        (
            "1.25",
            "policy/v1beta1",
            "PodSecurityPolicy",
            ["1.25", "Pod Security Admission"],
        ),
        (
            "1.22",
            "autoscaling/v2",
            "HorizontalPodAutoscaler",
            ["came in Kubernetes 1.23", "`autoscaling/v2beta2`"],
        ),
        (
            "1.17",
            "batch/v2alpha1",
            "CronJob",
            ["off by default", "use `batch/v1beta1`"],
        ),
    ] {
        assert_says(
            &only(release, &object(api_version, kind, "nonsense: 1")),
            &parts,
        );
    }
}

#[test]
fn deprecation_starts_with_its_release() {
    let budget = object("policy/v1beta1", "PodDisruptionBudget", "");
    assert_eq!(severities("1.20", "kubectl", &budget), []);
    assert_says(
        &only("1.21", &budget),
        &[
            "since Kubernetes 1.21",
            "1.25 removes it",
            "use `policy/v1`",
        ],
    );
}

#[test]
fn options_switch_apis_and_gates() {
    let class = object("scheduling.k8s.io/v1alpha1", "PriorityClass", "value: 1");
    assert_eq!(
        findings(
            json!({ "kubernetes": "1.20", "apis": ["scheduling.k8s.io/v1alpha1"] }),
            &class
        ),
        []
    );
    let with_gate = |release, on| {
        let options =
            json!({ "kubernetes": release, "featureGates": { "UserNamespacesSupport": on } });
        findings(options, &pod("hostUsers: false", "")).len()
    };
    assert_eq!(
        [
            with_gate("1.32", true),
            with_gate("1.33", false),
            with_gate("1.36", false)
        ],
        [0, 1, 0]
    );
}

#[test]
fn a_dropped_field_that_spells_out_the_default_is_no_loss() {
    assert_eq!(
        severities(
            "1.30",
            "kubectl",
            &pod("hostUsers: true", "securityContext: {procMount: Default}")
        ),
        []
    );
    assert_says(
        &only("1.34", &pod("", "restartPolicy: Never")),
        &["`ContainerRestartRules` is off"],
    );
}

#[test]
fn unknown_kinds_get_a_suggestion() {
    for (api_version, kind, advice) in [
        ("apps/v1", "Deploymnet", "`Deployment`?"),
        ("apps/v1", "deployments", "`Deployment`?"),
        ("v1", "Deployment", "`apiVersion: apps/v1`"),
        ("apps/v2", "Deployment", "`apiVersion: apps/v1`"),
        ("core/v1", "Service", "`apiVersion: v1`"),
        (
            "rbac/v1",
            "Role",
            "`apiVersion: rbac.authorization.k8s.io/v1`",
        ),
        (
            "networking.k8s.io",
            "ingress",
            "`Ingress` in `networking.k8s.io/v1`",
        ),
        ("Example.com/v1", "Widget", "in lower case"),
    ] {
        assert_says(&only("1.34", &object(api_version, kind, "")), &[advice]);
    }
    assert_eq!(
        severities(
            "1.34",
            "kubectl",
            &object("snapshot.storage.k8s.io/v1", "VolumeSnapshot", "")
        ),
        []
    );
}

#[test]
fn a_crd_can_add_a_kind_to_a_built_in_group() {
    let text = crd("{type: object}").replace("a.io", "storage.k8s.io")
        + "\n---\n"
        + &object("storage.k8s.io/v1", "A", "");
    assert_eq!(severities("1.34", "flux", &text), []);
}

#[test]
fn fields_of_other_releases_and_versions_are_named() {
    assert_says(
        &only("1.5", &pod("tolerations: []", "")),
        &["came in Kubernetes 1.6"],
    );
    let service = object("v1", "Service", "spec: {topologyKeys: [a]}");
    assert_says(&only("1.22", &service), &["removed in Kubernetes 1.22"]);
    let ingress = object(
        "networking.k8s.io/v1",
        "Ingress",
        "spec: {rules: [{http: {paths: [{backend: {serviceName: a}}]}}]}",
    );
    assert_says(
        &only("1.34", &ingress),
        &["`networking.k8s.io/v1beta1 Ingress`", "under `service`"],
    );
}

#[test]
fn near_misses_say_where_a_field_belongs() {
    let deployment = object("apps/v1", "Deployment", "spec: {containers: []}");
    for (text, advice) in [
        (pod("", "Command: [a]"), "did you mean `command`?"),
        (pod("", "volumes: []"), "one level up"),
        (pod("args: [a]", ""), "one level down, under `containers`"),
        (
            pod("", "limits: {cpu: 1}"),
            "one level down, under `resources`",
        ),
        (
            pod("", "securityContext: {fsGroup: 1}"),
            "the `securityContext` that is 2 levels up",
        ),
        (
            pod("securityContext: {privileged: true}", ""),
            "`containers.securityContext`",
        ),
        (
            pod("", "resources: {limits: , cpu: 1}"),
            "an entry of `limits`",
        ),
        (pod("nodeSelector: {tolerations: []}", ""), "one level up"),
        (pod("", "colour: red"), "remove it"),
        (deployment, "2 levels down, under `template.spec`"),
    ] {
        assert_says(&only("1.34", &text), &[advice]);
    }
}

#[test]
fn old_kubectl_wants_listed_fields_and_a_slip_in_one_is_one_finding() {
    let header = |fields: &str| {
        pod(
            "",
            &format!("livenessProbe: {{httpGet: {{port: 1, httpHeaders: [{fields}]}}}}"),
        )
    };
    assert_says(
        &only("1.24", &header("{name: a}")),
        &["`value` is required"],
    );
    assert_says(
        &only("1.24", &header("{name: a, vaule: b}")),
        &["did you mean `value`?"],
    );
    assert_says(
        &only("1.24", &pod("", "volumeMounts: [{name: a}], mountPath: /a")),
        &["one level down"],
    );
    assert_eq!(severities("1.25", "kubectl", &header("{name: a}")), []);
    assert_eq!(severities("1.24", "flux", &header("{name: a}")), []);
}

#[test]
fn appliers_differ_on_unknown_fields() {
    let on = |release, applier| severities(release, applier, &pod("colour: red", ""));
    assert_eq!(
        [
            on("1.24", "helm3"),
            on("1.25", "helm4"),
            on("1.24", "argocd")
        ],
        [[Severity::Error]; 3]
    );
    assert_eq!(
        [
            on("1.25", "helm3"),
            on("1.25", "argocd"),
            on("1.24", "flux")
        ],
        [[Severity::Warning]; 3]
    );
}

#[test]
fn nulls_matter_by_release() {
    let across = |text: &str| {
        ["1.24", "1.25", "1.31", "1.33"].map(|release| severities(release, "kubectl", text).pop())
    };
    let metadata = |field: &str| {
        object("v1", "ConfigMap", "").replace("name: a", &format!("name: a, {field}"))
    };
    let (error, warning) = (Some(Severity::Error), Some(Severity::Warning));
    assert_eq!(
        across(&metadata("annotations: {a: }")),
        [error, warning, warning, None]
    );
    assert_eq!(
        across(&metadata("labels: {a: }")),
        [error, None, warning, warning]
    );
    assert_eq!(across(&metadata("colour: ")), [None, error, None, None]);
    assert_eq!(across(&metadata("labels: ")), [None; 4]);
}

#[test]
fn the_server_judges_what_is_left_of_annotations_with_a_null() {
    let errors = |annotations: &str| {
        let pod = samples::object(
            "v1",
            "Pod",
            annotations,
            "spec: {containers: [{name: a, image: a}]}",
        );
        ["1.30", "1.34"].map(|release| {
            samples::checker(json!({ "kubernetes": release }))
                .check(&[samples::file(&[&pod])])
                .summary
                .errors
        })
    };
    assert_eq!(
        errors("a, annotations: {seccomp.security.alpha.kubernetes.io/pod: }"),
        [0, 1]
    );
    assert_eq!(errors("a, annotations: {bad key: x, b: }"), [0, 1]);
    assert_eq!(errors("a, annotations: {b: }"), [0, 0]);
}

#[test]
fn wrong_types_get_everyday_remedies() {
    for (container, advice) in [
        ("env: [{name: A, value: yes}]", "quote it: `\"yes\"`"),
        ("ports: [{containerPort: '80'}]", "remove the quotes"),
        ("ports: [{containerPort: 1.5}]", "is a fraction"),
        ("ports: [{containerPort: 4294967297}]", "too large"),
        ("ports: [{containerPort: '${PORT}'}]", "render the template"),
        ("ports: [80]", "such as `containerPort`"),
        ("command: sh", "with a dash"),
        ("resources: {limits: {memory: 1GB}}", "did you mean `1G`?"),
    ] {
        assert_says(&only("1.34", &pod("", container)), &[advice]);
    }
    assert_says(
        &only(
            "1.34",
            &object("v1", "Service", "spec:\n  - type: NodePort"),
        ),
        &["remove the dash"],
    );
}

#[test]
fn the_values_of_a_secret_are_not_repeated() {
    for field in [
        "stringData: {a: 987654}",
        "data: {a: 987654}",
        "data: {a: '987654'}",
    ] {
        assert!(
            !only("1.34", &object("v1", "Secret", field)).contains("987654"),
            "{field}"
        );
    }
}

#[test]
fn only_types_are_enforced_inside_the_items_of_a_schema() {
    let items = |release, items: &str| {
        severities(
            release,
            "kubectl",
            &crd(&format!("{{type: array, items: {items}}}")),
        )
    };
    assert_eq!(
        items("1.34", "{type: string, colour: red}"),
        [Severity::Warning]
    );
    assert_eq!(items("1.34", "string"), [Severity::Warning]);
    assert_eq!(items("1.34", "[{format: 1}]"), [Severity::Error]);
    assert_eq!(items("1.24", "{enum: [null]}"), []);
    assert_eq!(items("1.22", "{Type: string}"), []);
}

#[test]
fn the_deepest_schema_is_checked_to_its_end() {
    let depth = kubefit_yaml::MAX_DEPTH - 10;
    let schema = format!(
        "{}{{format: 1}}{}",
        "{not: ".repeat(depth),
        "}".repeat(depth)
    );
    assert_says(&only("1.34", &crd(&schema)), &["`format` must be a string"]);
}
