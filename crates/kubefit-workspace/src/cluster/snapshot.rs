//! The part of a cluster that bears on any manifest, as one file.

use std::collections::{BTreeMap, BTreeSet};

use kubefit_api::Release;
use kubefit_model::snapshot::{FORMAT, FORMAT_PREFIX, GATES, KIND};
use serde_json::{Value, json};

use super::abridging::{ABRIDGEMENTS, abridge};
use super::kubectl::Kubectl;
use super::yaml;
use crate::Failure;
use crate::json::Lenient;

const HEADING: &str =
    "# What a cluster is like, for `kubefit check --installed`. Written by `kubefit snapshot`.\n";

#[derive(Clone)]
pub struct Snapshot {
    /// It may be later than the newest known.
    release: Release,
    /// The group/versions that are served or not, against the release's defaults.
    apis: BTreeMap<String, bool>,
    gates: BTreeMap<String, bool>,
    objects: Vec<Value>,
    /// What could not be read: kinds, or the gates.
    pub unread: Vec<&'static str>,
}

impl Snapshot {
    /// From the server's `/version`, its group/versions and its `/metrics`, which may be empty.
    pub fn of_server(
        version: &Value,
        served: &BTreeSet<String>,
        metrics: &str,
    ) -> Result<Self, Failure> {
        let release = release_of(version).ok_or_else(|| {
            Failure(format!(
                "cannot read the cluster: it names no Kubernetes release from {} on",
                Release::OLDEST
            ))
        })?;
        let known = release.min(Release::NEWEST);
        let mut defaults = BTreeMap::<_, bool>::new();
        let kinds = kubefit_api::kinds().iter();
        for kind in kinds.filter(|kind| kind.present.contains(known)) {
            *defaults.entry(kind.api_version()).or_default() |= kind.served.contains(known);
        }
        let apis = defaults
            .into_iter()
            .filter(|(api, is_default)| served.contains(api) != *is_default);

        let mut gates = metrics.lines().filter_map(gate_in).peekable();
        let unread = gates.peek().is_none().then_some(GATES);
        let differs = |(name, is_on): &(&str, bool)| {
            kubefit_api::gate(name).is_some_and(|gate| {
                gate.settable.contains(known) && gate.on.contains(known) != *is_on
            })
        };
        Ok(Self {
            release,
            apis: apis.map(|(api, is_default)| (api, !is_default)).collect(),
            gates: (gates.filter(differs))
                .map(|(name, is_on)| (name.to_owned(), is_on))
                .collect(),
            objects: Vec::new(),
            unread: unread.into_iter().collect(),
        })
    }

    pub(super) fn list_objects(
        &mut self,
        kubectl: &Kubectl<'_>,
        listable: &BTreeSet<String>,
    ) -> Result<(), Failure> {
        let resources = ABRIDGEMENTS.iter().map(|it| it.resource);
        let resources: Vec<_> = resources.filter(|it| listable.contains(*it)).collect();
        let listing = kubectl.list(&["--all-namespaces", "--output=json"], &resources)?;
        let forbidden = ABRIDGEMENTS
            .iter()
            .filter(|it| listing.forbidden.contains(it.resource));
        self.unread.extend(forbidden.map(|it| it.kind));
        self.set_objects(&listing.reply.objects()?);
        Ok(())
    }

    /// It keeps only the kinds and the fields that a snapshot has.
    pub fn set_objects(&mut self, objects: &[Value]) {
        self.objects = abridge(objects);
    }

    pub(super) fn known_release(&self) -> Release {
        self.release.min(Release::NEWEST)
    }

    pub fn objects(&self) -> &[Value] {
        &self.objects
    }

    /// With nothing but what makes kinds known.
    pub(super) fn of_kinds(&self) -> Self {
        let mut snapshot = self.clone();
        let defines =
            |it: &Value| it["kind"] == "CustomResourceDefinition" || it["kind"] == "APIService";
        snapshot.objects.retain(defines);
        snapshot
    }

    /// The same for the same cluster, whenever it is taken.
    pub fn text(&self) -> String {
        let mut text = HEADING.to_owned();
        for (key, value) in [
            ("apiVersion", json!(format!("{FORMAT_PREFIX}{FORMAT}"))),
            ("kind", json!(KIND)),
            ("kubernetes", json!(self.release.to_string())),
            ("apis", json!(self.apis)),
            (GATES, json!(self.gates)),
            ("objects", json!(self.objects)),
            ("unread", json!(self.unread)),
        ] {
            yaml::entry(&mut text, key, &value, 0);
        }
        text
    }
}

/// A server that emulates an earlier release behaves as that one.
fn release_of(version: &Value) -> Option<Release> {
    let in_git_version = version["gitVersion"].text().split('.').nth(1);
    let minor = (version["emulationMinor"].non_empty())
        .or(in_git_version)
        .or(version["minor"].non_empty())?;
    let digits = minor.split(|it: char| !it.is_ascii_digit()).next()?;
    Some(Release::new(digits.parse().ok()?)).filter(|release| *release >= Release::OLDEST)
}

/// Reads a line such as `kubernetes_feature_enabled{name="InPlacePodVerticalScaling",stage="BETA"} 1`.
fn gate_in(line: &str) -> Option<(&str, bool)> {
    let (labels, value) = line
        .strip_prefix("kubernetes_feature_enabled{")?
        .split_once("} ")?;
    let mut labels = labels.split(',');
    let name = labels.find_map(|label| label.strip_prefix("name=\"")?.strip_suffix('"'))?;
    Some((name, value.trim() == "1"))
}
