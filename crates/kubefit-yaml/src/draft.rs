//! Changes the values of a tree, and leaves its text alone.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::origin::Lineage;
use crate::tree::{Content, MOST_KEYS_SCANNED, Slot, key_mark};
use crate::{Node, NodeId, Origin, Span, Style, Tree, Value};

/// Defaults add about this many slots to an object, so most drafts never have to grow.
const SPARE_SLOTS: usize = 192;

/// A tree that is being changed. Its strings stay in the text, and only the index of its values is its own.
///
/// The members of a collection are adjacent, so they move when it gains or loses one. Their ids are then out of date
/// and have to be looked up again, while the collection's own id stays valid.
pub struct Draft {
    tree: Tree,
}

/// A change to one value, made while a draft is started.
#[derive(Clone, Debug, PartialEq)]
pub enum Amendment {
    /// Leaves out the entry or item.
    Drop,
    Text(Cow<'static, str>),
    /// A list or a map is empty.
    Value(Value<'static>),
}

impl Draft {
    /// Starts from one node of a tree, and all that is below it. The amendments are sorted, and name values, each once.
    pub fn new(from: &Arc<Tree>, root: NodeId, amendments: &[(NodeId, Amendment)]) -> Self {
        let parsed = from
            .lineage
            .as_ref()
            .map_or(from, |lineage| &lineage.parsed);
        // An item of a long list is a small part of its tree.
        let size = if root == from.root {
            from.slots.len()
        } else {
            0
        } + SPARE_SLOTS;
        let lineage = Lineage {
            parsed: Arc::clone(parsed),
            sources: Vec::with_capacity(size),
        };
        let mut draft = Self {
            tree: Tree {
                source: Arc::clone(&from.source),
                decoded: String::with_capacity(4 * SPARE_SLOTS),
                slots: Vec::with_capacity(size),
                root: NodeId(0),
                lineage: Some(Box::new(lineage)),
                span: from.span,
                aliases: Box::default(),
                overridden: Default::default(),
                parents: OnceLock::new(),
                wide_keys: OnceLock::new(),
            },
        };
        draft.adopt(from, root.0..root.0 + 1);
        let mut next = 0;
        while let Some(slot) = draft.tree.slots.get(next) {
            if let (members, width @ 1..) = members_of(slot.content) {
                let first = draft.len();
                draft.adopt_amended(from, members, width as u32, amendments);
                draft.set_members(NodeId(next as u32), first..draft.len());
            }
            next += 1;
        }
        draft
    }

    pub fn root(&self) -> NodeId {
        self.tree.root
    }

    /// For reading. What is above a node is not known before [`Draft::finish`].
    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.tree.node(id)
    }

    pub fn finish(mut self) -> Tree {
        self.tree.parents.take();
        self.tree
    }

    /// Gives a value another form, and keeps its origin.
    pub fn respell(&mut self, id: NodeId, value: Value<'_>) {
        self.tree.slots[id.0 as usize].content = self.content(value);
    }

    /// Puts a default in the place of a value.
    pub fn replace(&mut self, id: NodeId, value: Value<'_>) {
        self.respell(id, value);
        self.sources()[id.0 as usize] = (Origin::Default, None);
    }

    /// Adds a default to a map that lacks the key, or without a key to a list. A list or a map is added empty.
    pub fn add(&mut self, collection: NodeId, key: Option<&str>, value: Value<'_>) -> NodeId {
        let first = self.open(collection);
        self.push_key(collection, key, (Origin::Default, None));
        self.push_value(value, (Origin::Default, None));
        self.set_members(collection, first..self.len());
        NodeId(self.len() - 1)
    }

    /// Adds a default that is a copy of another value of this draft.
    pub fn add_copy(&mut self, collection: NodeId, key: Option<&str>, original: NodeId) -> NodeId {
        let copy = self.add(collection, key, Value::Null);
        let mut pending = vec![(original.0, copy.0)];
        while let Some((original, copy)) = pending.pop() {
            self.tree.slots[copy as usize] = self.tree.slots[original as usize];
            self.sources()[copy as usize].1 = self.sources()[original as usize].1;
            let (members, _) = members_of(self.tree.slots[copy as usize].content);
            let first = self.len();
            for member in members {
                pending.push((member, self.len()));
                self.push_value(Value::Null, (Origin::Default, None));
            }
            self.set_members(NodeId(copy), first..self.len());
        }
        copy
    }

    /// Adds values of another tree, each with its key if the collection is a map.
    pub fn add_foreign<'a>(
        &mut self,
        collection: NodeId,
        members: impl IntoIterator<Item = (Option<&'a str>, Node<'a>)>,
        origin: Origin,
    ) {
        let mut pending = vec![(collection, Vec::from_iter(members))];
        while let Some((collection, members)) = pending.pop() {
            let first = self.open(collection);
            for (key, value) in members {
                self.push_key(collection, key, (origin, None));
                self.push_value(value.value(), (origin, None));
                let entries = value.entries().map(|entry| (Some(entry.name), entry.value));
                let inner: Vec<_> = entries
                    .chain(value.items().map(|item| (None, item)))
                    .collect();
                if !inner.is_empty() {
                    pending.push((NodeId(self.len() - 1), inner));
                }
            }
            self.set_members(collection, first..self.len());
        }
    }

