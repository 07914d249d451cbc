//! What a mention does to an object, closely enough to tell whether it would do the same to another form of it.
//!
//! This is no renderer. Its results are only ever compared with each other.

use kubefit_api::{Kind, PatchStrategy, Release, Type};
use kubefit_model::InsertAll;
use kubefit_yaml::{Entry, Node, Value};
use serde_json::{Value as Json, json};

use super::Excerpt;

/// Kustomize merges lists only in the kinds of the release whose schema it has built in, and replaces them in others.
const SCHEMA_RELEASE: Release = Release::new(21);

/// Stands in for a value that comes from elsewhere.
const MARK: &str = "marked";

pub(crate) enum Effect {
    /// A strategic merge patch.
    Merge(Excerpt),
    /// A JSON patch.
    Operations(Json),
    /// It reads or writes the values at each of these paths, which are keys without the steps into lists.
    Fields(Vec<Vec<String>>),
    Labels {
        in_selectors: bool,
        in_templates: bool,
    },
    /// A patch that is not at hand, or cannot be read.
    Unknown,
}

impl Effect {
    pub fn patch(&self) -> Option<&Excerpt> {
        match self {
            Self::Merge(patch) => Some(patch),
            _ => None,
        }
    }

    /// The paths that it depends on, with dots between their keys and without the steps into lists.
    pub fn paths(&self) -> Vec<String> {
        match self {
            Self::Merge(patch) => {
                let (mut paths, mut pending) = (Vec::new(), vec![patch.node()]);
                while let Some(node) = pending.pop() {
                    pending.extend(node.items().chain(node.entries().map(|entry| entry.value)));
                    paths.push(keys_of(&node.path_from(patch.node())).join("."));
                }
                paths
            }
            Self::Operations(operations) => {
                let operations = operations.as_array().into_iter().flatten();
                let pointers = operations.flat_map(|it| [&it["path"], &it["from"]]);
                let keys = |pointer| steps(pointer).filter(|step| !is_list_step(step));
                pointers
                    .map(|pointer| keys(pointer).collect::<Vec<_>>().join("."))
                    .collect()
            }
            Self::Fields(paths) => paths.iter().map(|keys| keys.join(".")).collect(),
            Self::Labels { .. } | Self::Unknown => Vec::new(),
        }
    }

    /// Changes an object of this kind, and returns how many of the places that it looks for were there.
    /// `patch` stands in for its own merge patch.
    pub fn apply(&self, object: &mut Json, kind: &Kind, patch: Option<&Json>) -> usize {
        match self {
            Self::Merge(own) => {
                let mut patch = patch.cloned().unwrap_or_else(|| to_json(own.node()));
                // These only say which object is meant.
                take(&mut patch, "apiVersion");
                take(&mut patch, "kind");
                patch
                    .get_mut("metadata")
                    .and_then(|metadata| take(metadata, "name"));
                if patch["$patch"] != "delete" {
                    let is_known = kind.present.contains(SCHEMA_RELEASE);
                    merge(
                        object,
                        &patch,
                        if is_known {
                            Type::Object(kind.schema)
                        } else {
                            Type::Any
                        },
                    );
                }
                0
            }
            Self::Operations(operations) => {
                let operations = operations.as_array().into_iter().flatten();
                operations
                    .filter(|operation| operate(object, operation).is_some())
                    .count()
            }
            Self::Fields(paths) => paths.iter().filter(|keys| mark(object, keys)).count(),
            Self::Labels {
                in_selectors,
                in_templates,
            } => {
                let labels = json!({MARK: MARK});
                let is_workload = object["spec"].get("template").is_some();
                let mut patch = json!({"metadata": {"labels": labels}});
                if *in_templates && is_workload {
                    patch["spec"]["template"]["metadata"]["labels"] = labels.clone();
                }
                if *in_selectors
                    && (is_workload || object["spec"]["selector"]["matchLabels"].is_object())
                {
                    patch["spec"]["selector"]["matchLabels"] = labels;
                }
                merge(object, &patch, Type::Any);
                0
            }
            Self::Unknown => 0,
        }
    }
}

/// The keys in a path such as `spec.containers.[name=web].ports[0].name` or `metadata.labels.[example.com/tier]`.
pub(crate) fn keys_of(path: &str) -> Vec<String> {
    let mut keys = Vec::new();
    for (index, part) in path.split(['[', ']']).enumerate() {
        let is_in_brackets = index % 2 == 1;
        keys.extend(part.split(|character| character == '.' && !is_in_brackets));
    }
    keys.retain(|key| !key.is_empty() && !is_list_step(key));
    keys.into_iter().map(str::to_owned).collect()
}

fn is_list_step(step: &str) -> bool {
    matches!(step, "-" | "*") || step.contains('=') || step.parse::<usize>().is_ok()
}

