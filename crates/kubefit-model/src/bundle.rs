//! The objects that are applied together.

use crate::{Finding, Object};

/// What kubectl makes of some files.
#[derive(Default)]
pub struct Bundle {
    /// In the order written, with each `List` replaced by its items.
    pub objects: Vec<Object>,
    /// What went wrong in reading. [`Finding::object`] is an index into `objects`.
    pub findings: Vec<Finding>,
}

impl Bundle {
    /// Its own findings, and those of each of its objects in turn.
    pub fn findings_with(&self, inspected: impl IntoIterator<Item = Vec<Finding>>) -> Vec<Finding> {
        let mut findings = self.findings.clone();
        for (index, found) in inspected.into_iter().enumerate() {
            findings.extend(found.into_iter().map(|finding| Finding {
                object: Some(index),
                ..finding
            }));
        }
        findings
    }
}
