//! Words the constraints that a value breaks.

use kubefit_model::{Rule, alternatives, quoted, rule};
use kubefit_yaml::{Node, Origin, Value};

use super::constraints::{Fault, Problem, size};

use super::{Check, Slips};
use crate::custom::expression::EXPRESSION_NOT_CHECKED;
use crate::decode::{FIELD_UNKNOWN, VALUE_NULL, report_mismatch};
use crate::schema::crd::{Constraint, Counted, Schema};
use crate::vocabulary::checks::{
    FIELD_CONFLICT, FIELD_REQUIRED, VALUE_DUPLICATE, VALUE_OUT_OF_RANGE, VALUE_UNSUPPORTED,
};
use crate::vocabulary::format::VALUE_INVALID;

rule! {
    /// A value in a custom resource goes against `oneOf`, `anyOf` or `not` in its schema.
    ///
    /// It must fit exactly one of the schemas under `oneOf`, at least one of those under `anyOf`, and not the one under
    /// `not`. Where the alternatives only name fields, the finding is `field-required` or `field-conflict`.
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
    ///     - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {
    ///         address: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}}}}}
    /// ---
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: sample}
    /// address: localhost
    /// ```
    pub(in crate::custom) ALTERNATIVES_NOT_MET = "alternatives-not-met", Error
    symptom {
        messages: &[
            "{path}: Invalid value … must validate one and only one schema (oneOf)",
            "{path}: Invalid value … must validate at least one schema (anyOf)",
            "{path}: Invalid value … must not validate the schema (not)",
        ],
        cause: "a value fits none of its schema's alternatives, or more than one{detail}",
        remedy: "write it in exactly one of the forms that the CRD lists",
    }
}

/// A message lists no more alternatives than this.
const MOST_LISTED: usize = 4;

struct Wording {
    rule: &'static Rule,
    message: String,
    help: String,
}

pub(super) fn report<'a>(check: Check<'a>, faults: &[Fault<'a>], slips: &Slips) {
    for fault in faults.iter().take_while(|_| !check.inspection.is_full()) {
        let node = fault.node;
        let is_echo = match fault.problem {
            Problem::Missing(name) => slips.lost_from(node).any(|lost| lost == name),
            // A field that is misspelt or misplaced is missing from the count, or from the alternative that was meant.
            _ => slips.is_refused(node) || slips.lost_from(node).next().is_some(),
        };
        if !is_echo {
            let may_be_new = slips.may_have_new_field(node) || check.may_be_new_version(fault);
            check.allowing_for_newer_crd(may_be_new, || report_one(check, fault));
        }
    }
}

fn report_one<'a>(check: Check<'a>, fault: &Fault<'a>) {
    if report_as_for_built_in(check, fault) {
        return;
    }
    let Wording {
        rule,
        message,
        help,
    } = word(check, fault);
    let place = check.cursor(fault.node);
    let place = if let Problem::Missing(name) = fault.problem {
        place.get(name)
    } else {
        place
    };
    let mut finding = place.report(rule, message);
    finding.help(help);
    match fault.problem {
        Problem::Repeats(first) => finding.related(check.cursor(first).place(), "first used here"),
        _ if check.may_be_stale() => {
            finding.related(check.crd.place_of(fault.cause), "the schema says so here")
        }
        _ => finding.related(check.crd.place_of(fault.cause), "the CRD says so here"),
    };
}

/// Wrong types and wrong choices get the advice and the repairs that they get in built-in kinds.
fn report_as_for_built_in<'a>(check: Check<'a>, fault: &Fault<'a>) -> bool {
    let node = fault.node;
    match (&fault.problem, node.value()) {
        (_, Value::Null) => return false,
        _ if node.origin() != Origin::Written => return false,
        (Problem::WrongType(schema), _) => report_mismatch(
            check.inspection,
            node.written().unwrap_or(node),
            schema.outline(),
        ),
        (Problem::Broken(Constraint::Enum), Value::Str(_))
            if fault.cause.items().all(|it| it.as_str().is_some()) =>
        {
            check.cursor(node).one_of(
                &fault
                    .cause
                    .items()
                    .filter_map(Node::as_str)
                    .collect::<Vec<_>>(),
            );
        }
        _ => return false,
    }
    true
}

