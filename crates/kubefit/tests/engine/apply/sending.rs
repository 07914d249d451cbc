//! How each applier reads and sends one object.

use super::*;

fn under(applier: &str, objects: &[String]) -> Vec<String> {
    found(json!({ "applier": applier }), objects)
}

/// The metadata of an object with a namespace and these annotations.
fn annotated(name: &str, annotations: &str) -> String {
    format!("{name}, namespace: default, annotations: {{{annotations}}}")
}

fn settings(annotations: &str, rest: &str) -> [String; 1] {
    [object(
        "v1",
        "ConfigMap",
        &annotated("settings", annotations),
        rest,
    )]
}

fn job(annotations: &str, image: &str) -> String {
    let pod = format!("{{restartPolicy: Never, containers: [{{name: app, image: {image}}}]}}");
    let spec = format!("spec: {{template: {{spec: {pod}}}}}");
    object("batch/v1", "Job", &annotated("migrate", annotations), &spec)
}

#[test]
fn argo_cds_sync_options_decide_how_strict_it_is() {
    let verdict = |release, options| {
        let annotation = format!("argocd.argoproj.io/sync-options: '{options}'");
        let options = json!({ "applier": "argocd", "kubernetes": release });
        found(options, &settings(&annotation, "colour: blue"))
    };
    let (refused, dropped) = (
        ["Error field-unknown on settings"],
        ["Warning field-unknown on settings"],
    );
    assert_eq!(verdict("1.34", ""), dropped);
    assert_eq!(
        verdict("1.34", "Prune=false, ServerSideApply=true"),
        refused
    );
    assert_eq!(
        verdict("1.34", "ServerSideApply=true,Replace=true"),
        dropped
    );
    assert_eq!(verdict("1.24", ""), refused);
    assert_eq!(verdict("1.24", "Validate=false"), dropped);
}

#[test]
fn argo_cd_sends_only_the_last_copy() {
    assert_eq!(
        under("argocd", &[job("", "one"), job("", "two")]),
        ["Warning object-duplicate on migrate"]
    );
    assert_eq!(under("argocd", &[job("", "one"), job("", "one")]), NOTHING);
}

#[test]
fn what_is_recreated_or_left_alone_has_no_immutable_fields() {
    let update = |applier, annotations| {
        let options = json!({ "applier": applier, "installed": [file(&[job("", "one")])] });
        found(options, &[job(annotations, "two")])
    };
    for (applier, annotations) in [
        (
            "argocd",
            "argocd.argoproj.io/sync-options: 'Force=true,Replace=true'",
        ),
        ("argocd", "argocd.argoproj.io/hook: PreSync"),
        ("argocd", "helm.sh/hook: pre-upgrade"),
        ("helm4", "helm.sh/hook: pre-install"),
        ("flux", "kustomize.toolkit.fluxcd.io/force: Enabled"),
        ("flux", "kustomize.toolkit.fluxcd.io/ssa: IfNotPresent"),
    ] {
        assert_eq!(update(applier, annotations), NOTHING, "{annotations}");
    }
    for (applier, annotations) in [
        ("argocd", "argocd.argoproj.io/sync-options: Replace=true"),
        (
            "argocd",
            "argocd.argoproj.io/hook: Sync, argocd.argoproj.io/hook-delete-policy: HookFailed",
        ),
        ("flux", "argocd.argoproj.io/hook: PreSync"),
    ] {
        assert_eq!(
            update(applier, annotations),
            ["Error field-immutable on migrate"],
            "{annotations}"
        );
    }
}

#[test]
fn argo_cd_recreates_a_binding_for_a_new_role() {
    let binding = |role| {
        let rest =
            format!("roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: Role, name: {role}}}");
        [object(
            "rbac.authorization.k8s.io/v1",
            "RoleBinding",
            "team",
            &rest,
        )]
    };
    let update = |applier| {
        found(
            json!({ "applier": applier, "installed": [file(&binding("view"))] }),
            &binding("edit"),
        )
    };
    assert_eq!(update("argocd"), NOTHING);
    assert_eq!(update("kubectl"), ["Error field-immutable on team"]);
}

#[test]
fn only_some_hooks_get_a_generated_name() {
    let applies = |applier, annotations: &str| {
        let metadata = format!("'', generateName: run-, annotations: {{{annotations}}}");
        under(applier, &[config_map(&metadata)]).is_empty()
    };
    let hook = "helm.sh/hook: pre-install";
    let kept_hook = format!("{hook}, helm.sh/hook-delete-policy: hook-failed");
    assert!(applies("argocd", hook));
    assert!(applies("helm3", &kept_hook));
    for (applier, annotations) in [
        ("argocd", ""),
        ("helm3", ""),
        ("helm3", hook),
        ("helm4", &kept_hook),
    ] {
        assert!(!applies(applier, annotations), "{applier}: {annotations}");
    }
}

#[test]
fn helm_4_refuses_a_name_beside_a_prefix_except_in_a_hook() {
    let both = [config_map("both, generateName: both-")];
    assert_eq!(under("helm4", &both), ["Error helm-refuses on both"]);
    assert_eq!(under("helm3", &both), NOTHING);
    let hook = config_map("both, generateName: both-, annotations: {helm.sh/hook: pre-install}");
    assert_eq!(under("helm4", &[hook]), NOTHING);
}

