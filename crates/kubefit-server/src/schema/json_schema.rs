//! Reads a JSON Schema as the CRD's schema that it was converted from.
//!
//! A converter closes every object that lists fields, even one that keeps unknown fields, and spells out
//! `int-or-string` and `nullable`. A schema that was written by hand may also have keywords that no CRD can.

use kubefit_yaml::{MAX_DEPTH, Node, NodeId};

use super::crd::{Combination, Constraint, JsonType, Schema, number};

/// References multiply. Public schemas have a few thousand parts.
const MOST_PARTS: usize = 200_000;
const MEMBERS_PER_PART: usize = 32;

/// A value that meets one of these is reported as not fully checked.
const FOREIGN_KEYWORDS: [&str; 10] = [
    "const",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "patternProperties",
    "prefixItems",
    "propertyNames",
    "uniqueItems",
];

/// The error is a clause that says why it cannot be used.
pub(super) fn read(root: Node<'_>) -> Result<Schema, String> {
    let mut reader = Reader {
        root,
        way_down: Vec::new(),
        parts: 0,
    };
    let schema = reader.schema(root);
    if reader.parts > MOST_PARTS {
        return Err(format!("it has more than {MOST_PARTS} parts"));
    }
    Ok(schema)
}

struct Reader<'a> {
    root: Node<'a>,
    /// The schemas that are being read, outermost first.
    way_down: Vec<NodeId>,
    parts: usize,
}

impl<'a> Reader<'a> {
    fn schema(&mut self, node: Node<'a>) -> Schema {
        // A reference repeats the work on every key, so a wide map counts for more.
        let members = node
            .entries()
            .map(|it| 1 + it.value.entries().len() + it.value.items().len());
        self.parts += 1 + members
            .take_while(|_| self.parts <= MOST_PARTS)
            .sum::<usize>()
            / MEMBERS_PER_PART;
        if self.parts > MOST_PARTS || self.way_down.len() == MAX_DEPTH {
            return unknown(node);
        }
        self.way_down.push(node.id());
        let schema = match node.get("$ref").and_then(Node::as_str) {
            Some(pointer) => match self.resolve(pointer) {
                Some(target) => self.schema(target),
                None => unknown(node),
            },
            None => {
                let mut schema = Schema::read_with(node, &mut |part| self.schema(part));
                restore_type(&mut schema, node);
                restore_openness(&mut schema, node);
                add_foreign_keywords(&mut schema, node);
                schema
            }
        };
        self.way_down.pop();
        schema
    }

    /// None if it leads out of the file, nowhere, or in a circle.
    fn resolve(&self, pointer: &str) -> Option<Node<'a>> {
        let mut keys = pointer.strip_prefix("#/")?.split('/');
        let target = keys.try_fold(self.root, |node, key| {
            node.get(&key.replace("~1", "/").replace("~0", "~"))
        })?;
        (target.is_map() && !self.way_down.contains(&target.id())).then_some(target)
    }
}

/// Takes any value, and says that it was not checked.
fn unknown(node: Node<'_>) -> Schema {
    Schema {
        keeps_unknown_fields: true,
        constraints: vec![(node.id(), Constraint::Foreign)],
        ..Schema::blank(node.id())
    }
}

fn restore_type(schema: &mut Schema, node: Node<'_>) {
    let mut types: Vec<_> = node.words("type").collect();
    schema.is_nullable |= types.contains(&"null");
    types.retain(|name| *name != "null");
    if let [only] = types[..] {
        schema.ty = JsonType::named(only);
    }
    let is_both = |types: &[&str]| matches!(types, ["integer", "string"] | ["string", "integer"]);
    let branches = node
        .list("oneOf")
        .map(|branch| match branch.entries().len() {
            1 => branch.text("type"),
            _ => "",
        });
    if is_both(&branches.collect::<Vec<_>>()) {
        (schema.constraints)
            .retain(|(_, it)| !matches!(it, Constraint::Combined(Combination::One, _)));
        schema.is_int_or_string = true;
    }
    schema.is_int_or_string |= is_both(&types) || node.text("format") == "int-or-string";
}

/// Leaves unknown fields to pruning, as a CRD does.
fn restore_openness(schema: &mut Schema, node: Node<'_>) {
    let is_open = schema.allows_others.take() == Some(true);
    let says_nothing = schema.children().next().is_none();
    let mut branches = (schema.constraints.iter()).flat_map(|(_, constraint)| match constraint {
        Constraint::Combined(_, branches) => &branches[..],
        _ => &[],
    });
    let has_fields_elsewhere = node.get("patternProperties").is_some()
        || branches.any(|branch| {
            let mut names = branch.properties.iter();
            names.any(|(name, _)| schema.property(name).is_none())
        });
    schema.keeps_unknown_fields |= is_open || says_nothing || has_fields_elsewhere;

    // Alternatives that only their closedness tells apart now overlap.
    let may_be_closed = |branch: Node<'_>| {
        branch
            .get("additionalProperties")
            .or(branch.get("$ref"))
            .is_some()
    };
    if node.list("oneOf").any(may_be_closed) {
        for (_, constraint) in &mut schema.constraints {
            if let Constraint::Combined(how @ Combination::One, _) = constraint {
                *how = Combination::Any;
            }
        }
    }
}

fn add_foreign_keywords(schema: &mut Schema, node: Node<'_>) {
    for entry in node.entries() {
        let constraint = match (entry.name, number(entry.value.value())) {
            ("exclusiveMinimum" | "exclusiveMaximum", Some(limit)) => Constraint::Bound {
                limit,
                is_most: entry.name == "exclusiveMaximum",
                is_exclusive: true,
            },
            ("uniqueItems", _) if entry.value.is_zero() => continue,
            ("items", _) if entry.value.is_list() => Constraint::Foreign,
            (name, _) if FOREIGN_KEYWORDS.contains(&name) => Constraint::Foreign,
            _ => continue,
        };
        schema.constraints.push((entry.value.id(), constraint));
    }
}
