//! Compares two outputs of one bundle value by value.

use std::collections::{BTreeMap, BTreeSet};

use kubefit::File;
use kubefit_yaml::{Latest, Node};

/// Each scalar and empty collection of some documents.
pub(super) struct Values<'a>(BTreeMap<Address<'a>, String>);

/// Where a value is, in terms that a repair does not change.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address<'a> {
    /// The file that its object came from.
    pub origin: Option<&'a str>,
    path: String,
}

impl<'a> Values<'a> {
    pub fn of(documents: &[File], origins: &'a [Option<String>]) -> Self {
        let mut objects = Vec::new();
        for (file, origin) in documents.iter().zip(origins) {
            let documents = kubefit_yaml::read(&file.text, &Latest).into_iter();
            objects.extend(documents.filter_map(|it| Some((origin.as_deref(), it.tree.ok()?))));
        }
        // kustomize sorts its output by API version, which a migration changes.
        objects.sort_by_cached_key(|(_, tree)| {
            let metadata = tree.root().get("metadata");
            metadata.map(|it| ["name", "namespace"].map(|key| it.text(key).to_lowercase()))
        });
        let mut values = Self(BTreeMap::new());
        let mut counts = BTreeMap::<_, usize>::new();
        for (origin, tree) in objects {
            // A repair may change an object's name, so objects are counted.
            let kind = tree.root().text("kind").to_lowercase();
            let count = counts.entry((origin, kind.clone())).or_default();
            *count += 1;
            values.add(tree.root(), origin, format!("{kind} {count}"));
        }
        values
    }

    /// Where `after` has neither these values nor those of `repaired`.
    pub fn strays<'b>(&'b self, repaired: &Self, after: &'b Self) -> BTreeSet<&'b Address<'a>> {
        let addresses = self.0.keys().chain(after.0.keys());
        addresses
            .filter(|it| self.differs_at(after, it) && repaired.differs_at(after, it))
            // Charts use these to restart pods when other objects change.
            .filter(|it| !it.path.contains("/annotations/checksum"))
            .collect()
    }

    /// Whether `after` has at least one of the changes that lead to `repaired`.
    pub fn is_repaired_in(&self, repaired: &Self, after: &Self) -> bool {
        let mut addresses = self.0.keys().chain(repaired.0.keys());
        addresses.any(|it| self.differs_at(repaired, it) && !repaired.differs_at(after, it))
    }

    pub fn differs_at(&self, other: &Self, address: &Address<'a>) -> bool {
        self.0.get(address) != other.0.get(address)
    }

    fn add(&mut self, node: Node<'_>, origin: Option<&'a str>, path: String) {
        for entry in node.entries() {
            self.add(entry.value, origin, format!("{path}/{}", entry.name));
        }
        for (index, item) in node.items().enumerate() {
            self.add(item, origin, format!("{path}/{index}"));
        }
        if node.entries().len() + node.items().len() == 0 {
            let value = format!("{:?}", node.value());
            self.0.insert(Address { origin, path }, value);
        }
    }
}
