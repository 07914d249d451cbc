//! Changes to maps and lists that are laid out by indentation.

use std::ops::Range;

use super::lines::{line_end, margin, next_line, prefix, reindented, skip_space};
use super::new::Member;
use super::writer::{Gap, Writer};
use super::{Change, Edit, New, is_alias, last_member, sibling};
use crate::{Node, Span, Style};

/// Where a member is written.
struct Extent {
    /// At the comment lines directly above it, if any.
    head: usize,
    /// At its key or its dash.
    start: usize,
    /// At the end of its last line, or of the comment lines below that are indented as if they were part of it.
    end: usize,
    margin: String,
}

impl<'a> Writer<'a> {
    pub fn surround_block(
        &self,
        member: Node<'a>,
        change: &Change,
        edits: &mut Vec<Edit>,
    ) -> Option<()> {
        let Extent {
            head, end, margin, ..
        } = self.extent(member)?;
        let is_in_map = member.parent()?.is_map();
        let separator = format!("{}{margin}", self.line_break);
        let (mut before, mut after) = (change.before.clone(), change.after.as_slice());
        if is_in_map && is_open_ended(member) {
            before.extend_from_slice(std::mem::take(&mut after));
        }
        let written = |members| {
            self.block_members(members, is_in_map, &margin)
                .map(|lines| lines.join(&separator))
        };
        if !before.is_empty() {
            edits.push((Span::new(head, head), written(&before)? + &separator));
        }
        if !after.is_empty() {
            edits.push((Span::new(end, end), separator.clone() + &written(after)?));
        }
        Some(())
    }

    pub fn fill_block(&self, gap: &Gap<'a>) -> Option<Edit> {
        let (first, last) = (*gap.old.first()?, *gap.old.last()?);
        let Extent {
            head,
            margin: indent,
            ..
        } = self.extent(first)?;
        let end = self.extent(last)?.end;
        let mut lines: Vec<_> = self
            .stranded_comments(head..end, &gap.old)
            .into_iter()
            .map(str::to_owned)
            .collect();
        lines.append(&mut self.block_members(&gap.new, first.parent()?.is_map(), &indent)?);
        let span = match margin(self.text, head) {
            _ if !lines.is_empty() => Span::new(head, end),
            // The line break that ends a collection is where its parent adds entries, so the one before it goes.
            Some(margin) if sibling(last, 1).is_none() && end < self.text.len() => {
                let above = self.text[..head - margin.len()].strip_suffix('\n')?;
                Span::new(above.strip_suffix('\r').unwrap_or(above).len(), end)
            }
            Some(margin) => Span::new(head - margin.len(), next_line(self.text, end)),
            // The next line moves up behind the dash.
            None => Span::new(head, skip_space(self.text, end)),
        };
        Some((span, lines.join(&format!("{}{indent}", self.line_break))))
    }

    fn extent(&self, member: Node<'a>) -> Option<Extent> {
        let text = self.text;
        let start = match (member.holder(), sibling(member, -1)) {
            (Some(entry), _) => entry.key.span().range().start,
            (None, None) => member.parent()?.span().range().start,
            (None, Some(previous)) => {
                let mut at = skip_space(text, previous.span().range().end);
                while text[at..].starts_with('#') {
                    at = skip_space(text, line_end(text, at));
                }
                at
            }
        };
        let before = prefix(text, start);
        // Anything else is a `?`, or a key's own anchor or tag.
        if !before.bytes().all(|byte| matches!(byte, b' ' | b'-')) {
            return None;
        }
        let column = before.len();
        let comment_column = |line: &str| {
            line.find(|c| c != ' ')
                .filter(|at| line[*at..].starts_with('#'))
        };

        let mut head = start;
        // What is above the first key of a document is about the whole of it.
        let is_first_of_document =
            sibling(member, -1).is_none() && member.parent()?.parent().is_none();
        while !is_first_of_document
            && let Some(above) = margin(text, head).and_then(|_| (head - column).checked_sub(1))
            && comment_column(prefix(text, above)) == Some(column)
        {
            head = above - prefix(text, above).len() + column;
        }
        let mut end = line_end(text, member.span().range().end);
        let mut below = skip_space(text, end);
        while text[below..].starts_with('#') && prefix(text, below).len() > column {
            end = line_end(text, below);
            below = skip_space(text, end);
        }
        Some(Extent {
            head,
            start,
            end,
            margin: " ".repeat(column),
        })
    }

