//! A CRD's `openAPIV3Schema`, read once into a form that is quick to follow. Reading takes any input: a keyword
//! that makes no sense is left out.

use std::sync::{Arc, OnceLock};

use kubefit_cel::{Pattern, PatternError};
use kubefit_model::Sort;
use kubefit_yaml::{Node, NodeId, Value};

use super::formats::StringFormat;
use super::rules::CompiledRule;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum JsonType {
    /// It has no `type`, or one that is not known.
    #[default]
    Any,
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
}

pub(crate) const TYPE_NAMES: [&str; 6] =
    ["object", "array", "string", "integer", "number", "boolean"];

impl JsonType {
    pub fn named(name: &str) -> Self {
        use JsonType::{Any, Array, Boolean, Integer, Number, Object, String};
        let index = TYPE_NAMES.iter().position(|known| *known == name);
        index.map_or(Any, |index| {
            [Object, Array, String, Integer, Number, Boolean][index]
        })
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ListType {
    #[default]
    Atomic,
    Set,
    /// With its `x-kubernetes-list-map-keys`.
    Map(NodeId),
}

pub(crate) struct Schema {
    pub node: NodeId,
    pub ty: JsonType,
    pub is_nullable: bool,
    pub is_int_or_string: bool,
    /// It describes a whole object, with `apiVersion`, `kind` and `metadata`.
    pub is_embedded: bool,
    pub keeps_unknown_fields: bool,
    pub list_type: ListType,
    /// Server-side apply replaces and owns the map as a whole.
    pub is_atomic_map: bool,
    /// Sorted by name.
    pub properties: Vec<(Arc<str>, Schema)>,
    /// What `additionalProperties` says if it is a boolean.
    pub allows_others: Option<bool>,
    /// What it says otherwise.
    pub values: Option<Box<Schema>>,
    pub items: Option<Box<Schema>>,
    pub default: Option<NodeId>,
    /// Each with the value of its keyword.
    pub constraints: Vec<(NodeId, Constraint)>,
    /// Its `x-kubernetes-validations`.
    pub rules: Option<NodeId>,
    pub compiled_rules: OnceLock<Vec<CompiledRule>>,
    /// Whether it or a schema below it has rules.
    pub leads_to_rules: bool,
    /// Whether it or a schema below it has a default.
    pub leads_to_defaults: bool,
    /// Whether it or a schema below it describes an embedded object.
    pub leads_to_embedded: bool,
}

/// What `maxLength`, `maxItems` and `maxProperties` count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    Characters,
    Items,
    Entries,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Combination {
    All,
    Any,
    One,
    Not,
}

pub(crate) enum Constraint {
    Required,
    Enum,
    /// Translated when it is first used.
    Pattern(OnceLock<Box<Result<Pattern, PatternError>>>),
    Format(&'static StringFormat),
    Int32,
    Bound {
        limit: f64,
        is_most: bool,
        is_exclusive: bool,
    },
    MultipleOf(f64),
    Size {
        counted: Counted,
        limit: i64,
        is_most: bool,
    },
    Combined(Combination, Vec<Schema>),
    /// A part of a JSON Schema that no CRD can have, and that is not checked.
    Foreign,
}

/// Reads a schema that stands inside another.
type ReadPart<'r, 'a> = &'r mut dyn FnMut(Node<'a>) -> Schema;

impl Schema {
    /// One without any keyword.
    pub fn blank(node: NodeId) -> Self {
        Self {
            node,
            ty: JsonType::Any,
            is_nullable: false,
            is_int_or_string: false,
            is_embedded: false,
            keeps_unknown_fields: false,
            list_type: ListType::Atomic,
            is_atomic_map: false,
            properties: Vec::new(),
            allows_others: None,
            values: None,
            items: None,
            default: None,
            constraints: Vec::new(),
            rules: None,
            compiled_rules: OnceLock::new(),
            leads_to_rules: false,
            leads_to_defaults: false,
            leads_to_embedded: false,
        }
    }

    pub fn read(node: Node<'_>) -> Self {
        Self::read_with(node, &mut Self::read)
    }

    pub fn read_with<'a>(node: Node<'a>, part: ReadPart<'_, 'a>) -> Self {
        let mut schema = Self::blank(node.id());
        for entry in node.entries().filter(|entry| !entry.value.is_null()) {
            schema.read_keyword(node, entry.name, entry.value, part);
        }
        let is_below = |leads: fn(&Self) -> bool| schema.children().any(leads);
        Self {
            leads_to_rules: schema.rules.is_some() || is_below(|it| it.leads_to_rules),
            leads_to_defaults: schema.default.is_some() || is_below(|it| it.leads_to_defaults),
            leads_to_embedded: schema.is_embedded || is_below(|it| it.leads_to_embedded),
            ..schema
        }
    }

    fn read_keyword<'a>(
        &mut self,
        node: Node<'a>,
        name: &str,
        value: Node<'a>,
        part: ReadPart<'_, 'a>,
    ) {
        let (is_true, text) = (
            value.as_bool() == Some(true),
            value.as_str().unwrap_or_default(),
        );
        match name {
            "description" => {}
            "type" => self.ty = JsonType::named(text),
            "properties" => {
                let mut entries: Vec<_> = value
                    .entries()
                    .filter(|entry| entry.value.is_map())
                    .collect();
                entries.sort_on(|entry| entry.name);
                self.properties = entries
                    .iter()
                    .map(|entry| (entry.name.into(), part(entry.value)))
                    .collect();
            }
            "items" if value.is_map() => self.items = Some(Box::new(part(value))),
            "additionalProperties" if value.is_map() => self.values = Some(Box::new(part(value))),
            "additionalProperties" => self.allows_others = value.as_bool(),
            "default" => self.default = Some(value.id()),
            "nullable" => self.is_nullable = is_true,
            "x-kubernetes-int-or-string" => self.is_int_or_string = is_true,
            "x-kubernetes-embedded-resource" => self.is_embedded = is_true,
            "x-kubernetes-preserve-unknown-fields" => self.keeps_unknown_fields = is_true,
            "x-kubernetes-validations" if value.items().len() > 0 => self.rules = Some(value.id()),
            "x-kubernetes-map-type" => self.is_atomic_map = text == "atomic",
            "x-kubernetes-list-type" => {
                self.list_type = match (text, node.get("x-kubernetes-list-map-keys")) {
                    ("set", _) => ListType::Set,
                    ("map", Some(keys)) if keys.items().len() > 0 => ListType::Map(keys.id()),
                    _ => ListType::Atomic,
                };
            }
            _ => self
                .constraints
                .extend(Constraint::read(node, name, value, part).map(|read| (value.id(), read))),
        }
    }

