//! What the version tables know about a kind or a field that a cluster has not heard of.
//!
//! The words come from the checks themselves, which are given the smallest manifest with that kind or field.

use std::collections::VecDeque;

use foldhash::HashSet;
use kubefit_api::{Kind, Release, Releases, Struct, Type, kinds};
use kubefit_model::File;
use serde_json::{Value, json};

use super::log::Words;
use super::subject::Subject;
use crate::{Checker, Diagnostic, Options};

/// An explanation that needs an older cluster is offered only if there is no other.
const STILL_RUN: Releases = Releases::since(16);

/// A finding that the message would be about, if the cluster runs one of these releases.
pub(super) type Fact = (Diagnostic, Releases);

/// The releases that a cluster may run, and the one to prefer.
#[derive(Clone, Copy)]
pub(super) struct Belief {
    pub possible: Releases,
    pub chosen: Release,
}

impl Belief {
    /// The chosen release if it is among these, or else the newest.
    pub fn best_of(self, releases: Releases) -> Option<Release> {
        let releases = releases & self.possible;
        let chosen = releases.contains(self.chosen).then_some(self.chosen);
        chosen.or(releases.last())
    }

    /// Why something that came in `first` is missing from the releases in `absent`, the likeliest first.
    fn facts(
        self,
        absent: Releases,
        present: Releases,
        manifest: &Value,
        rules: &[&str],
    ) -> Vec<Fact> {
        let came = Releases::since(present.first().map_or(0, Release::minor));
        let eras = [absent & came & !present, absent & present, absent & !came];
        let mut facts = Vec::new();
        for era in eras.map(|era| era & self.possible) {
            let Some(release) = self.best_of(era) else {
                continue;
            };
            let fact = finding_on(manifest, release, rules).map(|finding| (finding, era));
            if release == self.chosen {
                facts.splice(..0, fact);
            } else if facts.is_empty() || !(era & STILL_RUN).is_empty() {
                facts.extend(fact);
            }
        }
        facts
    }
}

/// Empty for a custom kind, and for one that every possible release serves.
pub(super) fn of_kind(subject: &Subject, words: &Words, belief: Belief) -> Vec<Fact> {
    let group = words.get("group");
    let in_group = subject
        .built_in()
        .filter(|kind| group.is_none_or(|it| it == kind.group));
    let built_in = in_group.clone().max_by_key(|kind| kind.present.first());
    let (absent, present) = in_group.fold(
        (Releases::ALL, Releases::NONE),
        |(absent, present), kind| (absent & !kind.served, present | kind.present),
    );
    let api_version = built_in
        .map(Kind::api_version)
        .or(subject.object.api_version.clone());
    let manifest = json!({ "apiVersion": api_version, "kind": subject.object.kind });
    let rules = [
        "api-removed",
        "api-too-new",
        "api-not-enabled",
        "kind-unknown",
    ];
    // What 1.16 removed could be switched back on in 1.17, but is told of as removed.
    let removed = built_in
        .and_then(|kind| kind.removed)
        .filter(|it| Releases::ALL.contains(*it));
    let present = present & !removed.map_or(Releases::NONE, |it| Releases::since(it.minor()));
    belief.facts(absent, present, &manifest, &rules)
}

/// The releases that serve the kind with a warning. All of them if the tables know of none.
pub(super) fn deprecating(subject: &Subject) -> Releases {
    let kind = subject.built_in().next();
    let releases =
        kind.and_then(|kind| Some(kind.served & Releases::since(kind.deprecated?.minor())));
    releases
        .filter(|it| !it.is_empty())
        .unwrap_or(Releases::ALL)
}

