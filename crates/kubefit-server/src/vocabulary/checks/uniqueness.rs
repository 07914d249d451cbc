//! Values that may occur only once.

use std::hash::Hash;

use foldhash::HashMap;
use kubefit_model::{quoted, rule};

use crate::inspection::Cursor;

rule! {
    /// Two items of a list share something that must be unique, such as a name or a port.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{name: http, port: 80}, {name: http, port: 443}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{name: http, port: 80}, {name: https, port: 443}]
    /// ```
    pub(crate) VALUE_DUPLICATE = "value-duplicate", Error
    symptom {
        messages: &[
            "{path}: Duplicate value",
            "{path}: Invalid value … must be unique",
            "{path}: Invalid value … must contain unique",
            "{path}: Invalid value … duplicate",
        ],
        cause: "{field} repeats something that must be unique in its list",
        remedy: "rename or remove one of the two; on an update, the other may be left over in the cluster",
        perhaps: "the other item is in the object that the cluster has, and the update keeps it",
    }
}

/// Up to this many items, comparing each pair is quicker than hashing, and allocates nothing.
const FEW: usize = 16;

impl<'a> Cursor<'a> {
    /// Reports each string that occurs twice in this list.
    pub fn unique(self) -> Self {
        unique_texts(self.items());
        self
    }

    /// Reports each item of this list that has the same string in `field` as an earlier one.
    pub fn unique_by(self, field: &'a str) -> Self {
        unique_texts(self.items().map(|item| item.get(field)));
        self
    }

    /// Reports that it repeats `first`. `what` names the thing repeated, as in "port 80/TCP".
    pub fn repeats(self, first: Self, what: &str) {
        self.report(
            &VALUE_DUPLICATE,
            format!("{what} is used twice, and must be unique"),
        )
        .help("change or remove one of the two")
        .related(first.place(), "first used here");
    }
}

/// Reports each string that occurs twice among these. Empty ones are left to other checks.
pub(crate) fn unique_texts<'a>(places: impl Iterator<Item = Cursor<'a>>) {
    let mut seen = Seen::default();
    for place in places.filter(|place| !place.text().is_empty()) {
        if let Some(first) = seen.earlier(place.text(), place) {
            place.repeats(first, &quoted(place.text()));
        }
    }
}

/// Remembers where each key was first met, without allocating while the keys are few.
pub(crate) struct Seen<'a, Key> {
    few: [Option<(Key, Cursor<'a>)>; FEW],
    many: Option<HashMap<Key, Cursor<'a>>>,
}

impl<Key> Default for Seen<'_, Key> {
    fn default() -> Self {
        Self {
            few: [const { None }; FEW],
            many: None,
        }
    }
}

impl<'a, Key: Eq + Hash> Seen<'a, Key> {
    pub fn get(&self, key: &Key) -> Option<Cursor<'a>> {
        let among_few = self
            .few
            .iter()
            .map_while(Option::as_ref)
            .find(|(known, _)| known == key);
        among_few
            .map(|(_, place)| *place)
            .or_else(|| self.many.as_ref()?.get(key).copied())
    }

    /// Each key with its place, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&Key, &Cursor<'a>)> {
        let few = self.few.iter().flatten().map(|(key, place)| (key, place));
        few.chain(self.many.iter().flatten())
    }

    /// Where the key was met before. If nowhere, it is remembered at `place`.
    pub fn earlier(&mut self, key: Key, place: Cursor<'a>) -> Option<Cursor<'a>> {
        let first = self.get(&key);
        if first.is_none() {
            match self.few.iter_mut().find(|slot| slot.is_none()) {
                Some(slot) => *slot = Some((key, place)),
                None => _ = self.many.get_or_insert_default().insert(key, place),
            }
        }
        first
    }
}
