//! The outcome of one input on every release.

use kubefit_api::Releases;
use serde::{Deserialize, Serialize};

use crate::bundle::FileId;
use crate::target::Target;
use crate::{Checker, Diagnostic, File, Severity, reading};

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

impl Checker {
    /// One entry for each release, oldest first.
    pub fn versions(&self, files: &[File]) -> Vec<ReleaseOutcome> {
        let outcome = |release: kubefit_api::Release| {
            let bundle = reading::read(files, FileId::Input, &Target::new(&self.settings, release));
            let report = self.report(files, &bundle, self.findings(&bundle, release));
            let errors = report.diagnostics.into_iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
            ReleaseOutcome {
                kubernetes: release.to_string(),
                errors: report.summary.errors,
                warnings: report.summary.warnings,
                blockers: errors.take(5).collect(),
            }
        };
        Releases::ALL.iter().map(outcome).collect()
    }
}
