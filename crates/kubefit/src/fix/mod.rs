//! Makes the repairs that findings carry, as text edits, and proves that they did no harm.
//!
//! A [`Draft`] is one state of the files, with its findings. A [`Round`] is a set of its repairs that keep clear of
//! each other. If the [`proof`] finds no harm in the draft that a round leads to, that draft is the next one.
//! Otherwise the round is discarded, and the [`Setbacks`] make the next attempt more careful.

mod draft;
mod options;
mod overlays;
mod permission;
mod proof;
mod round;
mod setbacks;

use kubefit_model::File;
use serde::{Deserialize, Serialize};

use self::draft::Draft;
pub use self::options::{FindingRef, FixContext, FixOptions};
use self::overlays::Surroundings;
use self::permission::Permission;
use self::round::Round;
use self::setbacks::Setbacks;
use crate::secrets::Censor;
use crate::{Checker, Diagnostic, ObjectRef, Report, Summary};

/// Real input settles in a handful of rounds. This ends two repairs that undo each other.
const MOST_ROUNDS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fixed {
    /// The release that was checked against, such as `1.34`.
    pub kubernetes: String,
    /// Every file of the input, changed or not, in the same order.
    pub files: Vec<File>,
    /// What was done, in the order in which it was done.
    pub applied: Vec<AppliedFix>,
    /// What is left. The ranges are those of `files`.
    pub diagnostics: Vec<Diagnostic>,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct AppliedFix {
    /// The rule whose finding it cured.
    pub rule: String,
    /// What was done. For a fix that is not safe, also what to verify.
    pub title: String,
    pub safe: bool,
    pub file: String,
    /// As it was before the fix.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<ObjectRef>,
}

impl AppliedFix {
    fn censored(mut self, censor: &Censor<'_>) -> Self {
        censor.withhold(&mut self.title);
        self.object = self.object.map(|object| object.censored(censor));
        self
    }
}

impl Checker {
    /// Applies fixes until none is left. Those that have to guess run only with `allow_unsafe`.
    pub fn fix(&self, files: &[File], allow_unsafe: bool) -> Fixed {
        let options = FixOptions {
            allow_unsafe,
            ..FixOptions::default()
        };
        self.fix_with(files, &options)
    }

    pub fn fix_with(&self, files: &[File], options: &FixOptions) -> Fixed {
        let surroundings = Surroundings::new(self, &options.context);
        let mut draft = Draft::new(self, files.to_vec(), &surroundings);
        let mut permission = Permission::new(options, &draft);
        let mut setbacks = Setbacks::default();
        let mut applied = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let round = Round::choose(&draft, &permission, &setbacks);
            if round.attempts.is_empty() {
                if setbacks.forget_outdated() {
                    continue;
                }
                break;
            }
            let next = Draft::new(self, round.edited_files(&draft), &surroundings);
            let next_permission = permission.after(&draft, &round.findings());
            let harms = proof::harms(self, &draft, &round, &next, &next_permission);
            if harms.is_empty() {
                let guard = self.guard(&draft.files);
                applied.extend(round.attempts.iter().map(|attempt| {
                    let fix = AppliedFix {
                        safe: permission.is_safe(attempt.finding),
                        ..draft.describe(attempt.finding, attempt.repair)
                    };
                    fix.censored(&guard.censor(attempt.finding))
                }));
                setbacks.note_new_text();
                (draft, permission) = (next, next_permission);
            } else {
                for harm in harms {
                    let attempt = &round.attempts[harm.attempt];
                    setbacks.record(&draft, attempt.finding, harm.proven);
                }
            }
        }
        setbacks.withdraw_harmful(&mut draft);
        let Report {
            kubernetes,
            diagnostics,
            summary,
        } = self.report(&draft.files, &draft.bundle, draft.findings);
        Fixed {
            kubernetes,
            files: draft.files,
            applied,
            diagnostics,
            summary,
        }
    }
}
