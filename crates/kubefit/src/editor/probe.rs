//! Asks the rules of built-in kinds what they would say to a value.
//!
//! Choices, defaults and what is required or fixed are code beside each kind, and no table. Trying values on that code
//! gives each release's answer, and cannot drift from what a check reports.

use kubefit_api::Type;
use kubefit_model::{Finding, Object};
use kubefit_server::{SchemaView, hold, inspect_update};
use kubefit_yaml::Node;
use serde_json::{Value as Json, json};

use super::spot::{Shape, Spot, Step, objects_in};
use crate::to_json;

/// Each question checks the object again, so the rest of a larger one is left out.
const MOST_BYTES: usize = 32 << 10;

/// An object in which one place takes any value.
pub(super) struct Probe<'a> {
    spot: &'a Spot<'a>,
    object: Json,
}

impl<'a> Probe<'a> {
    /// In the object as it is written.
    pub fn new(spot: &'a Spot<'a>) -> Self {
        let mut probe = Self::alone(spot);
        if spot.object.root().raw().len() > MOST_BYTES {
            return probe;
        }
        for entry in spot
            .object
            .root()
            .entries()
            .filter(|it| !matches!(it.name, "apiVersion" | "kind"))
        {
            probe.object[entry.name] = to_json(entry.value);
        }
        probe
    }

    /// In an object that has nothing else.
    pub fn alone(spot: &'a Spot<'a>) -> Self {
        let object = typed(spot.object.api_version(), spot.object.kind());
        Self { spot, object }
    }

    /// What the server says to this value.
    pub fn findings(&self, value: Json) -> Vec<Finding> {
        self.findings_on_change(value.clone(), value)
    }

    /// Faults of shape elsewhere, which half-typed objects are full of, do not stop the rules of an update.
    pub fn findings_on_change(&self, old: Json, new: Json) -> Vec<Finding> {
        let (Some(old), Some(new)) = (self.held(old), self.with(new)) else {
            return Vec::new();
        };
        let setting = self.spot.setting;
        inspect_update(&new, &old, setting.target, setting.definitions).0
    }

    /// The scalar that the server fills in if none is written.
    pub fn default(&self) -> Option<Json> {
        let held = self.held(Json::Null)?;
        let go = |node, step: &Step<'_>| match *step {
            Step::Key(name) => Node::get(node, name),
            Step::Item(index) => Node::items(node).nth(index),
        };
        let node = self.spot.steps.iter().try_fold(held.root(), go)?;
        (!node.is_map() && !node.is_list() && !node.is_null()).then(|| to_json(node))
    }

    fn held(&self, value: Json) -> Option<Object> {
        let setting = self.spot.setting;
        Some(hold(
            &self.with(value)?,
            setting.target,
            setting.definitions,
        ))
    }

    fn with(&self, value: Json) -> Option<Object> {
        let mut object = self.object.clone();
        *self
            .spot
            .steps
            .iter()
            .fold(&mut object, |json, step| enter(json, *step)) = value;
        objects_in(&object.to_string()).pop()
    }
}

/// An object with nothing but its type.
pub(super) fn typed(api_version: &str, kind: &str) -> Json {
    json!({ "apiVersion": api_version, "kind": kind })
}

/// Makes whatever is lacking on the way.
pub(super) fn enter<'j>(json: &'j mut Json, step: Step<'_>) -> &'j mut Json {
    match step {
        Step::Key(name) => {
            if !json.is_object() {
                *json = Json::Null;
            }
            &mut json[name]
        }
        Step::Item(index) => {
            let mut items = json.as_array_mut().map(std::mem::take).unwrap_or_default();
            items.resize(items.len().max(index + 1), Json::Null);
            *json = items.into();
            &mut json[index]
        }
    }
}

/// One of two values of the right type, which differ.
pub(super) fn sample(view: SchemaView<'_>, is_second: bool, depth: usize) -> Json {
    let number = 1 + i64::from(is_second);
    let inner = |view| sample(view, is_second, depth - 1);
    match view.ty() {
        _ if depth == 0 => Json::Null,
        Type::Bool => is_second.into(),
        Type::Int32 | Type::Int64 | Type::Float | Type::IntOrString | Type::Quantity => {
            number.into()
        }
        Type::List(_) => vec![inner(view.items())].into(),
        _ if Shape::of(view) == Shape::Scalar => ["aaaa", "bbbb"][usize::from(is_second)].into(),
        _ => {
            // Of free keys, this is the one that an update may treat differently.
            let free = ("storage", view.entry("storage"));
            let (name, view) = view.fields().first().copied().unwrap_or(free);
            json!({ name: inner(view) })
        }
    }
}
