mod appliers;
mod needs;
mod policies;
mod sending;
mod tenants;
mod webhooks;

use serde_json::{Value, json};

use crate::samples::*;

const NOTHING: [&str; 0] = [];

fn found(options: Value, objects: &[String]) -> Vec<String> {
    outline(&checker(options).check(&[file(objects)]).diagnostics)
}

fn found_after(installed: &[String], objects: &[String]) -> Vec<String> {
    found(json!({ "installed": [file(installed)] }), objects)
}

#[test]
fn versions_agrees_with_a_check_on_each_release() {
    let own_namespace = "namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [default]}]}";
    let files = [file(&[
        widget_crd(""),
        widget("sample"),
        guard("*", own_namespace),
        config_map("settings"),
        pod(
            "web",
            "hostUsers: false, tolerations: [{operator: Exists}]",
            "",
        ),
        object(
            "extensions/v1beta1",
            "Ingress",
            "old",
            "spec: {backend: {serviceName: web, servicePort: 80}}",
        ),
    ])];
    let outcomes = checker(json!({})).versions(&files);
    assert_eq!(outcomes.len(), kubefit::releases().len());
    for outcome in outcomes {
        let summary = checker(json!({ "kubernetes": outcome.kubernetes }))
            .check(&files)
            .summary;
        assert_eq!(
            (outcome.errors, outcome.warnings),
            (summary.errors, summary.warnings),
            "{}",
            outcome.kubernetes
        );
    }
}
