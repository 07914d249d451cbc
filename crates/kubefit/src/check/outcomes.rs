//! From what was found on any release to the outcome on each.

use foldhash::HashMap;
use kubefit_api::{Kind, Release, Releases};
use kubefit_model::{Severity, Sort};
use serde::{Deserialize, Serialize};

use super::{Sighting, Survey};
use crate::Diagnostic;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ReleaseOutcome {
    /// The release, such as `1.34`.
    pub kubernetes: String,
    pub errors: usize,
    /// How many of the errors depend on the release. The rest lie in the manifests or in their order.
    pub release_errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub objects: usize,
    /// How many of the objects were not fully checked, so that they may not apply.
    pub unchecked: usize,
    /// The first error of each of the first few rules that stop the input on this release.
    pub blockers: Vec<Diagnostic>,
    /// Every error that the release before does not have. The first release has those that do not depend on the release.
    pub breaks: Vec<Break>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Break {
    pub reason: Reason,
    pub diagnostic: Diagnostic,
    /// The move to another API version that cures it. `fix` makes it if the diagnostic has a `fix`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub migration: Option<Move>,
    /// The first later release that does not have it, if that is among those in question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<String>,
}

/// What an error depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Reason {
    Release,
    /// Only the order of applying, which a plan puts right.
    Order,
    /// Nothing: no release takes the manifest.
    Manifest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Move {
    /// The new `apiVersion`.
    pub to: String,
    /// The release for which `fix` makes this move.
    pub fix_for: String,
    /// The first of the releases in question that serves the new version.
    pub served_from: String,
    /// Whether that is earlier than the release that refuses the old one.
    pub before_upgrade: bool,
    /// The release that removes the new version in turn, if it is among those in question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_in: Option<String>,
}

pub(super) const MOST_BLOCKERS: usize = 5;

/// One finding, in the words of each release that has it.
struct Fault<'a> {
    forms: Vec<&'a Sighting>,
    releases: Releases,
    hidden: Releases,
}

/// The sightings that may tell of a move, by the file and the offset that they point to.
type Moves<'a> = HashMap<(&'a str, u32), Vec<&'a Sighting>>;

impl Survey {
    /// With the releases of an upgrade, there is an outcome for each of those. The first then has all of its errors
    /// among its breaks, and the last has its deprecations.
    pub fn outcomes(&self, upgrade: Option<Releases>) -> Vec<ReleaseOutcome> {
        self.tally(self.faults(), upgrade)
    }

    /// As [`Survey::outcomes`], for manifests that a cluster has taken. Only what depends on the release counts.
    pub fn outcomes_by_release(&self, upgrade: Releases) -> Vec<ReleaseOutcome> {
        let mut faults = self.faults();
        faults.retain(|fault| fault.reason() == Reason::Release);
        self.tally(faults, Some(upgrade))
    }

    fn tally(&self, faults: Vec<Fault<'_>>, upgrade: Option<Releases>) -> Vec<ReleaseOutcome> {
        let mut moves = Moves::default();
        for sighting in self
            .sightings
            .iter()
            .filter(|it| it.scope.successor.is_some())
        {
            moves.entry(place(sighting)).or_default().push(sighting);
        }
        let window = upgrade.unwrap_or(Releases::ALL);
        // What depends on the release comes first among the blockers.
        let mut faults: Vec<_> = faults.iter().map(|it| (it.reason(), it)).collect();
        faults.sort_on(|(reason, _)| *reason != Reason::Release);
        let outcome_on = |release: Release| {
            let mut outcome = ReleaseOutcome {
                kubernetes: release.to_string(),
                ..ReleaseOutcome::default()
            };
            for coverage in self
                .coverage
                .iter()
                .filter(|it| it.releases.contains(release))
            {
                outcome.objects += coverage.objects;
                outcome.unchecked += coverage.unchecked;
            }
            let is_first = window.first() == Some(release);
            let is_end_of_upgrade = upgrade.and_then(Releases::last) == Some(release);
            for &(reason, fault) in &faults {
                let own = fault.on(release);
                if let Some(own) = own {
                    outcome.count(&own.diagnostic, reason);
                }
                let is_error = fault.forms[0].diagnostic.severity == Severity::Error;
                let news = match reason {
                    _ if !is_error => own
                        .filter(|own| is_end_of_upgrade && own.diagnostic.rule == "api-deprecated"),
                    Reason::Release if is_first => own.filter(|_| upgrade.is_some()),
                    Reason::Release => {
                        own.filter(|_| !fault.releases.contains(Release::new(release.minor() - 1)))
                    }
                    _ if is_first => (fault.releases & window).last().and_then(|it| fault.on(it)),
                    _ => None,
                };
                outcome.breaks.extend(news.map(|sighting| {
                    Break {
                        reason,
                        diagnostic: sighting.diagnostic.clone(),
                        migration: earliest_move(sighting, &moves, window, release),
                        ends: (window
                            & Releases::since(release.minor())
                            & !(fault.releases | fault.hidden))
                            .first()
                            .map(|it| it.to_string()),
                    }
                }));
            }
            outcome
        };
        window.iter().map(outcome_on).collect()
    }

