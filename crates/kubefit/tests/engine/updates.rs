//! Manifests that are applied over objects which exist.

use kubefit::{Diagnostic, Severity};
use serde_json::{Value, json};

use crate::samples::*;

/// The errors and warnings, each as its severity, rule and path.
fn found(options: Value, manifest: &str) -> Vec<String> {
    let line = |found: &Diagnostic| {
        format!(
            "{:?} {} {}",
            found.severity,
            found.rule,
            found.path.as_deref().unwrap_or_default()
        )
    };
    let report = checker(options).check(&[file(&[manifest])]);
    report
        .diagnostics
        .iter()
        .filter(|found| found.severity != Severity::Note)
        .map(line)
        .collect()
}

fn after(applier: &str, previous: &str, manifest: &str) -> Vec<String> {
    found(
        json!({ "applier": applier, "previous": [file(&[previous])] }),
        manifest,
    )
}

fn over(applier: &str, live: &[&str], manifest: &str) -> Vec<String> {
    found(
        json!({ "applier": applier, "installed": [file(live)] }),
        manifest,
    )
}

const NOTHING: [&str; 0] = [];

fn job(metadata: &str, container: &str) -> String {
    let pod = format!("{{restartPolicy: Never, containers: [{{name: a, {container}}}]}}");
    object(
        "batch/v1",
        "Job",
        metadata,
        &format!("spec: {{template: {{spec: {pod}}}}}"),
    )
}

fn workload(metadata: &str, spec: &str, container: &str) -> String {
    let pods = format!(
        "{{metadata: {{labels: {{a: b}}}}, spec: {{containers: [{{name: a, image: a, {container}}}]}}}}"
    );
    object(
        "apps/v1",
        "Deployment",
        metadata,
        &format!("spec: {{selector: {{matchLabels: {{a: b}}}}, template: {pods}, {spec}}}"),
    )
}

fn claim(metadata: &str, size: &str, rest: &str) -> String {
    let spec = format!(
        "{{storageClassName: fast, accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}}}"
    );
    object(
        "v1",
        "PersistentVolumeClaim",
        metadata,
        &format!("spec: {spec}, {rest}"),
    )
}

#[test]
fn names_the_field_with_both_values_and_the_appliers_remedy() {
    let options = json!({ "applier": "flux", "namespace": "default", "previous": [file(&[job("a", "image: 'a:1'")])] });
    let found = checker(options)
        .check(&[file(&[job("a", "image: 'a:2'")])])
        .diagnostics;
    assert_eq!(
        found[0].message,
        "`spec.template.spec.containers[0].image` cannot change from `a:1` to `a:2`, because `spec.template` is fixed once the Job exists"
    );
    assert!(
        found[0]
            .help
            .as_ref()
            .unwrap()
            .contains("kustomize.toolkit.fluxcd.io/force")
    );
}

#[test]
fn a_default_or_another_spelling_is_no_change() {
    let old = job(
        "a",
        "image: 'a:1', resources: {limits: {memory: 1024Mi, cpu: 0.5}}",
    );
    let new = job(
        "a",
        "image: 'a:1', imagePullPolicy: IfNotPresent, tty: false, resources: {limits: {memory: 1Gi, cpu: 500m}}",
    );
    for applier in ["kubectl", "kubectl-server-side", "helm3"] {
        assert_eq!(after(applier, &old, &new), NOTHING, "{applier}");
    }
}

#[test]
fn dropping_a_field_is_a_change_only_if_the_applier_set_it() {
    let path = "field-immutable spec.template.spec.containers[0].workingDir";
    let (with, without) = (job("a", "image: a, workingDir: /a"), job("a", "image: a"));
    assert_eq!(after("kubectl", &with, &without), [format!("Error {path}")]);
    // An export without the last-applied annotation shows that kubectl has set nothing.
    assert_eq!(
        over(
            "kubectl",
            &[&job("a, uid: u", "image: a, workingDir: /a")],
            &without
        ),
        NOTHING
    );
    assert_eq!(
        over("kubectl", &[&with], &without),
        [format!("Warning {path}")]
    );
}

