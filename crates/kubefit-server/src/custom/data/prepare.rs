//! Prunes a value and fills in its defaults, and reports the fields that its schema does not have.

use std::cell::{Cell, LazyCell};

use foldhash::HashSet;
use kubefit_api::gates;
use kubefit_model::quoted;
use kubefit_yaml::{Entry, Node, NodeId, Value};

use super::{Check, Datum, Role, embedded, unknown_field};
use crate::decode::VALUE_NULL;
use crate::inspection::Cursor;
use crate::schema::crd::{JsonType, Schema, words};
use crate::vocabulary::checks::FIELD_REQUIRED;

/// Defaults inside defaults multiply. No request can hold more values than this.
const MOST_DEFAULTS: usize = 1_000_000;

/// A suggestion reads whole schemas, so one for each of very many faults would take quadratic time.
const MOST_SUGGESTIONS: usize = 100;

/// The fields that maps lack because they are misspelt or misplaced, which is reported already.
pub(super) type Explained<'a> = Vec<(NodeId, &'a str)>;

/// What holds for a value because of what is above it.
#[derive(Clone, Copy)]
struct Above<'a> {
    /// The nearest written node, if the value is part of a default.
    default_of: Option<Node<'a>>,
    /// Fields that no schema describes are kept.
    keeps_unknown: bool,
    /// The server prunes `metadata` by its own type, whatever the schema lists.
    is_in_metadata: bool,
    /// The OpenAPI v2 document, which kubectl checks against up to 1.24, describes the value.
    is_published: bool,
    /// The server will discard it, so its type is never questioned.
    is_discarded: bool,
}

struct Preparer<'a> {
    check: Check<'a>,
    top: NodeId,
    /// The maps above the value, with their schemas, outermost first.
    holders: Vec<(Node<'a>, &'a Schema)>,
    explained: Explained<'a>,
    defaults_left: usize,
    suggestions_left: usize,
}

pub(super) fn prepare<'a>(
    check: Check<'a>,
    node: Node<'a>,
    schema: &'a Schema,
) -> Option<(Datum<'a>, Explained<'a>)> {
    let mut preparer = Preparer {
        check,
        top: node.id(),
        holders: Vec::new(),
        explained: Vec::new(),
        defaults_left: MOST_DEFAULTS,
        suggestions_left: MOST_SUGGESTIONS,
    };
    let is_published = matches!(check.role, Role::Resource { prunes: true, .. });
    let above = Above {
        default_of: None,
        keeps_unknown: false,
        is_in_metadata: false,
        is_published,
        is_discarded: false,
    };
    let datum = preparer.datum("", node, Some(schema), above);
    (preparer.defaults_left > 0).then_some((datum, preparer.explained))
}

