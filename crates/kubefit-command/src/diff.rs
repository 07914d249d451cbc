//! A change as a unified diff, which `git apply -p0` takes. No line of it shows a Secret's value.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use kubefit::{Secrets, printable};
use similar::{DiffOp, DiffTag};

use crate::matching_lines::changes;

const CONTEXT_LINES: usize = 3;
/// A Secret may leave a hunk no context on one side, and `patch` overlooks at most so many missing lines.
const CONTEXT_LINES_AMONG_SECRETS: usize = 2;

/// Where a diff goes.
#[derive(Clone, Copy)]
pub(crate) struct Medium {
    pub color: bool,
    pub is_terminal: bool,
}

pub(crate) struct Diff<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
    hunks: Vec<Vec<DiffOp>>,
}

impl<'a> Diff<'a> {
    /// None if a line changes that may hold a Secret's value.
    pub fn new(old: &'a str, new: &'a str) -> Option<Self> {
        let [(old, old_hidden), (new, new_hidden)] = [old, new].map(lines_and_hidden);
        let old_secrets = old_hidden.iter().map(|&index| old[index]);
        if !old_secrets.eq(new_hidden.iter().map(|&index| new[index])) {
            return None;
        }
        let context = if old_hidden.is_empty() {
            CONTEXT_LINES
        } else {
            CONTEXT_LINES_AMONG_SECRETS
        };

        // Each stretch between two hidden lines is compared by itself, so no hunk or context takes one in.
        let ends = old_hidden
            .into_iter()
            .zip(new_hidden)
            .chain([(old.len(), new.len())]);
        let (mut hunks, mut old_start, mut new_start) = (Vec::new(), 0, 0);
        for (old_end, new_end) in ends {
            let changes = changes(&old, old_start..old_end, &new, new_start..new_end);
            hunks.extend(similar::group_diff_ops(changes, context));
            (old_start, new_start) = (old_end + 1, new_end + 1);
        }
        Some(Self { old, new, hunks })
    }

    /// Whether a hunk has no line below it. git takes such a hunk for the end of the file, unless told otherwise.
    pub fn lacks_context(&self) -> bool {
        let mut ends = self.hunks.iter().filter_map(|hunk| hunk.last());
        ends.any(|last| last.tag() != DiffTag::Equal && last.old_range().end < self.old.len())
    }

    pub fn unified(&self, name: &str, medium: Medium) -> String {
        let mut text = String::new();
        let mut add = |sign: &str, lines: &[&str], style: Style| {
            text.extend(lines.iter().map(|line| medium.line(sign, line, style)));
        };
        // `patch` takes a space for the end of the name, unless a tab follows.
        let tab = if name.contains(' ') && !medium.is_for_people() {
            "\t"
        } else {
            ""
        };
        let header = format!("{}{tab}\n", printable(name));
        add("--- ", &[&header], Style::new().bold());
        add("+++ ", &[&header], Style::new().bold());
        for hunk in &self.hunks {
            let (first, last) = (hunk[0], hunk[hunk.len() - 1]);
            let before = extent(first.old_range().start..last.old_range().end);
            let after = extent(first.new_range().start..last.new_range().end);
            add(
                "",
                &[&format!("@@ -{before} +{after} @@\n")],
                AnsiColor::Cyan.on_default(),
            );
            for change in hunk {
                let (old, new) = (&self.old[change.old_range()], &self.new[change.new_range()]);
                if change.tag() == DiffTag::Equal {
                    add(" ", old, Style::new());
                } else {
                    add("-", old, AnsiColor::Red.on_default());
                    add("+", new, AnsiColor::Green.on_default());
                }
            }
        }
        text
    }
}

impl Medium {
    /// If so, the user's text must not steer the terminal. If not, every byte has to stay.
    fn is_for_people(self) -> bool {
        self.color || self.is_terminal
    }

    fn line(self, sign: &str, line: &str, style: Style) -> String {
        let (content, remark) = match line.strip_suffix('\n') {
            Some(content) => (content, ""),
            None => (line, "\\ No newline at end of file\n"),
        };
        if !self.is_for_people() {
            return format!("{sign}{content}\n{remark}");
        }
        let style = if self.color { style } else { Style::new() };
        let content = printable(content.trim_end_matches('\r'));
        format!("{style}{sign}{content}{style:#}\n{remark}")
    }
}

/// A text's lines, and the indexes of those that may hold a Secret's value.
fn lines_and_hidden(text: &str) -> (Vec<&str>, Vec<usize>) {
    let secrets = Secrets::new(text);
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let mut end = 0;
    let hidden = (0..lines.len()).filter(|&index| {
        let start = end;
        end += lines[index].len();
        secrets.hide(start..end)
    });
    let hidden = hidden.collect();
    (lines, hidden)
}

/// Lines count from 1, but an empty range names the line before it.
fn extent(lines: Range<usize>) -> String {
    format!(
        "{},{}",
        lines.start + usize::from(!lines.is_empty()),
        lines.len()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_is_not_steered_even_without_colour() {
        let diff = Diff::new("a: \u{1b}[2J\n", "a: b\n").unwrap();
        let on = |is_terminal| {
            diff.unified(
                "a.yaml",
                Medium {
                    color: false,
                    is_terminal,
                },
            )
        };
        assert!(!on(true).contains('\u{1b}') && on(true).contains("-a: \\u{1b}[2J\n"));
        assert!(on(false).contains("-a: \u{1b}[2J\n"));
    }
}
