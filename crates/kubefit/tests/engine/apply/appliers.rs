use super::*;

fn errors(applier: &str, objects: &[String]) -> Vec<String> {
    let mut found = found(json!({ "applier": applier }), objects);
    found.retain(|line| line.starts_with("Error"));
    found
}

#[test]
fn all_but_kubectl_sort_a_namespace_first() {
    let objects = [config_map("settings, namespace: shop"), namespace("shop")];
    assert_eq!(
        errors("kubectl-server-side", &objects),
        ["Error namespace-too-late on settings"]
    );
    for applier in ["helm3", "helm4", "argocd", "flux"] {
        assert_eq!(errors(applier, &objects), NOTHING, "{applier}");
    }
}

#[test]
fn argo_cd_and_flux_wait_for_a_crd() {
    let objects = [widget("sample"), widget_crd("")];
    for applier in ["argocd", "flux"] {
        assert_eq!(errors(applier, &objects), NOTHING, "{applier}");
    }
}

#[test]
fn helm_waits_only_for_the_crds_folder() {
    let from = |folder| {
        [
            format!("# Source: chart/{folder}/crd.yaml\n{}", widget_crd("")),
            format!("# Source: chart/templates/a.yaml\n{}", widget("sample")),
        ]
    };
    for applier in ["helm3", "helm4"] {
        assert_eq!(errors(applier, &from("crds")), NOTHING);
        assert_eq!(
            errors(applier, &from("templates")),
            ["Error crd-not-established on sample"]
        );
    }
}

#[test]
fn helm_4_sends_webhooks_before_every_custom_resource() {
    let certificate = object("example.com/v1", "Certificate", "tls", "");
    let crd = widget_crd("")
        .replace("Widget", "Certificate")
        .replace("widgets", "certificates");
    let objects = [
        format!("# Source: chart/crds/a.yaml\n{crd}"),
        format!("# Source: chart/templates/a.yaml\n{certificate}"),
        guard("certificates", ""),
    ];
    assert_eq!(errors("helm3", &objects), NOTHING);
    assert_eq!(
        errors("helm4", &objects),
        ["Error webhook-not-ready on tls"]
    );
}

#[test]
fn helm_runs_hooks_around_the_templates_and_leaves_out_tests() {
    let hooked = |event| {
        [
            account("runner"),
            pod(
                &format!("job, annotations: {{helm.sh/hook: {event}}}"),
                "serviceAccountName: runner",
                "",
            ),
        ]
    };
    assert_eq!(
        errors("helm3", &hooked("pre-install")),
        ["Error pod-dependency-too-late on job"]
    );
    assert_eq!(errors("helm3", &hooked("post-install")), NOTHING);
    assert_eq!(errors("helm3", &hooked("test")), NOTHING);
}

#[test]
fn argo_cd_waits_between_waves() {
    let in_wave = |wave: u8| {
        [
            widget_crd(""),
            guard("widgets", ""),
            widget(&format!(
                "sample, annotations: {{argocd.argoproj.io/sync-wave: '{wave}'}}"
            )),
        ]
    };
    assert_eq!(
        errors("argocd", &in_wave(0)),
        ["Error webhook-not-ready on sample"]
    );
    assert_eq!(errors("argocd", &in_wave(1)), NOTHING);
}

#[test]
fn flux_sends_webhooks_last() {
    assert_eq!(
        errors("flux", &[guard("configmaps", ""), config_map("settings")]),
        NOTHING
    );
}

#[test]
fn a_remedy_is_in_the_appliers_own_terms() {
    let objects = [widget_crd(""), widget("sample")];
    let help = |applier| {
        checker(json!({ "applier": applier }))
            .check(&[file(&objects)])
            .diagnostics[0]
            .help
            .clone()
            .unwrap()
    };
    assert!(help("kubectl").contains("kubectl wait"));
    assert!(help("helm3").contains("`crds/` folder"));
}

/// The titles of the fixes that were applied, which must leave no error.
fn fixes(applier: &str, objects: &[String]) -> Vec<String> {
    let fixed = checker(json!({ "applier": applier })).fix(&[file(objects)], false);
    assert_eq!(fixed.summary.errors, 0, "{:?}", outline(&fixed.diagnostics));
    fixed.applied.into_iter().map(|fix| fix.title).collect()
}

#[test]
fn under_kubectl_a_fix_moves_a_namespace_ahead_of_its_first_object() {
    let objects = [
        account("x"),
        config_map("a, namespace: shop"),
        config_map("b, namespace: shop"),
        namespace("shop"),
    ];
    assert_eq!(
        fixes("kubectl", &objects),
        ["move Namespace `shop` ahead of ConfigMap `a`"]
    );
}

#[test]
fn under_argo_cd_a_fix_adds_a_sync_wave() {
    let objects = [widget_crd(""), guard("widgets", ""), widget("sample")];
    assert_eq!(
        fixes("argocd", &objects),
        ["put Widget `sample` in sync wave 1, after Deployment `guard`"]
    );
}

#[test]
fn under_argo_cd_a_webhook_gives_way_to_what_its_backend_needs() {
    let early = webhook(
        "guard, annotations: {argocd.argoproj.io/sync-wave: '-1'}",
        "configmaps",
        "",
    );
    let objects = [
        early,
        service("guard"),
        deployment("guard", "volumes: [{name: own, configMap: {name: own}}]"),
        config_map("own"),
    ];
    assert_eq!(
        fixes("argocd", &objects),
        ["put ValidatingWebhookConfiguration `guard` in sync wave 1, after ConfigMap `own`"]
    );
}

#[test]
fn a_hook_races_a_crd_among_the_templates_under_helm_4() {
    let objects = [
        widget_crd(""),
        widget("sample, annotations: {helm.sh/hook: post-install}"),
    ];
    assert_eq!(found(json!({ "applier": "helm3" }), &objects), NOTHING);
    assert_eq!(
        found(json!({ "applier": "helm4" }), &objects),
        ["Warning crd-not-established on sample"]
    );
}
