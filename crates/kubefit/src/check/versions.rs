//! The outcome of one input on every release.
//!
//! Each stage runs once for each set of releases that it cannot tell apart: see [`Target`].

use kubefit_api::{Release, Releases};
use kubefit_model::{Bundle, File, FileId, Finding, Severity, Target, parallel};
use serde::{Deserialize, Serialize};

use crate::check::inspection::inspect;
use crate::{Checker, Diagnostic, reading};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ReleaseOutcome {
    /// The release, such as `1.34`.
    pub kubernetes: String,
    pub errors: usize,
    pub warnings: usize,
    /// The first error of each of the first few rules that stop the input on this release.
    pub blockers: Vec<Diagnostic>,
}

const MOST_BLOCKERS: usize = 5;

/// The findings of one check on each of several sets of releases.
type Variants = Vec<(Releases, Vec<Finding>)>;

impl Checker {
    /// One entry for each release, oldest first.
    pub fn versions(&self, files: &[File]) -> Vec<ReleaseOutcome> {
        let mut outcomes = Vec::new();
        for (releases, bundle) in self.on_each(Releases::ALL, |target| {
            reading::read(files, FileId::Input, target)
        }) {
            outcomes.extend(
                releases.iter().zip(
                    self.for_input(files, &bundle)
                        .outcomes(files, &bundle, releases),
                ),
            );
        }
        outcomes.sort_by_cached_key(|(release, _)| *release);
        outcomes.into_iter().map(|(_, outcome)| outcome).collect()
    }

    /// Covers `releases` with as few runs of `work` as its own questions allow.
    fn on_each<T>(
        &self,
        mut releases: Releases,
        mut work: impl FnMut(&Target<'_>) -> T,
    ) -> Vec<(Releases, T)> {
        let mut results = Vec::new();
        while let Some(release) = releases.last() {
            let target = Target::new(&self.settings, release);
            let result = work(&target);
            results.push((releases & target.alike(), result));
            releases = releases & !target.alike();
        }
        results
    }

    fn outcomes(&self, files: &[File], bundle: &Bundle, releases: Releases) -> Vec<ReleaseOutcome> {
        let catalog = self.catalog(files, bundle);
        let definitions = self.definitions(bundle, &catalog);
        let inventory = self.inventory(files, bundle, &definitions);
        let inspect_on_each = |id, object| {
            let mut variants = self.on_each(releases, |target| {
                self.wanted(inspect(
                    object,
                    inventory.existing(id),
                    target,
                    &definitions,
                ))
            });
            variants.retain(|(_, findings)| !findings.is_empty());
            variants
        };
        let most_on_one_release = |variants: &Variants| {
            let counts = variants.iter().map(|(_, findings)| findings.len());
            counts.max().unwrap_or_default()
        };
        let inspected = parallel::map_within(
            &bundle.objects,
            bundle.room_for_findings(),
            inspect_on_each,
            most_on_one_release,
        );
        let stop = bundle.stopped_after(inspected.len());

        let refused_on = self.refused_on(bundle, &inspected);

        let simulated = self.on_each(releases, |target| {
            let refused: Vec<_> = refused_on
                .iter()
                .map(|releases| target.is_in(*releases))
                .collect();
            kubefit_apply::simulate(&inventory, &refused, target)
        });

        let mut blockers = Vec::new();
        let mut outcomes = Vec::new();
        for release in releases.iter() {
            let on_objects = inspected.iter().enumerate().flat_map(|(index, variants)| {
                on(release, variants).map(move |finding| (finding, Some(index)))
            });
            let on_bundle = bundle
                .findings
                .iter()
                .chain(&stop)
                .chain(on(release, &simulated))
                .map(|finding| (finding, finding.object));
            let (outcome, mut errors) = self.tally(release, on_objects.chain(on_bundle));
            // A message may name the release that it was found on, which need not be this one.
            for error in &mut errors {
                let reworded = error.object.into_iter().flat_map(|index| {
                    inspect(
                        &bundle.objects[index],
                        inventory.existing(index),
                        &Target::new(&self.settings, release),
                        &definitions,
                    )
                });
                if let Some(own) = reworded
                    .into_iter()
                    .find(|own| own.place == error.place && own.rule.name == error.rule.name)
                {
                    *error = Finding {
                        object: error.object,
                        severity: Severity::Error,
                        ..own
                    };
                }
            }
            outcomes.push((outcome, errors.len()));
            blockers.append(&mut errors);
        }
        let mut blockers = self.locate(files, bundle, blockers).into_iter();
        outcomes
            .into_iter()
            .map(|(outcome, count)| ReleaseOutcome {
                blockers: blockers.by_ref().take(count).collect(),
                ..outcome
            })
            .collect()
    }

    /// For each object, the releases that refuse it on its own.
    fn refused_on(&self, bundle: &Bundle, inspected: &[Variants]) -> Vec<Releases> {
        let refuses = |findings: &[Finding]| {
            findings
                .iter()
                .any(|finding| self.settings.refuses(finding))
        };
        let refusing = |(is_unreadable, variants): (bool, &Variants)| {
            let refusing = variants
                .iter()
                .filter(|(_, findings)| refuses(findings))
                .map(|(releases, _)| *releases);
            refusing.fold(
                if is_unreadable {
                    Releases::ALL
                } else {
                    Releases::NONE
                },
                Releases::or,
            )
        };
        self.refused(bundle, &bundle.findings)
            .into_iter()
            .zip(inspected)
            .map(refusing)
            .collect()
    }

    /// Counts findings, each given with its object, and picks the blockers.
    fn tally<'a>(
        &self,
        release: Release,
        findings: impl Iterator<Item = (&'a Finding, Option<usize>)>,
    ) -> (ReleaseOutcome, Vec<Finding>) {
        let mut outcome = ReleaseOutcome {
            kubernetes: release.to_string(),
            errors: 0,
            warnings: 0,
            blockers: Vec::new(),
        };
        let mut blockers: Vec<Finding> = Vec::new();
        for (finding, object) in findings {
            match self.severity_of(finding) {
                Some(Severity::Error) => outcome.errors += 1,
                Some(Severity::Warning) => {
                    outcome.warnings += 1;
                    continue;
                }
                _ => continue,
            }
            if blockers.len() < MOST_BLOCKERS
                && blockers
                    .iter()
                    .all(|known| known.rule.name != finding.rule.name)
            {
                blockers.push(Finding {
                    object,
                    severity: Severity::Error,
                    ..finding.clone()
                });
            }
        }
        (outcome, blockers)
    }
}

fn on(release: Release, variants: &Variants) -> impl Iterator<Item = &Finding> {
    variants
        .iter()
        .filter(move |(releases, _)| releases.contains(release))
        .flat_map(|(_, findings)| findings)
}
