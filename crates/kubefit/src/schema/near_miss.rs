//! What the author of an unknown field most likely meant: another key, or another place.

use kubefit_api::{Field, Release, Struct, Type};
use kubefit_yaml::{Entry, Node, NodeId, Value};

use crate::suggest::closest;

/// How many levels up, and then down, a misplaced field is looked for.
const FARTHEST: usize = 3;

/// A map, and the struct that it stands for.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    pub map: Node<'a>,
    pub schema: &'static Struct,
}

pub(super) enum NearMiss<'a> {
    /// The key is a slip for this one, which the map lacks.
    Rename(&'static str),
    Move(Destination<'a>),
}

/// Where an entry belongs.
#[derive(Clone)]
pub(super) struct Destination<'a> {
    /// The last value on the way there that is written. It is a map or null.
    pub written: Node<'a>,
    /// The keys to add below `written`, from the outside in.
    pub to_add: Vec<&'static str>,
    /// The way there: so many maps up, then down through these keys.
    pub up: usize,
    pub down: Vec<&'static str>,
}

impl<'a> NearMiss<'a> {
    /// The map that gains a key once the slip is put right, and that key.
    pub fn fills(self, entry: Entry<'a>, map: Node<'a>) -> (NodeId, &'a str) {
        match self {
            Self::Rename(name) => (map.id(), name),
            Self::Move(place) => (place.written.id(), place.to_add.first().copied().unwrap_or(entry.name)),
        }
    }
}

/// `start` is an ancestor of the entry, with its type.
pub(super) fn find<'a>(
    entry: Entry<'a>,
    holder: Holder<'a>,
    start: (Node<'a>, Type),
    release: Release,
) -> Option<NearMiss<'a>> {
    let search = Search { entry, release };
    let unwritten = search.fields_of(holder.schema).filter(|field| holder.map.get(field.name).is_none());
    let rename = closest(entry.name, unwritten.map(|field| field.name));
    let place = search.nearest_place(holder, start).or_else(|| search.free_map_above(holder));
    // An exact match next door is better evidence than a similar word, but not than the same word in another case.
    let is_next_door = place.as_ref().is_some_and(|place| place.up + place.down.len() == 1);
    let rename = rename.filter(|name| !is_next_door || name.eq_ignore_ascii_case(entry.name));
    rename.map(NearMiss::Rename).or(place.map(NearMiss::Move))
}

/// The maps from `start` down to `node` that stand for structs, outermost first. Without a release, any will do.
pub(super) fn holders<'a>(start: (Node<'a>, Type), node: Node<'a>, release: Option<Release>) -> Vec<Holder<'a>> {
    let below_start =
        std::iter::successors(Some(node), |node| node.parent()).take_while(|node| node.id() != start.0.id());
    let mut way_down: Vec<_> = below_start.collect();
    let (mut current, mut expected) = start;
    let mut holders = Vec::new();
    loop {
        let next = way_down.pop();
        expected = match (expected, expected.innermost_struct()) {
            (Type::List(inner) | Type::Map(inner), _) => *inner,
            (_, Some(schema)) if current.is_map() => {
                holders.push(Holder { map: current, schema });
                let name = next.and_then(Node::holder).map_or("", |entry| entry.name);
                let mut forms = schema.fields_named(name);
                let field = forms.find(|field| release.is_none_or(|release| field.present.contains(release)));
                field.map_or(Type::Any, |field| field.value)
            }
            _ => expected,
        };
        let Some(next) = next else { return holders };
        current = next;
    }
}

struct Search<'a> {
    entry: Entry<'a>,
    release: Release,
}

impl<'a> Search<'a> {
    fn fields_of(&self, schema: &'static Struct) -> impl Iterator<Item = &'static Field> {
        schema.fields.iter().filter(|field| field.present.contains(self.release))
    }

    fn nearest_place(&self, holder: Holder<'a>, start: (Node<'a>, Type)) -> Option<Destination<'a>> {
        let mut places = Vec::new();
        let ancestors = holders(start, holder.map, Some(self.release));
        for (up, ancestor) in ancestors.iter().rev().take(FARTHEST + 1).enumerate() {
            let place = Destination { written: ancestor.map, to_add: Vec::new(), up, down: Vec::new() };
            self.collect_places(place, ancestor.schema, &mut places);
        }
        // A map off to the side is plausible only if it goes by the same key, as the two `securityContext`s do.
        let own_key = holder.map.holder().map(|entry| entry.name);
        places.retain(|place| place.up == 0 || place.down.is_empty() || place.down.last().copied() == own_key);
        // A name that many unwritten maps have says little.
        let is_guess = |place: &Destination<'_>| !place.to_add.is_empty();
        if places.iter().filter(|place| is_guess(place)).count() > 2 {
            places.retain(|place| !is_guess(place));
        }
        // Wrong indentation leaves a key just below the map that it was meant for.
        let gap = |place: &Destination<'_>| self.entry.key.span().start.wrapping_sub(place.written.span().start);
        places.into_iter().min_by_key(|place| (place.up + place.down.len(), is_guess(place), gap(place)))
    }

    fn collect_places(&self, place: Destination<'a>, schema: &'static Struct, places: &mut Vec<Destination<'a>>) {
        let written = Some(place.written).filter(|_| place.to_add.is_empty());
        let has_room = written.is_none_or(|map| map.get(self.entry.name).is_none());
        if has_room && schema.field(self.entry.name, self.release).is_some_and(|field| self.fits(field.value)) {
            return places.push(place);
        }
        if place.down.len() == FARTHEST {
            return;
        }
        for field in self.fields_of(schema).filter(|field| field.name != "status") {
            let mut next = place.clone();
            next.down.push(field.name);
            let (inner, value) = match (field.value, written.and_then(|map| map.get(field.name))) {
                (Type::Object(inner) | Type::ObjectOrList(inner), value) => (inner, value),
                (Type::List(&Type::Object(inner)), Some(list)) if list.items().len() > 0 => {
                    (inner, list.items().last())
                }
                _ => continue,
            };
            match value {
                Some(value) if value.is_map() || value.is_null() => next.written = value,
                Some(_) => continue,
                None => next.to_add.push(field.name),
            }
            self.collect_places(next, inner, places);
        }
    }

    /// A label or the like that has slipped out of the map above it.
    fn free_map_above(&self, holder: Holder<'a>) -> Option<Destination<'a>> {
        let above = holder.map.entries().take_while(|other| other.key.id() != self.entry.key.id());
        let known = above.filter_map(|other| Some((holder.schema.field(other.name, self.release)?, other.value)));
        let (field, written) = known.last()?;
        let is_no_field_name = !self.entry.name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_likely = written.is_null() || written.is_map() && (written.entries().len() == 0 || is_no_field_name);
        (is_likely && matches!(field.value, Type::Map(value) if self.fits(*value))).then(|| Destination {
            written,
            to_add: Vec::new(),
            up: 0,
            down: vec![field.name],
        })
    }

    /// Whether the entry's value has the outline of this type.
    fn fits(&self, expected: Type) -> bool {
        match (expected, self.entry.value.value()) {
            (Type::Any, _) | (_, Value::Null) => true,
            (Type::List(_), value) => value == Value::List,
            (Type::Map(_) | Type::AnyMap | Type::Object(_), value) => value == Value::Map,
            (_, Value::List | Value::Map) => expected.innermost_struct().is_some(),
            _ => true,
        }
    }
}