    pub fn property(&self, name: &str) -> Option<&Self> {
        let index = self
            .properties
            .binary_search_by(|(known, _)| (**known).cmp(name))
            .ok()?;
        Some(&self.properties[index].1)
    }

    /// The schema of a map's entry.
    pub fn entry(&self, name: &str) -> Option<&Self> {
        self.property(name).or(self.values.as_deref())
    }

    /// The schema of an entry, or without a name that of an item.
    pub fn member(&self, name: Option<&str>) -> Option<&Self> {
        name.map_or(self.items.as_deref(), |name| self.entry(name))
    }

    /// Whether pruning leaves an entry with this key. `additionalProperties: false` leaves it to validation.
    pub fn allows(&self, name: &str) -> bool {
        self.has_additional_properties() || self.property(name).is_some()
    }

    pub fn has_fields(&self) -> bool {
        !self.properties.is_empty()
    }

    /// The schemas of its fields, items and values.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.properties
            .iter()
            .map(|(_, schema)| schema)
            .chain(self.items.as_deref())
            .chain(self.values.as_deref())
    }

    pub fn has_additional_properties(&self) -> bool {
        self.values.is_some() || self.allows_others.is_some()
    }

    /// Its `maxLength`, `maxItems` or `maxProperties`.
    pub fn most(&self, wanted: Counted) -> Option<u64> {
        self.constraints
            .iter()
            .find_map(|(_, constraint)| match *constraint {
                Constraint::Size {
                    counted,
                    limit,
                    is_most: true,
                } if counted == wanted => Some(limit.max(0) as u64),
                _ => None,
            })
    }

    pub fn has_type_of(&self, value: Value<'_>) -> bool {
        match (self.ty, value) {
            (_, Value::Null) if self.is_nullable => true,
            _ if self.is_int_or_string => matches!(value, Value::Int(_) | Value::Str(_)),
            (JsonType::Any, _)
            | (JsonType::Object, Value::Map)
            | (JsonType::Array, Value::List)
            | (JsonType::String, Value::Str(_))
            | (JsonType::Integer | JsonType::Number, Value::Int(_))
            | (JsonType::Number, Value::Float(_))
            | (JsonType::Boolean, Value::Bool(_)) => true,
            // The server leaves the type to the format, which looks only at strings.
            (JsonType::String, Value::List) => self
                .constraints
                .iter()
                .any(|(_, constraint)| matches!(constraint, Constraint::Format(_))),
            _ => false,
        }
    }
}

impl Constraint {
    fn read<'a>(
        schema: Node<'a>,
        name: &str,
        value: Node<'a>,
        part: ReadPart<'_, 'a>,
    ) -> Option<Self> {
        let size = |counted| {
            Some(Self::Size {
                counted,
                limit: value.as_int()?,
                is_most: name.starts_with("max"),
            })
        };
        let bound = |is_most, exclusive| {
            let is_exclusive = schema.get(exclusive).and_then(Node::as_bool) == Some(true);
            Some(Self::Bound {
                limit: number(value.value())?,
                is_most,
                is_exclusive,
            })
        };
        let mut combined = |how| {
            let schemas: Vec<_> = value.items().map(&mut *part).collect();
            (!schemas.is_empty()).then(|| Self::Combined(how, schemas))
        };
        match name {
            "required" => Some(Self::Required),
            "enum" => (value.items().len() > 0).then_some(Self::Enum),
            "pattern" => value.as_str().map(|_| Self::Pattern(OnceLock::new())),
            "format" => match (schema.get("type").and_then(Node::as_str), value.as_str()?) {
                (Some("integer"), "int32") => Some(Self::Int32),
                (None | Some("string"), name) => StringFormat::named(name).map(Self::Format),
                _ => None,
            },
            "minimum" => bound(false, "exclusiveMinimum"),
            "maximum" => bound(true, "exclusiveMaximum"),
            "multipleOf" => number(value.value()).map(Self::MultipleOf),
            "minLength" | "maxLength" => size(Counted::Characters),
            "minItems" | "maxItems" => size(Counted::Items),
            "minProperties" | "maxProperties" => size(Counted::Entries),
            "allOf" => combined(Combination::All),
            "anyOf" => combined(Combination::Any),
            "oneOf" => combined(Combination::One),
            "not" => Some(Self::Combined(Combination::Not, vec![part(value)])),
            _ => None,
        }
    }
}

pub(crate) fn number(value: Value<'_>) -> Option<f64> {
    match value {
        Value::Int(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}
