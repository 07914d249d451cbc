//! One document's values, as kubectl would send them to the server.

use std::fmt::Write;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::origin::Lineage;
use crate::written::Overridden;
use crate::{Sort, Span};

/// In a map with more keys than this, a key is looked up in an index.
pub(crate) const MOST_KEYS_SCANNED: usize = 256;

/// A path is stored with every finding below it, so longer keys are cut. No label has a longer one.
const LONGEST_KEY_IN_PATH: usize = 320;

/// A document after aliases, merge keys and duplicate keys are resolved: every node has one parent, and every
/// key is a string that occurs once in its map.
#[derive(Debug)]
pub struct Tree {
    /// The whole file, which spans and most strings point into.
    pub(crate) source: Arc<str>,
    /// The strings that differ from their spelling: escaped, folded or converted ones.
    pub(crate) decoded: String,
    /// A collection's children are adjacent. In a map, keys and values alternate.
    pub(crate) slots: Vec<Slot>,
    pub(crate) root: NodeId,
    /// Where each value comes from, in a tree that a [`Draft`](crate::Draft) made.
    pub(crate) lineage: Option<Box<Lineage>>,
    /// The document's text.
    pub(crate) span: Span,
    /// Where each alias is written, and where the value is that it stands for.
    pub(crate) aliases: Box<[(Span, Span)]>,
    pub(crate) overridden: Box<[Overridden]>,
    /// Worked out on first use, because only a finding needs its path.
    pub(crate) parents: OnceLock<Vec<Option<NodeId>>>,
    /// The keys of wide maps, each with its map's first slot, sorted by that and by name. Worked out on first use.
    pub(crate) wide_keys: OnceLock<Vec<(u32, NodeId)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub span: Span,
    pub content: Content,
    pub style: Style,
    pub shared: bool,
    /// On a key: a `<<` brought it into its map.
    pub merged: bool,
    /// On a key: it hides another of the same name.
    pub overrides: bool,
}

impl Slot {
    pub fn new(span: Span, content: Content, style: Style) -> Self {
        Self {
            span,
            content,
            style,
            shared: false,
            merged: false,
            overrides: false,
        }
    }
}

/// Numbers are kept as bytes so that a slot needs no eight-byte alignment.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Content {
    Null,
    Bool(bool),
    Int([u8; 8]),
    Float([u8; 8]),
    Source(Span),
    Decoded(Span),
    /// An unquoted `<<`, which merges as a key and is an ordinary string anywhere else.
    Merge,
    List {
        first: u32,
        end: u32,
    },
    Map {
        first: u32,
        end: u32,
        /// Has the [`key_mark`] of each key, so that most keys that are absent need no search.
        marks: u16,
    },
}

#[inline(always)]
pub(crate) fn key_hash(name: &[u8]) -> usize {
    if let [.., last] = name {
        name.len() * 7 + usize::from(*last)
    } else {
        0
    }
}

#[inline(always)]
pub(crate) fn key_mark(name: &[u8]) -> u16 {
    1 << (key_hash(name) % 16)
}

/// How a value was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A `|` or `>` scalar, or a collection laid out by indentation.
    Block,
    /// A collection in brackets or braces.
    Flow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    /// Includes `1e3` and `80.0`, which kubectl sends as integers.
    Int(i64),
    Float(f64),
    Str(&'a str),
    /// See [`Node::items`].
    List,
    /// See [`Node::entries`].
    Map,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) tree: &'a Tree,
    id: NodeId,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a str,
    pub key: Node<'a>,
    pub value: Node<'a>,
}

impl Tree {
    /// Makes a scalar the string that it is spelt as.
    pub fn take_as_text(&mut self, id: NodeId) {
        let slot = &mut self.slots[id.0 as usize];
        if let Content::Null | Content::Bool(_) | Content::Int(_) | Content::Float(_) = slot.content
        {
            slot.content = Content::Source(slot.span);
        }
    }