fn word<'a>(check: Check<'a>, fault: &Fault<'a>) -> Wording {
    let (node, subject) = (fault.node, check.subject(fault.node));
    let (rule, message, help) = match &fault.problem {
        Problem::Missing(name) => (
            &FIELD_REQUIRED,
            format!("{} is required", quoted(name)),
            format!("add {}", quoted(name)),
        ),
        Problem::WrongType(_) if node.is_null() && node.written().is_some_and(Node::is_map) => (
            &VALUE_NULL,
            format!(
                "{subject} becomes null when server-side apply removes all that it held, and needs a value"
            ),
            "remove it from the manifest, or leave something in it".into(),
        ),
        Problem::WrongType(_) | Problem::Broken(_) if node.is_null() => (
            &VALUE_NULL,
            format!("{subject} has no value, and needs one"),
            "give it a value, or remove it".into(),
        ),
        Problem::WrongType(_) => {
            let wanted = quoted(
                fault
                    .cause
                    .get("type")
                    .and_then(Node::as_str)
                    .unwrap_or("int-or-string"),
            );
            (
                &VALUE_INVALID,
                format!("{subject} is not of type {wanted}"),
                "give it a value of that type".into(),
            )
        }
        Problem::Unwanted => (
            &FIELD_UNKNOWN,
            format!(
                "the schema allows no field {} here",
                quoted(check.cursor(node).name())
            ),
            "remove it".into(),
        ),
        Problem::Broken(constraint) => return broken(node, &subject, fault.cause, constraint),
        Problem::Repeats(_) => {
            let keys = fault.cause.items().filter_map(Node::as_str);
            let parts: Vec<_> = keys
                .filter_map(|key| Some(format!("{} {}", quoted(key), shown(node.get(key)?))))
                .collect();
            let what = if parts.is_empty() {
                shown(node)
            } else {
                parts.join(" with ")
            };
            let message = format!(
                "{what} is used twice in {}, and must be unique",
                quoted(check.cursor(node).name())
            );
            (
                &VALUE_DUPLICATE,
                message,
                "change or remove one of the two".into(),
            )
        }
        Problem::FitsNone(branches) => return fits_none(check, &subject, node, branches),
        Problem::FitsSeveral(schemas) => {
            let field = |schema: &&Schema| {
                check
                    .crd
                    .node(schema.node)
                    .words("required")
                    .next()
                    .map(quoted)
            };
            match schemas
                .iter()
                .map(field)
                .collect::<Option<Vec<_>>>()
                .filter(|fields| fields[0] != fields[1])
            {
                Some(fields) => (
                    &FIELD_CONFLICT,
                    format!("{} cannot be set together", fields.join(" and ")),
                    "keep one of them".into(),
                ),
                None => (
                    &ALTERNATIVES_NOT_MET,
                    format!(
                        "{subject} fits {} of the forms under `oneOf`, and must fit exactly one",
                        schemas.len()
                    ),
                    "keep the fields of one form".into(),
                ),
            }
        }
        Problem::Undecided(reason) => (
            &EXPRESSION_NOT_CHECKED,
            format!("{subject} was not fully checked, because {reason}"),
            "try the object with `kubectl apply --dry-run=server`".into(),
        ),
    };
    Wording {
        rule,
        message,
        help,
    }
}

fn shown(node: Node<'_>) -> String {
    match node.value() {
        Value::Str("") => "empty".to_owned(),
        Value::Str(text) => quoted(text),
        Value::List | Value::Map => "this value".to_owned(),
        _ if !node.raw().is_empty() => quoted(node.raw()),
        // A default, or a value that only the cluster has, is not in the text.
        Value::Int(number) => format!("`{number}`"),
        Value::Float(number) => format!("`{number}`"),
        Value::Bool(flag) => format!("`{flag}`"),
        Value::Null => "`null`".to_owned(),
    }
}

