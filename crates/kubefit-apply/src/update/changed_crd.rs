//! What a changed CRD does to the resources that the cluster has already. The server does not look at them.

use std::slice;

use kubefit_api::gates;
use kubefit_model::{Finding, Object, Place, Target, quoted, rule};
use kubefit_server::{Catalog, Definition, Definitions, hold, inspect};
use kubefit_yaml::{Node, Origin};

use crate::cluster::Cluster;
use crate::inventory::Item;

rule! {
    /// A changed CRD applies, but its new schema prunes or refuses resources that are installed.
    ///
    /// A field that the schema no longer has is hidden at once, and is gone for good with the resource's next update. A
    /// resource that no longer fits stays, but cannot be created again, as from a backup. Up to 1.29 it cannot be
    /// updated either, and from 1.30 only if the update leaves the faulty value alone. Resources that the input applies
    /// again are checked as updates instead.
    ///
    /// ```yaml bad first-installed
    /// apiVersion: v1
    /// kind: List
    /// items:
    ///   - {apiVersion: example.com/v1, kind: Widget, metadata: {name: sample}, size: 5}
    ///   - apiVersion: apiextensions.k8s.io/v1
    ///     kind: CustomResourceDefinition
    ///     metadata: {name: widgets.example.com}
    ///     spec:
    ///       group: example.com
    ///       scope: Namespaced
    ///       names: {kind: Widget, plural: widgets}
    ///       versions:
    ///         - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
    ///             size: {type: integer}}}}}
    /// ---
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
    ///         size: {type: integer, maximum: 3}}}}}
    /// ```
    pub(crate) CRD_BREAKS_RESOURCES = "crd-breaks-resources", Warning
}

/// A finding points at no more resources than this.
const MOST_SHOWN: usize = 3;

/// What the change does to one value of one resource.
struct Harm<'a> {
    resource: &'a Item<'a>,
    path: String,
    place: Place,
    /// What is wrong with the value, in words.
    label: String,
}

/// `previous` is the CRD that `crd` updates.
pub(super) fn check<'a>(cluster: &mut Cluster<'a>, crd: &'a Item<'a>, previous: &'a Item<'a>) {
    let Some(definition) = Definition::of(crd.object) else {
        return;
    };
    let resources = resources_left_alone(cluster, definition);
    if resources.is_empty() {
        return;
    }
    let crds = [previous.object, crd.object].map(slice::from_ref);
    let (catalogs, none) = (crds.map(Catalog::new), Catalog::default());
    let [before, after] =
        [0, 1].map(|index| Definitions::new((crds[index], &catalogs[index]), (&[], &none)));
    let (mut pruned, mut refused) = (Vec::new(), Vec::new());
    for resource in resources {
        let [old, new] = [&before, &after].map(|crd| hold(resource.object, cluster.target, crd));
        pruned.extend(first_lost(old.root(), new.root()).map(|lost| Harm {
            resource,
            path: old.path_of(lost),
            place: old.place_of(lost),
            label: "the new schema does not have this field".to_owned(),
        }));
        let error = first_new_error((&old, &before), (&new, &after), cluster.target);
        refused.extend(error.map(|error| Harm {
            resource,
            path: error.path.unwrap_or_default(),
            place: error.place,
            label: error.message,
        }));
    }
    report_pruned(cluster, crd, definition, &pruned);
    report_refused(cluster, crd, definition, &refused);
}

/// The installed resources of a CRD for which the input has no manifest.
fn resources_left_alone<'a>(cluster: &Cluster<'a>, crd: Definition<'a>) -> Vec<&'a Item<'a>> {
    let inventory = cluster.inventory;
    let is_left_alone = |item: &&Item<'_>| {
        cluster.holds(item)
            && inventory
                .copies(item.identity)
                .all(|copy| copy.is_installed)
    };
    let resources = inventory.of_kind(crd.group(), crd.kind());
    resources.filter(is_left_alone).collect()
}

