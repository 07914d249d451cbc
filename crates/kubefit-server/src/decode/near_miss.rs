//! What the author of an unknown field most likely meant: another key, or another place.

use kubefit_api::Type;
use kubefit_model::{closest, is_one_slip, quoted};
use kubefit_yaml::{Entry, Node, NodeId, Value};

use crate::schema::SchemaView;

/// How many levels up, and then down, a misplaced field is looked for.
const FARTHEST: usize = 3;

/// A suggestion reads whole maps and schemas, so one for each of very many faults would take quadratic time.
const MOST_SUGGESTIONS: usize = 100;

/// A suggestion counts once more for each so many keys beside its own.
const KEYS_PER_SUGGESTION: usize = 1000;

/// A value with its schema.
#[derive(Clone, Copy)]
struct Holder<'a> {
    node: Node<'a>,
    schema: SchemaView<'a>,
}

pub(crate) enum NearMiss<'a> {
    /// The key is a slip for this one, which the map lacks.
    Rename { name: &'a str, is_certain: bool },
    /// A map nearby has a field of this name, and lacks a value for it.
    Move(Destination<'a>),
    /// A guess: it may be an entry of a map with free keys, such as `labels`.
    Entry(Destination<'a>),
}

/// Where an entry belongs.
#[derive(Clone)]
pub(crate) struct Destination<'a> {
    /// The last value on the way there that is written. It is a map or null.
    pub written: Node<'a>,
    /// The keys to add below `written`, from the outside in.
    pub to_add: Vec<&'a str>,
    /// The way there: so many maps up, then down through these keys.
    pub up: usize,
    pub down: Vec<&'a str>,
    /// The entries directly below the misplaced one that belong in the same place.
    pub followers: Vec<Entry<'a>>,
    /// Whether the entry could as well be meant for some other place.
    pub has_rival: bool,
    /// Whether it is a choice among several items of a list, or a map that takes any key.
    pub is_loose: bool,
}

impl<'a> Destination<'a> {
    fn new(written: Node<'a>, up: usize) -> Self {
        Self {
            written,
            to_add: Vec::new(),
            up,
            down: Vec::new(),
            followers: Vec::new(),
            has_rival: false,
            is_loose: false,
        }
    }

    fn distance(&self) -> usize {
        self.up + self.down.len()
    }
}

impl<'a> NearMiss<'a> {
    pub fn advice(&self) -> String {
        let levels = |count| {
            if count == 1 {
                "one level".to_owned()
            } else {
                format!("{count} levels")
            }
        };
        match self {
            Self::Rename { name, .. } => format!("did you mean {}?", quoted(name)),
            Self::Entry(place) => format!(
                "if this is an entry of {}, it belongs one level down",
                quoted(&place.down.concat())
            ),
            Self::Move(place) => {
                let path = quoted(&place.down.join("."));
                match (place.up, place.down.len()) {
                    (0, down) => format!("this belongs {} down, under {path}", levels(down)),
                    (up, 0) => format!("this belongs {} up", levels(up)),
                    (up, _) => format!("this belongs under the {path} that is {} up", levels(up)),
                }
            }
        }
    }

    /// The map that gains a key once the slip is put right, and that key.
    pub fn fills(self, entry: Entry<'a>, map: Node<'a>) -> (NodeId, &'a str) {
        match self {
            Self::Rename { name, .. } => (map.id(), name),
            Self::Move(place) | Self::Entry(place) => (
                place.written.id(),
                place.to_add.first().copied().unwrap_or(entry.name),
            ),
        }
    }
}

/// Makes the suggestions for the slips within one value, of a built-in kind or of a custom one.
pub(crate) struct Suggester<'a> {
    start: Holder<'a>,
    suggestions_left: usize,
}

impl<'a> Suggester<'a> {
    pub fn new(node: Node<'a>, schema: SchemaView<'a>) -> Self {
        Self {
            start: Holder { node, schema },
            suggestions_left: MOST_SUGGESTIONS,
        }
    }

