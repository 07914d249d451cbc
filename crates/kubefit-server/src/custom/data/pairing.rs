//! Pairs the values of an updated resource with the earlier ones, as the server does for `oldSelf` and for ratcheting.
//!
//! Entries pair by their keys, and the items of a map list by theirs. The items of any other list have no earlier
//! state, and neither has a field that no schema describes.

use foldhash::{HashMap, HashSet};
use kubefit_api::gates;
use kubefit_yaml::{Node, NodeId};

use super::{Check, identity};
use crate::inspection::Cursor;
use crate::schema::crd::{ListType, Schema};

/// The ids are those of the new object.
pub(super) struct Pairing<'a> {
    check: Check<'a>,
    earlier: HashMap<NodeId, Node<'a>>,
    unchanged: HashSet<NodeId>,
}

impl<'a> Pairing<'a> {
    /// Nothing is paired in a creation, which has no `old`.
    pub fn new(check: Check<'a>, new: Node<'a>) -> Self {
        let mut pairing = Self {
            check,
            earlier: HashMap::default(),
            unchanged: HashSet::default(),
        };
        if let Some(old) = check.old.and_then(Cursor::node) {
            pairing.pair(new, old, check.schema);
        }
        pairing
    }

    pub fn earlier(&self, node: Node<'_>) -> Option<Node<'a>> {
        self.earlier.get(&node.id()).copied()
    }

    /// Whether the server overlooks the faults at and below a value, because the update leaves it as it was.
    pub fn is_ratcheted(&self, node: Node<'_>) -> bool {
        self.unchanged.contains(&node.id())
            && (self.check.inspection.target).has_gate(&gates::CRD_VALIDATION_RATCHETING)
    }

    /// Tells whether the value is unchanged. It is not if it has a member without an earlier state.
    fn pair(&mut self, new: Node<'a>, old: Node<'a>, schema: &'a Schema) -> bool {
        self.earlier.insert(new.id(), old);
        let is_unchanged = match (schema.list_type, schema.items.as_deref()) {
            _ if new.is_map() && old.is_map() => self.pair_entries(new, old, schema),
            (ListType::Map(keys), Some(items)) if new.is_list() && old.is_list() => {
                self.pair_items(new, old, self.check.crd.node(keys), items)
            }
            _ => new.equals(old),
        };
        if is_unchanged {
            self.unchanged.insert(new.id());
        }
        is_unchanged
    }

    fn pair_entries(&mut self, new: Node<'a>, old: Node<'a>, schema: &'a Schema) -> bool {
        let mut is_unchanged = new.entries().len() == old.entries().len();
        for entry in new.entries() {
            let earlier = old.get(entry.name).zip(schema.entry(entry.name));
            is_unchanged &= earlier.is_some_and(|(old, own)| self.pair(entry.value, old, own));
        }
        is_unchanged
    }

    fn pair_items(
        &mut self,
        new: Node<'a>,
        old: Node<'a>,
        keys: Node<'a>,
        schema: &'a Schema,
    ) -> bool {
        // Of old items with the same keys, the first counts.
        let mut by_keys = HashMap::default();
        for item in old.items() {
            if let Some(identity) = identity::of_keys(item, keys) {
                by_keys.entry(identity).or_insert(item);
            }
        }
        let mut is_unchanged = new.items().len() == old.items().len();
        for item in new.items() {
            let earlier = identity::of_keys(item, keys).and_then(|own| by_keys.get(&own));
            is_unchanged &= earlier.is_some_and(|old| self.pair(item, *old, schema));
        }
        is_unchanged
    }
}