    fn faults(&self) -> Vec<Fault<'_>> {
        let mut faults = Vec::new();
        // Several findings may be alike in all but their words, so each likeness has a list of faults.
        let mut by_likeness = HashMap::<_, Alike>::default();
        for sighting in &self.sightings {
            let (found, scope) = (&sighting.diagnostic, sighting.scope);
            // Each bundle may render the same text into another object.
            let is_rendered = !found.bundles.is_empty();
            let path = found.path.as_deref();
            let likeness = (
                place(sighting),
                (found.rule.as_str(), found.severity),
                path.filter(|_| !is_rendered || found.rendered.is_some()),
            );
            let alike = by_likeness.entry(likeness).or_default();
            if alike.last_releases.replace(scope.releases) != Some(scope.releases) {
                alike.next = 0;
            }
            let is_apart = |index: &usize| {
                let Fault { releases, .. } = faults[*index];
                !is_rendered && !(releases & scope.releases).is_empty()
            };
            alike.next += alike.faults[alike.next..]
                .iter()
                .take_while(|it| is_apart(it))
                .count();
            if alike.next == alike.faults.len() {
                alike.faults.push(faults.len());
                faults.push(Fault {
                    forms: Vec::new(),
                    releases: Releases::NONE,
                    hidden: Releases::NONE,
                });
            }
            let fault = &mut faults[alike.faults[alike.next]];
            fault.forms.push(sighting);
            fault.releases = fault.releases | scope.releases;
            fault.hidden = fault.hidden | scope.hidden;
            alike.next += 1;
        }
        faults
    }
}

/// The faults of one likeness. The sightings that one set of releases has in a row go to one each, in turn.
#[derive(Default)]
struct Alike {
    faults: Vec<usize>,
    last_releases: Option<Releases>,
    next: usize,
}

fn place(Sighting { diagnostic, .. }: &Sighting) -> (&str, u32) {
    (&diagnostic.file, diagnostic.range.start.offset)
}

impl<'a> Fault<'a> {
    fn on(&self, release: Release) -> Option<&'a Sighting> {
        let mut forms = self.forms.iter().copied();
        forms.find(|form| form.scope.releases.contains(release))
    }

    fn reason(&self) -> Reason {
        if self.forms.iter().any(|form| form.scope.is_of_order) {
            Reason::Order
        } else if self.releases | self.hidden == Releases::ALL {
            Reason::Manifest
        } else {
            Reason::Release
        }
    }
}

impl ReleaseOutcome {
    fn count(&mut self, found: &Diagnostic, reason: Reason) {
        match found.severity {
            Severity::Note => self.notes += 1,
            Severity::Warning => self.warnings += 1,
            Severity::Error => {
                self.errors += 1;
                self.release_errors += usize::from(reason == Reason::Release);
                let is_new_rule = self.blockers.iter().all(|known| known.rule != found.rule);
                if self.blockers.len() < MOST_BLOCKERS && is_new_rule {
                    self.blockers.push(found.clone());
                }
            }
        }
    }
}

/// The first move that `fix` offers on the way to `release`, and whose result that release takes.
fn earliest_move(
    sighting: &Sighting,
    moves: &Moves<'_>,
    window: Releases,
    release: Release,
) -> Option<Move> {
    let last_chance = sighting.scope.successor?;
    let offers = moves.get(&place(sighting))?;
    let offer_on = |earlier: Release| -> Option<(Release, &'static Kind)> {
        let offer = offers
            .iter()
            .find(|it| it.scope.releases.contains(earlier))?;
        let kind = offer
            .scope
            .successor
            .filter(|it| it.served.contains(release))?;
        Some((earlier, kind))
    };
    let mut way = window.iter().take_while(|earlier| *earlier < release);
    let (fix_for, kind) = way.find_map(offer_on).unwrap_or((release, last_chance));
    let served_from = (kind.served & window).first().unwrap_or(release);
    let is_refused = sighting.diagnostic.severity == Severity::Error;
    Some(Move {
        to: kind.api_version(),
        fix_for: fix_for.to_string(),
        served_from: served_from.to_string(),
        before_upgrade: served_from < release || window.first() == Some(release) || !is_refused,
        removed_in: (kind.removed.filter(|it| window.contains(*it))).map(|it| it.to_string()),
    })
}
