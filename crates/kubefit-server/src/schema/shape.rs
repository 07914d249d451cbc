//! What CEL knows of the values of a schema: their type, and how large they can be.

use std::sync::Arc;

use kubefit_cel::{Shape, Type};
use kubefit_model::Object;
use kubefit_yaml::Node;

use super::crd::{Counted, JsonType, Schema};

/// The largest request, which bounds whatever has no bound of its own.
pub(crate) const REQUEST_BYTES: u64 = 3 << 20;

/// Between the quotes or brackets of a value that fills a request.
const MOST_BYTES: u64 = REQUEST_BYTES - 2;

const LONGEST_NAME: u64 = 253;

/// From here the estimate of a rule's cost takes a string to be no longer than the longest choice of its `enum`.
const ENUM_BOUNDED_SINCE: u8 = 29;

/// From here the estimate heeds the `maxLength` of an int-or-string.
const INT_OR_STRING_BOUNDED_SINCE: u8 = 34;

/// From here the estimate knows how long `metadata.name` and `generateName` can be.
const NAMES_BOUNDED_SINCE: u8 = 37;

pub(crate) struct Outline {
    pub shape: Shape,
    /// The length of the shortest value in JSON.
    pub least_bytes: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Outliner<'a> {
    pub crd: &'a Object,
    /// Whether the release is `1.minor` or later. It matters only to sizes.
    pub since: &'a dyn Fn(u8) -> bool,
}

impl Outliner<'_> {
    /// None if CEL cannot reach the value, because it or its members have no type.
    pub fn outline(self, schema: &Schema, is_root: bool) -> Option<Outline> {
        let (shape, least_bytes) = match (schema.ty, &schema.values) {
            _ if schema.is_int_or_string => {
                let longest = schema
                    .most(Counted::Characters)
                    .filter(|_| (self.since)(INT_OR_STRING_BOUNDED_SINCE));
                (
                    Shape::sized(Type::Dyn, longest.map_or(MOST_BYTES, bytes_of)),
                    1,
                )
            }
            (JsonType::Array, _) => {
                let item = self.outline(schema.items.as_ref()?, false)?;
                let most = schema
                    .most(Counted::Items)
                    .unwrap_or(MOST_BYTES / (item.least_bytes + 1));
                (Shape::list(item.shape, most), 2)
            }
            (JsonType::Object, Some(values)) => {
                let value = self.outline(values, false)?;
                let most = schema
                    .most(Counted::Entries)
                    .unwrap_or(MOST_BYTES / (value.least_bytes + 6));
                // The server's estimate takes keys to be empty.
                (Shape::map(0, value.shape, most), 2)
            }
            (JsonType::Object, None) => self.object(schema, is_root || schema.is_embedded),
            (JsonType::String, _) => self.string(schema),
            (JsonType::Boolean, _) => (Type::Bool.into(), 4),
            (JsonType::Number, _) => (Type::Double.into(), 1),
            (JsonType::Integer, _) => (Type::Int.into(), 1),
            (JsonType::Any, _) => return None,
        };
        Some(Outline { shape, least_bytes })
    }

    fn object(self, schema: &Schema, is_resource: bool) -> (Shape, u64) {
        let metadata = schema.property("metadata");
        let name = |key| metadata.and_then(|metadata| metadata.property(key));
        // The server replaces all three fields unless the schema spells out every part that CEL can read.
        let implies_metadata = is_resource
            && [
                schema.property("apiVersion"),
                schema.property("kind"),
                name("name"),
                name("generateName"),
            ]
            .iter()
            .any(Option::is_none);
        let mut fields: Vec<(Arc<str>, Shape)> = Vec::new();
        if implies_metadata {
            let text = |bytes| Shape::sized(Type::String, bytes);
            let names = [("name", LONGEST_NAME), ("generateName", LONGEST_NAME - 1)].map(
                |(key, longest)| {
                    let own = name(key)
                        .and_then(|name| name.most(Counted::Characters))
                        .unwrap_or(longest);
                    (
                        key.into(),
                        text(if (self.since)(NAMES_BOUNDED_SINCE) {
                            bytes_of(own.min(longest))
                        } else {
                            MOST_BYTES
                        }),
                    )
                },
            );
            fields.push(("apiVersion".into(), text(MOST_BYTES)));
            fields.push(("kind".into(), text(MOST_BYTES)));
            fields.push(("metadata".into(), Shape::object(names.into())));
        }
        let required = self.crd.node(schema.node).words("required");
        let mut least_bytes = 2;
        for (name, property) in &schema.properties {
            let Some(field) = self.outline(property, false) else {
                continue;
            };
            if property.default.is_none() && required.clone().any(|known| known == &**name) {
                least_bytes += name.len() as u64 + field.least_bytes + 4;
            }
            if !implies_metadata || !matches!(&**name, "apiVersion" | "kind" | "metadata") {
                fields.push((name.clone(), field.shape));
            }
        }
        (Shape::object(fields), least_bytes)
    }

    fn string(self, schema: &Schema) -> (Shape, u64) {
        let node = self.crd.node(schema.node);
        let longest = schema.most(Counted::Characters);
        let (ty, bytes, least_bytes) = match node.get("format").and_then(Node::as_str) {
            Some("byte") => (Type::Bytes, longest.unwrap_or(MOST_BYTES), 2),
            Some("duration") => (Type::Duration, 32, 3),
            Some("date") => (Type::Timestamp, 12, 12),
            Some("date-time") => (Type::Timestamp, 32, 21),
            _ => {
                let listed = || {
                    node.words("enum")
                        .map(|word| word.len() as u64)
                        .max()
                        .filter(|_| (self.since)(ENUM_BOUNDED_SINCE))
                };
                (
                    Type::String,
                    longest.map(bytes_of).or_else(listed).unwrap_or(MOST_BYTES),
                    2,
                )
            }
        };
        (Shape::sized(ty, bytes), least_bytes)
    }
}

fn bytes_of(characters: u64) -> u64 {
    characters.saturating_mul(4)
}
