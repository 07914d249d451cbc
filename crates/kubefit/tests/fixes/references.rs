//! What names a migrated object follows it, also when just one fix is asked for.

use kubefit::{File, FindingRef, FixOptions, Fixed};

use super::{assert_fixes, assert_guesses, checker, fix, object, pod};

fn old_deployment() -> String {
    let spec = "spec:\n  template:\n    metadata: {labels: {a: b}}\n    spec: {containers: [{name: a, image: a}]}\n";
    object("extensions/v1beta1", "Deployment", spec)
}

fn autoscaler(api_version: &str) -> String {
    let spec = format!(
        "spec:\n  maxReplicas: 2\n  scaleTargetRef: {{apiVersion: {api_version}, kind: Deployment, name: web}}\n"
    );
    object("autoscaling/v1", "HorizontalPodAutoscaler", &spec)
}

fn webhook(rules: &str) -> String {
    let webhooks = format!(
        "webhooks:\n- name: a.example.com\n  clientConfig: {{url: 'https://example.com'}}\n  sideEffects: None\n  \
         failurePolicy: Ignore\n  admissionReviewVersions: [v1]\n  rules:\n{rules}"
    );
    object(
        "admissionregistration.k8s.io/v1",
        "ValidatingWebhookConfiguration",
        &webhooks,
    )
}

fn rule(group: &str, version: &str, resources: &str) -> String {
    format!(
        "  - {{apiGroups: [{group}], apiVersions: [{version}], operations: [CREATE], resources: [{resources}]}}\n"
    )
}

fn role(rules: &str) -> String {
    object(
        "rbac.authorization.k8s.io/v1",
        "Role",
        &format!("rules:\n{rules}"),
    )
}

/// Makes only the fix of the first finding with this rule.
fn fix_only(text: &str, rule: &str) -> Fixed {
    let (checker, files) = (checker("1.34"), [File::new("a.yaml", text)]);
    let diagnostics = checker.check(&files).diagnostics;
    let found = diagnostics
        .into_iter()
        .find(|found| found.rule == rule)
        .unwrap();
    let only = FindingRef {
        rule: found.rule,
        file: found.file,
        offset: found.range.start.offset,
    };
    checker.fix_with(
        &files,
        &FixOptions {
            only: Some(only),
            ..FixOptions::default()
        },
    )
}

#[test]
fn a_reference_to_one_object_follows_wherever_that_is() {
    assert_fixes(&autoscaler("extensions/v1beta1"), &autoscaler("apps/v1"));
    let custom = |version| {
        object(
            "example.com/v1",
            "Scaler",
            &format!(
                "spec:\n  targetRef: {{apiVersion: {version}, kind: StatefulSet, name: web}}\n"
            ),
        )
    };
    assert_fixes(&custom("apps/v1beta2"), &custom("apps/v1"));
    assert_eq!(
        fix("1.7", &autoscaler("extensions/v1beta1"), true).applied,
        []
    );
}

#[test]
fn a_webhook_rule_follows_a_migration_and_is_a_guess_without_one() {
    let [old, new] = [("extensions", "v1beta1"), ("apps", "v1")]
        .map(|(group, version)| webhook(&rule(group, version, "deployments")));
    assert_guesses(&old, &new);
    let fixed = fix("1.34", &[old, old_deployment()].join("---\n"), false);
    assert!(fixed.files[0].text.starts_with(&new) && fixed.applied.iter().all(|fix| fix.safe));
}

#[test]
fn a_rule_for_several_resources_gets_twins_that_match_no_more() {
    let old = rule("extensions", "v1beta1", "ingresses, podsecuritypolicies");
    assert_guesses(
        &webhook(&old),
        &webhook(
            &(old.clone()
                + "  - apiGroups:\n    - networking.k8s.io\n    apiVersions:\n    - v1\n    operations:\n    - CREATE\n    resources:\n    - ingresses\n"),
        ),
    );
}

#[test]
fn a_role_that_grants_nothing_gets_a_warning_and_a_guess() {
    let reader = |groups| {
        role(&format!(
            "- {{apiGroups: [{groups}], resources: [deployments], verbs: [get]}}\n"
        ))
    };
    assert_guesses(&reader("extensions"), &reader("extensions, apps"));
    assert_eq!(
        fix("1.34", &reader("extensions"), false).diagnostics[0].rule,
        "role-grants-nothing"
    );
    assert_eq!(fix("1.15", &reader("extensions"), false).diagnostics, []);

    let mixed = role(
        "- apiGroups: ['', extensions]\n  resources: [pods, ingresses]\n  resourceNames: [a]\n  verbs: [get]\n",
    );
    let twin = "- apiGroups:\n  - networking.k8s.io\n  resources:\n  - ingresses\n  resourceNames:\n  - a\n  verbs:\n  - get\n";
    assert_guesses(&mixed, &(mixed.clone() + twin));
}

#[test]
fn one_fix_brings_its_references_along_and_nothing_else() {
    let slip = pod("    args: [1] # 😀\n");
    let text = [
        slip.clone(),
        old_deployment(),
        autoscaler("extensions/v1beta1"),
    ]
    .join("---\n");
    let fixed = fix_only(&text, "api-removed");
    let rules: Vec<_> = fixed.applied.iter().map(|fix| fix.rule.as_str()).collect();
    assert_eq!(rules, ["api-removed", "reference-outdated"]);
    assert!(fixed.files[0].text.starts_with(&slip));
}

#[test]
fn one_fix_may_be_a_guess_but_has_to_pass_the_proof() {
    assert!(!fix_only(&pod("  hostIP: true\n"), "field-unknown").applied[0].safe);
    let joined =
        object("v1", "Secret", "").replace("web", "NOT_VALID") + &object("v1", "ConfigMap", "");
    let fixed = fix_only(&joined, "separator-missing");
    assert_eq!(*fixed.files[0].text, joined);
    assert!(
        fixed.diagnostics[0]
            .help
            .as_ref()
            .unwrap()
            .contains("afterwards")
    );
}
