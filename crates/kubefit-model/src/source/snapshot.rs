//! How a snapshot of a cluster is told from a manifest.

use kubefit_yaml::Node;

/// The `kind` of a snapshot.
pub const KIND: &str = "ClusterSnapshot";

/// The `apiVersion` of a snapshot is this, and then the number of its format.
pub const FORMAT_PREFIX: &str = "kubefit/v";

/// The newest format. A new one is needed only for a change that an earlier program would misread.
pub const FORMAT: u32 = 1;

/// What `unread` calls the feature gates. Its other items are kinds.
pub const GATES: &str = "featureGates";

pub fn is_snapshot(root: Node<'_>) -> bool {
    root.text("kind") == KIND && root.text("apiVersion").starts_with(FORMAT_PREFIX)
}

/// The objects in a document, if it is a snapshot. They are not called `items`, so that kubectl never applies them.
pub fn objects_in(root: Node<'_>) -> Option<Node<'_>> {
    root.get("objects")
        .filter(|objects| objects.is_list() && is_snapshot(root))
}
