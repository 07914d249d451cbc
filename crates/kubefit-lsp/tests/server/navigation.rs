use serde_json::{Value, json};

use crate::editor::Editor;
use crate::*;

const USES: &str = "        ports: [{name: http, containerPort: 80}]
        volumeMounts: [{name: data, mountPath: /a}]
        envFrom: [{secretRef: {name: made}}]
        env:
        - name: LEVEL
          valueFrom: {configMapKeyRef: {name: settings, key: level}}
      volumes:
      - {name: data, configMap: {name: settings}}
";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  selector: {app: web}\n  ports: [{port: 80, targetPort: http}]\n";
const KUSTOMIZATION: &str = "resources: [../base, widget.yaml]\nsecretGenerator:\n- name: made\n";

fn editor() -> Editor {
    let mut editor = Editor::new(&[
        (
            "base/kustomization.yaml",
            "resources: [web.yaml, service.yaml, settings.yaml]",
        ),
        ("base/web.yaml", &format!("{DEPLOYMENT}{USES}")),
        ("base/service.yaml", SERVICE),
        ("base/settings.yaml", SETTINGS),
        ("prod/kustomization.yaml", KUSTOMIZATION),
        ("prod/widget.yaml", WIDGET),
        ("other/settings.yaml", SETTINGS),
        ("crds/widget.yaml", DEFINITION),
    ]);
    editor.wait();
    editor
}

/// Each place as `NAME:LINE`.
fn places(editor: &mut Editor, method: &str, name: &str, before: &str) -> String {
    editor.open(name);
    let found = editor.ask_at(
        method,
        name,
        before,
        json!({ "context": { "includeDeclaration": false } }),
    );
    let describe = |it: &Value| {
        let name = it["uri"].as_str().unwrap().trim_start_matches("file:///w/");
        format!(
            "{name}:{}",
            it["range"]["start"]["line"].as_u64().unwrap() + 1
        )
    };
    found
        .as_array()
        .into_iter()
        .flatten()
        .map(describe)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn definitions_follow_names_selectors_kinds_and_paths() {
    let mut editor = editor();
    for (name, before, expected) in [
        ("base/web.yaml", "name: sett", "base/settings.yaml:4"),
        ("base/web.yaml", "key: lev", "base/settings.yaml:7"),
        ("base/web.yaml", "name: da", "base/web.yaml:22"),
        ("base/web.yaml", "name: mad", "prod/kustomization.yaml:3"),
        ("base/web.yaml", "image: ng", ""),
        ("base/service.yaml", "app: w", "base/web.yaml:10"),
        ("base/service.yaml", "targetPort: h", "base/web.yaml:15"),
        ("prod/widget.yaml", "kind: Wi", "crds/widget.yaml:4"),
        (
            "prod/kustomization.yaml",
            "../ba",
            "base/kustomization.yaml:1",
        ),
        ("prod/kustomization.yaml", "widg", "prod/widget.yaml:1"),
    ] {
        assert_eq!(
            places(&mut editor, "definition", name, before),
            expected,
            "{before}"
        );
    }
}

#[test]
fn references_go_the_other_way() {
    let mut editor = editor();
    for (name, before, expected) in [
        (
            "base/settings.yaml",
            "name: sett",
            "base/web.yaml:20 base/web.yaml:22",
        ),
        ("base/settings.yaml", "lev", "base/web.yaml:20"),
        (
            "base/web.yaml",
            "name: sett",
            "base/web.yaml:20 base/web.yaml:22",
        ),
        (
            "base/web.yaml",
            "labels: {a",
            "base/web.yaml:7 base/service.yaml:5",
        ),
        ("base/web.yaml", "- {name: da", "base/web.yaml:16"),
        ("crds/widget.yaml", "kind: Wi", "prod/widget.yaml:2"),
        ("other/settings.yaml", "name: sett", ""),
    ] {
        assert_eq!(
            places(&mut editor, "references", name, before),
            expected,
            "{before}"
        );
    }
}

#[test]
fn the_outline_has_objects_and_containers_even_in_broken_text() {
    let mut editor = Editor::new(&[]);
    editor.open_with("a.yaml", &format!("{DEPLOYMENT}  half\n---\n{NAMESPACE}"));
    let outline = editor.ask_at("documentSymbol", "a.yaml", "", json!({}));
    let names =
        ["/0/name", "/0/children/0/name", "/1/name"].map(|it| outline.pointer(it).unwrap().clone());
    assert_eq!(names, ["Deployment web", "main", "Namespace shop"]);
    assert_eq!(outline[1]["range"]["start"]["line"], 16);
}