#[test]
fn a_patch_clears_a_union_and_server_side_apply_leaves_its_default() {
    let (old, new) = (
        workload("a", "", ""),
        workload("a", "strategy: {type: Recreate}", ""),
    );
    assert_eq!(after("kubectl", &old, &new), NOTHING);
    assert_eq!(
        after("kubectl-server-side", &old, &new),
        ["Error field-conflict spec.strategy.rollingUpdate"]
    );
}

#[test]
fn the_merged_object_is_what_must_be_valid() {
    let live = workload("a, uid: u", "", "env: [{name: A, value: b}]");
    let partial = object("apps/v1", "Deployment", "a", "spec: {replicas: 2}");
    assert_eq!(over("kubectl", &[&live], &partial), NOTHING);
    let new = workload(
        "a",
        "",
        "env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]",
    );
    assert_eq!(
        over("kubectl", &[&live], &new),
        ["Error field-conflict spec.template.spec.containers[0].env[0].value"]
    );
}

#[test]
fn server_side_apply_conflicts_with_other_managers_unless_it_forces() {
    let live = workload(
        "a, uid: u, managedFields: [{manager: scaler, fieldsV1: {'f:spec': {'f:replicas': {}}}}]",
        "replicas: 3",
        "",
    );
    let new = |replicas| workload("a, namespace: default", replicas, "");
    assert_eq!(
        over("kubectl-server-side", &[&live], &new("replicas: 2")),
        ["Error field-manager-conflict spec.replicas"]
    );
    assert_eq!(
        over("kubectl-server-side", &[&live], &new("replicas: 3")),
        NOTHING
    );
    assert_eq!(over("flux", &[&live], &new("replicas: 2")), NOTHING);
}

#[test]
fn a_patch_loses_items_that_share_its_merge_key() {
    let service = |ports| {
        object(
            "v1",
            "Service",
            "a",
            &format!("spec: {{ports: [{{name: u, port: 53, protocol: UDP}}, {ports}]}}"),
        )
    };
    let (old, new) = (service(""), service("{name: t, port: 53}"));
    assert_eq!(
        after("kubectl", &old, &new),
        ["Warning change-ignored spec.ports[1]"]
    );
    assert_eq!(after("kubectl-server-side", &old, &new), NOTHING);
}

#[test]
fn a_claim_never_shrinks_and_grows_only_if_bound_in_a_class_that_allows_it() {
    let finding = |severity| {
        [format!(
            "{severity} field-immutable spec.resources.requests.storage"
        )]
    };
    let (small, large) = (claim("a", "1Gi", ""), claim("a", "2Gi", ""));
    assert_eq!(after("kubectl", &large, &small), finding("Error"));
    assert_eq!(after("kubectl", &small, &large), finding("Warning"));
    let live = |phase| claim("a, uid: u", "1Gi", &format!("status: {{phase: {phase}}}"));
    let class = |allows| {
        object(
            "storage.k8s.io/v1",
            "StorageClass",
            "fast",
            &format!("provisioner: a, allowVolumeExpansion: {allows}"),
        )
    };
    assert_eq!(
        over("kubectl", &[&live("Bound"), &class(true)], &large),
        NOTHING
    );
    assert_eq!(
        over("kubectl", &[&live("Bound"), &class(false)], &large),
        finding("Error")
    );
    assert_eq!(
        over("kubectl", &[&live("Pending"), &class(true)], &large),
        finding("Error")
    );
}

#[test]
fn a_service_loses_what_its_old_type_needed() {
    let service = |metadata, spec| object("v1", "Service", metadata, &format!("spec: {{{spec}}}"));
    let live = service(
        "a, uid: u",
        "type: NodePort, clusterIP: 10.0.0.9, externalTrafficPolicy: Cluster, ports: [{port: 80, nodePort: 30080}]",
    );
    assert_eq!(
        over(
            "kubectl",
            &[&live],
            &service("a", "type: ClusterIP, ports: [{port: 80}]")
        ),
        NOTHING
    );
    assert_eq!(
        over(
            "kubectl",
            &[&live],
            &service("a", "clusterIP: 10.0.0.8, ports: [{port: 80}]")
        ),
        ["Error field-immutable spec.clusterIP"]
    );
}

#[test]
fn helm_takes_over_only_what_a_release_has_marked() {
    let marked = "a, uid: u, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: r}";
    assert_eq!(
        over("helm3", &[&config_map(marked)], &config_map("a")),
        NOTHING
    );
    assert_eq!(
        over("helm3", &[&config_map("a, uid: u")], &config_map("a")),
        ["Error helm-refuses metadata.name"]
    );
}

