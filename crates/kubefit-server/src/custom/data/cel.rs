//! Runs the rules in `x-kubernetes-validations` on a value that is being created.

use kubefit_api::gates;
use kubefit_cel::{Failure, Inputs, Program, Server, Value};
use kubefit_model::{quoted, rule};
use kubefit_yaml::{Node, Value as Written};

use super::{Check, Datum, Role};
use crate::custom::expression::{EXPRESSION_NOT_CHECKED, message_from, scalar};
use crate::schema::crd::{JsonType, ListType, Schema};
use crate::schema::rules::{CompiledRule, path_keys};

rule! {
    /// A custom resource breaks a rule in its CRD's `x-kubernetes-validations`.
    ///
    /// A rule that fails to evaluate, as when it reads a field that is not set, refuses the object too. Rules that
    /// compare with `oldSelf` apply only to updates, and are not run.
    ///
    /// ```yaml bad
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions:
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
    ///         properties: {least: {type: integer}, most: {type: integer}},
    ///         x-kubernetes-validations: [{rule: "self.least <= self.most"}]}}}
    /// ---
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: sample}
    /// least: 3
    /// most: 2
    /// ```
    pub(in crate::custom) CEL_RULE_FAILED = "cel-rule-failed", Error
}

/// The server's limit for all the rules on one object.
const MOST_COST: u64 = 10_000_000;

struct Runner<'d, 'a> {
    check: Check<'a>,
    top: &'d Datum<'a>,
    budget: u64,
}

pub(super) fn check<'a>(check: Check<'a>, datum: &Datum<'a>) {
    if datum.schema.is_some_and(|schema| schema.leads_to_rules)
        && check
            .inspection
            .target
            .has_gate(&gates::CUSTOM_RESOURCE_VALIDATION_EXPRESSIONS)
    {
        Runner {
            check,
            top: datum,
            budget: MOST_COST,
        }
        .visit(datum, false);
    }
}

