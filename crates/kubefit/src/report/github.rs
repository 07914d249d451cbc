//! Workflow commands, which GitHub Actions turns into annotations.

use kubefit_model::Severity;

use super::{for_ci, location, plain_lines, printable, summary_line};
use crate::{Diagnostic, Range, Report};

pub(super) fn report(report: &Report) -> String {
    for_ci(&report.diagnostics)
        .iter()
        .map(command)
        .collect::<String>()
        + &summary_line(report)
        + "\n"
}

fn command(diagnostic: &Diagnostic) -> String {
    let level = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let Range { start, end } = diagnostic.range;
    let (title, file) = (property(&diagnostic.rule), property(&diagnostic.file));
    let mut place = format!("line={},endLine={}", start.line, end.line);
    // GitHub takes columns only within one line.
    if start.line == end.line {
        place += &format!(",col={},endColumn={}", start.column, end.column);
    }
    // The job's log shows the message alone, so it repeats the place.
    let message = format!(
        "{}: {}",
        printable(&location(&diagnostic.file, diagnostic.range)),
        plain_lines(diagnostic).join("\n")
    );
    format!(
        "::{level} title={title},file={file},{place}::{}\n",
        data(&message)
    )
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text))
        .replace(':', "%3A")
        .replace(',', "%2C")
}
