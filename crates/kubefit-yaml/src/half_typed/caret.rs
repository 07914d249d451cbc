//! What stands at a position in half-typed text.

use std::ops::Range;
use std::sync::Arc;

use super::mending::{after_dashes, is_in_word, parse, push_cut, sound_length};
use crate::{Node, NodeId, Span, Tree};

/// The document around a position, read with [`Caret::MARK`] in place of the word that is being typed there.
pub struct Caret {
    pub tree: Arc<Tree>,
    /// The key or the value that is the mark.
    pub node: NodeId,
    /// In the text that was given. It may be empty.
    pub word: Span,
    /// The word starts its line and has no colon yet. It was read as a key, although it may be meant as a value.
    pub lacks_colon: bool,
    /// It stands where a list's dashes do, and was read as if it had one.
    pub lacks_dash: bool,
    /// Where the tree's text starts in the text that was given.
    start: usize,
    /// By how many bytes the word's line is longer in the tree's text.
    growth: isize,
}

/// How much of a document's other lines is read, from most to least.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mending {
    None,
    UnsoundLines,
    AllButAncestors,
}

impl Caret {
    pub const MARK: &str = "kubefitCaretMark";

    /// None in a comment, inside a longer text, and where nothing tells what the line belongs to.
    pub fn at(text: &str, offset: usize) -> Option<Self> {
        let (before, after) = text.split_at_checked(offset)?;
        let word = before.trim_end_matches(is_in_word).len()
            ..text.len() - after.trim_start_matches(is_in_word).len();
        let line = before.rfind('\n').map_or(0, |end| end + 1)
            ..after.find('\n').map_or(text.len(), |end| offset + end);
        let (head, tail) = (&text[line.start..word.start], &text[word.end..line.end]);
        let follows_syntax =
            head.is_empty() || head.ends_with([' ', '\u{feff}', '[', '{', ',', '"', '\'']);
        if !follows_syntax || text[word.clone()].starts_with('-') || head.starts_with("---") {
            return None;
        }
        let has_colon = tail.starts_with(':');
        let lacks_colon = after_dashes(head).is_empty() && !has_colon;
        if lacks_colon
            && !(tail.trim().is_empty() || tail.trim_start().starts_with(['#', ',', '}', ']']))
        {
            return None;
        }

        let mark = format!("{}{}", Self::MARK, if lacks_colon { ": " } else { "" });
        let (content, closers) = (tail.trim_end(), closers(&text[line.clone()]));
        // Each with whether it adds a dash.
        let mut lines = vec![(format!("{head}{mark}{tail}"), false)];
        lines.extend(
            (!closers.is_empty()).then(|| (format!("{head}{mark}{content}{closers}"), false)),
        );
        if lacks_colon {
            lines.push((format!("{head}- {mark}{tail}"), true));
        } else if has_colon {
            lines.push((format!("{head}{mark}:"), false));
        }
        lines.push((format!("{head}{mark}{content},"), false));

        let document = document_around(text, &line);
        let rest = &text[line.end..document.end];
        // A new key would take in the lines under it, so those cannot be left out of account.
        let next = rest.lines().find(|line| says_something(line));
        let takes_lines = lacks_colon && next.is_some_and(|line| depth(line) > 2 * head.len() + 1);
        for mending in [
            Mending::None,
            Mending::UnsoundLines,
            Mending::AllButAncestors,
        ] {
            if takes_lines && mending == Mending::AllButAncestors {
                break;
            }
            let above = mend_above(&text[document.start..line.start], depth(head), mending)?;
            let below = mend_below(rest, mending);
            for (marked, lacks_dash) in &lines {
                if let Some(tree) = parse(&format!("{above}{marked}{below}")) {
                    return Some(Self {
                        node: find_mark(tree.root())?.id(),
                        tree: Arc::new(tree),
                        word: Span::new(word.start, word.end),
                        lacks_colon,
                        lacks_dash: *lacks_dash,
                        start: document.start,
                        growth: marked.len() as isize - line.len() as isize,
                    });
                }
            }
        }
        None
    }

