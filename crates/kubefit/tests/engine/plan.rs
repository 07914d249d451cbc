use kubefit::{File, Plan, Severity};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::samples::*;

fn plan(options: Value, objects: &[String]) -> Plan {
    checker(options).plan(&[file(objects)])
}

/// Each stage as its objects' kinds, then its waits.
fn stages(plan: &Plan) -> Vec<String> {
    let stage = |stage: &kubefit::Stage| {
        let objects = stage.objects.iter().map(|object| object.kind.clone());
        let waits = stage.waits.iter().map(|wait| format!("wait:{}", wait.kind));
        objects.chain(waits).collect::<Vec<_>>().join(" ")
    };
    plan.stages.iter().map(stage).collect()
}

fn script(plan: &Plan) -> &str {
    &plan.files.last().unwrap().text
}

#[test]
fn reordering_needs_no_second_stage() {
    let plan = plan(
        json!({}),
        &[
            account("a"),
            config_map("b, namespace: shop"),
            service("c"),
            namespace("shop"),
        ],
    );
    assert_eq!(
        stages(&plan),
        ["ServiceAccount Namespace ConfigMap Service"]
    );
}

#[test]
fn a_resource_waits_for_its_crd() {
    let plan = plan(
        json!({}),
        &[widget("sample"), widget_crd(""), config_map("settings")],
    );
    assert_eq!(
        stages(&plan),
        [
            "CustomResourceDefinition ConfigMap wait:CustomResourceDefinition",
            "Widget"
        ]
    );
    assert_eq!(
        plan.stages[0].waits[0].reason,
        "Widget `sample` needs the kind that this defines"
    );
}

#[test]
fn what_a_webhook_is_meant_to_see_waits_for_it() {
    let plan = plan(
        json!({}),
        &[config_map("settings"), guard("configmaps", "")],
    );
    assert_eq!(
        stages(&plan),
        [
            "Service Deployment ValidatingWebhookConfiguration wait:Deployment",
            "ConfigMap"
        ]
    );
}

#[test]
fn only_what_a_backend_needs_goes_ahead_of_its_webhook() {
    let backend = deployment("guard", "volumes: [{name: own, configMap: {name: own}}]");
    let plan = plan(
        json!({}),
        &[
            webhook("guard", "configmaps", ""),
            config_map("other"),
            config_map("own"),
            backend,
            service("guard"),
        ],
    );
    assert_eq!(
        stages(&plan),
        [
            "ConfigMap ValidatingWebhookConfiguration Deployment Service wait:Deployment",
            "ConfigMap"
        ]
    );
    assert_eq!(plan.stages[0].objects[0].name, "own");
}

#[test]
fn a_webhook_that_would_refuse_its_own_pods_comes_after_them() {
    let plan = plan(json!({}), &[guard("pods", "")]);
    assert_eq!(
        stages(&plan),
        [
            "Service Deployment wait:Deployment",
            "ValidatingWebhookConfiguration"
        ]
    );
}

#[test]
fn a_kind_that_an_operator_may_bring_goes_last() {
    let plan = plan(
        json!({}),
        &[
            object("other.example.com/v1", "Gadget", "a", ""),
            widget("b"),
            widget_crd(""),
        ],
    );
    assert_eq!(
        stages(&plan),
        [
            "CustomResourceDefinition wait:CustomResourceDefinition",
            "Widget Gadget"
        ]
    );
}

#[test]
fn what_no_order_saves_is_left_out_with_what_needs_it() {
    let plan = plan(
        json!({}),
        &[
            namespace("shop, labels: {a: 1}"),
            config_map("settings, namespace: shop"),
            account("runner"),
        ],
    );
    assert_eq!(stages(&plan), ["ServiceAccount"]);
    assert_eq!(plan.summary.refused, 2);
}

#[test]
fn an_object_too_large_for_kubectls_annotation_goes_server_side() {
    let large = object(
        "v1",
        "ConfigMap",
        "large",
        &format!("data: {{a: {}}}", "x".repeat(300_000)),
    );
    let plan = plan(json!({}), &[large]);
    assert_eq!((plan.stages[0].server_side, plan.summary.errors), (true, 0));
    assert!(script(&plan).ends_with("apply_server_side -f 01.yaml\n"));
}

#[test]
fn objects_keep_their_text_even_out_of_a_list() {
    let text = "# About the account\napiVersion: v1\nkind:   ServiceAccount # odd spacing\nmetadata: {name: a}\n---\n\
        apiVersion: v1\nkind: List\nitems:\n# About the item\n- apiVersion: v1\n  kind: ConfigMap\n  metadata:\n    name: b # kept\n";
    let plan = checker(json!({})).plan(&[File::new("input.yaml", text)]);
    let expected = "---\n# About the account\napiVersion: v1\nkind:   ServiceAccount # odd spacing\nmetadata: {name: a}\n---\n\
        # About the item\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: b # kept\n";
    assert_eq!(plan.stages[0].manifest, expected);
}

#[test]
fn the_script_gives_the_namespace_only_where_kubectl_takes_it() {
    let plan = plan(
        json!({ "namespace": "shop" }),
        &[config_map("a"), config_map("b, namespace: kube-system")],
    );
    assert!(
        script(&plan).ends_with("apply --namespace='shop' -f 01-01.yaml\napply -f 01-02.yaml\n"),
        "{}",
        script(&plan)
    );
    assert!(plan.files.iter().all(|file| Plan::wrote(&file.text)));
    assert!(!Plan::wrote("#!/bin/sh\necho mine\n"));
}

