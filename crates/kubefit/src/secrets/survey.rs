//! What one section of a file holds of a Secret.
//!
//! Where there is a Secret, all is hidden but what is known to be harmless. So a value stays hidden when a slip of
//! indentation or spelling has put it somewhere else.

use std::ops::Range;

use foldhash::HashSet;
use kubefit_model::{Sort, is_one_slip};
use kubefit_yaml::{Document, Entry, Latest, Node, Remark};

use super::signs;
use super::traces::Traces;

/// The fields that say what an object is.
const IDENTIFYING: [&str; 4] = ["apiVersion", "kind", "type", "immutable"];

/// The fields of `metadata` that hold only names and what the server assigns.
const HARMLESS_METADATA: [&str; 10] = [
    "name",
    "generateName",
    "namespace",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "finalizers",
    "ownerReferences",
    "managedFields",
];

/// The characters that only give a text its shape.
pub(super) const LAYOUT: [char; 12] = [
    ' ', '\t', '\r', '\n', '\u{feff}', ':', '-', ',', '{', '}', '[', ']',
];

/// Its ranges are in the whole file, sorted, and do not overlap.
#[derive(Default)]
pub(super) struct Survey {
    hidden: Vec<Range<usize>>,
    /// The objects that share a list with a Secret, but are none.
    bystanders: Vec<Range<usize>>,
    /// Of all that is hidden.
    pub traces: Traces,
    /// The names, keys and paths that a message may repeat.
    pub names: HashSet<String>,
}

impl Survey {
    /// None if the section, which starts at `offset` in its file, holds nothing of a Secret.
    pub fn of(text: &str, offset: usize, has_secret_beside: &dyn Fn() -> bool) -> Option<Self> {
        if signs::is_plainly_free_of_secrets(text) {
            return None;
        }
        let documents = kubefit_yaml::read(&text.into(), &Latest);
        let roots: Vec<_> = documents
            .iter()
            .filter_map(|document| Some(document.tree.as_ref().ok()?.root()))
            .collect();
        let objects: Vec<_> = roots.iter().flat_map(|root| objects_in(*root)).collect();
        let has_secret = objects.iter().any(Candidate::is_secret);
        let hides_everything = if roots.len() < documents.len() {
            has_secret
                || signs::names_secret(text)
                || signs::has_doubtful_data(text)
                || (!signs::names_kind(text) && has_secret_beside())
        } else if documents.iter().any(loses_text) {
            has_secret || signs::spells_out_secret(text) || is_fragment(&roots, has_secret_beside)
        } else {
            is_fragment(&roots, has_secret_beside)
        };

        let mut surveyor = Surveyor::default();
        for (index, object) in objects.iter().enumerate() {
            if hides_everything || object.is_secret() || (has_secret && object.kind.is_none()) {
                surveyor.add_secret(object.node);
            } else {
                let next = objects
                    .get(index + 1)
                    .map(|next| next.node.span().range().start);
                let end = next.filter(|next| *next >= object.node.span().range().end);
                surveyor.add_bystander(object, end.unwrap_or(text.len()));
            }
        }
        if hides_everything {
            surveyor.hidden.push(0..text.len());
        } else if has_secret {
            roots.iter().for_each(|root| surveyor.show_list(*root));
            surveyor.hide_all_but_shown(text);
        } else {
            surveyor.hide_secrets_in_comments(text);
        }
        let holds_secret = has_secret || !surveyor.hidden.is_empty();
        holds_secret.then(|| surveyor.finish(text, offset, &roots))
    }

    pub fn hides(&self, bytes: &Range<usize>) -> bool {
        overlaps(&self.hidden, bytes)
    }

    /// Whether a finding on these bytes could be about the Secret.
    pub fn concerns(&self, bytes: &Range<usize>) -> bool {
        self.hides(bytes) || !overlaps(&self.bystanders, bytes)
    }
}

/// A document or an item of a list.
struct Candidate<'a> {
    node: Node<'a>,
    kind: Option<&'a str>,
}

impl Candidate<'_> {
    fn is_secret(&self) -> bool {
        let has_key = |test: fn(&str) -> bool| self.node.entries().any(|entry| test(entry.name));
        let is_in_named_group = text_at(self.node, "apiVersion").is_some_and(|it| it.contains('/'));
        match self.kind {
            Some(kind) if signs::is_secret_kind(kind) => true,
            _ if has_key(|key| is_one_slip(key, "stringData")) => true,
            Some(kind) if is_in_named_group || is_one_slip(kind, "ConfigMap") => false,
            _ => has_key(|key| is_one_slip(key, "data")),
        }
    }
}

