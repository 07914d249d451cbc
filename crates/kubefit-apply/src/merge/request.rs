//! One manifest, applied over an object that exists: merged, defaulted, then validated against the old one.

use kubefit_model::{Finding, Object, OnExisting, Severity, Target};
use kubefit_server::{
    Definitions, FIELD_IMMUTABLE, convert, hold, inspect, inspect_shape, inspect_update,
    note_unconverted,
};

use super::{Merged, Ownership, merge};

/// What the cluster has of an object when a manifest for it arrives.
#[derive(Clone, Copy)]
pub struct Existing<'a> {
    /// An export, or else a manifest that stands for the object.
    pub(crate) live: &'a Object,
    /// The manifest as it was last applied, if the input shows that.
    pub(crate) previous: Option<&'a Object>,
}

pub(crate) struct Outcome {
    pub findings: Vec<Finding>,
    /// The object that the server then holds. None if it is not an update of the old one.
    pub held: Option<Object>,
}

impl Existing<'_> {
    /// What the applier and the server find wrong with the manifest as an update.
    pub fn inspect(
        self,
        manifest: &Object,
        target: &Target<'_>,
        definitions: &Definitions<'_>,
    ) -> Vec<Finding> {
        self.apply(manifest, target, definitions).findings
    }

    pub(crate) fn apply(
        self,
        manifest: &Object,
        target: &Target<'_>,
        definitions: &Definitions<'_>,
    ) -> Outcome {
        if let Some(live) = convert(self.live, manifest, definitions) {
            return Existing {
                live: &live,
                previous: self.previous,
            }
            .apply(manifest, target, definitions);
        }
        let as_new = || Outcome {
            findings: inspect(manifest, target, definitions),
            held: None,
        };
        let on_existing = target.request(manifest).on_existing();
        if matches!(on_existing, OnExisting::Recreate | OnExisting::Leave) {
            return as_new();
        }
        if !self.is_comparable(manifest) {
            let mut outcome = as_new();
            outcome
                .findings
                .extend(note_unconverted(self.live, manifest, definitions));
            return outcome;
        }
        let mut findings = inspect_shape(manifest, target, definitions);
        if findings.iter().any(Finding::is_error) {
            return Outcome {
                findings,
                held: None,
            };
        }
        let mut outcome = self.update(manifest, on_existing, target, definitions);
        let is_immutable = |finding: &Finding| finding.rule.name == FIELD_IMMUTABLE.name;
        if on_existing == OnExisting::RecreateIfRefused && outcome.findings.iter().any(is_immutable)
        {
            return as_new();
        }
        findings.append(&mut outcome.findings);
        Outcome {
            findings,
            ..outcome
        }
    }

    /// kubefit does not rewrite fields from one API version to another. Most versions of a built-in kind agree in what may not change.
    fn is_comparable(self, manifest: &Object) -> bool {
        manifest.api_version() == self.live.api_version()
            || manifest
                .built_in
                .is_some_and(|kind| kind.group != "resource.k8s.io")
    }

    fn update(
        self,
        manifest: &Object,
        on_existing: OnExisting,
        target: &Target<'_>,
        definitions: &Definitions<'_>,
    ) -> Outcome {
        let old = hold(self.live, target, definitions);
        let validate = |Merged {
                            object,
                            mut findings,
                        }| {
            if findings.iter().any(Finding::is_error) {
                return Outcome {
                    findings,
                    held: None,
                };
            }
            let (mut found, held) = inspect_update(&object, &old, target, definitions);
            findings.append(&mut found);
            Outcome {
                findings,
                held: Some(held),
            }
        };
        if on_existing == OnExisting::Replace || manifest.api_version() != self.live.api_version() {
            return validate(Merged {
                object: manifest.clone(),
                findings: Vec::new(),
            });
        }
        let ownership = Ownership::new(manifest, self.live, self.previous, target);
        let mut outcome = validate(merge(manifest, &old, &ownership, target, definitions));
        if let Some(alternative) = ownership
            .alternative()
            .filter(|_| outcome.findings.iter().any(Finding::is_error))
        {
            let other = validate(merge(manifest, &old, &alternative, target, definitions));
            soften_unless_in(&mut outcome.findings, &other.findings);
        }
        outcome
    }
}

/// Makes warnings of the errors that come only of removing what the manifest lacks, as that may stay instead.
fn soften_unless_in(findings: &mut [Finding], if_all_stays: &[Finding]) {
    let is_certain = |finding: &Finding| {
        if_all_stays
            .iter()
            .any(|other| other.is_error() && other.rule.name == finding.rule.name)
    };
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.is_error() && !is_certain(finding))
    {
        finding.severity = Severity::Warning;
        finding.message += "; the update is refused if this applier set what the manifest now lacks, which `previous` would show";
    }
}
