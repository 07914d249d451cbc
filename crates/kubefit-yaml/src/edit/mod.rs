//! Turns changes to a tree's values into the smallest changes to its text.
//!
//! An [`Editor`] first only records what is asked of it. `sharing` then keeps those changes from spreading through
//! anchors, `block` and `flow` place them in the text, and `writer` spells new values in the style of their neighbours.

mod block;
mod dashes;
mod flow;
mod lines;
mod losses;
mod new;
mod sharing;
mod writer;

use std::collections::BTreeMap;

pub use self::dashes::{Items, part_into_items};
pub use self::lines::line_break;
use self::new::Member;
pub use self::new::New;
use crate::{Latest, Node, NodeId, Span, Tree};

/// A span of a file, and the text that takes its place.
pub type Edit = (Span, String);

/// Up to this size, an edited document is read again to see that it means what it should. Doing so for every finding
/// in a larger one would take quadratic time.
const PROOFREAD_BYTES: usize = 32 << 10;

/// Collects changes to one document. Entries and items are named by their values.
pub struct Editor<'a> {
    tree: &'a Tree,
    /// Every ancestor of a changed value is here too, so that the work is in proportion to the changes.
    changes: BTreeMap<NodeId, Change>,
    is_impossible: bool,
}

#[derive(Default)]
struct Change {
    name: Option<String>,
    value: Option<New>,
    is_removed: bool,
    before: Vec<Member>,
    after: Vec<Member>,
    /// On a map: the aliases of its `<<` keys that have to be written out.
    merges: Vec<Edit>,
}

impl<'a> Editor<'a> {
    /// `node` is any part of the document.
    pub fn new(node: Node<'a>) -> Self {
        Self {
            tree: node.tree,
            changes: BTreeMap::new(),
            is_impossible: false,
        }
    }

    /// How many keys and values any edit has to go through, because the document has aliases.
    pub fn fixed_cost(&self) -> usize {
        if self.tree.aliases.is_empty() {
            0
        } else {
            self.tree.slots.len()
        }
    }

    pub fn replace(&mut self, node: Node<'_>, value: impl Into<New>) {
        self.change(node).value = Some(value.into());
    }

    pub fn rename(&mut self, node: Node<'_>, name: &str) {
        self.is_impossible |= node.holder().is_none();
        self.change(node).name = Some(name.to_owned());
    }

    /// Its comments stay, unless the value is written elsewhere and takes them along.
    pub fn remove(&mut self, node: Node<'_>) {
        self.change(node).is_removed = true;
    }

    /// Removes a value in order to write it elsewhere.
    pub fn take(&mut self, node: Node<'_>) -> New {
        self.remove(node);
        node.into()
    }

    /// A value as it will be, without its comments, its layout and its anchors.
    pub fn copy(&self, node: Node<'_>) -> New {
        self.outcome(node)
    }

    pub fn insert_before(&mut self, sibling: Node<'_>, name: &str, value: impl Into<New>) {
        self.change(sibling)
            .before
            .push((name.to_owned(), value.into()));
    }

    pub fn insert_after(&mut self, sibling: Node<'_>, name: &str, value: impl Into<New>) {
        self.change(sibling)
            .after
            .push((name.to_owned(), value.into()));
    }

    /// Sets the value at these keys, and adds the maps on the way that are missing.
    pub fn set(&mut self, node: Node<'_>, keys: &[&str], value: impl Into<New>) {
        let Some((name, below)) = keys.split_first() else {
            return self.replace(node, value);
        };
        if let Some(child) = node.get(name).filter(|child| !self.is_removed(*child)) {
            return self.set(child, below, value);
        }
        self.is_impossible |= !node.is_map() && !node.is_null();
        let members = match last_member(node) {
            Some(last) => &mut self.change(last).after,
            None => match self.change(node).value.get_or_insert(New::Map(Vec::new())) {
                New::Map(members) => members,
                _ => return self.is_impossible = true,
            },
        };
        new::set(members, keys, value.into());
    }

