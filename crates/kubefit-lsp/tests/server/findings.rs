use serde_json::{Value, json};

use crate::editor::{Editor, uri};
use crate::*;

const PATCH: &str =
    "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 2\n";
const OVERLAY: [(&str, &str); 3] = [
    (
        "app/kustomization.yaml",
        "resources: [web.yaml]\npatches: [{path: more.yaml}]\n",
    ),
    ("app/web.yaml", DEPLOYMENT),
    ("app/more.yaml", PATCH),
];

#[test]
fn each_keystroke_is_checked_before_any_review() {
    let mut editor = Editor::new(&[]);
    editor.open_with(
        "a.yaml",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 😀}, oops: 1}",
    );
    let [finding] = &editor.diagnostics("a.yaml")[..] else {
        panic!()
    };
    assert_eq!(
        (&finding["code"], &finding["range"]["start"]["character"]),
        (&json!("field-unknown"), &json!(70))
    );

    let range =
        json!({ "start": { "line": 0, "character": 68 }, "end": { "line": 0, "character": 77 } });
    let document = json!({ "uri": uri("a.yaml"), "version": 1 });
    editor.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": "" }] }),
    );
    assert_eq!(editor.findings("a.yaml"), "");
    editor.change("a.yaml", OLD_BUDGET);
    editor.wait();
    assert_eq!(editor.findings("a.yaml"), "api-removed:1");
    editor.close("a.yaml");
    editor.wait();
    assert_eq!(editor.findings("a.yaml"), "");
}

#[test]
fn order_between_files_counts_unsaved_text() {
    let mut editor = Editor::new(&[("a.yaml", SETTINGS), ("b.yaml", NAMESPACE)]);
    editor.wait();
    assert_eq!(editor.findings("a.yaml"), "namespace-too-late:5");
    assert_eq!(
        editor.diagnostics("a.yaml")[0]["relatedInformation"][0]["location"]["uri"],
        uri("b.yaml")
    );

    editor.open("a.yaml");
    editor.change("a.yaml", &format!("# More.\n{SETTINGS}"));
    editor.change("a.yaml", &format!("# More.\n{SETTINGS}oops: 1\n"));
    assert_eq!(
        editor.findings("a.yaml"),
        "namespace-too-late:6 field-unknown:9"
    );
    editor.change("a.yaml", SETTINGS);
    editor.open_with("0.yaml", NAMESPACE);
    editor.wait();
    assert_eq!(editor.findings("a.yaml"), "");
    editor.close("0.yaml");
    editor.wait();
    assert_eq!(editor.findings("a.yaml"), "namespace-too-late:5");
}

#[test]
fn a_patch_is_a_partial_object_from_the_start() {
    let mut editor = Editor::new(&OVERLAY);
    editor.open("app/more.yaml");
    for _ in 0..2 {
        editor.change("app/more.yaml", &PATCH.replace("replicas", "replcas"));
        assert_eq!(editor.findings("app/more.yaml"), "field-unknown:6");
        editor.wait();
        assert_eq!(editor.findings("app/more.yaml"), "field-unknown:6");
        editor.change("app/more.yaml", PATCH);
        assert_eq!(editor.findings("app/more.yaml"), "");
    }
}

#[test]
fn no_program_runs_without_trust() {
    let files = [&OVERLAY[..], &[("chart/Chart.yaml", "name: a")]].concat();
    for trusted in [
        Value::Null,
        json!(false),
        json!("yes"),
        json!(["/other", "/w/app", ".", ""]),
    ] {
        let mut editor = Editor::with(&files, trusted);
        editor.open("app/web.yaml");
        editor.save("app/web.yaml");
        editor.wait();
        assert_eq!(*editor.disk.runs.lock().unwrap(), [""; 0]);
        let note = &editor.diagnostics("app/kustomization.yaml")[0];
        assert!(
            note["message"].as_str().unwrap().contains("`trusted`"),
            "{note}"
        );
    }
}

#[test]
fn programs_run_after_a_save_and_only_for_what_has_changed() {
    for trusted in [json!(true), json!(["/w"])] {
        let mut editor = Editor::with(
            &[&OVERLAY[..], &[("plain/a.yaml", NAMESPACE)]].concat(),
            trusted,
        );
        let runs = |editor: &mut Editor| {
            editor.wait();
            std::mem::take(&mut *editor.disk.runs.lock().unwrap()).len()
        };
        assert!(runs(&mut editor) > 0);
        for name in ["app/more.yaml", "plain/a.yaml"] {
            editor.open(name);
            editor.change(name, &PATCH.replace('2', "3"));
        }
        assert_eq!(runs(&mut editor), 0);
        editor.save("app/more.yaml");
        assert_eq!(runs(&mut editor), 1);
        editor.save("plain/a.yaml");
        assert_eq!(runs(&mut editor), 0);
    }
}

#[test]
fn crds_come_from_the_workspace_and_follow_their_files() {
    let mut editor = Editor::new(&[
        ("crds/all.yaml", &format!("{NAMESPACE}---\n{DEFINITION}")),
        ("a.yaml", WIDGET),
    ]);
    editor.open("a.yaml");
    editor.wait();
    editor.change("a.yaml", &WIDGET.replace("size: 1", "size: a"));
    assert_eq!(editor.findings("a.yaml"), "value-wrong-type:5");
    editor.wait();
    editor.write("crds/all.yaml", &DEFINITION.replace("integer", "string"));
    editor.wait();
    assert_eq!(editor.findings("a.yaml"), "");
    editor.remove("crds/all.yaml");
    editor.wait();
    assert_eq!(editor.findings("a.yaml"), "crd-missing:2");
}

