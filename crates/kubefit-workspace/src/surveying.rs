//! From the bundles of a run to what they meet on every release.

use foldhash::HashMap;
use kubefit::{Coverage, Diagnostic, File, Report, Scope, Sighting, Summary, Survey};
use kubefit_api::{Release, Releases};
use kubefit_model::parallel;

use crate::checking::levelled_problems;
use crate::doubts::soften;
use crate::placing::place;
use crate::rendering::{Build, Job, alike_releases};
use crate::{Bundle, Completeness, Step, Workspace};

impl Workspace<'_> {
    /// The findings of all bundles, placed in their sources, with the files that a printer may quote. `start` is as
    /// for [`kubefit::Checker::survey`].
    pub fn survey(
        &self,
        bundles: &[Bundle],
        start: Release,
        on_progress: &dyn Fn(Step),
    ) -> (Survey, Vec<File>) {
        let variants = self.variants(bundles, on_progress);
        let surveys = parallel::map(&variants, |_, (bundle, releases)| {
            survey_of(bundle, *releases, &variants, start)
        });
        let mut all = Survey::default();
        // Placing moves, drops and merges findings, so those with one scope go through it together.
        let mut groups: Vec<(Scope, HashMap<usize, Vec<Diagnostic>>)> = Vec::new();
        for (variant, survey) in surveys.into_iter().enumerate() {
            all.coverage.extend(survey.coverage);
            for Sighting { diagnostic, scope } in survey.sightings {
                let known = groups.iter().position(|(known, _)| *known == scope);
                let index = known.unwrap_or_else(|| {
                    groups.push((scope, HashMap::default()));
                    groups.len() - 1
                });
                groups[index].1.entry(variant).or_default().push(diagnostic);
            }
        }
        let mut sources = HashMap::default();
        for (scope, mut findings) in groups {
            // A finding may point into another bundle, which has to be there as one of these releases renders it.
            let release = scope.releases.first().unwrap_or_default();
            let mut checked = Vec::new();
            for (index, (bundle, releases)) in variants.iter().enumerate() {
                let mut report = Report {
                    kubernetes: release.to_string(),
                    diagnostics: findings.remove(&index).unwrap_or_default(),
                    summary: Summary::default(),
                };
                if bundle.is_found() {
                    soften(bundle, &mut report);
                }
                checked.extend(releases.contains(release).then_some((bundle, report)));
            }
            let placed = place(self, checked);
            let files = placed.sources.into_iter();
            sources.extend(files.map(|file| (file.name.clone(), file)));
            let diagnostics = placed.report.diagnostics.into_iter();
            all.sightings
                .extend(diagnostics.map(|diagnostic| Sighting { diagnostic, scope }));
        }
        (all, sources.into_values().collect())
    }

    /// Each bundle with the releases that it stands for. A chart that asks about the release comes once for each answer.
    fn variants(&self, bundles: &[Bundle], on_progress: &dyn Fn(Step)) -> Vec<(Bundle, Releases)> {
        let (mut variants, mut recipes) = (Vec::new(), Vec::new());
        for bundle in bundles {
            let Some((recipe, Build::Helm(chart))) =
                bundle.recipe.as_ref().map(|recipe| (recipe, &recipe.build))
            else {
                variants.push((bundle.clone(), Releases::ALL));
                continue;
            };
            for releases in alike_releases(chart, &bundle.sources) {
                let (mut recipe, mut chart) = (recipe.clone(), chart.clone());
                chart.kubernetes = releases[releases.len() - 1];
                recipe.build = Build::Helm(chart);
                recipes.push((variants.len(), recipe));
                let only = |it: &Release| Releases::between(it.minor(), it.minor());
                let releases = releases.iter().map(only).fold(Releases::NONE, Releases::or);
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

/// What one of the variants meets on the releases that it stands for.
fn survey_of(
    bundle: &Bundle,
    releases: Releases,
    variants: &[(Bundle, Releases)],
    start: Release,
) -> Survey {
    let mut survey = bundle.checker.survey(&bundle.files, start);
    // A chart that refuses some releases shows nothing else on them.
    let unrendered = variants.iter().filter(|(other, _)| {
        bundle.rendering.is_some() && other.rendering.is_none() && other.name == bundle.name
    });
    let hidden = unrendered.fold(Releases::NONE, |all, (_, releases)| all | *releases);
    survey.sightings.retain_mut(|Sighting { scope, .. }| {
        (scope.releases, scope.hidden) =
            (scope.releases & releases, scope.hidden & releases | hidden);
        !scope.releases.is_empty()
    });
    for Coverage {
        releases: covered,
        objects,
        unchecked,
    } in &mut survey.coverage
    {
        *covered = *covered & releases;
        if bundle.completeness == Completeness::Unrendered {
            *unchecked = *objects;
        }
    }
    let problems = levelled_problems(bundle).map(|diagnostic| Sighting {
        diagnostic,
        scope: Scope::of(releases),
    });
    survey.sightings.splice(..0, problems);
    survey
}
