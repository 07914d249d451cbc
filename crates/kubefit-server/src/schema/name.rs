//! The name under which a catalogue keeps the JSON Schema of a kind.

use std::fmt;

use kubefit_api::names::{dns_label, dns_subdomain};
use kubefit_model::is_one_slip;

/// `GROUP/KIND_VERSION.json`. Its parts are DNS names, so it is safe as a path and in a URL.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SchemaName {
    group: String,
    kind: String,
    version: String,
}

impl SchemaName {
    /// None if no CRD can define such a kind.
    pub fn of(group: &str, version: &str, kind: &str) -> Option<Self> {
        let kind = kind.to_ascii_lowercase();
        let is_sound = group.contains('.')
            && dns_subdomain(group).is_ok()
            && dns_label(version).is_ok()
            && dns_label(&kind).is_ok();
        is_sound.then(|| Self {
            group: group.to_owned(),
            kind,
            version: version.to_owned(),
        })
    }

    /// Reads the last two parts of a path.
    pub fn parse(path: &str) -> Option<Self> {
        let mut parts = path.rsplit(['/', '\\']);
        let (kind, version) = parts.next()?.strip_suffix(".json")?.split_once('_')?;
        Self::of(parts.next()?, version, kind)
    }

    pub fn group(&self) -> &str {
        &self.group
    }

    /// In lower case.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    /// Whether a schema of this group may be [near](Self::is_near) it.
    pub fn is_near_group(&self, group: &str) -> bool {
        is_one_slip(&self.group, group)
    }

    /// Whether it differs from another only in its version, or by one slip in its group or kind.
    pub fn is_near(&self, other: &Self) -> bool {
        match (self.group == other.group, self.kind == other.kind) {
            (true, true) => true,
            _ if self.version != other.version => false,
            (true, false) => is_one_slip(&self.kind, &other.kind),
            (false, true) => self.is_near_group(&other.group),
            (false, false) => false,
        }
    }
}

impl fmt::Display for SchemaName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}_{}.json", self.group, self.kind, self.version)
    }
}
