//! The keys of the config file: one table, from which both the reader and the JSON Schema work.

use kubefit::{Applier, Level, Options, all_rules};
use kubefit_model::{alternatives, closest, quoted};
use kubefit_yaml::{Entry, Node};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde_json::{Map, Value, json};

use super::{Config, Draft, Mistake, Patterns, bundles};

struct Key {
    name: &'static str,
    about: &'static str,
    /// Its JSON Schema, apart from the description.
    schema: fn() -> Value,
    read: fn(&mut Draft<'_>, Node<'_>) -> Result<(), Mistake>,
}

const KEYS: &[Key] = &[
    Key {
        name: "version",
        about: "The version of this file's format.",
        schema: || json!({ "const": 1 }),
        read: |_, value| match value.as_int() {
            Some(1) => Ok(()),
            _ => Err(Mistake::on(
                value,
                "this kubefit reads only `version: 1`; the release goes in `kubernetes`",
            )),
        },
    },
    Key {
        name: "kubernetes",
        about: "The cluster's release, such as 1.34. Default: the newest known.",
        schema: release_schema,
        read: |draft, value| {
            set(draft, value, |options, release| {
                options.kubernetes = Some(release)
            })
        },
    },
    Key {
        name: "namespace",
        about: "The namespace of objects that name none.",
        schema: || json!({ "type": "string" }),
        read: |draft, value| set(draft, value, |options, name| options.namespace = Some(name)),
    },
    Key {
        name: "applier",
        about: "The program that applies the manifests.",
        schema: || json!({ "enum": Applier::NAMES }),
        read: |draft, value| {
            draft.config.names_applier = true;
            choice(value, Applier::NAMES).map(|applier| draft.config.options.applier = applier)
        },
    },
    Key {
        name: "eachFile",
        about: "Each file is an apply of its own, with time between.",
        schema: boolean_schema,
        read: |draft, value| {
            boolean(value).map(|each_file| draft.config.options.each_file = each_file)
        },
    },
    Key {
        name: "fresh",
        about: "The cluster holds only its defaults and what is installed.",
        schema: boolean_schema,
        read: |draft, value| boolean(value).map(|fresh| draft.config.options.fresh = fresh),
    },
    Key {
        name: "installed",
        about: "Files and folders with what the cluster already runs, such as CRDs.",
        schema: list_schema,
        read: |draft, value| {
            for path in items(value)? {
                let range = draft.positions.range(path.span());
                draft.config.installed.push((text(path)?, range));
            }
            Ok(())
        },
    },
    Key {
        name: "schemas",
        about: "Folders of JSON Schemas, for the kinds whose CRD is not at hand.",
        schema: || json!({ "type": ["string", "array", "null"], "items": { "type": "string" } }),
        read: |draft, value| {
            for path in value.items().chain((!value.is_list()).then_some(value)) {
                let range = draft.positions.range(path.span());
                draft.config.schemas.push((text(path)?, range));
            }
            Ok(())
        },
    },
    Key {
        name: "featureGates",
        about: "The gates in which the cluster differs from the defaults.",
        schema: || {
            map_schema(
                kubefit_api::all_gates()
                    .iter()
                    .map(|gate| gate.name)
                    .collect(),
                &boolean_schema(),
            )
        },
        read: |draft, value| {
            entries(value)?.try_for_each(|Entry { key, value, .. }| {
                let is_on = boolean(value)?;
                set(draft, key, |options, gate| {
                    options.feature_gates.extend([(gate, is_on)])
                })
            })
        },
    },
    Key {
        name: "apis",
        about: "The off-by-default group/versions that the cluster serves.",
        schema: list_schema,
        read: |draft, value| {
            items(value)?
                .try_for_each(|item| set(draft, item, |options, api| options.apis.push(api)))
        },
    },
    Key {
        name: "rules",
        about: "Levels for rules, by name.",
        // An editor that reads YAML 1.1 takes `off` for false.
        schema: || {
            let level = json!({ "anyOf": [{ "enum": Level::NAMES }, { "const": false }] });
            map_schema(all_rules().iter().map(|rule| rule.name).collect(), &level)
        },
        read: |draft, value| {
            entries(value)?.try_for_each(|Entry { key, value, .. }| {
                let level = match value.as_bool() {
                    Some(false) => Level::Off,
                    _ => choice(value, Level::NAMES)?,
                };
                set(draft, key, |options, rule| {
                    options.rules.extend([(rule, level)])
                })
            })
        },
    },
    Key {
        name: "skipPaths",
        about: "Patterns of the files and folders that are not read.",
        schema: list_schema,
        read: |draft, value| {
            let compiled = |node, patterns: &[String]| {
                Patterns::new(patterns).map_err(|failure| Mistake::on(node, failure.0))
            };
            let mut patterns = Vec::new();
            for item in items(value)? {
                // Each is first tried alone, so that a mistake has its line.
                let alone = [text(item)?];
                compiled(item, &alone)?;
                patterns.extend(alone);
            }
            draft.config.skip_paths = compiled(value, &patterns)?;
            Ok(())
        },
    },
    Key {
        name: "skipKinds",
        about: "Kinds that get no findings, as Kind or group/version/Kind.",
        schema: list_schema,
        read: |draft, value| {
            items(value)?.try_for_each(|item| {
                set(draft, item, |options, kind| options.skip_kinds.push(kind))
            })
        },
    },
    Key {
        name: "rejectKinds",
        about: "Kinds whose objects are errors, as Kind or group/version/Kind.",
        schema: list_schema,
        read: |draft, value| {
            items(value)?.try_for_each(|item| {
                set(draft, item, |options, kind| options.reject_kinds.push(kind))
            })
        },
    },
    Key {
        name: "bundles",
        about: "Bundles with settings of their own, in place of those found at the same paths.",
        schema: bundles::schema,
        read: bundles::read,
    },
];

