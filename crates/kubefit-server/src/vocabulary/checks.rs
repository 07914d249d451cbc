//! Terse checks on a cursor: presence, choices, ranges, uniqueness and combinations.
//!
//! Nothing is checked at or below an unset field, and most checks return their cursor, so they chain:
//! `port.need("protocol").one_of(PROTOCOLS)`. There are three ways down to a field:
//!
//! - [`Cursor::get`] reads it as the server holds it;
//! - [`Cursor::need`] also reports it if it is missing or empty;
//! - [`Cursor::optional`] reads an empty value as unset, where the server keeps one but does not check it.

use std::hash::Hash;

use foldhash::HashMap;
use kubefit_api::Gate;
use kubefit_model::{alternatives, closest, quoted, rule};
use kubefit_yaml::{Node, Value};

use crate::inspection::{Cursor, repair};

rule! {
    /// A field that the server insists on is missing or empty.
    ///
    /// Some fields are required only beside certain others, and many are not marked in the published schema.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: nginx}]
    /// ```
    pub(crate) FIELD_REQUIRED = "field-required", Error
}

rule! {
    /// A field is set where another setting rules it out.
    ///
    /// Either the two are alternatives, or the field has a meaning only in another mode. Remove one of them.
    ///
    /// ```yaml bad
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// spec: {minAvailable: 1, maxUnavailable: 1}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// spec: {maxUnavailable: 1}
    /// ```
    pub(crate) FIELD_CONFLICT = "field-conflict", Error
}

rule! {
    /// A value is not among those that the field allows.
    ///
    /// Values are case-sensitive, and some exist only from a certain release on.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80, protocol: tcp}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80, protocol: TCP}]
    /// ```
    pub(crate) VALUE_UNSUPPORTED = "value-unsupported", Error
}

rule! {
    /// A number is too small or too large, or a text or list is too long.
    ///
    /// The bound may come from another field, or from that field's default.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 80800}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec:
    ///   ports: [{port: 8080}]
    /// ```
    pub(crate) VALUE_OUT_OF_RANGE = "value-out-of-range", Error
}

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
}

rule! {
    /// A name refers to a volume, container or claim that the same object does not define.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: nginx, volumeMounts: [{name: cache, mountPath: /cache}]}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: nginx, volumeMounts: [{name: cache, mountPath: /cache}]}]
    ///   volumes: [{name: cache, emptyDir: {}}]
    /// ```
    pub(crate) REFERENCE_UNDEFINED = "reference-undefined", Error
}

/// Up to this many items, comparing each pair is quicker than hashing, and allocates nothing.
const FEW: usize = 16;

impl<'a> Cursor<'a> {
    /// Whether it is unset, `""`, `0`, `false` or `[]`. An empty map is a value: `emptyDir: {}` says something.
    pub fn is_empty(self) -> bool {
        self.node().is_none_or(|node| match node.value() {
            Value::Str("") | Value::Int(0) | Value::Bool(false) => true,
            Value::List => node.items().len() == 0,
            _ => false,
        })
    }

    /// Whether this map has an entry that reaches the server.
    pub fn has_entries(self) -> bool {
        self.entries().next().is_some()
    }

    /// Whether this list has that string.
    pub fn holds(self, text: &str) -> bool {
        self.items().any(|item| item.text() == text)
    }

