//! A schema from a catalogue may be older than the CRD in the cluster, so a field that it lacks may well be right.

use kubefit_model::{FileId, Finding, Severity};
use kubefit_yaml::Entry;

use super::Check;
use super::place::Place;
use crate::decode::{NearMiss, is_one_slip};
use crate::schema::SchemaName;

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

    /// Runs some checks on a value. If it has a field that a later CRD may know, so may the rules have changed.
    pub(super) fn allowing_for_new_field(self, has_one: bool, checks: impl FnOnce()) {
        if !has_one {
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
