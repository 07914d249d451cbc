//! Tells whether Kubernetes manifests will apply on a given release, without a cluster and without any I/O.

mod apply;
mod bundle;
mod checker;
mod config;
mod cursor;
mod custom;
mod diagnostic;
mod finding;
mod fix;
mod hover;
mod inspection;
mod json;
mod options;
mod parallel;
mod plan;
mod position;
mod reading;
mod report;
mod rule;
#[cfg(test)]
mod samples;
mod schema;
mod server;
mod suggest;
mod target;
mod versions;

pub use bundle::File;
pub use checker::Checker;
pub use config::{Config, ConfigError};
pub use diagnostic::{Diagnostic, Fix, ObjectRef, Related, Report, Severity, Summary, TextEdit};
pub use fix::{AppliedFix, Fixed};
pub use hover::Hover;
pub use options::{Applier, Level, Options, OptionsError};
pub use plan::{Plan, Stage, Wait};
pub use position::{Position, Range};
pub use report::{Format, Printer, RuleDescription, printable};
pub use rule::Rule;
pub use suggest::closest;
pub use versions::ReleaseOutcome;

/// Every release that can be checked against, oldest first.
pub fn releases() -> Vec<String> {
    kubefit_api::Releases::ALL
        .iter()
        .map(|release| release.to_string())
        .collect()
}
