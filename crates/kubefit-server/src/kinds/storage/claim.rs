//! PersistentVolumeClaims, and the templates for them.

use kubefit_api::gates;
use kubefit_yaml::Node;

use super::{check_usage, fill_volume_mode, warn_of_class_annotation};
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::FIELD_CONFLICT;
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN};
use crate::vocabulary::warnings::SETTING_MISLEADING;

pub(crate) fn fill(object: &mut Defaults<'_>) {
    fill_template(object);
    let mut spec = object.get("spec");
    if !spec.has("dataSourceRef")
        && spec
            .value(&["dataSource"])
            .is_some_and(|source| !is_classic(source))
    {
        spec.remove("dataSource");
    }
    let (source, reference) = (
        spec.original(&["dataSource"]),
        spec.original(&["dataSourceRef"]),
    );
    if (source.is_some() || reference.is_some())
        && spec.target.has_gate(&gates::ANY_VOLUME_DATA_SOURCE)
    {
        let is_local = spec
            .value(&["dataSourceRef", "namespace"])
            .is_none_or(Node::is_zero);
        spec.copy("dataSourceRef", source)
            .copy("dataSource", reference.filter(|_| is_local));
    }
}

/// Fills in the defaults that a claim shares with a template for one.
pub(crate) fn fill_template(template: &mut Defaults<'_>) {
    template.map("metadata");
    let mut spec = template.get("spec");
    fill_volume_mode(&mut spec);
    // Where a gate drops the namespace, the whole reference goes with it.
    let reference = spec
        .value(&["dataSourceRef"])
        .filter(|reference| reference.get("namespace").is_none());
    if reference
        .and_then(Node::written)
        .is_some_and(|written| !written.text("namespace").is_empty())
    {
        spec.remove("dataSourceRef");
    }
}

/// Whether it is one of the two sorts of source that `dataSource` takes.
fn is_classic(source: Node<'_>) -> bool {
    matches!(
        (source.text("apiGroup"), source.text("kind")),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    )
}

pub(crate) fn check(object: Cursor<'_>) {
    warn_of_class_annotation(object);
    let spec = object.need("spec");
    let source = spec.as_written().get("dataSource");
    if source.node().is_some_and(|node| !is_classic(node)) && !spec.get("dataSource").is_set() {
        source
            .report(
                &SETTING_MISLEADING,
                "the server discards a `dataSource` that is neither a \
                claim nor a VolumeSnapshot, so the volume starts empty",
            )
            .help("check `apiGroup` and `kind`, or use `dataSourceRef`");
    }
    check_spec(spec);
}

pub(crate) fn check_spec(spec: Cursor<'_>) {
    check_usage(spec);
    spec.get("selector").label_selector();
    let resources = spec.need("resources");
    resources
        .need("requests")
        .need_allowing_empty("storage", "")
        .amount_positive()
        .whole_bytes();
    resources.get("limits").get("storage").whole_bytes();
    let [source, reference] =
        ["dataSource", "dataSourceRef"].map(|name| spec.get(name).unless_default());
    check_source(source);
    check_source(reference);
    if reference
        .get("namespace")
        .unless_empty()
        .is(&DNS_LABEL)
        .is_set()
    {
        source.forbid("when `dataSourceRef` has a `namespace`");
    } else if source.is_set()
        && reference.is_set()
        && ["apiGroup", "kind", "name"]
            .iter()
            .any(|name| source.get(name).text_if_set() != reference.get(name).text_if_set())
    {
        source
            .report(
                &FIELD_CONFLICT,
                "`dataSource` and `dataSourceRef` name different things",
            )
            .help("keep one of the two")
            .related(reference.place(), "the other source");
    }
}

fn check_source(source: Cursor<'_>) {
    source.need("name");
    let (kind, group) = (source.need("kind"), source.get("apiGroup").unless_empty());
    // 1.29 began to validate the API group of a data source.
    if group.is_set() && group.target().since(29) {
        group.is(&DNS_SUBDOMAIN);
    }
    if kind.is_set() && kind.text() != "PersistentVolumeClaim" {
        source.need_when("apiGroup", "unless `kind` is `PersistentVolumeClaim`");
    }
}

pub(crate) fn check_update(object: Change<'_>) {
    let spec = object.get("spec");
    let annotation = object
        .get("metadata")
        .get("annotations")
        .get(super::CLASS_ANNOTATION);
    let class = spec.get("storageClassName");
    // The class may move from the annotation to the field.
    if !(annotation.old.is_set()
        && !class.old.is_set()
        && class.new.text_if_set() == annotation.old.text_if_set()
        && annotation
            .new
            .text_if_set()
            .is_none_or(|name| Some(name) == class.new.text_if_set()))
    {
        annotation.fixed();
        if class.old.is_set()
            || annotation.old.is_set()
            || !spec
                .target()
                .has_gate(&gates::RETROACTIVE_DEFAULT_STORAGE_CLASS)
        {
            class.fixed();
        } else if !object.knows_status() {
            object.depending_on(
                "the cluster gave the claim this very class, or has no default class",
                || class.fixed(),
            );
        }
    }
    let volume = spec.get("volumeName");
    if volume.old.is_set() {
        volume.fixed();
    } else if !object.knows_status() {
        object.depending_on(
            "the claim is not bound, or is bound to this very volume",
            || volume.fixed(),
        );
    }
    spec.fixed_except(&[
        &["resources", "requests", "storage"],
        &["storageClassName"],
        &["volumeAttributesClassName"],
        &["volumeName"],
    ]);

    let size = spec.get("resources").get("requests").get("storage");
    let status = object.old.get("status");
    // After an expansion has failed, the request may come back down, but not to what the volume has.
    let is_recovery = || {
        status
            .get("capacity")
            .get("storage")
            .quantity()
            .is_some_and(|capacity| size.new.quantity() > Some(capacity))
            && spec
                .target()
                .has_gate(&gates::RECOVER_VOLUME_EXPANSION_FAILURE)
    };
    if size.new.quantity() < size.old.quantity() && !is_recovery() {
        return size.refuse("a claim cannot shrink");
    }
    let attributes = spec.get("volumeAttributesClassName");
    if !attributes.old.text().is_empty()
        && attributes.new.text().is_empty()
        && status.get("currentVolumeAttributesClassName").is_set()
    {
        return attributes.refuse("a claim whose class has taken effect can only move to another");
    }
    for field in [size, attributes]
        .into_iter()
        .filter(|field| field.is_changed())
    {
        let refuse = || field.refuse("only a bound claim allows that");
        if !object.knows_status() {
            object.depending_on(
                "the claim is bound, and its class allows the change",
                refuse,
            );
        } else if status.get("phase").text() != "Bound" {
            refuse();
        }
    }
}
