//! The user's choices, as checks read them.

use std::collections::BTreeMap;
use std::sync::Arc;

use kubefit_api::Release;
use serde::{Deserialize, Serialize};

use super::{Applier, ApplierOptions, Silences};
use crate::{Finding, Object};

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

/// Options that are known to make sense.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub release: Release,
    pub applier: Applier,
    pub applier_options: ApplierOptions,
    pub namespace: Option<String>,
    pub feature_gates: BTreeMap<String, bool>,
    /// Each is a group and a version.
    pub apis: Vec<(&'static str, &'static str)>,
    /// Those that a snapshot shows to be switched off.
    pub unserved_apis: Vec<(&'static str, &'static str)>,
    /// The kinds of which a snapshot has every object.
    pub listed_kinds: Vec<&'static str>,
    /// Whether a snapshot is installed. It stands for a cluster in use, and leaves out most of its objects.
    pub has_snapshot: bool,
    /// The group, kind, namespace and name of each object that the cluster was asked for and lacks, sorted.
    pub absent_objects: Arc<Vec<[String; 4]>>,
    /// That of the kubeconfig's context. Unlike `namespace`, it conflicts with no other.
    pub context_namespace: Option<String>,
    pub each_file: bool,
    pub fresh: bool,
    /// How many of the installed files, from the first, are the manifests as they were last applied.
    pub previous_files: usize,
    pub levels: BTreeMap<String, Level>,
    /// Each is an `apiVersion`, which is empty for any, and a kind.
    pub skipped_kinds: Vec<(String, String)>,
    pub rejected_kinds: Vec<(String, String)>,
    /// Those of one input.
    pub silences: Silences,
}

impl Settings {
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
        is_among(object, &self.skipped_kinds)
    }

    pub fn rejects(&self, object: &Object) -> bool {
        is_among(object, &self.rejected_kinds)
    }

    /// The namespace that the applier puts all of the input in, whatever it names.
    pub fn forced_namespace(&self) -> Option<&str> {
        self.namespace
            .as_deref()
            .filter(|_| self.applier.profile().overrides_namespace)
    }

    pub fn default_namespace(&self) -> &str {
        let chosen = self.namespace.as_ref().or(self.context_namespace.as_ref());
        chosen.map_or("default", String::as_str)
    }

    /// Whether the cluster has no object of this kind but those that are installed.
    pub fn knows_every(&self, kind: &str) -> bool {
        self.fresh || self.listed_kinds.contains(&kind)
    }
}

fn is_among(object: &Object, kinds: &[(String, String)]) -> bool {
    let is_in = |api_version: &str| api_version.is_empty() || api_version == object.api_version();
    (kinds.iter()).any(|(api_version, kind)| kind == object.kind() && is_in(api_version))
}
