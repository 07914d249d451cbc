//! Whether the rules in `x-kubernetes-validations` are well formed, compile, and stay within the limits on cost.

use kubefit_api::gates;
use kubefit_cel::Type;

use super::place_of;
use crate::custom::expression::{CEL_INVALID, CEL_TOO_COSTLY, Setting, estimate, excess};
use crate::inspection::Cursor;
use crate::schema::crd::{Counted, JsonType, ListType, Schema};
use crate::schema::rules::variables;
use crate::schema::shape::{Outline, Outliner, REQUEST_BYTES};

const MOST_COST: u64 = 10_000_000;
const MOST_TOTAL_COST: u64 = 100_000_000;
const ADD_BOUNDS: &str =
    "give the lists, maps and strings that it reads `maxItems`, `maxProperties` and `maxLength`";

/// What holds for a schema because of those above it.
#[derive(Clone, Copy)]
struct Above<'a> {
    /// How often the value can occur in one object, or else the list or map that lacks a bound.
    occurrences: Result<u64, Cursor<'a>>,
    /// The outermost collection whose members the server cannot pair with their earlier states.
    unpaired: Option<Cursor<'a>>,
}

#[derive(Default)]
struct Walk<'a> {
    /// The estimate for each expression.
    costs: Vec<(u64, Cursor<'a>)>,
}

pub(super) fn check(root: Cursor<'_>, schema: &Schema) {
    if !schema.leads_to_rules
        || !root
            .target()
            .has_gate(&gates::CUSTOM_RESOURCE_VALIDATION_EXPRESSIONS)
    {
        return;
    }
    let mut walk = Walk::default();
    walk.schema(
        root,
        schema,
        Above {
            occurrences: Ok(1),
            unpaired: None,
        },
        true,
    );
    let total = walk
        .costs
        .iter()
        .fold(0, |total: u64, (cost, _)| total.saturating_add(*cost));
    // A rule that is too costly by itself is the cause, and is reported.
    let costliest = walk
        .costs
        .iter()
        .max_by_key(|(cost, _)| *cost)
        .filter(|(cost, _)| *cost <= MOST_COST);
    if let Some((_, costliest)) = costliest.filter(|_| total > MOST_TOTAL_COST) {
        let message = format!(
            "the estimated cost of all rules in the schema is {}",
            excess(total, MOST_TOTAL_COST)
        );
        costliest
            .report(&CEL_TOO_COSTLY, message)
            .help(format!("start with this one, the costliest: {ADD_BOUNDS}"));
    }
}

impl<'a> Walk<'a> {
    fn schema(&mut self, place: Cursor<'a>, schema: &Schema, above: Above<'a>, is_root: bool) {
        if schema.rules.is_some() {
            let rules = place.get("x-kubernetes-validations");
            let outliner = Outliner {
                crd: place.inspection.object,
                since: &|minor| place.target().since(minor),
            };
            match outliner.outline(schema, is_root) {
                Some(outline) => rules
                    .items()
                    .for_each(|rule| self.rule(rule, schema, &outline, above)),
                None => {
                    let message = "rules cannot be set on a value that has no type, or whose members have none";
                    rules
                        .report(&CEL_INVALID, message)
                        .help("give it a `type`, or remove the rules");
                }
            }
        }
        let members = match schema.ty {
            JsonType::Array => schema.most(Counted::Items),
            JsonType::Object if schema.has_additional_properties() => schema.most(Counted::Entries),
            _ => Some(1),
        };
        let is_unpaired = schema.items.is_some() && !matches!(schema.list_type, ListType::Map(_));
        let below = Above {
            occurrences: above
                .occurrences
                .and_then(|times| Ok(times.saturating_mul(members.ok_or(place)?))),
            unpaired: above.unpaired.or(is_unpaired.then_some(place)),
        };
        for child in schema.children().filter(|child| child.leads_to_rules) {
            self.schema(place_of(place, child), child, below, false);
        }
    }

    fn rule(&mut self, rule: Cursor<'a>, schema: &Schema, outline: &Outline, above: Above<'a>) {
        check_wording(rule, schema);
        let (source, optional_old_self) = (rule.get("rule"), rule.get("optionalOldSelf"));
        let variables = &variables(&outline.shape, optional_old_self.is_true());
        let Some(program) = (Setting {
            variables,
            extension: None,
            results: &[Type::Bool],
        })
        .compile(source) else {
            return;
        };
        let occurrences = above
            .occurrences
            .unwrap_or(REQUEST_BYTES / (outline.least_bytes + 1));
        let cost = estimate(source, &program, &outline.shape);
        self.charge(
            source,
            cost.saturating_mul(occurrences),
            above.occurrences.err().filter(|_| cost <= MOST_COST),
        );

        let wording = rule.get("messageExpression");
        if let Some(program) = (Setting {
            variables,
            extension: None,
            results: &[Type::String],
        })
        .compile(wording)
        {
            self.charge(wording, estimate(wording, &program, &outline.shape), None);
        }
        match (program.mentions("oldSelf"), above.unpaired) {
            (false, _) => optional_old_self.forbid("unless the rule uses `oldSelf`"),
            (true, None) => {}
            (true, Some(list)) => {
                source
                    .report(&CEL_INVALID, "`oldSelf` cannot be used in a list whose items have no identity")
                    .help("give the list `x-kubernetes-list-type: map` and keys, or put the rule on the list itself")
                    .related(list.place(), "this list");
            }
        }
    }

    /// `unbounded` is the collection around the rule that is to blame, if one is.
    fn charge(&mut self, expression: Cursor<'a>, cost: u64, unbounded: Option<Cursor<'a>>) {
        self.costs.push((cost, expression));
        if cost <= MOST_COST {
            return;
        }
        let message = format!(
            "the estimated cost of {} is {}",
            expression.subject(),
            excess(cost, MOST_COST)
        );
        let mut finding = expression.report(&CEL_TOO_COSTLY, message);
        finding.help(ADD_BOUNDS);
        if let Some(collection) = unbounded {
            finding
                .help(format!(
                    "it runs for each member of {}: give that `maxItems` or `maxProperties`; and {ADD_BOUNDS}",
                    collection.subject()
                ))
                .related(collection.place(), "this has no bound");
        }
    }
}

/// All that a rule has besides its CEL.
fn check_wording(rule: Cursor<'_>, schema: &Schema) {
    let has_lines = |field: Cursor<'_>| field.text().trim().contains(['\n', '\r']);
    let (source, message) = (rule.need("rule"), rule.get("message").unless_empty());
    for field in [
        source,
        message,
        rule.get("messageExpression").unless_empty(),
    ] {
        if field.is_set() && field.text().trim().is_empty() {
            field.refuse("it is blank", "fill it in, or remove it");
        }
    }
    if has_lines(message) {
        message.refuse(
            "it has a line break",
            "write it on one line, or fold it with `>-`",
        );
    } else if has_lines(source) {
        rule.need_when("message", "when the rule has line breaks");
    }
    rule.get("reason").one_of(&[
        "FieldValueInvalid",
        "FieldValueForbidden",
        "FieldValueRequired",
        "FieldValueDuplicate",
    ]);
    let path = rule.get("fieldPath").unless_empty();
    if path.is_set() && schema.at_path(path.text()).is_none() {
        path.refuse(
            "it leads to no field of the schema",
            "write a path from here, such as `.spec.name` or `.labels['a.b']`",
        );
    }
}