    /// The fields that are set. Quicker than asking by name for each field of a large type.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        self.entries()
            .filter(|(_, value)| value.is_set())
            .map(|(key, value)| (key.text(), value))
    }

    pub fn unless_empty(self) -> Self {
        if self.is_empty() { self.unset() } else { self }
    }

    pub fn optional(self, name: &'a str) -> Self {
        self.get(name).unless_empty()
    }

    pub fn need(self, name: &'a str) -> Self {
        self.need_when(name, "")
    }

    /// `condition` completes "is required", as in "when `type` is `Localhost`".
    pub fn need_when(self, name: &'a str, condition: &str) -> Self {
        // A map that is written without values is there for the user, so what it lacks is reported instead.
        let written = self.get(name).or_empty_value();
        let field = if written.node().is_some_and(Node::is_map) {
            written
        } else {
            self.get(name)
        };
        if field.is_empty() && self.is_set() {
            field.report_missing(condition);
        }
        field.unless_empty()
    }

    /// Like [`Cursor::need_when`], but an empty value will do.
    pub fn need_set(self, name: &'a str, condition: &str) -> Self {
        let field = self.get(name);
        if !field.is_set() && self.is_set() {
            field.report_missing(condition);
        }
        field
    }

    pub fn need_all(self, names: &[&'a str]) {
        for name in names {
            self.need(name);
        }
    }

    /// Like [`Cursor::need`], but white space alone counts as empty.
    pub fn need_text(self, name: &'a str) -> Self {
        let field = self.need(name);
        if field.is_set() && field.text().trim().is_empty() {
            field.report_missing("");
        }
        field
    }

    /// It may be left out, but not be empty.
    pub fn not_empty(self) -> Self {
        if self.is_empty() && self.is_set() {
            self.report(
                &FIELD_REQUIRED,
                format!("{} cannot be empty", self.subject()),
            )
            .help("give it a value, or remove it");
        }
        self.unless_empty()
    }

    pub fn report_missing(self, condition: &str) {
        let name = quoted(self.name());
        let condition = if condition.is_empty() {
            String::new()
        } else {
            format!(" {condition}")
        };
        let (problem, help) = match self.or_empty_value().node().map(|node| node.value()) {
            None | Some(Value::Map) => ("is required", format!("add {name}")),
            Some(Value::List) => ("needs at least one item", "add an item".to_owned()),
            Some(Value::Int(_)) => ("cannot be 0", "give it a value above 0".to_owned()),
            Some(_) => ("cannot be empty", "give it a value".to_owned()),
        };
        self.report(&FIELD_REQUIRED, format!("{name} {problem}{condition}"))
            .help(help);
    }

    /// Reports it if it is set. `condition` completes "cannot be set", as in "when `type` is `Recreate`".
    pub fn forbid(self, condition: &str) {
        if self.is_set() {
            let name = quoted(self.name());
            self.report(&FIELD_CONFLICT, format!("{name} cannot be set {condition}"))
                .help(format!("remove {name}"));
        }
    }

    /// Reports a value that another setting rules out. `condition` completes "cannot be `value`".
    pub fn conflicts(self, condition: &str, advice: &str) {
        self.report(
            &FIELD_CONFLICT,
            format!("{} cannot be {} {condition}", self.subject(), self.shown()),
        )
        .help(advice);
    }

    /// Reports it if both are set.
    pub fn excludes(self, other: Self) {
        if self.is_set() && other.is_set() {
            let (name, other_name) = (quoted(self.name()), quoted(other.name()));
            self.report(
                &FIELD_CONFLICT,
                format!("{name} cannot be set together with {other_name}"),
            )
            .help("keep one of the two")
            .related(other.place(), format!("{other_name} is set here"));
        }
    }

    /// The first of these fields that is set. Any further one is reported.
    pub fn at_most_one_of(self, names: &[&str]) -> Option<(&'a str, Self)> {
        let mut chosen = self.fields().filter(|(name, _)| names.contains(name));
        let first = chosen.next()?;
        chosen.for_each(|(_, further)| further.excludes(first.1));
        Some(first)
    }

    pub fn exactly_one_of(self, names: &[&str]) -> Option<(&'a str, Self)> {
        let chosen = self.at_most_one_of(names);
        if chosen.is_none() {
            self.lacks_one_of(names);
        }
        chosen
    }

    /// Like [`Cursor::exactly_one_of`] for two fields, which the caller has read with `get` or `optional`.
    pub fn either(self, first: Self, second: Self) {
        second.excludes(first);
        if !first.is_set() && !second.is_set() {
            self.lacks_one_of(&[first.name(), second.name()]);
        }
    }

    /// Reports that it has none of these fields.
    pub fn lacks_one_of(self, names: &[&str]) {
        if self.is_set() {
            let choices = alternatives(names.iter().copied());
            self.report(
                &FIELD_REQUIRED,
                format!("{} needs {choices}", self.subject()),
            )
            .help("add one of them");
        }
    }

    /// Reads as unset afterwards if the string is not allowed, so that nothing further is reported on it.
    pub fn one_of(self, allowed: &[&str]) -> Self {
        let Some(text) = self.str().filter(|text| !allowed.contains(text)) else {
            return self;
        };
        let choices = alternatives(allowed.iter().copied().filter(|choice| !choice.is_empty()));
        let help = match closest(text, allowed.iter().copied())
            .filter(|near| !near.is_empty() && !text.is_empty())
        {
            Some(near) if allowed.len() > 1 => {
                format!("did you mean `{near}`? The choices are {choices}")
            }
            _ => format!("use {choices}"),
        };
        let value = if text.is_empty() {
            "empty".to_owned()
        } else {
            quoted(text)
        };
        let mut finding = self.report(
            &VALUE_UNSUPPORTED,
            format!(
                "{} cannot be {value}",
                if self.is_key() {
                    "this key".to_owned()
                } else {
                    self.subject()
                }
            ),
        );
        finding.help(help);
        if let Some(meant) = allowed
            .iter()
            .find(|choice| choice.eq_ignore_ascii_case(text.trim()))
        {
            let edits = if self.is_key() {
                repair::rename(self, meant)
            } else {
                repair::replace(self, *meant)
            };
            finding.fix(format!("write `{meant}`"), edits);
        }
        self.unset()
    }

    pub fn is_key(self) -> bool {
        self.node().is_some_and(|node| {
            node.holder()
                .is_some_and(|entry| entry.key.id() == node.id())
        })
    }

    /// Like [`Cursor::one_of`], but the last of the values is allowed only with a feature gate.
    pub fn one_of_gated(self, allowed: &[&str], gate: &Gate) -> Self {
        match allowed.split_last() {
            Some((last, others)) if self.text() == *last && !self.target().has_gate(gate) => {
                self.lacks_gate(gate, others)
            }
            _ => self.one_of(allowed),
        }
    }

    /// Reports a value that needs a feature which the cluster lacks.
    pub fn lacks_gate(self, gate: &Gate, allowed: &[&str]) -> Self {
        let message = format!(
            "{} cannot be {} on {}",
            self.subject(),
            self.shown(),
            self.target().release()
        );
        let choices = alternatives(allowed.iter().copied());
        self.report(&VALUE_UNSUPPORTED, message).help(format!(
            "use {choices}, or a cluster with the feature `{}`",
            gate.name
        ));
        self.unset()
    }

    pub fn each_one_of(self, allowed: &[&str]) -> Self {
        for item in self.items() {
            item.one_of(allowed);
        }
        self
    }

    /// Reads as unset afterwards if the number is outside, both ends included.
    pub fn between(self, least: i64, most: i64) -> Self {
        let Some(number) = self
            .int()
            .filter(|number| !(least..=most).contains(number) && !self.is_default())
        else {
            return self;
        };
        let allowed = if most == i64::MAX {
            format!("{least} or more")
        } else {
            format!("from {least} to {most}")
        };
        self.report(
            &VALUE_OUT_OF_RANGE,
            format!("{} cannot be {number}", self.subject()),
        )
        .help(format!(
            "use a number {}{allowed}",
            if most == i64::MAX { "that is " } else { "" }
        ));
        self.unset()
    }

    pub fn at_least(self, least: i64) -> Self {
        self.between(least, i64::MAX)
    }

    pub fn not_negative(self) -> Self {
        self.at_least(0)
    }

    /// Limits the items of a list or the entries of a map.
    pub fn at_most_items(self, most: usize) -> Self {
        let count = self.count();
        if count > most {
            self.report(
                &VALUE_OUT_OF_RANGE,
                format!(
                    "{} has {count} items, and the limit is {most}",
                    self.subject()
                ),
            )
            .help(format!("remove {}", count - most));
        }
        self
    }

    pub fn at_most_bytes(self, most: usize) -> Self {
        let length = self.text().len();
        if length > most {
            let message = format!(
                "{} is {length} bytes long, and the limit is {most}",
                self.subject()
            );
            self.report(&VALUE_OUT_OF_RANGE, message).help("shorten it");
        }
        self
    }

    /// In this list `*` stands for everything, and so cannot have company.
    pub fn wildcard_alone(self) -> Self {
        if let Some(wildcard) = self
            .items()
            .find(|item| item.text() == "*")
            .filter(|_| self.count() > 1)
        {
            wildcard.conflicts("beside other items", "keep either `*` or the others");
        }
        self
    }

    /// Reports a number that is above the one in another field.
    pub fn not_above(self, bound: Self) -> Self {
        let (Some(amount), Some(most)) = (self.millis(), bound.millis()) else {
            return self;
        };
        if amount <= most {
            return self;
        }
        let (name, other) = (self.subject(), bound.subject());
        self.report(
            &VALUE_OUT_OF_RANGE,
            format!(
                "{name} is {}, which is above the {} of {other}",
                self.shown(),
                bound.shown()
            ),
        )
        .help(format!("lower {name}, or raise {other}"))
        .related(bound.place(), "the bound");
        self.unset()
    }

    /// No string occurs twice in this list.
    pub fn unique(self) -> Self {
        unique_texts(self.items());
        self
    }

    /// No two items of this list have the same string in that field.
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

    /// How a message names it: "`image`", or "an item of `verbs`".
    pub fn subject(self) -> String {
        let is_item = self
            .node()
            .and_then(|node| node.parent())
            .is_some_and(|up| up.is_list());
        format!(
            "{}{}",
            if is_item { "an item of " } else { "" },
            quoted(self.name())
        )
    }
}