#[test]
fn a_fault_in_a_hook_is_an_error_only_if_an_apply_sends_it() {
    let faulty = |applier, annotation| under(applier, &settings(annotation, "data: {a: 1}"));
    let severity = |applier, annotation| {
        faulty(applier, annotation)[0]
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(severity("helm3", "helm.sh/hook: Pre-Upgrade"), "Error");
    assert_eq!(severity("helm3", "helm.sh/hook: test"), "Warning");
    assert_eq!(
        severity("argocd", "argocd.argoproj.io/hook: SyncFail"),
        "Warning"
    );
    assert_eq!(faulty("argocd", "argocd.argoproj.io/hook: Skip"), NOTHING);
}

#[test]
fn an_unknown_hook_is_never_applied() {
    for (applier, annotation) in [
        ("helm3", "helm.sh/hook: 'pre-install,preinstall'"),
        ("helm4", "helm.sh/hook: ''"),
        ("argocd", "argocd.argoproj.io/hook: presync"),
    ] {
        assert_eq!(
            under(applier, &settings(annotation, "")),
            ["Warning hook-unknown on settings"]
        );
    }
}

#[test]
fn helm_reads_a_hook_in_any_case_and_sorts_a_list_last() {
    let late = ["Error namespace-too-late on early"];
    let hook = config_map("early, namespace: shop, annotations: {helm.sh/hook: Pre-Install}");
    assert_eq!(under("helm3", &[hook, namespace("shop")]), late);
    let items = "items: [{apiVersion: v1, kind: Namespace, metadata: {name: shop}}]";
    let list = format!("apiVersion: v1\nkind: List\n{items}\n");
    assert_eq!(
        under("helm3", &[list, config_map("early, namespace: shop")]),
        late
    );
}

#[test]
fn a_chart_cannot_create_the_namespace_of_its_release() {
    let install = |chosen, fresh| {
        found(
            json!({ "applier": "helm3", "namespace": chosen, "fresh": fresh }),
            &[namespace("shop")],
        )
    };
    assert_eq!(install("shop", true), ["Error helm-refuses on shop"]);
    assert_eq!(install("shop", false), ["Warning helm-refuses on shop"]);
    assert_eq!(install("default", true), NOTHING);
}

#[test]
fn a_release_is_measured_after_compression() {
    let holding = |text: String| settings("", &format!("data: {{a: x{text}}}"));
    let mut state = 1_u64;
    let mut letter = || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        char::from(b'a' + (state >> 40) as u8 % 26)
    };
    let noise = (0..700_000).map(|_| letter()).collect();
    assert_eq!(
        under("helm4", &holding(noise)),
        ["Warning helm-refuses on settings"]
    );
    assert_eq!(under("helm4", &holding("a".repeat(700_000))), NOTHING);
}

#[test]
fn server_side_apply_needs_its_gate() {
    let on = |release, gates| {
        let options = json!({ "applier": "kubectl-server-side", "kubernetes": release, "featureGates": gates });
        found(options, &settings("", ""))
    };
    assert_eq!(
        on("1.15", json!({})),
        ["Error server-side-apply-unavailable on settings"]
    );
    assert_eq!(on("1.15", json!({ "ServerSideApply": true })), NOTHING);
    assert_eq!(on("1.16", json!({})), NOTHING);
}

#[test]
fn flux_reads_as_kustomize_does() {
    for (annotations, rest) in [
        (
            "scrape: true, port: 9090, empty: ",
            "data: {verbose: yes, on: off, y: n}",
        ),
        ("a: &common b", "data: {tier: back, <<: {tier: front}}"),
        (
            "config.kubernetes.io/local-config: true",
            "data: {not a key: 1}",
        ),
    ] {
        assert_eq!(
            under("flux", &settings(annotations, rest)),
            NOTHING,
            "{rest}"
        );
    }
    for (rest, rule) in [
        ("data: {mode: a, mode: b}", "key-duplicate"),
        ("data: {9000: a}", "key-converted"),
        ("immutable: no", "value-wrong-type"),
    ] {
        assert_eq!(
            under("flux", &settings("", rest)),
            [format!("Error {rule} on settings")]
        );
    }
}

#[test]
fn flux_loses_only_the_fields_that_its_own_types_lack() {
    assert_eq!(
        under("flux", &settings("", "colour: blue")),
        ["Warning field-unknown on settings"]
    );
    let role = object(
        "rbac.authorization.k8s.io/v1",
        "ClusterRole",
        "reader",
        "colour: blue",
    );
    assert_eq!(under("flux", &[role]), ["Error field-unknown on reader"]);
    let old = json!({ "applier": "flux", "kubernetes": "1.17" });
    assert_eq!(
        found(old, &settings("", "immutable: true")),
        ["Error field-too-new on settings"]
    );
}

#[test]
fn flux_has_no_default_namespace_and_its_target_overrides() {
    assert_eq!(
        under("flux", &[config_map("a"), config_map("b")]),
        ["Warning namespace-unset on a"]
    );
    let targeted = json!({ "applier": "flux", "namespace": "shop", "fresh": true });
    let objects = [namespace("_"), config_map("a, namespace: elsewhere")];
    assert_eq!(found(targeted, &objects), NOTHING);
}

#[test]
fn a_flux_variable_leaves_only_its_own_value_unchecked() {
    let variable = "immutable: '${FROZEN}'";
    assert_eq!(
        under("flux", &settings("", variable)),
        ["Note variable-unchecked on settings"]
    );
    for (annotations, rest) in [
        ("kustomize.toolkit.fluxcd.io/substitute: disabled", variable),
        ("", "immutable: '$${FROZEN}'"),
        ("", "data: {a: '${A}', b: 1}"),
    ] {
        assert_eq!(
            under("flux", &settings(annotations, rest)),
            ["Error value-wrong-type on settings"]
        );
    }
}

#[test]
fn a_plan_reads_as_kubectl_does_under_any_applier() {
    let files = [file(&settings("", "data: {verbose: yes}"))];
    let plan = checker(json!({ "applier": "flux" })).plan(&files);
    assert_eq!(
        outline(&plan.diagnostics),
        ["Error value-wrong-type on settings"]
    );
}
