//! A schema from a catalogue may be older than the CRD in the cluster, so a field that it lacks may well be right.

use kubefit_model::{FileId, Finding, Severity, is_one_slip};
use kubefit_yaml::{Entry, Node};

use super::Check;
use super::constraints::{Fault, Problem};
use super::place::Place;
use crate::decode::NearMiss;
use crate::schema::SchemaName;
use crate::schema::crd::Constraint;

impl<'a> Check<'a> {
    /// Whether the schema comes from a file of its own, and not from a CRD.
    pub(super) fn may_be_stale(self) -> bool {
        matches!(self.crd.file, FileId::Schema(_))
    }

    /// Runs some checks. If the schema may be stale, each of their findings says which it is.
    pub(super) fn naming_schema<T>(self, checks: impl FnOnce() -> T) -> T {
        if !self.may_be_stale() {
            return checks();
        }
        let object = self.inspection.object;
        let name_schema = |finding: &mut Finding| {
            let name = SchemaName::of(object.group(), object.version(), object.kind());
            (finding.message).extend(name.map(|name| format!(" (schema `{name}`)")));
            true
        };
        self.inspection.revise(checks, name_schema)
    }

    /// Runs some checks on a value. If it has something that a later CRD may know, their errors are not certain.
    pub(super) fn allowing_for_newer_crd(self, may_be_new: bool, checks: impl FnOnce()) {
        if !may_be_new {
            return checks();
        }
        self.inspection.revise(checks, |finding| {
            if finding.is_error() {
                finding.severity = Severity::Warning;
                finding.message += ", unless the CRD is newer than its schema";
            }
            true
        });
    }

    /// Whether a version number misses an `enum` of such numbers, which grows with each release of what it names.
    pub(super) fn may_be_new_version(self, fault: &Fault<'_>) -> bool {
        let is_version = |node: Node<'_>| {
            let mut numbers = node
                .as_str()
                .unwrap_or_default()
                .trim_start_matches('v')
                .split('.');
            numbers.all(|number| number.parse::<u32>().is_ok())
        };
        self.may_be_stale()
            && matches!(fault.problem, Problem::Broken(Constraint::Enum))
            && fault.cause.items().chain([fault.node]).all(is_version)
    }

    /// Whether an unknown field is far likelier a slip than new. Real fields are often two letters apart, as
    /// `minPort` and `maxPort` are, or one digit, and a name often recurs at another depth.
    pub(super) fn is_surely_slip(
        self,
        map: &Place<'_, 'a>,
        entry: Entry<'_>,
        near_miss: &NearMiss<'_>,
    ) -> bool {
        match near_miss {
            NearMiss::Rename { name, .. } => {
                let digits = |word: &str| word.replace(|it: char| !it.is_ascii_digit(), "");
                let mut required = (map.schema.into_iter())
                    .flat_map(|schema| self.crd.node(schema.node).words("required"));
                (is_one_slip(name, entry.name) && digits(name) == digits(entry.name))
                    || required.any(|own| own == *name)
            }
            NearMiss::Move(_) => map.is_top(),
            NearMiss::Entry(_) => false,
        }
    }
}
