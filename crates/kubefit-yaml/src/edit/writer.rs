//! Goes down to each change, and spells what is new in the document's own style.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;

use super::new::{Member, double_quoted};
use super::{Change, Edit, Editor, New, is_alias, is_merged, lines, members, sibling};
use crate::scalar::Scalar;
use crate::{Node, NodeId, Sort, Span, Style};

/// How many values are looked at to learn how a document is indented.
const STYLE_SAMPLE: usize = 300;

pub(super) struct Writer<'a> {
    pub editor: &'a Editor<'a>,
    pub text: &'a str,
    pub line_break: &'static str,
    /// Whether the document puts even its keys in double quotes.
    pub is_json: bool,
    /// The text that is written again elsewhere, comments and all.
    carried: RefCell<HashMap<NodeId, Range<usize>>>,
}

/// Neighbouring members that make way, and what takes their place.
pub(super) struct Gap<'a> {
    pub old: Vec<Node<'a>>,
    pub new: Vec<Member>,
}

pub(super) fn edits<'a>(editor: &'a Editor<'a>, root: Node<'a>) -> Option<Vec<Edit>> {
    let is_quoted = |node: Node<'_>| {
        node.entries()
            .next()
            .is_some_and(|first| first.key.raw().starts_with('"'))
    };
    let writer = Writer {
        editor,
        text: root.source(),
        line_break: lines::line_break(root.source(), root.span().range().start),
        is_json: root.style() == Style::Flow && is_quoted(root),
        carried: RefCell::default(),
    };
    // Which comments have to stay behind is known only once all that moves has been written.
    let edits = writer.edits_in(root)?;
    if writer.carried.borrow().is_empty() {
        Some(edits)
    } else {
        writer.edits_in(root)
    }
}

