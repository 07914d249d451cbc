//! The facts that OpenAPI files lack. Each YAML file explains its own keys.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::releases::{LAST_POSSIBLE, Minor, Minors, ReleaseList};

#[derive(Default)]
pub struct Curated {
    /// By `apiVersion`, then kind.
    pub kinds: BTreeMap<String, BTreeMap<String, KindFacts>>,
    pub gates: BTreeMap<String, GateFacts>,
    /// By `Type.field`: each gate, and the releases in which it guards the field.
    pub gated_fields: BTreeMap<String, Vec<(String, Minors)>>,
    /// By `Type.field`.
    key_defaults: BTreeMap<String, KeyDefault>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct KeyDefault {
    default: String,
    releases: ReleaseList,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct KindFacts {
    pub deprecated: Option<Minor>,
    pub planned: Option<Minor>,
    pub removed: Option<Minor>,
    pub served: Option<ReleaseList>,
    pub undescribed: ReleaseList,
    pub stored_in: Option<String>,
    pub successor: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GateFacts {
    pub settable: ReleaseList,
    pub enabled: ReleaseList,
}

impl Curated {
    pub fn read(folder: &Path) -> Result<Self> {
        let kinds = read_yaml(&folder.join("kinds.yaml"))?;
        let mut curated = Self {
            kinds,
            gates: read_yaml(&folder.join("gates.yaml"))?,
            key_defaults: read_yaml(&folder.join("list-keys.yaml"))?,
            gated_fields: BTreeMap::new(),
        };
        for (gate, entries) in
            read_yaml::<BTreeMap<String, Vec<String>>>(&folder.join("gated-fields.yaml"))?
        {
            ensure!(
                curated.gates.contains_key(&gate),
                "gated-fields.yaml names {gate}, which gates.yaml lacks"
            );
            for entry in &entries {
                let (field, releases) = match entry.split_once(' ') {
                    Some((field, releases)) => (field, releases.parse::<ReleaseList>()?.0),
                    None => (entry.as_str(), (0..=LAST_POSSIBLE).collect()),
                };
                let gates = curated.gated_fields.entry(field.to_owned()).or_default();
                ensure!(
                    gates.iter().all(|(_, other)| other.is_disjoint(&releases)),
                    "{field} has two gates at once"
                );
                gates.push((gate.clone(), releases));
            }
        }
        Ok(curated)
    }

    pub fn key_default(&self, type_name: &str, field: &str, minor: u8) -> Option<&str> {
        let key = self.key_defaults.get(&format!("{type_name}.{field}"))?;
        key.releases.0.contains(&minor).then_some(&key.default)
    }

    pub fn gate_of(&self, type_name: &str, field: &str, minor: u8) -> Option<&str> {
        let gates = self.gated_fields.get(&format!("{type_name}.{field}"))?;
        gates
            .iter()
            .find(|(_, releases)| releases.contains(&minor))
            .map(|(gate, _)| gate.as_str())
    }
}

pub fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || -> Result<T> { Ok(serde_yaml::from_str(&fs::read_to_string(path)?)?) };
    read().with_context(|| format!("cannot read {}", path.display()))
}
