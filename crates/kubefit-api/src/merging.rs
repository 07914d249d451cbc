//! How a field's new value is merged with the one that the server holds.

use crate::Releases;

/// How one field merges, in some releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merging {
    /// The releases in which the field merges in just this way.
    pub releases: Releases,
    /// What a strategic merge patch does with it. Client-side apply and Helm 3 send those.
    pub patch: PatchStrategy,
    /// Whether such a patch removes the keys that the manifest lacks from the struct, or from each item of the list.
    /// Upstream calls this `retainKeys`.
    pub retains_keys: bool,
    /// What server-side apply does with it, if it is a list.
    pub list: ListType,
    /// Whether server-side apply replaces and owns the map or struct as a whole. For a list, this is about each item.
    pub is_atomic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchStrategy {
    /// Maps and structs merge key by key, and anything else is replaced.
    Plain,
    /// Even a map or struct is replaced.
    Replace,
    /// The list of scalars merges as a set.
    MergeValues,
    /// Items of the list merge if they agree in this field.
    MergeByKey(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListType {
    /// It is replaced and owned as a whole.
    Atomic,
    /// Each value is owned by itself.
    Set,
    /// Items merge if they agree in all these fields.
    Map(&'static [ListKey]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListKey {
    pub name: &'static str,
    /// What stands in for it in an item that leaves it out, as text: `TCP`, the empty string, or `0` for a number.
    pub default: Option<&'static str>,
}

impl Merging {
    /// How a field merges when upstream says nothing about it.
    pub const fn plain(releases: Releases) -> Self {
        Self {
            releases,
            patch: PatchStrategy::Plain,
            retains_keys: false,
            list: ListType::Atomic,
            is_atomic: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Release, kind};

    fn merging(group: &str, kind_name: &str, path: &str, minor: u8) -> Merging {
        let release = Release::new(minor);
        let (mut holder, mut merging) = (Some(kind(group, "v1", kind_name).unwrap().schema), None);
        for name in path.split('.') {
            let field = holder.unwrap().field(name, release).unwrap();
            (holder, merging) = (field.value.innermost_struct(), Some(field.merging(release)));
        }
        merging.unwrap()
    }

    #[test]
    fn ports_have_one_key_in_a_patch_and_two_on_the_server() {
        let ports = |minor| merging("", "Service", "spec.ports", minor);
        let defaults = |minor| match ports(minor).list {
            ListType::Map(keys) => Vec::from_iter(keys.iter().map(|key| (key.name, key.default))),
            other => panic!("{other:?}"),
        };
        assert_eq!(ports(5).patch, PatchStrategy::MergeByKey("port"));
        assert_eq!(ports(34).patch, PatchStrategy::MergeByKey("port"));
        assert_eq!(ports(34).releases, Releases::since(21));
        assert_eq!(defaults(20), [("port", Some("0")), ("protocol", None)]);
        assert_eq!(
            defaults(21),
            [("port", Some("0")), ("protocol", Some("TCP"))]
        );
    }

    #[test]
    fn a_list_without_a_type_follows_its_patch_strategy() {
        let volumes = merging("", "Pod", "spec.volumes", 25);
        assert!(volumes.retains_keys);
        assert!(matches!(volumes.list, ListType::Map([key]) if key.name == "name"));
        let finalizers = merging("", "Pod", "metadata.finalizers", 25);
        assert_eq!(
            (finalizers.patch, finalizers.list),
            (PatchStrategy::MergeValues, ListType::Set)
        );
        assert_eq!(
            merging("", "Pod", "spec.containers.args", 25),
            Merging::plain(Releases::ALL)
        );
    }

    #[test]
    fn maps_and_structs_can_be_atomic() {
        let selector = |minor| merging("", "Service", "spec.selector", minor);
        assert_eq!(selector(21), Merging::plain(Releases::between(5, 21)));
        assert!(selector(22).is_atomic);
        assert!(merging("apps", "Deployment", "spec.selector", 30).is_atomic);
        assert!(merging("", "Pod", "metadata.ownerReferences", 30).is_atomic);
        // A field can overrule its struct.
        assert!(merging("", "PersistentVolume", "spec.claimRef", 24).is_atomic);
        assert!(!merging("", "PersistentVolume", "spec.claimRef", 25).is_atomic);
    }

    #[test]
    fn structs_have_patch_strategies_too() {
        assert!(merging("apps", "Deployment", "spec.strategy", 30).retains_keys);
        assert_eq!(
            merging("policy", "PodDisruptionBudget", "spec.selector", 30).patch,
            PatchStrategy::Replace
        );
    }
}
