//! How a patch goes wrong on list items that lack its merge key, or share it.

use foldhash::{HashMap, HashSet};
use kubefit_model::{quoted, rule};
use kubefit_server::{CHANGE_IGNORED, ItemKey, shown_value};
use kubefit_yaml::{Node, NodeId};

use super::claim::{Claim, Identify};
use super::{Merger, Sides};

rule! {
    /// The applier cannot work out the patch from the object that exists to the manifest.
    ///
    /// A patch tells the items of some lists apart by one key, such as a port's number. It fails on an item that lacks
    /// the key, and on changed items that share it but do not stand together. The same manifest is valid as a new object.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata: {name: builder}
    /// secrets: [{name: registry}]
    /// ---
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata: {name: builder}
    /// secrets: [{name: registry}, {namespace: shared}]
    /// ```
    pub(crate) PATCH_FAILS = "patch-fails", Error
    symptom {
        messages: &[
            "The order in patch list",
            "doesn't match $setElementOrder list",
            "does not contain declared merge key",
        ],
        cause: "no patch can be worked out, because items of a list share the key that tells them apart, or lack it",
        remedy: "remove the repeated environment variable or port, from the object in the cluster too, or apply \
            server-side",
        perhaps: "the list in the cluster, or in the last applied manifest, has such items",
    }
}

/// The items that share one value of the merge key.
#[derive(Default)]
struct Namesakes<'a> {
    written: Vec<Node<'a>>,
    live: Vec<Node<'a>>,
    /// How many of them the last applied manifest had.
    earlier: usize,
}

impl Namesakes<'_> {
    /// How many entries the patch has for them. It pairs them up from the end.
    fn patched(&self) -> usize {
        let pairs = self.written.iter().rev().zip(self.live.iter().rev());
        self.written.len()
            - pairs
                .filter(|(written, live)| is_within(**written, **live))
                .count()
    }
}

impl<'a> Merger<'a> {
    /// The written items that the patch loses. None if there can be no patch.
    pub(super) fn check_patch(
        &mut self,
        sides: &Sides<'a>,
        keys: &[ItemKey<'_>],
        identify: Identify<'_>,
    ) -> Option<HashSet<NodeId>> {
        let mut lost = HashSet::default();
        let [key] = keys else {
            return Some(lost);
        };
        if self.is_server_side {
            let Some(item) = sides.written.items().find(|item| identify(*item).is_none()) else {
                return Some(lost);
            };
            let key = quoted(key.name);
            let message = format!("this item has no {key}, so server-side apply cannot merge it");
            self.report(&PATCH_FAILS, item, message)
                .help(format!("give every item a {key}"));
            return None;
        }
        let (key_name, key) = (key.name, quoted(key.name));
        let earlier_findings = self.findings.len();
        let earlier = if let Claim::Manifest(list) = sides.own {
            Some(list)
        } else {
            None
        };
        let mut all = sides
            .written
            .items()
            .chain(sides.live.items())
            .chain(earlier.into_iter().flat_map(Node::items));
        if all.any(|item| identify(item).is_none()) && !sides.written.is_zero() {
            let own = sides.written.items().find(|item| identify(*item).is_none());
            let whose = if own.is_some() {
                "this item"
            } else {
                "an item of this list, as it is in the cluster,"
            };
            self.report(&PATCH_FAILS, own.unwrap_or(sides.written), format!("{whose} has no {key}, so no patch can be made for the object that exists"))
                .help(format!("give every item a {key}; if the one without is in the cluster, remove it with `kubectl edit`"));
            return None;
        }

        let order: Vec<_> = sides.written.items().filter_map(identify).collect();
        let mut groups: HashMap<&str, Namesakes<'a>> = HashMap::default();
        let mut names = Vec::new();
        for (name, item) in order.iter().zip(sides.written.items()) {
            let group = groups.entry(name).or_default();
            names.extend(group.written.is_empty().then_some(name.as_str()));
            group.written.push(item);
        }
        for item in sides.live.items() {
            if let Some(group) = identify(item).and_then(|name| groups.get_mut(name.as_str())) {
                group.live.push(item);
            }
        }
        for name in earlier
            .into_iter()
            .flat_map(Node::items)
            .filter_map(identify)
        {
            if let Some(group) = groups.get_mut(name.as_str()) {
                group.earlier += 1;
            }
        }

        // The patch lists namesakes together, and the server wants that order to be the manifest's.
        let mut rest = order.iter();
        for name in names {
            let group = &groups[name];
            let (first, last) = (group.written[0], group.written[group.written.len() - 1]);
            let value = first
                .get(key_name)
                .map(|value| shown_value(self.manifest, value));
            let shared = format!("the {key} {}", value.unwrap_or_default());
            if !(0..group.patched()).all(|_| rest.any(|listed| listed == name)) {
                let message = format!(
                    "two items have {shared} but do not stand together, so the patch that changes them is refused"
                );
                // A patch that is refused loses nothing.
                self.findings.truncate(earlier_findings);
                self.report(&PATCH_FAILS, last, message)
                    .help("first set this list in the cluster with `kubectl edit`, exactly as the manifest has it; side by side the items would pass, but the patch may then lose one");
                return None;
            }
            let kept = group.live.len().max(1);
            let (node, outcome) = if group.earlier > group.written.len() && group.patched() == 0 {
                lost.extend(group.written.iter().map(|item| item.id()));
                (
                    first,
                    format!(
                        "another item with {shared} was removed, and the patch removes this one with it"
                    ),
                )
            } else if group.written.len() > kept {
                lost.extend(group.written[kept..].iter().map(|item| item.id()));
                (
                    last,
                    format!("another item has {shared} too, and the patch merges the two into one"),
                )
            } else if kept > 1 && !is_within(last, group.live[kept - 1]) {
                (
                    last,
                    format!(
                        "another item has {shared} too, and the patch changes that one instead"
                    ),
                )
            } else {
                continue;
            };
            self.report(&CHANGE_IGNORED, node, outcome).help("set this list in the cluster once with `kubectl edit`, exactly as the manifest has it; later applies then leave it alone");
        }
        Some(lost)
    }
}

/// Whether the live value has all that is written, so that a patch has nothing to add.
pub(crate) fn is_within(written: Node<'_>, live: Node<'_>) -> bool {
    if written.is_map() {
        return live.is_map()
            && written.entries().all(|entry| {
                live.get(entry.name)
                    .map_or(entry.value.is_zero(), |live| is_within(entry.value, live))
            });
    }
    if written.is_list() {
        return written.items().len() == live.items().len()
            && written
                .items()
                .zip(live.items())
                .all(|(written, live)| is_within(written, live));
    }
    written.equals(live)
        || kubefit_server::quantity_of(written)
            .is_some_and(|amount| Some(amount) == kubefit_server::quantity_of(live))
}
