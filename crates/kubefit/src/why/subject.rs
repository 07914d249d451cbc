//! What a failure is about: an object, and a field of it.

use kubefit_api::{Kind, kinds, kinds_named};
use serde::Serialize;

use super::log::Words;
use crate::secrets::may_hold_secret;

/// As much of an object's name as a message gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ObjectName {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// Such as `Deployment shop/web`.
impl std::fmt::Display for ObjectName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.kind.as_deref().unwrap_or("object"))?;
        match (&self.namespace, &self.name) {
            (Some(namespace), Some(name)) => write!(f, " {namespace}/{name}"),
            (None, Some(name)) => write!(f, " {name}"),
            (_, None) => Ok(()),
        }
    }
}

pub(super) struct Subject {
    pub object: ObjectName,
    /// It may lack indexes, and from old programs all but its last key.
    pub path: Option<String>,
    /// The file as the program names it, unless that is no file of the user's.
    pub file: Option<String>,
}

impl Subject {
    pub fn new(words: &Words) -> Self {
        let owned = |slot| words.get(slot).map(str::to_owned);
        // Old kubectl starts a path with the kind.
        let (root, parent) = match words.get("parent") {
            Some(parent) => parent.split_once('.').unwrap_or((parent, "")),
            None => ("", ""),
        };
        let kind = words.get("kind").unwrap_or(root);
        let api_version = match (words.get("group"), words.get("version")) {
            (Some(group), Some(version)) => Some(format!("{group}/{version}")),
            (_, version) => version.map(|version| version.trim_start_matches('/').to_owned()),
        };
        // That path ends in the field already, and the member only names its type.
        let member = words.get("member").filter(|_| parent.is_empty());
        let member = member.and_then(field_of_member);
        let last = words
            .get("path")
            .or(words.get("field"))
            .or(member.as_deref());
        let path = [parent, last.unwrap_or_default()].join(".");
        Self {
            object: ObjectName {
                api_version,
                kind: Some(kind_name(kind).to_owned()).filter(|kind| !kind.is_empty()),
                name: owned("name"),
                namespace: owned("namespace"),
            },
            path: Some(path.trim_matches('.').to_owned()).filter(|path| !path.is_empty()),
            file: owned("file").filter(|file| file != "STDIN" && !file.starts_with("/dev/")),
        }
    }

    /// Without any name or key that has a space, since it may have swallowed the next line, and a Secret's value.
    pub fn shown(&self) -> Self {
        let shown = |text: &Option<String>| text.clone().filter(|text| !text.contains([' ', ':']));
        let name = self.object.name.clone().filter(|name| !name.contains(' '));
        Self {
            object: ObjectName {
                api_version: shown(&self.object.api_version),
                kind: shown(&self.object.kind),
                name,
                namespace: shown(&self.object.namespace),
            },
            path: shown(&self.path),
            file: self.file.clone(),
        }
    }

    /// Whether the server's words on it might repeat a Secret's value.
    pub fn may_be_secret(&self) -> bool {
        let kind = self.object.kind.as_deref().unwrap_or_default();
        let path = self.path.as_deref().unwrap_or_default();
        let is_data = |key| matches!(key, "data" | "stringData");
        may_hold_secret(&format!("kind: {kind}"))
            || (kind != "ConfigMap" && path.split(['.', '[']).any(is_data))
    }

    /// The built-in kinds that it may be of.
    pub fn built_in(&self) -> impl Iterator<Item = &'static Kind> + Clone {
        let api_version = self.object.api_version.as_ref();
        kinds_named(self.object.kind.as_deref().unwrap_or_default())
            .filter(move |kind| api_version.is_none_or(|it| *it == kind.api_version()))
    }
}

/// Messages name a kind as `Deployment`, `Deployment.apps`, `deployments` or `deployments.apps`.
fn kind_name(word: &str) -> &str {
    let name = word.split('.').next().unwrap_or(word);
    let built_in = kinds().iter().find(|kind| kind.resource == name);
    built_in.map_or(name, |kind| kind.name)
}

/// Whether a word is sure to name a kind: it is built in, or has a group after it.
pub(super) fn is_kind(word: &str) -> bool {
    kinds_named(kind_name(word)).next().is_some() || word.matches('.').count() > 1
}

/// The last word of `io.k8s.api.core.v1.Pod.spec`, or of Go's `v1.Container.HTTPGet` as manifests spell it.
fn field_of_member(member: &str) -> Option<String> {
    let (holder, name) = member.rsplit_once('.')?;
    let is_type = !holder.contains('.');
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    let is_acronym_before_word = capitals > 1 && name.len() > capitals + 1;
    let (first, rest) = name.split_at(capitals - usize::from(is_acronym_before_word));
    match name {
        _ if is_type => None,
        "ObjectMeta" => Some("metadata".to_owned()),
        _ => Some(first.to_ascii_lowercase() + rest),
    }
}
