//! Changes to maps and lists in brackets, which is all of JSON.

use super::lines::{line_end, margin, reindented};
use super::new::Member;
use super::writer::{Gap, Writer};
use super::{Change, Edit, New, is_alias, is_merged, sibling};
use crate::{Node, Span, Style};

/// How a collection sets its members apart.
#[derive(Clone)]
pub(super) enum Layout {
    /// Each starts a line, behind this margin.
    Lines(String),
    /// On one line, with this after each comma and colon.
    Inline(&'static str),
}

impl<'a> Writer<'a> {
    pub fn surround_flow(
        &self,
        member: Node<'a>,
        change: &Change,
        edits: &mut Vec<Edit>,
    ) -> Option<()> {
        let (start, end) = (self.flow_start(member)?, member.span().range().end);
        let layout = self.flow_layout(member);
        let space = self.space(&layout);
        let is_in_map = member.parent()?.is_map();
        if !change.before.is_empty() {
            let new = self.flow_members(&change.before, is_in_map, &layout)?;
            edits.push((Span::new(start, start), format!("{new},{space}")));
        }
        if change.after.is_empty() {
            return Some(());
        }
        let new = self.flow_members(&change.after, is_in_map, &layout)?;
        let rest = self.text[end..].trim_start_matches(' ');
        let after_comma = rest
            .strip_prefix(',')
            .map(|rest| rest.trim_start_matches(' '));
        if !matches!(layout, Layout::Lines(_)) || !after_comma.unwrap_or(rest).starts_with('#') {
            edits.push((Span::new(end, end), format!(",{space}{new}")));
            return Some(());
        }
        // The comment stays on the line that it is about.
        let comment_end = line_end(self.text, end);
        let (first_comma, last_comma) = if after_comma.is_some() {
            ("", ",")
        } else {
            (",", "")
        };
        edits.push((Span::new(end, end), first_comma.to_owned()));
        edits.push((
            Span::new(comment_end, comment_end),
            format!("{space}{new}{last_comma}"),
        ));
        Some(())
    }

    pub fn fill_flow(&self, gap: &Gap<'a>) -> Option<Edit> {
        let (first, last) = (*gap.old.first()?, *gap.old.last()?);
        let layout = self.flow_layout(first);
        let new = self.flow_members(&gap.new, first.parent()?.is_map(), &layout)?;
        let (start, end) = (self.flow_start(first)?, last.span().range().end);
        // One of the commas goes with them.
        let part = match (sibling(first, -1), sibling(last, 1)) {
            _ if !new.is_empty() => start..end,
            (_, Some(next)) if !is_merged(next) => start..self.flow_start(next)?,
            (Some(previous), _) if !is_merged(previous) => previous.span().range().end..end,
            _ => return None,
        };
        let indent = margin(self.text, start).unwrap_or(" ");
        let lead = if part.start == start && margin(self.text, start).is_some() {
            ""
        } else {
            " "
        };
        let comments = self.stranded_comments(part.clone(), &gap.old).into_iter();
        let comments: String = comments
            .flat_map(|comment| [lead, comment, self.line_break, indent])
            .collect();
        Some((Span::new(part.start, part.end), comments + &new))
    }

    /// None in a pair without braces, as in `[a: 1]`.
    fn flow_start(&self, member: Node<'a>) -> Option<usize> {
        let has_brackets = member.parent()?.raw().starts_with(['{', '[']);
        has_brackets.then(|| {
            member
                .holder()
                .map_or(member, |entry| entry.key)
                .span()
                .range()
                .start
        })
    }

    /// The layout of the collection that holds a member.
    pub fn flow_layout(&self, member: Node<'a>) -> Layout {
        let root = self.editor.tree.root();
        let is_tight = self.is_json
            && root
                .entries()
                .next()
                .is_some_and(|e| e.key.span().end + 1 == e.value.span().start);
        let start = self.flow_start(member).filter(|_| {
            member
                .parent()
                .is_some_and(|all| all.style() == Style::Flow)
        });
        match start.and_then(|start| margin(self.text, start)) {
            Some(margin) => Layout::Lines(margin.to_owned()),
            None => Layout::Inline(if is_tight { "" } else { " " }),
        }
    }

    /// A value for the rest of a line in a block.
    pub fn inline(&self, value: &New) -> Option<String> {
        self.flow_value(value, &Layout::Inline(" "))
    }

    /// `layout` is that of the collection around it.
    pub fn flow_value(&self, value: &New, layout: &Layout) -> Option<String> {
        let inner = match layout {
            Layout::Lines(margin) => Layout::Lines(format!("{margin}{}", self.step(false))),
            Layout::Inline(_) => layout.clone(),
        };
        let (open, members, close) = match value {
            New::Literal(text) => return Some(text.clone()),
            New::Text(text) => return Some(self.string(text)),
            New::Existing(id) => return self.existing_in_flow(self.editor.tree.node(*id), layout),
            New::Map(members) => ('{', self.flow_members(members, true, &inner)?, '}'),
            New::List(items) => {
                let members: Vec<_> = items
                    .iter()
                    .map(|item| (String::new(), item.clone()))
                    .collect();
                ('[', self.flow_members(&members, false, &inner)?, ']')
            }
        };
        Some(match layout {
            Layout::Lines(_) if !members.is_empty() => {
                format!(
                    "{open}{}{members}{}{close}",
                    self.space(&inner),
                    self.space(layout)
                )
            }
            _ => format!("{open}{members}{close}"),
        })
    }

    fn existing_in_flow(&self, node: Node<'a>, layout: &Layout) -> Option<String> {
        if let Some(other) = self.substitute(node) {
            return self.flow_value(&other, layout);
        }
        let fits_brackets = match node.style() {
            _ if is_alias(node) => true,
            Style::Block => false,
            Style::Plain => {
                !node.raw().is_empty()
                    && !node
                        .raw()
                        .contains(['\n', ',', '[', ']', '{', '}', ':', '?'])
            }
            _ => true,
        };
        if !fits_brackets || super::lines::has_tag(node) {
            return self.flow_value(&self.editor.outcome(node), layout);
        }
        let text = self.carry(node, node.span().range(), node.span().range())?;
        Some(match (self.flow_layout(node), layout) {
            (Layout::Lines(from), Layout::Lines(to)) => reindented(&text, &from, to),
            _ => text,
        })
    }

    fn flow_members(&self, members: &[Member], is_in_map: bool, layout: &Layout) -> Option<String> {
        let after_colon = if let Layout::Inline(space) = layout {
            space
        } else {
            " "
        };
        let member = |(name, value): &Member| {
            let value = self.flow_value(value, layout)?;
            Some(if is_in_map {
                format!("{}:{after_colon}{value}", self.string(name))
            } else {
                value
            })
        };
        Some(
            members
                .iter()
                .map(member)
                .collect::<Option<Vec<_>>>()?
                .join(&format!(",{}", self.space(layout))),
        )
    }

    /// What follows a comma.
    fn space(&self, layout: &Layout) -> String {
        match layout {
            Layout::Lines(margin) => format!("{}{margin}", self.line_break),
            Layout::Inline(space) => (*space).to_owned(),
        }
    }
}
