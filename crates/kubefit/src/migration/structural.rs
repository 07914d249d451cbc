//! Makes a CRD's schema structural, so that it accepts and stores the same resources as before.
//!
//! Nothing here narrows a schema. A value without a type keeps accepting any, and a constraint that a structural
//! schema cannot express is dropped, as a guess.

use kubefit_model::quoted;
use kubefit_yaml::{New, Node};

use super::{Migration, text, value};

pub(super) const KEEP_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const JUNCTORS: [&str; 4] = ["allOf", "anyOf", "oneOf", "not"];
const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

/// How many of the places where a schema is loosened are named.
const MOST_NAMED: usize = 3;

struct Conversion<'a, 'm> {
    migration: &'m mut Migration<'a>,
    root: Node<'a>,
    keeps_unknown: bool,
    /// The constraints that were dropped.
    dropped: Vec<Node<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Root,
    /// A field that every object has, whose type is this.
    BuiltIn(&'static str),
    Field,
    Item,
}

pub(super) fn convert<'a>(migration: &mut Migration<'a>, root: Node<'a>, keeps_unknown: bool) {
    let mut conversion = Conversion {
        migration,
        root,
        keeps_unknown,
        dropped: Vec::new(),
    };
    conversion.schema(root, Role::Root);
    let dropped = conversion.dropped;
    if !dropped.is_empty() {
        let path = |node: &Node<'_>| quoted(&node.path_from(root).replace("properties.", ""));
        let mut places = dropped
            .iter()
            .take(MOST_NAMED)
            .map(path)
            .collect::<Vec<_>>()
            .join(", ");
        if dropped.len() > MOST_NAMED {
            places += &format!(" and {} more", dropped.len() - MOST_NAMED);
        }
        migration.guess(format!(
            "loosening the schema by {places}: check that nothing relies on those constraints"
        ));
    }
}

