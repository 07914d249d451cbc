//! What Helm does about the objects that the cluster has already.

use kubefit_model::{Finding, HelmHook, Severity};
use kubefit_server::CHANGE_IGNORED;

use super::{HELM_REFUSES, Helm, Major};
use crate::inventory::Item;
use crate::inventory::chart::RELEASE_NAME;
use crate::merge::is_within;

const MANAGED_BY: &[&str] = &["metadata", "labels", "app.kubernetes.io/managed-by"];

impl Helm<'_> {
    /// Helm creates a hook anew, and takes over only what a release has marked as its own.
    pub(super) fn clash_with_installed(&self, item: &Item<'_>) -> Option<Finding> {
        let inventory = self.inventory;
        let live = inventory
            .copies(item.identity)
            .filter(|copy| copy.is_installed)
            .last()?;
        let is_export = live.object.is_export() && !inventory.is_previous(live);
        // A hook of the last release is still there, unless Helm deleted it once it had run.
        let is_left_over = inventory.is_previous(live)
            && HelmHook::of(live.object).is_some_and(|hook| !hook.is_deleted_afterwards());
        if !(is_export || is_left_over) || self.is_in_crds_folder(item) {
            return None;
        }
        let (problem, help) = match HelmHook::of(item.object) {
            Some(hook) if hook.is_deleted_first() || self.major == Major::Four => return None,
            Some(_) => (
                "Helm 3 fails to create this hook",
                "add `before-hook-creation` to its `helm.sh/hook-delete-policy`, so that Helm deletes the old one first",
            ),
            None if inventory
                .copies(item.identity)
                .any(|copy| inventory.is_previous(copy) && HelmHook::of(copy.object).is_none()) =>
            {
                return None;
            }
            None if is_export
                && live.object.text_at(MANAGED_BY) == "Helm"
                && !live.annotation(RELEASE_NAME).is_empty() =>
            {
                return None;
            }
            None => (
                "belongs to no release, so Helm refuses to take it over",
                "pass `--take-ownership`, or give the object in the cluster the label `app.kubernetes.io/managed-by: Helm` \
                 and the annotations `meta.helm.sh/release-name` and `meta.helm.sh/release-namespace`; uninstalling the \
                 release then deletes it",
            ),
        };
        let message = format!("{} exists already, and {problem}", item.label());
        let mut finding = Finding::on(&HELM_REFUSES, item.object, item.name_node(), message);
        if is_export {
            finding
                .help(help)
                .related(live.place(), "as it is in the cluster");
        } else {
            finding.message += ", unless it never ran as a hook or has been deleted since";
            finding
                .severity(Severity::Warning)
                .help(help)
                .related(live.place(), "as it was applied before");
        }
        Some(finding)
    }

    /// Warns of each CRD in `crds/` that is new or changed, and that Helm does not send.
    pub(super) fn check_crds_folder(&self) -> impl Iterator<Item = Finding> {
        let (inventory, chart) = (self.inventory, &self.inventory.chart);
        let is_unsent = |item: &&Item<'_>| {
            chart.is_in_crds_folder(item)
                && (chart.is_upgrade || chart.leaves_alone(inventory, item))
        };
        inventory.input().iter().filter(is_unsent).filter_map(|item| {
            let live = inventory.copies(item.identity).filter(|copy| copy.is_installed).last();
            let problem = match live {
                Some(live) if live.object.is_abridged() => return None,
                Some(live) if is_within(item.nearest(&["spec"]), live.nearest(&["spec"])) => return None,
                Some(_) => "differs from the one in the cluster, and Helm does not update what is in `crds/`",
                None if self.settings.fresh || inventory.has_previous() => "is new, and `helm upgrade` does not install what is in `crds/`",
                None => return None,
            };
            let mut finding = Finding::on(&CHANGE_IGNORED, item.object, item.name_node(), format!("{} {problem}", item.label()));
            finding.help("apply it with `kubectl apply --server-side` before you run Helm");
            Some(Finding { object: Some(item.id), ..finding })
        })
    }
}
