//! A custom resource: its metadata, its version, and its data against the schema.

use kubefit_api::{Release, gates};
use kubefit_model::{FileId, Severity, Target, quoted, rule};
use kubefit_yaml::{Draft, Node, Origin, Value};

use super::data::{Check, Faulty, Role, Slips, drop_nulls};
use crate::decode::{API_TOO_NEW, check_metadata_shape};
use crate::inspection::{Cursor, Inspection};
use crate::kinds::check_metadata;
use crate::schema::{Definition, Definitions, SchemaName};
use crate::vocabulary::change::Change;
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
    symptom {
        messages: &["Warning: {version} {kind} is deprecated"],
        cause: "the CRD of {kind} has deprecated {version}",
        remedy: "move to the version that the CRD recommends",
    }
}

rule! {
    /// An installed CRD or a file in `schemas` has no schema that can be read, so a resource's fields were not checked.
    ///
    /// A server takes no such CRD, so the copy that kubefit was given is cut short or damaged. Give it the output of
    /// `kubectl get crd -o yaml` instead. `kubefit schemas` replaces a damaged file.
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

/// What decoding a resource has found, so that its validation does not say it again.
#[derive(Default)]
pub(crate) struct Decoded {
    has_faulty_metadata: bool,
    slips: Slips,
}

/// Checks the resource's fields, and tells the inspection what kubectl and the server leave out.
pub(crate) fn decode(inspection: &Inspection<'_>, definitions: &Definitions<'_>) -> Decoded {
    let root = inspection.object.root();
    check_metadata_shape(inspection);
    let has_faulty_metadata = inspection.has_errors();
    for entry in root.entries().filter(|entry| entry.name != "metadata") {
        drop_nulls(inspection, entry.value);
    }
    let slips = schema_check(inspection, definitions).map(|check| check.decode(root));
    Decoded {
        has_faulty_metadata,
        slips: slips.unwrap_or_default(),
    }
}

/// Gives a decoded resource the defaults of its CRD.
pub(crate) fn fill(draft: &mut Draft, inspection: &Inspection<'_>, definitions: &Definitions<'_>) {
    if let Some(check) = schema_check(inspection, definitions) {
        check.fill(draft);
    }
}

/// Checks a resource, as the server holds it, against its CRD. Whether the CRD is there in time is the apply
/// simulation's question.
pub(crate) fn check(root: Cursor<'_>, decoded: &Decoded, definitions: &Definitions<'_>) {
    validate(root, None, decoded, definitions);
}

/// Checks an updated resource, whose manifest has decoded without an error.
pub(crate) fn check_update(resource: Change<'_>, definitions: &Definitions<'_>) {
    validate(
        resource.new,
        Some(resource.old),
        &Decoded::default(),
        definitions,
    );
}

/// With the `status` subresource, an update leaves the status as it was, whatever the manifest says.
pub(crate) fn carry_over(draft: &mut Draft, old: &Inspection<'_>, definitions: &Definitions<'_>) {
    if schema_check(old, definitions).is_some_and(Check::has_status_subresource) {
        let status = old.object.root().get("status");
        draft.remove(draft.root(), "status");
        draft.add_foreign(
            draft.root(),
            status.map(|it| (Some("status"), it)),
            Origin::Kept,
        );
    }
}

fn validate<'a>(
    root: Cursor<'a>,
    old: Option<Cursor<'a>>,
    decoded: &'a Decoded,
    definitions: &Definitions<'a>,
) {
    let inspection = root.inspection;
    let object = inspection.object;
    let served = definitions.serving(object.group(), object.kind(), object.version());
    let stand_in = definitions.stand_in(object.group(), object.kind(), object.version());
    if !decoded.has_faulty_metadata {
        match served {
            Some((crd, _)) => check_metadata(root, &DNS_SUBDOMAIN, crd.is_namespaced()),
            None if stand_in.is_some() => check_metadata_in_any_scope(root),
            // An aggregated API may allow more names than a CRD does.
            None => check_metadata(root, &PATH_SEGMENT, false),
        }
    }
    if let Some(Err(fault)) = stand_in {
        return report_unusable_file(root, fault);
    }
    if let Some((crd, _)) = served {
        if let Some(first) = later_first_release(crd, inspection.target) {
            return report_too_new(root, crd, first);
        }
        check_version(root, crd);
        if is_damaged(crd, object.version()) {
            return report_damaged(root, crd);
        }
    }
    if let Some(check) = schema_check(inspection, definitions)
        && let Some(faulty) = (Check { old, ..check }).validate(object.root(), &decoded.slips)
        && let Some((crd, _)) = served
        && let Some(scale) = crd.subresource(object.version(), "scale")
    {
        check_replicas(check, scale, &faulty);
    }
}

