//! The piece of a source line that is shown with a finding.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::{Printer, printable};
use crate::Range;

/// How many characters of a long line are shown before the span, and from its start on.
const BEFORE: usize = 60;
const AFTER: usize = 100;

/// How many lines above and below a place are searched for its document's `kind`.
const KIND_DISTANCE: usize = 1000;

/// Printable text, and the bytes of it to underline.
pub(super) struct Excerpt {
    pub text: String,
    pub span: std::ops::Range<usize>,
}

/// Files by name. Each is split into lines when it is first quoted.
pub(super) struct Sources<'a>(HashMap<&'a str, (&'a str, OnceCell<Vec<&'a str>>)>);

impl<'a> Sources<'a> {
    pub fn new(printer: Printer<'a>) -> Self {
        let files = printer.installed.iter().chain(printer.input);
        Self(
            files
                .map(|file| (file.name.as_str(), (&*file.text, OnceCell::new())))
                .collect(),
        )
    }

    /// The first line of a range. None if the file has no such line, or if the line belongs to a Secret.
    pub fn excerpt(&self, file: &str, range: Range) -> Option<Excerpt> {
        let (text, lines) = self.0.get(file)?;
        let lines = lines.get_or_init(|| lines_of(text));
        let index = (range.start.line as usize)
            .checked_sub(1)
            .filter(|index| *index < lines.len())?;
        if is_in_secret(lines, index) {
            return None;
        }
        let line = lines[index].trim_end_matches('\r');
        let start = byte_at(line, range.start.column);
        let end = if range.end.line == range.start.line {
            byte_at(line, range.end.column)
        } else {
            line.len()
        };
        Some(Excerpt::around(line, start, end.max(start)))
    }
}

impl Excerpt {
    fn around(line: &str, start: usize, end: usize) -> Self {
        let from = line[..start]
            .char_indices()
            .nth_back(BEFORE)
            .map_or(0, |(index, _)| index);
        let to = line[start..]
            .char_indices()
            .nth(AFTER)
            .map_or(line.len(), |(index, _)| start + index);
        let end = end.min(to);
        let shown = |part: &str| printable(&part.replace(['\t', '\u{feff}'], " ")).into_owned();
        let ellipsis = |is_cut| if is_cut { "..." } else { "" };

        let mut text = ellipsis(from > 0).to_owned() + &shown(&line[from..start]);
        let span_start = text.len();
        text += &shown(&line[start..end]);
        let span = span_start..text.len();
        Self {
            text: text + &shown(&line[end..to]) + ellipsis(to < line.len()),
            span,
        }
    }
}

/// Several times as quick as `split`.
fn lines_of(text: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(|end| &text[std::mem::replace(&mut start, end + 1)..end])
        .collect()
}

/// Goes by the text, since a document with a syntax error has no object to ask.
fn is_in_secret(lines: &[&str], index: usize) -> bool {
    let is_inside = |line: &&&str| !line.starts_with("---");
    let above = lines[..index]
        .iter()
        .rev()
        .take(KIND_DISTANCE)
        .take_while(is_inside);
    let below = lines[index..]
        .iter()
        .take(KIND_DISTANCE)
        .take_while(is_inside);
    let mut kinds = above
        .chain(below)
        .filter_map(|line| line.trim_start_matches('\u{feff}').strip_prefix("kind:"));
    kinds.any(|kind| {
        kind.trim_start_matches([' ', '"', '\''])
            .split([' ', '"', '\'', '\r'])
            .next()
            == Some("Secret")
    })
}

/// Columns count UTF-16 units from 1.
fn byte_at(line: &str, column: u32) -> usize {
    let wanted = (column as usize).saturating_sub(1).min(line.len());
    if line.as_bytes()[..wanted].is_ascii() {
        return wanted;
    }
    let mut units = 0;
    let found = line.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > wanted
    });
    found.map_or(line.len(), |(index, _)| index)
}
