//! What may not change in a CRD, and what an update may keep that a new CRD cannot have.

use kubefit_model::{Severity, quoted, rule};

use super::{has_errors, structure};
use crate::inspection::Cursor;
use crate::schema::crd::Schema;
use crate::vocabulary::change::Change;

rule! {
    /// An update takes a version out of a CRD, although resources may be stored in it.
    ///
    /// The server lists every version that has been the storage version in `status.storedVersions`, and wants each of
    /// them in `versions`. This is a warning if only the previous manifest is known, and it had another storage version.
    ///
    /// ```yaml bad first-installed
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions: [{name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    /// ---
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    /// ```
    pub(in crate::custom) CRD_STORED_VERSION_REMOVED = "crd-stored-version-removed", Error
    symptom {
        messages: &["status.storedVersions[{_}]: Invalid value"],
        cause: "the update takes a version out of the CRD, although resources may be stored in it",
        remedy: "keep the version until every resource is stored anew and `status.storedVersions` no longer lists it; \
            deleting the CRD would delete all of its resources",
        cluster: "the CRD in the cluster has stored resources in a version that they lack",
    }
}

/// The rules of one API version that do not hold for an update, because the old CRD breaks them already.
#[derive(Clone, Copy, Default)]
pub(super) struct Liberties {
    pub preserves_unknown_fields: bool,
    pub lacks_schema: bool,
    pub is_not_structural: bool,
    /// Only `v1` can give a CRD its first default.
    pub has_defaults: bool,
}

impl Liberties {
    pub fn of(old: Cursor<'_>) -> Self {
        let spec = old.get("spec");
        let shared = spec.get("validation").get("openAPIV3Schema");
        let mut liberties = Self {
            preserves_unknown_fields: spec.get("preserveUnknownFields").is_true(),
            ..Self::default()
        };
        for version in spec.get("versions").items() {
            let root = version.get("schema").get("openAPIV3Schema");
            let root = root.if_set().unwrap_or(shared);
            let Some(schema) = root.node().map(Schema::read) else {
                liberties.lacks_schema = true;
                continue;
            };
            liberties.has_defaults |= schema.leads_to_defaults;
            // A CRD that prunes has always had to be structural.
            liberties.is_not_structural |= liberties.preserves_unknown_fields
                && has_errors(old.inspection, || structure::check(root, &schema));
        }
        liberties
    }
}

/// Whether the update leaves in place the `preserveUnknownFields: true` that `v1beta1` gave the CRD by default.
pub(super) fn inherits_preserving(new: Cursor<'_>, old: Cursor<'_>) -> bool {
    let [new, old] = [new, old].map(|crd| crd.get("spec").get("preserveUnknownFields"));
    old.is_true() && old.is_default() && !new.as_written().is_set()
}

pub(super) fn check(crd: Change<'_>) {
    let spec = crd.get("spec");
    // The group and the plural make up the CRD's name, so another one would be another CRD.
    if is_established(crd) {
        let reason = "resources may be stored under it";
        spec.get("scope").fixed_because(reason);
        spec.get("names").get("kind").fixed_because(reason);
    }
    check_stored_versions(crd);
}

/// A CRD whose names are taken by another is never established, and may still change them.
fn is_established(crd: Change<'_>) -> bool {
    let mut conditions = crd.old.get("status").get("conditions").items();
    !conditions
        .any(|it| it.get("type").text() == "Established" && it.get("status").text() == "False")
}

fn check_stored_versions(crd: Change<'_>) {
    let versions = crd.get("spec").get("versions");
    let recorded = crd.old.get("status").get("storedVersions");
    let is_record_known = crd.knows_status() && recorded.is_set();
    for old in versions.old.items() {
        let name = old.get("name").text();
        let is_kept = (versions.new.items()).any(|new| new.get("name").text() == name);
        let is_stored = old.get("storage").is_true() || recorded.holds(name);
        if is_kept || !versions.new.is_set() || (is_record_known && !is_stored) {
            continue;
        }
        let (severity, reason) = if is_stored {
            (
                Severity::Error,
                "cannot be removed, because resources may be stored in it",
            )
        } else {
            (
                Severity::Warning,
                "is removed, which is refused if it has ever been the storage version; the CRD's \
                 `status.storedVersions` in the cluster tells",
            )
        };
        let help = "keep it, with `served: false` and `storage: false`. Before you remove it, have every resource of this \
                    kind written again under the new storage version, and only then take it out of \
                    `status.storedVersions`; a resource that is left in it can no longer be read";
        let message = format!("the version {} {reason}", quoted(name));
        (versions.new.report(&CRD_STORED_VERSION_REMOVED, message))
            .severity(severity)
            .help(help)
            .related(old.place(), crd.old_origin());
    }
}
