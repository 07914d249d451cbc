//! Keeps a change from reaching other places through an anchor.
//!
//! An alias stays if it is to have the same value as its anchor. Otherwise its value is written out.

use foldhash::{HashMap, HashMapExt};

use super::{Change, Editor, New, ancestors, is_alias, is_merged, last_member, members};
use crate::{Node, NodeId, Span};

impl<'a> Editor<'a> {
    pub(super) fn confine(&mut self) -> Option<()> {
        let maps = self
            .changes
            .keys()
            .map(|id| self.tree.node(*id))
            .filter(|node| !is_copy(*node));
        for map in maps.collect::<Vec<_>>() {
            self.detach_from_merges(map)?;
        }
        let is_involved = |(id, change): (&NodeId, &Change)| {
            let node = self.tree.node(*id);
            node.is_shared() || (change.is_gone() && node.raw().contains(['&', '*']))
        };
        if self.tree.aliases.is_empty() || !self.changes.iter().any(is_involved) {
            return Some(());
        }

        let written = written_values(self.tree.root());
        let additions = self.changes.iter().filter(|(_, change)| change.adds_text());
        let first_addition = additions
            .map(|(id, _)| self.tree.node(*id).span().start)
            .min()
            .unwrap_or(u32::MAX);
        let mut broken = Vec::new();
        for &(alias, original) in &self.tree.aliases {
            // An anchor under `<<` or under a repeated key is in no value, and so is not edited.
            let Some(&original) = written.get(&original) else {
                continue;
            };
            let copy = written.get(&alias).copied();
            let host = copy.unwrap_or_else(|| innermost_around(self.tree.root(), alias));
            // Text that is moved may come to stand before its anchor.
            let stays_in_reach = self.gone_around(original) == self.gone_around(host)
                || (self.gone_around(original).is_none() && original.span().end <= first_addition);
            let is_changed = |node: Node<'_>| self.changes.contains_key(&node.id());
            let agrees = match copy {
                Some(copy) if is_changed(copy) || is_changed(original) => {
                    self.outcome(copy) == self.outcome(original)
                }
                _ => !is_changed(original),
            };
            if !stays_in_reach || !agrees {
                broken.push((alias, original, host, copy.is_some()));
            }
        }
        for (alias, original, host, is_value) in broken {
            if is_value {
                self.replace(host, self.outcome(host));
            } else {
                self.change(host)
                    .merges
                    .push((alias, Editor::new(original).outcome(original).to_json()));
            }
        }
        Some(())
    }

    /// A merged entry has no text of its own. It is overridden if that will do, or else the map is written out.
    fn detach_from_merges(&mut self, map: Node<'a>) -> Option<()> {
        let (mut overrides, mut needs_writing_out) = (Vec::new(), false);
        for (member, change) in self.changed_members(map) {
            let Some(entry) = member.holder() else { break };
            let loses_key = change.is_removed || change.name.is_some();
            needs_writing_out |= loses_key && (is_merged(member) || entry.key.slot().overrides);
            if is_merged(member) {
                overrides.extend(change.before.iter().chain(&change.after).cloned());
                let outcome = self.outcome(member);
                if outcome != Editor::new(member).outcome(member) {
                    overrides.push((entry.name.to_owned(), outcome));
                }
            }
        }
        let last_own = last_member(map)
            .filter(|last| !is_merged(*last) && last.span().end + 1 >= map.span().end);
        if needs_writing_out || (!overrides.is_empty() && last_own.is_none()) {
            map.parent()?;
            let kept = |member: Node<'_>| {
                if is_merged(member) {
                    self.outcome(member)
                } else {
                    member.into()
                }
            };
            let written_out = self.rebuild(map, &kept, &New::clone);
            self.change(map).value.get_or_insert(written_out);
        } else if let Some(last) = last_own.filter(|_| !overrides.is_empty()) {
            // Whatever comes later wins, so these must follow the last `<<`.
            self.change(last).after.append(&mut overrides);
        }
        Some(())
    }

    /// The innermost value around a node whose text does not stay where it is.
    fn gone_around(&self, node: Node<'_>) -> Option<NodeId> {
        ancestors(node)
            .map(Node::id)
            .find(|id| self.changes.get(id).is_some_and(|change| change.is_gone()))
    }
}

fn is_copy(node: Node<'_>) -> bool {
    ancestors(node).any(|ancestor| is_alias(ancestor) || is_merged(ancestor))
}

/// The shared values that stand in the text, aliases included and their contents not.
fn written_values(root: Node<'_>) -> HashMap<Span, Node<'_>> {
    let (mut written, mut pending) = (HashMap::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if node.is_shared() {
            written.insert(node.span(), node);
        }
        if !is_alias(node) {
            pending.extend(members(node).filter(|member| !is_merged(*member)));
        }
    }
    written
}

fn innermost_around(node: Node<'_>, span: Span) -> Node<'_> {
    let holds =
        |member: &Node<'_>| member.span().start <= span.start && span.end <= member.span().end;
    members(node)
        .filter(|member| !is_merged(*member))
        .find(holds)
        .map_or(node, |inner| innermost_around(inner, span))
}
