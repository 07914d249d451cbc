//! What `fix` did and what it left, for people.

use anstyle::AnsiColor;

use super::human::{headline, report};
use super::{Printer, counted, printable};
use crate::{Fixed, Report};

pub(super) fn fixed(printer: Printer<'_>, fixed: &Fixed, is_preview: bool) -> String {
    let mut text = String::new();
    for fix in &fixed.applied {
        let object = fix
            .object
            .as_ref()
            .map(|object| format!("{object}: "))
            .unwrap_or_default();
        let grade = if fix.safe { "" } else { "(unsafe) " };
        text += &(printable(&format!("{}: {object}{grade}{}", fix.file, fix.title)) + "\n");
    }
    let guesses = fixed.applied.iter().filter(|fix| !fix.safe).count();
    let title = match (
        fixed.applied.len(),
        if is_preview { "Would make" } else { "Made" },
    ) {
        (0, _) => "No fix applies".to_owned(),
        (all, verb) if guesses == 0 => format!("{verb} {}", counted(all, "repair")),
        (all, verb) => format!(
            "{verb} {}; verify the {guesses} marked unsafe",
            counted(all, "repair")
        ),
    };
    text += &headline(
        printer,
        if guesses == 0 {
            AnsiColor::Green
        } else {
            AnsiColor::Yellow
        },
        &title,
    );

    if !fixed.diagnostics.is_empty() {
        text += if is_preview {
            "\nThis would be left:\n\n"
        } else {
            "\nThis is left:\n\n"
        };
    }
    let Fixed {
        kubernetes,
        diagnostics,
        summary,
        ..
    } = fixed;
    text + &report(
        printer,
        &Report {
            kubernetes: kubernetes.clone(),
            diagnostics: diagnostics.clone(),
            summary: *summary,
        },
    )
}
