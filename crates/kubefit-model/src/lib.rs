//! What every phase of a check works with: sources, objects, findings, edits and the target.

mod bundle;
pub mod edit;
mod finding;
pub mod parallel;
mod source;
mod target;
mod wording;

pub use bundle::Bundle;
pub use finding::{
    Edits, Finding, LIMIT_EXCEEDED, MOST_FINDINGS, Migration, Repair, Rule, Severity, Symptom,
};
pub use kubefit_yaml::{InsertAll, Sort};
pub use source::{File, FileId, HelmSources, Object, Place, paths, snapshot};
pub use target::{
    Applier, ApplierOptions, HelmHook, Level, Omission, OnExisting, Profile, Reader, Request,
    Settings, Silences, SyncPhase, Target,
};
pub use wording::{alternatives, closest, is_one_slip, printable, quoted, steers_terminal};
