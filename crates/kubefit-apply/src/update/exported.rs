//! Metadata that only the server sets, left in a manifest that was exported from a cluster.

use kubefit_model::{Finding, Severity, edit, quoted, rule};

use crate::cluster::Cluster;
use crate::inventory::Item;

rule! {
    /// A manifest has a `uid`, a `resourceVersion` or `managedFields`, which only the server sets.
    ///
    /// They are left over from an export. The first two tie the manifest to one object at one moment, so it is refused
    /// anywhere else, and after any change. Server-side apply refuses `managedFields`. Remove them.
    ///
    /// ```yaml bad applier=kubectl-server-side
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: settings
    ///   managedFields: [{manager: editor, operation: Update}]
    /// ```
    pub(crate) METADATA_EXPORTED = "metadata-exported", Error
    symptom {
        messages: &[
            "metadata.managedFields must be nil",
            "uid mismatch: the provided object specified uid",
            "resourceVersion should not be set on objects to be created",
            "Precondition failed: UID in precondition",
            "metadata.uid: Invalid value … field is immutable",
            "metadata.resourceVersion: Invalid value",
        ],
        cause: "the manifest has something that only the server sets, left over from an export",
        remedy: "remove `uid`, `resourceVersion` and `managedFields` from `metadata`",
    }
    symptom {
        messages: &["the object has been modified; please apply your changes to the latest version"],
        cause: "the request has a `resourceVersion` that is out of date",
        remedy: "remove `metadata.resourceVersion` from the manifest; if it has none, try again",
        perhaps: "something else changed the object at the same moment, and a second try should work",
    }
}

pub(super) fn check(cluster: &mut Cluster<'_>, item: &Item<'_>, old: Option<&Item<'_>>) {
    let Some(metadata) = item.root().get("metadata") else {
        return;
    };
    for name in ["managedFields", "uid", "resourceVersion"] {
        let Some(value) = metadata.get(name).filter(|value| !value.is_zero()) else {
            continue;
        };
        let is_server_side = cluster.target.request(item.object).is_server_side();
        let live = old.map(|old| old.object.text_at(&["metadata", name]));
        let (severity, consequence) = match (name, old) {
            ("managedFields", _) if is_server_side => {
                (Severity::Error, "server-side apply refuses it".to_owned())
            }
            ("uid", None) if is_server_side => (
                cluster.severity_of_absence(),
                "server-side apply refuses it unless that very object exists".to_owned(),
            ),
            ("managedFields", _) | (_, None) => continue,
            (_, Some(old)) if !old.object.is_export() => (
                Severity::Warning,
                "the update is refused unless the object in the cluster still has this value"
                    .to_owned(),
            ),
            _ if live != value.as_str() => (
                Severity::Error,
                format!(
                    "the object in the cluster has {}, not {}, so the update is refused",
                    quoted(live.unwrap_or_default()),
                    quoted(value.as_str().unwrap_or_default())
                ),
            ),
            _ => continue,
        };
        let finding: &mut Finding = cluster.report(
            &METADATA_EXPORTED,
            item,
            value,
            format!("only the server sets `{name}`, and {consequence}"),
        );
        finding.severity(severity).help(format!("remove `{name}`"));
        // Someone may want the update to fail if the object has changed.
        finding.guess(
            format!("remove `{name}`; check that it is not meant as a precondition"),
            edit::edit(item.object, |editor| editor.remove(value)),
        );
    }
}
