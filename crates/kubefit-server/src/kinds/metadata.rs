//! The `metadata` of any object, built in or custom.

use kubefit_api::Kind;
use kubefit_model::{FileId, Object};

use super::annotation_size;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::{FIELD_CONFLICT, FIELD_REQUIRED};
use crate::vocabulary::format::Format;
use crate::vocabulary::names::{ANNOTATION_KEY, DNS_LABEL, QUALIFIED_NAME};

/// Fills in the API version, kind and namespace, and drops a status that cannot be set. An item of
/// a typed list may leave its kind to the list.
pub(crate) fn fill_identity(object: &mut Defaults<'_>, written: &Object, is_namespaced: bool) {
    if written.is_list_item() {
        object
            .fill("apiVersion", written.api_version())
            .fill("kind", written.kind());
    }
    // A manifest cannot set the status of a built-in kind, except of a Node.
    if matches!(written.file, FileId::Input(_))
        && written.built_in.is_some_and(|kind| kind.name != "Node")
    {
        object.remove("status");
    }
    let namespace = object.target.settings.default_namespace();
    let mut metadata = object.get("metadata");
    if is_namespaced {
        metadata.fill("namespace", namespace)
    } else {
        metadata.remove("namespace")
    };
}

/// `name_format` is [`super::names::DNS_SUBDOMAIN`] for a custom resource.
pub(crate) fn check_metadata(object: Cursor<'_>, name_format: &Format, namespaced: bool) {
    let metadata = object.need("metadata");
    check_name(metadata, name_format);
    if namespaced {
        metadata.get("namespace").is(&DNS_LABEL);
    }
    annotation_size::check(object);
    check_metadata_contents(metadata);
}

/// Checks all of the metadata but the name and the namespace.
pub(crate) fn check_metadata_contents(metadata: Cursor<'_>) {
    check_labels_and_annotations(metadata);
    check_owners(metadata.get("ownerReferences"));
    check_finalizers(metadata.get("finalizers"));
}

/// Checks the only parts of a template's metadata that the server looks at.
pub(super) fn check_labels_and_annotations(metadata: Cursor<'_>) {
    metadata.get("labels").labels();
    for (key, _) in metadata.get("annotations").entries() {
        key.is(&ANNOTATION_KEY);
    }
}

/// Checks the metadata of a claim's template, where any other field is refused.
pub(super) fn check_only_labels_and_annotations(metadata: Cursor<'_>) {
    check_labels_and_annotations(metadata);
    for (_, field) in metadata
        .fields()
        .filter(|(name, _)| !matches!(*name, "labels" | "annotations"))
    {
        field
            .unless_empty()
            .forbid("here, where only `labels` and `annotations` can");
    }
}

fn check_name(metadata: Cursor<'_>, format: &Format) {
    let prefix = metadata.get("generateName");
    if !prefix.is_set() {
        metadata.need("name").is(format);
        return;
    }
    prefix.is_prefix_of(format);
    metadata.get("name").is(format);
    if !metadata.get("name").is_set() && !metadata.inspection.request.generates_name() {
        prefix
            .report(
                &FIELD_REQUIRED,
                "an object with only `generateName` cannot be applied, as `apply` finds it by name",
            )
            .help("give it a `name`, or use `kubectl create`");
    }
}

fn check_owners(owners: Cursor<'_>) {
    let mut controller: Option<Cursor<'_>> = None;
    for owner in owners.items() {
        owner.need("kind");
        owner.need("name");
        owner.need("uid");
        let api_version = owner.need("apiVersion");
        if api_version.text().ends_with('/') || api_version.text().matches('/').count() > 1 {
            api_version.refuse(
                "it names no version",
                "write `group/version`, or `v1` for the core group",
            );
        }
        if (api_version.text(), owner.get("kind").text()) == ("v1", "Event") {
            owner
                .get("kind")
                .refuse("an Event cannot own anything", "remove this owner");
        }
        let claim = owner.get("controller");
        // 1.20 began to remove repeated owners before it validates the others.
        let is_copy = |first: Cursor<'_>| {
            first.get("uid").text() == owner.get("uid").text() && owner.target().since(20)
        };
        match controller {
            // The server removes an owner that is listed twice.
            Some(first) if is_copy(first) => {}
            Some(first) if claim.is_true() => {
                claim
                    .report(&FIELD_CONFLICT, "only one owner can be the controller")
                    .help("remove `controller` from one of the two")
                    .related(first.get("controller").place(), "the first controller");
            }
            None if claim.is_true() => controller = Some(owner),
            _ => {}
        }
    }
}

fn check_finalizers(finalizers: Cursor<'_>) {
    finalizers.each_is(&QUALIFIED_NAME);
    if finalizers.holds("orphan") && finalizers.holds("foregroundDeletion") {
        finalizers
            .report(
                &FIELD_CONFLICT,
                "the finalizers `orphan` and `foregroundDeletion` contradict each other",
            )
            .help("keep one of the two");
    }
}

/// Most built-in kinds also want a domain in each finalizer that is not Kubernetes' own.
pub(super) fn check_built_in_finalizers(object: Cursor<'_>, kind: &Kind) {
    let Some(finalizers) = object.get("metadata").get("finalizers").if_set() else {
        return;
    };
    let is_lenient = matches!(kind.name, "PodDisruptionBudget" | "Event" | "RuntimeClass")
        || [
            "admissionregistration.",
            "apiextensions.",
            "apiregistration.",
            "coordination.",
        ]
        .iter()
        .any(|start| kind.group.starts_with(start));
    if !is_lenient {
        finalizers
            .items()
            .filter(|name| QUALIFIED_NAME.accepts(name.text()))
            .for_each(check_finalizer_domain);
    }
}

pub(super) fn check_finalizer_domain(name: Cursor<'_>) {
    if name.text_if_set().is_some_and(|text| {
        !text.contains('/') && !matches!(text, "kubernetes" | "orphan" | "foregroundDeletion")
    }) {
        name.refuse_as(
            QUALIFIED_NAME.rule,
            "it has no domain",
            "write one such as `example.com/cleanup`",
        );
    }
}
