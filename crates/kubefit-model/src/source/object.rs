//! One object, as it is written or as the server holds it.

use std::sync::Arc;

use kubefit_api::Kind;
use kubefit_yaml::{Amendment, Draft, Node, NodeId, Span, Tree};

use super::{FileId, Place};

/// A map with an `apiVersion` and a `kind`. Nothing else about it is known to be sound.
#[derive(Clone)]
pub struct Object {
    pub file: FileId,
    /// The document's text, comments included and separators not. The items of a `List` share it.
    pub document: Span,
    /// Its kind, if any release has it built in.
    pub built_in: Option<&'static Kind>,
    tree: Arc<Tree>,
    root: NodeId,
    /// The root in the tree that was read from the text, which is `tree` unless a draft made that.
    written_root: NodeId,

    /// Looked up once, while the tree is in the processor's cache.
    name: Option<NodeId>,
    namespace: Option<NodeId>,
}

impl Object {
    pub fn new(file: FileId, document: Span, tree: Arc<Tree>, root: NodeId) -> Self {
        let [name, namespace] = names_in(tree.node(root));
        let mut object = Self {
            file,
            document,
            built_in: None,
            tree,
            root,
            written_root: root,
            name,
            namespace,
        };
        object.find_kind();
        object
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.node(self.root)
    }

    /// Starts on a changed form of one of its nodes. The amendments are sorted.
    pub fn draft(&self, root: NodeId, amendments: &[(NodeId, Amendment)]) -> Draft {
        Draft::new(&self.tree, root, amendments)
    }

    /// The object that a draft of this one has become. Findings on its values point into this one's text.
    pub fn changed(&self, draft: Draft) -> Self {
        let (root, tree) = (draft.root(), Arc::new(draft.finish()));
        let [name, namespace] = names_in(tree.node(root));
        let mut changed = Self {
            tree,
            root,
            name,
            namespace,
            ..*self
        };
        // A draft of a template may have become an object of another kind.
        if changed.root().written().map(Node::id) != self.root().written().map(Node::id) {
            changed.find_kind();
        }
        changed
    }

    fn find_kind(&mut self) {
        self.built_in = None;
        let (group, version) = self.group_and_version();
        self.built_in = kubefit_api::kind(group, version, self.kind());
    }

    /// The object as it stands in the text.
    pub fn written(&self) -> Node<'_> {
        self.tree.parsed().node(self.written_root)
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.tree.node(id)
    }

    pub fn is_list_item(&self) -> bool {
        self.written().id() != self.tree.parsed().root().id()
    }

    /// An item of a typed list, such as a `ConfigMapList`, may leave this and its kind to the list.
    pub fn api_version(&self) -> &str {
        self.own_text("apiVersion")
            .unwrap_or_else(|| self.list_text("apiVersion"))
    }

    /// Empty for the core group.
    pub fn group(&self) -> &str {
        self.group_and_version().0
    }

    pub fn version(&self) -> &str {
        self.group_and_version().1
    }

    fn group_and_version(&self) -> (&str, &str) {
        if let Some(kind) = self.built_in {
            return (kind.group, kind.version);
        }
        let api_version = self.api_version();
        api_version.split_once('/').unwrap_or(("", api_version))
    }

    pub fn kind(&self) -> &str {
        let known = self
            .built_in
            .map(|kind| kind.name)
            .or_else(|| self.own_text("kind"));
        known.unwrap_or_else(|| self.list_text("kind").trim_end_matches("List"))
    }

    /// The kind of its document, which for an item of a list is the list's.
    pub fn document_kind(&self) -> &str {
        self.list_text("kind")
    }

    fn own_text(&self, key: &str) -> Option<&str> {
        Some(self.text_at(&[key])).filter(|text| !text.is_empty())
    }

    fn list_text(&self, key: &str) -> &str {
        self.tree.parsed().root().text(key)
    }

    /// Whether it is this built-in kind, in any version.
    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.built_in
            .is_some_and(|built_in| built_in.name == kind && built_in.group == group)
    }

    /// Whether it was read from a cluster, and so has all that the server and others have added.
    pub fn is_export(&self) -> bool {
        let has = |name| !self.text_at(&["metadata", name]).is_empty();
        matches!(self.file, FileId::Installed(_))
            && (has("uid") || has("resourceVersion") || has("creationTimestamp"))
    }

    /// Whether it comes from a snapshot, which keeps only what bears on other objects. No manifest is compared with it.
    pub fn is_abridged(&self) -> bool {
        self.is_list_item() && super::snapshot::is_snapshot(self.tree.parsed().root())
    }

    /// Empty if it has none.
    pub fn name(&self) -> &str {
        self.name
            .and_then(|id| self.node(id).as_str())
            .unwrap_or_default()
    }

    /// The namespace that it names itself.
    pub fn namespace(&self) -> Option<&str> {
        self.node(self.namespace?)
            .as_str()
            .filter(|namespace| !namespace.is_empty())
    }

    /// The string at these keys, or an empty one.
    pub fn text_at(&self, keys: &[&str]) -> &str {
        self.root().text_at(keys)
    }

    /// The way to a node, such as `spec.containers[0].image`. As far as the node is written, it follows the text.
    pub fn path_of(&self, node: Node<'_>) -> String {
        let ancestor = node.written_ancestor();
        let (mut path, rest) = (
            nearest_text(ancestor).path_from(self.written()),
            node.path_from(ancestor),
        );
        if !path.is_empty() && !rest.is_empty() && !rest.starts_with('[') {
            path.push('.');
        }
        path + &rest
    }

    /// Empty if it has none with this key.
    pub fn annotation(&self, key: &str) -> &str {
        self.text_at(&["metadata", "annotations", key])
    }

    /// The entries of a comma-separated annotation.
    pub fn annotation_words(&self, key: &str) -> impl Iterator<Item = &str> + Clone + use<'_> {
        let entries = self.annotation(key).split(',').map(str::trim);
        entries.filter(|entry| !entry.is_empty())
    }

    /// The narrowest place that shows a node: a one-line scalar itself, otherwise its key or its first line.
    pub fn place_of(&self, node: Node<'_>) -> Place {
        let node = nearest_text(node);
        let first_line = node.raw().lines().next().unwrap_or_default();
        let speaks_for_itself = !node.is_map() && !node.is_list() && !node.span().is_empty();
        let span = match node.holder() {
            _ if speaks_for_itself && first_line.len() == node.raw().len() => node.span(),
            _ if node.id() == self.written_root => node.get("kind").unwrap_or(node).span(),
            Some(entry) => entry.key.span(),
            None => Span::new(
                node.span().range().start,
                node.span().range().start + first_line.trim_end().len(),
            ),
        };
        Place {
            file: self.file,
            span,
        }
    }
}

/// The nodes of an object's name and namespace.
fn names_in(root: Node<'_>) -> [Option<NodeId>; 2] {
    let metadata = root.get("metadata");
    ["name", "namespace"].map(|key| Some(metadata?.get(key)?.id()))
}

/// What stands in the text for a node. For a default that is the empty value which it replaces, or else its map.
fn nearest_text(node: Node<'_>) -> Node<'_> {
    if let Some(written) = node.written() {
        return written;
    }
    let ancestor = node.written_ancestor();
    let written = ancestor.written().unwrap_or(ancestor);
    let way_up = std::iter::successors(Some(node), |node| node.parent());
    let step = way_up.take_while(|node| node.id() != ancestor.id()).last();
    let replaced = step
        .and_then(Node::holder)
        .and_then(|entry| written.get(entry.name));
    replaced.filter(|value| value.is_zero()).unwrap_or(written)
}
