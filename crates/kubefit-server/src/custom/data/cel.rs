//! Runs the rules in `x-kubernetes-validations` on a value that is being created.

use kubefit_api::gates;
use kubefit_cel::{Failure, Inputs, Program, Server, Value};
use kubefit_model::{Object, quoted, rule};
use kubefit_yaml::{Node, Origin, Value as Held};

use super::{Check, Faulty, Role, members};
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

struct Runner<'f, 'a> {
    check: Check<'a>,
    faulty: &'f Faulty<'a>,
    budget: u64,
}

/// What [`Runner::visit`] learns of a value.
struct Visited {
    /// The value as CEL sees it, if that was wanted.
    value: Value,
    /// It has an error, or a value inside it has.
    is_faulty: bool,
}

pub(super) fn check<'a>(check: Check<'a>, top: Node<'a>, faulty: &Faulty<'a>) {
    let target = check.inspection.target;
    if check.schema.leads_to_rules
        && target.has_gate(&gates::CUSTOM_RESOURCE_VALIDATION_EXPRESSIONS)
    {
        let mut runner = Runner {
            check,
            faulty,
            budget: MOST_COST,
        };
        runner.visit(top, Some(check.schema), false);
    }
}

/// A value as CEL sees it, given its members in that form.
fn convert(crd: &Object, node: Node<'_>, schema: Option<&Schema>, members: Vec<Value>) -> Value {
    match (node.value(), schema) {
        (Held::Map, _) => {
            let has_fields = schema.is_some_and(Schema::has_fields);
            let entries = (node.entries().zip(members))
                .filter(|(entry, _)| !has_fields || !entry.value.is_null())
                .map(|(entry, value)| (entry.name.into(), value));
            let is_unnamed = node.get("generateName").is_some()
                && node.holder().is_some_and(|entry| entry.name == "metadata");
            Value::partial_map(entries.collect(), if is_unnamed { &["name"] } else { &[] })
        }
        (Held::List, _) => match schema.map(|schema| schema.list_type) {
            Some(ListType::Set) => Value::keyed_list(members, Vec::new()),
            Some(ListType::Map(keys)) => {
                let keys = crd.node(keys).items().map(|key| scalar(key.value()));
                Value::keyed_list(members, keys.collect())
            }
            Some(ListType::Atomic) | None => Value::list(members),
        },
        (Held::Int(number), Some(schema)) if schema.ty == JsonType::Number => {
            Value::Double(number as f64)
        }
        (Held::Str(text), Some(schema))
            if schema.ty == JsonType::String && !schema.constraints.is_empty() =>
        {
            Value::from_formatted(text, crd.node(schema.node).text("format")).unwrap_or(
                Value::Unknown("a value is not in the usual form of its format"),
            )
        }
        (held, _) => scalar(held),
    }
}

impl<'a> Runner<'_, 'a> {
    /// Runs the rules at and below a value.
    fn visit(&mut self, node: Node<'a>, schema: Option<&'a Schema>, is_wanted: bool) -> Visited {
        let with_rules = schema.filter(|schema| schema.rules.is_some() && !node.is_null());
        let is_wanted = is_wanted || with_rules.is_some();
        let (mut values, mut is_faulty) = (Vec::new(), self.faulty.contains(node));
        for (name, member) in members(node) {
            let own = schema.and_then(|schema| schema.member(name));
            if is_wanted || own.is_some_and(|own| own.leads_to_rules) {
                let visited = self.visit(member, own, is_wanted);
                is_faulty |= visited.is_faulty;
                values.push(visited.value);
            }
        }
        let value = if is_wanted {
            convert(self.check.crd, node, schema, values)
        } else {
            Value::Null
        };
        // A rule on a value that has an error would mostly echo it.
        if let Some(schema) = with_rules.filter(|_| !is_faulty) {
            let is_root = self.check.is_whole_object() && std::ptr::eq(schema, self.check.schema);
            for rule in schema.compiled_rules(self.check.crd, is_root) {
                self.run(rule, node, &value);
            }
        }
        Visited { value, is_faulty }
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

    fn run(&mut self, rule: &CompiledRule, node: Node<'a>, value: &Value) {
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
                return self.report(self.check.crd.node(rule.node), node, result, own_words);
            }
        }
    }

    #[cold]
    fn report(
        &self,
        rule: Node<'a>,
        node: Node<'a>,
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
                check.subject(node)
            );
            (
                &EXPRESSION_NOT_CHECKED,
                node,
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
                    check.subject(node)
                );
                (
                    &CEL_RULE_FAILED,
                    node,
                    message,
                    own_words.unwrap_or_else(|| format!("give {source} what it reads")),
                )
            }
            Ok(Ok(_)) => {
                let keys = text("fieldPath").and_then(path_keys).unwrap_or_default();
                let field = keys
                    .iter()
                    .try_fold(node, |node, key| node.get(key).ok_or(node));
                let (Ok(field) | Err(field)) = field;
                let field = if field.origin() == Origin::Default {
                    node
                } else {
                    field
                };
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