    /// The text of each member, whose first line lacks its margin.
    fn block_members(
        &self,
        members: &[Member],
        is_in_map: bool,
        margin: &str,
    ) -> Option<Vec<String>> {
        let member = |(name, value): &Member| {
            if is_in_map {
                self.block_entry(name, value, margin)
            } else {
                self.block_item(value, margin)
            }
        };
        members.iter().map(member).collect()
    }

    fn block_entry(&self, name: &str, value: &New, margin: &str) -> Option<String> {
        let key = self.string(name);
        if let New::Existing(id) = value {
            let node = self.editor.tree.node(*id);
            return match (self.substitute(node), self.text_after_key(node)) {
                (Some(other), _) => self.block_entry(name, &other, margin),
                (None, Some((extent, rest))) => {
                    let entry = node.holder()?;
                    let key = if entry.name == name {
                        entry.key.raw()
                    } else {
                        &key
                    };
                    let head = &self.text[extent.head..extent.start];
                    let rest = self.carry(node, rest, extent.head..extent.end)?;
                    Some(reindented(
                        &format!("{head}{key}{rest}"),
                        &extent.margin,
                        margin,
                    ))
                }
                (None, None) if node.style() == Style::Block => {
                    self.block_entry(name, &self.editor.outcome(node), margin)
                }
                (None, None) => Some(format!("{key}: {}", self.inline(value)?)),
            };
        }
        let inner = format!("{margin}{}", self.step(matches!(value, New::List(_))));
        Some(match self.block_collection(value, &inner)? {
            lines if lines.is_empty() => format!("{key}: {}", self.inline(value)?),
            lines => format!("{key}:{}{inner}{lines}", self.line_break),
        })
    }

    fn block_item(&self, value: &New, margin: &str) -> Option<String> {
        if let New::Existing(id) = value {
            let node = self.editor.tree.node(*id);
            let is_in_block_list = node
                .parent()
                .is_some_and(|list| list.is_list() && list.style() == Style::Block);
            if let Some(other) = self.substitute(node) {
                return self.block_item(&other, margin);
            } else if is_in_block_list && !is_open_ended(node) {
                let Extent {
                    head,
                    end,
                    margin: from,
                    ..
                } = self.extent(node)?;
                return Some(reindented(
                    &self.carry(node, head..end, head..end)?,
                    &from,
                    margin,
                ));
            } else if let Some((extent, rest)) = self
                .text_after_key(node)
                .filter(|_| node.style() != Style::Block)
            {
                let head = &self.text[extent.head..extent.start];
                let rest = self.carry(node, rest, extent.head..extent.end)?;
                return Some(reindented(
                    &format!("{head}-{}", rest.split_once(':')?.1),
                    &extent.margin,
                    margin,
                ));
            }
        }
        let lines = self.block_collection(value, &format!("{margin}  "))?;
        Some(format!(
            "- {}",
            if lines.is_empty() {
                self.inline(value)?
            } else {
                lines
            }
        ))
    }

    /// Empty for a value that fits on its key's line.
    fn block_collection(&self, value: &New, margin: &str) -> Option<String> {
        let lines = match value {
            New::Map(members) => self.block_members(members, true, margin)?,
            New::List(items) => items
                .iter()
                .map(|item| self.block_item(item, margin))
                .collect::<Option<_>>()?,
            _ => Vec::new(),
        };
        Some(lines.join(&format!("{}{margin}", self.line_break)))
    }

    /// From the colon on, if the value is in a block map and its text means the same elsewhere.
    fn text_after_key(&self, node: Node<'a>) -> Option<(Extent, Range<usize>)> {
        let entry = node
            .holder()
            .filter(|_| node.parent().is_some_and(|map| map.style() == Style::Block))?;
        let extent = self.extent(node).filter(|_| !is_open_ended(node))?;
        let rest = entry.key.span().range().end..extent.end;
        Some((extent, rest))
    }
}

/// Whether it ends in a `|` or `>` scalar whose value depends on what follows its last line.
fn is_open_ended(member: Node<'_>) -> bool {
    let is_block = |node: &Node<'_>| node.style() == Style::Block && !is_alias(*node);
    let last = std::iter::successors(Some(member), |node| last_member(*node))
        .take_while(is_block)
        .last();
    last.filter(|last| last.as_str().is_some())
        .is_some_and(|scalar| {
            let header = scalar.raw().split_whitespace().next().unwrap_or_default();
            let is_unterminated = !scalar.source()[scalar.span().range().end..].contains('\n');
            header.contains('+') || (is_unterminated && !header.contains('-'))
        })
}
