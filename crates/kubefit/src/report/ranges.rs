//! The answer of `versions`, for people.

use anstyle::AnsiColor;

use super::human::{diagnostics, headline};
use super::{Printer, counted};
use crate::ReleaseOutcome;

pub(super) fn answer(printer: Printer<'_>, outcomes: &[ReleaseOutcome]) -> String {
    let applies = |outcome: &ReleaseOutcome| outcome.errors == 0;
    let runs: Vec<_> = outcomes.chunk_by(|a, b| applies(a) == applies(b)).collect();
    let ranges: Vec<_> = runs
        .iter()
        .filter(|run| applies(&run[0]))
        .map(|run| range(run))
        .collect();
    if ranges.is_empty() {
        let closest = outcomes.iter().rev().min_by_key(|outcome| outcome.errors);
        let blockers = closest
            .map(|closest| stopped(printer, "Closest is", closest))
            .unwrap_or_default();
        let verdict = format!("Applies on no Kubernetes release from {}", range(outcomes));
        return blockers + &headline(printer, AnsiColor::Red, &verdict);
    }

    let mut text = String::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| !applies(&run[0])) {
        // A gap between two ranges is explained once, where it starts.
        text += &match index {
            0 => stopped(printer, "Too new for", &run[run.len() - 1]),
            _ => stopped(printer, "Stops at", &run[0]),
        };
    }
    text + &headline(
        printer,
        AnsiColor::Green,
        &format!("Applies on Kubernetes {}", ranges.join(" and ")),
    )
}

fn range(run: &[ReleaseOutcome]) -> String {
    match run {
        [first, .., last] => format!("{} to {}", first.kubernetes, last.kubernetes),
        _ => run.iter().map(|only| only.kubernetes.as_str()).collect(),
    }
}

fn stopped(printer: Printer<'_>, lead: &str, outcome: &ReleaseOutcome) -> String {
    let ReleaseOutcome {
        kubernetes,
        errors,
        blockers,
        ..
    } = outcome;
    let mut title = format!("{lead} {kubernetes}, with {}", counted(*errors, "error"));
    if *errors > blockers.len() {
        title += &format!(" (`kubefit check -k {kubernetes}` shows all)");
    }
    headline(printer, AnsiColor::Yellow, &(title + ":")) + "\n" + &diagnostics(printer, blockers)
}