/// No string occurs twice among these. Empty ones are left to other checks.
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

/// The things of one sort that an object defines, such as a pod's volumes, for checking references to them.
#[derive(Default)]
pub(crate) struct Defined<'a>(Seen<'a, &'a str>);

impl<'a> Defined<'a> {
    /// Indexes items by their `name`.
    pub fn by_name(items: impl Iterator<Item = Cursor<'a>>) -> Self {
        let mut defined = Self::default();
        items.for_each(|item| defined.add(item.get("name").text(), item));
        defined
    }

    /// Indexes a map's values.
    pub fn by_key(map: Cursor<'a>) -> Self {
        let mut defined = Self::default();
        map.entries()
            .for_each(|(key, value)| defined.add(key.text(), value));
        defined
    }

    pub fn add(&mut self, name: &'a str, item: Cursor<'a>) {
        self.0.earlier(name, item);
    }

    pub fn get(&self, name: &'a str) -> Option<Cursor<'a>> {
        self.0.get(&name)
    }

    /// The item that `reference` names. If there is none, reports that there is no such `sort`.
    pub fn resolve(&self, reference: Cursor<'a>, sort: &str) -> Option<Cursor<'a>> {
        let name = reference.str()?;
        let found = self.get(name);
        if found.is_none() {
            let known = self.0.few.iter().flatten().map(|(name, _)| *name);
            let help = match closest(name, known.clone()) {
                Some(near) => format!("did you mean {}?", quoted(near)),
                None if known.clone().next().is_none() || self.0.many.is_some() => {
                    format!("define the {sort}")
                }
                None => format!("define the {sort}, or use {}", alternatives(known)),
            };
            reference
                .report(
                    &REFERENCE_UNDEFINED,
                    format!("there is no {sort} named {}", quoted(name)),
                )
                .help(help);
        }
        found
    }
}
