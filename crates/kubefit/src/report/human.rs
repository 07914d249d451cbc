//! Findings as a compiler prints them.

use anstyle::{AnsiColor, Style};
use kubefit_model::Severity;
use unicode_width::UnicodeWidthStr;

use super::excerpt::{Excerpt, Sources};
use super::folding::{Fold, fold};
use super::{
    Printer, counted, location, not_shown, object_name, printable, severity_name, summary_line,
};
use crate::{Diagnostic, Range, Report};

const MOST_LINES_IN_FOLD: usize = 10;
const MOST_SHOWN_IN_FULL: usize = 200;

pub(super) fn report(printer: Printer<'_>, report: &Report) -> String {
    let color = match (report.summary.errors, report.summary.warnings) {
        (0, 0) => AnsiColor::Green,
        (0, _) => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let findings = diagnostics(printer, &report.diagnostics);
    findings
        + &offer_of_fixes(&report.diagnostics)
        + &headline(printer, color, &summary_line(report))
}

pub(super) fn headline(printer: Printer<'_>, color: AnsiColor, text: &str) -> String {
    painted(printer, color, text) + "\n"
}

fn painted(printer: Printer<'_>, color: AnsiColor, text: &str) -> String {
    styled(printer, color.on_default().bold(), text)
}

fn styled(printer: Printer<'_>, style: Style, text: &str) -> String {
    if printer.color {
        format!("{style}{text}{style:#}")
    } else {
        text.to_owned()
    }
}

fn offer_of_fixes(diagnostics: &[Diagnostic]) -> String {
    let count = |safe| {
        diagnostics
            .iter()
            .flat_map(|found| &found.fix)
            .filter(|fix| fix.safe == safe)
            .count()
    };
    match (count(true), count(false)) {
        (0, 0) => String::new(),
        (safe, 0) => format!("`kubefit fix` repairs {}\n", counted(safe, "finding")),
        (0, guessed) => format!(
            "`kubefit fix --unsafe` repairs {}\n",
            counted(guessed, "finding")
        ),
        (safe, guessed) => {
            format!(
                "`kubefit fix` repairs {}, and {guessed} more with `--unsafe`\n",
                counted(safe, "finding")
            )
        }
    }
}

pub(super) fn diagnostics(printer: Printer<'_>, diagnostics: &[Diagnostic]) -> String {
    let mut folds = fold(diagnostics);
    if folds.len() > MOST_SHOWN_IN_FULL {
        // No number of warnings may push an error out.
        let (errors, others): (Vec<_>, _) = folds
            .into_iter()
            .partition(|fold| fold.first.severity == Severity::Error);
        folds = errors.into_iter().chain(others).collect();
    }
    let left_out = folds.split_off(folds.len().min(MOST_SHOWN_IN_FULL));

    let sources = Sources::new(printer);
    let mut text: String = folds
        .iter()
        .map(|fold| block(printer, &sources, fold) + "\n")
        .collect();
    if !left_out.is_empty() {
        let count = left_out.iter().map(|fold| 1 + fold.others.len()).sum();
        text += &(not_shown(count) + "\n\n");
    }
    text
}

fn block(printer: Printer<'_>, sources: &Sources<'_>, fold: &Fold<'_>) -> String {
    let Diagnostic {
        rule,
        severity,
        message,
        help,
        file,
        range,
        object,
        source,
        related,
        fix,
        ..
    } = fold.first;
    let related = &related[..related.len().min(MOST_LINES_IN_FOLD)];
    let color = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::BrightGreen,
    };
    let title = painted(
        printer,
        color,
        &format!("{}[{}]", severity_name(*severity), printable(rule)),
    );
    let last_line = related
        .iter()
        .map(|related| related.range.start.line)
        .fold(range.start.line, u32::max);
    let mut block = Block {
        printer,
        sources: Some(sources)
            .filter(|_| object.as_ref().is_none_or(|object| object.kind != "Secret")),
        gutter: last_line.to_string().len(),
        text: title
            + &styled(
                printer,
                Style::new().bold(),
                &format!(": {}", printable(message)),
            )
            + "\n",
    };

    let subject = object
        .as_ref()
        .map(|object| format!("in {}", object_name(object)))
        .unwrap_or_default();
    block.place(
        Marks {
            arrow: "-->",
            underline: "^",
            color,
        },
        file,
        *range,
        &subject,
    );
    for related in related {
        block.place(
            Marks {
                arrow: ":::",
                underline: "-",
                color: FRAME,
            },
            &related.file,
            related.range,
            &related.message,
        );
    }
    source
        .iter()
        .for_each(|source| block.remark("source", source));
    help.iter().for_each(|help| block.remark("help", help));
    fix.iter()
        .for_each(|fix| block.remark(if fix.safe { "fix" } else { "unsafe fix" }, &fix.title));
    block.list(&fold.others);
    block.text
}

/// The colour of line numbers and rules.
const FRAME: AnsiColor = AnsiColor::BrightBlue;

/// What tells a finding's own place from a related one.
struct Marks {
    arrow: &'static str,
    underline: &'static str,
    color: AnsiColor,
}

/// One finding, as far as it is written.
struct Block<'a, 'files> {
    printer: Printer<'a>,
    /// None if no line may be quoted.
    sources: Option<&'a Sources<'files>>,
    /// The width of the line numbers.
    gutter: usize,
    text: String,
}

impl Block<'_, '_> {
    fn row(&mut self, number: &str, frame: &str, content: &str) {
        let margin = painted(
            self.printer,
            FRAME,
            &format!("{number:>0$}{frame}", self.gutter),
        );
        self.text += format!("{margin} {content}").trim_end();
        self.text += "\n";
    }

    /// A file's name and position, then its line with the label under it, or the label alone.
    fn place(&mut self, marks: Marks, file: &str, range: Range, label: &str) {
        self.row("", marks.arrow, &printable(&location(file, range)));
        let label = printable(label);
        match self
            .sources
            .and_then(|sources| sources.excerpt(file, range))
        {
            Some(Excerpt { text, span }) => {
                let indent = " ".repeat(text[..span.start].width());
                let underline = marks.underline.repeat(text[span].width().max(1));
                let pointer = painted(
                    self.printer,
                    marks.color,
                    format!("{underline} {label}").trim_end(),
                );
                self.row("", " |", "");
                self.row(&range.start.line.to_string(), " |", &text);
                self.row("", " |", &(indent + &pointer));
            }
            None if label.is_empty() => {}
            None => self.row("", " |", &label),
        }
    }

    fn remark(&mut self, name: &str, text: &str) {
        self.row(
            "",
            " =",
            &format!(
                "{}: {}",
                styled(self.printer, Style::new().bold(), name),
                printable(text)
            ),
        );
    }

    fn list(&mut self, others: &[&Diagnostic]) {
        if !others.is_empty() {
            self.remark(
                "note",
                &format!("likewise in {}:", counted(others.len(), "more place")),
            );
        }
        for other in others.iter().take(MOST_LINES_IN_FOLD) {
            let object = other.object.as_ref().map(object_name).unwrap_or_default();
            let source = other
                .source
                .as_ref()
                .map(|source| format!("({source})"))
                .unwrap_or_default();
            self.row(
                "",
                "    ",
                &printable(&format!(
                    "{}  {object} {source}",
                    location(&other.file, other.range)
                )),
            );
        }
        if others.len() > MOST_LINES_IN_FOLD {
            self.row(
                "",
                "    ",
                &format!(
                    "and {} more: `--output json` lists all",
                    others.len() - MOST_LINES_IN_FOLD
                ),
            );
        }
    }
}
