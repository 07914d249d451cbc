//! What is known of an object that is not among the installed ones.

use kubefit_model::{Finding, Severity};

use super::Cluster;
use crate::inventory::{Identity, Item};

impl Cluster<'_> {
    /// Whether the cluster lacks this object, given that it is not installed.
    pub fn surely_lacks(&self, it: Identity<'_>) -> bool {
        let settings = self.target.settings;
        let key = [it.group, it.kind, it.namespace, it.name];
        let compare = |absent: &[String; 4]| absent.each_ref().map(String::as_str).cmp(&key);
        settings.knows_every(it.kind) || settings.absent_objects.binary_search_by(compare).is_ok()
    }

    /// Whether applying an object that is not installed can only create it.
    pub fn is_surely_new(&self, item: &Item<'_>) -> bool {
        let identity = item.identity;
        let namespace = Identity::of_namespace(identity.namespace);
        let is_in_new_namespace = !identity.namespace.is_empty()
            && self.surely_lacks(namespace)
            && !self.inventory.copies(namespace).any(|it| it.is_installed);
        identity.name.is_empty() || is_in_new_namespace || self.surely_lacks(identity)
    }

    /// Whether the object may be one of those that a snapshot leaves out.
    pub fn may_exist_unseen(&self, item: &Item<'_>) -> bool {
        self.target.settings.has_snapshot
            && self.previous(item).is_none()
            && !self.is_surely_new(item)
    }
}

/// For an error that only a creation meets.
pub(crate) fn unless_it_exists(finding: &mut Finding) {
    finding.severity(Severity::Warning);
    finding.message += ", unless it exists already, which a snapshot does not show";
}