fn broken(node: Node<'_>, subject: &str, cause: Node<'_>, constraint: &Constraint) -> Wording {
    let written = cause.as_str().unwrap_or(cause.raw());
    let refusal = format!("{subject} cannot be {}", shown(node));
    let (rule, message, help) = match *constraint {
        Constraint::Enum => {
            let choices = alternatives(
                cause
                    .items()
                    .map(|choice| choice.as_str().unwrap_or(choice.raw())),
            );
            (&VALUE_UNSUPPORTED, refusal, format!("use {choices}"))
        }
        Constraint::Pattern(_) => (
            &VALUE_INVALID,
            format!("{refusal}: it does not match its pattern"),
            format!("make it match {}", quoted(written)),
        ),
        Constraint::Format(format) => {
            let message = format!("{refusal}: it does not have the format {}", quoted(written));
            (
                &VALUE_INVALID,
                message,
                format!("write it like `{}`", format.example),
            )
        }
        Constraint::Int32 => (
            &VALUE_OUT_OF_RANGE,
            refusal,
            format!("stay within ±{}", i32::MAX),
        ),
        Constraint::Bound {
            is_most,
            is_exclusive,
            ..
        } => {
            let relation = [["of at least", "above"], ["of at most", "below"]]
                [usize::from(is_most)][usize::from(is_exclusive)];
            (
                &VALUE_OUT_OF_RANGE,
                refusal,
                format!("use a number {relation} {written}"),
            )
        }
        Constraint::MultipleOf(factor) if factor < 1.0 && node.as_int().is_some() => (
            &VALUE_INVALID,
            refusal,
            "the server refuses every whole number where `multipleOf` is below 1".into(),
        ),
        Constraint::MultipleOf(_) => (
            &VALUE_INVALID,
            refusal,
            format!("use a multiple of {written}"),
        ),
        Constraint::Size {
            counted,
            limit,
            is_most,
        } => {
            let size = size(node, counted).unwrap_or_default();
            let unit = match counted {
                Counted::Characters => "character",
                Counted::Items => "item",
                Counted::Entries => "field",
            };
            let count = |count| format!("{count} {unit}{}", if count == 1 { "" } else { "s" });
            let (bound, verb) = if is_most {
                ("the limit is", "remove")
            } else {
                ("needs at least", "add")
            };
            let message = format!(
                "{subject} has {}, and {bound} {limit}",
                count(size.unsigned_abs())
            );
            (
                &VALUE_OUT_OF_RANGE,
                message,
                format!("{verb} {}", count(size.abs_diff(limit))),
            )
        }
        Constraint::Required | Constraint::Combined(..) | Constraint::Foreign => {
            let fields: Vec<_> = cause.words("required").map(quoted).collect();
            if fields.is_empty() || cause.entries().len() > 1 {
                (
                    &ALTERNATIVES_NOT_MET,
                    format!("{refusal}: the schema rules that out with `not`"),
                    "change it".into(),
                )
            } else {
                (
                    &FIELD_CONFLICT,
                    format!("{subject} cannot have {}", fields.join(" together with ")),
                    "remove a field".into(),
                )
            }
        }
    };
    Wording {
        rule,
        message,
        help,
    }
}

fn fits_none<'a>(
    check: Check<'a>,
    subject: &str,
    node: Node<'a>,
    branches: &[Vec<Fault<'a>>],
) -> Wording {
    let lacking = |faults: &Vec<Fault<'a>>| match faults[..] {
        [
            Fault {
                node: own,
                problem: Problem::Missing(name),
                ..
            },
        ] if own.id() == node.id() => Some(name),
        _ => None,
    };
    if let Some(names) = branches.iter().map(lacking).collect::<Option<Vec<_>>>() {
        let message = format!("{subject} needs {}", alternatives(names));
        return Wording {
            rule: &FIELD_REQUIRED,
            message,
            help: "add one of them".into(),
        };
    }
    let firsts = branches
        .iter()
        .take(MOST_LISTED)
        .filter_map(|faults| faults.first());
    let remedies: Vec<_> = firsts
        .map(|fault| match (word(check, fault), &fault.problem) {
            (wording, Problem::FitsNone(_) | Problem::FitsSeveral(_)) => wording.message,
            (wording, _) if fault.node.id() == node.id() => wording.help,
            (wording, _) => format!("for {}, {}", check.subject(fault.node), wording.help),
        })
        .collect();
    let message = format!("{subject} fits none of the forms that its schema allows");
    Wording {
        rule: &ALTERNATIVES_NOT_MET,
        message,
        help: remedies.join("; or "),
    }
}
