//! Puts a tree together from the bottom up. Its buffers serve every document of a file.

mod aliases;
mod keys;

use std::sync::{Arc, OnceLock};

use self::aliases::Aliases;
use crate::error::Parsed;
use crate::tree::{Content, Slot};
use crate::written::Overridden;
use crate::{Document, Error, MAX_DEPTH, MAX_VALUES, NodeId, Problem, Remark, Span, Style, Tree};

pub(crate) struct Builder<'a> {
    pub source: &'a Arc<str>,
    pub is_yaml_1_2: bool,
    /// The strings that differ from their spelling.
    pub decoded: String,
    pub remarks: Vec<Remark>,
    /// The children of the collections that are still open.
    pending: Vec<Slot>,
    /// The children of the closed ones.
    slots: Vec<Slot>,
    depth: usize,
    /// How many keys and values the file has had so far.
    values: usize,
    aliases: Aliases<'a>,
    overridden: Vec<Overridden>,
}

/// A collection that is being read.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    /// Its offset in the text.
    pub start: usize,
    first_pending: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Arc<str>, is_yaml_1_2: bool) -> Self {
        Self {
            source,
            is_yaml_1_2,
            decoded: String::new(),
            remarks: Vec::new(),
            pending: Vec::new(),
            slots: Vec::new(),
            depth: 0,
            values: 0,
            aliases: Aliases::default(),
            overridden: Vec::new(),
        }
    }

    pub fn open(&mut self, start: usize) -> Parsed<Open> {
        if self.depth == MAX_DEPTH {
            self.refuse(Problem::TooDeep, start)?;
        }
        self.depth += 1;
        Ok(Open {
            start,
            first_pending: self.pending.len(),
        })
    }

    /// Adds an item, or in turn a key and its value. A key is a string or a merge key by now.
    #[inline(always)]
    pub fn push(&mut self, child: Slot) -> Parsed<()> {
        if self.values == MAX_VALUES {
            return self.refuse(Problem::TooManyValues, child.span.range().start);
        }
        self.values += 1;
        self.pending.push(child);
        Ok(())
    }

    #[cold]
    fn refuse(&self, limit: Problem, at: usize) -> Parsed<()> {
        Error::new(limit, Span::character(self.source, at)).raise()
    }

    /// The latest child.
    pub fn last(&self) -> Slot {
        self.pending.last().copied().unwrap_or(Slot::new(
            Span::default(),
            Content::Null,
            Style::Plain,
        ))
    }

    /// Where the text of the latest child ends.
    pub fn last_end(&self) -> usize {
        self.last().span.range().end
    }

    pub fn close_list(&mut self, open: Open, end: usize, style: Style) -> Slot {
        let (first, last) = self.close(open);
        Slot::new(
            Span::new(open.start, end),
            Content::List { first, end: last },
            style,
        )
    }

    pub fn close_map(&mut self, open: Open, end: usize, style: Style) -> Parsed<Slot> {
        let marks = self.settle_keys(open.first_pending)?;
        let (first, last) = self.close(open);
        Ok(Slot::new(
            Span::new(open.start, end),
            Content::Map {
                first,
                end: last,
                marks,
            },
            style,
        ))
    }

    /// What was added to `decoded` since it had this length.
    pub fn decoded_since(&self, start: usize) -> Content {
        Content::Decoded(Span::new(start, self.decoded.len()))
    }

    pub fn store(&mut self, text: &str) -> Content {
        let start = self.decoded.len();
        self.decoded.push_str(text);
        self.decoded_since(start)
    }

    /// Empty for what is no string.
    #[inline]
    pub fn text(&self, content: Content) -> &str {
        match content {
            Content::Source(span) => &self.source[span.range()],
            Content::Decoded(span) => &self.decoded[span.range()],
            Content::Merge => "<<",
            _ => "",
        }
    }

    /// Hands over the document, and is ready for the next.
    pub fn finish(&mut self, span: Span, root: Parsed<Slot>) -> Document {
        let document = match root {
            Ok(root) => Document {
                span,
                tree: Ok(self.tree(span, root)),
                remarks: std::mem::take(&mut self.remarks),
            },
            Err(error) => Document::refused(span, *error),
        };
        self.decoded.clear();
        self.remarks.clear();
        self.pending.clear();
        self.slots.clear();
        self.overridden.clear();
        self.depth = 0;
        self.aliases.forget_document();
        document
    }

    fn tree(&mut self, span: Span, root: Slot) -> Tree {
        let id = NodeId(self.slots.len() as u32);
        self.slots.push(root);
        self.mark_shared();
        Tree {
            source: Arc::clone(self.source),
            decoded: self.decoded.as_str().into(),
            slots: self.slots.as_slice().into(),
            root: id,
            lineage: None,
            span,
            aliases: self.aliases.used.as_slice().into(),
            overridden: self.overridden.as_slice().into(),
            parents: OnceLock::new(),
            wide_keys: OnceLock::new(),
        }
    }

    fn close(&mut self, open: Open) -> (u32, u32) {
        self.depth -= 1;
        let first = self.slots.len() as u32;
        self.slots
            .extend_from_slice(&self.pending[open.first_pending..]);
        self.pending.truncate(open.first_pending);
        (first, self.slots.len() as u32)
    }
}
