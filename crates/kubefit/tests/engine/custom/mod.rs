mod admission;
mod findings;
mod schemas;
mod servers;
mod updates;

use kubefit::{Checker, Diagnostic, File, Options};

const CRD: &str = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ws.example.com}, \
    spec: {group: example.com, scope: Namespaced, names: {kind: W, plural: ws}, \
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {@}}}}]}}";

const RESOURCE: &str = "{apiVersion: example.com/v1, kind: W, metadata: {name: a}, @}";

/// Makes a row's changes to a template: see [`servers`].
fn fill(template: &str, changes: &str) -> String {
    let filled = changes
        .split(" ;; ")
        .fold(template.to_owned(), |text, change| {
            let (old, new) = change.split_once(" =>").unwrap_or(("@", change));
            assert!(text.contains(old), "{text} has no {old}");
            text.replace(old, new.trim())
        });
    filled.replace(", @", "")
}

fn check(release: &str, installed: &str, input: &str) -> Vec<Diagnostic> {
    check_update(release, installed, "", input)
}

fn check_update(release: &str, installed: &str, previous: &str, input: &str) -> Vec<Diagnostic> {
    // Without the separator, kubectl would take a leading brace for JSON.
    let files = |text: &str| {
        Vec::from_iter((!text.is_empty()).then(|| File::new("test.yaml", format!("---\n{text}\n"))))
    };
    let options = Options {
        kubernetes: Some(release.to_owned()),
        installed: files(installed),
        previous: files(previous),
        ..Options::default()
    };
    let checker = Checker::new(options).unwrap();
    checker.check(&files(input)).diagnostics
}
