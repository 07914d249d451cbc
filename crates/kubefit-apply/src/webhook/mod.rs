//! What happens while an admission webhook cannot answer.

pub(super) mod admission;
pub(super) mod dry_run;
pub(super) mod own_backend;

use crate::cluster::Cluster;

pub(super) use self::admission::admit;

/// The checks on the webhooks themselves, once everything is applied.
pub(super) fn review(cluster: &mut Cluster<'_>) {
    dry_run::check(cluster);
    own_backend::check(cluster);
}
