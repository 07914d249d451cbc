//! A document as it is written, including the entries that later ones of the same name keep out of its tree.

use crate::tree::{Content, Slot};
use crate::{Node, NodeId, Sort, Span, Tree};

/// An entry that a repeated key or a merge below it overrides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overridden {
    pub key: Span,
    pub value: Slot,
    /// The key of the entry that takes its place.
    pub winner: NodeId,
}

impl Overridden {
    pub fn span(&self) -> Span {
        Span {
            start: self.key.start,
            end: self.value.span.end.max(self.key.end),
        }
    }
}

impl<'a> Node<'a> {
    /// Whether it is a map in which one entry overrides another that is written there too.
    pub fn has_overridden_entries(self) -> bool {
        !self.overridden().is_empty()
    }

    /// The tree lists these map by map, in the order in which it numbers the maps' keys.
    pub(crate) fn overridden(self) -> &'a [Overridden] {
        let (all, keys) = (&self.tree.overridden, self.children());
        let before = |key| all.partition_point(|entry| entry.winner.0 < key);
        &all[before(keys.start)..before(keys.end)]
    }
}

impl Tree {
    /// The place and the text of each string, number and boolean that is written as a value, in order. Overridden
    /// values count, and aliases do not. A number or a boolean has the text that JSON gives it.
    pub fn written_scalars(&self) -> Vec<(Span, String)> {
        let mut pending = vec![*self.root().slot()];
        pending.extend(self.overridden.iter().map(|entry| entry.value));
        let mut scalars = Vec::new();
        while let Some(slot) = pending.pop() {
            let is_alias = self
                .aliases
                .binary_search_by_key(&slot.span, |(alias, _)| *alias)
                .is_ok();
            let children = |first: u32, end: u32| self.slots[first as usize..end as usize].iter();
            let text = match slot.content {
                _ if is_alias => continue,
                Content::Null => continue,
                Content::List { first, end } => {
                    pending.extend(children(first, end));
                    continue;
                }
                Content::Map { first, end, .. } => {
                    pending.extend(children(first, end).skip(1).step_by(2));
                    continue;
                }
                Content::Bool(flag) => flag.to_string(),
                Content::Int(bytes) => i64::from_ne_bytes(bytes).to_string(),
                Content::Float(bytes) => f64::from_ne_bytes(bytes).to_string(),
                text => self.text(text).unwrap_or_default().to_owned(),
            };
            scalars.push((slot.span, text));
        }
        // A merge brings the same text into several maps.
        scalars.sort_on(|(span, _)| *span);
        scalars.dedup_by_key(|(span, _)| *span);
        scalars
    }
}
