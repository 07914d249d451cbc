//! Nothing is lost, and no guess that could grant something is safe.

use kubefit::File;

use super::{assert_fixes, assert_guesses, checker, excuse, fix, invariants, object, pod};

#[test]
fn entries_without_dashes_get_them() {
    assert_fixes(
        &pod(
            "    env:\n      name: A # first\n      value: a\n      name: B\n      name: C\n      value: c\n",
        ),
        &pod(
            "    env:\n    - name: A # first\n      value: a\n    - name: B\n    - name: C\n      value: c\n",
        ),
    );
    assert_guesses(
        &pod("    env:\n    - name: A\n      value: a\n      name: B\n      value: b\n"),
        &pod("    env:\n    - name: A\n      value: a\n    - name: B\n      value: b\n"),
    );
    assert_guesses(
        &pod("    ports:\n      containerPort: 80\n      name: a\n      containerPort: 81\n"),
        &pod("    ports:\n    - containerPort: 80\n      name: a\n    - containerPort: 81\n"),
    );
}

#[test]
fn the_earlier_of_two_repeated_keys_is_never_dropped() {
    for rest in [
        "    env:\n      name: A\n      value: a\n      value: b\n",
        "    env: {name: A, value: a, name: B, value: b}\n",
        "    workingdir: /a\n    workingdir: /b\n",
        "    hostname: a\n    hostname: b\n",
        "    resources:\n    - limits: {cpu: 1}\n      limits: {memory: 1Gi}\n      limits: {}\n      requests: {}\n      requests: {}\n",
    ] {
        assert_eq!(*fix("1.34", &pod(rest), true).files[0].text, pod(rest));
    }
    let backend =
        "spec:\n  backend:\n    serviceName: a\n    serviceName: b\n    servicePort: 80\n";
    assert!(
        excuse("1.34", &object("extensions/v1beta1", "Ingress", backend)).contains("repeated keys")
    );
}

#[test]
fn a_migration_names_what_it_drops() {
    let spec = "spec:\n  templateGeneration: 7\n  template:\n    metadata: {labels: {a: b}}\n    spec: {containers: [{name: a, image: a}]}\n";
    let fixed = fix(
        "1.34",
        &object("extensions/v1beta1", "DaemonSet", spec),
        false,
    );
    assert_eq!(
        fixed.applied[0].title,
        "move to `apps/v1` without the old `spec.templateGeneration`"
    );
}

#[test]
fn a_migration_does_not_hide_where_a_misplaced_field_belongs() {
    let spec = "spec:\n  group: example.com\n  version: v1\n  names: {kind: Web, plural: webs}\n  subresources:\n  status: {}\n";
    let crd = object(
        "apiextensions.k8s.io/v1beta1",
        "CustomResourceDefinition",
        spec,
    )
    .replace("name: web", "name: webs.example.com");
    assert_fixes(&crd, &crd);
    assert!(
        fix("1.34", &crd, true).applied[0]
            .title
            .contains("without the old `spec.subresources`")
    );
}

#[test]
fn a_guess_that_could_grant_privilege_is_unsafe() {
    for (before, after) in [
        ("  hostIP: true\n", "  hostIPC: true\n"),
        ("  hostpid: true\n", "  hostPID: true\n"),
        ("    hostNetwork: true\n", "  hostNetwork: true\n"),
        (
            "    securityContext: {priviledged: true}\n",
            "    securityContext: {privileged: true}\n",
        ),
        (
            "  volumess: [{name: a, hostPath: {path: /}}]\n",
            "  volumes: [{name: a, hostPath: {path: /}}]\n",
        ),
    ] {
        assert_guesses(&pod(before), &pod(after));
    }
    // Nor does such a field ride along with a harmless one that slipped with it.
    assert_fixes(
        &pod("    hostname: a\n    hostPID: true\n"),
        &pod("    hostPID: true\n  hostname: a\n"),
    );
}

#[test]
fn an_empty_value_that_may_mean_all_is_a_guess() {
    let policy = |from| {
        object(
            "networking.k8s.io/v1",
            "NetworkPolicy",
            &format!("spec:\n  podSelector: {{}}\n  ingress:\n  - from: {from}\n"),
        )
    };
    assert_guesses(&policy("{}"), &policy("[]"));
    let budget = |selector| {
        object(
            "policy/v1",
            "PodDisruptionBudget",
            &format!("spec:\n  selector: {selector}\n"),
        )
    };
    assert_guesses(&budget("[]"), &budget("{}"));
    let role = |names| {
        object(
            "rbac.authorization.k8s.io/v1",
            "Role",
            &format!(
                "rules:\n- {{apiGroups: [a], resources: [b], verbs: [get], resourceNames: {names}}}\n"
            ),
        )
    };
    assert_guesses(&role("''"), &role("[]"));
}

#[test]
fn a_null_label_may_be_there_to_delete_it() {
    let labelled = |value| {
        object(
            "v1",
            "ConfigMap",
            &format!("  labels:\n    debug: {value}\n"),
        )
    };
    assert_guesses(&labelled("null"), &labelled("\"\""));
}

#[test]
fn a_namespace_stays_in_its_file() {
    let contents = object("v1", "ConfigMap", "  namespace: web\n");
    let install = [object("v1", "Namespace", ""), object("v1", "Secret", "")].join("---\n");
    let files = [File::new("a.yaml", contents), File::new("b.yaml", install)];
    let fixed = invariants::fix_all_soundly(&checker("1.34"), &files, true).unwrap();
    assert_eq!(
        (fixed.files, fixed.diagnostics[0].rule.as_str()),
        (files.to_vec(), "namespace-too-late")
    );
}
