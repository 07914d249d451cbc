//! The generators of an ApplicationSet that need no cluster and no network.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Declaration;
use crate::EntryKind;
use crate::files::Ignores;
use crate::json::Lenient;
use crate::paths::within;

/// What one Application is made from. Nested values have dots in their names.
type Parameters = BTreeMap<String, String>;

/// A matrix of large generators could ask for any number of Applications.
const MOST_APPLICATIONS: usize = 1000;

impl Declaration<'_> {
    pub(super) fn parameters(&self, generator: &Value) -> Option<Vec<Parameters>> {
        if let Some(elements) = generator["list"]["elements"].as_array() {
            let flattened = |element| {
                let mut parameters = Parameters::new();
                flatten("", element, &mut parameters);
                parameters
            };
            return Some(elements.iter().map(flattened).collect());
        }
        if let [first, second] = generator["matrix"]["generators"].items() {
            let mut all = Vec::new();
            for left in self.parameters(first)? {
                let right = self.parameters(&fill(second, &left))?;
                all.extend(
                    right
                        .into_iter()
                        .map(|right| right.into_iter().chain(left.clone()).collect()),
                );
                if all.len() > MOST_APPLICATIONS {
                    return None;
                }
            }
            return Some(all);
        }
        let directories = generator["git"]["directories"].as_array()?;
        Some(self.directories(directories)).filter(|found| !found.is_empty())
    }

    fn directories(&self, rules: &[Value]) -> Vec<Parameters> {
        let root = &self.explorer.boundary.folder;
        let patterns = |excludes: bool| {
            let rules = rules
                .iter()
                .filter(|rule| (rule["exclude"] == true) == excludes);
            let lines: String = rules
                .map(|rule| format!("/{}\n", rule["path"].text()))
                .collect();
            Ignores::default().with_lines(root, &lines)
        };
        let (included, excluded) = (patterns(false), patterns(true));
        let is_taken = |folder: &&String| {
            included.matches(folder, EntryKind::Folder)
                && !excluded.matches(folder, EntryKind::Folder)
        };
        let paths = self
            .survey
            .folders
            .iter()
            .filter(is_taken)
            .filter_map(|folder| within(root, folder));
        paths
            .filter(|path| !path.split('/').any(|part| part.starts_with('.')))
            .map(of_directory)
            .collect()
    }
}

fn of_directory(path: &str) -> Parameters {
    let base = path.rsplit('/').next().unwrap_or(path);
    let normalized = base
        .to_lowercase()
        .replace(|it: char| !it.is_ascii_alphanumeric() && it != '.', "-");
    let whole = [
        ("path", path),
        ("path.path", path),
        ("path.basename", base),
        ("path.basenameNormalized", &normalized),
    ];
    let segments = path.split('/').enumerate().flat_map(|(index, segment)| {
        [
            format!("path[{index}]"),
            format!("index .path.segments {index}"),
        ]
        .map(|name| (name, segment.to_owned()))
    });
    whole
        .iter()
        .map(|&(name, value)| (name.to_owned(), value.to_owned()))
        .chain(segments)
        .collect()
}

fn flatten(name: &str, value: &Value, parameters: &mut Parameters) {
    match value {
        Value::Object(entries) => {
            for (key, inner) in entries {
                flatten(
                    format!("{name}.{key}").trim_start_matches('.'),
                    inner,
                    parameters,
                );
            }
        }
        Value::String(text) => drop(parameters.insert(name.to_owned(), text.clone())),
        other => drop(parameters.insert(name.to_owned(), other.to_string())),
    }
}

/// Fills in `{{name}}` and `{{.name}}`. Anything more of Go's templates stays as it is written.
pub(super) fn fill(template: &Value, parameters: &Parameters) -> Value {
    match template {
        Value::String(text) => {
            let mut pieces = text.split("{{");
            let start = pieces.next().unwrap_or_default().to_owned();
            let filled = pieces.map(|piece| {
                let known = piece.split_once("}}").and_then(|(name, rest)| {
                    Some((parameters.get(name.trim().trim_start_matches('.'))?, rest))
                });
                known.map_or_else(
                    || format!("{{{{{piece}"),
                    |(value, rest)| format!("{value}{rest}"),
                )
            });
            filled.fold(start, |all, piece| all + &piece).into()
        }
        Value::Array(items) => items.iter().map(|item| fill(item, parameters)).collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| (key.as_str(), fill(value, parameters)))
            .collect(),
        other => other.clone(),
    }
}
