//! The key or value of a rendered document that a finding is about.

use kubefit_yaml::{Node, Span, Value};

/// The keys that tell the items of a list apart, in the lists that have one.
const ITEM_KEYS: [&str; 8] = [
    "mountPath",
    "devicePath",
    "containerPort",
    "port",
    "name",
    "ip",
    "topologyKey",
    "type",
];

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    /// Always a value, also if the finding is on its key.
    pub node: Node<'a>,
    pub is_key: bool,
}

impl<'a> Subject<'a> {
    /// The innermost key or value around a span.
    pub fn at(root: Node<'a>, span: Span) -> Self {
        let holds = |node: Node<'_>| node.span().start <= span.start && span.end <= node.span().end;
        let mut node = root;
        loop {
            if let Some(entry) = node.entries().find(|entry| holds(entry.key)) {
                return Self::key_of(entry.value);
            }
            match members(node).find(|member| holds(*member)) {
                Some(member) => node = member,
                None if is_scalar(node) => {
                    return Self {
                        node,
                        is_key: false,
                    };
                }
                None => return Self::key_of(node),
            }
        }
    }

    /// An item of a list has no key, and stands for itself.
    pub fn key_of(node: Node<'a>) -> Self {
        Self {
            node,
            is_key: node.holder().is_some(),
        }
    }

    pub fn key(self) -> Option<&'a str> {
        Some(self.node.holder()?.name)
    }

    /// The key or the value, as the finding has it.
    pub fn token(self) -> Node<'a> {
        self.token_of(self.node)
    }

    /// The same part of another entry.
    pub fn token_of<'b>(self, node: Node<'b>) -> Node<'b> {
        let entry = node.holder().filter(|_| self.is_key);
        entry.map_or(node, |entry| entry.key)
    }

    /// The root, and each value from there to this one.
    pub fn lineage(self) -> Vec<Node<'a>> {
        lineage(self.node)
    }

    /// The keys on the way here, with its own.
    pub fn keys(self) -> Vec<&'a str> {
        keys_to(self.node)
    }

    /// Whether a value of a source would give this subject if it came through unchanged.
    pub fn is_given_by(self, written: Node<'_>) -> bool {
        self.is_key || !is_scalar(self.node) || text_of(written) == text_of(self.node)
    }

    /// Whether patches repeat it only to say which object or item they mean.
    pub fn identifies(self) -> bool {
        let holder = self.node.parent();
        let is_in_item = holder.and_then(Node::parent).is_some_and(Node::is_list);
        match self.keys()[..] {
            ["apiVersion" | "kind"] | ["metadata", "name" | "namespace"] => true,
            [.., key] => is_in_item && ITEM_KEYS.contains(&key) && !matches!(key, "type"),
            [] => true,
        }
    }
}

/// Goes down a source as `way` goes down a rendered document, from their first values, which correspond.
/// Returns the last value that it reaches, and whether that is the end of the way.
pub(super) fn follow<'a>(start: Node<'a>, way: &[Node<'_>]) -> (Node<'a>, bool) {
    let mut written = start;
    for rendered in way.iter().skip(1) {
        let next = match rendered.holder() {
            Some(entry) => written.get(entry.name),
            None => same_item(written, *rendered),
        };
        match next {
            Some(next) => written = next,
            None => return (written, false),
        }
    }
    (written, true)
}

/// Patches add, remove and reorder items, so an index is the last thing to go by.
fn same_item<'a>(list: Node<'a>, item: Node<'_>) -> Option<Node<'a>> {
    let at_index = list.items().nth(index_of(item)?);
    let mut items = at_index.into_iter().chain(list.items());
    if let Some(equal) = items.clone().find(|other| other.equals(item)) {
        return Some(equal);
    }
    let has_key = |key: &&str| item.get(key).is_some_and(is_scalar);
    for key in ITEM_KEYS.into_iter().filter(has_key) {
        let text = |item: Node<'_>| item.get(key).and_then(text_of);
        if let Some(same) = items.clone().find(|other| text(*other) == text(item)) {
            return Some(same);
        }
    }
    // An item whose key was rewritten is still the one in its place, unless that one is in the output too.
    let siblings = item.parent()?;
    let is_elsewhere = |other: Node<'_>| {
        let name = other.get("name").and_then(text_of);
        let mut siblings = siblings.items();
        siblings.any(|sibling| {
            sibling.equals(other)
                || (name.is_some() && sibling.get("name").and_then(text_of) == name)
        })
    };
    let has_other_name = |other: Node<'_>| {
        let (theirs, ours) = (other.text("name"), item.text("name"));
        !ours.contains(theirs) && !theirs.contains('$')
    };
    items
        .next()
        .filter(|other| at_index.is_some() && !is_elsewhere(*other) && !has_other_name(*other))
}

pub(super) fn index_of(item: Node<'_>) -> Option<usize> {
    item.parent()?.items().position(|it| it.id() == item.id())
}

pub(super) fn lineage(node: Node<'_>) -> Vec<Node<'_>> {
    let mut nodes: Vec<_> = std::iter::successors(Some(node), |node| node.parent()).collect();
    nodes.reverse();
    nodes
}

pub(super) fn keys_to(node: Node<'_>) -> Vec<&str> {
    let entries = lineage(node).into_iter().filter_map(Node::holder);
    entries.map(|entry| entry.name).collect()
}

/// A list's items or a map's values.
pub(super) fn members(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.items().chain(node.entries().map(|entry| entry.value))
}

/// A value and all that are in it, in the order written.
pub(super) fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        let first = pending.len();
        pending.extend(members(node));
        pending[first..].reverse();
        Some(node)
    })
}

pub(super) fn is_scalar(node: Node<'_>) -> bool {
    !node.is_map() && !node.is_list()
}

/// A scalar whatever its type, since rendering may quote or unquote it.
pub(super) fn text_of(node: Node<'_>) -> Option<String> {
    Some(match node.value() {
        Value::Null => String::new(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Str(text) => text.to_owned(),
        Value::List | Value::Map => return None,
    })
}

/// Whether `part` is the likely fault in a name that is put together from several: no name may have its characters.
pub(super) fn spoils(part: &str, whole: &str) -> bool {
    let is_usual = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "-.".contains(it);
    !part.chars().all(is_usual) && whole.contains(part)
}