/// A value that `old` has and `new` lacks. The status is left out, since the controller writes it anew.
fn first_lost<'a>(old: Node<'a>, new: Node<'_>) -> Option<Node<'a>> {
    let is_root = old.parent().is_none();
    let mut entries = old.entries().filter(|entry| {
        entry.value.origin() != Origin::Default && !(is_root && entry.name == "status")
    });
    let in_entries = entries.find_map(|entry| match new.get(entry.name) {
        Some(kept) => first_lost(entry.value, kept),
        None => Some(entry.value).filter(|value| !value.is_null()),
    });
    in_entries
        .or_else(|| (old.items().zip(new.items())).find_map(|(old, new)| first_lost(old, new)))
}

/// Each side is the resource as the server holds it under some CRD, and that CRD.
fn first_new_error(
    old: (&Object, &Definitions<'_>),
    new: (&Object, &Definitions<'_>),
    target: &Target<'_>,
) -> Option<Finding> {
    let errors = |(resource, crd)| {
        let findings = inspect(resource, target, crd).into_iter();
        let is_in_status = |error: &Finding| {
            error
                .path
                .as_ref()
                .is_some_and(|path| path.starts_with("status."))
        };
        Vec::from_iter(findings.filter(|finding| finding.is_error() && !is_in_status(finding)))
    };
    let now = Some(errors(new)).filter(|errors| !errors.is_empty())?;
    let earlier = errors(old);
    let is_known = |error: &Finding| {
        (earlier.iter()).any(|known| (&known.path, &known.message) == (&error.path, &error.message))
    };
    now.into_iter().find(|error| !is_known(error))
}

fn report_pruned(
    cluster: &mut Cluster<'_>,
    crd: &Item<'_>,
    definition: Definition<'_>,
    harms: &[Harm<'_>],
) {
    let Some(first) = harms.first() else { return };
    let message = format!(
        "the new schema does not have {}, so the installed {} loses that field{}",
        quoted(&first.path),
        first.resource.label(),
        others(harms)
    );
    report(cluster, crd, definition, harms, message)
        .help("keep the field in the schema, or back the resources up and move its value first");
}

fn report_refused(
    cluster: &mut Cluster<'_>,
    crd: &Item<'_>,
    definition: Definition<'_>,
    harms: &[Harm<'_>],
) {
    let Some(first) = harms.first() else { return };
    let consequence = if cluster.target.has_gate(&gates::CRD_VALIDATION_RATCHETING) {
        "it cannot be created again as it is, and some of its updates are refused"
    } else {
        "every update of it is refused"
    };
    let message = format!(
        "the installed {} does not fit the new schema, so {consequence}: {}{}",
        first.resource.label(),
        first.label,
        others(harms)
    );
    report(cluster, crd, definition, harms, message)
        .help("correct the resources before you apply the CRD, or loosen the schema");
}

/// How a message counts the resources after the first.
fn others(harms: &[Harm<'_>]) -> String {
    match harms.len() - 1 {
        0 => String::new(),
        1 => "; one more resource is affected".to_owned(),
        count => format!("; {count} more resources are affected"),
    }
}

fn report<'c>(
    cluster: &'c mut Cluster<'_>,
    crd: &Item<'_>,
    definition: Definition<'_>,
    harms: &[Harm<'_>],
    message: String,
) -> &'c mut Finding {
    let schema = definition.schema_node(harms[0].resource.object.version());
    let node = schema.map_or(crd.name_node(), |root| nearest_schema(root, &harms[0].path));
    let finding = cluster.report(&CRD_BREAKS_RESOURCES, crd, node, message);
    for harm in harms.iter().take(MOST_SHOWN) {
        finding.related(harm.place, harm.label.as_str());
    }
    finding
}

/// The part of a schema that describes a path such as `spec.ports[0].name`, as far as it goes.
fn nearest_schema<'a>(root: Node<'a>, path: &str) -> Node<'a> {
    let reached = path.split(['.', '[']).try_fold(root, |schema, step| {
        let below = if step.ends_with(']') {
            schema.get("items")
        } else {
            schema.at(&["properties", step])
        };
        below.ok_or(schema)
    });
    let (Ok(schema) | Err(schema)) = reached;
    schema
}
