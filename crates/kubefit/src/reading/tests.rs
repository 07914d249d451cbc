use kubefit_api::{Release, Releases};
use kubefit_model::{Applier, Bundle, File, FileId, Target};

use super::read;
use crate::Options;

const FIRST: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: first}\n";
const SECOND: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: second}\n";

struct Reading {
    files: Vec<File>,
    bundle: Bundle,
    alike: Releases,
}

impl Reading {
    fn with(options: Options, files: &[(&str, &str)]) -> Self {
        let settings = options.settings().unwrap();
        let target = Target::new(&settings, settings.release);
        let files: Vec<_> = files
            .iter()
            .map(|(name, text)| File::new(*name, *text))
            .collect();
        let bundle = read(&files, FileId::Input, &target);
        Self {
            files,
            bundle,
            alike: target.alike(),
        }
    }

    fn of_files(files: &[(&str, &str)]) -> Self {
        Self::with(Options::default(), files)
    }

    fn of(text: &str) -> Self {
        Self::of_files(&[("a.yaml", text)])
    }

    fn on(release: &str, text: &str) -> Self {
        Self::with(
            Options {
                kubernetes: Some(release.to_owned()),
                ..Options::default()
            },
            &[("a.yaml", text)],
        )
    }

    fn objects(&self) -> Vec<String> {
        self.bundle
            .objects
            .iter()
            .map(|object| format!("{}/{}", object.kind(), object.name()))
            .collect()
    }

    /// Each as its severity, its rule, the text that it points at, and its object and path if it has them.
    fn findings(&self) -> Vec<String> {
        let describe = |finding: &kubefit_model::Finding| {
            let FileId::Input(file) = finding.place.file else {
                unreachable!()
            };
            let text = &self.files[file].text[finding.place.span.range()];
            let object = finding
                .object
                .map(|index| format!(" in {}", self.bundle.objects[index].name()));
            let path = finding.path.as_ref().map(|path| format!(" at {path}"));
            let (object, path) = (object.unwrap_or_default(), path.unwrap_or_default());
            format!(
                "{:?} {} `{text}`{object}{path}",
                finding.severity, finding.rule.name
            )
        };
        self.bundle.findings.iter().map(describe).collect()
    }

    fn message(&self, index: usize) -> &str {
        &self.bundle.findings[index].message
    }
}

#[test]
fn a_broken_document_hides_no_other_and_says_what_it_costs() {
    let reading = Reading::of(&format!(
        "{FIRST}---\na: b: c\n---\n{SECOND}---\nd: @\n---\n{FIRST}"
    ));
    assert_eq!(
        reading.objects(),
        ["ConfigMap/first", "ConfigMap/second", "ConfigMap/first"]
    );
    assert_eq!(
        reading.findings(),
        ["Error syntax-invalid `:`", "Error syntax-invalid `@`"]
    );
    assert!(reading.message(0).ends_with("skips the rest of the file"));
    assert!(!reading.message(1).contains("skips"));
    assert!(
        !Reading::of(&format!("{FIRST}---\na: b: c\n---\n"))
            .message(0)
            .contains("skips")
    );
}

#[test]
fn a_document_must_say_what_it_is() {
    for (text, culprit, message) in [
        (
            "apiVersion: v1\nmetadata: {}",
            "apiVersion",
            "this document has no `kind`",
        ),
        (
            "apiversion: v1\nkind: Pod",
            "apiversion",
            "this document has no `apiVersion`",
        ),
        (
            "data: {}",
            "data",
            "this document has no `apiVersion` and no `kind`",
        ),
        (
            "apiVersion: 1\nkind: Pod",
            "apiVersion",
            "`apiVersion` is a number",
        ),
        ("apiVersion: v1\nkind:", "kind", "`kind` is empty"),
        (
            "apiVersion: a/b/c\nkind: Pod",
            "a/b/c",
            "`apiVersion` has more than one `/`",
        ),
        ("- a\n- b", "- a", "this document is a list, not an object"),
        ("done", "done", "this document is plain text, not an object"),
    ] {
        let reading = Reading::of(&format!("{FIRST}---\n{text}"));
        assert_eq!(
            reading.findings(),
            [format!("Error document-not-object `{culprit}`")]
        );
        assert_eq!(reading.message(0), message);
    }
}

