//! What a caller may ask for, and the checks that turn it into [`Settings`].

use std::collections::BTreeMap;
use std::fmt;

use kubefit_api::{Release, Releases};
use serde::{Deserialize, Serialize};

use crate::bundle::Object;
use crate::config::Silences;
use crate::finding::{Finding, quoted};
use crate::suggest::closest;
use crate::{File, Rule};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Options {
    /// The release to check against, such as `1.34` or `v1.29.4-eks-036c24b`. Default: the newest known.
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
    /// What the cluster already runs: CRD files, or the output of `kubectl get -o yaml`.
    pub installed: Vec<File>,
    /// The cluster holds only its defaults and `installed`, so whatever else is missing is an error.
    pub fresh: bool,
    /// Levels for rules, by name.
    pub rules: BTreeMap<String, Level>,
    /// Kinds that get no findings, as `Kind` or `group/version/Kind`. Their objects count as applied.
    pub skip_kinds: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Applier {
    #[default]
    Kubectl,
    KubectlServerSide,
    Helm3,
    Helm4,
    Argocd,
    Flux,
}

impl Applier {
    /// As options spell them, with the default first.
    pub const NAMES: &[&str] = &[
        "kubectl",
        "kubectl-server-side",
        "helm3",
        "helm4",
        "argocd",
        "flux",
    ];

    /// Whether it uses server-side apply, which refuses duplicate keys in lists such as `env` and `ports`.
    pub(crate) fn is_server_side(self) -> bool {
        matches!(self, Self::KubectlServerSide | Self::Helm4 | Self::Flux)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

impl Level {
    /// As options spell them.
    pub const NAMES: &[&str] = &["off", "note", "warning", "error"];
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

/// Options that are known to make sense.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub release: Release,
    pub applier: Applier,
    pub namespace: Option<String>,
    pub feature_gates: BTreeMap<String, bool>,
    /// Each is a group and a version.
    pub apis: Vec<(&'static str, &'static str)>,
    pub each_file: bool,
    pub fresh: bool,
    pub levels: BTreeMap<String, Level>,
    /// Each is an `apiVersion`, which is empty for any, and a kind.
    pub skipped_kinds: Vec<(String, String)>,
    /// Those of one input: see [`crate::Checker::for_input`].
    pub silences: Silences,
}

impl Settings {
    pub fn new(options: &Options) -> Result<Self, OptionsError> {
        options
            .feature_gates
            .keys()
            .try_for_each(|name| known_gate(name))?;
        options.rules.keys().try_for_each(|name| known_rule(name))?;
        Ok(Self {
            release: options
                .kubernetes
                .as_deref()
                .map_or(Ok(Release::NEWEST), parse_release)?,
            applier: options.applier,
            namespace: options
                .namespace
                .clone()
                .filter(|namespace| !namespace.is_empty()),
            feature_gates: options.feature_gates.clone(),
            apis: options
                .apis
                .iter()
                .map(|api| parse_api(api))
                .collect::<Result<_, _>>()?,
            each_file: options.each_file,
            fresh: options.fresh,
            levels: options.rules.clone(),
            skipped_kinds: options
                .skip_kinds
                .iter()
                .map(|kind| parse_kind(kind))
                .collect::<Result<_, _>>()?,
            silences: Silences::default(),
        })
    }

    /// Whether a finding keeps its object out of the cluster. A user who lowers or silences it says that it does not.
    pub fn refuses(&self, finding: &Finding) -> bool {
        finding.is_error()
            && self
                .levels
                .get(finding.rule.name)
                .is_none_or(|level| *level == Level::Error)
            && !self.silences.cover(finding)
    }

    pub fn skips(&self, object: &Object) -> bool {
        let is_in =
            |api_version: &str| api_version.is_empty() || api_version == object.api_version();
        self.skipped_kinds
            .iter()
            .any(|(api_version, kind)| kind == object.kind() && is_in(api_version))
    }

    pub fn default_namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }
}

/// Takes versions as clusters print them: `1.34`, `v1.29.4-eks-036c24b`, `1.28+`.
pub(crate) fn parse_release(version: &str) -> Result<Release, OptionsError> {
    let minor = version
        .trim()
        .trim_start_matches('v')
        .strip_prefix("1.")
        .and_then(|rest| rest.split(['.', '-', '+']).next());
    let release = minor.and_then(|minor| minor.parse().ok()).map(Release::new);
    release
        .filter(|release| Releases::ALL.contains(*release))
        .ok_or_else(|| {
            let (oldest, newest) = (Release::OLDEST, Release::NEWEST);
            OptionsError(format!(
                "unknown Kubernetes release `{version}`: choose one from {oldest} to {newest}"
            ))
        })
}

pub(crate) fn parse_api(api: &str) -> Result<(&'static str, &'static str), OptionsError> {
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

pub(crate) fn parse_kind(name: &str) -> Result<(String, String), OptionsError> {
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

pub(crate) fn known_gate(name: &str) -> Result<(), OptionsError> {
    let names = kubefit_api::all_gates().iter().map(|gate| gate.name);
    kubefit_api::gate(name)
        .map(drop)
        .ok_or_else(|| unknown("feature gate", name, names))
}

pub(crate) fn known_rule(name: &str) -> Result<(), OptionsError> {
    Rule::named(name)
        .map(drop)
        .ok_or_else(|| unknown("rule", name, Rule::all().iter().map(|rule| rule.name)))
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
