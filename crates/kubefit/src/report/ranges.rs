//! The answer of `versions`, for people.

use std::collections::BTreeMap;

use anstyle::AnsiColor;
use kubefit_model::printable;

use super::human::{diagnostics, headline};
use super::{Printer, counted};
use crate::{Break, Diagnostic, Reason, ReleaseOutcome, Severity};

pub(super) fn answer(printer: Printer<'_>, outcomes: &[ReleaseOutcome]) -> String {
    let Some(first) = outcomes.first() else {
        return String::new();
    };
    let mut text = whatever_the_release(printer, first);
    let fewest = outcomes.iter().map(|it| it.release_errors).min();
    let is_best = |outcome: &ReleaseOutcome| Some(outcome.release_errors) == fewest;
    let start = outcomes.iter().position(is_best).unwrap_or_default();
    let later = if fewest != Some(0) {
        let closest = outcomes.iter().rposition(is_best).unwrap_or_default();
        text += &stopped(printer, "Closest is", &outcomes[closest], first);
        &outcomes[closest..]
    } else {
        if let Some(before) = outcomes[..start].last() {
            text += &stopped(printer, "Too new for", before, first);
        }
        &outcomes[start..]
    };
    text + &release_by_release(printer, later) + &verdict(printer, outcomes)
}

impl Printer<'_> {
    /// For people: all that breaks on the way from the first of these releases to the last, and what to do when.
    pub fn upgrade(self, outcomes: &[ReleaseOutcome]) -> String {
        self.way_up(outcomes) + &verdict(self, outcomes)
    }

    /// The same for what a cluster has been given, which can be changed only at its source.
    pub fn upgrade_of_deployed(self, outcomes: &[ReleaseOutcome]) -> String {
        let Some(last) = outcomes.last() else {
            return String::new();
        };
        let mut examined = format!("{} examined", counted(last.objects, "deployed object"));
        if last.unchecked > 0 {
            examined += &format!(", {} not fully", last.unchecked);
        }
        let (color, line) = if outcomes.iter().any(|outcome| outcome.errors > 0) {
            let remedy = "mend the sources of those above, and deploy them again";
            (AnsiColor::Red, format!("{examined}: {remedy}"))
        } else {
            let range = range(outcomes);
            (
                AnsiColor::Green,
                format!("{examined}: nothing that was checked breaks on Kubernetes {range}"),
            )
        };
        self.way_up(outcomes) + &headline(self, color, &line)
    }

    fn way_up(self, outcomes: &[ReleaseOutcome]) -> String {
        let (Some(first), Some(last)) = (outcomes.first(), outcomes.last()) else {
            return String::new();
        };
        let (from, to) = (&first.kubernetes, &last.kubernetes);
        let mut text = whatever_the_release(self, first);
        text += &section(self, first, Reason::Release, |errors| {
            format!("Fails on {from} already, with {errors}:")
        });
        text += &release_by_release(self, outcomes);
        let deprecated: Vec<_> = last.breaks.iter().filter(|it| !is_error(it)).collect();
        if !deprecated.is_empty() {
            let title = format!("Deprecated in {to}, and still served:");
            text += &listing(self, &title, &deprecated, to);
        }
        let steps = outcomes[1..].iter().filter_map(|outcome| {
            let count = breaks(outcome, Reason::Release).len();
            (count > 0).then(|| format!("{} at {}", counted(count, "error"), outcome.kubernetes))
        });
        let steps: Vec<_> = steps.collect();
        if !steps.is_empty() {
            let line = format!(
                "The upgrade from {from} to {to} brings {}",
                steps.join(", ")
            );
            text += &headline(self, AnsiColor::Red, &line);
        }
        text
    }
}

fn is_error(found: &Break) -> bool {
    found.diagnostic.severity == Severity::Error
}

fn breaks(outcome: &ReleaseOutcome, reason: Reason) -> Vec<&Break> {
    let all = outcome.breaks.iter();
    all.filter(|it| it.reason == reason && is_error(it))
        .collect()
}

fn whatever_the_release(printer: Printer<'_>, first: &ReleaseOutcome) -> String {
    section(printer, first, Reason::Manifest, |errors| {
        format!("Whatever the release, {errors}:")
    }) + &section(printer, first, Reason::Order, |errors| {
        format!("In this order, {errors}:")
    })
}

/// The breaks of each release but the first.
fn release_by_release(printer: Printer<'_>, outcomes: &[ReleaseOutcome]) -> String {
    let step = |pair: &[ReleaseOutcome]| {
        let release = &pair[1].kubernetes;
        section(printer, &pair[1], Reason::Release, |errors| {
            match pair[0].release_errors {
                0 => format!("Stops at {release}, with {errors}:"),
                _ => format!("Breaks further at {release}, with {errors}:"),
            }
        })
    };
    outcomes.windows(2).map(step).collect()
}

/// Empty if there is no such break. `title` gets their number, as in "2 errors".
fn section(
    printer: Printer<'_>,
    outcome: &ReleaseOutcome,
    reason: Reason,
    title: impl Fn(String) -> String,
) -> String {
    let breaks = breaks(outcome, reason);
    if breaks.is_empty() {
        return String::new();
    }
    let title = title(counted(breaks.len(), "error"));
    listing(printer, &title, &breaks, &outcome.kubernetes)
}