    /// Makes these values of the draft the only members of a collection, in this order. In a map each brings its key.
    pub fn arrange(&mut self, collection: NodeId, values: impl IntoIterator<Item = NodeId>) {
        let (_, width) = members_of(self.tree.slots[collection.0 as usize].content);
        let first = self.len();
        for value in values {
            let end = value.0 as usize + 1;
            self.move_to_end(end - width..end);
        }
        if let Content::Map { marks, .. } = &mut self.tree.slots[collection.0 as usize].content {
            *marks = u16::MAX;
        }
        self.set_members(collection, first..self.len());
    }

    pub fn remove(&mut self, map: NodeId, key: &str) {
        let Some(removed) = self.node(map).get(key).map(Node::id) else {
            return;
        };
        let values = self.node(map).entries().map(|entry| entry.value.id());
        let others: Vec<_> = values.filter(|id| *id != removed).collect();
        self.arrange(map, others);
    }

    fn len(&self) -> u32 {
        self.tree.slots.len() as u32
    }

    fn sources(&mut self) -> &mut Vec<(Origin, Option<NodeId>)> {
        &mut self
            .tree
            .lineage
            .as_mut()
            .expect("a draft has a lineage")
            .sources
    }

    /// Appends the members of one collection, each of which takes `width` slots, with their amendments.
    fn adopt_amended(
        &mut self,
        from: &Tree,
        members: Range<u32>,
        width: u32,
        amendments: &[(NodeId, Amendment)],
    ) {
        let later = &amendments[amendments.partition_point(|(id, _)| id.0 < members.start)..];
        let mut next = members.start;
        for (id, amendment) in later.iter().take_while(|(id, _)| id.0 < members.end) {
            let value = match amendment {
                Amendment::Drop => None,
                Amendment::Text(text) => Some(Value::Str(text)),
                Amendment::Value(value) => Some(*value),
            };
            let end = id.0 + 1;
            self.adopt(from, next..if value.is_some() { end } else { end - width });
            if let Some(value) = value {
                self.respell(NodeId(self.len() - 1), value);
            }
            next = end;
        }
        self.adopt(from, next..members.end);
    }

    /// Appends slots of the tree that the draft starts from. Their members are still those of that tree.
    fn adopt(&mut self, from: &Tree, ids: Range<u32>) {
        let (range, first) = (ids.start as usize..ids.end as usize, self.tree.slots.len());
        self.tree
            .slots
            .extend_from_slice(&from.slots[range.clone()]);
        match &from.lineage {
            Some(lineage) => self.sources().extend_from_slice(&lineage.sources[range]),
            None => self
                .sources()
                .extend(ids.map(|id| (Origin::Written, Some(NodeId(id))))),
        }
        if from.decoded.is_empty() {
            return;
        }
        for index in first..self.tree.slots.len() {
            if let Content::Decoded(span) = self.tree.slots[index].content {
                self.respell(
                    NodeId(index as u32),
                    Value::Str(&from.decoded[span.range()]),
                );
            }
        }
    }

    /// Moves the members of a collection to where more can follow, and gives the first one's index.
    fn open(&mut self, collection: NodeId) -> u32 {
        let (members, _) = members_of(self.tree.slots[collection.0 as usize].content);
        let first = self.len();
        if members.end == first {
            return members.start;
        }
        self.move_to_end(members.start as usize..members.end as usize);
        first
    }

    fn move_to_end(&mut self, slots: Range<usize>) {
        self.tree.slots.extend_from_within(slots.clone());
        self.sources().extend_from_within(slots);
    }

    fn push_key(&mut self, map: NodeId, key: Option<&str>, source: (Origin, Option<NodeId>)) {
        if let Content::Map { marks, .. } = &mut self.tree.slots[map.0 as usize].content {
            let key = key.unwrap_or_default();
            *marks |= key_mark(key.as_bytes());
            self.push_value(Value::Str(key), source);
        }
    }

    fn push_value(&mut self, value: Value<'_>, source: (Origin, Option<NodeId>)) {
        let content = self.content(value);
        self.tree
            .slots
            .push(Slot::new(Span::default(), content, Style::Plain));
        self.sources().push(source);
    }

    fn set_members(&mut self, collection: NodeId, members: Range<u32>) {
        if members.len() > 2 * MOST_KEYS_SCANNED {
            self.tree.wide_keys.take();
        }
        if let Content::List { first, end } | Content::Map { first, end, .. } =
            &mut self.tree.slots[collection.0 as usize].content
        {
            (*first, *end) = (members.start, members.end);
        }
    }

    fn content(&mut self, value: Value<'_>) -> Content {
        match value {
            Value::Null => Content::Null,
            Value::Bool(flag) => Content::Bool(flag),
            Value::Int(number) => Content::Int(number.to_ne_bytes()),
            Value::Float(number) => Content::Float(number.to_ne_bytes()),
            Value::List => Content::List { first: 0, end: 0 },
            Value::Map => Content::Map {
                first: 0,
                end: 0,
                marks: 0,
            },
            Value::Str(text) => {
                let start = self.tree.decoded.len();
                self.tree.decoded.push_str(text);
                Content::Decoded(Span::new(start, self.tree.decoded.len()))
            }
        }
    }
}

/// The slots of a collection's members, and how many each member takes: none in a scalar.
fn members_of(content: Content) -> (Range<u32>, usize) {
    match content {
        Content::List { first, end } => (first..end, 1),
        Content::Map { first, end, .. } => (first..end, 2),
        _ => (0..0, 0),
    }
}
