//! What a plan does not apply, although the input has it.

use std::fmt;

use kubefit_apply::Inventory;
use kubefit_model::{Bundle, FileId, Finding, Place, Sort};
use serde::{Deserialize, Serialize};

use super::Batch;
use crate::diagnostic::Locator;
use crate::{Diagnostic, ObjectRef, reading};

/// A part of the input that no stage applies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Omission {
    /// An object, such as `Secret shop/login`, or `text` where none could be read.
    pub what: String,
    pub file: String,
    /// From 1.
    pub line: u32,
    pub reason: String,
}

impl Omission {
    /// Whether it is text that could not be read, so that it is not even known what is missing.
    pub fn is_unread(&self) -> bool {
        self.what == UNREAD
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} at {}:{}: {}",
            self.what, self.file, self.line, self.reason
        )
    }
}

const UNREAD: &str = "text";

/// In the order of the input. Silencing a finding does not bring back what is lost, so silenced ones count too.
pub(super) fn find(
    bundle: &Bundle,
    findings: &[Finding],
    batches: &[Batch<'_>],
    inventory: &Inventory<'_>,
    locator: &Locator<'_>,
) -> Vec<Omission> {
    let mut is_accounted_for = vec![false; bundle.objects.len()];
    for item in batches.iter().flat_map(|batch| &batch.items) {
        is_accounted_for[item.id] = true;
    }
    let mut causes = Vec::new();
    for finding in findings {
        let is_first_refusal = finding.is_error()
            && (finding.object)
                .is_some_and(|id| !std::mem::replace(&mut is_accounted_for[id], true));
        if is_first_refusal {
            causes.push((None, finding.clone()));
        } else if reading::is_encrypted(finding) {
            causes.extend(encrypted_objects(finding, inventory));
        } else if reading::loses_objects(finding) {
            causes.push((Some(UNREAD.to_owned()), finding.clone()));
        }
    }
    causes.sort_on(|(_, cause)| cause.place);
    let omission = |(what, cause): (Option<String>, Finding)| {
        let Diagnostic {
            object,
            file,
            range,
            message,
            ..
        } = locator.diagnostic(cause, &bundle.objects);
        Omission {
            what: what
                .or(object.as_ref().map(ObjectRef::to_string))
                .unwrap_or_default(),
            file,
            line: range.start.line,
            reason: message,
        }
    };
    causes.into_iter().map(omission).collect()
}

/// A file has one note for all of them.
fn encrypted_objects(note: &Finding, inventory: &Inventory<'_>) -> Vec<(Option<String>, Finding)> {
    let (FileId::Input(index) | FileId::Installed(index) | FileId::Schema(index)) = note.place.file;
    let objects = reading::encrypted_objects(&inventory.files[index]).into_iter();
    let cause = |(span, name)| {
        let place = Place { span, ..note.place };
        (
            Some(name),
            Finding::new(note.rule, place, "it is encrypted with SOPS"),
        )
    };
    objects.map(cause).collect()
}