#[test]
fn lists_give_their_items() {
    let item = "{apiVersion: v1, kind: Secret, metadata: {name: a}}";
    let list = |kind, items| {
        Reading::of(&format!(
            "{FIRST}---\napiVersion: v1\nkind: {kind}\nitems: {items}"
        ))
    };

    let typed = list(
        "ConfigMapList",
        format!("[{item}, {{metadata: {{name: b}}}}]"),
    );
    assert_eq!(
        typed.objects(),
        ["ConfigMap/first", "Secret/a", "ConfigMap/b"]
    );
    assert!(typed.findings().is_empty() && typed.bundle.objects[2].is("", "ConfigMap"));

    assert_eq!(
        list("List", "[{metadata: {}}]".into()).findings(),
        ["Error document-not-object `metadata`"]
    );
    assert_eq!(
        list("List", "".into()).findings(),
        ["Error list-invalid `items`"]
    );
    let nested = format!("[{{apiVersion: v1, kind: List, items: [{item}]}}]");
    assert_eq!(
        list("List", nested).findings(),
        ["Error list-invalid `items`"]
    );
    assert_eq!(
        Reading::of("apiVersion: a.io/v1\nkind: AccessList").objects(),
        ["AccessList/"]
    );
}

#[test]
fn any_object_with_items_is_taken_for_a_list() {
    let text = format!("{FIRST}---\n{SECOND}items: []");
    assert_eq!(Reading::of(&text).objects(), ["ConfigMap/first"]);
    assert_eq!(
        Reading::of(&text).findings(),
        ["Warning list-invalid `items`"]
    );
    assert_eq!(
        Reading::on("1.21", &text).findings(),
        ["Error list-invalid `items`"]
    );
}

#[test]
fn an_apply_needs_an_object() {
    for text in [
        "",
        "# nothing\n---\n",
        "apiVersion: v1\nkind: List\nitems: []",
    ] {
        assert_eq!(Reading::of(text).findings(), ["Error objects-missing ``"]);
    }
    let files = [("a.yaml", ""), ("b.yaml", FIRST)];
    assert!(Reading::of_files(&files).findings().is_empty());
    let each_file = Options {
        each_file: true,
        ..Options::default()
    };
    assert_eq!(
        Reading::with(each_file, &files).findings(),
        ["Error objects-missing ``"]
    );
    let helm = Options {
        applier: Applier::Helm3,
        ..Options::default()
    };
    assert_eq!(
        Reading::with(helm, &files[..1]).findings(),
        ["Warning objects-missing ``"]
    );
}

#[test]
fn files_for_other_tools_get_one_note() {
    for (name, text, what) in [
        (
            "k.yaml",
            "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization",
            "kustomization",
        ),
        ("k.yaml", "resources: [a.yaml]", "kustomization"),
        (
            "chart/values-prod.yaml",
            "kind: DaemonSet\nimage: a",
            "values",
        ),
        ("values.yaml", "image: {{ .Env.IMAGE }}", "values"),
        (
            "c.yaml",
            "apiVersion: v2\nname: a\nversion: 1.0.0",
            "description",
        ),
        ("ci.yaml", "on: push\njobs: {}", "workflow"),
        ("c.yaml", "services: {web: {image: a}}", "Compose"),
        (
            "c.yaml",
            "apiVersion: kubeadm.k8s.io/v1beta3\nkind: A\n---\napiVersion: audit.k8s.io/v1\nkind: B",
            "configuration",
        ),
        ("p.json", "[{\"op\": \"remove\"}]", "patch"),
        ("package.json", "{\"name\": \"a\"}", "without"),
    ] {
        let among_others = Reading::of_files(&[("a.yaml", FIRST), (name, text)]);
        assert!(
            matches!(&among_others.findings()[..], [note] if note.starts_with("Note file-not-manifest")),
            "{text}"
        );
        assert!(among_others.message(0).contains(what), "{text}");
        let alone = Reading::of_files(&[(name, text)]).findings();
        assert!(
            matches!(&alone[..], [error] if error.starts_with("Error file-not-manifest")),
            "{text}"
        );
    }
}

#[test]
fn a_manifest_with_a_slip_is_not_taken_for_another_tools_file() {
    for text in [
        "apiVersion: v1\nmetadata: {}",
        "metadata: {name: a}\nspec: {}",
        "- {apiVersion: v1, kind: Pod}",
    ] {
        let findings = Reading::of_files(&[("a.yaml", FIRST), ("b.yaml", text)]).findings();
        assert!(
            matches!(&findings[..], [error] if error.starts_with("Error document-not-object")),
            "{text}"
        );
    }
    assert_eq!(
        Reading::of_files(&[("values.yaml", FIRST)]).objects(),
        ["ConfigMap/first"]
    );
}