pub fn to_json(node: Node<'_>) -> Json {
    match node.value() {
        Value::Null => Json::Null,
        Value::Bool(flag) => flag.into(),
        Value::Int(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Str(text) => text.into(),
        Value::List => node.items().map(to_json).collect(),
        Value::Map => {
            let member = |entry: Entry<'_>| (entry.name.to_owned(), to_json(entry.value));
            Json::Object(node.entries().map(member).insert_all())
        }
    }
}

fn take(map: &mut Json, key: &str) -> Option<Json> {
    map.as_object_mut()?.remove(key)
}

/// `expected` is the value's type, which is `Any` where Kustomize has no schema.
fn merge(value: &mut Json, patch: &Json, expected: Type) {
    let Json::Object(entries) = patch else {
        return value.clone_from(patch);
    };
    if !value.is_object() || patch["$patch"] == "replace" {
        *value = json!({});
    }
    for (name, new) in entries.iter().filter(|(name, _)| !name.starts_with('$')) {
        if new.is_null() || new["$patch"] == "delete" {
            take(value, name);
            continue;
        }
        let field = expected
            .innermost_struct()
            .and_then(|it| it.field(name, SCHEMA_RELEASE));
        let inner = field.map_or(Type::Any, |field| field.value);
        match (
            field.map(|it| it.merging(SCHEMA_RELEASE).patch),
            &mut value[name],
            new,
        ) {
            (Some(PatchStrategy::MergeByKey(key)), Json::Array(items), Json::Array(patches)) => {
                merge_items(items, patches, key, inner);
            }
            (_, old, _) => merge(old, new, inner),
        }
    }
}

fn merge_items(items: &mut Vec<Json>, patches: &[Json], key: &str, expected: Type) {
    for patch in patches {
        match items.iter().position(|item| item[key] == patch[key]) {
            Some(index) if patch["$patch"] == "delete" => _ = items.remove(index),
            Some(index) => merge(&mut items[index], patch, expected),
            None => items.push(patch.clone()),
        }
    }
}

/// The steps of a JSON pointer.
fn steps(pointer: &Json) -> impl Iterator<Item = String> {
    let steps = pointer.as_str().unwrap_or_default().split('/').skip(1);
    steps.map(|step| step.replace("~1", "/").replace("~0", "~"))
}

/// None if the operation does not find its place. The others are tried all the same, as it may build on another patch.
fn operate(object: &mut Json, operation: &Json) -> Option<()> {
    let (path, from) = (&operation["path"], &operation["from"]);
    let value = match operation["op"].as_str()? {
        "test" => return (*object.pointer(path.as_str()?)? == operation["value"]).then_some(()),
        "remove" => return remove(object, path).map(drop),
        "replace" => {
            return object
                .pointer_mut(path.as_str()?)
                .map(|old| *old = operation["value"].clone());
        }
        "move" => remove(object, from)?,
        "copy" => object.pointer(from.as_str()?)?.clone(),
        _ => operation["value"].clone(),
    };
    match holder_of(object, path)? {
        (Json::Object(entries), key) => _ = entries.insert(key, value),
        (Json::Array(items), step) => {
            items.insert(step.parse().unwrap_or(usize::MAX).min(items.len()), value)
        }
        _ => return None,
    }
    Some(())
}

fn remove(object: &mut Json, pointer: &Json) -> Option<Json> {
    match holder_of(object, pointer)? {
        (Json::Array(items), step) => {
            let index = step.parse().ok().filter(|index| *index < items.len())?;
            Some(items.remove(index))
        }
        (map, key) => take(map, &key),
    }
}

/// The collection that a pointer ends in, and its last step.
fn holder_of<'a>(object: &'a mut Json, pointer: &Json) -> Option<(&'a mut Json, String)> {
    let (holder, _) = pointer.as_str()?.rsplit_once('/')?;
    Some((object.pointer_mut(holder)?, steps(pointer).last()?))
}

/// Alters every string and number at or below a path, so that a comparison shows where they end up.
/// Returns whether the path is there.
fn mark(value: &mut Json, keys: &[String]) -> bool {
    match (value, keys) {
        (Json::Array(items), _) => {
            let found = items.iter_mut().map(|item| mark(item, keys));
            found.filter(|found| *found).count() > 0 || keys.is_empty()
        }
        (Json::Object(entries), [key, below @ ..]) => {
            entries.get_mut(key).is_some_and(|inner| mark(inner, below))
        }
        (_, [_, ..]) => false,
        (value, []) => {
            match value {
                Json::Object(entries) => {
                    entries.values_mut().for_each(|inner| _ = mark(inner, &[]))
                }
                Json::String(text) => text.push_str(MARK),
                Json::Number(number) => {
                    *number = number.as_i64().unwrap_or_default().wrapping_add(1).into()
                }
                _ => {}
            }
            true
        }
    }
}
