//! Gathers each kind's history.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::curated::{Curated, KindFacts};
use super::openapi::{Resource, Spec};
use super::releases::Minors;

/// Beta kinds that are new since this release are off by default.
const BETAS_OFF_SINCE: u8 = 24;

pub struct Kind<'a> {
    /// As the newest release that has it describes it.
    pub resource: Resource<'a>,
    /// Its definition's name in each release that describes it.
    pub definitions: BTreeMap<u8, &'a str>,
    pub facts: KindFacts,
}

/// Sorted by name, group and version.
pub fn collect<'a>(specs: &'a [Spec], curated: &Curated) -> Result<Vec<Kind<'a>>> {
    let mut kinds = BTreeMap::new();
    for spec in specs.iter().rev() {
        for resource in spec.resources() {
            let definition = resource.definition;
            let kind = kinds
                .entry((resource.kind, resource.group, resource.version))
                .or_insert_with(|| Kind {
                    resource,
                    definitions: BTreeMap::new(),
                    facts: KindFacts::default(),
                });
            kind.definitions.insert(spec.minor, definition);
        }
    }
    ensure!(!kinds.is_empty(), "the OpenAPI files serve no kinds");
    let known: Minors = specs.iter().map(|spec| spec.minor).collect();
    for (api_version, named) in &curated.kinds {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        for (name, facts) in named {
            match kinds
                .iter_mut()
                .find(|(key, _)| **key == (name.as_str(), group, version))
            {
                Some((_, kind)) => {
                    kind.facts = facts.clone();
                    kind.facts
                        .undescribed
                        .0
                        .retain(|minor| known.contains(minor));
                }
                None => eprintln!(
                    "warning: kinds.yaml names {api_version} {name}, which no release has"
                ),
            }
        }
    }
    Ok(kinds.into_values().collect())
}

impl Kind<'_> {
    pub fn present(&self) -> Minors {
        self.definitions
            .keys()
            .chain(&self.facts.undescribed.0)
            .copied()
            .collect()
    }

    pub fn served(&self) -> Minors {
        let mut served = self.present();
        let version = self.resource.version;
        if let Some(listed) = &self.facts.served {
            served.retain(|minor| listed.0.contains(minor));
        } else if version.contains("alpha")
            || version.contains("beta") && served.first() >= Some(&BETAS_OFF_SINCE)
        {
            served.clear();
        }
        served.retain(|minor| self.facts.removed.is_none_or(|removed| *minor < removed.0));
        served
    }

    /// The release that removed it, or is to. A plan counts only until its release is known.
    pub fn removed(&self, newest: u8) -> Option<u8> {
        let gone = self
            .present()
            .last()
            .filter(|last| **last < newest)
            .map(|last| last + 1);
        let planned = self
            .facts
            .planned
            .map(|planned| planned.0)
            .filter(|planned| *planned > newest);
        self.facts
            .removed
            .map(|removed| removed.0)
            .or(gone)
            .or(planned)
    }
}