    pub fn node(&self) -> Node<'_> {
        self.tree.node(self.node)
    }

    /// Where a span of the tree is in the text that was given. It must be on another line than the word.
    pub fn original(&self, span: Span) -> Span {
        let is_below = span.start > self.node().span().start;
        let shift = self.start as isize - if is_below { self.growth } else { 0 };
        let [start, end] =
            [span.start, span.end].map(|at| (at as usize).saturating_add_signed(shift));
        Span::new(start, end)
    }
}

fn document_around(text: &str, line: &Range<usize>) -> Range<usize> {
    let before = &text[..line.start];
    let separator =
        (before.rfind("\n---").map(|at| at + 1)).or(before.starts_with("---").then_some(0));
    let start = separator.and_then(|at| Some(at + before[at..].find('\n')? + 1));
    let end = text[line.end..].find("\n---").map(|at| line.end + at + 1);
    start.unwrap_or(0)..end.unwrap_or(text.len())
}

/// What closes the quote and the brackets that a line leaves open.
fn closers(line: &str) -> String {
    let mut open = Vec::new();
    for character in line.chars() {
        match (open.last(), character) {
            (Some(closer), _) if *closer == character => _ = open.pop(),
            (Some('"' | '\''), _) => {}
            (_, '"' | '\'') => open.push(character),
            (_, '[') => open.push(']'),
            (_, '{') => open.push('}'),
            _ => {}
        }
    }
    open.iter().rev().collect()
}

/// A list may start in its key's own column, so a dash counts as half a step.
fn depth(line: &str) -> usize {
    let content = line.trim_start_matches(' ');
    2 * (line.len() - content.len()) + usize::from(content.starts_with("- "))
}

fn says_something(line: &str) -> bool {
    let content = line.trim();
    !content.is_empty() && !content.starts_with('#') && !content.starts_with("{{")
}

/// None if a line that the word lies under is itself beyond mending.
fn mend_above(text: &str, mut limit: usize, mending: Mending) -> Option<String> {
    if mending == Mending::None {
        return Some(text.to_owned());
    }
    let mut cuts = Vec::new();
    for line in text.split_inclusive('\n').rev() {
        let is_ancestor = says_something(line) && depth(line) < limit;
        let kept = if is_ancestor {
            sound_length(line)
        } else {
            kept_length(line, mending)
        };
        if is_ancestor {
            limit = Some(depth(line)).filter(|_| !line[..kept].trim().is_empty())?;
        }
        cuts.push((line, kept));
    }
    let mut mended = String::new();
    for (line, kept) in cuts.into_iter().rev() {
        push_cut(&mut mended, line, kept);
    }
    Some(mended)
}

fn mend_below(text: &str, mending: Mending) -> String {
    let mut mended = String::new();
    for line in text.split_inclusive('\n') {
        push_cut(&mut mended, line, kept_length(line, mending));
    }
    mended
}

fn kept_length(line: &str, mending: Mending) -> usize {
    // The scalars at the margin say what the document is.
    let is_at_margin = || {
        let entry = line
            .split_once(": ")
            .filter(|_| line.starts_with(char::is_alphabetic));
        entry.is_some_and(|(_, value)| value.trim_start().starts_with(char::is_alphanumeric))
    };
    match mending {
        Mending::None => line.len(),
        Mending::AllButAncestors if !is_at_margin() => 0,
        _ => sound_length(line),
    }
}

fn find_mark(node: Node<'_>) -> Option<Node<'_>> {
    if node.as_str() == Some(Caret::MARK) {
        return Some(node);
    }
    let in_entries = node.entries().flat_map(|entry| [entry.key, entry.value]);
    node.items().chain(in_entries).find_map(find_mark)
}
