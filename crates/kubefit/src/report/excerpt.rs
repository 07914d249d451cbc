//! The source lines that are shown with a finding.

use std::cell::OnceCell;

use foldhash::HashMap;
use kubefit_model::steers_terminal;

use super::Printer;
use crate::Range;
use crate::diagnostic::PositionIndex;
use crate::secrets::Secrets;

/// How many bytes an excerpt may have before its span, and from there on. The renderer cuts it further, to fit the
/// screen, but takes time for all that it is given.
const MOST_BYTES_AROUND: usize = 2000;

/// Lines that cannot steer a terminal, and the bytes of them to underline.
pub(super) struct Excerpt {
    pub text: String,
    pub span: std::ops::Range<usize>,
    /// False if the start of a very long line is left out.
    pub starts_line: bool,
}

struct Source<'a> {
    text: &'a str,
    positions: OnceCell<PositionIndex<'a>>,
    secrets: Secrets<'a>,
}

/// Files by name. Each is indexed when it is first quoted.
pub(super) struct Sources<'a>(HashMap<&'a str, Source<'a>>);

impl<'a> Sources<'a> {
    pub fn new(printer: Printer<'a>) -> Self {
        let files = printer.installed.iter().chain(printer.input);
        let sources = files.map(|file| {
            let source = Source {
                text: &file.text,
                positions: OnceCell::new(),
                secrets: Secrets::new(&file.text),
            };
            (file.name.as_str(), source)
        });
        Self(sources.collect())
    }

    /// The lines of a range. None if the file has no such place, or if they may show a Secret's value.
    pub fn excerpt(&self, file: &str, range: Range) -> Option<Excerpt> {
        let Source {
            text,
            positions,
            secrets,
        } = self.0.get(file)?;
        let positions = positions.get_or_init(|| PositionIndex::new(text));
        let start = positions.byte_at(range.start)?;
        let latest = text.floor_char_boundary(start + MOST_BYTES_AROUND);
        let end = positions.byte_at(range.end)?.clamp(start, latest);
        let end = start + text[start..end].trim_end_matches(['\r', '\n']).len();

        let earliest = text.ceil_char_boundary(start.saturating_sub(MOST_BYTES_AROUND));
        let line_start = text[earliest..start]
            .rfind(['\r', '\n'])
            .map(|at| earliest + at + 1);
        let from = line_start.unwrap_or(earliest);
        let to = text[end..latest]
            .find(['\r', '\n'])
            .map_or(latest, |length| end + length);
        if secrets.hide(from..to) {
            return None;
        }
        let [before, marked, after] =
            [from..start, start..end, end..to].map(|part| harmless(&text[part]));
        Some(Excerpt {
            span: before.len()..before.len() + marked.len(),
            text: before + &marked + &after,
            starts_line: line_start.is_some() || from == 0,
        })
    }
}

/// One character for each, so that columns stay as they are.
fn harmless(text: &str) -> String {
    let replacement = |character| match character {
        '\r' | '\n' => '\n',
        '\t' | '\u{feff}' => ' ',
        _ if steers_terminal(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.replace("\r\n", "\n")
        .chars()
        .map(replacement)
        .collect()
}
