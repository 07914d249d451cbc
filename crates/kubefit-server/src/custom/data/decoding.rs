//! Goes through a written value beside its schema, and prunes what the server prunes: the fields that the schema
//! does not have, and the nulls that it does not allow.

use foldhash::HashSet;
use kubefit_api::gates;
use kubefit_yaml::{Entry, Node, NodeId, Value};

use super::place::Place;
use super::unknown_field::{self, Fate};
use super::{Check, NULLS_UNSET_SINCE, Role, client, embedded};
use crate::decode::Suggester;
use crate::schema::crd::Schema;
use crate::schema::{RESOURCE_FIELDS, SchemaView};

/// What decoding has reported, so that validation does not report its consequences. The ids are of written nodes.
#[derive(Default)]
pub(in crate::custom) struct Slips {
    /// The values that are refused, and the maps with a field that is.
    refused: HashSet<NodeId>,
    /// The fields that maps lack because they are misspelt or misplaced.
    explained: Vec<(NodeId, String)>,
    /// The maps with a field that may be newer than the schema.
    with_new_field: HashSet<NodeId>,
}

impl Slips {
    pub(super) fn is_refused(&self, node: Node<'_>) -> bool {
        written_id(node).is_some_and(|id| self.refused.contains(&id))
    }

    pub(super) fn may_have_new_field(&self, map: Node<'_>) -> bool {
        !self.with_new_field.is_empty()
            && written_id(map).is_some_and(|id| self.with_new_field.contains(&id))
    }

    /// The fields that a map would have but for a slip.
    pub(super) fn lost_from(&self, map: Node<'_>) -> impl Iterator<Item = &str> {
        let id = written_id(map);
        let own = (self.explained.iter()).filter(move |(map, _)| Some(*map) == id);
        own.map(|(_, name)| &**name)
    }

    fn refuse(&mut self, node: Node<'_>) {
        self.refused.extend(written_id(node));
    }
}

fn written_id(node: Node<'_>) -> Option<NodeId> {
    node.written().map(Node::id)
}

struct Decoder<'a> {
    check: Check<'a>,
    suggester: Suggester<'a>,
    slips: Slips,
}

pub(super) fn decode<'a>(check: Check<'a>, node: Node<'a>) -> Slips {
    let target = check.inspection.target;
    let view = SchemaView::custom(check.schema, check.crd, check.is_whole_object(), target);
    let mut decoder = Decoder {
        check,
        suggester: Suggester::new(node.written().unwrap_or(node), view),
        slips: Slips::default(),
    };
    decoder.value(&Place::top(node, check.schema));
    decoder.slips
}

impl<'a> Decoder<'a> {
    fn value(&mut self, place: &Place<'_, 'a>) {
        let value = place.node.value();
        // Whatever is inside a value of the wrong type would only echo that, unless its type is never questioned.
        let has_wrong_type = place.schema.is_some_and(|own| !own.has_type_of(value));
        if has_wrong_type && !self.is_discarded(place) {
            return;
        }
        match value {
            Value::List => self.list(place),
            Value::Map => self.map(place),
            _ => {}
        }
    }

    fn list(&mut self, list: &Place<'_, 'a>) {
        for item in list.node.items() {
            if !item.is_null() {
                self.value(&list.below(None, item));
            } else if client::refuses_null(self.check, list, item) {
                self.slips.refuse(item);
            }
        }
    }

    fn map(&mut self, map: &Place<'_, 'a>) {
        let is_object = (map.is_top() && self.check.is_whole_object())
            || map.schema.is_some_and(|schema| schema.is_embedded);
        for entry in map.node.entries() {
            // These decode as they do in any object, whatever the schema says of them.
            if is_object && RESOURCE_FIELDS.contains(&entry.name) {
                if entry.value.is_null() {
                    self.check.inspection.drop_value(entry.value);
                }
            } else if map.schema.is_some_and(|schema| schema.allows(entry.name)) {
                self.known_entry(map, entry);
            } else if self.prunes() && !map.keeps_unknown_fields() {
                self.unknown_entry(map, entry);
            }
        }
        client::check_required(self.check, map);
        let is_resource_itself = map.is_top() && matches!(self.check.role, Role::Resource { .. });
        if is_object && !is_resource_itself && !embedded::decodes(self.check, map) {
            self.slips.refuse(map.node);
        }
    }

    fn known_entry(&mut self, map: &Place<'_, 'a>, entry: Entry<'a>) {
        let place = map.below(Some(entry.name), entry.value);
        if !entry.value.is_null() {
            return self.value(&place);
        }
        if client::refuses_null(self.check, map, entry.value) || self.prunes_null(place.schema) {
            self.check.inspection.drop_value(entry.value);
        }
    }

    #[cold]
    fn unknown_entry(&mut self, map: &Place<'_, 'a>, entry: Entry<'a>) {
        self.check.inspection.drop_value(entry.value);
        let is_null = entry.value.is_null();
        if is_null && client::refuses_null(self.check, map, entry.value) {
            return self.slips.refuse(map.node);
        }
        let is_refused = self.refuses_unknown_field(map, is_null);
        // A field that only the cluster's copy has is pruned unseen.
        let written = entry.value.written().and_then(Node::holder);
        let Some(entry) = written.filter(|_| is_refused || !is_null) else {
            return;
        };
        let near_miss = self.suggester.for_unknown_field(entry);
        let is_slip = |near_miss| self.check.is_surely_slip(map, entry, near_miss);
        let fate = match is_refused {
            _ if self.check.may_be_stale() && !near_miss.as_ref().is_some_and(is_slip) => {
                self.slips.with_new_field.extend(written_id(map.node));
                Fate::Doubtful { is_refused }
            }
            true => Fate::Refused,
            false => Fate::Discarded,
        };
        unknown_field::report(self.check.inspection, entry, near_miss.as_ref(), fate);
        if fate == Fate::Refused {
            self.slips.refuse(map.node);
            let filled = near_miss.zip(map.node.written());
            let filled = filled.map(|(near_miss, map)| near_miss.fills(entry, map));
            (self.slips.explained).extend(filled.map(|(map, name)| (map, name.to_owned())));
        }
    }

    fn refuses_unknown_field(&self, map: &Place<'_, 'a>, is_null: bool) -> bool {
        let inspection = self.check.inspection;
        let request = inspection.request;
        if matches!(self.check.role, Role::Default { .. }) {
            return !is_null || !request.client_prunes_nulls();
        }
        // Before the server checked fields itself, only server-side apply and kubectl did, in maps that list some.
        let is_noticed = || {
            (inspection.target).has_gate(&gates::SERVER_SIDE_FIELD_VALIDATION)
                || (map.schema.is_some_and(Schema::has_fields)
                    && (request.is_server_side() || client::validates(self.check, map)))
        };
        request.refuses_unknown_field(is_null) && is_noticed()
    }

    fn prunes(&self) -> bool {
        !matches!(self.check.role, Role::Resource { prunes: false, .. })
    }

    /// A null that has a default is left for that to replace. Server-side apply skips this step of decoding.
    fn prunes_null(&self, schema: Option<&Schema>) -> bool {
        schema.is_some_and(|own| !own.is_nullable && own.default.is_none())
            && matches!(self.check.role, Role::Resource { prunes: true, .. })
            && !self.check.inspection.request.is_server_side()
            && self.check.inspection.target.since(NULLS_UNSET_SINCE)
    }

    fn is_discarded(&self, place: &Place<'_, 'a>) -> bool {
        self.check.has_status_subresource() && place.is_in_status()
    }
}