pub(super) fn read(draft: &mut Draft<'_>, entry: Entry<'_>) -> Result<(), Mistake> {
    let names = KEYS.iter().map(|key| key.name);
    match KEYS.iter().find(|key| key.name == entry.name) {
        // Such as a list whose items are all commented out.
        Some(_) if entry.value.is_null() => Ok(()),
        Some(key) => (key.read)(draft, entry.value),
        None => Err(unknown_key(entry, names)),
    }
}

pub(super) fn unknown_key<'a>(
    entry: Entry<'_>,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Mistake {
    let advice = match closest(entry.name, names.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("use {}", alternatives(names)),
    };
    Mistake::on(
        entry.key,
        format!("unknown key {}: {advice}", quoted(entry.name)),
    )
}

/// As it is written: to YAML, `1.30` is the number 1.3.
pub(super) fn text(node: Node<'_>) -> Result<String, Mistake> {
    if node.is_map() || node.is_list() || node.is_null() {
        return Err(Mistake::on(node, "expected one word or path"));
    }
    Ok(node.as_str().unwrap_or(node.raw()).to_owned())
}

/// Puts a node's text into the options. They made sense before, so whatever the engine now objects to is that node.
fn set(
    draft: &mut Draft<'_>,
    node: Node<'_>,
    put: impl FnOnce(&mut Options, String),
) -> Result<(), Mistake> {
    let options = &mut draft.config.options;
    put(options, text(node)?);
    options.validate().map_err(|error| Mistake::on(node, error))
}

fn boolean(node: Node<'_>) -> Result<bool, Mistake> {
    node.as_bool()
        .ok_or_else(|| Mistake::on(node, "expected `true` or `false`"))
}

pub(super) fn choice<T: DeserializeOwned>(node: Node<'_>, names: &[&str]) -> Result<T, Mistake> {
    let expected = |_: value::Error| {
        Mistake::on(
            node,
            format!("expected {}", alternatives(names.iter().copied())),
        )
    };
    T::deserialize(node.as_str().unwrap_or_default().into_deserializer()).map_err(expected)
}

pub(super) fn items(node: Node<'_>) -> Result<impl Iterator<Item = Node<'_>>, Mistake> {
    node.is_list()
        .then(|| node.items())
        .ok_or_else(|| Mistake::on(node, "expected a list, such as `[first, second]`"))
}

pub(super) fn entries(node: Node<'_>) -> Result<impl Iterator<Item = Entry<'_>>, Mistake> {
    node.is_map()
        .then(|| node.entries())
        .ok_or_else(|| Mistake::on(node, "expected a `name: value` on each line"))
}

impl Config {
    pub fn json_schema() -> String {
        let property = |key: &Key| {
            let mut schema = (key.schema)();
            schema["description"] = key.about.into();
            (key.name.to_owned(), schema)
        };
        let schema = json!({
            "$schema": "http://json-schema.org/draft-07/schema#",
            "title": "kubefit's config file",
            "type": "object",
            "additionalProperties": false,
            "properties": KEYS.iter().map(property).collect::<Map<_, _>>(),
        });
        format!("{schema:#}\n")
    }
}

pub(super) fn release_schema() -> Value {
    json!({ "type": ["string", "number"], "pattern": r"^v?1\.[0-9]+([-.+].*)?$" })
}

fn boolean_schema() -> Value {
    json!({ "type": "boolean" })
}

pub(super) fn list_schema() -> Value {
    json!({ "type": ["array", "null"], "items": { "type": "string" } })
}

fn map_schema(names: Vec<&str>, value: &Value) -> Value {
    json!({ "type": ["object", "null"], "propertyNames": { "enum": names }, "additionalProperties": value })
}
