//! Applying an object that the cluster already holds, from `installed` or from earlier in the input.

pub(super) mod changed_crd;
pub(super) mod exported;
mod neighbours;

use kubefit_model::{Finding, Severity, rule};
use kubefit_server::{CHANGE_IGNORED, FIELD_IMMUTABLE};

use crate::applier::SecondCopy;
use crate::cluster::{Cluster, State};
use crate::inventory::Item;

rule! {
    /// The input has two manifests for the same object.
    ///
    /// kubectl applies the second over the first, and Argo CD sends only the second, so what only the first
    /// sets is lost. Identical copies do no harm there. Under Helm 3 and Flux any second copy is an error, except within a chart's `crds/`.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {first: one}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {second: two}
    /// ```
    pub(crate) OBJECT_DUPLICATE = "object-duplicate", Warning
    symptom {
        messages: &["may not add resource with an already registered id"],
        cause: "two manifests give the same object",
        remedy: "remove one, or turn it into a patch; a base may be included twice",
    }
    symptom {
        messages: &[r#"CustomResourceDefinition "{name}" in namespace "" exists and cannot be imported"#],
        cause: "the chart has a CRD both in `crds/` and among its templates",
        remedy: "if so, it fails on an empty cluster too: keep one of the two",
        rank: 2,
    }
    symptom {
        messages: &[r#"{kind} "{name}" already exists"#],
        cause: "the input has the object twice",
        remedy: "if so, it fails on an empty cluster too: merge the two, or rename one",
        rank: 2,
    }
}

pub(crate) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    if let Some(dropped) = cluster.applier.dropped_copy(item) {
        report_duplicate(cluster, item, dropped, None);
    }
    exported::check(cluster, item, cluster.previous(item));
    let Some(previous) = cluster.previous(item) else {
        return;
    };
    let complaint = match cluster.applier.second_copy(item, previous) {
        _ if previous.is_installed => None,
        SecondCopy::Updates => None,
        SecondCopy::Harmless => return,
        SecondCopy::Refused(complaint) => Some(complaint),
    };
    if cluster.state(item) != State::Refused {
        neighbours::check_growth(cluster, item, previous);
        neighbours::check_scaling(cluster, item, previous);
        changed_crd::check(cluster, item, previous);
    }
    // An update of what is installed has been judged with the object itself.
    if previous.is_installed || (complaint.is_none() && check_second_copy(cluster, item)) {
        return;
    }
    report_duplicate(cluster, item, previous, complaint);
}

/// Reports what the object has against it as an update, beyond what it has as a new one. True if it is refused.
fn check_second_copy(cluster: &mut Cluster<'_>, item: &Item<'_>) -> bool {
    let Some(update) = cluster
        .update_of(item)
        .filter(|_| cluster.state(item) != State::Refused)
    else {
        return false;
    };
    let is_of_update = |finding: &&Finding| {
        finding.is_error()
            || [FIELD_IMMUTABLE.name, CHANGE_IGNORED.name].contains(&finding.rule.name)
    };
    for finding in update.findings.iter().filter(is_of_update) {
        cluster.add(Finding {
            object: Some(item.id),
            ..finding.clone()
        });
    }
    update.findings.iter().any(Finding::is_error)
}

/// `complaint` says why the applier fails on a second copy, if it does.
fn report_duplicate(
    cluster: &mut Cluster<'_>,
    item: &Item<'_>,
    previous: &Item<'_>,
    complaint: Option<&str>,
) {
    if complaint.is_some() || !item.root().equals(previous.root()) {
        let message = format!(
            "{} is defined twice, and {}",
            item.label(),
            complaint.unwrap_or("this copy replaces the first")
        );
        let finding = cluster.report(&OBJECT_DUPLICATE, item, item.name_node(), message);
        finding.severity(if complaint.is_some() {
            Severity::Error
        } else {
            Severity::Warning
        });
        finding
            .help("merge the two, or rename one")
            .related(previous.place(), "the first copy");
    }
}
