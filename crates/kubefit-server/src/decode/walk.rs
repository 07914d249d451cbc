//! Goes through an object beside its schema, as the server's decoder does.

use kubefit_api::{Field, Releases, Struct, Type};
use kubefit_yaml::{Entry, Node, NodeId, Value};

use super::near_miss::Suggester;
use super::{canonical, formats, gated, mismatch, nulls, unknown_field};
use crate::inspection::{Cursor, Inspection};
use crate::schema::SchemaView;
use crate::vocabulary::checks::FIELD_REQUIRED;

/// How many bytes may go into the fixes that rewrite the whole object, so that many faults do
/// not take quadratic time.
const MOST_RESHAPED_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Strict,
    /// Inside a value with several forms, such as a schema's `items`. OpenAPI does not describe
    /// those and they decode themselves, so nothing there is refused but a wrong type.
    Lenient,
}

struct Walk<'a> {
    inspection: &'a Inspection<'a>,
    suggester: Suggester<'a>,
    /// The required fields that maps lack.
    missing: Vec<(Node<'a>, &'static str)>,
    /// The fields that maps lack because they are misspelt or misplaced, which is reported already.
    explained: Vec<(NodeId, &'a str)>,
}

pub(crate) fn check<'a>(inspection: &'a Inspection<'a>, node: Node<'a>, expected: Type) {
    let mut walk = Walk {
        inspection,
        suggester: Suggester::new(node, SchemaView::built_in(expected, inspection.target)),
        missing: Vec::new(),
        explained: Vec::new(),
    };
    walk.value(node, expected, Scope::Strict);
    walk.report_missing();
}

impl<'a> Walk<'a> {
    fn value(&mut self, node: Node<'a>, expected: Type, scope: Scope) {
        match (expected, node.value()) {
            (_, Value::Null)
            | (Type::Any, _)
            | (Type::Str | Type::IntOrString, Value::Str(_))
            | (Type::Bool | Type::ObjectOrBool(_), Value::Bool(_))
            | (Type::Int64, Value::Int(_))
            | (Type::Float, Value::Int(_) | Value::Float(_)) => {}
            (Type::Int32 | Type::IntOrString, Value::Int(number))
                if i32::try_from(number).is_ok() => {}
            (Type::Quantity, _) => self.quantity(node, false),
            (Type::Bytes, Value::Str(text)) => {
                formats::check_base64(self.inspection, node, text);
                canonical::respell_base64(self.inspection, node, text);
            }
            (Type::Time, Value::Str(text)) => {
                formats::check_timestamp(self.inspection, node, text, None)
            }
            (Type::MicroTime, Value::Str(text)) => {
                formats::check_timestamp(self.inspection, node, text, Some(6))
            }

            (Type::Object(schema), Value::Map) => self.fields(node, schema, scope),
            (Type::List(item), Value::List) => self.members(node, *item, scope),
            (Type::Map(value), Value::Map) => self.members(node, *value, scope),
            (Type::AnyMap, Value::Map) => self.members(node, Type::Any, scope),
            (Type::AnyMap, _) if !self.inspection.request.client_validates() => {}
            (Type::Bytes, Value::List)
                if formats::is_accepted_byte_list(self.inspection.request, node) => {}

            (
                Type::ObjectOrBool(schema)
                | Type::ObjectOrList(schema)
                | Type::ObjectOrStrings(schema),
                Value::Map,
            ) => {
                self.fields(node, schema, Scope::Lenient);
            }
            (Type::ObjectOrList(schema), Value::List) => {
                self.members(node, Type::Object(schema), Scope::Lenient)
            }
            (Type::ObjectOrStrings(_), Value::List) => {
                self.members(node, Type::Str, Scope::Lenient)
            }
            (Type::ObjectOrList(_) | Type::ObjectOrStrings(_), _) => {
                mismatch::report_ignored(self.inspection, node)
            }

            _ => self.mismatch(node, expected),
        }
    }