#[test]
fn a_template_gets_one_finding() {
    for (body, placeholder) in [
        ("data: {{ .Values.data }}", "{{ .Values.data }}"),
        ("data:\n  a: {{ .a }}-{{ .b }}", "{{ .a }}"),
        ("data:\n  a: b\n    {{- if .c }}\n    d: e", "{{- if .c }}"),
        (
            "data:\n  a: \"{{ .a | default \"b\" }}\"",
            "{{ .a | default \"b\" }}",
        ),
        ("{{- end }}", "{{- end }}"),
        ("data: {a: ${A}}", "${A}"),
        ("${MORE}\ndata: {}", "${MORE}"),
    ] {
        let reading = Reading::of(&format!(
            "{FIRST}{body}\n---\n{FIRST}{body}\n---\nkind: '{{{{ .a }}}}'\n---\n{SECOND}"
        ));
        assert_eq!(
            reading.findings(),
            [format!("Error template-unrendered `{placeholder}`")]
        );
        assert_eq!(reading.objects(), ["ConfigMap/second"]);
    }
    for body in [
        "data:\n  a: b {{ c }}: d",
        "data:\n  a: \"${A} \\d\"",
        "data:\n  a: |\n    {{ b }}\n c: d",
    ] {
        assert!(
            Reading::of(&format!("{FIRST}{body}")).findings()[0]
                .starts_with("Error syntax-invalid"),
            "{body}"
        );
    }
}

#[test]
fn warns_where_something_else_is_stored() {
    for (body, expected) in [
        (
            "data: {a: x, a: z}",
            "key-duplicate `a` in second at data.a",
        ),
        (
            "data: {a: x, a: z}\ndata: {}",
            "key-duplicate `data` in second at data",
        ),
        (
            "data: {a: x, <<: {a: z}}",
            "merge-overwrites `a` in second at data.a",
        ),
        (
            "data: {on: x, 80: z, true_: z}",
            "key-converted `on` in second at data.true",
        ),
        (
            "data: {a: “x”}",
            "character-lookalike `“x”` in second at data.a",
        ),
        (
            "data:\n\u{a0}a: x",
            "character-lookalike `\u{a0}a` in second at \u{a0}a",
        ),
        (SECOND, "separator-missing `apiVersion` in second"),
        ("...\nkind: Pod", "text-skipped `kind: Pod`"),
    ] {
        let reading =
            Reading::of_files(&[("a.yaml", FIRST), ("b.yaml", &format!("{SECOND}{body}"))]);
        assert_eq!(reading.findings(), [format!("Warning {expected}")]);
    }
}

#[test]
fn is_quiet_where_the_intent_is_kept() {
    for body in [
        "data: {a: x, <<: {a: x}}",
        "data: {<<: {a: x}, a: z}",
        "data: {a: “x” or “z”, b: '“x”'}",
        "...\n# end",
    ] {
        assert_eq!(
            Reading::of(&format!("{FIRST}{body}")).findings(),
            [""; 0],
            "{body}"
        );
    }
}

#[test]
fn a_finding_in_a_list_belongs_to_its_item() {
    let items = "- {metadata: {name: a}}\n- {metadata: {name: b}, data: {k: x, k: z}}";
    let reading = Reading::of(&format!(
        "apiVersion: v1\nkind: ConfigMapList\nitems:\n{items}"
    ));
    assert_eq!(
        reading.findings(),
        ["Warning key-duplicate `k` in b at data.k"]
    );
}

#[test]
fn an_indented_first_line_is_one_error() {
    assert_eq!(
        Reading::of(&format!(" {FIRST}")).findings(),
        ["Error text-skipped `kind: ConfigMap`"]
    );
}

#[test]
fn the_release_matters_only_where_the_text_depends_on_it() {
    assert_eq!(
        Reading::of(&format!("--- # one\n{FIRST}---\n{SECOND}")).alike,
        Releases::ALL
    );

    let commented = format!("{FIRST}--- # two\n{SECOND}");
    assert_eq!(Reading::of(&commented).alike, Releases::since(22));
    assert_eq!(
        Reading::on("1.21", &commented).findings(),
        ["Warning text-skipped `apiVersion: v1`"]
    );

    let json = r#"{"apiVersion": "v1", "kind": "Secret"}"#;
    let joined = Reading::on("1.32", &format!("{json}\n---\n{json}"));
    assert_eq!(joined.findings(), ["Error syntax-invalid `---`"]);
    assert_eq!(joined.alike.last(), Some(Release::new(32)));
}
