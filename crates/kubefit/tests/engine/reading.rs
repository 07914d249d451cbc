//! Files and options that must not pass in silence, and advice that could do harm.

use kubefit::{Checker, File, Options};
use serde_json::{Value, json};

use crate::samples::*;

fn rules(options: Value, files: &[File]) -> Vec<String> {
    let found = checker(options).check(files).diagnostics;
    found.into_iter().map(|found| found.rule).collect()
}

#[test]
fn a_name_excuses_no_broken_manifest() {
    let beside_a_manifest = |name: &str, text: &str| {
        rules(
            json!({}),
            &[File::new(name, text), file(&[config_map("a")])],
        )
    };
    for text in [
        "apiVersion: apps/v1\nkind: Deployment\n metadata:\n  name: a\n",
        "  apiVersion: v1\nkind: Pod\n",
        "apiVersion: apps/v1\nspec: {}\n",
        "apiversion: v1\nKind: Pod\n",
        r#"{"apiVersion": "v1", "kind": "Pod""#,
    ] {
        let expected = beside_a_manifest("app.yaml", text);
        assert_ne!(expected, ["file-not-manifest"]);
        for name in ["values-api.yaml", "kustomization.yaml", "Chart.yaml"] {
            assert_eq!(beside_a_manifest(name, text), expected, "{name}: {text}");
        }
    }
    let values = "image: {{ .x }}\nextra:\n- apiVersion: v1\n  kind: Pod\n";
    assert_eq!(
        beside_a_manifest("values.yaml", values),
        ["file-not-manifest"]
    );
}

#[test]
fn carriage_returns_are_named_and_repaired() {
    let text = format!(
        "# Two objects\n{}\n---\n{}\n",
        config_map("a"),
        config_map("b")
    );
    let files = [File::new("old-mac.yaml", text.replace('\n', "\r"))];
    let found = checker(json!({})).check(&files).diagnostics;
    let lines: Vec<_> = found
        .iter()
        .map(|it| (it.rule.as_str(), it.range.start.line))
        .collect();
    assert_eq!(lines, [("line-ends-unusual", 1), ("text-skipped", 4)]);
    assert_eq!(*checker(json!({})).fix(&files, false).files[0].text, text);
}

#[test]
fn an_impossible_namespace_is_refused() {
    let with = |name: &str| {
        Checker::new(Options {
            namespace: Some(name.to_owned()),
            ..Options::default()
        })
    };
    assert!(with("My_NS").is_err() && with(&"a".repeat(64)).is_err());
    assert!(with("shop").is_ok() && with("").is_ok());
}

#[test]
fn the_chosen_namespace_is_missing_if_the_installed_ones_lack_it() {
    let with_installed = |name| {
        let options = json!({ "namespace": "shop", "installed": [file(&[namespace(name)])] });
        rules(options, &[file(&[config_map("a")])])
    };
    assert_eq!(with_installed("kube-system"), ["namespace-missing"]);
    assert!(with_installed("cert-manager").is_empty());
}

#[test]
fn an_installed_crd_needs_a_schema_unless_it_keeps_unknown_fields() {
    let with_crd = |version: &str, spec: &str| {
        let spec = format!(
            "spec: {{group: example.com, names: {{kind: Widget, plural: widgets}}, \
             versions: [{{name: v1, served: true, storage: true, {version}}}], {spec}}}"
        );
        let crd = object(
            "apiextensions.k8s.io/v1",
            "CustomResourceDefinition",
            "widgets.example.com",
            &spec,
        );
        rules(
            json!({ "installed": [file(&[crd])] }),
            &[file(&[widget("a")])],
        )
    };
    for version in ["", "schema: x", "schema: {openAPIV3Schema: {}}"] {
        assert_eq!(with_crd(version, ""), ["crd-schema-unreadable"]);
    }
    assert!(with_crd("", "preserveUnknownFields: true").is_empty());
}

#[test]
fn advice_to_delete_says_what_is_lost() {
    let help = |old: String, from: &str, to: &str| {
        let new = old.replace(from, to);
        let report = checker(json!({ "installed": [file(&[old])] })).check(&[file(&[new])]);
        report.diagnostics[0].help.clone().unwrap()
    };
    let spec = "spec: {storageClassName: slow, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
    let claim = object("v1", "PersistentVolumeClaim", "a", spec);
    assert!(help(claim, "slow", "fast").contains("all data on it"));
    assert!(help(widget_crd(""), "Namespaced", "Cluster").contains("all of its resources"));
}
