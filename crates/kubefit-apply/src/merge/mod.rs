//! Works out the object that the server validates when a manifest is applied over a live one.
//!
//! Client-side apply and Helm 3 compare three texts and send a patch, and server-side apply goes by who owns each
//! field. Both come to the same thing: what the manifest holds wins, what the applier set earlier and has dropped goes,
//! and the rest stays. They differ in which lists merge, and in how they fail.

mod claim;
mod lists;
mod ownership;
mod repeated;
mod request;

use kubefit_api::PatchStrategy;
use kubefit_model::{Finding, Object, Rule, Target};
use kubefit_server::{Definitions, ListMerging, SchemaView};
use kubefit_yaml::{Draft, Node, NodeId, Origin, Value};

use self::claim::Claim;
pub(crate) use self::ownership::FIELD_MANAGER_CONFLICT;
use self::ownership::Ownership;
pub(crate) use self::repeated::{PATCH_FAILS, is_within};
pub use self::request::Existing;
pub(crate) use self::request::Outcome;

/// A manifest merged with a live object.
struct Merged {
    pub object: Object,
    /// Why the merge fails, and what it loses.
    pub findings: Vec<Finding>,
}

/// `live` is given as the server holds it.
fn merge<'a>(
    manifest: &'a Object,
    live: &'a Object,
    ownership: &'a Ownership<'a>,
    target: &'a Target<'a>,
    definitions: &'a Definitions<'a>,
) -> Merged {
    let mut merger = Merger {
        manifest,
        draft: manifest.draft(manifest.root().id(), &[]),
        is_server_side: ownership.is_server_side,
        ownership,
        target,
        findings: Vec::new(),
    };
    let root = Sides {
        written: manifest.root(),
        live: live.root(),
        own: ownership.own(),
        others: ownership.others(),
        handed_over: ownership.handed_over(),
        schema: SchemaView::of(manifest, target, definitions),
    };
    merger.map(merger.draft.root(), &root);
    Merged {
        object: manifest.changed(merger.draft),
        findings: merger.findings,
    }
}

struct Merger<'a> {
    manifest: &'a Object,
    /// It starts as the manifest, and gains what stays of the live object.
    draft: Draft,
    is_server_side: bool,
    ownership: &'a Ownership<'a>,
    target: &'a Target<'a>,
    findings: Vec<Finding>,
}

/// One place, in the manifest and in the live object.
struct Sides<'a> {
    written: Node<'a>,
    live: Node<'a>,
    own: Claim<'a>,
    /// What each other manager claims, in the order of [`Ownership::others`]. Only server-side apply asks.
    others: Vec<Claim<'a>>,
    handed_over: Claim<'a>,
    schema: SchemaView<'a>,
}

impl<'a> Sides<'a> {
    fn entry(&self, name: &str, written: Node<'a>, live: Node<'a>) -> Self {
        Self {
            written,
            live,
            own: match self.own {
                // Managed fields list an atomic map as one value.
                Claim::Fields(_) if self.schema.is_atomic_map() => Claim::AllBut(Vec::new()),
                _ => self.own.entry(name),
            },
            others: self.others.iter().map(|claim| claim.entry(name)).collect(),
            handed_over: self.handed_over.entry(name),
            schema: self.schema.entry(name),
        }
    }

    /// Whether the live value stays once the manifest lacks it.
    fn stays(&self) -> bool {
        !self.own.exists() || self.others.iter().any(Claim::exists)
    }

    /// The same for an item, which a value that the server assigned within it does not keep.
    fn stays_as_item(&self) -> bool {
        self.stays() && !matches!(self.own, Claim::AllBut(_))
    }
}

impl<'a> Merger<'a> {
    /// `at` is the draft's copy of the written value.
    fn value(&mut self, at: NodeId, sides: &Sides<'a>) {
        let (written, live) = (sides.written, sides.live);
        if written.is_map() && live.is_map() && self.merges_entries(sides.schema) {
            self.map(at, sides);
        } else if written.is_list() && live.is_list() {
            self.list(at, sides);
        } else {
            self.replace(sides);
        }
    }

    fn merges_entries(&self, schema: SchemaView<'_>) -> bool {
        if self.is_server_side {
            !schema.is_atomic_map()
        } else {
            schema.patch_strategy() != PatchStrategy::Replace
        }
    }

