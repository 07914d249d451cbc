//! What a set of changes would take away from the text.

use foldhash::HashSet;

use super::{Edit, Editor, New, members};
use crate::{Node, NodeId};

impl<'a> Editor<'a> {
    /// The outermost values whose scalars are all removed or replaced, and not moved elsewhere.
    pub fn dropped(&self) -> Vec<Node<'a>> {
        let mut moved = HashSet::default();
        for change in self.changes.values() {
            let added = change.before.iter().chain(&change.after);
            for new in added.map(|(_, new)| new).chain(&change.value) {
                collect_moved(new, &mut moved);
            }
        }
        let mut dropped = Vec::new();
        self.collect_dropped(self.tree.root(), false, &moved, &mut dropped);
        dropped
    }

    /// Returns whether any of the node's text is kept.
    fn collect_dropped(
        &self,
        node: Node<'a>,
        is_parent_gone: bool,
        moved: &HashSet<NodeId>,
        dropped: &mut Vec<Node<'a>>,
    ) -> bool {
        let change = self.changes.get(&node.id());
        let is_gone = match change.and_then(|change| change.value.as_ref()) {
            Some(new) if holds(new, &Editor::new(node).outcome(node)) => return true,
            Some(_) => true,
            None if moved.contains(&node.id()) => false,
            None => is_parent_gone || change.is_some_and(|change| change.is_removed),
        };
        if !is_gone && change.is_none() {
            return true;
        }
        let earlier = dropped.len();
        let mut is_kept = !is_gone;
        for member in members(node) {
            is_kept |= self.collect_dropped(member, is_gone, moved, dropped);
        }
        let is_scalar = !node.is_map() && !node.is_list() && !node.is_null();
        if !is_kept && (is_scalar || dropped.len() > earlier) {
            dropped.truncate(earlier);
            dropped.push(node);
        }
        is_kept
    }

    /// Whether an edit rewrites text that holds an overridden entry, which the changes know nothing of.
    pub(super) fn rewrites_overridden(&self, edits: &[Edit]) -> bool {
        self.tree.overridden.iter().any(|entry| {
            let hidden = entry.span();
            let next = edits.partition_point(|(span, _)| span.end <= hidden.start);
            edits
                .get(next)
                .is_some_and(|(span, _)| span.start < hidden.end)
        })
    }
}

fn collect_moved(new: &New, moved: &mut HashSet<NodeId>) {
    match new {
        New::Existing(id) => _ = moved.insert(*id),
        New::List(items) => items.iter().for_each(|item| collect_moved(item, moved)),
        New::Map(members) => members
            .iter()
            .for_each(|(_, value)| collect_moved(value, moved)),
        New::Literal(_) | New::Text(_) => {}
    }
}

/// Whether a replacement is the old value, or only wraps it.
fn holds(new: &New, old: &New) -> bool {
    new == old
        || match new {
            New::List(items) => items.iter().any(|item| holds(item, old)),
            New::Map(members) => members.iter().any(|(_, value)| holds(value, old)),
            _ => false,
        }
}
