//! The keys of the config file: one table, from which both the reader and the JSON Schema work.

use kubefit_model::{Applier, Level, alternatives, closest, quoted};
use kubefit_yaml::{Entry, Node};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::{Config, Draft, Mistake};
use crate::OptionsError;
use crate::check::options::{known_gate, parse_api, parse_kind, parse_namespace, parse_release};
use crate::rules::{all_rules, known_rule};

struct Key {
    name: &'static str,
    about: &'static str,
    /// The members of its JSON Schema, apart from the description.
    schema: fn() -> String,
    read: fn(&mut Draft<'_>, Node<'_>) -> Result<(), Mistake>,
}

const KEYS: &[Key] = &[
    Key {
        name: "version",
        about: "The version of this file's format.",
        schema: || r#""const": 1"#.to_owned(),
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
        schema: || {
            r#""type": ["string", "number"], "pattern": "^v?1\\.[0-9]+([-.+].*)?$""#.to_owned()
        },
        read: |draft, value| {
            draft.config.options.kubernetes =
                Some(checked(value, |text| parse_release(text).map(drop))?);
            Ok(())
        },
    },
    Key {
        name: "namespace",
        about: "The namespace of objects that name none.",
        schema: || r#""type": "string""#.to_owned(),
        read: |draft, value| {
            let name = checked(value, |name| parse_namespace(name).map(drop))?;
            draft.config.options.namespace = Some(name);
            Ok(())
        },
    },
    Key {
        name: "applier",
        about: "The program that applies the manifests.",
        schema: || format!(r#""enum": {:?}"#, Applier::NAMES),
        read: |draft, value| {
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
                draft
                    .config
                    .installed
                    .push((text(path)?.to_owned(), draft.positions.range(path.span())));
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
            for Entry { key, value, .. } in entries(value)? {
                draft
                    .config
                    .options
                    .feature_gates
                    .insert(checked(key, known_gate)?, boolean(value)?);
            }
            Ok(())
        },
    },
    Key {
        name: "apis",
        about: "The off-by-default group/versions that the cluster serves.",
        schema: list_schema,
        read: |draft, value| {
            checked_list(value, |api| parse_api(api).map(drop))
                .map(|apis| draft.config.options.apis = apis)
        },
    },
    Key {
        name: "rules",
        about: "Levels for rules, by name.",
        // An editor that reads YAML 1.1 takes `off` for false.
        schema: || {
            let names = all_rules().iter().map(|rule| rule.name).collect();
            map_schema(
                names,
                &format!(
                    r#""anyOf": [{{ "enum": {:?} }}, {{ "const": false }}]"#,
                    Level::NAMES
                ),
            )
        },
        read: |draft, value| {
            for Entry { key, value, .. } in entries(value)? {
                let level = if value.as_bool() == Some(false) {
                    Level::Off
                } else {
                    choice(value, Level::NAMES)?
                };
                draft.config.options.rules.insert(
                    checked(key, |name| known_rule(name).map(drop).map_err(OptionsError))?,
                    level,
                );
            }
            Ok(())
        },
    },
    Key {
        name: "skipPaths",
        about: "Patterns of the files and folders that are not read.",
        schema: list_schema,
        read: |draft, value| {
            checked_list(value, super::glob::check).map(|paths| draft.config.skip_paths = paths)
        },
    },
    Key {
        name: "skipKinds",
        about: "Kinds that get no findings, as Kind or group/version/Kind.",
        schema: list_schema,
        read: |draft, value| {
            checked_list(value, |kind| parse_kind(kind).map(drop))
                .map(|kinds| draft.config.options.skip_kinds = kinds)
        },
    },
];

pub(super) fn read(draft: &mut Draft<'_>, entry: Entry<'_>) -> Result<(), Mistake> {
    let names = KEYS.iter().map(|key| key.name);
    match KEYS.iter().find(|key| key.name == entry.name) {
        // Such as a list whose items are all commented out.
        Some(_) if entry.value.is_null() => Ok(()),
        Some(key) => (key.read)(draft, entry.value),
        None => {
            let advice = match closest(entry.name, names.clone()) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("use {}", alternatives(names)),
            };
            Err(Mistake::on(
                entry.key,
                format!("unknown key {}: {advice}", quoted(entry.name)),
            ))
        }
    }
}

/// As it is written: to YAML, `1.30` is the number 1.3.
fn text(node: Node<'_>) -> Result<&str, Mistake> {
    if node.is_map() || node.is_list() || node.is_null() {
        return Err(Mistake::on(node, "expected one word or path"));
    }
    Ok(node.as_str().unwrap_or(node.raw()))
}

type Check = fn(&str) -> Result<(), OptionsError>;

fn checked(node: Node<'_>, check: Check) -> Result<String, Mistake> {
    let text = text(node)?;
    check(text)
        .map(|()| text.to_owned())
        .map_err(|error| Mistake::on(node, error))
}

fn checked_list(node: Node<'_>, check: Check) -> Result<Vec<String>, Mistake> {
    items(node)?.map(|item| checked(item, check)).collect()
}

fn boolean(node: Node<'_>) -> Result<bool, Mistake> {
    node.as_bool()
        .ok_or_else(|| Mistake::on(node, "expected `true` or `false`"))
}

fn choice<T: DeserializeOwned>(node: Node<'_>, names: &[&str]) -> Result<T, Mistake> {
    let expected = |_: value::Error| {
        Mistake::on(
            node,
            format!("expected {}", alternatives(names.iter().copied())),
        )
    };
    T::deserialize(node.as_str().unwrap_or_default().into_deserializer()).map_err(expected)
}

fn items(node: Node<'_>) -> Result<impl Iterator<Item = Node<'_>>, Mistake> {
    node.is_list()
        .then(|| node.items())
        .ok_or_else(|| Mistake::on(node, "expected a list, such as `[first, second]`"))
}

fn entries(node: Node<'_>) -> Result<impl Iterator<Item = Entry<'_>>, Mistake> {
    node.is_map()
        .then(|| node.entries())
        .ok_or_else(|| Mistake::on(node, "expected a `name: value` on each line"))
}

impl Config {
    /// Written as text: its strings are all plain ASCII, which Rust's `{:?}` quotes as JSON does.
    pub fn json_schema() -> String {
        let property = |key: &Key| {
            format!(
                r#"    {:?}: {{ "description": {:?}, {} }}"#,
                key.name,
                key.about,
                (key.schema)()
            )
        };
        let properties = KEYS.iter().map(property).collect::<Vec<_>>().join(",\n");
        format!(
            r#"{{
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "kubefit's config file",
  "type": "object",
  "additionalProperties": false,
  "properties": {{
{properties}
  }}
}}
"#
        )
    }
}

fn boolean_schema() -> String {
    r#""type": "boolean""#.to_owned()
}

fn list_schema() -> String {
    r#""type": ["array", "null"], "items": { "type": "string" }"#.to_owned()
}

fn map_schema(names: Vec<&str>, value: &str) -> String {
    format!(
        r#""type": ["object", "null"], "propertyNames": {{ "enum": {names:?} }}, "additionalProperties": {{ {value} }}"#
    )
}
