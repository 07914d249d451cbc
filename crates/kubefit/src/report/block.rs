//! One finding as a compiler prints it, with its source lines.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use kubefit_model::{Severity, printable};

use super::excerpt::Sources;
use super::folding::Fold;
use super::{Printer, counted, location, provenance};
use crate::{Diagnostic, Range};

/// Of related places, and of findings that are folded into one.
const MOST_LISTED: usize = 10;

pub(super) fn render(printer: Printer<'_>, sources: &Sources<'_>, fold: &Fold<'_>) -> String {
    let found = fold.first;
    let level = match found.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level
        .primary_title(printable(&found.message))
        .id(printable(&found.rule));

    let subject = found.object.as_ref().map(|object| format!("in {object}"));
    let mut elements = place(
        sources,
        AnnotationKind::Primary,
        &found.file,
        found.range,
        subject.as_deref(),
    );
    for related in found.related.iter().take(MOST_LISTED) {
        let label = Some(related.message.as_str());
        elements.extend(place(
            sources,
            AnnotationKind::Context,
            &related.file,
            related.range,
            label,
        ));
    }
    for (name, text) in provenance(found) {
        elements.push(Level::NOTE.with_name(name).message(text).into());
    }
    elements.extend(found.help.iter().map(|help| remark("help", help)));
    if let Some(fix) = &found.fix {
        elements.push(remark(
            if fix.safe { "fix" } else { "unsafe fix" },
            &fix.title,
        ));
    }
    if !fold.others.is_empty() {
        elements.push(Level::NOTE.message(list(&fold.others)).into());
    }

    let renderer = if printer.color {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[title.elements(elements)]) + "\n"
}

/// A file's name and position, then its lines with the label under them, or the label alone.
fn place<'a>(
    sources: &Sources<'_>,
    kind: AnnotationKind,
    file: &'a str,
    range: Range,
    label: Option<&str>,
) -> Vec<Element<'a>> {
    let label = label.map(|label| printable(label).into_owned());
    let line = range.start.line as usize;
    let origin = Origin::path(printable(file))
        .line(line)
        .char_column(range.start.column as usize);
    let Some(excerpt) = sources.excerpt(file, range) else {
        let label = label.map(|label| Level::NOTE.no_name().message(label).into());
        return std::iter::once(origin.into()).chain(label).collect();
    };
    let snippet = Snippet::source(excerpt.text)
        .line_start(line)
        .annotation(kind.span(excerpt.span).label(label));
    // The renderer counts the column from the start of the text that it is given.
    if excerpt.starts_line {
        vec![snippet.path(printable(file)).into()]
    } else {
        vec![origin.into(), snippet.into()]
    }
}

fn remark<'a>(name: &'a str, text: &'a str) -> Element<'a> {
    Level::NOTE.with_name(name).message(printable(text)).into()
}

fn list(others: &[&Diagnostic]) -> String {
    let mut lines = vec![format!(
        "likewise in {}:",
        counted(others.len(), "more place")
    )];
    for other in others.iter().take(MOST_LISTED) {
        let mut line = location(&other.file, other.range);
        line.extend(other.object.iter().map(|object| format!("  {object}")));
        line.extend(other.source.iter().map(|source| format!(" ({source})")));
        lines.push(printable(&line).into_owned());
    }
    if others.len() > MOST_LISTED {
        lines.push(format!(
            "and {} more: `--output json` lists all",
            others.len() - MOST_LISTED
        ));
    }
    lines.join("\n")
}
