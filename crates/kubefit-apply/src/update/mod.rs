//! Applying an object that the cluster already holds, from `installed` or from earlier in the input.

pub(super) mod immutable;

use foldhash::HashMap;
use kubefit_model::{OnExisting, Severity, rule};
use kubefit_yaml::Node;

use crate::applier::SecondCopy;
use crate::cluster::Cluster;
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
}

pub(crate) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    if let Some(dropped) = cluster.applier.dropped_copy(item) {
        report_duplicate(cluster, item, dropped, None);
    }
    let Some(previous) = cluster.previous(item) else {
        return;
    };
    let complaint = match cluster.applier.second_copy(item, previous) {
        _ if previous.is_installed => None,
        SecondCopy::Updates => None,
        SecondCopy::Harmless => return,
        SecondCopy::Refused(complaint) => Some(complaint),
    };
    let is_update = matches!(
        cluster.target.request(item.object).on_existing(),
        OnExisting::Patch | OnExisting::Replace
    );
    if complaint.is_none() && is_update && immutable::check(cluster, item, previous) {
        return;
    }
    if !previous.is_installed {
        report_duplicate(cluster, item, previous, complaint);
    }
}

/// `complaint` says why the applier fails on a second copy, if it does.
fn report_duplicate(
    cluster: &mut Cluster<'_>,
    item: &Item<'_>,
    previous: &Item<'_>,
    complaint: Option<&str>,
) {
    if complaint.is_some() || !is_unchanged(item, previous) {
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

impl Cluster<'_> {
    /// Client-side apply sends no request for an object that it would not change.
    pub fn is_never_sent(&self, item: &Item<'_>) -> bool {
        !self.target.request(item.object).is_server_side()
            && self
                .previous(item)
                .is_some_and(|previous| is_unchanged(item, previous))
    }
}

fn is_unchanged(item: &Item<'_>, previous: &Item<'_>) -> bool {
    item.root().equals(previous.root())
}

/// Each value of `new` with the value of the same key in `old`.
pub(super) fn paired_entries<'a, 'b>(
    new: Node<'a>,
    old: Node<'b>,
) -> impl Iterator<Item = (Node<'a>, Option<Node<'b>>)> {
    let old: HashMap<_, _> = old
        .entries()
        .map(|entry| (entry.name, entry.value))
        .collect();
    new.entries()
        .map(move |entry| (entry.value, old.get(entry.name).copied()))
}