    pub fn root(&self) -> Node<'_> {
        self.node(self.root)
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    #[inline]
    pub(crate) fn text(&self, content: Content) -> Option<&str> {
        match content {
            Content::Source(span) => self.source.get(span.range()),
            Content::Decoded(span) => self.decoded.get(span.range()),
            Content::Merge => Some("<<"),
            _ => None,
        }
    }

    fn find_parents(&self) -> Vec<Option<NodeId>> {
        let mut parents = vec![None; self.slots.len()];
        let mut pending = vec![self.root];
        while let Some(parent) = pending.pop() {
            for child in self.node(parent).children() {
                parents[child as usize] = Some(parent);
                pending.push(NodeId(child));
            }
        }
        parents
    }

    /// The hottest loop of a check. Most keys differ in length, which shows without a look at the text.
    fn scan_keys(&self, first: u32, end: u32, name: &str) -> Option<u32> {
        if (end - first) as usize > 2 * MOST_KEYS_SCANNED {
            return self.find_in_wide_map(first, name);
        }
        let is_name = |text: &str, span: Span| {
            (span.end - span.start) as usize == name.len()
                && text.as_bytes().get(span.range()) == Some(name.as_bytes())
        };
        let (entries, _) = self.slots[first as usize..end as usize].as_chunks();
        let index = entries.iter().position(|[key, _]| match key.content {
            Content::Source(span) => is_name(&self.source, span),
            Content::Decoded(span) => is_name(&self.decoded, span),
            _ => name == "<<",
        })?;
        Some(first + 2 * index as u32)
    }

    #[cold]
    fn find_in_wide_map(&self, first: u32, name: &str) -> Option<u32> {
        let order = |&(first, key): &(u32, NodeId)| (first, self.node(key).as_str());
        let keys = self.wide_keys.get_or_init(|| {
            let (mut keys, mut pending) = (Vec::new(), vec![self.root]);
            while let Some(node) = pending.pop().map(|id| self.node(id)) {
                if node.entries().len() > MOST_KEYS_SCANNED {
                    keys.extend(
                        node.entries()
                            .map(|entry| (node.children().start, entry.key.id)),
                    );
                }
                pending.extend(node.children().map(NodeId));
            }
            keys.sort_on(order);
            keys
        });
        keys.binary_search_by_key(&(first, Some(name)), order)
            .ok()
            .map(|index| keys[index].1.0)
    }
}

impl<'a> Node<'a> {
    pub fn id(self) -> NodeId {
        self.id
    }

    /// Where the value is written, with its quotes but without its anchor or tag. Empty for a value that is left
    /// out, as in `key:`. An alias has the span of `*name`, and the nodes inside it have those of their originals.
    pub fn span(self) -> Span {
        self.slot().span
    }

