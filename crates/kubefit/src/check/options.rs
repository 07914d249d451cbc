//! What a caller may ask for, and the checks that turn it into [`Settings`].

use std::collections::BTreeMap;
use std::fmt;

use kubefit_api::Release;
use kubefit_model::{Applier, ApplierOptions, File, Level, Settings, closest, quoted};
use serde::{Deserialize, Serialize};

use crate::rules::known_rule;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Options {
    /// The release to check against, such as `1.34` or `v1.29.4-eks-036c24b`. Default: that of a snapshot in
    /// `installed`, or else the newest known.
    pub kubernetes: Option<String>,
    /// The program that applies the manifests.
    pub applier: Applier,
    /// The namespace of objects that name none, as with `kubectl apply -n`. Default: `default`.
    pub namespace: Option<String>,
    /// The feature gates in which the cluster differs from the defaults.
    pub feature_gates: BTreeMap<String, bool>,
    /// The off-by-default group/versions that the cluster serves.
    pub apis: Vec<String>,
    /// Each file is an apply of its own, with time between for CRDs to be established.
    pub each_file: bool,
    /// What the cluster already runs: a snapshot, CRD files, or the output of `kubectl get -o yaml`.
    pub installed: Vec<File>,
    /// These manifests as they were last applied, by the same applier.
    pub previous: Vec<File>,
    /// JSON Schemas for the kinds whose CRD is not at hand, named `GROUP/KIND_VERSION.json` in lower case.
    pub schemas: Vec<File>,
    /// The cluster holds only its defaults and `installed`, so whatever else is missing is an error.
    pub fresh: bool,
    /// Levels for rules, by name.
    pub rules: BTreeMap<String, Level>,
    /// Kinds that get no findings, as `Kind` or `group/version/Kind`. Their objects count as applied.
    pub skip_kinds: Vec<String>,
    /// Kinds whose objects are errors, written in the same way.
    pub reject_kinds: Vec<String>,
}

/// Options that cannot be used. The message says why and what is allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionsError(pub(crate) String);

impl fmt::Display for OptionsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OptionsError {}

impl Options {
    /// Gives the error that [`crate::Checker::new`] would, without reading `installed`.
    pub fn validate(&self) -> Result<(), OptionsError> {
        self.settings().map(drop)
    }

    /// Refuses options that make no sense.
    pub(crate) fn settings(&self) -> Result<Settings, OptionsError> {
        self.feature_gates
            .keys()
            .try_for_each(|name| known_gate(name))?;
        self.rules
            .keys()
            .try_for_each(|name| known_rule(name).map(drop).map_err(OptionsError))?;
        Ok(Settings {
            release: self
                .kubernetes
                .as_deref()
                .map_or(Ok(Release::NEWEST), parse_release)?,
            applier: self.applier,
            applier_options: ApplierOptions::default(),
            namespace: parse_namespace(self.namespace.as_deref().unwrap_or_default())?,
            feature_gates: self.feature_gates.clone(),
            apis: self
                .apis
                .iter()
                .map(|api| parse_api(api))
                .collect::<Result<_, _>>()?,
            each_file: self.each_file,
            fresh: self.fresh,
            previous_files: self.previous.len(),
            levels: self.rules.clone(),
            skipped_kinds: self
                .skip_kinds
                .iter()
                .map(|kind| parse_kind(kind))
                .collect::<Result<_, _>>()?,
            rejected_kinds: (self.reject_kinds.iter().map(|kind| parse_kind(kind)))
                .collect::<Result<_, _>>()?,
            ..Settings::default()
        })
    }
}

/// Takes versions as clusters print them: `1.34`, `v1.29.4-eks-036c24b`, `1.28+`.
fn parse_release(version: &str) -> Result<Release, OptionsError> {
    Release::parse(version).ok_or_else(|| {
        let (oldest, newest) = (Release::OLDEST, Release::NEWEST);
        OptionsError(format!(
            "unknown Kubernetes release `{version}`: choose one from {oldest} to {newest}"
        ))
    })
}

/// An empty name is none, as it is to kubectl.
fn parse_namespace(name: &str) -> Result<Option<String>, OptionsError> {
    if name.is_empty() {
        return Ok(None);
    }
    kubefit_api::names::dns_label(name)
        .map(|()| Some(name.to_owned()))
        .map_err(|fault| {
            OptionsError(format!(
                "no cluster can have the namespace {}: {fault}",
                quoted(name)
            ))
        })
}

pub(super) fn parse_api(api: &str) -> Result<(&'static str, &'static str), OptionsError> {
    let wanted = api.rsplit_once('/').unwrap_or(("", api));
    let known = kubefit_api::kinds()
        .iter()
        .map(|kind| (kind.group, kind.version));
    known.clone().find(|known| *known == wanted).ok_or_else(|| {
        let names: Vec<_> = known
            .map(|(group, version)| format!("{group}/{version}"))
            .collect();
        unknown(
            "built-in group/version",
            api,
            names.iter().map(String::as_str),
        )
    })
}

fn parse_kind(name: &str) -> Result<(String, String), OptionsError> {
    let (api_version, kind) = name.rsplit_once('/').unwrap_or(("", name));
    if !kind.starts_with(|first: char| first.is_ascii_uppercase())
        || !kind.bytes().all(|byte| byte.is_ascii_alphanumeric())
    {
        let examples = "such as `Secret` or `apps/v1/Deployment`";
        return Err(OptionsError(format!(
            "{} is no kind: write it as manifests do, {examples}",
            quoted(name)
        )));
    }
    Ok((api_version.to_owned(), kind.to_owned()))
}

fn known_gate(name: &str) -> Result<(), OptionsError> {
    let names = kubefit_api::all_gates().iter().map(|gate| gate.name);
    kubefit_api::gate(name)
        .map(drop)
        .ok_or_else(|| unknown("feature gate", name, names))
}

fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> OptionsError {
    let hint = closest(name, known)
        .map(|near| format!(": did you mean `{near}`?"))
        .unwrap_or_default();
    OptionsError(format!("unknown {what} {}{hint}", quoted(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_versions_as_clusters_print_them() {
        for version in [
            "1.29",
            "v1.29",
            "1.29.4",
            "v1.29.4-eks-036c24b",
            "v1.29.1+k3s1",
            "1.29+",
        ] {
            assert_eq!(parse_release(version), Ok(Release::new(29)), "{version}");
        }
    }

    #[test]
    fn refuses_releases_outside_the_tables() {
        for version in ["", "latest", "1.4", "1.99", "1.300", "2.29", "1.29x", "1."] {
            assert!(parse_release(version).is_err(), "{version}");
        }
    }
}
