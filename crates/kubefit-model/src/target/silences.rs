//! The parts of one input in which findings are not wanted.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{FileId, Finding, Place};

#[derive(Clone, Debug, Default)]
pub struct Silences {
    /// By rule, file and start, the end of each stretch. Those of one rule do not overlap.
    stretches: BTreeMap<(&'static str, FileId, usize), usize>,
    /// On the comments that make no sense.
    pub findings: Vec<Finding>,
}

impl Silences {
    /// Stands in for a rule's name.
    pub const EVERY_RULE: &str = "";

    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty() && self.findings.is_empty()
    }

    pub fn cover(&self, finding: &Finding) -> bool {
        let Place { file, span } = finding.place;
        let covers = |rule| {
            self.end_of_stretch(rule, file, span.range().start)
                .is_some()
        };
        !self.stretches.is_empty() && (covers(finding.rule.name) || covers(Self::EVERY_RULE))
    }

    fn end_of_stretch(&self, rule: &'static str, file: FileId, offset: usize) -> Option<usize> {
        let (_, end) = self
            .stretches
            .range((rule, file, 0)..=(rule, file, offset))
            .next_back()?;
        (offset < *end).then_some(*end)
    }

    /// Stretches nest as the YAML does, and the outer one comes first.
    pub fn add(&mut self, rule: &'static str, file: FileId, stretch: Range<usize>) {
        if self.end_of_stretch(rule, file, stretch.start).is_none() {
            self.stretches
                .insert((rule, file, stretch.start), stretch.end);
        }
    }
}
