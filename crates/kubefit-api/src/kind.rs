use std::cmp::Reverse;
use std::fmt;

use crate::{Release, Releases, Struct, kinds_named};

/// A kind in one API version, such as `apps/v1` `Deployment`.
#[derive(Debug)]
pub struct Kind {
    /// Empty for the core group.
    pub group: &'static str,
    pub version: &'static str,
    pub name: &'static str,
    /// The name in URLs and webhook rules, such as `deployments`.
    pub resource: &'static str,
    pub namespaced: bool,
    /// The releases that can serve it, if only after it is switched on.
    pub present: Releases,
    /// The releases that serve it by default.
    pub served: Releases,
    /// The release that deprecates it, which may be later than [`Release::NEWEST`].
    pub deprecated: Option<Release>,
    /// The release that removed it, or is planned to. What 1.16 removed is still `present` in 1.17.
    pub removed: Option<Release>,
    /// With `resource`, what identifies the stored objects: `apps` for an `extensions` Deployment.
    pub storage_group: &'static str,
    /// The name of a different kind that takes over from it.
    pub successor: Option<&'static str>,
    pub schema: &'static Struct,
}

impl Kind {
    /// As manifests write it: `v1`, `apps/v1`.
    pub fn api_version(&self) -> String {
        if self.group.is_empty() {
            self.version.to_owned()
        } else {
            format!("{}/{}", self.group, self.version)
        }
    }

    /// Every kind through which the same stored objects are reached, this one included.
    pub fn equivalents(&self) -> impl Iterator<Item = &'static Kind> + Clone {
        kinds_named(self.name).filter(|other| other.storage_group == self.storage_group)
    }

    /// The other kinds that can do its job, in any release. The newest, and so the best, comes first.
    pub fn alternatives(&self) -> Vec<&'static Kind> {
        let successors = self.successor.into_iter().flat_map(kinds_named);
        let mut others: Vec<_> = self
            .equivalents()
            .filter(|other| *other != self)
            .chain(successors)
            .collect();
        others.sort_by_cached_key(|other| Reverse(other.recency()));
        others
    }

    /// The alternatives that came after it, newest first.
    pub fn replacements(&self) -> Vec<&'static Kind> {
        let mut others = self.alternatives();
        others.retain(|other| other.name != self.name || other.recency() > self.recency());
        others
    }

    /// Of versions that came in one release, or before the oldest known, the more stable counts as the later.
    fn recency(&self) -> (Option<Release>, bool, bool) {
        (
            self.present.first(),
            !self.version.contains("alpha"),
            !self.version.contains("beta"),
        )
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.version, self.group) == (other.name, other.version, other.group)
    }
}

impl Eq for Kind {}

/// As in `apps/v1 Deployment`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.api_version(), self.name)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Kind, Release, Releases, kind, kinds};

    fn names(kinds: impl IntoIterator<Item = &'static Kind>) -> Vec<String> {
        kinds.into_iter().map(Kind::to_string).collect()
    }

    #[test]
    fn every_kind_can_be_found() {
        for known in kinds() {
            assert_eq!(kind(known.group, known.version, known.name), Some(known));
        }
        assert_eq!(kind("", "v1", "Deployment"), None);
    }

    #[test]
    fn what_1_16_removed_could_be_switched_back_on() {
        let deployment = kind("extensions", "v1beta1", "Deployment").unwrap();
        assert_eq!(deployment.served, Releases::between(5, 15));
        assert_eq!(deployment.present, Releases::between(5, 17));
        assert_eq!(deployment.removed, Some(Release::new(16)));
    }

    #[test]
    fn replacements_cross_groups_and_kinds() {
        let replacements =
            |group, version, name| names(kind(group, version, name).unwrap().replacements());
        assert_eq!(
            replacements("extensions", "v1beta1", "Ingress"),
            [
                "networking.k8s.io/v1 Ingress",
                "networking.k8s.io/v1beta1 Ingress"
            ]
        );
        assert_eq!(
            replacements("extensions", "v1beta1", "Job"),
            ["batch/v1 Job"]
        );
        assert_eq!(
            replacements("batch", "v2alpha1", "ScheduledJob")[0],
            "batch/v1 CronJob"
        );
        assert!(replacements("policy", "v1beta1", "PodSecurityPolicy").is_empty());
    }

    #[test]
    fn events_are_one_resource_in_two_groups() {
        let equivalents = names(kind("", "v1", "Event").unwrap().equivalents());
        assert_eq!(
            equivalents,
            [
                "v1 Event",
                "events.k8s.io/v1 Event",
                "events.k8s.io/v1beta1 Event"
            ]
        );
    }
}
