//! Anchors, and the copies that aliases stand for.

use foldhash::HashMap;

use super::Builder;
use crate::error::Parsed;
use crate::tree::{Content, Slot};
use crate::{Error, MAX_ALIAS_BYTES, MAX_DEPTH, Problem, Sort, Span};

#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// The latest anchor of each name, as an index into `values`.
    names: HashMap<&'a str, usize>,
    /// `None` while the value is being read.
    values: Vec<Option<Slot>>,
    /// The text of each alias, and of the value that it copied.
    pub used: Vec<(Span, Span)>,
    /// In this document.
    copied_nodes: usize,
    /// In the whole file.
    copied_bytes: usize,
}

impl Aliases<'_> {
    pub fn forget_document(&mut self) {
        if !self.values.is_empty() {
            *self = Self {
                copied_bytes: self.copied_bytes,
                ..Self::default()
            };
        }
    }
}

impl<'a> Builder<'a> {
    /// Announces an anchor, whose value follows through [`Self::define_anchor`].
    pub fn declare_anchor(&mut self, name: &'a str) -> usize {
        let anchor = self.aliases.values.len();
        self.aliases.names.insert(name, anchor);
        self.aliases.values.push(None);
        anchor
    }

    pub fn define_anchor(&mut self, anchor: usize, value: Slot) {
        self.aliases.values[anchor] = Some(value);
    }

    /// The value of the alias that is written at `span`.
    pub fn expand_alias(&mut self, name: &str, span: Span) -> Parsed<Slot> {
        let refuse = |problem| Box::new(Error::new(problem, span));
        let anchor = *self
            .aliases
            .names
            .get(name)
            .ok_or_else(|| refuse(Problem::UnknownAnchor))?;
        let original =
            self.aliases.values[anchor].ok_or_else(|| refuse(Problem::AliasInsideAnchor))?;
        self.aliases.used.push((span, original.span));
        let mut copy = self.copy(original, self.depth).map_err(refuse)?;
        if self.is_mostly_copies() {
            return Err(refuse(Problem::TooManyAliases));
        }
        if matches!(copy.content, Content::Merge) {
            copy.content = self.store("<<");
        }
        Ok(Slot { span, ..copy })
    }

    fn copy(&mut self, original: Slot, depth: usize) -> Result<Slot, Problem> {
        self.aliases.copied_nodes += 1;
        self.charge_for_copy(size_of::<Slot>() + self.text(original.content).len())?;
        let mut copy = Slot {
            shared: true,
            ..original
        };
        if let Content::List { first, end } | Content::Map { first, end, .. } = &mut copy.content {
            if depth == MAX_DEPTH {
                return Err(Problem::TooDeep);
            }
            let start = self.slots.len();
            self.slots
                .extend_from_within(*first as usize..*end as usize);
            (*first, *end) = (start as u32, self.slots.len() as u32);
            for child in start..self.slots.len() {
                self.slots[child] = self.copy(self.slots[child], depth + 1)?;
            }
        }
        Ok(copy)
    }

    pub(super) fn charge_for_copy(&mut self, bytes: usize) -> Result<(), Problem> {
        self.aliases.copied_bytes += bytes;
        if self.aliases.copied_bytes > MAX_ALIAS_BYTES {
            Err(Problem::AliasesTooLarge)
        } else {
            Ok(())
        }
    }

    /// kubectl's own guard: copies may make up 99% of a document of 400,000 nodes, down to 10% of 4,000,000.
    fn is_mostly_copies(&self) -> bool {
        // It counts an alias as a node of its own, beside the copy.
        let nodes =
            (self.slots.len() + self.pending.len() + self.depth + self.aliases.used.len() + 2)
                as f64;
        let allowed = 0.99 - 0.89 * ((nodes - 400_000.0) / 3_600_000.0).clamp(0.0, 1.0);
        nodes > 1000.0 && self.aliases.copied_nodes as f64 > allowed * nodes
    }

    /// Marks the originals of the copies.
    pub(super) fn mark_shared(&mut self) {
        let mut used: Vec<_> = self
            .aliases
            .used
            .iter()
            .map(|(_, original)| *original)
            .collect();
        if used.is_empty() {
            return;
        }
        used.sort_on(|span| (span.start, u32::MAX - span.end));
        used.dedup_by(|inner, outer| inner.end <= outer.end);
        for slot in &mut self.slots {
            let around = used[..used.partition_point(|span| span.start <= slot.span.start)].last();
            slot.shared |= around.is_some_and(|span| slot.span.end <= span.end);
        }
    }
}
