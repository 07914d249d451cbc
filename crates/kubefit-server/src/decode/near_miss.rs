//! What the author of an unknown field most likely meant: another key, or another place.

use kubefit_api::{Field, Release, Struct, Type};
use kubefit_model::closest;
use kubefit_yaml::{Entry, Node, NodeId, Value};

use super::repairs::is_one_slip;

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
    Rename {
        name: &'static str,
        is_certain: bool,
    },
    /// A struct nearby has a field of this name, and lacks a value for it.
    Move(Destination<'a>),
    /// A guess: it may be an entry of a map with free keys, such as `labels`.
    Entry(Destination<'a>),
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
    /// What the map there stands for, unless its keys are free.
    pub schema: Option<&'static Struct>,
    /// Whether some other place would do as well.
    pub has_rival: bool,
    /// Whether it is a choice among several items of a list, or a map that takes any key.
    pub is_loose: bool,
}

impl<'a> Destination<'a> {
    fn new(written: Node<'a>, up: usize, schema: Option<&'static Struct>) -> Self {
        Self {
            written,
            to_add: Vec::new(),
            up,
            down: Vec::new(),
            schema,
            has_rival: false,
            is_loose: false,
        }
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
            Self::Rename { name, .. } => format!("did you mean `{name}`?"),
            Self::Entry(place) => {
                format!(
                    "if this is an entry of `{}`, it belongs one level down",
                    place.down.concat()
                )
            }
            Self::Move(place) => match (place.up, place.down.len(), place.down.join(".")) {
                (0, down, path) => format!("this belongs {} down, under `{path}`", levels(down)),
                (up, 0, _) => format!("this belongs {} up", levels(up)),
                (up, _, path) => {
                    format!("this belongs under the `{path}` that is {} up", levels(up))
                }
            },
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

/// `start` is an ancestor of the entry, with its type.
pub(super) fn find<'a>(
    entry: Entry<'a>,
    holder: Holder<'a>,
    start: (Node<'a>, Type),
    release: Release,
) -> Option<NearMiss<'a>> {
    let search = Search { entry, release };
    let unwritten = || {
        search
            .fields_of(holder.schema)
            .filter(|field| holder.map.get(field.name).is_none())
    };
    let rename = closest(entry.name, unwritten().map(|field| field.name));
    let free_map = search.free_map_beside(holder);
    let mut place = search.nearest_place(holder, start);
    // A label may well be called `name`.
    if let Some(place) = &mut place {
        place.has_rival |= free_map.is_some() && entry.name == "name";
    }
    // An exact match next door is better evidence than a similar word, but not than the same word in another case.
    let is_next_door = place
        .as_ref()
        .is_some_and(|place| place.up + place.down.len() == 1);
    let rename = rename.filter(|name| !is_next_door || name.eq_ignore_ascii_case(entry.name));
    let is_certain = |name: &str| {
        let mut near = search
            .fields_of(holder.schema)
            .filter(|field| is_one_slip(entry.name, field.name));
        let exact = name.eq_ignore_ascii_case(entry.name);
        (exact || (near.clone().count() == 1 && place.is_none()))
            && near.any(|field| field.name == name && search.fits(field.value))
    };
    rename
        .map(|name| NearMiss::Rename {
            name,
            is_certain: is_certain(name),
        })
        .or(place.map(NearMiss::Move))
        .or(free_map.map(NearMiss::Entry))
}

/// Where an entry of a map with free keys belongs, if it is a field of the struct above, as `annotations` is when it
/// is indented under `labels`.
pub(super) fn find_above_free_map<'a>(
    entry: Entry<'a>,
    start: (Node<'a>, Type),
    release: Release,
) -> Option<NearMiss<'a>> {
    let above = holders(start, entry.value.parent()?, Some(release)).pop()?;
    let is_field = Search { entry, release }.has_room(above.schema, Some(above.map));
    let free_map = entry.value.parent()?;
    // Among a schema's `properties`, it may as well have slipped out of one of them.
    let has_rival = free_map
        .entries()
        .any(|other| other.value.is_map() && other.name != entry.name);
    (is_field && above.map.id() != free_map.id()).then(|| {
        NearMiss::Move(Destination {
            has_rival,
            ..Destination::new(above.map, 1, None)
        })
    })
}

/// The maps from `start` down to `node` that stand for structs, outermost first. Without a release, any will do.
pub(super) fn holders<'a>(
    start: (Node<'a>, Type),
    node: Node<'a>,
    release: Option<Release>,
) -> Vec<Holder<'a>> {
    let below_start = std::iter::successors(Some(node), |node| node.parent())
        .take_while(|node| node.id() != start.0.id());
    let mut way_down: Vec<_> = below_start.collect();
    let (mut current, mut expected) = start;
    let mut holders = Vec::new();
    loop {
        let next = way_down.pop();
        expected = match (expected, expected.innermost_struct()) {
            (Type::List(inner) | Type::Map(inner), _) => *inner,
            (_, Some(schema)) if current.is_map() => {
                holders.push(Holder {
                    map: current,
                    schema,
                });
                let name = next.and_then(Node::holder).map_or("", |entry| entry.name);
                let mut forms = schema.fields_named(name).iter();
                let field = forms
                    .find(|field| release.is_none_or(|release| field.present.contains(release)));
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
    fn fields_of(&self, schema: &'static Struct) -> impl Iterator<Item = &'static Field> + Clone {
        schema
            .fields
            .iter()
            .filter(|field| field.present.contains(self.release))
    }

    fn nearest_place(
        &self,
        holder: Holder<'a>,
        start: (Node<'a>, Type),
    ) -> Option<Destination<'a>> {
        let mut places = Vec::new();
        let ancestors = holders(start, holder.map, Some(self.release));
        for (up, ancestor) in ancestors.iter().rev().take(FARTHEST + 1).enumerate() {
            self.collect_places(
                Destination::new(ancestor.map, up, None),
                ancestor.schema,
                &mut places,
            );
        }
        // A map off to the side is plausible only if it goes by the same key, as the two `securityContext`s do.
        let own_key = holder.map.holder().map(|entry| entry.name);
        places.retain(|place| {
            place.up == 0 || place.down.is_empty() || place.down.last().copied() == own_key
        });
        // A name that many unwritten maps have says little.
        let is_guess = |place: &Destination<'_>| !place.to_add.is_empty();
        if places.iter().filter(|place| is_guess(place)).count() > 2 {
            places.retain(|place| !is_guess(place));
        }
        // Wrong indentation leaves a key just below the map that it was meant for.
        let gap = |place: &Destination<'_>| {
            self.entry
                .key
                .span()
                .start
                .wrapping_sub(place.written.span().start)
        };
        let rank = |place: &Destination<'_>| (place.up + place.down.len(), is_guess(place));
        let mut best = places
            .iter()
            .min_by_key(|place| (rank(place), gap(place)))?
            .clone();
        best.has_rival = places
            .iter()
            .filter(|place| rank(place) == rank(&best))
            .count()
            > 1;
        Some(best)
    }

    fn collect_places(
        &self,
        place: Destination<'a>,
        schema: &'static Struct,
        places: &mut Vec<Destination<'a>>,
    ) {
        let written = Some(place.written).filter(|_| place.to_add.is_empty());
        if self.has_room(schema, written) {
            return places.push(Destination {
                schema: Some(schema),
                ..place
            });
        }
        if place.down.len() == FARTHEST {
            return;
        }
        for field in self
            .fields_of(schema)
            .filter(|field| field.name != "status")
        {
            let (Type::Object(inner)
            | Type::ObjectOrList(inner)
            | Type::List(&Type::Object(inner))) = field.value
            else {
                continue;
            };
            if !self.may_lead_to_room(inner, FARTHEST - place.down.len() - 1) {
                continue;
            }
            let mut next = place.clone();
            next.down.push(field.name);
            let mut value = written.and_then(|map| map.get(field.name));
            if matches!(field.value, Type::List(_)) {
                let items = value.into_iter().flat_map(Node::items);
                let lacking = items.filter(|item| item.get(self.entry.name).is_none());
                next.is_loose |= lacking.clone().count() > 1;
                let Some(item) = lacking.last() else { continue };
                value = Some(item);
            }
            match value {
                Some(value) if value.is_map() || value.is_null() => next.written = value,
                Some(_) => continue,
                None => next.to_add.push(field.name),
            }
            self.collect_places(next, inner, places);
        }
    }

    /// Whether a field of the entry's name lies so many structs down, or fewer. It spares most of the search.
    fn may_lead_to_room(&self, schema: &'static Struct, depth: usize) -> bool {
        let mut inner = schema
            .fields
            .iter()
            .filter_map(|field| field.value.innermost_struct());
        !schema.fields_named(self.entry.name).is_empty()
            || (depth > 0 && inner.any(|inner| self.may_lead_to_room(inner, depth - 1)))
    }

    /// The map that a label or the like may have slipped out of: the one just above it, or else an empty one.
    fn free_map_beside(&self, holder: Holder<'a>) -> Option<Destination<'a>> {
        let siblings = holder.map.entries();
        let known = siblings
            .filter_map(|other| Some((holder.schema.field(other.name, self.release)?, other)));
        let above = known
            .clone()
            .take_while(|(_, other)| other.key.span() < self.entry.key.span())
            .last();
        let mut candidates = above.into_iter().chain(
            known
                .clone()
                .filter(|(_, other)| other.value.entries().len() == 0),
        );
        let (field, other) = candidates.find(|(field, other)| {
            matches!(field.value, Type::Map(value) if self.fits(*value))
                && (other.value.is_map() || other.value.is_null())
        })?;
        let has_rival = known
            .filter(|(field, _)| matches!(field.value, Type::Map(_)))
            .count()
            > 1;
        Some(Destination {
            down: vec![field.name],
            has_rival,
            is_loose: true,
            ..Destination::new(other.value, 0, None)
        })
    }

    fn has_room(&self, schema: &'static Struct, written: Option<Node<'a>>) -> bool {
        schema
            .field(self.entry.name, self.release)
            .is_some_and(|field| self.fits(field.value))
            && written.is_none_or(|map| map.get(self.entry.name).is_none())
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
