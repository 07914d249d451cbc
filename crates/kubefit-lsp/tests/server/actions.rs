use serde_json::{Value, json};

use crate::editor::Editor;
use crate::*;

const AUTOSCALER: &str = "apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  maxReplicas: 3
  scaleTargetRef: {apiVersion: apps/v1beta2, kind: Deployment, name: web}
";

fn actions(editor: &mut Editor, name: &str, before: &str, only: Value) -> Vec<Value> {
    let params = json!({ "context": { "diagnostics": [], "only": only } });
    serde_json::from_value(editor.ask_at("codeAction", name, before, params)).unwrap()
}

#[test]
fn a_quick_fix_mends_one_finding_and_fix_all_every_safe_one() {
    let guess = "apiVersion: admissionregistration.k8s.io/v1beta1\nkind: ValidatingWebhookConfiguration\n\
                 metadata: {name: a}\nwebhooks:\n- name: a.example.com\n  clientConfig: {url: 'https://example.com'}\n";
    let text = [OLD_BUDGET, &OLD_BUDGET.replace("web", "other"), guess]
        .join("---\n")
        .replace('\n', "\r\n");
    let mut editor = Editor::new(&[("a.yaml", &text)]);
    editor.open("a.yaml");
    editor.wait();
    let fix = actions(&mut editor, "a.yaml", "policy", json!(["quickfix"])).remove(0);
    assert_eq!(
        editor.edited("a.yaml", &fix["edit"]),
        text.replacen("policy/v1beta1", "policy/v1", 1)
    );
    let all = actions(&mut editor, "a.yaml", "spec", json!(["source.fixAll"])).remove(0);
    assert_eq!(
        editor.edited("a.yaml", &all["edit"]),
        text.replace("policy/v1beta1", "policy/v1")
    );
    assert!(actions(&mut editor, "a.yaml", "spec", Value::Null).is_empty());
    let guess = actions(&mut editor, "a.yaml", "admission", Value::Null).remove(0);
    assert!(
        guess["title"].as_str().unwrap().starts_with("Unsafe: ") && guess["isPreferred"] == false
    );
}

#[test]
fn a_migration_takes_references_in_other_files_along() {
    let old = DEPLOYMENT.replace("apps/v1", "apps/v1beta2");
    let padding = format!("{NAMESPACE}#{}\n", "-".repeat(300_000));
    // In a large bundle the reviewer proves the fix, once it is chosen.
    for (other, is_large) in [(NAMESPACE, false), (&padding, true)] {
        let mut editor =
            Editor::new(&[("a.yaml", &old), ("b.yaml", AUTOSCALER), ("c.yaml", other)]);
        editor.open("a.yaml");
        editor.wait();
        let mut fix = actions(&mut editor, "a.yaml", "apps", Value::Null).remove(0);
        if is_large {
            editor.ask("workspace/executeCommand", fix["command"].clone());
            editor.wait();
            fix = editor.last("workspace/applyEdit", "");
        }
        assert_eq!(editor.edited("a.yaml", &fix["edit"]), DEPLOYMENT);
        assert_eq!(
            editor.edited("b.yaml", &fix["edit"]),
            AUTOSCALER.replace("v1beta2", "v1")
        );
    }
}

#[test]
fn a_fix_is_not_applied_to_text_that_has_changed() {
    let mut editor = Editor::new(&[
        ("kustomization.yaml", "resources: [a.yaml]"),
        ("a.yaml", OLD_BUDGET),
    ]);
    editor.open("a.yaml");
    editor.wait();
    let fix = actions(&mut editor, "a.yaml", "policy", Value::Null).remove(0);
    editor.ask("workspace/executeCommand", fix["command"].clone());
    editor.change("a.yaml", &format!("# More.\n{OLD_BUDGET}"));
    editor.wait();
    assert_eq!(editor.last("workspace/applyEdit", ""), Value::Null);
    assert!(
        editor.last("window/showMessage", "")["message"]
            .to_string()
            .contains("changed meanwhile")
    );
}

#[test]
fn a_comment_silences_a_finding_and_changes_no_value() {
    let text =
        format!("{DEPLOYMENT}        imagePullPolicy: >-\n          Some\n          times\n");
    let mut editor = Editor::new(&[]);
    editor.open_with("a.yaml", &text);
    assert_eq!(editor.findings("a.yaml"), "value-unsupported:15");
    let silence = actions(&mut editor, "a.yaml", "imagePull", Value::Null).remove(0);
    let silenced = editor.edited("a.yaml", &silence["edit"]);
    assert_eq!(
        silenced,
        text.replace(
            "imagePull",
            "# kubefit-ignore: value-unsupported\n        imagePull"
        )
    );
    editor.change("a.yaml", &silenced);
    assert_eq!(editor.findings("a.yaml"), "");

    editor.open_with(
        "a.json",
        r#"{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "A"}}"#,
    );
    let titles = actions(&mut editor, "a.json", "name", Value::Null)
        .into_iter()
        .map(|it| it["title"].to_string());
    assert_eq!(
        (
            editor.findings("a.json").as_str(),
            titles.filter(|it| it.contains("Silence")).count()
        ),
        ("name-invalid:1", 0)
    );
}
