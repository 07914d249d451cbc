use serde_json::{Value, json};

use crate::editor::Editor;
use crate::*;

fn offer(editor: &mut Editor, text: &str, label: &str) -> Value {
    editor.open_with("app/new.yaml", text);
    editor.wait();
    let offers = editor.ask_at("completion", "app/new.yaml", text, json!({}));
    let mut offers = offers.as_array().unwrap().iter();
    offers.find(|it| it["label"] == label).expect(label).clone()
}

#[test]
fn completion_knows_the_workspace() {
    let schema = r#"{"description": "Gadget is one.", "type": "object", "properties": {"hue": {"type": "string"}}}"#;
    let mut editor = Editor::new(&[
        (".kubefit.yaml", "schemas: schemas"),
        ("schemas/example.org/gadget_v1.json", schema),
        (
            "crds/a.yaml",
            &format!("{DEFINITION}        required: [size]\n"),
        ),
        ("app/settings.yaml", SETTINGS),
    ]);
    for (text, label, expected) in [
        (
            "Wi",
            "Widget",
            "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: $1\nsize: $2",
        ),
        (
            "apiVersion: example.com/v1\nkind: Widget\ns",
            "size",
            "size: ",
        ),
        ("apiVersion: example.org/v1\nkind: Gadget\n", "hue", "hue: "),
        (
            &format!("{DEPLOYMENT}        volumeM"),
            "volumeMounts",
            "volumeMounts:\n- name: $1\n  mountPath: $2",
        ),
        (
            &format!("{DEPLOYMENT}        envFrom:\n        - configMapRef: {{name: "),
            "settings",
            "settings",
        ),
    ] {
        assert_eq!(
            offer(&mut editor, text, label)["textEdit"]["newText"],
            expected
        );
    }
    let job = offer(&mut editor, "apiVersion: v1\nkind: J", "Job");
    assert_eq!(
        job["additionalTextEdits"][0]["newText"],
        "apiVersion: batch/v1"
    );
}

#[test]
fn hover_has_the_description_in_a_crd_of_the_workspace() {
    let mut editor = Editor::new(&[("crds/a.yaml", DEFINITION), ("a.yaml", WIDGET)]);
    editor.open("a.yaml");
    editor.wait();
    let hover = editor.ask_at("hover", "a.yaml", "siz", json!({}));
    assert!(
        hover["contents"]["value"]
            .to_string()
            .contains("How large it is.")
    );
}

#[test]
fn it_answers_on_every_half_typed_text() {
    let text = format!("{OLD_BUDGET}  a: &b [\"😀\", {{c: *b}}]\r\n---\n{WIDGET}");
    let mut editor = Editor::new(&[]);
    editor.open_with("a.yaml", "");
    for (end, _) in text.char_indices() {
        editor.change("a.yaml", &text[..end]);
        for method in [
            "hover",
            "codeAction",
            "definition",
            "references",
            "documentSymbol",
        ] {
            let context = json!({ "context": { "diagnostics": [], "includeDeclaration": true } });
            assert_eq!(
                editor
                    .ask_at(method, "a.yaml", &text[..end], context)
                    .get("code"),
                None
            );
        }
    }
}
