//! Where kustomize, through which Flux reads, differs from kubectl once the text is parsed.

use kubefit_model::{Finding, Severity};
use kubefit_yaml::Tree;

use super::remarks::{KEY_CONVERTED, KEY_DUPLICATE, SEPARATOR_MISSING};

/// kustomize takes each of an object's own annotations as text, but not those of a pod template.
pub(super) fn take_annotations_as_text(tree: &mut Tree) {
    let root = tree.root();
    let items = root
        .get("items")
        .into_iter()
        .flat_map(|items| items.items());
    let values: Vec<_> = items
        .chain([root])
        .filter_map(|object| object.at(&["metadata", "annotations"]))
        .flat_map(|annotations| annotations.entries())
        .map(|entry| entry.value.id())
        .collect();
    for value in values {
        tree.take_as_text(value);
    }
}

/// kustomize fails on the keys that kubectl silently drops or renames.
pub(super) fn refuse_bad_keys(findings: &mut [Finding]) {
    for finding in findings {
        let problem = match finding.rule.name {
            name if name == KEY_DUPLICATE.name => "this key is set twice",
            name if name == KEY_CONVERTED.name => "this key is not read as text",
            name if name == SEPARATOR_MISSING.name => {
                "another object starts here with no separator"
            }
            _ => continue,
        };
        finding.severity = Severity::Error;
        finding.message = format!("{problem}, so kustomize cannot build the manifests");
        for (_, label) in &mut finding.related {
            "the earlier one".clone_into(label);
        }
    }
}
