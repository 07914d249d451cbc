//! The objects that are applied together.

use crate::{Finding, MOST_FINDINGS, Object};

/// What kubectl makes of some files.
#[derive(Default)]
pub struct Bundle {
    /// In the order written, with each `List` replaced by its items.
    pub objects: Vec<Object>,
    /// What went wrong in reading. [`Finding::object`] is an index into `objects`.
    pub findings: Vec<Finding>,
}

impl Bundle {
    /// How many findings its objects may have before the check stops.
    pub fn room_for_findings(&self) -> usize {
        MOST_FINDINGS.saturating_sub(self.findings.len())
    }

    /// The error for a check that stopped after so many objects. None if those are all.
    pub fn stopped_after(&self, count: usize) -> Option<Finding> {
        let next = self.objects.get(count)?;
        Some(Finding::too_many(next.place_of(next.root())))
    }

    /// Its own findings, and those of each of its objects in turn, as far as they were inspected.
    pub fn findings_with(&self, inspected: Vec<Vec<Finding>>) -> Vec<Finding> {
        let mut findings = self.findings.clone();
        findings.extend(self.stopped_after(inspected.len()));
        for (index, found) in inspected.into_iter().enumerate() {
            findings.extend(found.into_iter().map(|finding| Finding {
                object: Some(index),
                ..finding
            }));
        }
        findings
    }
}