/// Empty unless the field's place is in a built-in kind.
pub(super) fn of_field(subject: &Subject, words: &Words, belief: Belief) -> Vec<Fact> {
    // Old kubectl names the Go type, as `v1.PodSpec` or `io.k8s.api.core.v1.PodSpec`.
    let go_type = words.get("type").map(|name| name.trim_end_matches('.'));
    if go_type.is_some_and(|name| !name.starts_with("io.k8s.") && !name.starts_with('v')) {
        return Vec::new();
    }
    let path = subject.path.as_deref().unwrap_or_default();
    let keys: Vec<_> = path.split('.').collect();
    let version = words.get("bare_version");
    let type_version = go_type.and_then(|name| name.rsplit('.').nth(1));
    let fits = |kind: &&Kind| version.is_none_or(|it| it == kind.version);
    let preference = |kind: &&Kind| (type_version == Some(kind.version), kind.served.last());
    let place = match subject.built_in().filter(fits).max_by_key(preference) {
        Some(kind) => Some((kind, keys)),
        None if subject.object.kind.is_some() => None,
        None => go_type.and_then(|name| place_of_type(name, path)),
    };
    let facts = place.and_then(|(kind, keys)| {
        let (mut manifest, holder) = nest(kind.schema, &keys)?;
        manifest["apiVersion"] = kind.api_version().into();
        manifest["kind"] = kind.name.into();
        let present = holder.releases_with(keys.last()?) & kind.present;
        let rules = ["field-unknown", "field-too-new", "field-removed"];
        Some(belief.facts(kind.served & !present, present, &manifest, &rules))
    });
    facts.unwrap_or_default()
}

/// A map with just this path in it, and the struct that would hold its last key.
fn nest(schema: &'static Struct, keys: &[&str]) -> Option<(Value, &'static Struct)> {
    let (key, below) = keys.split_first()?;
    if below.is_empty() {
        return Some((json!({ *key: "a" }), schema));
    }
    let name = key.split('[').next()?;
    let field = schema.fields_named(name).last()?.value;
    // The key of a map's entry follows, unless it is in brackets.
    let is_map = matches!(field, Type::Map(_));
    let below = &below[usize::from(is_map && name == *key)..];
    let (inner, holder) = nest(field.innermost_struct()?, below)?;
    let value = match field {
        Type::List(_) => json!([inner]),
        Type::Map(_) => json!({ "a": inner }),
        _ => inner,
    };
    Some((json!({ name: value }), holder))
}

/// The shortest way to a field of the Go type, from a kind of the same version.
fn place_of_type<'a>(go_type: &str, field: &'a str) -> Option<(&'static Kind, Vec<&'a str>)> {
    let mut parts = go_type.rsplit('.');
    let (name, version) = (parts.next()?, parts.next()?);
    let roots = kinds().iter().filter(|kind| kind.version == version);
    let mut queue: VecDeque<_> = roots.map(|kind| (kind, kind.schema, Vec::new())).collect();
    let mut seen = HashSet::default();
    while let Some((kind, schema, mut keys)) = queue.pop_front() {
        if schema.name == name {
            keys.push(field);
            return Some((kind, keys));
        }
        for field in schema.fields {
            let inner = field.value.innermost_struct();
            if let Some(inner) = inner.filter(|inner| seen.insert(inner.name)) {
                queue.push_back((kind, inner, [&keys[..], &[field.name]].concat()));
            }
        }
    }
    None
}

/// Without the consequence, which whoever asks has seen.
fn finding_on(manifest: &Value, release: Release, rules: &[&str]) -> Option<Diagnostic> {
    let checker = Checker::new(Options::default()).ok()?.on_release(release);
    let report = checker.check(&[File::new("", manifest.to_string())]);
    let mut findings = report.diagnostics.into_iter();
    let mut finding = findings.find(|finding| rules.contains(&finding.rule.as_str()))?;
    let length = finding.message.rfind(", so ");
    finding.message.truncate(length.unwrap_or(usize::MAX));
    Some(finding)
}

/// Such as `1.22 or later`. None if that says nothing.
pub(super) fn describe(releases: Releases) -> Option<String> {
    match (releases.first()?, releases.last()?) {
        (Release::OLDEST, Release::NEWEST) => None,
        (Release::OLDEST, last) => Some(format!("{last} or earlier")),
        (first, Release::NEWEST) => Some(format!("{first} or later")),
        (first, last) if first == last => Some(first.to_string()),
        (first, last) => Some(format!("{first} to {last}")),
    }
}
