//! A custom resource: its metadata, its version, and its data against the schema.

use kubefit_api::gates;
use kubefit_model::{FileId, quoted, rule};
use kubefit_yaml::{Node, Value};

use super::data::{Check, Datum, Role};
use crate::decode::API_TOO_NEW;
use crate::inspection::Cursor;
use crate::kinds::check_metadata;
use crate::schema::{Definition, Definitions};
use crate::vocabulary::checks::VALUE_OUT_OF_RANGE;
use crate::vocabulary::names::{DNS_SUBDOMAIN, PATH_SEGMENT};

rule! {
    /// A custom resource uses a version that its CRD marks as deprecated.
    ///
    /// It applies, with a warning, until a later release of the CRD stops serving the version.
    ///
    /// ```yaml bad
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    ///     - {name: v1beta1, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}
    /// ---
    /// apiVersion: example.com/v1beta1
    /// kind: Widget
    /// metadata: {name: sample}
    /// ```
    pub(super) CRD_VERSION_DEPRECATED = "crd-version-deprecated", Warning
}

rule! {
    /// An installed CRD has no schema that can be read, so a resource's fields were not checked.
    ///
    /// A server takes no such CRD, so the copy that kubefit was given is cut short or damaged. Give it the output of
    /// `kubectl get crd -o yaml` instead.
    ///
    /// ```yaml bad first-installed
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions: [{name: v1, served: true, storage: true}]
    /// ---
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: sample}
    /// ```
    pub(super) CRD_SCHEMA_UNREADABLE = "crd-schema-unreadable", Note
}

/// Checks a custom resource against its CRD. Whether the CRD is there in time is the apply simulation's question.
pub(crate) fn check(root: Cursor<'_>, definitions: &Definitions<'_>) {
    let inspection = root.inspection;
    let object = inspection.object;
    let served = definitions.serving(object.group(), object.kind(), object.version());

    if !inspection.has_errors() {
        match served {
            Some((crd, _)) => check_metadata(root, &DNS_SUBDOMAIN, crd.is_namespaced()),
            // An aggregated API may allow more names than a CRD does.
            None => check_metadata(root, &PATH_SEGMENT, false),
        }
    }
    let Some((crd, schema)) = served else { return };
    if !check_installable(root, crd) {
        return;
    }
    check_version(root, crd);
    // A CRD of the input has findings of its own.
    if matches!(crd.object.file, FileId::Installed(_)) && crd.lacks_schema(object.version()) {
        let message = format!(
            "the installed CRD of {} has no readable schema for {}, so this object's fields were not checked",
            quoted(object.kind()),
            quoted(object.version())
        );
        let version = crd.version(object.version()).unwrap_or(crd.object.root());
        root.get("kind")
            .report(&CRD_SCHEMA_UNREADABLE, message)
            .help("give kubefit the whole CRD, as `kubectl get crd -o yaml` prints it")
            .related(
                crd.object.place_of(version),
                "`schema.openAPIV3Schema` belongs here",
            );
        return;
    }
    let Some(schema) =
        schema.filter(|_| root.target().has_gate(&gates::CUSTOM_RESOURCE_VALIDATION))
    else {
        return;
    };
    let subresource = |name| {
        crd.subresources(object.version())?
            .get(name)
            .filter(|node| node.is_map())
    };
    let role = Role::Resource {
        prunes: crd.prunes(),
        drops_status: subresource("status").is_some(),
    };
    let check = Check {
        inspection,
        crd: crd.object,
        role,
    };
    if let Some((datum, scale)) = check.run(object.root(), schema).zip(subresource("scale")) {
        check_replicas(check, &datum, scale);
    }
}

/// Tells whether this release can hold the CRD, if that is an installed one. A CRD in the input has its own finding.
///
/// A release that has removed the CRD's API version still holds it, since an upgrade converts what is stored.
fn check_installable(root: Cursor<'_>, crd: Definition<'_>) -> bool {
    let target = root.target();
    let first = match (crd.object.file, crd.object.built_in) {
        (FileId::Installed(_), Some(kind)) => kind.present.first(),
        _ => None,
    };
    let Some(first) = first.filter(|first| target.before(first.minor())) else {
        return true;
    };
    let message = format!(
        "the kind {} cannot exist in Kubernetes {}: its installed CRD uses {}, which came in {first}",
        quoted(crd.kind()),
        target.release(),
        quoted(crd.object.api_version()),
    );
    root.get("kind")
        .report(&API_TOO_NEW, message)
        .help(format!(
            "check against {first} or later, or give the CRD as this cluster has it"
        ))
        .related(crd.object.place_of(crd.object.root()), "its CRD");
    false
}

fn check_version(root: Cursor<'_>, crd: Definition<'_>) {
    let object = root.inspection.object;
    let is_deprecated = |name: &str| {
        crd.version(name)
            .and_then(|it| it.get("deprecated")?.as_bool())
            == Some(true)
    };
    let Some(version) = crd
        .version(object.version())
        .filter(|_| is_deprecated(object.version()))
    else {
        return;
    };
    let mut current = crd.served_versions();
    current.retain(|name| !is_deprecated(name));
    let successor = crd
        .storage_version()
        .filter(|name| current.contains(name))
        .or(current.first().copied());
    let own_words = version
        .get("deprecationWarning")
        .and_then(Node::as_str)
        .map(str::to_owned);
    let advice =
        successor.map(|name| format!("move to {}", quoted(&format!("{}/{name}", object.group()))));
    let message = format!(
        "the CRD of {} marks the version {} as deprecated",
        quoted(object.kind()),
        quoted(object.version())
    );
    root.get("apiVersion")
        .report(&CRD_VERSION_DEPRECATED, message)
        .help(
            own_words.or(advice).unwrap_or_else(|| {
                "the CRD names no successor: see its project's notes".to_owned()
            }),
        )
        .related(crd.object.place_of(version), "the version in the CRD");
}

/// The `scale` subresource limits its fields, whatever the schema says.
fn check_replicas<'a>(check: Check<'a>, object: &Datum<'a>, scale: Node<'a>) {
    for path in ["specReplicasPath", "statusReplicasPath"]
        .into_iter()
        .filter_map(|key| scale.get(key))
    {
        let mut keys = path.as_str().unwrap_or_default().split('.').skip(1);
        let Some(replicas) = keys
            .try_fold(object, Datum::get)
            .filter(|datum| !datum.is_faulty())
        else {
            continue;
        };
        if !matches!(replicas.value(), Value::Int(0..=0x7fff_ffff)) {
            let place = check.cursor(replicas);
            place
                .report(
                    &VALUE_OUT_OF_RANGE,
                    format!("{} is not a number of replicas", place.subject()),
                )
                .help(format!("use a whole number from 0 to {}", i32::MAX))
                .related(check.crd.place_of(path), "the CRD scales by this field");
        }
    }
}