#[test]
fn a_keystroke_reads_no_file_and_opening_only_the_crds_in_use() {
    let other = DEFINITION.replace("idget", "hatsit");
    let mut editor = Editor::new(&[
        ("crds/a.yaml", DEFINITION),
        ("crds/b.yaml", &other),
        ("a.yaml", WIDGET),
    ]);
    editor.wait();
    let reads = |editor: &Editor| std::mem::take(&mut *editor.disk.reads.lock().unwrap());
    reads(&editor);
    editor.open("a.yaml");
    let read = reads(&editor);
    assert!(
        read.contains(&"/w/crds/a.yaml".to_owned()) && !read.contains(&"/w/crds/b.yaml".to_owned())
    );
    editor.change("a.yaml", &WIDGET.replace("size", "sise"));
    assert_eq!(
        (editor.findings("a.yaml").as_str(), reads(&editor)),
        ("field-unknown:5", vec![])
    );
}

#[test]
fn the_config_file_is_read_when_it_appears_changes_or_goes() {
    let mut editor = Editor::new(&[]);
    editor.open_with("deep/a.yaml", OLD_BUDGET);
    editor.write(".kubefit.yaml", "kubernetes: 1.20");
    editor.wait();
    assert_eq!(editor.findings("deep/a.yaml"), "");
    let status =
        json!({ "uri": uri("deep/a.yaml"), "kubernetes": "1.20", "config": "/w/.kubefit.yaml" });
    assert_eq!(editor.last("kubefit/status", "deep/a.yaml"), status);

    editor.write(".kubefit.yaml", "fresh: true\nkubernets: 1.20");
    editor.wait();
    assert_eq!(editor.findings(".kubefit.yaml"), "config:2");
    let notice = editor.diagnostics("deep/a.yaml")[0]["message"].to_string();
    assert!(notice.contains("was not checked") && notice.contains("did you mean `kubernetes`"));
    assert_eq!(
        editor
            .last("kubefit/status", "deep/a.yaml")
            .get("kubernetes"),
        None
    );
    editor.remove(".kubefit.yaml");
    editor.wait();
    assert_eq!(
        [
            editor.findings(".kubefit.yaml"),
            editor.findings("deep/a.yaml")
        ],
        ["", "api-removed:1"]
    );
}

#[test]
fn what_is_installed_counts_and_is_read_again() {
    let changed = DEPLOYMENT.replace("app: web", "app: other");
    let mut editor = Editor::new(&[
        (".kubefit.yaml", "installed: [live]"),
        ("live/a.yaml", &changed),
        ("app/a.yaml", DEPLOYMENT),
    ]);
    editor.open("app/a.yaml");
    editor.wait();
    assert_eq!(editor.findings("app/a.yaml"), "field-immutable:7");
    editor.write("live/a.yaml", DEPLOYMENT);
    editor.wait();
    assert_eq!(editor.findings("app/a.yaml"), "");
}

#[test]
fn it_says_nothing_on_what_is_no_manifest() {
    let template = format!("{OLD_BUDGET}{{{{- if .Values.more }}}}\n");
    let plain = [
        (".kubefit.yaml", "skipPaths: [old]"),
        ("empty.yaml", ""),
        ("workflow.yaml", "on: push\njobs: ["),
        ("values.yaml", "kind: Deployment\nreplicaCount: 1\n"),
        ("package.json", "{\n  \"name\": \"a\"\n}"),
        ("template.yaml", &template),
        ("old/a.yaml", OLD_BUDGET),
    ];
    let in_chart = [
        ("chart/Chart.yaml", "name: a"),
        ("chart/templates/a.yaml", OLD_BUDGET),
    ];
    for files in [plain.to_vec(), [&plain[..], &in_chart].concat()] {
        let mut editor = Editor::with(&files, Value::Null);
        for (name, _) in files.iter().filter(|(name, _)| *name != "chart/Chart.yaml") {
            editor.open(name);
            assert_eq!(editor.findings(name), "", "{name}");
            editor.wait();
            assert_eq!(editor.findings(name), "", "{name}");
        }
    }
}

#[test]
fn workspace_folders_come_and_go() {
    let mut editor = Editor::new(&[]);
    editor
        .disk
        .files
        .lock()
        .unwrap()
        .insert("/more/a.yaml".to_owned(), OLD_BUDGET.to_owned());
    let folders = json!([{ "uri": "file:///more", "name": "more" }]);
    for (added, removed, count) in [(&folders, &json!([]), 1), (&json!([]), &folders, 0)] {
        editor.notify(
            "workspace/didChangeWorkspaceFolders",
            json!({ "event": { "added": added, "removed": removed } }),
        );
        editor.wait();
        let published = editor.last("textDocument/publishDiagnostics", "");
        assert_eq!(
            (
                &published["uri"],
                published["diagnostics"].as_array().unwrap().len()
            ),
            (&json!("file:///more/a.yaml"), count)
        );
    }
}

#[test]
fn bad_requests_get_errors_and_the_exit_code_tells_of_a_shutdown() {
    let mut editor = Editor::new(&[]);
    assert_eq!(editor.ask("nothing", Value::Null)["code"], -32601);
    assert_eq!(editor.ask("textDocument/hover", json!([1]))["code"], -32602);
    editor.notify("exit", Value::Null);
    editor.ask("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    let codes: Vec<_> = editor
        .messages
        .iter()
        .filter_map(|it| it["exit"].as_u64())
        .collect();
    assert_eq!(codes, [1, 0]);
}
