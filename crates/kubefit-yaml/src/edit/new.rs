//! Values that are yet to be written.

use std::fmt::Write;

use foldhash::HashMap;

use super::{Change, Editor, members};
use crate::{Node, NodeId, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum New {
    /// A number, a boolean or null, as JSON spells it.
    Literal(String),
    Text(String),
    List(Vec<New>),
    Map(Vec<Member>),
    /// A value of the document, with its comments, its layout and the changes that are made inside it.
    Existing(NodeId),
}

/// A key and its value. The key of a list item is empty.
pub(super) type Member = (String, New);

impl New {
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, New)>) -> Self {
        Self::Map(
            entries
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        )
    }

    pub(super) fn is_scalar(&self) -> bool {
        matches!(self, Self::Literal(_) | Self::Text(_))
    }

    /// Equality without regard to the order of keys.
    pub(super) fn means(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::List(ours), Self::List(theirs)) => {
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a.means(b))
            }
            (Self::Map(ours), Self::Map(theirs)) => {
                let by_name: HashMap<&str, usize> = theirs
                    .iter()
                    .map(|(name, _)| name.as_str())
                    .zip(0..)
                    .collect();
                ours.len() == theirs.len()
                    && ours.iter().all(|(name, a)| {
                        by_name
                            .get(name.as_str())
                            .is_some_and(|&at| a.means(&theirs[at].1))
                    })
            }
            _ => self == other,
        }
    }

    /// For an outcome, which has no `Existing` values left.
    pub(super) fn to_json(&self) -> String {
        match self {
            Self::Literal(text) => text.clone(),
            Self::Text(text) => double_quoted(text),
            Self::List(items) => format!(
                "[{}]",
                items
                    .iter()
                    .map(Self::to_json)
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            Self::Map(members) => {
                let entry = |(name, value): &Member| {
                    format!("{}: {}", double_quoted(name), value.to_json())
                };
                format!(
                    "{{{}}}",
                    members.iter().map(entry).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Existing(_) => "null".to_owned(),
        }
    }
}

impl From<&str> for New {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for New {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<i64> for New {
    fn from(number: i64) -> Self {
        Self::Literal(number.to_string())
    }
}

impl From<bool> for New {
    fn from(flag: bool) -> Self {
        Self::Literal(flag.to_string())
    }
}

impl From<Node<'_>> for New {
    fn from(node: Node<'_>) -> Self {
        Self::Existing(node.id())
    }
}

/// Sets a value among new entries.
pub(super) fn set(members: &mut Vec<Member>, keys: &[&str], value: New) {
    let Some((name, below)) = keys.split_first() else {
        return;
    };
    let index = members
        .iter()
        .position(|(other, _)| other == name)
        .unwrap_or_else(|| {
            members.push(((*name).to_owned(), New::Map(Vec::new())));
            members.len() - 1
        });
    match &mut members[index].1 {
        New::Map(inner) if !below.is_empty() => set(inner, below, value),
        old => {
            *old = below
                .iter()
                .rev()
                .fold(value, |inner, name| New::map([(*name, inner)]))
        }
    }
}

/// With the escapes that YAML and JSON have in common.
pub(super) fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            _ if character.is_control()
                || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(character) =>
            {
                let _ = write!(quoted, "\\u{:04x}", u32::from(character));
            }
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

impl Editor<'_> {
    /// What a value will be once the changes are made, with nothing left of how it is written.
    pub(super) fn outcome(&self, node: Node<'_>) -> New {
        match self
            .changes
            .get(&node.id())
            .and_then(|change| change.value.as_ref())
        {
            Some(value) => self.resolve(value),
            None => self.rebuild(node, &|member| self.outcome(member), &|new| {
                self.resolve(new)
            }),
        }
    }

    pub(super) fn resolve(&self, new: &New) -> New {
        match new {
            New::Existing(id) => self.outcome(self.tree.node(*id)),
            New::List(items) => New::List(items.iter().map(|item| self.resolve(item)).collect()),
            New::Map(members) => New::Map(
                members
                    .iter()
                    .map(|(name, value)| (name.clone(), self.resolve(value)))
                    .collect(),
            ),
            _ => new.clone(),
        }
    }

    /// One level of a value with its changes made. `kept` gives the members that stay, and `added` the new ones.
    pub(super) fn rebuild(
        &self,
        node: Node<'_>,
        kept: &dyn Fn(Node<'_>) -> New,
        added: &dyn Fn(&New) -> New,
    ) -> New {
        let unchanged = Change::default();
        let mut rebuilt = Vec::new();
        let mut entries = node.entries();
        for member in members(node) {
            let change = self.changes.get(&member.id()).unwrap_or(&unchanged);
            let old_name = entries.next().map_or("", |entry| entry.name);
            let add = |(name, value): &Member| (name.clone(), added(value));
            rebuilt.extend(change.before.iter().map(add));
            if !change.is_removed {
                rebuilt.push((
                    change.name.as_deref().unwrap_or(old_name).to_owned(),
                    kept(member),
                ));
            }
            rebuilt.extend(change.after.iter().map(add));
        }
        match node.value() {
            Value::Null => New::Literal("null".to_owned()),
            Value::Bool(flag) => flag.into(),
            Value::Int(number) => number.into(),
            Value::Float(number) => New::Literal(format!("{number:?}")),
            Value::Str(text) => text.into(),
            Value::List => New::List(rebuilt.into_iter().map(|(_, item)| item).collect()),
            Value::Map => New::Map(rebuilt),
        }
    }
}
