//! Tells whether Kubernetes manifests will apply on a given release, without a cluster and without any I/O.

mod check;
mod diagnostic;
mod editor;
mod fix;
mod kustomize;
mod migration;
mod plan;
mod reading;
mod report;
mod rules;
mod secrets;
mod why;

pub use check::CustomKind;
pub use check::{
    Break, Coverage, Move, ObjectKey, Readings, Reason, Scope, Sighting, Survey, Wanted,
};
pub use check::{Checker, Options, OptionsError, ReleaseOutcome};
pub use diagnostic::{
    Diagnostic, Fix, ObjectRef, Position, PositionIndex, Range, Related, Report, Summary, TextEdit,
};
pub use editor::{Completion, Declared, Elsewhere, Hover, Reference, node_at, objects_in, selects};
pub use fix::{AppliedFix, FindingRef, FixContext, FixOptions, Fixed};
pub use kubefit_model::{Applier, File, Level, Rule, Severity, closest, printable};
pub use kubefit_server::{MAX_SCHEMA_BYTES, SchemaFiles, SchemaName};
pub use kustomize::{KUSTOMIZATION_NAMES, Kustomizations, Role, Use, to_json};
pub use plan::{Omission, Plan, Stage, Wait};
pub use report::{Format, Printer, RuleDescription};
pub use rules::{
    BUNDLE_ORDER, BUNDLE_RULES, BUNDLE_UNCHECKED, IgnoreComments, RENDER_FAILED, all_rules,
    rule_named,
};
pub use secrets::{Secrets, may_hold_secret};
pub use why::{Cause, Explanation, Inquiry, MAX_LOG_BYTES, ObjectName};

/// Every release that can be checked against, oldest first.
pub fn releases() -> Vec<String> {
    kubefit_api::Releases::ALL
        .iter()
        .map(|release| release.to_string())
        .collect()
}
