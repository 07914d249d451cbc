use super::*;

const REFUSED: [&str; 1] = ["Error webhook-not-ready on settings"];

fn behind(resource: &str, settings: &str) -> Vec<String> {
    found(
        json!({}),
        &[
            guard(resource, settings),
            config_map("settings, labels: {tier: web}"),
        ],
    )
}

#[test]
fn a_webhook_sees_only_what_follows_it() {
    assert_eq!(behind("configmaps", ""), REFUSED);
    assert_eq!(
        found(
            json!({}),
            &[config_map("settings"), guard("configmaps", "")]
        ),
        NOTHING
    );
}

#[test]
fn a_webhook_misses_what_its_rules_and_selectors_leave_out() {
    assert_eq!(behind("secrets", ""), NOTHING);
    assert_eq!(behind("configmaps/status", ""), NOTHING);
    assert_eq!(behind("configmaps", "failurePolicy: Ignore"), NOTHING);
    assert_eq!(
        behind("configmaps", "objectSelector: {matchLabels: {tier: db}}"),
        NOTHING
    );
    assert_eq!(
        behind("configmaps", "objectSelector: {matchLabels: {tier: web}}"),
        REFUSED
    );
    assert_eq!(
        behind(
            "configmaps",
            "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}"
        ),
        NOTHING
    );
}

#[test]
fn namespaces_are_labelled_with_their_names_from_1_21() {
    let selector = "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [default]}]}";
    let on = |release| {
        found(
            json!({ "kubernetes": release }),
            &[guard("configmaps", selector), config_map("settings")],
        )
    };
    assert_eq!(on("1.20"), REFUSED);
    assert_eq!(on("1.21"), NOTHING);
}

#[test]
fn labels_of_an_unknown_namespace_leave_the_match_open() {
    let objects = [
        guard(
            "configmaps",
            "namespaceSelector: {matchExpressions: [{key: skip, operator: DoesNotExist}]}",
        ),
        config_map("settings, namespace: shop"),
    ];
    assert_eq!(
        found(json!({}), &objects),
        [
            "Warning webhook-not-ready on settings",
            "Warning namespace-missing on settings"
        ]
    );
}

#[test]
fn an_installed_webhook_answers_but_its_verdict_is_unknown() {
    let found = found_after(
        &[webhook("guard", "configmaps", "")],
        &[config_map("a"), config_map("b")],
    );
    assert_eq!(found, ["Note webhook-unchecked on a"]);
}

#[test]
fn a_webhook_can_shut_out_its_own_backend() {
    assert_eq!(
        found(json!({}), &[guard("pods", "")]),
        ["Warning webhook-blocks-own-pods on guard"]
    );
    let objects = [
        service("guard"),
        webhook("guard", "deployments", ""),
        deployment("guard", ""),
    ];
    assert_eq!(
        found(json!({}), &objects),
        ["Error webhook-not-ready on guard"]
    );
}

#[test]
fn a_webhook_without_a_backend_refuses_only_on_a_fresh_cluster() {
    let objects = [webhook("guard", "configmaps", ""), config_map("settings")];
    let missing = "Warning webhook-backend-missing on guard";
    assert_eq!(
        found(json!({}), &objects),
        [missing, "Note webhook-unchecked on settings"]
    );
    assert_eq!(
        found(json!({ "fresh": true }), &objects),
        [missing, REFUSED[0]]
    );
}

#[test]
fn side_effects_of_an_installed_webhook_break_a_diff_and_stop_flux() {
    let installed = webhook("guard", "configmaps", "failurePolicy: Ignore")
        .replace("sideEffects: None", "sideEffects: Some");
    let under = |applier| {
        found(
            json!({ "applier": applier, "installed": [file(&[&installed])] }),
            &[config_map("settings")],
        )
    };
    assert!(under("kubectl").contains(&"Warning webhook-blocks-dry-run on settings".to_owned()));
    assert!(under("flux").contains(&"Error webhook-blocks-dry-run on settings".to_owned()));
}

#[test]
fn match_conditions_are_evaluated() {
    let when = |expression| {
        behind(
            "configmaps",
            &format!("matchConditions: [{{name: a, expression: \"{expression}\"}}]"),
        )
    };
    assert_eq!(when("object.metadata.labels.tier == 'web'"), REFUSED);
    assert_eq!(when("request.namespace == 'shop'"), NOTHING);
    assert_eq!(
        when("request.userInfo.username != 'deployer'"),
        ["Warning webhook-not-ready on settings"]
    );
}
