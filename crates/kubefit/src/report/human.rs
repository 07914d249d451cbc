//! Findings as a compiler prints them.

use std::collections::HashMap;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::excerpt::Sources;
use super::{Printer, counted, location, object_name, printable, summary_line};
use crate::{Diagnostic, Range, Report, Severity};

/// From this many findings with one cause, only the first is shown in full and the others take a line each.
const SMALLEST_FOLD: usize = 3;
const MOST_LINES_IN_FOLD: usize = 10;
const MOST_SHOWN_IN_FULL: usize = 200;

pub(super) fn report(printer: Printer<'_>, report: &Report) -> String {
    let color = match (report.summary.errors, report.summary.warnings) {
        (0, 0) => AnsiColor::Green,
        (0, _) => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    diagnostics(printer, &report.diagnostics) + &headline(printer, color, &summary_line(report))
}

pub(super) fn headline(printer: Printer<'_>, color: AnsiColor, text: &str) -> String {
    let style = if printer.color { color.on_default().bold() } else { Style::new() };
    format!("{style}{text}{style:#}\n")
}

pub(super) fn diagnostics(printer: Printer<'_>, diagnostics: &[Diagnostic]) -> String {
    let mut entries = fold(diagnostics);
    if entries.len() > MOST_SHOWN_IN_FULL {
        // No number of warnings may push an error out.
        let (errors, others): (Vec<_>, _) =
            entries.into_iter().partition(|entry| entry.first.severity == Severity::Error);
        entries = errors.into_iter().chain(others).collect();
    }
    let left_out = entries.split_off(entries.len().min(MOST_SHOWN_IN_FULL));

    // Excerpts come cut to length already.
    let renderer = if printer.color { Renderer::styled() } else { Renderer::plain() }.term_width(usize::from(u16::MAX));
    let sources = Sources::new(printer);
    let mut text: String = entries.iter().map(|entry| entry.render(&renderer, &sources) + "\n\n").collect();
    if !left_out.is_empty() {
        let count = left_out.iter().map(|entry| 1 + entry.others.len()).sum();
        text += &format!("{} not shown: `--output json` lists all\n\n", counted(count, "more finding"));
    }
    text
}

/// A finding to show in full, and those folded into it.
struct Entry<'a> {
    first: &'a Diagnostic,
    others: Vec<&'a Diagnostic>,
}

/// Findings share a cause if they point to the same other place, or else if they say the same.
fn cause(diagnostic: &Diagnostic) -> (&str, Severity, &str, u32) {
    let (text, offset) = match diagnostic.related.first() {
        Some(related) => (&related.file, related.range.start.offset),
        None => (&diagnostic.message, 0),
    };
    (&diagnostic.rule, diagnostic.severity, text, offset)
}

fn fold(diagnostics: &[Diagnostic]) -> Vec<Entry<'_>> {
    let mut by_cause: HashMap<_, Vec<_>> = HashMap::new();
    for diagnostic in diagnostics {
        by_cause.entry(cause(diagnostic)).or_default().push(diagnostic);
    }
    let entry = |first| match by_cause[&cause(first)].as_slice() {
        alike if alike.len() < SMALLEST_FOLD => Some(Entry { first, others: Vec::new() }),
        alike => std::ptr::eq(alike[0], first).then(|| Entry { first, others: alike[1..].to_vec() }),
    };
    diagnostics.iter().filter_map(entry).collect()
}

impl Entry<'_> {
    fn render(&self, renderer: &Renderer, sources: &Sources<'_>) -> String {
        let Diagnostic { rule, severity, message, help, file, range, object, related, .. } = self.first;
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let is_secret = object.as_ref().is_some_and(|object| object.kind == "Secret");
        let sources = Some(sources).filter(|_| !is_secret);

        let subject = object.as_ref().map(|object| format!("in {}", object_name(object))).unwrap_or_default();
        let mut elements = place(sources, file, *range, AnnotationKind::Primary, &subject);
        for related in related.iter().take(MOST_LINES_IN_FOLD) {
            elements.extend(place(sources, &related.file, related.range, AnnotationKind::Context, &related.message));
        }
        elements.extend(help.iter().map(|help| Level::HELP.message(printable(help)).into()));
        if !self.others.is_empty() {
            elements.push(Level::NOTE.message(self.list_others()).into());
        }
        renderer.render(&[level.primary_title(printable(message)).id(printable(rule)).elements(elements)])
    }

    fn list_others(&self) -> String {
        let mut list = format!("the same in {}:", counted(self.others.len(), "more place"));
        for other in self.others.iter().take(MOST_LINES_IN_FOLD) {
            let object = other.object.as_ref().map(object_name).unwrap_or_default();
            list += "\n";
            list += printable(&format!("{}  {object}", location(&other.file, other.range))).trim_end();
        }
        if self.others.len() > MOST_LINES_IN_FOLD {
            list += &format!("\nand {} more: `--output json` lists all", self.others.len() - MOST_LINES_IN_FOLD);
        }
        list
    }
}

/// A file's name and position, then its line with the label under it, or the label alone.
fn place<'a>(
    sources: Option<&Sources<'_>>,
    file: &'a str,
    range: Range,
    kind: AnnotationKind,
    label: &str,
) -> Vec<Element<'a>> {
    let (line, column) = (range.start.line as usize, range.start.column as usize);
    let label = Some(printable(label).into_owned()).filter(|label| !label.is_empty());
    let origin = Origin::path(printable(file)).line(line).char_column(column).into();
    let Some(excerpt) = sources.and_then(|sources| sources.excerpt(file, range)) else {
        return [origin].into_iter().chain(label.map(|label| Level::NOTE.no_name().message(label).into())).collect();
    };
    // The renderer counts the column in the excerpt, which is wrong if the line's start was cut or rewritten.
    let keeps_column = excerpt.text[..excerpt.span.start].chars().count() + 1 == column;
    let snippet = Snippet::source(excerpt.text).line_start(line).annotation(kind.span(excerpt.span).label(label));
    if keeps_column { vec![snippet.path(printable(file)).into()] } else { vec![origin, snippet.into()] }
}