    fn quantity(&mut self, node: Node<'a>, is_resource: bool) {
        match node.value() {
            Value::Str(text) => formats::check_quantity(self.inspection, node, text),
            Value::Int(_) | Value::Float(_) => {}
            _ => return self.mismatch(node, Type::Quantity),
        }
        canonical::respell_quantity(self.inspection, node, is_resource);
    }

    /// The items of a list, or the values of a map with free keys.
    fn members(&mut self, collection: Node<'a>, expected: Type, scope: Scope) {
        let mut dropped = 0;
        for member in collection
            .items()
            .chain(collection.entries().map(|entry| entry.value))
        {
            if self.inspection.is_full() {
                return;
            }
            if member.is_null() {
                dropped += usize::from(nulls::check(self.inspection, member, scope));
                if let Some(empty) = canonical::in_place_of_null(expected) {
                    self.inspection.amend(member, empty);
                }
            } else if matches!(expected, Type::Quantity) && collection.is_map() {
                self.quantity(member, true);
            } else {
                self.value(member, expected, scope);
            }
        }
        if dropped > 0 && dropped == collection.entries().len() {
            self.inspection.drop_value(collection);
        }
    }

    fn fields(&mut self, map: Node<'a>, schema: &'static Struct, scope: Scope) {
        let target = self.inspection.target;
        for entry in map.entries() {
            if self.inspection.is_full() {
                return;
            }
            let Some(field) = schema
                .fields_named(entry.name)
                .iter()
                .find(|field| target.is_in(field.present))
            else {
                self.unknown(entry, map, schema, scope);
                continue;
            };
            self.value(entry.value, field.value, scope);
            if canonical::is_left_out(schema, field, entry.value) {
                self.inspection.drop_value(entry.value);
            }
            if let Some(gate) = field.gate {
                gated::check(self.inspection, entry, gate);
            }
        }
        let is_missing = |field: &&&Field| {
            map.get(field.name).is_none_or(Node::is_null)
                && scope == Scope::Strict
                && target.is_in(field.required)
                && self.inspection.request.client_validates()
        };
        self.missing.extend(
            schema
                .ever_required
                .iter()
                .filter(is_missing)
                .map(|field| (map, field.name)),
        );
    }

    #[cold]
    fn unknown(&mut self, entry: Entry<'a>, map: Node<'a>, schema: &'static Struct, scope: Scope) {
        // Up to 1.22, the values that decode themselves match keys in any case.
        let mut fields = schema.fields.iter();
        if scope == Scope::Lenient
            && let Some(field) = fields.find(|field| field.name.eq_ignore_ascii_case(entry.name))
            && self
                .inspection
                .target
                .is_in(field.present & Releases::between(0, 22))
        {
            return self.value(entry.value, field.value, scope);
        }
        let near_miss = self.suggester.for_unknown_field(entry);
        let inspection = self.inspection;
        let size = inspection.object.root().span().range().len();
        let may_reshape = inspection.reported.get().saturating_mul(size) <= MOST_RESHAPED_BYTES;
        if unknown_field::report(
            inspection,
            entry,
            schema,
            near_miss.as_ref(),
            scope,
            may_reshape,
        ) {
            self.explained
                .extend(near_miss.map(|near_miss| near_miss.fills(entry, map)));
        }
    }

    #[cold]
    fn mismatch(&mut self, node: Node<'a>, expected: Type) {
        let near_miss = (node.holder()).and_then(|entry| self.suggester.for_wrong_type(entry));
        mismatch::report(self.inspection, node, expected, near_miss.as_ref());
        self.explained.extend(
            near_miss
                .zip(node.holder())
                .map(|(near_miss, entry)| near_miss.fills(entry, node)),
        );
    }

    fn report_missing(&self) {
        for &(map, name) in self
            .missing
            .iter()
            .filter(|(map, name)| !self.explained.contains(&(map.id(), name)))
        {
            let message = format!("`{name}` is required, so the object is refused");
            Cursor::new(self.inspection, map).get(name).report(&FIELD_REQUIRED, message).help(format!(
                "set `{name}`: up to 1.24, kubectl insists on every field that the API's schema lists as required"
            ));
        }
    }
}