impl<'a> Conversion<'a, '_> {
    fn schema(&mut self, schema: Node<'a>, role: Role) {
        if !schema.is_map() && !schema.is_null() {
            return;
        }
        self.migration.remove(schema, &["$schema"]);
        let is_int_or_string = self.junctors(schema);
        let type_name = self.settle_type(schema, role);
        if role == Role::BuiltIn("object") {
            return self.metadata(schema);
        }
        let is_untyped = type_name.is_empty() && !is_int_or_string;
        let is_open = self.additional_properties(schema, role);
        if is_untyped || (self.keeps_unknown && type_name == "object" && is_open) {
            self.mark(schema, KEEP_UNKNOWN, true);
        }
        // A null passed where no type was given. Now the server would drop it.
        if is_untyped && role == Role::Field && !is_set(schema, KEEP_UNKNOWN) {
            self.mark(schema, "nullable", true);
        }

        for entry in value(schema, &["properties"])
            .into_iter()
            .flat_map(Node::entries)
        {
            let role = match entry.name {
                "apiVersion" | "kind" if role == Role::Root => Role::BuiltIn("string"),
                "metadata" if role == Role::Root => Role::BuiltIn("object"),
                _ => Role::Field,
            };
            self.schema(entry.value, role);
        }
        match value(schema, &["items"]) {
            Some(items) => {
                self.list_keys(schema, items);
                self.schema(items, Role::Item);
            }
            None if type_name == "array" => {
                self.mark(schema, "items", New::map([(KEEP_UNKNOWN, true.into())]))
            }
            None => {}
        }
    }

    /// The type that the schema is left with, if any.
    fn settle_type(&mut self, schema: Node<'a>, role: Role) -> &'a str {
        let (written, needed) = match role {
            Role::Root => (text(schema, &["type"]), "object"),
            Role::BuiltIn(needed) => (text(schema, &["type"]), needed),
            Role::Field | Role::Item => (text(schema, &["type"]), ""),
        };
        match schema.get("type") {
            _ if written == needed || (needed.is_empty() && TYPES.contains(&written)) => {
                return written;
            }
            Some(wrong) if needed.is_empty() => self.drop(wrong),
            Some(wrong) => {
                self.dropped.extend((!written.is_empty()).then_some(wrong));
                self.migration.editor.replace(wrong, needed);
            }
            None => self.mark(schema, "type", needed),
        }
        needed
    }

    /// Whether the schema is left without a say on the keys that it does not name.
    fn additional_properties(&mut self, schema: Node<'a>, role: Role) -> bool {
        let Some(additional) = value(schema, &["additionalProperties"]) else {
            return true;
        };
        // With `true` the keys are kept, but every map among their values is emptied.
        if additional.as_bool() == Some(true) && self.keeps_unknown {
            self.migration.editor.remove(additional);
        } else if role == Role::Root {
            self.drop(additional);
        } else {
            self.schema(additional, Role::Field);
            return false;
        }
        true
    }

    /// Only the names may be constrained.
    fn metadata(&mut self, schema: Node<'a>) {
        for entry in schema.entries() {
            match entry.name {
                "type" => {}
                "description" | "title" => self.migration.editor.remove(entry.value),
                "properties" => {
                    let is_name = |name| matches!(name, "name" | "generateName");
                    if !entry.value.entries().any(|field| is_name(field.name)) {
                        self.drop(entry.value);
                        continue;
                    }
                    for field in entry.value.entries() {
                        if is_name(field.name) {
                            self.schema(field.value, Role::BuiltIn("string"));
                        } else {
                            self.drop(field.value);
                        }
                    }
                }
                _ => self.drop(entry.value),
            }
        }
    }

    /// From 1.18, each key of a list that is a map must be required or have a default.
    fn list_keys(&mut self, schema: Node<'a>, items: Node<'a>) {
        let Some(keys) = value(schema, &["x-kubernetes-list-map-keys"]) else {
            return;
        };
        let required = || {
            value(items, &["required"])
                .into_iter()
                .flat_map(Node::items)
                .filter_map(Node::as_str)
        };
        let is_certain = |key| {
            required().any(|name| name == key)
                || items.at(&["properties", key, "default"]).is_some()
        };
        if !keys.items().filter_map(Node::as_str).all(is_certain) {
            self.drop(keys);
            self.migration.remove(schema, &["x-kubernetes-list-type"]);
        }
    }

    /// Leaves only value constraints in `anyOf` and its like. True if the schema is for an integer or a string.
    fn junctors(&mut self, schema: Node<'a>) -> bool {
        if is_set(schema, INT_OR_STRING) {
            return true;
        }
        let mut is_int_or_string = false;
        for (name, junctor) in JUNCTORS
            .iter()
            .filter_map(|name| Some((*name, value(schema, &[name])?)))
        {
            let bare_type = |branch: Node<'a>| {
                if branch.entries().len() == 1 {
                    text(branch, &["type"])
                } else {
                    ""
                }
            };
            let types: Vec<_> = junctor.items().map(bare_type).collect();
            let is_either = name != "allOf"
                && (types == ["integer", "string"] || types == ["string", "integer"]);
            let mut redundant = Vec::new();
            if is_either && value(schema, &["type"]).is_none() {
                is_int_or_string = true;
                self.migration
                    .editor
                    .insert_before(junctor, INT_OR_STRING, true);
                redundant.extend((name != "anyOf" || types[0] != "integer").then_some(junctor));
            } else if is_either && types.contains(&text(schema, &["type"])) {
                redundant.push(junctor);
            } else if !branches(junctor)
                .all(|branch| self.is_constraint(branch, Some(schema), &mut redundant))
            {
                self.drop(junctor);
                continue;
            }
            redundant
                .into_iter()
                .for_each(|node| self.migration.editor.remove(node));
        }
        is_int_or_string
    }

    /// Whether a branch only constrains values, once what is `redundant` is gone. `outer` describes the same place.
    fn is_constraint(
        &self,
        branch: Node<'a>,
        outer: Option<Node<'a>>,
        redundant: &mut Vec<Node<'a>>,
    ) -> bool {
        // Below a junctor of the root, the server insists that every place is described outside it too.
        let mut holders = std::iter::successors(Some(branch), |node| node.parent());
        let is_of_root = holders.any(|node| {
            node.holder()
                .is_some_and(|entry| JUNCTORS.contains(&entry.name))
                && node
                    .parent()
                    .is_some_and(|parent| parent.id() == self.root.id())
        });
        let outside = |keys: &[&str]| outer.and_then(|outer| value(outer, keys));
        (outer.is_some() || !is_of_root)
            && branch.entries().all(|entry| match entry.name {
                "description" | "title" => {
                    redundant.push(entry.value);
                    true
                }
                "type" => {
                    redundant.push(entry.value);
                    outside(&["type"]).and_then(Node::as_str) == entry.value.as_str()
                }
                "properties" => entry.value.entries().all(|field| {
                    field.name != "metadata"
                        && self.is_constraint(
                            field.value,
                            outside(&["properties", field.name]),
                            redundant,
                        )
                }),
                "items" => self.is_constraint(entry.value, outside(&["items"]), redundant),
                name if JUNCTORS.contains(&name) => {
                    branches(entry.value).all(|inner| self.is_constraint(inner, outer, redundant))
                }
                name => {
                    !matches!(name, "additionalProperties" | "default" | "nullable")
                        && !name.starts_with("x-")
                }
            })
    }

    fn drop(&mut self, constraint: Node<'a>) {
        self.migration.editor.remove(constraint);
        self.dropped.push(constraint);
    }

    /// Adds a keyword next to `type`, or else at the top.
    fn mark(&mut self, schema: Node<'a>, name: &str, new: impl Into<New>) {
        let editor = &mut self.migration.editor;
        match (schema.get("type"), schema.entries().next()) {
            _ if is_set(schema, name) => {}
            _ if schema.get(name).is_some() => editor.set(schema, &[name], new),
            (Some(type_name), _) => editor.insert_after(type_name, name, new),
            (None, Some(first)) => editor.insert_before(first.value, name, new),
            (None, None) => editor.set(schema, &[name], new),
        }
    }
}

fn is_set(schema: Node<'_>, flag: &str) -> bool {
    schema.get(flag).and_then(Node::as_bool) == Some(true)
}

/// `not` has one schema, and the others a list.
fn branches(junctor: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    junctor.items().chain(junctor.is_map().then_some(junctor))
}