impl<'a> Runner<'_, 'a> {
    /// Runs the rules at and below a value. Gives the value as CEL sees it, if that is wanted.
    fn visit(&mut self, datum: &Datum<'a>, is_wanted: bool) -> Value {
        let with_rules = datum
            .schema
            .filter(|schema| schema.rules.is_some() && !datum.node.is_null());
        let is_wanted = is_wanted || with_rules.is_some();
        let mut members = Vec::new();
        for child in &datum.children {
            if is_wanted {
                members.push(self.visit(child, true));
            } else if child.schema.is_some_and(|schema| schema.leads_to_rules) {
                self.visit(child, false);
            }
            datum.is_faulty.set(datum.is_faulty() || child.is_faulty());
        }
        let value = if is_wanted {
            self.value(datum, members)
        } else {
            Value::Null
        };
        // A rule on a value that has an error would mostly echo it.
        if let Some(schema) = with_rules.filter(|_| !datum.is_faulty()) {
            for rule in schema.compiled_rules(self.check.crd, self.check.is_root(schema, self.top))
            {
                self.run(rule, datum, &value);
            }
        }
        value
    }

    fn value(&self, datum: &Datum<'a>, members: Vec<Value>) -> Value {
        let crd = self.check.crd;
        match (datum.value(), datum.schema) {
            (Written::Map, schema) => {
                let has_fields = schema.is_some_and(|schema| !schema.properties.is_empty());
                let entries = datum
                    .children
                    .iter()
                    .zip(members)
                    .filter(|(child, _)| !has_fields || !child.node.is_null());
                let entries = entries
                    .map(|(child, value)| (child.name.into(), value))
                    .collect();
                let is_unnamed = datum.name == "metadata" && datum.get("generateName").is_some();
                Value::partial_map(entries, if is_unnamed { &["name"] } else { &[] })
            }
            (
                Written::List,
                Some(Schema {
                    list_type: ListType::Set,
                    ..
                }),
            ) => Value::keyed_list(members, Vec::new()),
            (
                Written::List,
                Some(Schema {
                    list_type: ListType::Map(keys),
                    ..
                }),
            ) => Value::keyed_list(
                members,
                crd.node(*keys)
                    .items()
                    .map(|key| scalar(key.value()))
                    .collect(),
            ),
            (Written::List, _) => Value::list(members),
            (
                Written::Int(number),
                Some(Schema {
                    ty: JsonType::Number,
                    ..
                }),
            ) => Value::Double(number as f64),
            (
                Written::Str(text),
                Some(
                    schema @ Schema {
                        ty: JsonType::String,
                        ..
                    },
                ),
            ) if !schema.constraints.is_empty() => {
                let format = crd
                    .node(schema.node)
                    .get("format")
                    .and_then(Node::as_str)
                    .unwrap_or_default();
                Value::from_formatted(text, format).unwrap_or(Value::Unknown(
                    "a value is not in the usual form of its format",
                ))
            }
            (written, _) => scalar(written),
        }
    }

    fn evaluate(&mut self, program: &Program, own: &Value, old: &Value) -> Result<Value, Failure> {
        let target = self.check.inspection.target;
        let variable = |name: &str| match name {
            "self" => Some(Ok(own.clone())),
            "oldSelf" => Some(Ok(old.clone())),
            _ => None,
        };
        let inputs = Inputs {
            variable: &variable,
            server: Server(&|releases| target.is_in(releases)),
        };
        program.evaluate(inputs, &mut self.budget)
    }

    fn run(&mut self, rule: &CompiledRule, datum: &Datum<'a>, value: &Value) {
        let target = self.check.inspection.target;
        let is_optional =
            rule.has_optional_old_self && target.has_gate(&gates::CRD_VALIDATION_RATCHETING);
        let on_creation = (is_optional || !rule.is_transition).then_some(Value::Optional(None));
        // A default must also be a valid successor of itself.
        let on_update = (rule.is_transition && matches!(self.check.role, Role::Default { .. }))
            .then(|| {
                if rule.has_optional_old_self {
                    Value::optional(Some(value.clone()))
                } else {
                    value.clone()
                }
            });
        // That the budget has run out is said once.
        if self.budget == 0 {
            return;
        }
        for old in on_creation.into_iter().chain(on_update) {
            let result = rule
                .condition
                .as_ref()
                .map(|program| self.evaluate(program, value, &old));
            if !matches!(result, Ok(Ok(Value::Bool(true)))) {
                let own_words = rule
                    .message
                    .as_ref()
                    .and_then(|message| message_from(self.evaluate(message, value, &old)));
                return self.report(self.check.crd.node(rule.node), datum, result, own_words);
            }
        }
    }

    #[cold]
    fn report(
        &self,
        rule: Node<'a>,
        datum: &Datum<'a>,
        result: Result<Result<Value, Failure>, &String>,
        own_words: Option<String>,
    ) {
        let check = self.check;
        let text = |key| {
            rule.get(key)
                .and_then(Node::as_str)
                .map(str::trim)
                .filter(|text| !text.is_empty())
        };
        let source = quoted(
            &text("rule")
                .unwrap_or_default()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        );
        let own_words = own_words.or_else(|| text("message").map(str::to_owned));
        let unchecked = |reason: &str| {
            let message = format!(
                "a rule on {} was not checked, because {reason}",
                check.subject(datum)
            );
            (
                &EXPRESSION_NOT_CHECKED,
                datum,
                message,
                "try the object with `kubectl apply --dry-run=server`".to_owned(),
            )
        };
        let (kind, place, message, help) = match result {
            Err(reason) => unchecked(reason),
            Ok(Err(Failure::Undecidable(reason))) => unchecked(reason),
            Ok(Err(Failure::Error(fault))) => {
                let message = format!(
                    "a rule on {} cannot be evaluated, so the object is refused: {fault}",
                    check.subject(datum)
                );
                (
                    &CEL_RULE_FAILED,
                    datum,
                    message,
                    own_words.unwrap_or_else(|| format!("give {source} what it reads")),
                )
            }
            Ok(Ok(_)) => {
                let keys = text("fieldPath").and_then(path_keys).unwrap_or_default();
                let field = keys
                    .iter()
                    .try_fold(datum, |datum, key| datum.get(key).ok_or(datum));
                let (Ok(field) | Err(field)) = field;
                let field = if field.is_default { datum } else { field };
                let reason = own_words
                    .map(|words| format!(": {words}"))
                    .unwrap_or_default();
                let message = format!("{} breaks a rule of its CRD{reason}", check.subject(field));
                (
                    &CEL_RULE_FAILED,
                    field,
                    message,
                    format!("change it so that {source} holds"),
                )
            }
        };
        let cause = check.crd.place_of(rule.get("rule").unwrap_or(rule));
        check
            .cursor(place)
            .report(kind, message)
            .help(help)
            .related(cause, "the rule");
    }
}