/// How the object is held to its schema. None if this release has no schema for it.
fn schema_check<'a>(
    inspection: &'a Inspection<'a>,
    definitions: &Definitions<'a>,
) -> Option<Check<'a>> {
    let (object, target) = (inspection.object, inspection.target);
    let (holder, schema) = definitions.schema(object.group(), object.kind(), object.version())?;
    let role = match definitions.find(object.group(), object.kind()) {
        Some(crd)
            if later_first_release(crd, target).is_some() || is_damaged(crd, object.version()) =>
        {
            return None;
        }
        Some(crd) => Role::Resource {
            prunes: crd.prunes(),
            has_status_subresource: crd.subresource(object.version(), "status").is_some(),
        },
        // A JSON Schema tells neither. Nearly every CRD prunes, and has the subresource unless it requires a status.
        None => Role::Resource {
            prunes: true,
            has_status_subresource: (holder.node(schema.node).words("required"))
                .all(|name| name != "status"),
        },
    };
    target
        .has_gate(&gates::CUSTOM_RESOURCE_VALIDATION)
        .then_some(Check {
            inspection,
            crd: holder,
            schema,
            role,
            old: None,
        })
}

/// A JSON Schema does not tell the scope, and a cluster-scoped object's namespace is dropped unseen.
fn check_metadata_in_any_scope(root: Cursor<'_>) {
    let check = || check_metadata(root, &DNS_SUBDOMAIN, true);
    root.inspection.revise(check, |finding| {
        if finding.path.as_deref() == Some("metadata.namespace") {
            finding.severity = Severity::Warning;
            finding.message += ", unless the kind is cluster-scoped";
        }
        true
    });
}

fn report_unusable_file(root: Cursor<'_>, fault: &str) {
    let object = root.inspection.object;
    let name = SchemaName::of(object.group(), object.version(), object.kind());
    let name = name.map(|name| name.to_string()).unwrap_or_default();
    let message = format!(
        "this object's fields were not checked, because the schema `{name}` cannot be used: {fault}"
    );
    root.get("kind")
        .report(&CRD_SCHEMA_UNREADABLE, message)
        .help("replace that file, or give kubefit the CRD as installed");
}

/// The first release that can hold an installed CRD, if this one cannot. A CRD in the input has its own finding.
///
/// A release that has removed the CRD's API version still holds it, since an upgrade converts what is stored.
fn later_first_release(crd: Definition<'_>, target: &Target<'_>) -> Option<Release> {
    let first = crd.object.built_in?.present.first()?;
    (matches!(crd.object.file, FileId::Installed(_)) && target.before(first.minor()))
        .then_some(first)
}

fn report_too_new(root: Cursor<'_>, crd: Definition<'_>, first: Release) {
    let message = format!(
        "the kind {} cannot exist in Kubernetes {}: its installed CRD uses {}, which came in {first}",
        quoted(crd.kind()),
        root.target().release(),
        quoted(crd.object.api_version()),
    );
    root.get("kind")
        .report(&API_TOO_NEW, message)
        .help(format!(
            "check against {first} or later, or give the CRD as this cluster has it"
        ))
        .related(crd.object.place_of(crd.object.root()), "its CRD");
}

/// Whether an installed CRD is without the schema that any server would give it. One in the input has its own finding.
fn is_damaged(crd: Definition<'_>, version: &str) -> bool {
    matches!(crd.object.file, FileId::Installed(_)) && crd.lacks_schema(version)
}

fn report_damaged(root: Cursor<'_>, crd: Definition<'_>) {
    let object = root.inspection.object;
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
fn check_replicas<'a>(check: Check<'a>, scale: Node<'a>, faulty: &Faulty<'_>) {
    for path in ["specReplicasPath", "statusReplicasPath"]
        .into_iter()
        .filter_map(|key| scale.get(key))
    {
        let mut keys = path.as_str().unwrap_or_default().split('.').skip(1);
        let Some(replicas) = keys
            .try_fold(check.inspection.object.root(), Node::get)
            .filter(|node| !faulty.contains(*node))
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
