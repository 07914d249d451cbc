//! Repairs and migrations, as text edits.

mod round;

use kubefit_model::File;
use serde::{Deserialize, Serialize};

use self::round::{Caution, State};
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

impl Checker {
    /// Applies fixes until none is left. Those that have to guess run only with `allow_unsafe`.
    pub fn fix(&self, files: &[File], allow_unsafe: bool) -> Fixed {
        let mut state = State::new(self, files.to_vec());
        let mut caution = Caution::new(allow_unsafe);
        let mut applied = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let chosen = caution.choose(&state);
            if chosen.is_empty() {
                if caution.forget_stale_harms() {
                    continue;
                }
                break;
            }
            let next = State::new(self, state.edited(&chosen));
            if caution.approves(&state, &chosen, &next) {
                applied.extend(
                    chosen
                        .iter()
                        .map(|(finding, repair)| state.describe(finding, repair)),
                );
                state = next;
            }
        }
        caution.withdraw_harmful(&mut state);
        let Report {
            kubernetes,
            diagnostics,
            summary,
        } = self.report(&state.files, &state.bundle, state.findings);
        Fixed {
            kubernetes,
            files: state.files,
            applied,
            diagnostics,
            summary,
        }
    }
}