fn objects_in(root: Node<'_>) -> Vec<Candidate<'_>> {
    let kind = text_at(root, "kind");
    let whole = Candidate { node: root, kind };
    let is_list_field =
        |entry: Entry<'_>| matches!(entry.name, "apiVersion" | "kind" | "metadata" | "items");
    if let Some(objects) = kubefit_model::snapshot::objects_in(root) {
        let candidate = |node| Candidate {
            node,
            kind: text_at(node, "kind"),
        };
        return objects.items().map(candidate).collect();
    }
    let Some(items) = root.get("items").filter(|items| items.is_list()) else {
        return vec![whole];
    };
    let inherited = kind
        .and_then(|kind| kind.strip_suffix("List"))
        .filter(|kind| !kind.is_empty());
    let items = items.items().map(|node| Candidate {
        node,
        kind: text_at(node, "kind").or(inherited),
    });
    // A field that no list has may have slipped out of an item.
    let has_strays = !root.entries().all(is_list_field);
    let strays = has_strays.then_some(Candidate {
        kind: None,
        ..whole
    });
    items.chain(strays).collect()
}

/// The text under a key that may be misspelt.
fn text_at<'a>(map: Node<'a>, key: &str) -> Option<&'a str> {
    let misspelt = || map.entries().find(|entry| is_one_slip(entry.name, key));
    let value = map.entry(key).or_else(misspelt)?.value;
    value.as_str().filter(|text| !text.is_empty())
}

/// Whether some of its text is in no value of its tree.
fn loses_text(document: &Document) -> bool {
    let keeps_text = |remark: &Remark| matches!(remark, Remark::KeyConverted { .. });
    !document.remarks.iter().all(keeps_text)
}

