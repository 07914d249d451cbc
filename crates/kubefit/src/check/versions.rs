//! The findings of one input on every release.
//!
//! Each stage runs once for each set of releases that it cannot tell apart: see [`Target`].

use foldhash::HashSet;
use kubefit_api::{Kind, Release, Releases};
use kubefit_apply::Inventory;
use kubefit_model::{Bundle, File, FileId, Finding, Migration, Severity, Target, parallel};

use super::ReleaseOutcome;
use super::outcomes::MOST_BLOCKERS;
use crate::check::inspection::inspect;
use crate::{Checker, Diagnostic, reading, rules};

/// All that was found on any release. Those of several bundles may be joined.
#[derive(Default)]
pub struct Survey {
    pub sightings: Vec<Sighting>,
    pub coverage: Vec<Coverage>,
}

/// A finding, as some releases give it. Others may give the same one in other words.
pub struct Sighting {
    pub diagnostic: Diagnostic,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Scope {
    pub releases: Releases,
    /// The releases that could not give it, since they refuse its object before they get so far.
    pub hidden: Releases,
    /// Another order of applying cures it.
    pub is_of_order: bool,
    /// What `fix` would move its object to.
    pub successor: Option<&'static Kind>,
}

/// How many objects a bundle has on some releases, and how many of them were not fully checked.
pub struct Coverage {
    pub releases: Releases,
    pub objects: usize,
    pub unchecked: usize,
}

/// The errors that say that a release lacks something. They depend on the release, and may hide an object's others.
const RULES_OF_AVAILABILITY: [&str; 7] = [
    "api-not-enabled",
    "api-removed",
    "api-too-new",
    "crd-refused",
    "field-removed",
    "field-too-new",
    "server-side-apply-unavailable",
];

/// The errors that another order may cure.
const RULES_OF_ORDER: [&str; 6] = [
    "api-service-not-ready",
    "conversion-not-ready",
    "crd-not-established",
    "namespace-too-late",
    "pod-dependency-too-late",
    "webhook-not-ready",
];

/// The findings of one check on each of several sets of releases.
type Variants = Vec<(Releases, Vec<Finding>)>;

impl Scope {
    pub fn of(releases: Releases) -> Self {
        Self {
            releases,
            hidden: Releases::NONE,
            is_of_order: false,
            successor: None,
        }
    }
}

impl Checker {
    /// One entry for each release, oldest first.
    pub fn versions(&self, files: &[File]) -> Vec<ReleaseOutcome> {
        self.survey(files, Release::OLDEST).outcomes(None)
    }

    /// A message that names the release is worded for the earliest that it holds for, from `start` on.
    pub fn survey(&self, files: &[File], start: Release) -> Survey {
        let mut survey = Survey::default();
        for (releases, bundle) in self.on_each(Releases::ALL, start, |target| {
            reading::read(files, FileId::Input, target)
        }) {
            let checker = self.for_input(files, &bundle);
            let found = checker.find_on_each(files, &bundle, releases, start);
            survey
                .coverage
                .extend(checker.coverage(&bundle, releases, &found));
            survey
                .sightings
                .extend(checker.sightings(files, &bundle, found));
        }
        survey
    }

    /// Covers `releases` with as few runs of `work` as its own questions allow.
    fn on_each<T>(
        &self,
        mut releases: Releases,
        start: Release,
        mut work: impl FnMut(&Target<'_>) -> T,
    ) -> Vec<(Releases, T)> {
        let (mut results, later) = (Vec::new(), Releases::since(start.minor()));
        while let Some(release) = (releases & later).first().or(releases.last()) {
            let target = Target::new(&self.settings, release);
            let result = work(&target);
            results.push((releases & target.alike(), result));
            releases = releases & !target.alike();
        }
        results
    }

    fn find_on_each(
        &self,
        files: &[File],
        bundle: &Bundle,
        releases: Releases,
        start: Release,
    ) -> Vec<(Scope, Finding)> {
        let catalog = self.catalog(files, bundle);
        let definitions = self.definitions(bundle, &catalog);
        let inventory = self.inventory(files, bundle, &definitions);
        let inspect_on = |id: usize, target: &Target<'_>| {
            let (object, existing) = (&bundle.objects[id], inventory.existing(id));
            self.wanted(inspect(object, existing, target, &definitions))
        };
        let inspect_on_each = |id, _| {
            let mut variants = self.on_each(releases, start, |target| inspect_on(id, target));
            variants.retain(|(_, findings)| !findings.is_empty());
            variants
        };
        let most_on_one_release = |variants: &Variants| {
            let counts = variants.iter().map(|(_, findings)| findings.len());
            counts.max().unwrap_or_default()
        };
        let mut inspected = parallel::map_within(
            &bundle.objects,
            bundle.room_for_findings(),
            inspect_on_each,
            most_on_one_release,
        );
        self.reword_blockers(&mut inspected, start, &inspect_on);

        let mut found: Vec<_> = (bundle.findings.iter().cloned())
            .chain(bundle.stopped_after(inspected.len()))
            .chain(self.installed.notes())
            .chain(self.notes_on_unseen(&inventory))
            .chain(rules::rejected_objects(bundle, &self.settings))
            .map(|finding| (Scope::of(releases), finding))
            .collect();
        let refused_on = self.refused_on(bundle, &inspected);
        for (id, variants) in inspected.into_iter().enumerate() {
            for (releases, findings) in variants {
                let object = Some(id);
                let with_scope = |finding| (Scope::of(releases), Finding { object, ..finding });
                found.extend(findings.into_iter().map(with_scope));
            }
        }
        let simulate = |target: &Target<'_>| {
            let refused = refused_on.iter().map(|releases| target.is_in(*releases));
            simulate_with_order(&inventory, refused.collect(), target)
        };
        for (releases, findings) in self.on_each(releases, start, simulate) {
            let with_scope = |(finding, is_of_order)| {
                let scope = Scope {
                    is_of_order,
                    ..Scope::of(releases)
                };
                (scope, finding)
            };
            found.extend(findings.into_iter().map(with_scope));
        }
        found.retain(|(_, finding)| !self.settings.silences.cover(finding));
        found
    }

