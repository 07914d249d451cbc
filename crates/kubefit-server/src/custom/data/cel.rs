//! Runs the rules in `x-kubernetes-validations` on a value that is being created or updated.

use kubefit_api::gates;
use kubefit_cel::{Failure, Inputs, Program, Server, Value};
use kubefit_model::{Object, Place, quoted, rule};
use kubefit_yaml::{Node, Origin, Value as Held};

use super::pairing::Pairing;
use super::{Check, Faulty, Role, members, transition};
use crate::custom::expression::{EXPRESSION_NOT_CHECKED, message_from, scalar};
use crate::inspection::Cursor;
use crate::schema::crd::{JsonType, ListType, Schema};
use crate::schema::rules::{CompiledRule, path_keys};
use crate::vocabulary::change::Change;

rule! {
    /// A custom resource breaks a rule in its CRD's `x-kubernetes-validations`.
    ///
    /// A rule that fails to evaluate, as when it reads a field that is not set, refuses the object too. Rules that
    /// compare with `oldSelf` run on updates, and a change that one forbids is `field-immutable`.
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
    symptom {
        messages: &[
            r#"{path}: Invalid value: "object""#,
            r#"{path}: Invalid value: "array""#,
            r#"{path}: Invalid value: "string""#,
            r#"{path}: Invalid value: "integer""#,
            r#"{path}: Invalid value: "boolean""#,
            "{path}: Invalid value … failed rule",
            "{path}: Invalid value … evaluating rule",
        ],
        cause: "{field} breaks a rule of its CRD{detail}",
        remedy: "change it as the rule asks; the rules are under `x-kubernetes-validations` in the CRD",
        perhaps: "the CRD in the cluster has the rule, which may compare with the old object: give both as \
            `installed`",
    }
}

/// The server's limit for all the rules on one object.
const MOST_COST: u64 = 10_000_000;

struct Runner<'f, 'a> {
    check: Check<'a>,
    pairing: &'f Pairing<'a>,
    faulty: &'f Faulty<'a>,
    budget: u64,
}

/// What [`Runner::visit`] learns of a value.
struct Visited {
    /// The value as CEL sees it, if that was wanted.
    value: Value,
    /// It has an error, or a value inside it has.
    is_faulty: bool,
    /// It has a field that may be newer than the schema, or a value inside it has.
    has_new_field: bool,
}