    fn map(&mut self, at: NodeId, sides: &Sides<'a>) {
        let copies = self.values_of(at);
        let mut members = Vec::new();
        for (entry, copy) in sides.written.entries().zip(copies) {
            let live = sides.live.get(entry.name);
            // Server-side apply reads a list or map without a value as one with nothing to say.
            let is_removed = entry.value.is_null() && live.is_some() && !self.is_server_side;
            let is_silent = entry.value.is_null()
                && self.is_server_side
                && live.is_some_and(|live| {
                    (live.is_map() || live.is_list())
                        && (!self.leaves_nulls()
                            || sides.entry(entry.name, entry.value, live).stays())
                });
            if is_removed || is_silent {
                continue;
            }
            if let Some(live) = live {
                let below = sides.entry(entry.name, entry.value, live);
                self.value(copy, &below);
                if self.is_emptied(copy, &below) {
                    // The manifest claims a map that it writes as `{}`, but nothing of a list without items.
                    if !entry.value.is_map() || !entry.value.is_zero() {
                        continue;
                    }
                    self.draft.respell(copy, Value::Null);
                }
            }
            members.push(copy);
        }
        if members.len() < sides.written.entries().len() {
            self.draft.arrange(at, members);
        }
        // In a union, such as a volume's sources, a patch keeps only what the manifest has.
        if !self.is_server_side && sides.schema.retains_keys() && !sides.written.is_zero() {
            return;
        }
        let is_unwritten = |name| {
            sides.written.get(name).is_none_or(|value| {
                value.is_null() && self.is_server_side && self.draft.node(at).get(name).is_none()
            })
        };
        let unwritten: Vec<_> = sides
            .live
            .entries()
            .filter(|entry| is_unwritten(entry.name))
            .collect();
        let (mut whole, mut in_part) = (Vec::new(), Vec::new());
        for entry in unwritten {
            let below = sides.entry(entry.name, sides.written, entry.value);
            // No default is a list, a map with free keys, or an entry of such a map.
            let could_be_default = !entry.value.is_list()
                && sides.schema.values().is_none()
                && below.schema.values().is_none();
            if !below.own.exists() || (self.ownership.keeps_defaults && could_be_default) {
                whole.push((Some(entry.name), entry.value));
            } else if below.stays() || self.is_always_sent(sides, entry.name) {
                in_part.push((entry.name, below));
            }
        }
        self.draft.add_foreign(at, whole, Origin::Kept);
        for (name, below) in in_part {
            self.draft
                .add_foreign(at, [(Some(name), below.live)], Origin::Kept);
            if let Some(copy) = self.draft.node(at).get(name).map(Node::id) {
                self.remove_own(copy, &below);
            }
        }
    }

    /// Whether the merge can leave a null that the server then validates. In a built-in kind, a null is unset.
    fn leaves_nulls(&self) -> bool {
        self.is_server_side && self.manifest.built_in.is_none()
    }

    /// Whether server-side apply has removed the last member of a map or list, one by one. It leaves no empty one.
    fn is_emptied(&self, at: NodeId, sides: &Sides<'a>) -> bool {
        let (merged, schema) = (self.draft.node(at), sides.schema);
        let is_granular = || {
            (merged.is_map() && !schema.is_atomic_map())
                || (merged.is_list() && schema.list_merging() != ListMerging::Atomic)
        };
        self.leaves_nulls() && merged.is_zero() && !sides.live.is_zero() && is_granular()
    }

    /// Removes from a kept map the entries that only the applier claims.
    fn remove_own(&mut self, at: NodeId, sides: &Sides<'a>) {
        if !sides.live.is_map() {
            return;
        }
        let copies = self.values_of(at);
        let mut members = Vec::new();
        for (entry, copy) in sides.live.entries().zip(copies) {
            let below = sides.entry(entry.name, sides.written, entry.value);
            if below.stays() {
                members.push(copy);
                self.remove_own(copy, &below);
            }
        }
        self.draft.arrange(at, members);
    }

    fn values_of(&self, map: NodeId) -> Vec<NodeId> {
        let entries = self.draft.node(map).entries();
        entries.map(|entry| entry.value.id()).collect()
    }

    /// The applier adds labels or annotations of its own, so it never drops the whole map.
    fn is_always_sent(&self, sides: &Sides<'a>, name: &str) -> bool {
        let profile = self.target.settings.applier.profile();
        let is_metadata = self
            .manifest
            .root()
            .get("metadata")
            .is_some_and(|metadata| metadata.id() == sides.written.id());
        is_metadata
            && ((name == "annotations" && !profile.added_annotations.is_empty())
                || (name == "labels" && !profile.added_labels.is_empty()))
    }

    fn report(&mut self, rule: &'static Rule, node: Node<'_>, message: String) -> &mut Finding {
        let index = self.findings.len();
        self.findings
            .push(Finding::on(rule, self.manifest, node, message));
        &mut self.findings[index]
    }
}
