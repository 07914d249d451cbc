//! Fills in what the server adds to an object before it validates it.

use kubefit_model::{Sort, Target};
use kubefit_yaml::{Draft, Node, NodeId, Value};

/// A map or list of an object that is being defaulted. If it is not there, nothing is done to it or
/// below it.
///
/// Decoding has left out the empty values that the server takes for unset, so only absent fields
/// get a default.
pub(crate) struct Defaults<'a> {
    draft: &'a mut Draft,
    at: Option<NodeId>,
    pub target: &'a Target<'a>,
}

impl<'a> Defaults<'a> {
    pub fn new(draft: &'a mut Draft, target: &'a Target<'a>) -> Self {
        Self {
            at: Some(draft.root()),
            draft,
            target,
        }
    }

    pub fn node(&self) -> Option<Node<'_>> {
        self.at.map(|id| self.draft.node(id))
    }

    /// The value at these keys.
    #[inline]
    pub fn value(&self, keys: &[&str]) -> Option<Node<'_>> {
        self.node()?.at(keys)
    }

    /// Names the value at these keys, for [`Defaults::copy`].
    #[inline]
    pub fn original(&self, keys: &[&str]) -> Option<NodeId> {
        self.value(keys).map(Node::id)
    }

    #[inline]
    pub fn has(&self, name: &str) -> bool {
        self.value(&[name]).is_some()
    }

    /// The string in this field, or an empty one.
    pub fn text(&self, name: &str) -> &str {
        self.node().map_or("", |map| map.text(name))
    }

    #[inline]
    pub fn get(&mut self, name: &str) -> Defaults<'_> {
        let at = self.original(&[name]);
        self.moved_to(at)
    }

    /// Goes down to a map that is there even if it is not written.
    pub fn map(&mut self, name: &str) -> Defaults<'_> {
        let at = self
            .original(&[name])
            .or_else(|| self.add(name, Value::Map));
        self.moved_to(at)
    }

    /// Calls `fill` on each item of the list in this field.
    pub fn each(&mut self, name: &str, mut fill: impl FnMut(&mut Defaults<'_>)) -> &mut Self {
        let Some(list) = self.original(&[name]) else {
            return self;
        };
        let items: Vec<_> = self.draft.node(list).items().map(Node::id).collect();
        for item in items {
            fill(&mut self.moved_to(Some(item)));
        }
        self
    }

    /// Gives the field this value, unless it has one.
    #[inline]
    pub fn fill<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> &mut Self {
        if !self.has(name) {
            self.add(name, value.into());
        }
        self
    }

    /// Like [`Defaults::fill`], for a field that came with this release.
    pub fn fill_since<'v>(
        &mut self,
        minor: u8,
        name: &str,
        value: impl Into<Value<'v>>,
    ) -> &mut Self {
        if self.at.is_some() && self.target.since(minor) {
            self.fill(name, value)
        } else {
            self
        }
    }

    /// Gives the field a list of these strings, unless it has one.
    pub fn fill_list(&mut self, name: &str, items: &[&str]) -> &mut Self {
        if let Some(list) = (!self.has(name))
            .then(|| self.add(name, Value::List))
            .flatten()
        {
            for item in items {
                self.draft.add(list, None, Value::Str(item));
            }
        }
        self
    }

    /// Adds a map to the list in this field, which is made if need be, and goes down to it.
    pub fn push_map(&mut self, name: &str) -> Defaults<'_> {
        let list = self.fill_list(name, &[]).original(&[name]);
        let at = list.map(|list| self.draft.add(list, None, Value::Map));
        self.moved_to(at)
    }

    /// Gives the field a copy of another value, unless it has one.
    pub fn copy(&mut self, name: &str, original: Option<NodeId>) -> &mut Self {
        if let (Some(map), Some(original)) = (self.lacking(name), original) {
            self.draft.add_copy(map, Some(name), original);
        }
        self
    }

    /// Gives the map in the field `to` each entry of the map in `from` that it lacks.
    pub fn copy_entries(&mut self, from: &str, to: &str) -> &mut Self {
        let entries = self.value(&[from]).into_iter().flat_map(Node::entries);
        let lacking = entries.filter(|entry| self.value(&[to, entry.name]).is_none());
        let lacking: Vec<_> = lacking
            .map(|entry| (entry.name.to_owned(), entry.value.id()))
            .collect();
        if let Some(map) = (!lacking.is_empty())
            .then(|| self.map(to).map_id())
            .flatten()
        {
            for (name, original) in lacking {
                self.draft.add_copy(map, Some(&name), original);
            }
        }
        self
    }

    /// Moves the strings of the map in the field `from` to the map in `to`, in another spelling.
    /// They win there.
    pub fn move_entries(&mut self, from: &str, to: &str, respell: impl Fn(&str) -> String) {
        let Some(source) = self.value(&[from]) else {
            return;
        };
        let respelt = source.entries().map(|entry| {
            (
                entry.value.id(),
                respell(entry.value.as_str().unwrap_or_default()),
            )
        });
        let respelt: Vec<_> = respelt.collect();
        let others = self.value(&[to]).into_iter().flat_map(Node::entries);
        let others = others
            .filter(|entry| source.get(entry.name).is_none())
            .map(|entry| entry.value.id());
        let values: Vec<_> = respelt.iter().map(|(id, _)| *id).chain(others).collect();
        for (id, text) in respelt {
            self.draft.respell(id, Value::Str(&text));
        }
        if let Some(map) = self.map(to).map_id() {
            self.draft.arrange(map, values);
        }
        self.remove(from);
    }

    /// Moves some items of the list in this field behind the others.
    pub fn move_last(&mut self, name: &str, is_moved: impl Fn(Node<'_>) -> bool) {
        let Some(list) = self.value(&[name]).filter(|list| list.is_list()) else {
            return;
        };
        let mut items: Vec<_> = list
            .items()
            .map(|item| (is_moved(item), item.id()))
            .collect();
        items.sort_on(|(is_moved, _)| *is_moved);
        self.draft
            .arrange(list.id(), items.into_iter().map(|(_, id)| id));
    }

    pub fn remove(&mut self, name: &str) -> &mut Self {
        if let Some(map) = self.at {
            self.draft.remove(map, name);
        }
        self
    }

    /// For a field whose empty value decoding keeps, but which the server then takes for unset.
    pub fn remove_if_empty(&mut self, name: &str) -> &mut Self {
        if self.value(&[name]).is_some_and(Node::is_zero) {
            self.remove(name)
        } else {
            self
        }
    }

    fn moved_to(&mut self, at: Option<NodeId>) -> Defaults<'_> {
        Defaults {
            draft: self.draft,
            at,
            target: self.target,
        }
    }

    /// What is installed may be malformed, with another value where a map should be.
    fn map_id(&self) -> Option<NodeId> {
        self.node().filter(|node| node.is_map()).map(Node::id)
    }

    fn lacking(&self, name: &str) -> Option<NodeId> {
        self.map_id().filter(|_| !self.has(name))
    }

    fn add(&mut self, name: &str, value: Value<'_>) -> Option<NodeId> {
        Some(self.draft.add(self.map_id()?, Some(name), value))
    }
}