impl<'a> Preparer<'a> {
    fn datum(
        &mut self,
        name: &'a str,
        node: Node<'a>,
        schema: Option<&'a Schema>,
        mut above: Above<'a>,
    ) -> Datum<'a> {
        let (place, is_default) = (above.default_of.unwrap_or(node), above.default_of.is_some());
        let mut datum = Datum {
            name,
            node,
            place,
            is_default,
            schema,
            children: Vec::new(),
            is_faulty: Cell::new(false),
        };
        self.defaults_left = self.defaults_left.saturating_sub(is_default.into());
        if self.defaults_left == 0 {
            return datum;
        }
        // Whatever is inside a value of the wrong type would only echo that.
        let is_sound =
            above.is_discarded || schema.is_none_or(|schema| schema.has_type_of(node.value()));
        above.keeps_unknown |=
            !is_sound || schema.is_some_and(|schema| schema.keeps_unknown_fields);
        above.is_published &=
            schema.is_some_and(|schema| !schema.is_nullable) && !above.keeps_unknown && !is_default;
        match node.value() {
            Value::List => {
                let items = schema.and_then(|schema| schema.items.as_deref());
                datum.children = node
                    .items()
                    .map(|item| self.member("", item, items, above))
                    .collect();
            }
            Value::Map => self.fill_map(&mut datum, schema.filter(|_| is_sound), above),
            _ => {}
        }
        datum
    }

    /// An item or entry, or its default if it is null and may not be.
    fn member(
        &mut self,
        name: &'a str,
        node: Node<'a>,
        schema: Option<&'a Schema>,
        above: Above<'a>,
    ) -> Datum<'a> {
        let target = self.check.inspection.target;
        if node.is_null() && name.is_empty() && self.refuses_null(node, above) {
            let datum = self.datum(name, node, schema, above);
            datum.is_faulty.set(true);
            return datum;
        }
        let is_replaced =
            |schema: &&Schema| node.is_null() && !schema.is_nullable && target.since(20);
        match schema
            .filter(is_replaced)
            .and_then(|schema| self.default(schema))
        {
            Some(default) => self.datum(
                name,
                default,
                schema,
                Above {
                    default_of: above.default_of.or(Some(node)),
                    ..above
                },
            ),
            None => self.datum(name, node, schema, above),
        }
    }

    fn default(&self, schema: &Schema) -> Option<Node<'a>> {
        let applies = |_: &NodeId| {
            matches!(self.check.role, Role::Resource { .. })
                && self
                    .check
                    .inspection
                    .target
                    .has_gate(&gates::CUSTOM_RESOURCE_DEFAULTING)
        };
        schema
            .default
            .filter(applies)
            .map(|id| self.check.crd.node(id))
    }

    fn fill_map(&mut self, datum: &mut Datum<'a>, schema: Option<&'a Schema>, above: Above<'a>) {
        let map = datum.node;
        let is_top = map.id() == self.top && !datum.is_default;
        let is_root = is_top && !matches!(self.check.role, Role::Default { is_root: false });
        let is_resource = is_root || schema.is_some_and(|schema| schema.is_embedded);
        let drops_status = is_root
            && matches!(
                self.check.role,
                Role::Resource {
                    drops_status: true,
                    ..
                }
            );
        let outer = self.holders.len();
        self.holders.extend(
            schema
                .filter(|_| !datum.is_default)
                .map(|schema| (map, schema)),
        );
        datum.children.reserve(map.entries().len());
        for entry in map.entries() {
            let own = schema.and_then(|schema| schema.entry(entry.name));
            let is_metadata = above.is_in_metadata
                || (is_resource && matches!(entry.name, "apiVersion" | "kind" | "metadata"));
            let is_known =
                own.is_some() || schema.is_some_and(|schema| schema.allows_others.is_some());
            let below = Above {
                keeps_unknown: is_metadata || (above.keeps_unknown && !is_known),
                is_in_metadata: is_metadata,
                is_discarded: above.is_discarded || (drops_status && entry.name == "status"),
                ..above
            };
            if !is_known
                && !below.keeps_unknown
                && !matches!(self.check.role, Role::Resource { prunes: false, .. })
            {
                if !datum.is_default && self.unknown(entry, schema, above) {
                    datum.is_faulty.set(true);
                }
            } else if !entry.value.is_null() || !self.prunes_null(entry, schema, above) {
                datum
                    .children
                    .push(self.member(entry.name, entry.value, own, below));
            }
        }
        self.holders.truncate(outer);
        sort(&mut datum.children);
        let Some(schema) = schema else { return };
        self.add_defaults(datum, schema, above);
        if drops_status {
            datum.children.retain(|child| child.name != "status");
        }
        let is_own_object = is_root && matches!(self.check.role, Role::Resource { .. });
        if is_resource && !is_own_object && !datum.is_default {
            embedded::check(
                Cursor::new(self.check.inspection, map),
                datum,
                above.is_discarded,
                above.is_published,
            );
        }
    }

    fn add_defaults(&mut self, datum: &mut Datum<'a>, schema: &'a Schema, above: Above<'a>) {
        let mut added = Vec::new();
        let written = self.check.crd.node(schema.node);
        let required = LazyCell::new(|| words(written, "required").collect::<HashSet<_>>());
        for (name, property) in schema
            .properties
            .iter()
            .filter(|(_, property)| property.default.is_some())
        {
            let Some(default) = self.default(property).filter(|_| datum.get(name).is_none()) else {
                continue;
            };
            let below = Above {
                default_of: Some(datum.place),
                keeps_unknown: false,
                ..above
            };
            added.push(self.datum(name, default, Some(property), below));
            if above.is_published
                && !property.is_nullable
                && required.contains(&**name)
                && self.client_knows_schema()
            {
                let message = format!("{} is required, so the object is refused", quoted(name));
                self.check
                    .cursor(datum)
                    .get(name)
                    .report(&FIELD_REQUIRED, message)
                    .help("set it: up to 1.24, kubectl insists on a required field even if it has a default");
            }
        }
        if !added.is_empty() {
            datum.children.append(&mut added);
            sort(&mut datum.children);
        }
    }

    fn client_knows_schema(&self) -> bool {
        let target = self.check.inspection.target;
        self.check.inspection.request.client_validates()
            && target.has_gate(&gates::CUSTOM_RESOURCE_PUBLISH_OPEN_API)
    }

    /// Reports a null item or value that kubectl refuses.
    fn refuses_null(&self, null: Node<'a>, above: Above<'a>) -> bool {
        let is_refused = above.is_published && self.client_knows_schema();
        if is_refused {
            let place = Cursor::new(self.check.inspection, null);
            let message = format!(
                "{} has no value, so kubectl up to 1.24 refuses the object",
                place.subject()
            );
            place
                .report(&VALUE_NULL, message)
                .help("give it a value, or remove it");
        }
        is_refused
    }

    /// Whether an entry without a value is gone by the time of validation.
    fn prunes_null(&self, entry: Entry<'a>, schema: Option<&Schema>, above: Above<'a>) -> bool {
        let target = self.check.inspection.target;
        if above.default_of.is_none() && self.check.inspection.request.client_prunes_nulls() {
            return true;
        }
        let is_free_map = schema.is_some_and(|schema| schema.properties.is_empty());
        let own = schema.and_then(|schema| schema.entry(entry.name));
        (is_free_map && self.refuses_null(entry.value, above))
            || (own.is_some_and(|own| !own.is_nullable && (own.default.is_none() || !is_free_map))
                && matches!(self.check.role, Role::Resource { prunes: true, .. })
                && target.since(20))
    }

    /// Whether the field refuses the object.
    #[cold]
    fn unknown(&mut self, entry: Entry<'a>, schema: Option<&Schema>, above: Above<'a>) -> bool {
        let target = self.check.inspection.target;
        let is_null = entry.value.is_null();
        let has_fields = schema
            .is_some_and(|schema| schema.ty == JsonType::Object && !schema.properties.is_empty());
        if is_null && !has_fields && self.refuses_null(entry.value, above) {
            return true;
        }
        let is_noticed = || match self.check.inspection.request.is_server_side() {
            _ if target.since(25) => true,
            true => has_fields,
            false => has_fields && above.is_published && self.client_knows_schema(),
        };
        let is_refused = match self.check.role {
            Role::Default { .. } => {
                !is_null || !self.check.inspection.request.client_prunes_nulls()
            }
            Role::Resource { .. } => {
                self.check.inspection.request.refuses_unknown_field(is_null) && is_noticed()
            }
        };
        if is_refused || !is_null {
            let holders = if schema.is_some() && self.suggestions_left > 0 {
                &self.holders[..]
            } else {
                &[]
            };
            self.suggestions_left = self.suggestions_left.saturating_sub(1);
            let fills = unknown_field::report(self.check, entry, holders, is_refused);
            self.explained.extend(fills.filter(|_| is_refused));
        }
        is_refused
    }
}

fn sort(entries: &mut [Datum<'_>]) {
    entries.sort_by_key(|entry| entry.name);
}
