//! Tells whether a kustomization needs the schema of the built-in kinds that kustomize carries.
//!
//! kustomize unpacks that schema at its first strategic merge, which takes several times as long as a small build.
//! It has no bearing on how a custom resource is merged, so a bundle that merges nothing else is given an empty one.

use std::sync::Arc;

use kubefit_api::kinds_named;
use serde_json::{Map, Value};

use crate::json::{self, Lenient};

pub(super) const EMPTY_SCHEMA: &str = r#"{"definitions": {}}"#;

/// What strategic merge patches may be applied to. A later one covers those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Merged {
    #[default]
    Nothing,
    CustomKinds,
    Anything,
}

/// With these a kustomization has a schema of its own, or may patch in ways that are not looked into.
const OPAQUE_KEYS: [&str; 4] = ["openapi", "generators", "transformers", "validators"];

impl Merged {
    /// By one kustomization. `read` gives the text of a file that it names.
    pub fn by(fields: &Map<String, Value>, read: impl Fn(&str) -> Option<Arc<str>>) -> Self {
        let of_entry = |entry: &Value| {
            let text = match entry {
                Value::String(written) => read(written).or_else(|| Some(written.as_str().into())),
                _ => (entry["patch"].non_empty().map(Arc::from))
                    .or_else(|| read(entry["path"].text())),
            };
            text.map_or(Self::Anything, |text| Self::by_patch(entry, &text))
        };
        // kustomize takes its own keys in any case.
        let of_field = |(key, value): (&String, &Value)| match key.to_lowercase().as_str() {
            "patches" | "patchesstrategicmerge" => value.items().iter().map(of_entry).max(),
            key => OPAQUE_KEYS.contains(&key).then_some(Self::Anything),
        };
        fields.iter().filter_map(of_field).max().unwrap_or_default()
    }

    fn by_patch(entry: &Value, text: &Arc<str>) -> Self {
        let mut settings = entry.as_object().into_iter().flatten();
        let is_aimed_well = settings.all(|(key, target)| {
            !key.eq_ignore_ascii_case("target") || is_custom(target["kind"].text())
        });
        let merged = json::trees(text).map(|tree| match tree.root() {
            // A list of operations is a JSON patch.
            root if root.items().len() > 0 => Self::Nothing,
            root if is_aimed_well && is_custom(root.text("kind")) => Self::CustomKinds,
            _ => Self::Anything,
        });
        merged.max().unwrap_or(Self::Anything)
    }
}

/// A target's kind may be a regular expression, and a list may hold any kind.
fn is_custom(kind: &str) -> bool {
    !kind.is_empty()
        && kind.chars().all(|letter| letter.is_ascii_alphanumeric())
        && !kind.ends_with("List")
        && kinds_named(kind).next().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(kustomization: &str) -> Merged {
        let fields = json::parse(&kustomization.into());
        let read = |path: &str| match path {
            "widget.yaml" => Some("kind: Widget".into()),
            "both.yaml" => Some("kind: Widget\n---\nkind: Deployment".into()),
            _ => None,
        };
        Merged::by(fields.as_object().unwrap(), read)
    }

    #[test]
    fn a_json_patch_merges_nothing() {
        let patches = "patches: [{patch: '[{op: remove, path: /a}]', target: {kind: Job}}]";
        assert!(merged(patches) == Merged::Nothing);
    }

    #[test]
    fn patches_of_custom_kinds_need_no_schema() {
        for kustomization in [
            "patches: [{path: widget.yaml}]",
            "patches: [{patch: 'kind: Widget', target: {kind: Widget}}]",
            "patchesStrategicMerge: [widget.yaml, 'kind: Widget']",
        ] {
            assert!(
                merged(kustomization) == Merged::CustomKinds,
                "{kustomization}"
            );
        }
    }

    #[test]
    fn any_doubt_keeps_the_schema() {
        for kustomization in [
            "patches: [{path: both.yaml}]",
            "patches: [{path: unread.yaml}]",
            "patches: [{path: widget.yaml, target: {kind: Deployment}}]",
            "patches: [{path: widget.yaml, Target: {name: web}}]",
            "patches: [{path: widget.yaml, target: {kind: .*}}]",
            "Patches: [{patch: 'kind: Job', target: {kind: Widget}}]",
            "patchesStrategicMerge: ['kind: List']",
            "{patches: [{path: widget.yaml}], transformers: [more.yaml]}",
            "{patches: [{path: widget.yaml}], openapi: {path: own.json}}",
        ] {
            assert!(merged(kustomization) == Merged::Anything, "{kustomization}");
        }
    }
}
