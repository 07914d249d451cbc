//! One everyday mistake in a valid object. Many turn out harmless, and those test for false errors.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use fastrand::Rng;
use serde_json::{Value, json};

use super::objects::{compare, judges};
use super::{Selection, Tally, manifests};
use crate::fixtures::objects::Objects;
use crate::harness::Session;

/// A field of one object, by its JSON pointer.
struct Site<'a> {
    fixture: &'a str,
    object: &'a Value,
    pointer: String,
}

pub(super) fn run(session: &Session, selection: &Selection) -> Result<Tally> {
    let objects = match &selection.manifests {
        Some(folder) => manifests::load(session, folder)?.0,
        None => Objects::load(session.release.minor)?,
    };
    let (cluster, checker) = judges(session, &objects)?;
    let mut originals = Vec::new();
    for fixture in &objects.fixtures {
        if fixture.fault.is_none() && selection.includes(&fixture.name) {
            let object = manifests::parse(&fixture.text)
                .with_context(|| format!("cannot read {}", fixture.name))?;
            originals.push((fixture.name.as_str(), object));
        }
    }
    // The fixtures are known to be valid. In anything else, an earlier fault would hide what the edit does.
    if selection.manifests.is_some() {
        let texts: Vec<_> = originals
            .iter()
            .map(|(_, object)| object.to_string())
            .collect();
        let mut verdicts = cluster
            .dry_run(&Vec::from_iter(texts.iter().map(String::as_str)))?
            .into_iter();
        originals.retain(|_| verdicts.next() == Some(None));
    }
    compare(
        cluster,
        &checker,
        &mutants(&originals, selection.seed, selection.count),
    )
}

/// Each with its name. Every field of every kind is equally likely, however many fixtures have it.
pub(super) fn mutants(
    originals: &[(&str, Value)],
    seed: u64,
    count: usize,
) -> Vec<(String, String)> {
    let mut fields = BTreeMap::<String, Vec<Site<'_>>>::new();
    for (fixture, object) in originals {
        for pointer in pointers(object)
            .into_iter()
            .filter(|pointer| !["/apiVersion", "/kind"].contains(&pointer.as_str()))
        {
            let field = format!(
                "{}{}",
                object["kind"],
                pointer.replace(|c: char| c.is_ascii_digit(), "")
            );
            fields.entry(field).or_default().push(Site {
                fixture,
                object,
                pointer,
            });
        }
    }
    let (fields, mut rng): (Vec<_>, _) = (fields.into_values().collect(), Rng::with_seed(seed));
    let mutant = |_| {
        let sites = rng.choice(&fields)?;
        let Site {
            fixture,
            object,
            pointer,
        } = rng.choice(sites)?;
        let mut mutant = (*object).clone();
        let change = mutate(&mut mutant, pointer, &mut rng)?;
        Some((format!("{fixture} {pointer} {change}"), mutant.to_string()))
    };
    (0..count).filter_map(mutant).collect()
}

fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(map) => map
            .iter()
            .map(|(key, child)| (key.replace('~', "~0").replace('/', "~1"), child))
            .collect(),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(index, child)| (index.to_string(), child))
            .collect(),
        _ => Vec::new(),
    };
    let with_descendants = |(step, child): (String, _)| {
        [String::new()]
            .into_iter()
            .chain(pointers(child))
            .map(move |rest| format!("/{step}{rest}"))
    };
    children.into_iter().flat_map(with_descendants).collect()
}

/// Returns what it did.
fn mutate(object: &mut Value, pointer: &str, rng: &mut Rng) -> Option<String> {
    let (parent, step) = pointer.rsplit_once('/')?;
    let key = step.replace("~1", "/").replace("~0", "~");
    match (object.pointer_mut(parent)?, rng.u8(0..20)) {
        (Value::Object(map), 0..4) => map.remove(&key).map(|_| "removed".to_owned()),
        (Value::Object(map), 4) => {
            let value = map.remove(&key)?;
            map.insert(format!("{key}s_"), value);
            Some("misspelt".to_owned())
        }
        _ => {
            let value = object.pointer_mut(pointer)?;
            *value = rng.choice(replacements(value))?;
            Some(format!("set to {:.80}", value.to_string()))
        }
    }
}

fn replacements(value: &Value) -> Vec<Value> {
    let mut others = match value {
        Value::String(text) => {
            let other_case = if *text == text.to_lowercase() {
                text.to_uppercase()
            } else {
                text.to_lowercase()
            };
            let longer = [
                "_x",
                " x",
                "b",
                ".x",
                "/x",
                "-",
                &"x".repeat(64),
                &"x".repeat(254),
            ];
            let edited = longer.iter().map(|suffix| format!("{text}{suffix}"));
            edited
                .chain([String::new(), other_case, format!("../{text}")])
                .map(Value::from)
                .chain([json!(8080)])
                .collect()
        }
        Value::Number(number) => {
            vec![
                json!(0),
                json!(-1),
                json!(101),
                json!(70000),
                json!(1.5),
                json!(number.to_string()),
            ]
        }
        Value::Bool(flag) => vec![json!(!flag), json!(flag.to_string())],
        Value::Array(items) => {
            let first = items.first().cloned().unwrap_or(json!({}));
            vec![
                json!([]),
                items.iter().chain([&first]).cloned().collect(),
                first,
            ]
        }
        Value::Object(_) | Value::Null => vec![json!({}), json!([value])],
    };
    others.push(Value::Null);
    others
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_decides_the_mutants_and_each_differs_from_its_original() {
        let original = json!({ "kind": "Pod", "metadata": { "labels": { "a/b": "c" } }, "ports": [80], "on": true });
        let originals = [("pod", original.clone())];
        let first = mutants(&originals, 1, 200);
        assert_eq!(first.len(), 200);
        assert_eq!(first, mutants(&originals, 1, 200));
        assert_ne!(first, mutants(&originals, 2, 200));
        assert!(
            first
                .iter()
                .all(|(_, text)| serde_json::from_str::<Value>(text).unwrap() != original)
        );
    }
}