#[test]
fn every_value_arrives_unchanged() {
    let head = "apiVersion: v1, kind: ConfigMap, metadata: {name: a}";
    let item = "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: ConfigMap\n  metadata: {name: a}\n  data:\n";
    let json = |value: &str| {
        format!(
            r#"{{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{"name": "a"}}, "data": {{"a": "{value}"}}}}"#
        )
    };
    for (text, value) in [
        (
            format!("{item}    a: |+\n      x\n\n\n- {}\n", account("b")),
            "x\n\n\n",
        ),
        (format!("{item}    a: \"x\n  ---\n  y\"\n"), "x --- y"),
        (format!("{item}    a: |\n      x\n        \n"), "x\n  \n"),
        (
            format!(
                "kind: List\napiVersion: v1\nitems: [{}, {{{head}, data: {{a: *b}}}}]",
                account("&b b")
            ),
            "b",
        ),
        (json("it\u{80}\u{99}s \u{7f}"), "it\u{80}\u{99}s \u{7f}"),
        (json("a \u{2028} b\u{85}c"), "a \u{2028} b\u{85}c"),
        (json(r"\/ \ud83d\ude00"), "/ 😀"),
    ] {
        let plan = checker(json!({})).plan(&[File::new("input.yaml", text.as_str())]);
        let documents = serde_yaml::Deserializer::from_str(&plan.files[0].text);
        let mut objects = documents.map(|document| Value::deserialize(document).unwrap());
        let found = objects
            .find(|object| object["kind"] == "ConfigMap")
            .unwrap();
        assert_eq!(found["data"]["a"], value, "{text}");
    }
}

#[test]
fn whatever_is_left_out_is_named_even_if_its_finding_is_off() {
    let encrypted = object("v1", "Secret", "login", "sops: {mac: 'ENC[a]'}");
    let joined = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n".repeat(2);
    let plan = plan(
        json!({ "rules": { "file-encrypted": "off", "separator-missing": "off" } }),
        &[
            config_map("fine"),
            config_map("Not_Valid"),
            encrypted,
            "a: b: c".into(),
            joined,
        ],
    );
    let named: Vec<_> = plan.left_out.iter().map(|it| it.what.as_str()).collect();
    assert_eq!(
        named,
        ["ConfigMap Not_Valid", "Secret login", "text", "text"]
    );
    assert_eq!(script(&plan).matches("\nleft_out '").count(), 4);
}

#[test]
fn what_the_cluster_must_have_is_stated() {
    let objects = [widget("a"), config_map("b"), webhook("guard", "pods", "")];
    let rules = json!({ "crd-missing": "off" });
    assert_eq!(
        plan(json!({ "namespace": "shop", "rules": rules }), &objects).assumptions,
        [
            "the namespace `shop` exists",
            "the cluster has the CRD of `Widget` in `example.com`",
            "the backends of ValidatingWebhookConfiguration `guard` are running"
        ]
    );
    let installed = [file(&[namespace("shop"), widget_crd("")])];
    let provided = plan(
        json!({ "namespace": "shop", "installed": installed }),
        &objects[..2],
    );
    assert!(provided.assumptions.is_empty());
}

fn stock() -> Vec<String> {
    vec![
        namespace("shop"),
        account("default, namespace: shop"),
        account("runner, namespace: shop"),
        pod("job, namespace: shop", "serviceAccountName: runner", ""),
        pod("plain, namespace: shop", "", ""),
        config_map("settings, namespace: shop"),
        config_map("own"),
        widget_crd(""),
        widget("first"),
        widget("second, namespace: shop"),
        service("guard"),
        deployment("guard", "volumes: [{name: own, configMap: {name: own}}]"),
        webhook("guard", "*", ""),
        service("gate"),
        deployment("gate", ""),
        webhook("gate", "widgets", ""),
        service("door"),
        deployment("door", ""),
        webhook("door", "deployments", ""),
    ]
}

/// Applies the stages one by one. What came before is installed, but for workloads and CRDs that nothing waited for,
/// which are sent again so that they count as not ready.
fn errors_in_simulation(plan: &Plan) -> Vec<String> {
    let (mut installed, mut unready, mut errors) =
        (Vec::new(), Vec::<(String, String)>::new(), Vec::new());
    for stage in &plan.stages {
        let texts = stage.manifest.split("---\n").skip(1).map(str::to_owned);
        unready.extend(
            stage
                .objects
                .iter()
                .map(|object| format!("{}/{}", object.kind, object.name))
                .zip(texts),
        );
        let input: Vec<_> = unready.iter().map(|(_, text)| text).collect();
        let report = checker(json!({ "fresh": true, "installed": [file(&installed)] }))
            .check(&[file(&input)]);
        errors.extend(
            report
                .diagnostics
                .into_iter()
                .filter(|found| found.severity == Severity::Error)
                .map(|error| error.message),
        );
        let waits: Vec<_> = stage
            .waits
            .iter()
            .map(|wait| format!("{}/{}", wait.kind, wait.name))
            .collect();
        installed.extend(
            unready
                .extract_if(.., |(key, _)| waits.contains(key))
                .map(|(_, text)| text),
        );
    }
    errors
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_shuffled_bundle_is_planned_whole_and_passes_the_simulation(objects in Just(stock()).prop_shuffle()) {
        let plan = plan(json!({ "fresh": true }), &objects);
        prop_assert_eq!(plan.summary.errors, 0, "{:?}", outline(&plan.diagnostics));
        let manifests: String = plan.stages.iter().map(|stage| stage.manifest.as_str()).collect();
        let mut planned: Vec<_> = manifests.lines().filter(|line| *line != "---").collect();
        let mut given = objects.clone();
        planned.sort_unstable();
        given.sort_unstable();
        prop_assert_eq!(planned, given);
        prop_assert_eq!(errors_in_simulation(&plan), Vec::<String>::new());
    }
}
