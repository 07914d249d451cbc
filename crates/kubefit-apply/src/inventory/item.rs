//! One object of the inventory, and what makes two manifests the same object.

use kubefit_model::{Object, Place, quoted};
use kubefit_yaml::Node;

/// An index into the inventory's items. For an object of the input it is also its index in the bundle.
pub(crate) type ItemId = usize;

pub struct Item<'a> {
    pub id: ItemId,
    pub object: &'a Object,
    pub identity: Identity<'a>,
    /// The name in URLs and webhook rules. Empty if the kind is unknown.
    pub resource: &'a str,
    pub is_installed: bool,
    /// The `metadata` and `spec` of its pods: a Pod itself, or a workload's template.
    pub pod: Option<Node<'a>>,
    /// The first item with the same identity, which may be this one.
    pub first_copy: ItemId,
    /// The next item with the same identity, on the same side.
    pub(super) next_copy: Option<ItemId>,
}

/// What makes two manifests the same object, whatever their API versions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    /// Empty if it is cluster-scoped.
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> Identity<'a> {
    pub fn new(group: &'a str, kind: &'a str, namespace: &'a str, name: &'a str) -> Self {
        Self {
            group,
            kind,
            namespace,
            name,
        }
    }

    pub fn of_namespace(name: &'a str) -> Self {
        Self::new("", "Namespace", "", name)
    }

    /// As in "Deployment `web`".
    pub fn label(self) -> String {
        format!("{} {}", self.kind.escape_debug(), quoted(self.name))
    }
}

impl<'a> Item<'a> {
    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.identity.kind == kind && self.identity.group == group
    }

    pub fn is_crd(&self) -> bool {
        self.is("apiextensions.k8s.io", "CustomResourceDefinition")
    }

    pub fn root(&self) -> Node<'a> {
        self.object.root()
    }

    /// Where a finding on the value at these keys points. If the object lacks that value, it is the
    /// last one on the way there.
    pub fn nearest(&self, keys: &[&str]) -> Node<'a> {
        (0..=keys.len())
            .rev()
            .find_map(|depth| self.root().at(&keys[..depth]))
            .unwrap_or_else(|| self.root())
    }

    pub fn name_node(&self) -> Node<'a> {
        self.nearest(&["metadata", "name"])
    }

    pub fn place(&self) -> Place {
        self.object.place_of(self.name_node())
    }

    pub fn label(&self) -> String {
        self.identity.label()
    }

    pub fn annotation(&self, key: &str) -> &'a str {
        self.object.annotation(key)
    }

    /// Whether no later manifest on its side is for the same object.
    pub fn is_last_copy(&self) -> bool {
        self.next_copy.is_none()
    }

    /// The server admits a bare Pod when it is applied, but a workload's pods only later, out of the applier's sight.
    pub fn is_bare_pod(&self) -> bool {
        self.is("", "Pod")
    }
}
