//! From the bundles of a run to one answer.

use kubefit::{Diagnostic, Level, Report, Severity};
use kubefit_model::parallel;

use crate::placing::{Placed, place};
use crate::{Bundle, Completeness, KnownAs, Workspace};

impl Workspace<'_> {
    /// `check` judges the objects of one bundle.
    pub fn report(&self, bundles: &[Bundle], check: impl Fn(&Bundle) -> Report + Sync) -> Placed {
        let mut reports = parallel::map(bundles, |_, bundle| complete(bundle, check(bundle)));
        crate::missing_kinds::tell_once(bundles, &mut reports);
        let mut placed = place(self, bundles.iter().zip(reports).collect());
        if bundles
            .iter()
            .any(|bundle| bundle.known_as != KnownAs::Given)
        {
            let counted = bundles
                .iter()
                .filter(|bundle| bundle.known_as != KnownAs::Unused);
            let incomplete = counted
                .clone()
                .filter(|bundle| bundle.completeness != Completeness::Whole);
            placed.report.summary.incomplete_bundles = Some(incomplete.count());
            placed.report.summary.bundles = Some(counted.count());
        }
        placed
    }
}

pub(crate) fn levelled_problems(bundle: &Bundle) -> impl Iterator<Item = Diagnostic> {
    bundle.problems.iter().filter_map(|problem| {
        let severity = match bundle.options.rules.get(&problem.rule) {
            None => problem.severity,
            Some(Level::Off) => return None,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
        };
        Some(Diagnostic {
            severity,
            ..problem.clone()
        })
    })
}

/// Adds what is known about the bundle to the report on its objects.
fn complete(bundle: &Bundle, mut report: Report) -> Report {
    if bundle.is_found() {
        crate::doubts::soften(bundle, &mut report);
    }
    if bundle.completeness == Completeness::Unrendered {
        report.summary.unchecked = report.summary.objects;
    }
    // A file that cannot be read stops the program too, and the check says better why.
    let is_explained = |problem: &Diagnostic| {
        let explains = |finding: &Diagnostic| {
            finding.file == problem.file
                && matches!(finding.rule.as_str(), "syntax-invalid" | "key-duplicate")
                && finding.severity == Severity::Error
        };
        problem.severity == Severity::Error && report.diagnostics.iter().any(explains)
    };
    let problems: Vec<_> = levelled_problems(bundle)
        .filter(|problem| !is_explained(problem))
        .collect();
    report.diagnostics.splice(..0, problems);
    report
}
