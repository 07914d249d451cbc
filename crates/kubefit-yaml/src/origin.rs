//! Where the values of a changed tree come from.

use std::sync::Arc;

use crate::{Node, NodeId, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It stands in the text, though perhaps in another spelling.
    Written,
    /// It was filled in, with a fixed value or with a copy of another.
    Default,
    /// It was taken from another tree.
    Kept,
}

#[derive(Debug)]
pub(crate) struct Lineage {
    /// The tree that was read from the text.
    pub parsed: Arc<Tree>,
    /// For each slot, its origin and the node of `parsed` that it is or copies.
    pub sources: Vec<(Origin, Option<NodeId>)>,
}

impl Tree {
    /// The tree that was read from the text: this one, unless a draft made it.
    pub fn parsed(&self) -> &Self {
        self.lineage
            .as_ref()
            .map_or(self, |lineage| &lineage.parsed)
    }
}

impl<'a> Node<'a> {
    pub fn origin(self) -> Origin {
        let lineage = self.tree.lineage.as_ref();
        lineage.map_or(Origin::Written, |lineage| {
            lineage.sources[self.id().0 as usize].0
        })
    }

    /// The node that was read from the text for this one. For a copy, that is its original.
    pub fn written(self) -> Option<Node<'a>> {
        let Some(lineage) = &self.tree.lineage else {
            return Some(self);
        };
        lineage.sources[self.id().0 as usize]
            .1
            .map(|id| lineage.parsed.node(id))
    }

    /// This node or its nearest ancestor that stands in the text.
    pub fn written_ancestor(self) -> Node<'a> {
        match self.written() {
            Some(_) => self,
            None => self.parent().map_or(self, Node::written_ancestor),
        }
    }
}
