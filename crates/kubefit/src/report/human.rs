//! A report for people: the findings, what `fix` can do, and a summary.

use anstyle::AnsiColor;
use kubefit_model::Sort;

use super::excerpt::Sources;
use super::folding::fold;
use super::{Printer, block, counted, not_shown, rank, summary_line};
use crate::{Diagnostic, Report};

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
    let style = color.on_default().bold();
    if printer.color {
        format!("{style}{text}{style:#}\n")
    } else {
        format!("{text}\n")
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
        folds.sort_on(|fold| rank(fold.first));
    }
    let left_out = folds.split_off(folds.len().min(MOST_SHOWN_IN_FULL));

    let sources = Sources::new(printer);
    let mut text: String = folds
        .iter()
        .map(|fold| block::render(printer, &sources, fold) + "\n")
        .collect();
    if !left_out.is_empty() {
        let count = left_out.iter().map(|fold| 1 + fold.others.len()).sum();
        text += &(not_shown(count) + "\n\n");
    }
    text
}
