//! Merges the lists whose items have keys, and sets. Any other list is replaced.

use foldhash::{HashMap, HashSet};
use kubefit_api::PatchStrategy;
use kubefit_server::{ItemKey, ListMerging};
use kubefit_yaml::{Node, NodeId, Origin, Value};

use super::claim::Claim;
use super::{Merger, Sides};

impl<'a> Merger<'a> {
    pub(super) fn list(&mut self, at: NodeId, sides: &Sides<'a>) {
        let Some(keys) = self.keys_of(sides) else {
            return self.replace(sides);
        };
        let identify = |item: Node<'_>| identity(item, &keys);
        let Some(lost) = self.check_patch(sides, &keys, &identify) else {
            return;
        };
        let claims_on =
            |claim: &Claim<'a>| -> HashMap<_, _> { claim.items(&identify).into_iter().collect() };
        let (own, others): (_, Vec<_>) = (
            claims_on(&sides.own),
            sides.others.iter().map(claims_on).collect(),
        );
        let handed_over = claims_on(&sides.handed_over);
        let item = |name: &String, written, live| Sides {
            written,
            live,
            own: own
                .get(name)
                .cloned()
                .unwrap_or_else(|| sides.own.other_item()),
            others: others
                .iter()
                .map(|claims| claims.get(name).cloned().unwrap_or(Claim::Nothing))
                .collect(),
            handed_over: handed_over.get(name).cloned().unwrap_or(Claim::Nothing),
            schema: sides.schema.items(),
        };

        // Items that share their keys pair up in order.
        let live: Vec<_> = sides
            .live
            .items()
            .map(|node| (identify(node).unwrap_or_default(), node))
            .collect();
        let mut unpaired: HashMap<&str, Vec<usize>> = HashMap::default();
        for (position, (name, _)) in live.iter().enumerate().rev() {
            unpaired.entry(name).or_default().push(position);
        }
        let copies: Vec<_> = self.draft.node(at).items().map(Node::id).collect();
        let (mut written, mut positions) = (Vec::new(), Vec::new());
        let mut names = HashSet::default();
        for (node, copy) in sides.written.items().zip(copies) {
            let name = identify(node).unwrap_or_default();
            let position = unpaired.get_mut(name.as_str()).and_then(Vec::pop);
            if let Some(position) =
                position.filter(|_| node.is_map() && self.merges_entries(sides.schema.items()))
            {
                self.map(copy, &item(&name, node, live[position].1));
            }
            if !lost.contains(&node.id()) {
                written.push(copy);
                positions.push(position);
            }
            names.insert(name);
        }
        let kept: Vec<_> = (live.iter().enumerate())
            .filter(|(_, (name, node))| {
                !names.contains(name) && item(name, sides.written, *node).stays_as_item()
            })
            .collect();
        if kept.is_empty() && lost.is_empty() {
            return;
        }
        self.draft.arrange(at, written);
        self.draft.add_foreign(
            at,
            kept.iter().map(|(_, (_, node))| (None, *node)),
            Origin::Kept,
        );
        let copies: Vec<_> = self.draft.node(at).items().map(Node::id).collect();
        let kept_positions: Vec<_> = kept.iter().map(|(position, _)| *position).collect();
        self.draft.arrange(
            at,
            interleave(&positions, &kept_positions).map(|index| copies[index]),
        );
    }

    /// None if the list is replaced whole. A set has no keys.
    fn keys_of(&self, sides: &Sides<'a>) -> Option<Vec<ItemKey<'a>>> {
        if self.is_server_side {
            return match sides.schema.list_merging() {
                ListMerging::Atomic => None,
                ListMerging::Set => Some(Vec::new()),
                ListMerging::Map(keys) => Some(keys),
            };
        }
        // A custom resource gets a JSON merge patch, which replaces every list.
        self.manifest.built_in?;
        match sides.schema.patch_strategy() {
            PatchStrategy::Plain | PatchStrategy::Replace => None,
            PatchStrategy::MergeValues => Some(Vec::new()),
            PatchStrategy::MergeByKey(name) => Some(vec![ItemKey {
                name,
                default: None,
            }]),
        }
    }
}

/// A text that only the same item of a list has. None if the item lacks a key.
fn identity(item: Node<'_>, keys: &[ItemKey<'_>]) -> Option<String> {
    if keys.is_empty() {
        return Some(format!("{:?}", item.value()));
    }
    let value = |key: &ItemKey<'_>| {
        let written = item
            .get(key.name)
            .map(Node::value)
            .filter(|value| *value != Value::Null);
        written.or(key.default).map(|value| format!("{value:?}"))
    };
    keys.iter().map(value).collect()
}

/// The merged order, as indexes into the written items followed by the kept ones. Each is given by its position in
/// the live list. The written items keep their order, and a kept one stays ahead of those that it preceded.
fn interleave(written: &[Option<usize>], kept: &[usize]) -> impl Iterator<Item = usize> {
    let mut order = Vec::new();
    let mut next_kept = 0;
    for (index, position) in written.iter().enumerate() {
        while kept
            .get(next_kept)
            .is_some_and(|kept| Some(*kept) < *position)
        {
            order.push(written.len() + next_kept);
            next_kept += 1;
        }
        order.push(index);
    }
    order
        .into_iter()
        .chain(written.len() + next_kept..written.len() + kept.len())
}
