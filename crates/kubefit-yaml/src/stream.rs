//! Cuts a file into documents. kubectl does so line by line, before any parser has seen the text.

use std::sync::Arc;

use memchr::memmem::Finder;

use crate::builder::Builder;
use crate::{Document, Error, MAX_DOCUMENTS, MAX_FILE_BYTES, Problem, Span, json, yaml};

/// How far kubectl looks for the `{` that makes a file JSON.
const JSON_LOOKAHEAD: usize = 4096;

/// Where releases of kubectl differ. A question is asked only of a text that depends on the answer.
pub trait Dialect {
    /// Whether every line that starts with `---` is a separator (from 1.22), or only one with nothing else on it.
    fn splits_at_any_dashes(&self) -> bool;

    /// Whether a file that starts as JSON may go on as YAML (from 1.33).
    fn falls_back_to_yaml(&self) -> bool;

    /// Whether `yes` and `off` are text and a map's own keys win over merged ones, as in kustomize.
    fn is_yaml_1_2(&self) -> bool {
        false
    }
}

/// The dialect of today's kubectl.
pub struct Latest;

impl Dialect for Latest {
    fn splits_at_any_dashes(&self) -> bool {
        true
    }

    fn falls_back_to_yaml(&self) -> bool {
        true
    }
}

/// A file's documents, less the empty ones. kubectl stops at the first error; this goes on where it can.
pub fn read(source: &Arc<str>, dialect: &dyn Dialect) -> Vec<Document> {
    if source.len() > MAX_FILE_BYTES {
        return vec![Document::refused(
            Span::default(),
            Error::new(Problem::FileTooLarge, Span::default()),
        )];
    }
    let mut stream = Stream {
        text: source,
        dialect,
        builder: Builder::new(source, dialect.is_yaml_1_2()),
        documents: Vec::new(),
    };
    let start = source.len() - source.strip_prefix('\u{feff}').unwrap_or(source).len();
    let visible = source[start..].trim_start();
    if visible.starts_with('{') && source.len() - visible.len() - start < JSON_LOOKAHEAD {
        stream.read_json(start);
    } else {
        stream.read_yaml(start);
    }
    stream.documents
}

struct Stream<'a> {
    text: &'a str,
    dialect: &'a dyn Dialect,
    builder: Builder<'a>,
    documents: Vec<Document>,
}

impl Stream<'_> {
    fn read_json(&mut self, mut at: usize) {
        let mut values = 0;
        while !self.is_over()
            && let Some(document) = json::read(&mut self.builder, at)
        {
            if let Err(error) = document.tree {
                return self.leave_json(at, values, error);
            }
            at = document.span.range().end;
            values += 1;
            self.add(document);
        }
    }

    /// Goes on from the end of the last good JSON value.
    fn leave_json(&mut self, at: usize, values: usize, error: Error) {
        let rest = &self.text[at..];
        let refusal = Document::refused(Span::new(at, self.text.len()), error);
        let line_end = rest.trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
        // Two values settle that it is JSON, and kubectl gives up if it cannot look four bytes ahead.
        if values > 1
            || line_end.len() < 4
            || error.problem.is_limit()
            || !self.dialect.falls_back_to_yaml()
        {
            self.add(refusal);
            if let Some(separator) = rest.find("\n---") {
                self.read_yaml(at + separator + 1);
            }
            return;
        }
        let first = self.documents.len();
        self.read_yaml(self.text.len() - line_end.strip_prefix('\n').unwrap_or(line_end).len());
        let is_meant_as_json = rest
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|body| body.trim_start().starts_with('"'));
        if let Some(document) = self
            .documents
            .get_mut(first)
            .filter(|first| is_meant_as_json && first.tree.is_err())
        {
            document.tree = refusal.tree;
        }
    }

    fn read_yaml(&mut self, from: usize) {
        let text = self.text;
        let finder = Finder::new("\n---");
        let later_lines = finder
            .find_iter(&text.as_bytes()[from..])
            .map(|newline| from + newline + 1);
        let mut start = from;
        let mut follows_bad_separator = false;
        for line in text[from..]
            .starts_with("---")
            .then_some(from)
            .into_iter()
            .chain(later_lines)
        {
            let next_line = text[line..]
                .find('\n')
                .map_or(text.len(), |newline| line + newline + 1);
            let trailer = text[line + 3..next_line].trim();
            let is_bad = !trailer.is_empty() && !trailer.starts_with('#');
            // A separator with nothing before it stays in the document, for the parser to deal with.
            if (line == start && !is_bad)
                || (!trailer.is_empty() && !self.dialect.splits_at_any_dashes())
            {
                continue;
            }
            let was_sound = self.read_document(start, line, is_bad || follows_bad_separator);
            if is_bad && (was_sound || !follows_bad_separator) {
                let span = Span::rest_of_line(text, line);
                self.add(Document::refused(
                    span,
                    Error::new(Problem::TextAfterSeparator, span),
                ));
            }
            (start, follows_bad_separator) = (next_line, is_bad);
        }
        self.read_document(start, text.len(), follows_bad_separator);
    }

    /// Next to a bad separator the text may be half of a value, so it counts only if it reads as a map.
    fn read_document(&mut self, start: usize, end: usize, may_be_fragment: bool) -> bool {
        if self.is_over() {
            return false;
        }
        let document = yaml::read(&mut self.builder, start, end);
        let is_sound = document.tree.as_ref().map_or_else(
            |error| error.problem.is_limit(),
            |tree| tree.root().is_map(),
        );
        let counts = is_sound || !may_be_fragment;
        if counts {
            self.add(document);
        }
        counts
    }

    fn add(&mut self, mut document: Document) {
        let is_empty = document.remarks.is_empty()
            && document
                .tree
                .as_ref()
                .is_ok_and(|tree| tree.root().is_null());
        if is_empty || self.is_over() {
            return;
        }
        if self.documents.len() == MAX_DOCUMENTS {
            let span = Span::character(self.text, document.span.range().start);
            document =
                Document::refused(document.span, Error::new(Problem::TooManyDocuments, span));
        }
        self.documents.push(document);
    }

    fn is_over(&self) -> bool {
        self.documents.last().is_some_and(|last| {
            last.tree
                .as_ref()
                .is_err_and(|error| error.problem.ends_file())
        })
    }
}