    /// For an entry that is no field of its map.
    pub fn for_unknown_field(&mut self, entry: Entry<'a>) -> Option<NearMiss<'a>> {
        let holders = self.holders(entry)?;
        let holder = *holders.last()?;
        let search = Search { entry };
        let free_map = search.free_map_beside(holder);
        let mut place = search.nearest_place(&holders);
        // A label may well be called `name`.
        if let Some(place) = &mut place {
            place.has_rival |= free_map.is_some() && entry.name == "name";
        }
        let mut near_miss = (search.rename(holder, place.as_ref()))
            .or(place.map(NearMiss::Move))
            .or(free_map.map(NearMiss::Entry))?;
        // The field may be right as it is, in a later release of the CRD. Only another case rules that out.
        if self.start.schema.is_custom() {
            match &mut near_miss {
                NearMiss::Rename { name, is_certain } => {
                    *is_certain &= name.eq_ignore_ascii_case(entry.name)
                }
                NearMiss::Move(place) | NearMiss::Entry(place) => place.has_rival = true,
            }
        }
        Some(near_miss)
    }

    /// For an entry of a map with free keys that has the wrong type. It may be a field of the map above, as
    /// `annotations` is when it is indented under `labels`.
    pub fn for_wrong_type(&mut self, entry: Entry<'a>) -> Option<NearMiss<'a>> {
        let above = self.holders(entry)?.pop()?;
        let free_map = entry.value.parent()?;
        let is_field = Search { entry }.has_room(above.schema, Some(above.node));
        // Among a schema's `properties`, it may as well have slipped out of one of them.
        let has_rival = free_map
            .entries()
            .any(|other| other.value.is_map() && other.name != entry.name);
        (is_field && above.node.id() != free_map.id()).then(|| {
            NearMiss::Move(Destination {
                has_rival,
                ..Destination::new(above.node, 1)
            })
        })
    }

    /// The maps with fields from the start down to an entry, outermost first. None once the suggestions are used up.
    fn holders(&mut self, entry: Entry<'a>) -> Option<Vec<Holder<'a>>> {
        let map = entry.value.parent()?;
        let cost = 1 + map.entries().len() / KEYS_PER_SUGGESTION;
        self.suggestions_left = self.suggestions_left.checked_sub(cost)?;
        let way_up = std::iter::successors(Some(map), |node| node.parent());
        let way_up: Vec<_> = way_up
            .take_while(|node| node.id() != self.start.node.id())
            .collect();
        let mut holders = vec![self.start];
        let mut schema = self.start.schema;
        for node in way_up.into_iter().rev() {
            schema = (node.holder()).map_or_else(|| schema.items(), |own| schema.entry(own.name));
            holders.push(Holder { node, schema });
        }
        holders.retain(|holder| holder.node.is_map() && holder.schema.values().is_none());
        Some(holders)
    }
}

struct Search<'a> {
    entry: Entry<'a>,
}

impl<'a> Search<'a> {
    /// `place` is where the entry could go under the name that it has.
    fn rename(&self, holder: Holder<'a>, place: Option<&Destination<'a>>) -> Option<NearMiss<'a>> {
        let (written, fields) = (self.entry.name, holder.schema.fields());
        let names = fields.iter().map(|(name, _)| *name);
        let name = closest(
            written,
            names.filter(|name| holder.node.get(name).is_none()),
        )?;
        let is_other_case = name.eq_ignore_ascii_case(written);
        // An exact match next door is better evidence than a similar word, but not than the same word in another case.
        if place.is_some_and(|place| place.distance() == 1) && !is_other_case {
            return None;
        }
        let mut near = fields.iter().filter(|(own, _)| is_one_slip(written, own));
        let is_only_reading = is_other_case || (near.clone().count() == 1 && place.is_none());
        let is_certain =
            is_only_reading && near.any(|(own, schema)| *own == name && self.fits(*schema));
        Some(NearMiss::Rename { name, is_certain })
    }

    /// `holders` are the maps down to the entry's own.
    fn nearest_place(&self, holders: &[Holder<'a>]) -> Option<Destination<'a>> {
        let own = holders.last()?;
        let mut places = Vec::new();
        for (up, holder) in holders.iter().rev().take(FARTHEST + 1).enumerate() {
            self.collect_places(
                Destination::new(holder.node, up),
                holder.schema,
                &mut places,
            );
        }
        // A map off to the side is plausible only if it goes by the same key, as the two `securityContext`s do.
        let own_key = own.node.holder().map(|entry| entry.name);
        places.retain(|(place, _)| {
            place.up == 0 || place.down.is_empty() || place.down.last().copied() == own_key
        });
        // A name that many unwritten maps have says little.
        let is_guess = |place: &Destination<'_>| !place.to_add.is_empty();
        if places.iter().filter(|(place, _)| is_guess(place)).count() > 2 {
            places.retain(|(place, _)| !is_guess(place));
        }
        // Wrong indentation leaves a key just below the map that it was meant for.
        let start = self.entry.key.span().start;
        let gap = |place: &Destination<'_>| start.wrapping_sub(place.written.span().start);
        let rank = |place: &Destination<'_>| (place.distance(), is_guess(place));
        let (best, schema) = places
            .iter()
            .min_by_key(|(place, _)| (rank(place), gap(place)))?;
        let equals = places.iter().filter(|(place, _)| rank(place) == rank(best));
        let slipped_too = |other: &Entry<'_>| {
            schema.field(other.name).is_some()
                && own.schema.field(other.name).is_none()
                && best.written.get(other.name).is_none()
        };
        let from_here = (own.node.entries()).skip_while(|other| other.name != self.entry.name);
        Some(Destination {
            has_rival: equals.count() > 1,
            followers: from_here.skip(1).take_while(slipped_too).collect(),
            ..best.clone()
        })
    }

    /// Collects the maps at and below a place that have room for the entry, each with its schema.
    fn collect_places(
        &self,
        place: Destination<'a>,
        schema: SchemaView<'a>,
        places: &mut Vec<(Destination<'a>, SchemaView<'a>)>,
    ) {
        let written = Some(place.written).filter(|_| place.to_add.is_empty());
        if self.has_room(schema, written) {
            return places.push((place, schema));
        }
        if place.down.len() == FARTHEST {
            return;
        }
        for (name, field) in schema.fields() {
            let Some(inner) = map_in(field).filter(|_| name != "status") else {
                continue;
            };
            if !self.may_lead_to_room(inner, FARTHEST - place.down.len() - 1) {
                continue;
            }
            let mut next = place.clone();
            next.down.push(name);
            let mut value = written.and_then(|map| map.get(name));
            if matches!(field.ty(), Type::List(_)) {
                let items = value.into_iter().flat_map(Node::items);
                let lacking = items.filter(|item| item.get(self.entry.name).is_none());
                next.is_loose |= lacking.clone().count() > 1;
                let Some(item) = lacking.last() else { continue };
                value = Some(item);
            }
            match value {
                Some(value) if value.is_map() || value.is_null() => next.written = value,
                Some(_) => continue,
                None => next.to_add.push(name),
            }
            self.collect_places(next, inner, places);
        }
    }

    /// Whether a field of the entry's name lies so many maps down, or fewer. It spares most of the search.
    fn may_lead_to_room(&self, schema: SchemaView<'a>, depth: usize) -> bool {
        let leads_on =
            |(_, field)| map_in(field).is_some_and(|inner| self.may_lead_to_room(inner, depth - 1));
        schema.field(self.entry.name).is_some()
            || (depth > 0 && schema.fields().into_iter().any(leads_on))
    }

    /// The map that a label or the like may have slipped out of: the one just above it, or else an empty one.
    fn free_map_beside(&self, holder: Holder<'a>) -> Option<Destination<'a>> {
        let siblings = holder.node.entries();
        let known = siblings.filter_map(|other| Some((holder.schema.field(other.name)?, other)));
        let above = known
            .clone()
            .take_while(|(_, other)| other.key.span() < self.entry.key.span())
            .last();
        let empty = (known.clone()).filter(|(_, other)| other.value.entries().len() == 0);
        let (_, other) = above.into_iter().chain(empty).find(|(field, other)| {
            field.values().is_some_and(|value| self.fits(value))
                && (other.value.is_map() || other.value.is_null())
        })?;
        Some(Destination {
            down: vec![other.name],
            has_rival: known.filter(|(field, _)| field.values().is_some()).count() > 1,
            is_loose: true,
            ..Destination::new(other.value, 0)
        })
    }

    fn has_room(&self, schema: SchemaView<'a>, written: Option<Node<'a>>) -> bool {
        let field = schema.field(self.entry.name);
        field.is_some_and(|field| self.fits(field))
            && written.is_none_or(|map| map.get(self.entry.name).is_none())
    }

    /// Whether the entry's value has the outline that this schema asks for.
    fn fits(&self, schema: SchemaView<'a>) -> bool {
        match (schema.ty(), self.entry.value.value()) {
            (Type::Any, _) | (_, Value::Null) => true,
            (Type::List(_), value) => value == Value::List,
            (Type::Map(_) | Type::AnyMap | Type::Object(_), value) => value == Value::Map,
            (expected, Value::List | Value::Map) => expected.innermost_struct().is_some(),
            _ => true,
        }
    }
}

/// The schema of the map that a field holds, itself or as each item. Fields that are mostly flags or words are left out.
fn map_in(field: SchemaView<'_>) -> Option<SchemaView<'_>> {
    match field.ty() {
        Type::List(_) => Some(field.items()),
        Type::Object(_) | Type::ObjectOrList(_) | Type::Map(_) => Some(field),
        _ => None,
    }
}