/// Whether a stray `---` may have cut this off a Secret.
fn is_fragment(roots: &[Node<'_>], has_secret_beside: &dyn Fn() -> bool) -> bool {
    roots.iter().any(|root| text_at(*root, "kind").is_none()) && has_secret_beside()
}

/// A survey in the making. Its ranges are in the section.
#[derive(Default)]
struct Surveyor {
    survey: Survey,
    hidden: Vec<Range<usize>>,
    shown: Vec<Range<usize>>,
    /// A hidden value has an anchor or is an alias, so it is written or used somewhere else too.
    hides_shared: bool,
}

impl Surveyor {
    fn add_secret(&mut self, secret: Node<'_>) {
        if !secret.is_map() {
            return self.note_values(secret);
        }
        for entry in secret.entries() {
            if !self.show_key(secret, entry) {
                continue;
            }
            match entry.name {
                name if IDENTIFYING.contains(&name) => self.show_if_short(entry.value),
                "metadata" if entry.value.is_map() => self.add_metadata(secret, entry.value),
                _ => self.add_data(secret, entry.value),
            }
        }
    }

    fn add_metadata(&mut self, secret: Node<'_>, metadata: Node<'_>) {
        for entry in metadata.entries() {
            if !self.show_key(secret, entry) {
                continue;
            }
            match entry.name {
                "labels" | "annotations" if entry.value.is_map() => {
                    for inner in entry.value.entries() {
                        if self.show_key(secret, inner) {
                            self.show_if_short(inner.value);
                        }
                    }
                }
                name if !HARMLESS_METADATA.contains(&name) => self.add_data(secret, entry.value),
                _ if entry.value.is_list() => self.shown.push(entry.value.span().range()),
                _ => self.show_if_short(entry.value),
            }
        }
    }

    /// The keys of a map are shown, and nothing below them.
    fn add_data(&mut self, secret: Node<'_>, data: Node<'_>) {
        if !data.is_map() {
            return self.note_values(data);
        }
        for entry in data.entries() {
            if self.show_key(secret, entry) {
                self.note_values(entry.value);
            }
        }
    }

    /// False if the key may be a value that a slip has turned into one, as in `{password:hunter2}`.
    fn show_key(&mut self, secret: Node<'_>, Entry { name, key, value }: Entry<'_>) -> bool {
        let is_in_name =
            |character: char| character.is_alphanumeric() || "-_./".contains(character);
        let is_key = name.chars().all(is_in_name) && (!value.is_null() || is_field_of_secret(name));
        if is_key {
            self.shown.push(key.span().range());
            let names = [name.to_owned(), key.path_from(secret)];
            self.survey.names.extend(names);
        } else {
            self.note_values(key);
            self.note_values(value);
        }
        is_key
    }

    /// A value of several lines may have swallowed what follows it, and one with a `{` may be a copy of the object,
    /// as kubectl's last-applied annotation is.
    fn show_if_short(&mut self, value: Node<'_>) {
        let text = value.as_str().unwrap_or(value.raw());
        let is_short = !value.is_map() && !value.is_list() && !value.raw().contains(['\n', '\r']);
        if is_short && !text.contains('{') {
            self.shown.push(value.span().range());
            self.survey.names.insert(text.to_owned());
        } else {
            self.note_values(value);
        }
    }

    /// Remembers each key and value from here down, so that no message repeats one.
    fn note_values(&mut self, node: Node<'_>) {
        for node in descendants(node) {
            self.hides_shared |= node.is_shared();
            self.survey.traces.add_value(node);
        }
    }

    /// `end` is where the next object starts.
    fn add_bystander(&mut self, object: &Candidate<'_>, end: usize) {
        let span = object.node.span().range();
        self.shown.push(span.clone());
        let earlier = self.hidden.len();
        // A schema describes Secrets, and holds none.
        if object.kind != Some("CustomResourceDefinition") {
            self.hide_embedded(object.node);
        }
        match self.hidden[earlier..].first_mut() {
            // A slip of indentation puts a value anywhere below the Secret that it belongs to.
            Some(first) => first.end = first.end.max(end),
            None => self.survey.bystanders.push(span),
        }
    }

    /// Finds the Secrets inside another object: in a template's objects, a patch, or a string.
    fn hide_embedded(&mut self, node: Node<'_>) {
        let is_body = |entry: Entry<'_>| entry.name == "metadata" || signs::is_data_key(entry.name);
        let is_secret = match node.as_str() {
            Some(text) => signs::spells_out_secret(text),
            None => {
                text_at(node, "kind").is_some_and(signs::is_secret_kind)
                    && node.entries().any(is_body)
            }
        };
        if is_secret {
            return self.hide(node);
        }
        node.items().for_each(|item| self.hide_embedded(item));
        for entry in node.entries() {
            if signs::is_secret_key(entry.name) {
                self.hide(entry.value);
            } else {
                self.hide_embedded(entry.value);
            }
        }
    }

    fn hide(&mut self, node: Node<'_>) {
        self.hidden.push(node.span().range());
        match text_at(node, "kind") {
            Some(_) => self.add_secret(node),
            None => self.note_values(node),
        }
    }

    fn show_list(&mut self, root: Node<'_>) {
        if let Some(items) = root.entry("items").filter(|items| items.value.is_list()) {
            self.shown.push(items.key.span().range());
            for entry in root.entries().filter(|it| IDENTIFYING.contains(&it.name)) {
                self.shown.push(entry.key.span().range());
                self.show_if_short(entry.value);
            }
        }
    }

    /// This takes in the comments too, which often give a value in plain text.
    fn hide_all_but_shown(&mut self, text: &str) {
        let mut start = 0;
        let shown = merged(std::mem::take(&mut self.shown));
        for next in shown
            .into_iter()
            .chain(std::iter::once(text.len()..text.len()))
        {
            self.hidden.push(start..next.start);
            start = next.end;
        }
    }

    fn hide_secrets_in_comments(&mut self, text: &str) {
        let comments =
            || lines(text).filter(|line| text[line.clone()].trim_start().starts_with('#'));
        if signs::spells_out_secret(&comments().map(|line| &text[line]).collect::<String>()) {
            self.hidden.extend(comments());
        }
    }

    fn finish(mut self, text: &str, offset: usize, roots: &[Node<'_>]) -> Survey {
        if self.hides_shared {
            let nodes = roots.iter().flat_map(|root| descendants(*root));
            let shared = nodes.filter(|node| node.is_shared());
            self.hidden.extend(shared.map(|node| node.span().range()));
        }
        let in_file = |range: Range<usize>| offset + range.start..offset + range.end;
        let hidden = merged(self.hidden)
            .into_iter()
            .map(|range| without_layout(text, range))
            .filter(|range| !range.is_empty());
        Survey {
            hidden: hidden.map(in_file).collect(),
            bystanders: merged(self.survey.bystanders)
                .into_iter()
                .map(in_file)
                .collect(),
            ..self.survey
        }
    }
}

pub(super) fn is_field_of_secret(name: &str) -> bool {
    IDENTIFYING.contains(&name)
        || HARMLESS_METADATA.contains(&name)
        || matches!(
            name,
            "metadata" | "labels" | "annotations" | "data" | "stringData"
        )
}

/// The node, and each key, value and item below it.
fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.items());
        pending.extend(node.entries().flat_map(|entry| [entry.key, entry.value]));
        Some(node)
    })
}

fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        end - line.len()..end
    })
}

fn without_layout(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(LAYOUT);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(LAYOUT).len()
}

/// The same bytes, as sorted ranges that do not overlap.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_on(|range| range.start);
    ranges.dedup_by(|next, earlier| {
        let touches = next.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(next.end);
        }
        touches
    });
    ranges
}

fn overlaps(sorted: &[Range<usize>], bytes: &Range<usize>) -> bool {
    let first = sorted.partition_point(|range| range.end <= bytes.start);
    sorted
        .get(first)
        .is_some_and(|range| range.start < bytes.end)
}
