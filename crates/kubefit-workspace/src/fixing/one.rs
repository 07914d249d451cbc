//! One finding's fix, for an editor.

use kubefit::{Diagnostic, File, FindingRef, TextEdit};

use super::{Fixer, SKIPPED, UNPROVED, is_skipped};
use crate::{Bundle, Failure, Workspace};

/// Gives each changed file before and after, or else why nothing changes. `finding` is from a report on these bundles.
pub fn fix_finding(
    workspace: &Workspace<'_>,
    bundles: &mut [Bundle],
    finding: &Diagnostic,
) -> Result<Vec<(File, File)>, Failure> {
    let fix = finding.fix.as_ref();
    let fix = fix.ok_or_else(|| Failure::new("it has no fix in its bundle"))?;
    if is_skipped(workspace, &finding.file) {
        return Err(Failure::new(SKIPPED));
    }
    let mut fixer = Fixer::new(workspace, bundles, !fix.safe, Only(Some(finding)));
    fixer.fix_as_written();
    if fixer.changes.0.is_empty() {
        fixer.respell();
    }
    if !fixer.changes.0.is_empty() {
        return Ok(fixer.changes.0.into_values().collect());
    }
    let is_same = |it: &Diagnostic| {
        (&it.rule, &it.file, it.range) == (&finding.rule, &finding.file, finding.range)
    };
    let reason = fixer
        .declined
        .into_iter()
        .find(is_same)
        .and_then(|it| it.help);
    Err(Failure(reason.unwrap_or(UNPROVED.to_owned())))
}

/// The one finding that is to be fixed, unless all are.
#[derive(Clone, Copy, Default)]
pub(super) struct Only<'a>(Option<&'a Diagnostic>);

impl Only<'_> {
    pub fn is_among<'n>(self, mut names: impl Iterator<Item = &'n String>) -> bool {
        self.0
            .is_none_or(|only| names.any(|name| *name == only.file))
    }

    pub fn is_in(self, bundle: &Bundle) -> bool {
        self.is_among(
            bundle
                .files
                .iter()
                .chain(&bundle.sources)
                .map(|file| &file.name),
        )
    }

    pub fn makes(self, edits: &[TextEdit]) -> bool {
        self.0
            .is_none_or(|only| only.fix.as_ref().is_some_and(|fix| fix.edits == edits))
    }

    pub fn for_engine(self) -> Option<FindingRef> {
        self.0.map(|only| FindingRef {
            rule: only.rule.clone(),
            file: only.file.clone(),
            offset: only.range.start.offset,
        })
    }
}
