//! PersistentVolumeClaims, and the templates for them.

use super::{check_usage, warn_of_class_annotation};
use crate::inspection::Cursor;
use crate::vocabulary::checks::FIELD_CONFLICT;
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN};
use crate::vocabulary::warnings::SETTING_MISLEADING;

pub(crate) fn check(object: Cursor<'_>) {
    warn_of_class_annotation(object);
    let spec = object.need("spec");
    let source = spec.get("dataSource");
    let is_classic = matches!(
        (source.get("apiGroup").text(), source.get("kind").text()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    if let Some(node) = source
        .node()
        .filter(|_| !is_classic && !spec.get("dataSourceRef").is_set())
    {
        source
            .report(&SETTING_MISLEADING, "the server discards a `dataSource` that is neither a claim nor a VolumeSnapshot, so the volume starts empty")
            .help("check `apiGroup` and `kind`, or use `dataSourceRef`");
        object.inspection.drop_value(node);
    }
    check_spec(spec);
}

pub(crate) fn check_spec(spec: Cursor<'_>) {
    check_usage(spec);
    spec.get("selector").label_selector();
    let resources = spec.need("resources");
    resources
        .need("requests")
        .need_set("storage", "")
        .amount_positive()
        .whole_bytes();
    resources.get("limits").get("storage").whole_bytes();
    let (source, mut reference) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    // Where a gate drops the namespace, the whole reference goes with it.
    let namespace = reference.node().and_then(|node| node.get("namespace"));
    if namespace.is_some_and(|node| node.as_str() != Some("") && spec.inspection.is_dropped(node)) {
        reference = reference.unset();
    }
    check_source(source);
    check_source(reference);
    if reference.optional("namespace").is(&DNS_LABEL).is_set() {
        source.forbid("when `dataSourceRef` has a `namespace`");
    } else if source.is_set()
        && reference.is_set()
        && ["apiGroup", "kind", "name"]
            .iter()
            .any(|name| source.get(name).str() != reference.get(name).str())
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
    let (kind, group) = (source.need("kind"), source.optional("apiGroup"));
    if group.is_set() && group.target().since(29) {
        group.is(&DNS_SUBDOMAIN);
    }
    if kind.is_set() && kind.text() != "PersistentVolumeClaim" {
        source.need_when("apiGroup", "unless `kind` is `PersistentVolumeClaim`");
    }
}
