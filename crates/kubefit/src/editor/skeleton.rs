//! The fields that a value cannot do without, as text with their values left blank.

use kubefit_server::SchemaView;
use serde_json::{Map, Value as Json, json};

use super::facts::requires;
use super::probe::{Probe, enter, sample, typed};
use super::spot::{Shape, Spot, Step};
use crate::kustomize::keys_of;

/// How deep a skeleton goes, and so how often the rules are asked what is still missing.
const MOST_LEVELS: usize = 8;

/// Its scalars are stand-ins.
pub(super) fn skeleton(spot: &Spot<'_>) -> Json {
    let mut value = as_schema_requires(spot, MOST_LEVELS);
    if spot.steps.is_empty() {
        value["metadata"] = json!({ "name": "a" });
        let spec = as_schema_requires(&spot.then(Step::Key("spec")), MOST_LEVELS);
        if spec.as_object().is_some_and(|fields| !fields.is_empty()) {
            value["spec"] = spec;
        }
        let own = typed(spot.object.api_version(), spot.object.kind());
        for key in ["apiVersion", "kind"] {
            value[key] = own[key].clone();
        }
    }
    if spot.object.built_in.is_none() || Shape::of(spot.view) == Shape::Scalar {
        return value;
    }
    // The server requires more than its schema marks.
    let (probe, path) = (Probe::alone(spot), spot.path());
    for _ in 0..MOST_LEVELS {
        let before = value.clone();
        for finding in probe.findings(before.clone()) {
            // What is required only beside a certain value may be so because of a stand-in.
            let is_always =
                finding.rule.name == "field-required" && !finding.message.contains(" when ");
            if let Some(below) = finding.path.as_ref().and_then(|it| it.strip_prefix(&path))
                && is_always
                && (path.is_empty() || below.starts_with(['.', '[']))
            {
                add(&mut value, spot, &keys_of(below));
            }
        }
        if value == before {
            break;
        }
    }
    value
}

/// A custom kind's skeleton has its `spec` even where that may be left out.
pub(super) fn is_required(map: &Spot<'_>, name: &str) -> bool {
    match map.view.written() {
        Some(_) => requires(map, name, map.view.entry(name)),
        None => skeleton(map).get(name).is_some(),
    }
}

fn as_schema_requires(spot: &Spot<'_>, levels: usize) -> Json {
    let below = |step| as_schema_requires(&spot.then(step), levels - 1);
    match Shape::of(spot.view) {
        _ if levels == 0 => Json::Null,
        Shape::Scalar => sample(spot.view, true, 1),
        Shape::List => vec![below(Step::Item(0))].into(),
        Shape::Any if spot.view.fields().is_empty() => Json::Null,
        Shape::Map | Shape::Any => {
            let mut fields = Map::new();
            for (name, view) in spot.fields() {
                if requires(spot, name, view) {
                    fields.insert(name.to_owned(), below(Step::Key(name)));
                }
            }
            fields.into()
        }
    }
}

fn add<'a>(value: &mut Json, spot: &Spot<'a>, keys: &'a [String]) {
    let has = |view: SchemaView<'_>, key: &str| view.field(key).is_some();
    match keys {
        [] if value.is_null() => *value = as_schema_requires(spot, MOST_LEVELS),
        [_, ..] if Shape::of(spot.view) == Shape::List => {
            add(enter(value, Step::Item(0)), &spot.then(Step::Item(0)), keys);
        }
        [key, rest @ ..] if has(spot.view, key) => {
            add(
                enter(value, Step::Key(key)),
                &spot.then(Step::Key(key)),
                rest,
            );
        }
        _ => {}
    }
}

/// How the text around a cursor is laid out.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub line_break: &'static str,
    /// How much further in than its key a list's dashes stand.
    pub dash_indent: usize,
}

impl Layout {
    pub fn of(text: &str, offset: usize) -> Self {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
        let mut pairs = text.lines().zip(text.lines().skip(1));
        let list =
            pairs.find(|(key, item)| key.ends_with(':') && item.trim_start().starts_with("- "));
        Self {
            line_break: kubefit_yaml::line_break(text, offset),
            dash_indent: list.map_or(0, |(key, item)| {
                2 * usize::from(indent(item) > indent(key) + 2)
            }),
        }
    }

    pub fn new_line(self, column: usize) -> String {
        self.line_break.to_owned() + &" ".repeat(column)
    }

    /// The first of them starts at the cursor, which is in this column. A `name` leads, as it does by custom.
    pub fn entries(self, map: &Json, column: usize) -> String {
        let mut lines = Vec::new();
        for (key, value) in map.as_object().into_iter().flatten() {
            let place = if key == "name" { 0 } else { lines.len() };
            lines.insert(place, self.entry(key, value, column));
        }
        lines.join(&self.new_line(column))
    }

    pub fn entry(self, key: &str, value: &Json, column: usize) -> String {
        let key = scalar(key);
        match value {
            Json::Object(_) => format!(
                "{key}:{}{}",
                self.new_line(column + 2),
                self.entries(value, column + 2)
            ),
            Json::Array(_) => {
                let column = column + self.dash_indent;
                format!(
                    "{key}:{}- {}",
                    self.new_line(column),
                    self.entries(&value[0], column + 2)
                )
            }
            _ => format!("{key}: "),
        }
    }
}

/// In quotes, unless it reads as the same string without.
pub(super) fn scalar(text: &str) -> String {
    const OTHER_TYPES: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '$')
        && text
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "-_./$".contains(it))
        && !OTHER_TYPES
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text));
    if is_plain {
        text.to_owned()
    } else {
        Json::from(text).to_string()
    }
}
