//! How a patch, a replacement or a variable says which objects it means.

use std::collections::BTreeSet;

use kubefit_api::Kind;
use kubefit_yaml::{Editor, Node};
use regex_lite::Regex;

use super::Excerpt;

#[derive(Clone, Default)]
pub(crate) struct Selector {
    group: Pattern,
    version: Pattern,
    kind: Pattern,
    name: Pattern,
    /// The map that says so. None for a patch without a target, which selects by its own `apiVersion`.
    pub written: Option<Excerpt>,
}

/// A word or a regular expression. An empty one matches everything.
#[derive(Clone, Default)]
struct Pattern {
    text: String,
    expression: Option<Regex>,
}

impl Pattern {
    fn new(text: &str) -> Self {
        let is_word = !text.contains(['*', '+', '?', '|', '[', '(', '^', '$', '\\', '{']);
        let expression = (!is_word).then(|| Regex::new(&format!("^(?:{text})$")).ok());
        Self {
            text: text.to_owned(),
            expression: expression.flatten(),
        }
    }

    fn matches(&self, word: &str) -> bool {
        match &self.expression {
            Some(expression) => expression.is_match(word),
            None if self.text.is_empty() => true,
            // Most groups have dots, which are quicker to match like this.
            None => {
                self.text.len() == word.len()
                    && self
                        .text
                        .bytes()
                        .zip(word.bytes())
                        .all(|(ours, theirs)| ours == theirs || ours == b'.')
            }
        }
    }
}

impl Selector {
    pub(super) fn of_target(target: &Excerpt) -> Self {
        Self {
            written: Some(target.clone()),
            ..Self::new(target, target.text("name"))
        }
    }

    pub(super) fn of_patch(patch: &Excerpt) -> Self {
        let name = patch.node().at(&["metadata", "name"]);
        Self::new(patch, name.and_then(Node::as_str).unwrap_or_default())
    }

    fn new(map: &Excerpt, name: &str) -> Self {
        let (group, version) = match map.text("apiVersion") {
            "" => (map.text("group"), map.text("version")),
            api_version => api_version.split_once('/').unwrap_or(("", api_version)),
        };
        Self {
            group: Pattern::new(group),
            version: Pattern::new(version),
            kind: Pattern::new(map.text("kind")),
            name: Pattern::new(name),
            written: None,
        }
    }

    pub fn takes(&self, group: &str, version: &str, kind: &str) -> bool {
        self.group.matches(group) && self.version.matches(version) && self.kind.matches(kind)
    }

    pub fn takes_kind(&self, kind: &Kind) -> bool {
        self.takes(kind.group, kind.version, kind.name)
    }

    /// Whether it says anything about the objects that it wants.
    pub fn is_particular(&self) -> bool {
        let parts = [&self.group, &self.version, &self.kind, &self.name];
        parts.iter().any(|part| !part.text.is_empty())
    }

    pub fn has_one_name(&self) -> bool {
        !self.name.text.is_empty() && self.name.expression.is_none()
    }

    /// An object goes by its own name, and by each that it gets from prefixes and suffixes.
    pub(super) fn may_name(&self, name: &str, affixes: &BTreeSet<String>) -> bool {
        if self.name.matches(name) {
            return true;
        } else if self.name.expression.is_some() {
            return !affixes.is_empty();
        }
        let wanted = self.name.text.as_str();
        let opens = |text: &str| text.is_empty() || affixes.iter().any(|it| text.starts_with(it));
        let closes = |text: &str| text.is_empty() || affixes.iter().any(|it| text.ends_with(it));
        let mut places = wanted.match_indices(name);
        places.any(|(at, _)| opens(&wanted[..at]) && closes(&wanted[at + name.len()..]))
    }

    /// What it becomes in order to take this kind's group and version.
    pub fn following(&self, to: &Kind) -> Self {
        let follow = |part: &Pattern, word| match part.matches(word) {
            true => part.clone(),
            false => Pattern::new(word),
        };
        Self {
            group: follow(&self.group, to.group),
            version: follow(&self.version, to.version),
            ..self.clone()
        }
    }

    /// Makes that change to the map in which it is written.
    pub fn follow(&self, editor: &mut Editor<'_>, map: Node<'_>, to: &Kind) {
        if let Some(api_version) = map.get("apiVersion") {
            return editor.replace(api_version, to.api_version());
        }
        for (key, part, word) in [
            ("group", &self.group, to.group),
            ("version", &self.version, to.version),
        ] {
            if let Some(value) = map.get(key).filter(|_| !part.matches(word)) {
                editor.replace(value, word);
            }
        }
    }
}
