//! How to get one object in after another, in each applier's own terms.

use kubefit_model::{Edits, Finding};

use crate::inventory::Item;

/// What has to happen before an object can be applied.
#[derive(Clone, Copy)]
pub(crate) enum Hurdle {
    /// Another object has to exist.
    Exists,
    /// A CRD has to be established.
    Established,
    /// A workload has to be running.
    Running,
}

impl Hurdle {
    /// What advice calls the object that is needed.
    pub(super) fn label(self, needed: &Item<'_>) -> String {
        match self {
            Self::Established => "the CRD".to_owned(),
            Self::Exists | Self::Running => needed.label(),
        }
    }
}

/// A title, and the edits that do what it says.
pub(crate) type Fix = (String, Edits);

pub(crate) struct Remedy {
    help: String,
    fix: Option<Fix>,
}

impl Remedy {
    pub fn advice(help: impl Into<String>) -> Self {
        Self {
            help: help.into(),
            fix: None,
        }
    }

    pub fn with_fix(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }

    pub fn attach(self, finding: &mut Finding) -> &mut Finding {
        if let Some((title, edits)) = self.fix {
            finding.fix(title, edits);
        }
        finding.help(self.help)
    }
}
