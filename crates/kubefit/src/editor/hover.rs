//! What an editor shows about the kind or field under the pointer.

use kubefit_api::{Field, Kind, Release, Releases, Struct, Type};
use kubefit_server::SchemaView;
use kubefit_yaml::Node;
use serde::Serialize;
use serde_json::Value as Json;

use super::facts::type_in_words;
use super::skeleton::is_required;
use super::spot::{Spot, Step, byte_offset, node_at, objects_in};
use crate::diagnostic::PositionIndex;
use crate::{Checker, Range};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hover {
    /// The key or value that is described.
    pub range: Range,
    pub markdown: String,
}

impl Checker {
    /// What is known of the kind or field at an offset, which counts UTF-16 units.
    pub fn hover(&self, text: &str, offset: u32) -> Option<Hover> {
        self.among(objects_in(text), |setting, objects| {
            let (object, node) = node_at(objects, byte_offset(text, offset))?;
            let spot = Spot::of(setting, object, node);
            let markdown = match spot.steps[..] {
                [Step::Key("apiVersion" | "kind")] => match object.built_in {
                    Some(kind) => about_kind(kind),
                    None => about_custom_kind(&Spot::root(setting, object))?,
                },
                _ => about_field(&spot, node)?,
            };
            Some(Hover {
                range: PositionIndex::new(text).range(node.span()),
                markdown,
            })
        })
    }
}

fn about_custom_kind(root: &Spot<'_>) -> Option<String> {
    let (object, schema) = (root.object, root.view.written()?);
    let mut lines = vec![format!(
        "**{} {}**",
        escaped(object.api_version()),
        escaped(object.kind())
    )];
    lines.extend(description(schema));
    if let Some(crd) = root.setting.definitions.find(object.group(), object.kind()) {
        let scope = if crd.is_namespaced() {
            "Namespaced"
        } else {
            "Cluster-wide"
        };
        let versions: Vec<_> = crd.served_versions().into_iter().map(code).collect();
        lines.push(format!("{scope}, and served as {}.", versions.join(", ")));
    }
    Some(lines.join("\n\n"))
}

fn about_field(spot: &Spot<'_>, key: Node<'_>) -> Option<String> {
    let name = key
        .holder()
        .filter(|entry| entry.key.id() == key.id())?
        .name;
    let map = Spot::of(spot.setting, spot.object, key.parent()?);
    let (view, history) = (map.view.field(name), history(spot));
    if view.is_none() && history.is_none() {
        return None;
    }
    let kind = format!("{} {}", spot.object.api_version(), spot.object.kind());
    let mut lines = vec![format!("**{}** in {}", escaped(name), code(&kind))];
    lines.extend(view.and_then(SchemaView::written).and_then(description));
    if let Some(view) = view {
        let mut facts = format!("Type: {}.", type_in_words(view));
        if is_required(&map, name) {
            facts += " Required.";
        }
        if let Some(default) = spot.default() {
            facts += &format!(" Default: {}.", value(&default));
        }
        if spot.is_immutable() {
            facts += " Immutable: an update cannot change it.";
        }
        lines.push(facts);
        let choices = match view.ty() {
            Type::List(_) => spot.then(Step::Item(0)).choices(),
            _ => spot.choices(),
        };
        if !choices.is_empty() {
            let choices: Vec<_> = choices.iter().map(value).collect();
            lines.push(format!("Allowed values: {}.", choices.join(", ")));
        }
    }
    lines.extend(history.map(|(field, releases)| about_releases(field, releases)));
    Some(lines.join("\n\n"))
}

/// A built-in field, with the releases that have it and the way to it.
fn history(spot: &Spot<'_>) -> Option<(&'static Field, Releases)> {
    let kind = spot.object.built_in?;
    let (mut shape, mut releases, mut last) = (Type::Object(kind.schema), kind.present, None);
    for step in &spot.steps {
        (shape, last) = match (*step, shape) {
            (Step::Item(_), Type::List(inner)) | (Step::Key(_), Type::Map(inner)) => (*inner, None),
            (Step::Item(_), _) => (shape, None),
            (Step::Key(name), _) => {
                let field;
                (field, releases) = field_in(shape.innermost_struct()?, name, releases)?;
                (field.value, Some(field))
            }
        };
    }
    Some((last?, releases))
}

fn description(schema: Node<'_>) -> Option<String> {
    Some(escaped(schema.text("description").trim())).filter(|text| !text.is_empty())
}

/// Others wrote the text, and as Markdown it could make an editor fetch an image.
fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for character in text.chars() {
        markdown.extend("\\`*_[]<>#&|~".contains(character).then_some('\\'));
        markdown.push(character);
    }
    markdown
}

fn code(text: &str) -> String {
    format!("`{}`", text.replace(['`', '\n', '\r'], " "))
}

fn value(json: &Json) -> String {
    match json.as_str().filter(|text| !text.is_empty()) {
        Some(text) => code(text),
        None => code(&json.to_string()),
    }
}

/// A field's latest form, and those of `releases` that have it in any form.
fn field_in(holder: &Struct, name: &str, releases: Releases) -> Option<(&'static Field, Releases)> {
    let present = holder.releases_with(name) & releases;
    Some((holder.field(name, present.last()?)?, present))
}

fn about_kind(kind: &Kind) -> String {
    let mut lines = vec![format!("**{kind}**")];
    if !kind.served.is_empty() {
        lines.push(format!("Served by Kubernetes {}.", in_words(kind.served)));
    }
    let optional = kind.present & !kind.served;
    if !optional.is_empty() {
        lines.push(format!("Off by default in {}.", in_words(optional)));
    }
    lines.extend(
        kind.deprecated
            .map(|release| format!("Deprecated in {release}.")),
    );
    lines.extend(kind.removed.map(|release| format!("Removed in {release}.")));
    lines.extend(
        kind.replacements()
            .first()
            .map(|newer| format!("Replaced by `{newer}`.")),
    );
    lines.join("\n\n")
}

fn about_releases(field: &Field, releases: Releases) -> String {
    let mut text = format!("In Kubernetes {}.", in_words(releases));
    if let Some(gate) = field.gate.filter(|gate| !(releases & !gate.on).is_empty()) {
        let default = if gate.on.is_empty() {
            "off".to_owned()
        } else {
            format!("on in {}", in_words(gate.on))
        };
        text += &format!(
            "\n\nNeeds the feature gate `{}`, which by default is {default}.",
            gate.name
        );
    }
    text
}

/// Such as `1.5 to 1.8, 1.21 and later`.
fn in_words(releases: Releases) -> String {
    let all: Vec<_> = releases.iter().collect();
    let run = |run: &[Release]| match run {
        [first, ..] if run.contains(&Release::NEWEST) => format!("{first} and later"),
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    all.chunk_by(|a, b| a.minor() + 1 == b.minor())
        .map(run)
        .collect::<Vec<_>>()
        .join(", ")
}