pub(super) fn check<'a>(
    check: Check<'a>,
    top: Node<'a>,
    pairing: &Pairing<'a>,
    faulty: &Faulty<'a>,
) {
    let target = check.inspection.target;
    if check.schema.leads_to_rules
        && target.has_gate(&gates::CUSTOM_RESOURCE_VALIDATION_EXPRESSIONS)
    {
        let mut runner = Runner {
            check,
            pairing,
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

fn convert_whole(crd: &Object, node: Node<'_>, schema: Option<&Schema>) -> Value {
    let values = members(node)
        .map(|(name, member)| convert_whole(crd, member, schema.and_then(|it| it.member(name))));
    convert(crd, node, schema, values.collect())
}

impl<'a> Runner<'_, 'a> {
    /// Runs the rules at and below a value.
    fn visit(&mut self, node: Node<'a>, schema: Option<&'a Schema>, is_wanted: bool) -> Visited {
        let with_rules = schema.filter(|schema| schema.rules.is_some() && !node.is_null());
        let is_wanted = is_wanted || with_rules.is_some();
        let (mut values, mut is_faulty) = (Vec::new(), self.faulty.contains(node));
        let mut has_new_field = self.faulty.slips.may_have_new_field(node);
        for (name, member) in members(node) {
            let own = schema.and_then(|schema| schema.member(name));
            if is_wanted || own.is_some_and(|own| own.leads_to_rules) {
                let visited = self.visit(member, own, is_wanted);
                is_faulty |= visited.is_faulty;
                has_new_field |= visited.has_new_field;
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
                (self.check)
                    .allowing_for_newer_crd(has_new_field, || self.run(rule, node, schema, &value));
            }
        }
        Visited {
            value,
            is_faulty,
            has_new_field,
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

    /// Each value of `oldSelf` with which the server runs a rule. It skips a rule that needs one and has none.
    fn old_values(&self, rule: &CompiledRule, node: Node<'a>, schema: &Schema) -> Vec<Value> {
        let absent = Value::Optional(None);
        if !rule.is_transition {
            return vec![absent];
        }
        let target = self.check.inspection.target;
        let runs_without =
            rule.has_optional_old_self && target.has_gate(&gates::CRD_VALIDATION_RATCHETING);
        let is_default = matches!(self.check.role, Role::Default { .. });
        // A default must be valid in a new object, and also as a successor of itself.
        let earlier = if is_default {
            Some(node)
        } else {
            self.earlier(node)
        };
        let present = earlier.map(|earlier| {
            let value = convert_whole(self.check.crd, earlier, Some(schema));
            if rule.has_optional_old_self {
                Value::optional(Some(value))
            } else {
                value
            }
        });
        let absent = (runs_without && (is_default || present.is_none())).then_some(absent);
        absent.into_iter().chain(present).collect()
    }

    fn earlier(&self, node: Node<'a>) -> Option<Node<'a>> {
        self.pairing.earlier(node).filter(|old| !old.is_null())
    }

    fn run(&mut self, rule: &CompiledRule, node: Node<'a>, schema: &Schema, value: &Value) {
        // That the budget has run out is said once.
        if self.budget == 0 {
            return;
        }
        let source = self.check.crd.node(rule.node);
        let program = match &rule.condition {
            Ok(program) => program,
            Err(reason) => return self.report_unchecked(source, node, reason),
        };
        for old in self.old_values(rule, node, schema) {
            let failure = match self.evaluate(program, value, &old) {
                Ok(Value::Bool(true)) => continue,
                // Ratcheting overlooks a rule that is false, but not one that fails to evaluate.
                Ok(_) if !rule.is_transition && self.is_ratcheted(node) => continue,
                result => result.err(),
            };
            let own_words = (rule.message.as_ref())
                .and_then(|message| message_from(self.evaluate(message, value, &old)))
                .or_else(|| Some(source.text("message").trim().to_owned()))
                .filter(|words| !words.is_empty());
            return match failure {
                None => self.report_false(rule, node, own_words),
                Some(Failure::Error(fault)) => self.report_error(source, node, &fault, own_words),
                Some(Failure::Undecidable(reason)) => self.report_unchecked(source, node, reason),
            };
        }
    }

    /// A value inside a list without keys has no earlier state, and counts as unchanged if the list is.
    fn is_ratcheted(&self, node: Node<'a>) -> bool {
        let mut way_up = std::iter::successors(Some(node), |node| node.parent());
        way_up.any(|node| self.pairing.is_ratcheted(node))
    }

    #[cold]
    fn report_false(&self, rule: &CompiledRule, node: Node<'a>, own_words: Option<String>) {
        let check = self.check;
        let source = check.crd.node(rule.node);
        let keys = path_keys(source.text("fieldPath").trim()).unwrap_or_default();
        if let Some((earlier, old)) = self.earlier(node).zip(check.old)
            && rule.is_transition
        {
            let whole = Change {
                new: Cursor::new(check.inspection, node),
                old: Cursor::new(old.inspection, earlier),
            };
            let named = keys.iter().fold(whole, |change, key| change.get(key));
            let expression = expression_of(source);
            let mut culprits = [named, whole].into_iter();
            if let Some(change) = culprits.find_map(|it| transition::culprit(it, &expression)) {
                return transition::report(change, &expression, own_words, self.place_of(source));
            }
        }
        let field = (keys.iter()).try_fold(node, |node, key| node.get(key).ok_or(node));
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
        (check.cursor(field).report(&CEL_RULE_FAILED, message))
            .help(format!(
                "change it so that {} holds",
                quoted(&expression_of(source))
            ))
            .related(self.place_of(source), "the rule");
    }

    #[cold]
    fn report_error(&self, rule: Node<'a>, node: Node<'a>, fault: &str, own_words: Option<String>) {
        let message = format!(
            "a rule on {} cannot be evaluated, so the object is refused: {fault}",
            self.check.subject(node)
        );
        let advice = || format!("give {} what it reads", quoted(&expression_of(rule)));
        (self.check.cursor(node).report(&CEL_RULE_FAILED, message))
            .help(own_words.unwrap_or_else(advice))
            .related(self.place_of(rule), "the rule");
    }

    #[cold]
    fn report_unchecked(&self, rule: Node<'a>, node: Node<'a>, reason: &str) {
        let message = format!(
            "a rule on {} was not checked, because {reason}",
            self.check.subject(node)
        );
        (self
            .check
            .cursor(node)
            .report(&EXPRESSION_NOT_CHECKED, message))
        .help("try the object with `kubectl apply --dry-run=server`")
        .related(self.place_of(rule), "the rule");
    }

    fn place_of(&self, rule: Node<'a>) -> Place {
        self.check.crd.place_of(rule.get("rule").unwrap_or(rule))
    }
}

/// A rule's expression, on one line.
fn expression_of(rule: Node<'_>) -> String {
    let words: Vec<_> = rule.text("rule").split_whitespace().collect();
    words.join(" ")
}