    /// A message may name the release that it was found on. The errors that stand for a release, which are the first of
    /// each rule, are therefore found again on that very release.
    fn reword_blockers(
        &self,
        inspected: &mut [Variants],
        start: Release,
        inspect_on: &dyn Fn(usize, &Target<'_>) -> Vec<Finding>,
    ) {
        for release in Releases::since(start.minor()).iter() {
            let only = Releases::between(release.minor(), release.minor());
            let mut rules = Vec::new();
            for (id, variants) in inspected.iter_mut().enumerate() {
                let own = variants.iter_mut().find(|(all, _)| all.contains(release));
                let Some((releases, findings)) = own.filter(|_| rules.len() < MOST_BLOCKERS) else {
                    continue;
                };
                let known = rules.len();
                for finding in findings {
                    if finding.is_error() && !rules.contains(&finding.rule.name) {
                        rules.push(finding.rule.name);
                    }
                }
                if rules.len() > known {
                    *releases = *releases & !only;
                    let findings = inspect_on(id, &Target::new(&self.settings, release));
                    variants.retain(|(releases, _)| !releases.is_empty());
                    variants.push((only, findings));
                }
            }
        }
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

    fn coverage(
        &self,
        bundle: &Bundle,
        releases: Releases,
        found: &[(Scope, Finding)],
    ) -> Vec<Coverage> {
        let notes = || {
            let is_note = |(_, finding): &&(Scope, Finding)| finding.severity == Severity::Note;
            found.iter().filter(is_note)
        };
        let count = |target: &Target<'_>| {
            let own = notes().filter(|(scope, _)| target.is_in(scope.releases));
            let own: Vec<_> = own.map(|(_, note)| note.clone()).collect();
            self.count_unchecked(bundle, &own)
        };
        let counts = self.on_each(releases, Release::OLDEST, count).into_iter();
        let coverage = |(releases, unchecked)| Coverage {
            releases,
            objects: bundle.objects.len(),
            unchecked,
        };
        counts.map(coverage).collect()
    }

    fn sightings(
        &self,
        files: &[File],
        bundle: &Bundle,
        found: Vec<(Scope, Finding)>,
    ) -> Vec<Sighting> {
        let is_of_availability =
            |finding: &Finding| RULES_OF_AVAILABILITY.contains(&finding.rule.name);
        let mut hidden = vec![Releases::NONE; bundle.objects.len()];
        for (scope, finding) in &found {
            if let Some(id) = finding.object.filter(|_| is_of_availability(finding))
                && finding.is_error()
            {
                hidden[id] = hidden[id] | scope.releases;
            }
        }
        let (mut scopes, mut findings) = (Vec::new(), Vec::new());
        for (mut scope, mut finding) in found {
            let Some(severity) = self.severity_of(&finding) else {
                continue;
            };
            finding.severity = severity;
            if let Some(id) = finding.object.filter(|_| !is_of_availability(&finding)) {
                scope.hidden = hidden[id];
            }
            if let Some(Migration::To(kind)) = finding.migration {
                scope.successor = Some(kind);
            }
            scopes.push(scope);
            findings.push(finding);
        }
        let located = self.locate(files, bundle, findings).into_iter().zip(scopes);
        located
            .map(|(diagnostic, scope)| Sighting { diagnostic, scope })
            .collect()
    }
}

/// The simulation's findings, each with whether a plan gets its object in.
fn simulate_with_order(
    inventory: &Inventory<'_>,
    refused: Vec<bool>,
    target: &Target<'_>,
) -> Vec<(Finding, bool)> {
    let findings = kubefit_apply::simulate(inventory, &refused, target);
    let may_be_of_order =
        |finding: &Finding| finding.is_error() && RULES_OF_ORDER.contains(&finding.rule.name);
    let mut lost = HashSet::default();
    if findings.iter().any(may_be_of_order) {
        let (_, left) = kubefit_apply::arrange(inventory, refused, target);
        lost.extend(left.iter().filter(|it| it.is_error()).map(|it| it.object));
    }
    let judge = |finding: Finding| {
        let is_of_order = may_be_of_order(&finding) && !lost.contains(&finding.object);
        (finding, is_of_order)
    };
    findings.into_iter().map(judge).collect()
}
