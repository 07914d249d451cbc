//! What the simulation has found so far.

use foldhash::HashMap;
use kubefit_model::{Finding, Rule, Severity};
use kubefit_yaml::Node;

use super::Cluster;
use crate::inventory::{Identity, Item};

/// How many other objects a finding names as having the same cause.
const MOST_RELATED: usize = 3;

#[derive(Default)]
pub(super) struct Findings<'a> {
    all: Vec<Finding>,
    /// For a rule's name and a cause, the index of the finding that reports it.
    by_cause: HashMap<(&'static str, Identity<'a>), usize>,
}

impl<'a> Cluster<'a> {
    pub fn findings(&mut self) -> &mut [Finding] {
        &mut self.findings.all
    }

    /// Records a finding that was made elsewhere.
    pub fn add(&mut self, finding: Finding) {
        self.findings.all.push(finding);
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.all
    }

    /// Records a finding, and lends it back for its help and related places.
    pub fn report(
        &mut self,
        rule: &'static Rule,
        item: &Item<'_>,
        node: Node<'_>,
        message: String,
    ) -> &mut Finding {
        let index = self.findings.all.len();
        self.findings.all.push(Finding {
            object: Some(item.id),
            ..Finding::on(rule, item.object, node, message)
        });
        &mut self.findings.all[index]
    }

    /// Reports a cause that many objects may share, such as a missing namespace.
    ///
    /// An error is reported on each object, since it is what keeps that object out. Anything less is
    /// reported once: a later object becomes a related place of the first finding, and the result is
    /// None.
    pub fn report_cause(
        &mut self,
        rule: &'static Rule,
        severity: Severity,
        cause: Identity<'a>,
        item: &Item<'_>,
        node: Node<'_>,
        message: String,
    ) -> Option<&mut Finding> {
        if severity != Severity::Error {
            let Findings { all, by_cause } = &mut self.findings;
            let first = *by_cause.entry((rule.name, cause)).or_insert(all.len());
            if let Some(finding) = all.get_mut(first) {
                if finding.related.len() < MOST_RELATED {
                    let message = format!("the same goes for {}", item.label());
                    finding.related(item.object.place_of(node), message);
                }
                return None;
            }
        }
        Some(self.report(rule, item, node, message).severity(severity))
    }
}
