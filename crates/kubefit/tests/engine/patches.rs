//! The files of a kustomization, checked as they are written.

use kubefit::{Checker, File, Options};

const BASE: &str = "apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: web
    image: web
";

/// The place, severity and rule of each finding outside the kustomization.
fn findings(base: &str, patch: &str) -> Vec<String> {
    let kustomization = "resources: [pod.yaml]\npatches:\n- path: patch.yaml\n";
    let files = [
        File::new("kustomization.yaml", kustomization),
        File::new("pod.yaml", base),
        File::new("patch.yaml", patch),
    ];
    let checker = Checker::new(Options::default()).unwrap();
    let found = checker.check_as_written(&files).diagnostics.into_iter();
    found
        .filter(|it| it.file != "kustomization.yaml")
        .map(|it| {
            let line = it.range.start.line;
            format!("{}:{line} {:?} {}", it.file, it.severity, it.rule)
        })
        .collect()
}

fn patch(container: &str) -> String {
    BASE.replace("image: web", container)
}

#[test]
fn a_patch_need_not_be_whole() {
    for patch in [
        patch("args: [--quiet]"),
        patch("$patch: delete"),
        patch("image: null"),
        "- {op: remove, path: /spec/containers/0}\n".to_owned(),
    ] {
        assert_eq!(findings(BASE, &patch), [""; 0], "{patch}");
    }
}

#[test]
fn what_a_patch_does_say_is_checked() {
    for (container, rule) in [
        ("imagePulPolicy: Always", "field-unknown"),
        ("imagePullPolicy: always", "value-unsupported"),
        ("args: 5", "value-wrong-type"),
    ] {
        let expected = format!("patch.yaml:7 Error {rule}");
        assert_eq!(findings(BASE, &patch(container)), [expected]);
    }
}

#[test]
fn a_fault_in_a_base_is_an_error_unless_a_patch_writes_there() {
    let base = patch("image: web\n    imagePullPolicy: SET_IN_OVERLAY");
    assert_eq!(
        findings(&base, &patch("imagePullPolicy: Always")),
        ["pod.yaml:8 Warning value-unsupported"]
    );
    assert_eq!(
        findings(&base, &patch("args: [--quiet]")),
        ["pod.yaml:8 Error value-unsupported"]
    );
}
