//! Reports a fault once, however many bundles and objects it reaches.

use foldhash::HashMap;
use kubefit::{Diagnostic, Report, Severity};

/// What findings with one cause have in common.
#[derive(PartialEq, Eq, Hash)]
struct Cause {
    rule: String,
    severity: Severity,
    file: String,
    offsets: (u32, u32),
    wording: String,
    /// For a place that is only near the cause, and so may be near several.
    path: Option<String>,
}

/// A report in the making.
pub(super) struct Merger {
    report: Report,
    seen: HashMap<Cause, usize>,
}

impl Merger {
    pub fn new() -> Self {
        Self {
            report: Report {
                kubernetes: String::new(),
                diagnostics: Vec::new(),
                summary: Default::default(),
            },
            seen: HashMap::default(),
        }
    }

    pub fn add(&mut self, report: Report) {
        let releases = &mut self.report.kubernetes;
        if !releases.split(", ").any(|it| it == report.kubernetes) {
            let separator = if releases.is_empty() { "" } else { ", " };
            *releases = format!("{releases}{separator}{}", report.kubernetes);
        }
        self.report.summary += report.summary;
        let all = &mut self.report.diagnostics;
        let first_own = all.len();
        for finding in report.diagnostics {
            let index = *self.seen.entry(cause_of(&finding)).or_insert(all.len());
            // Within a bundle of plain files, findings are apart even where an alias gives them one place.
            let is_apart = index >= first_own && finding.bundles.is_empty();
            match all.get_mut(index).filter(|_| !is_apart) {
                Some(earlier) => {
                    let is_new = |name: &String| !earlier.bundles.contains(name);
                    let new: Vec<_> = finding.bundles.into_iter().filter(is_new).collect();
                    earlier.bundles.extend(new);
                }
                None => all.push(finding),
            }
        }
    }

    pub fn finish(mut self) -> Report {
        let findings = &self.report.diagnostics;
        let count = |severity| findings.iter().filter(|it| it.severity == severity).count();
        let summary = &mut self.report.summary;
        summary.errors = count(Severity::Error);
        summary.warnings = count(Severity::Warning);
        summary.notes = count(Severity::Note);
        self.report
    }
}

fn cause_of(finding: &Diagnostic) -> Cause {
    // Each overlay may give the object another name.
    let name = finding.object.as_ref().map_or("", |object| &object.name);
    Cause {
        rule: finding.rule.clone(),
        severity: finding.severity,
        file: finding.file.clone(),
        offsets: (finding.range.start.offset, finding.range.end.offset),
        wording: finding.message.replace(&format!("`{name}`"), ""),
        path: finding.path.clone().filter(|_| finding.rendered.is_some()),
    }
}