    /// Adds an item to the end of a list.
    pub fn push(&mut self, list: Node<'_>, item: impl Into<New>) {
        self.is_impossible |= !list.is_list() && !list.is_null();
        match last_member(list) {
            Some(last) => self.insert_after(last, "", item),
            None => match self.change(list).value.get_or_insert(New::List(Vec::new())) {
                New::List(items) => items.push(item.into()),
                _ => self.is_impossible = true,
            },
        }
    }

    /// What a value will be, as a document of its own.
    pub fn preview(&self, node: Node<'_>) -> Option<Tree> {
        read_one(self.outcome(node).to_json())
    }

    /// The edits, in order. None if there are none, if the text is written in a way that they would not survive, or if
    /// they would take with them an entry that a repeated key overrides.
    pub fn finish(mut self) -> Option<Vec<Edit>> {
        let root = self.tree.root();
        if self.is_impossible || self.changes.get(&root.id())?.is_gone() {
            return None;
        }
        let is_risky =
            self.changes.values().any(Change::moves_text) || !self.tree.aliases.is_empty();
        let expected = (is_risky && self.tree.span.range().len() <= PROOFREAD_BYTES)
            .then(|| self.outcome(root));
        self.confine()?;
        let edits = writer::edits(&self, root).filter(|edits| !edits.is_empty())?;
        let rewrites_overridden = self.rewrites_overridden(&edits);
        let Some(expected) = expected else {
            return (!rewrites_overridden).then_some(edits);
        };
        let edited = read_one(lines::edited(
            &self.tree.source,
            self.tree.span.range(),
            &edits,
        ))?;
        let keeps_overridden = edited.overridden.len() >= self.tree.overridden.len();
        let outcome = Editor::new(edited.root()).outcome(edited.root());
        (keeps_overridden && outcome.means(&expected)).then_some(edits)
    }

    fn change(&mut self, node: Node<'_>) -> &mut Change {
        let node = node.holder().map_or(node, |entry| entry.value);
        for ancestor in ancestors(node).skip(1) {
            self.changes.entry(ancestor.id()).or_default();
        }
        self.changes.entry(node.id()).or_default()
    }

    fn is_removed(&self, node: Node<'_>) -> bool {
        self.changes
            .get(&node.id())
            .is_some_and(|change| change.is_removed)
    }

    /// The items or values of a collection that have changes in or around them.
    fn changed_members(&self, collection: Node<'_>) -> impl Iterator<Item = (Node<'a>, &Change)> {
        let ids = collection.children();
        self.changes
            .range(NodeId(ids.start)..NodeId(ids.end))
            .map(|(id, change)| (self.tree.node(*id), change))
    }
}

impl Change {
    /// Whether the value's own text no longer stands in its place.
    fn is_gone(&self) -> bool {
        self.is_removed || self.value.is_some()
    }

    fn adds_text(&self) -> bool {
        !self.before.is_empty()
            || !self.after.is_empty()
            || self.value.as_ref().is_some_and(|new| !new.is_scalar())
    }

    fn moves_text(&self) -> bool {
        self.is_removed || self.adds_text()
    }
}

fn read_one(text: String) -> Option<Tree> {
    crate::read(&text.into(), &Latest)
        .into_iter()
        .next()?
        .tree
        .ok()
}

/// The node itself comes first.
fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), |node| node.parent())
}

/// A list's items or a map's values.
fn members(collection: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    collection
        .items()
        .chain(collection.entries().map(|entry| entry.value))
}

fn last_member(collection: Node<'_>) -> Option<Node<'_>> {
    collection
        .children()
        .last()
        .map(|id| collection.tree.node(NodeId(id)))
}

/// The member that is so many places later in the same collection.
fn sibling(member: Node<'_>, places: i32) -> Option<Node<'_>> {
    let collection = member.parent()?;
    let id = member.id().0.checked_add_signed(if collection.is_map() {
        2 * places
    } else {
        places
    })?;
    collection
        .children()
        .contains(&id)
        .then(|| member.tree.node(NodeId(id)))
}

fn is_alias(node: Node<'_>) -> bool {
    node.is_shared() && node.raw().starts_with('*') && !node.raw().contains(char::is_whitespace)
}

fn is_merged(member: Node<'_>) -> bool {
    member.holder().is_some_and(|entry| entry.key.slot().merged)
}
