//! List items and map entries that have no value. (A null field is simply unset.)

use kubefit_model::{Severity, quoted, rule};
use kubefit_yaml::Node;

use super::walk::Scope;
use crate::inspection::{Inspection, repair};

rule! {
    /// A list item, or an entry in a map such as `labels`, has no value.
    ///
    /// Up to 1.24, kubectl refuses the object. Later this is a warning, and only where something is
    /// lost: from 1.25 to 1.32 one null annotation makes `kubectl apply` discard all of the
    /// object's annotations, and from 1.31 it leaves out a null label. Write `""` for an empty
    /// value.
    ///
    /// ```yaml bad kubernetes=1.24
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: settings
    ///   annotations:
    ///     example.com/note:
    /// ```
    ///
    /// ```yaml good kubernetes=1.24
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: settings
    ///   annotations:
    ///     example.com/note: ""
    /// ```
    pub(crate) VALUE_NULL = "value-null", Error
    symptom {
        messages: &[r#"unknown object type "nil" in {kind}.{path}"#],
        cause: "{field} has no value",
        remedy: "write `\"\"` for an empty value, or remove the line; in a template, look for a value that is not \
            set",
    }
}

/// Whether the applier leaves the null out.
#[cold]
pub(super) fn check(inspection: &Inspection<'_>, null: Node<'_>, scope: Scope) -> bool {
    let target = inspection.target;
    let Some(collection) = null.parent() else {
        return false;
    };
    let holder = collection.holder().map_or("", |entry| entry.name);
    let (subject, help) = match null.holder() {
        Some(entry) => (
            quoted(entry.name),
            "give it a value, such as `\"\"`, or remove it",
        ),
        None => (
            format!("an item of {}", quoted(holder)),
            "fill the item in, or remove its dash",
        ),
    };
    let report = |severity, consequence| {
        let message = format!("{subject} has no value, so {consequence}");
        let mut finding = inspection.report(&VALUE_NULL, null, message);
        finding.severity(severity).help(help);
        if collection.is_map() && matches!(holder, "annotations" | "labels") {
            finding.guess(
                "write `\"\"`: check that the null is not there to delete the key",
                repair::respell(inspection, null, &|editor, node| editor.replace(node, "")),
            );
        }
    };
    if scope == Scope::Strict && inspection.request.client_validates() {
        report(Severity::Error, "kubectl up to 1.24 refuses the object");
    } else if holder == "annotations" && are_rewritten_by_kubectl(inspection, collection) {
        // Before 1.33, kubectl drops all annotations here. Later ones send an empty string.
        if target.before(33) {
            inspection.drop_value(collection);
            report(
                Severity::Warning,
                "kubectl 1.25 to 1.32 silently discards all of the object's annotations",
            );
        }
    } else if collection.is_map() && inspection.request.client_prunes_nulls() {
        inspection.drop_value(null);
        if matches!(
            holder,
            "labels" | "matchLabels" | "nodeSelector" | "selector"
        ) {
            report(Severity::Warning, "kubectl leaves the label out");
        }
        return true;
    }
    false
}

/// Client-side apply adds an annotation to the object's own.
fn are_rewritten_by_kubectl(inspection: &Inspection<'_>, annotations: Node<'_>) -> bool {
    let own = inspection.object.root().at(&["metadata", "annotations"]);
    own.is_some_and(|own| own.id() == annotations.id())
        && inspection.request.client_rewrites_annotations()
}