    /// The value as it is written.
    pub fn raw(self) -> &'a str {
        &self.tree.source[self.span().range()]
    }

    /// The text of the whole file.
    pub fn source(self) -> &'a str {
        &self.tree.source
    }

    pub fn style(self) -> Style {
        self.slot().style
    }

    /// Whether the text also serves another place, through an anchor or a merge key.
    pub fn is_shared(self) -> bool {
        self.slot().shared
    }

    #[inline]
    pub fn value(self) -> Value<'a> {
        match self.slot().content {
            Content::Null => Value::Null,
            Content::Bool(value) => Value::Bool(value),
            Content::Int(bytes) => Value::Int(i64::from_ne_bytes(bytes)),
            Content::Float(bytes) => Value::Float(f64::from_ne_bytes(bytes)),
            text @ (Content::Source(_) | Content::Decoded(_) | Content::Merge) => {
                Value::Str(self.tree.text(text).unwrap_or_default())
            }
            Content::List { .. } => Value::List,
            Content::Map { .. } => Value::Map,
        }
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        matches!(self.slot().content, Content::Null)
    }

    pub fn is_list(self) -> bool {
        matches!(self.slot().content, Content::List { .. })
    }

    pub fn is_map(self) -> bool {
        matches!(self.slot().content, Content::Map { .. })
    }

    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        self.tree.text(self.slot().content)
    }

    pub fn as_int(self) -> Option<i64> {
        if let Value::Int(number) = self.value() {
            Some(number)
        } else {
            None
        }
    }

    pub fn as_bool(self) -> Option<bool> {
        if let Value::Bool(flag) = self.value() {
            Some(flag)
        } else {
            None
        }
    }

    /// A list's items; none for any other value.
    pub fn items(self) -> impl ExactSizeIterator<Item = Node<'a>> + Clone {
        let ids = if self.is_list() {
            self.children()
        } else {
            0..0
        };
        ids.map(move |id| self.tree.node(NodeId(id)))
    }

    /// A map's entries in the order written; none for any other value.
    pub fn entries(self) -> impl ExactSizeIterator<Item = Entry<'a>> + Clone {
        let ids = if self.is_map() { self.children() } else { 0..0 };
        ids.step_by(2)
            .map(move |id| self.tree.node(NodeId(id)).entry_of_key())
    }

    pub fn entry(self, name: &str) -> Option<Entry<'a>> {
        self.find_key(name)
            .map(|key| self.tree.node(NodeId(key)).entry_of_key())
    }

    #[inline]
    pub fn get(self, name: &str) -> Option<Node<'a>> {
        self.find_key(name)
            .map(|key| self.tree.node(NodeId(key + 1)))
    }

    /// Follows keys downwards.
    #[inline]
    pub fn at(self, names: &[&str]) -> Option<Node<'a>> {
        names.iter().try_fold(self, |node, name| node.get(name))
    }

    pub fn parent(self) -> Option<Node<'a>> {
        let parents = self.tree.parents.get_or_init(|| self.tree.find_parents());
        parents[self.id.0 as usize].map(|id| self.tree.node(id))
    }

    /// The map entry whose key or value this is.
    pub fn holder(self) -> Option<Entry<'a>> {
        let first = self
            .parent()
            .filter(|parent| parent.is_map())?
            .children()
            .start;
        Some(
            self.tree
                .node(NodeId(self.id.0 - (self.id.0 - first) % 2))
                .entry_of_key(),
        )
    }

    /// The way here from `ancestor`, such as `spec.containers[0].image`.
    pub fn path_from(self, ancestor: Node<'_>) -> String {
        let steps = std::iter::successors(Some(self), |node| node.parent())
            .take_while(|node| node.id != ancestor.id);
        let mut path = String::new();
        for node in steps.collect::<Vec<_>>().into_iter().rev() {
            if let Some(entry) = node.holder() {
                path.push_str(if path.is_empty() { "" } else { "." });
                path.extend(entry.name.chars().take(LONGEST_KEY_IN_PATH));
            } else if let Some(list) = node.parent() {
                let _ = write!(path, "[{}]", node.id.0 - list.children().start);
            }
        }
        path
    }

    #[inline(always)]
    pub(crate) fn slot(self) -> &'a Slot {
        &self.tree.slots[self.id.0 as usize]
    }

    #[inline]
    pub(crate) fn children(self) -> Range<u32> {
        match self.slot().content {
            Content::List { first, end } | Content::Map { first, end, .. } => first..end,
            _ => 0..0,
        }
    }

    /// Inlined, so that the mark of a fixed name is worked out by the compiler, and most absent keys cost no call.
    /// In wasm, a copy at each of the many callers weighs too much.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn find_key(self, name: &str) -> Option<u32> {
        match self.slot().content {
            Content::Map { first, end, marks } if marks & key_mark(name.as_bytes()) != 0 => {
                self.tree.scan_keys(first, end, name)
            }
            _ => None,
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn entry_of_key(self) -> Entry<'a> {
        Entry {
            name: self.as_str().unwrap_or_default(),
            key: self,
            value: self.tree.node(NodeId(self.id.0 + 1)),
        }
    }
}