#[test]
fn an_applier_that_recreates_the_object_may_change_anything() {
    for (applier, annotation) in [
        ("helm3", "helm.sh/hook: pre-upgrade"),
        (
            "argocd",
            "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'",
        ),
        ("flux", "kustomize.toolkit.fluxcd.io/force: enabled"),
    ] {
        let metadata = format!("a, namespace: default, annotations: {{{annotation}}}");
        assert_eq!(
            after(
                applier,
                &job(&metadata, "image: a"),
                &job(&metadata, "image: b")
            ),
            NOTHING,
            "{applier}"
        );
    }
}

#[test]
fn a_stale_resource_version_is_refused() {
    let (live, stale) = (
        config_map("a, resourceVersion: '7'"),
        config_map("a, resourceVersion: '6'"),
    );
    assert_eq!(
        over("kubectl", &[&live], &stale),
        ["Error metadata-exported metadata.resourceVersion"]
    );
    assert_eq!(over("kubectl", &[&live], &live), NOTHING);
}

#[test]
fn a_changed_secret_is_reported_without_its_values() {
    let secret = |value| {
        object(
            "v1",
            "Secret",
            "a",
            &format!("immutable: true, stringData: {{key: {value}}}"),
        )
    };
    let report = checker(json!({ "previous": [file(&[secret("hunter1")])] }))
        .check(&[file(&[secret("hunter2")])]);
    assert_eq!(report.summary.errors, 1);
    let printed = serde_json::to_string(&report).unwrap();
    assert!(
        !printed.contains("hunter") && !printed.contains("aHVudGVy"),
        "{printed}"
    );
}

#[test]
fn helm_4_goes_on_patching_a_release_of_helm_3() {
    let live = |operation| {
        let own = format!("{{manager: helm, operation: {operation}, fieldsV1: {{}}}}");
        let scaler = "{manager: scaler, fieldsV1: {'f:spec': {'f:replicas': {}}}}";
        let marks = "labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: r}";
        workload(
            &format!("a, uid: u, {marks}, managedFields: [{own}, {scaler}]"),
            "replicas: 3",
            "",
        )
    };
    let new = workload("a", "replicas: 2", "");
    assert_eq!(over("helm4", &[&live("Update")], &new), NOTHING);
    assert_eq!(
        over("helm4", &[&live("Apply")], &new),
        ["Error field-manager-conflict spec.replicas"]
    );
}

#[test]
fn server_side_apply_takes_over_what_client_side_apply_wrote_but_not_its_defaults() {
    let live = |last_applied| {
        let copy = format!(
            "annotations: {{kubectl.kubernetes.io/last-applied-configuration: '{last_applied}'}}"
        );
        let fields = "{manager: kubectl-client-side-apply, operation: Update, fieldsV1: {'f:spec': {'f:replicas': {}}}}";
        workload(
            &format!("a, uid: u, {copy}, managedFields: [{fields}]"),
            "replicas: 1",
            "",
        )
    };
    let new = workload("a", "replicas: 2", "");
    assert_eq!(
        over(
            "kubectl-server-side",
            &[&live(r#"{"spec": {"replicas": 1}}"#)],
            &new
        ),
        NOTHING
    );
    assert_eq!(
        over("kubectl-server-side", &[&live(r#"{"spec": {}}"#)], &new),
        ["Error field-manager-conflict spec.replicas"]
    );
}

#[test]
fn server_side_apply_refuses_an_item_without_its_key() {
    let account = |item| object("v1", "ServiceAccount", "a", &format!("secrets: [{item}]"));
    assert_eq!(
        after(
            "kubectl-server-side",
            &account("{name: a}"),
            &account("{namespace: a}")
        ),
        ["Error patch-fails secrets[0]"]
    );
}

#[test]
fn no_applier_is_told_to_recreate_a_claim() {
    let options = json!({ "applier": "flux", "namespace": "default", "previous": [file(&[claim("a", "2Gi", "")])] });
    let found = checker(options)
        .check(&[file(&[claim("a", "1Gi", "")])])
        .diagnostics;
    let help = found[0].help.as_ref().unwrap();
    assert!(
        help.contains("copy the data") && !help.contains("force"),
        "{help}"
    );
}
