//! Results as text, for people and for CI systems.

mod block;
mod causes;
mod excerpt;
mod folding;
mod github;
mod human;
mod junit;
mod ranges;
mod repairs;
mod rules;
mod sarif;
mod stages;
mod tap;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use foldhash::HashSet;
use kubefit_model::{File, LIMIT_EXCEEDED, Severity, Sort, printable};
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Explanation, Fixed, Plan, Range, ReleaseOutcome, Report, Summary};

pub use self::rules::RuleDescription;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Format {
    #[default]
    Human,
    Json,
    Sarif,
    Junit,
    Github,
    Tap,
}

/// Writes the results of one input. Whatever it returns ends with a line break.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub input: &'a [File],
    /// Findings may point into these. A place in a file that is in neither list is printed without its line.
    pub installed: &'a [File],
    /// Whether the human format uses ANSI colours.
    pub color: bool,
}

/// In the formats for CI systems. GitHub refuses a SARIF log with more.
const MOST_FOR_CI: usize = 25_000;

impl Printer<'_> {
    pub fn report(self, report: &Report, format: Format) -> String {
        self.report_with_failures(report, format, &[])
    }

    /// For a run that fails for other reasons than errors. In the formats that have tests, each is a test that fails.
    pub fn report_with_failures(
        self,
        report: &Report,
        format: Format,
        failures: &[String],
    ) -> String {
        match format {
            Format::Human => human::report(self, report),
            Format::Json => Self::json(report),
            Format::Sarif => sarif::report(report),
            Format::Junit => junit::report(report, self.input, failures),
            Format::Github => github::report(report),
            Format::Tap => tap::report(report, self.input, failures),
        }
    }

    /// For people: findings alone, each followed by an empty line.
    pub fn diagnostics(self, diagnostics: &[Diagnostic]) -> String {
        human::diagnostics(self, diagnostics)
    }

    /// For people: the releases on which the input applies, and what stops it at each end.
    pub fn versions(self, outcomes: &[ReleaseOutcome]) -> String {
        ranges::answer(self, outcomes)
    }

    /// For people: what is left out and why, then each stage with its waits.
    pub fn plan(self, plan: &Plan) -> String {
        stages::plan(self, plan)
    }

    /// For people: each repair, then the findings that are left. `input` is to hold the fixed files.
    pub fn fixed(self, fixed: &Fixed, is_preview: bool) -> String {
        repairs::fixed(self, fixed, is_preview)
    }

    /// For people: the findings that an error speaks of, then the causes that no finding confirms.
    pub fn explanation(self, explanation: &Explanation) -> String {
        causes::explanation(self, explanation)
    }

    pub fn json(result: &impl Serialize) -> String {
        let json = serde_json::to_string_pretty(result)
            .expect("results hold only text, numbers, lists and structs");
        json + "\n"
    }
}

/// The findings that a CI system gets. If they are too many, errors go first, and the last says what is missing.
fn for_ci(diagnostics: &[Diagnostic]) -> Cow<'_, [Diagnostic]> {
    if diagnostics.len() <= MOST_FOR_CI {
        return Cow::Borrowed(diagnostics);
    }
    let mut ranked: Vec<_> = diagnostics.iter().collect();
    ranked.sort_on(|diagnostic| rank(diagnostic));
    let mut shown: Vec<_> = ranked.into_iter().take(MOST_FOR_CI).cloned().collect();
    shown[MOST_FOR_CI - 1].message += &format!(" ({})", not_shown(diagnostics.len() - MOST_FOR_CI));
    Cow::Owned(shown)
}

/// The files that have no finding.
fn clean_files<'a>(report: &'a Report, files: &'a [File]) -> impl Iterator<Item = &'a File> {
    let with_findings: HashSet<_> = report.diagnostics.iter().map(|it| &*it.file).collect();
    (files.iter()).filter(move |file| !with_findings.contains(&*file.name))
}

/// The order in which findings are kept where some must go. First comes any that says that the check gave up.
fn rank(diagnostic: &Diagnostic) -> (bool, Severity) {
    (diagnostic.rule != LIMIT_EXCEEDED.name, diagnostic.severity)
}

fn not_shown(count: usize) -> String {
    format!(
        "{} not shown: `--output json` lists all",
        counted(count, "more finding")
    )
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// Such as `app.yaml:3:7`.
fn location(file: &str, range: Range) -> String {
    format!("{file}:{}:{}", range.start.line, range.start.column)
}

/// What tells where a finding in rendered text comes from: some labels, each with printable lines.
fn provenance(diagnostic: &Diagnostic) -> Vec<(&'static str, String)> {
    const MOST_BUNDLES_NAMED: usize = 5;
    let mut remarks = Vec::new();
    if let Some(source) = &diagnostic.source {
        remarks.push(("source", printable(source).into_owned()));
    }
    if let Some(rendered) = &diagnostic.rendered {
        let lines: Vec<_> = rendered.lines().map(printable).collect();
        remarks.push(("rendered", lines.join("\n")));
    }
    let bundles = &diagnostic.bundles;
    let (named, others) = bundles.split_at(bundles.len().min(MOST_BUNDLES_NAMED));
    let names = printable(&named.join(", ")).into_owned();
    match (named.len(), others.len()) {
        (0, _) => {}
        (1, _) => remarks.push(("bundle", names)),
        (_, 0) => remarks.push(("bundles", names)),
        (_, more) => remarks.push(("bundles", format!("{names} and {more} more"))),
    }
    remarks
}

/// A finding in a few printable lines, for formats that show no source.
fn plain_lines(diagnostic: &Diagnostic) -> Vec<String> {
    let subject = diagnostic
        .object
        .as_ref()
        .map(|object| format!("{object}: "))
        .unwrap_or_default();
    let mut lines = vec![subject + &diagnostic.message];
    for related in &diagnostic.related {
        lines.push(format!(
            "{}: {}",
            location(&related.file, related.range),
            related.message
        ));
    }
    for (name, text) in provenance(diagnostic) {
        lines.extend(format!("{name}: {text}").lines().map(str::to_owned));
    }
    lines.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
    lines
        .iter()
        .map(|line| printable(line).into_owned())
        .collect()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn summary_line(report: &Report) -> String {
    let Summary {
        bundles,
        incomplete_bundles,
        unchecked,
        objects,
        refused,
        skipped,
        errors,
        warnings,
        notes,
    } = report.summary;
    let mut counts = vec![if errors == 0 {
        "no errors".to_owned()
    } else {
        counted(errors, "error")
    }];
    for (count, noun) in [(warnings, "warning"), (notes, "note")] {
        if count > 0 {
            counts.push(counted(count, noun));
        }
    }
    let (release, counts, objects) = (
        printable(&report.kubernetes),
        counts.join(", "),
        counted(objects, "object"),
    );
    let mut line = match refused {
        0 => format!("Kubernetes {release}: {counts}; {objects} read"),
        _ => format!("Kubernetes {release}: {counts}; {refused} of {objects} will be refused"),
    };
    for (count, state) in [(skipped, "skipped"), (unchecked, "not fully checked")] {
        line.extend((count > 0).then(|| format!(", {count} {state}")));
    }
    line.extend(bundles.map(|count| format!("; {}", counted(count, "bundle"))));
    let incomplete = incomplete_bundles.filter(|count| *count > 0);
    line.extend(incomplete.map(|count| format!(", {count} not fully rendered")));
    line
}
