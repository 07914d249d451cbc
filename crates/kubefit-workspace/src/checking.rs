//! From the bundles of a run to one answer.

use foldhash::HashMap;
use kubefit::{Diagnostic, File, Level, ReleaseOutcome, Report, Severity, Summary};
use kubefit_api::Releases;
use kubefit_model::parallel;

use crate::placing::{Placed, place};
use crate::rendering::{Build, Job, alike_releases};
use crate::{Bundle, Completeness, KnownAs, Step, Workspace};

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

    /// The outcome of all bundles together on each release, with the files that a printer may quote.
    pub fn versions(
        &self,
        bundles: &[Bundle],
        on_progress: &dyn Fn(Step),
    ) -> (Vec<ReleaseOutcome>, Vec<File>) {
        let variants = self.variants(bundles, on_progress);
        let outcomes = parallel::map(&variants, |_, (bundle, _)| {
            bundle.checker.versions(&bundle.files)
        });
        let mut sources = HashMap::default();
        let on_release = |(index, release): (usize, kubefit_api::Release)| {
            let mut all = ReleaseOutcome {
                kubernetes: release.to_string(),
                errors: 0,
                warnings: 0,
                blockers: Vec::new(),
            };
            let mut checked = Vec::new();
            for ((bundle, _), outcomes) in variants
                .iter()
                .zip(&outcomes)
                .filter(|((_, releases), _)| releases.contains(&release))
            {
                let outcome = &outcomes[index];
                let problems: Vec<_> = levelled_problems(bundle).collect();
                let count = |severity| {
                    problems
                        .iter()
                        .filter(|problem| problem.severity == severity)
                        .count()
                };
                all.errors += outcome.errors + count(Severity::Error);
                all.warnings += outcome.warnings + count(Severity::Warning);
                let errors = problems
                    .into_iter()
                    .filter(|problem| problem.severity == Severity::Error);
                let diagnostics = errors.chain(outcome.blockers.clone()).collect();
                checked.push((
                    bundle,
                    Report {
                        kubernetes: all.kubernetes.clone(),
                        diagnostics,
                        summary: Summary::default(),
                    },
                ));
            }
            let placed = place(self, checked);
            sources.extend(
                placed
                    .sources
                    .into_iter()
                    .map(|file| (file.name.clone(), file)),
            );
            ReleaseOutcome {
                blockers: placed.report.diagnostics,
                ..all
            }
        };
        let outcomes = Releases::ALL.iter().enumerate().map(on_release).collect();
        (outcomes, sources.into_values().collect())
    }

    /// Each bundle with the releases that it stands for. A chart that asks about the release comes once for each answer.
    fn variants(
        &self,
        bundles: &[Bundle],
        on_progress: &dyn Fn(Step),
    ) -> Vec<(Bundle, Vec<kubefit_api::Release>)> {
        let (mut variants, mut recipes) = (Vec::new(), Vec::new());
        for bundle in bundles {
            let Some((recipe, Build::Helm(chart))) =
                bundle.recipe.as_ref().map(|recipe| (recipe, &recipe.build))
            else {
                variants.push((bundle.clone(), Releases::ALL.iter().collect()));
                continue;
            };
            for releases in alike_releases(chart, &bundle.sources) {
                let (mut recipe, mut chart) = (recipe.clone(), chart.clone());
                chart.kubernetes = releases[releases.len() - 1];
                recipe.build = Build::Helm(chart);
                recipes.push((variants.len(), recipe));
                variants.push((bundle.clone(), releases));
            }
        }
        let jobs: Vec<_> = recipes
            .iter()
            .map(|(_, recipe)| Job {
                recipe,
                replaced: &[],
            })
            .collect();
        let results = self.renderer().render(&jobs, &|done| {
            on_progress(Step::Rendering {
                done,
                all: jobs.len(),
            })
        });
        for ((index, _), result) in recipes.iter().zip(results) {
            let bundle = &mut variants[*index].0;
            bundle.problems = result.as_ref().map_or_else(
                |unrendered| unrendered.problems.clone(),
                |rendering| rendering.gaps.clone(),
            );
            bundle.rendering = result.ok();
            bundle.files = bundle
                .rendering
                .iter()
                .flat_map(|rendering| rendering.documents.clone())
                .collect();
        }
        variants
    }
}

fn levelled_problems(bundle: &Bundle) -> impl Iterator<Item = Diagnostic> {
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