impl<'a> Writer<'a> {
    /// The edits to the members of a collection, in order.
    fn edits_in(&self, collection: Node<'a>) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        if is_alias(collection) {
            return Some(edits);
        }
        let is_block = collection.style() == Style::Block;
        let mut gaps: Vec<Gap<'a>> = Vec::new();
        for (member, change) in self
            .editor
            .changed_members(collection)
            .filter(|(member, _)| !is_merged(*member))
        {
            let value = change.value.clone().or_else(|| self.emptied(member));
            if change.is_removed
                || (is_block
                    && value
                        .as_ref()
                        .is_some_and(|new| needs_own_lines(member, new)))
            {
                let name = change
                    .name
                    .as_deref()
                    .or(member.holder().map(|entry| entry.name))
                    .unwrap_or_default();
                let own = value
                    .filter(|_| !change.is_removed)
                    .map(|value| (name.to_owned(), value));
                let new = change
                    .before
                    .iter()
                    .cloned()
                    .chain(own)
                    .chain(change.after.iter().cloned());
                let previous = sibling(member, -1).map(Node::id);
                match gaps
                    .last_mut()
                    .filter(|gap| gap.old.last().map(|last| last.id()) == previous)
                {
                    Some(gap) => {
                        gap.old.push(member);
                        gap.new.extend(new);
                    }
                    None => gaps.push(Gap {
                        old: vec![member],
                        new: new.collect(),
                    }),
                }
            } else {
                self.edit_member(member, change, value.as_ref(), &mut edits)?;
            }
        }
        for gap in &gaps {
            edits.push(if is_block {
                self.fill_block(gap)?
            } else {
                self.fill_flow(gap)?
            });
        }
        let merges = self
            .editor
            .changes
            .get(&collection.id())
            .into_iter()
            .flat_map(|change| &change.merges);
        let is_kept = |span: Span| {
            !edits
                .iter()
                .any(|(other, _)| other.start <= span.start && span.end <= other.end)
        };
        let merges: Vec<_> = merges.filter(|(span, _)| is_kept(*span)).cloned().collect();
        edits.extend(merges);
        edits.retain(|(span, new)| self.text[span.range()] != *new);
        // Of two insertions at one place, the inner was made first.
        edits.sort_on(|(span, _)| *span);
        edits
            .windows(2)
            .all(|pair| pair[0].0.end <= pair[1].0.start)
            .then_some(edits)
    }

    /// For a member that stays where it is.
    fn edit_member(
        &self,
        member: Node<'a>,
        change: &Change,
        value: Option<&New>,
        edits: &mut Vec<Edit>,
    ) -> Option<()> {
        let is_in_block = member.parent()?.style() == Style::Block;
        if let Some(name) = &change.name {
            let key = member.holder()?.key;
            edits.push((key.span(), self.text_like(key, name)));
        }
        match value {
            Some(value) => edits.push(self.replacement(member, value)?),
            None => edits.append(&mut self.edits_in(member)?),
        }
        if change.before.is_empty() && change.after.is_empty() {
            Some(())
        } else if is_in_block {
            self.surround_block(member, change, edits)
        } else {
            self.surround_flow(member, change, edits)
        }
    }

    /// The empty collection that is left when all members are removed.
    fn emptied(&self, collection: Node<'a>) -> Option<New> {
        let vanishes = |change: &Change| {
            change.is_removed && change.before.is_empty() && change.after.is_empty()
        };
        let count = self
            .editor
            .changed_members(collection)
            .filter(|(_, change)| vanishes(change))
            .count();
        let empty = if collection.is_map() {
            New::Map(Vec::new())
        } else {
            New::List(Vec::new())
        };
        (count > 0 && count == collection.items().len() + collection.entries().len())
            .then_some(empty)
    }

    fn replacement(&self, old: Node<'a>, new: &New) -> Option<Edit> {
        let text = match new {
            _ if lines::has_tag(old) => return None,
            New::Text(text) => self.text_like(old, text),
            _ => self.flow_value(new, &self.flow_layout(old))?,
        };
        // A key in braces needs no colon while it has no value.
        let lacks_colon = old
            .holder()
            .is_some_and(|entry| entry.key.span().end == old.span().end);
        let lead = match old.span().is_empty() {
            true if lacks_colon => ": ",
            true => " ",
            false => "",
        };
        Some((old.span(), format!("{lead}{text}")))
    }

    /// A string in the quotes of the one that it replaces.
    fn text_like(&self, old: Node<'_>, text: &str) -> String {
        match old.style() {
            Style::SingleQuoted if double_quoted(text).len() == text.len() + 2 => {
                format!("'{}'", text.replace('\'', "''"))
            }
            Style::DoubleQuoted => double_quoted(text),
            _ => self.string(text),
        }
    }

    pub fn string(&self, text: &str) -> String {
        let is_plain = text
            .starts_with(|first: char| first.is_ascii_alphanumeric() || first == '/')
            && text
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
            && Scalar::of(text) == Scalar::Text;
        if is_plain && !self.is_json {
            text.to_owned()
        } else {
            double_quoted(text)
        }
    }

    /// The value that stands for an existing one, if its own text will not do.
    pub fn substitute(&self, node: Node<'a>) -> Option<New> {
        let replaced = self
            .editor
            .changes
            .get(&node.id())
            .and_then(|change| change.value.clone());
        let is_copy =
            super::ancestors(node).any(is_merged) || super::ancestors(node).skip(1).any(is_alias);
        replaced
            .or_else(|| self.emptied(node))
            .or_else(|| is_copy.then(|| self.editor.outcome(node)))
    }

    /// A part of the text around a value, with the changes inside the value made. `whole` is all that moves with it.
    pub fn carry(&self, node: Node<'a>, part: Range<usize>, whole: Range<usize>) -> Option<String> {
        self.carried.borrow_mut().insert(node.id(), whole);
        Some(lines::edited(self.text, part, &self.edits_in(node)?))
    }

    /// The comments that would be lost with this part of the text.
    pub fn stranded_comments(&self, part: Range<usize>, inside: &[Node<'a>]) -> Vec<&'a str> {
        lines::comments(self.text, part, inside, &|node| {
            self.carried.borrow().get(&node.id()).cloned()
        })
    }

    /// How much further than its key the document indents a map, or else a list.
    pub fn step(&self, of_list: bool) -> &'a str {
        let mut pending = VecDeque::from([self.editor.tree.root()]);
        let step_of = |node: Node<'a>| {
            let first = if node.style() == Style::Flow {
                node.entries().next()?.key
            } else {
                node
            };
            let inner = lines::margin(self.text, first.span().range().start)?;
            let key = node.holder()?.key.span().range().start;
            let outer = lines::margin(self.text, key)
                .map_or_else(|| lines::prefix(self.text, key).len(), str::len);
            inner
                .get(outer..)
                .filter(|step| of_list || !step.is_empty())
        };
        for _ in 0..STYLE_SAMPLE {
            let Some(node) = pending.pop_front() else {
                break;
            };
            let is_sample = if of_list {
                node.is_list()
            } else {
                node.is_map()
            };
            if let Some(step) = (is_sample && !node.is_shared())
                .then(|| step_of(node))
                .flatten()
            {
                return step;
            }
            pending.extend(
                members(node)
                    .take(STYLE_SAMPLE)
                    .filter(|member| member.is_map() || member.is_list()),
            );
        }
        if of_list { "" } else { "  " }
    }
}

/// Whether a replacement in a block cannot simply take the span of the old value.
fn needs_own_lines(old: Node<'_>, new: &New) -> bool {
    let is_empty =
        matches!(new, New::List(items) if items.is_empty()) || *new == New::Map(Vec::new());
    let is_one_word = is_alias(old) || (old.style() != Style::Block && !old.raw().contains('\n'));
    let stays_in_brackets = old.style() == Style::Flow && !old.children().is_empty();
    !is_one_word || !(new.is_scalar() || is_empty || stays_in_brackets)
}
