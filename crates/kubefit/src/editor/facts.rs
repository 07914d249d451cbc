//! What holds for the value at a spot, whether its kind is built in or custom.

use kubefit_api::Type;
use kubefit_model::Finding;
use kubefit_server::{FIELD_IMMUTABLE, SchemaView};
use kubefit_yaml::{Caret, Node};
use serde_json::Value as Json;

use super::probe::{Probe, sample};
use super::spot::{Spot, Step};
use crate::to_json;

/// How far down a sample value goes.
const SAMPLE_DEPTH: usize = 6;

impl Spot<'_> {
    /// The only values that the release allows. Empty if there is no such list.
    pub(super) fn choices(&self) -> Vec<Json> {
        if let Some(schema) = self.view.written() {
            let scalars = schema
                .list("enum")
                .filter(|it| !it.is_map() && !it.is_list() && !it.is_null());
            return scalars.map(to_json).collect();
        }
        if self.object.built_in.is_none() || !matches!(self.view.ty(), Type::Str) {
            return Vec::new();
        }
        let (probe, path) = (Probe::new(self), Some(self.path()));
        let errors = |value: &str| {
            let mut findings = probe.findings(value.into());
            findings.retain(|it| it.is_error() && it.path == path);
            findings
        };
        let is_unsupported = |finding: &Finding| finding.rule.name == "value-unsupported";
        // The advice on a wrong value quotes the right ones. Each is tried, since some need a feature gate.
        let refusal = errors(Caret::MARK).into_iter().find(is_unsupported);
        let advice = refusal.and_then(|it| it.help).unwrap_or_default();
        let (mut known, mut fitting) = (Vec::new(), Vec::new());
        for word in advice.split('`').skip(1).step_by(2) {
            let errors = errors(word);
            if !known.contains(&word.into()) && !errors.iter().any(is_unsupported) {
                known.push(word.into());
                fitting.extend(errors.is_empty().then(|| word.into()));
            }
        }
        // Where none fits, it is the rest of the object that has to change.
        if fitting.is_empty() { known } else { fitting }
    }

    pub(super) fn default(&self) -> Option<Json> {
        match self.view.written() {
            Some(schema) => schema.get("default").map(to_json),
            None => Probe::new(self).default(),
        }
    }

    /// Whether an update is refused if it changes this value, or any field of it.
    pub(super) fn is_immutable(&self) -> bool {
        if self.object.built_in.is_none() {
            let mut above = Self::root(self.setting, self.object);
            return self.steps.iter().any(|step| {
                above = above.then(*step);
                above.view.written().is_some_and(forbids_change)
            });
        }
        let fields = self.fields();
        let refuses = |name| self.then(Step::Key(name)).refuses_change();
        (!fields.is_empty() || self.refuses_change())
            && fields.iter().all(|(name, _)| refuses(name))
    }

    fn refuses_change(&self) -> bool {
        let mut values = self.choices();
        values.extend([false, true].map(|is_second| sample(self.view, is_second, SAMPLE_DEPTH)));
        let path = self.path();
        let is_refusal = |finding: &Finding| {
            let place = finding.path.as_deref().unwrap_or_default();
            finding.rule.name == FIELD_IMMUTABLE.name
                && finding.is_error()
                && (place.starts_with(&path) || path.starts_with(place))
        };
        let probe = Probe::new(self);
        // What may only grow, or only be switched on, is not fixed.
        [(0, 1), (1, 0)].into_iter().all(|(old, new)| {
            let findings = probe.findings_on_change(values[old].clone(), values[new].clone());
            findings.iter().any(is_refusal)
        })
    }
}

fn forbids_change(schema: Node<'_>) -> bool {
    schema.list("x-kubernetes-validations").any(|validation| {
        let rule = validation.text("rule").replace(char::is_whitespace, "");
        rule == "self==oldSelf" || rule == "oldSelf==self"
    })
}

/// Whether the schema of a map says that it needs this field.
pub(super) fn requires(map: &Spot<'_>, name: &str, field: SchemaView<'_>) -> bool {
    match (map.view.written(), field.built_in_field()) {
        (Some(schema), _) => schema.words("required").any(|word| word == name),
        (None, field) => field.is_some_and(|it| map.setting.target.is_in(it.required)),
    }
}

/// Such as `list of Container`.
pub(super) fn type_in_words(view: SchemaView<'_>) -> String {
    let word = match view.ty() {
        Type::List(_) => return format!("list of {}", type_in_words(view.items())),
        Type::Map(_) if let Some(values) = view.values() => {
            return format!("map of {}", type_in_words(values));
        }
        Type::Bool => "boolean",
        Type::Int32 | Type::Int64 => "integer",
        Type::Float => "number",
        Type::Str => "string",
        Type::Bytes => "base64",
        Type::IntOrString => "integer or string",
        Type::Quantity => "quantity",
        Type::Time | Type::MicroTime => "time",
        Type::Any => "any value",
        other => other
            .innermost_struct()
            .map_or("object", |schema| schema.name),
    };
    word.to_owned()
}