fn listing(printer: Printer<'_>, title: &str, breaks: &[&Break], release: &str) -> String {
    let found: Vec<_> = breaks.iter().map(|it| it.diagnostic.clone()).collect();
    let mut text =
        headline(printer, AnsiColor::Yellow, title) + "\n" + &diagnostics(printer, &found);
    let mut remedies = BTreeMap::<_, usize>::new();
    for found in breaks.iter().filter(|it| it.reason == Reason::Release) {
        let object = found.diagnostic.object.as_ref();
        let kind = object.map_or("Other", |object| &object.kind);
        *remedies.entry((kind, remedy(found, release))).or_default() += 1;
    }
    for ((kind, remedy), count) in &remedies {
        text += &format!("  {} ({count}): {remedy}\n", printable(kind));
    }
    text + if remedies.is_empty() { "" } else { "\n" }
}

/// Who can cure a break, and when.
fn remedy(found: &Break, release: &str) -> String {
    let command = |release: &str| {
        let fix = found.diagnostic.fix.as_ref()?;
        let flag = if fix.safe { "" } else { " --unsafe" };
        Some(format!("`kubefit fix{flag} -k {release}`"))
    };
    let Some(migration) = &found.migration else {
        if let Some(ends) = &found.ends {
            return format!("this is no error from {ends} on");
        }
        return command(release).map_or_else(
            || "there is no migration, so change the manifest by hand".to_owned(),
            |command| format!("{command} makes the repair"),
        );
    };
    let (to, served_from) = (&migration.to, &migration.served_from);
    let mut remedy = match command(&migration.fix_for) {
        Some(command) => format!("{command} migrates to `{to}`"),
        None => format!("migrate to `{to}` by hand"),
    };
    remedy += &if migration.before_upgrade {
        format!("; this can be done before the upgrade, from {served_from} on")
    } else {
        format!(
            "; this cannot be done before the upgrade, as {served_from} is the first to serve it"
        )
    };
    remedy.extend(
        (migration.removed_in.iter())
            .map(|it| format!("; migrate again before {it}, which removes that")),
    );
    remedy
}

/// A release that does not take the input, with the first few of the errors that depend on it.
fn stopped(
    printer: Printer<'_>,
    lead: &str,
    outcome: &ReleaseOutcome,
    first: &ReleaseOutcome,
) -> String {
    let is_shown_above = |blocker: &Diagnostic| {
        let mut others = first.breaks.iter().map(|it| &it.diagnostic);
        others.any(|it| {
            (&it.rule, &it.file, it.range) == (&blocker.rule, &blocker.file, blocker.range)
        })
    };
    let mut blockers = outcome.blockers.clone();
    blockers.retain(|blocker| !is_shown_above(blocker));
    let (release, errors) = (&outcome.kubernetes, outcome.release_errors);
    let mut title = format!("{lead} {release}, with {}", counted(errors, "error"));
    if errors > blockers.len() {
        title += &format!(" (`kubefit check -k {release}` shows all)");
    }
    headline(printer, AnsiColor::Yellow, &(title + ":")) + "\n" + &diagnostics(printer, &blockers)
}

/// The releases on which the input applies, and all that this claim leaves open.
fn verdict(printer: Printer<'_>, outcomes: &[ReleaseOutcome]) -> String {
    let fits = |outcome: &ReleaseOutcome| outcome.release_errors == 0;
    let runs = outcomes.chunk_by(|a, b| fits(a) == fits(b));
    let ranges: Vec<_> = runs.filter(|run| fits(&run[0])).map(range).collect();
    let ranges = ranges.join(" and ");
    let nowhere = format!("Applies on no Kubernetes release from {}", range(outcomes));
    let Some(best) = outcomes.iter().rfind(|outcome| fits(outcome)) else {
        return headline(printer, AnsiColor::Red, &nowhere);
    };
    let has = |reason| !breaks(&outcomes[0], reason).is_empty();
    let (objects, unchecked) = (best.objects, best.unchecked);
    let (mut color, mut line) = (AnsiColor::Yellow, String::new());
    if has(Reason::Manifest) {
        (color, line) = (AnsiColor::Red, nowhere);
        if unchecked < objects {
            line +=
                &format!(" as it is written; nothing else that was checked stops it on {ranges}");
        }
    } else if unchecked == objects {
        line += "No range of releases is known, as no object was fully checked";
    } else if unchecked > 0 {
        let checked = format!("{} of {}", objects - unchecked, counted(objects, "object"));
        line += &format!("What was fully checked ({checked}) applies on Kubernetes {ranges}");
    } else {
        (color, line) = (AnsiColor::Green, format!("Applies on Kubernetes {ranges}"));
    }
    if has(Reason::Order) {
        line += ", but not in this order: `kubefit plan` gives one that works";
        color = if has(Reason::Manifest) {
            color
        } else {
            AnsiColor::Yellow
        };
    }
    let mut text = headline(printer, color, &line);
    if unchecked > 0 || best.notes > 0 {
        let release = &best.kubernetes;
        text += &format!("`kubefit check -k {release}` says what was not checked\n");
    }
    text
}

fn range(run: &[ReleaseOutcome]) -> String {
    match run {
        [first, .., last] => format!("{} to {}", first.kubernetes, last.kubernetes),
        _ => run.iter().map(|only| only.kubernetes.as_str()).collect(),
    }
}
