//! Compares a bundle's output before and after its sources were edited, without trusting the edits.
//!
//! Whatever differs must be what `fix` makes of the earlier output itself. So an edit fails if it also reaches
//! another value, or keeps a patch from finding its object.

use std::collections::{BTreeMap, BTreeSet};

use kubefit::File;
use kubefit_yaml::{Latest, Node};

/// Each scalar and empty collection of some documents, under its path.
pub(super) struct Values(BTreeMap<String, String>);

impl Values {
    pub fn of(documents: &[File]) -> Self {
        let mut values = BTreeMap::new();
        let mut counts = BTreeMap::<String, usize>::new();
        for document in documents
            .iter()
            .flat_map(|it| kubefit_yaml::read(&it.text, &Latest))
        {
            let Ok(tree) = document.tree else {
                continue;
            };
            // A repair may change an object's name, and with it the order of the output.
            let kind = tree.root().text("kind").to_lowercase();
            let count = counts.entry(kind.clone()).or_default();
            *count += 1;
            add(tree.root(), format!("{kind} {count}"), &mut values);
        }
        Self(values)
    }

    /// The paths whose values are neither these nor those of `repaired`.
    pub fn strays<'a>(&'a self, repaired: &'a Self, after: &'a Self) -> BTreeSet<&'a String> {
        let paths = self.0.keys().chain(after.0.keys());
        paths
            .filter(|path| self.differs_at(after, path) && repaired.differs_at(after, path))
            // Charts use these to restart pods when other objects change.
            .filter(|path| !path.contains("/annotations/checksum"))
            .collect()
    }

    /// Whether `after` has at least one of the changes that lead to `repaired`.
    pub fn is_repaired_in(&self, repaired: &Self, after: &Self) -> bool {
        let mut paths = self.0.keys().chain(repaired.0.keys());
        paths.any(|path| self.differs_at(repaired, path) && !repaired.differs_at(after, path))
    }

    pub fn differs_at(&self, other: &Self, path: &str) -> bool {
        self.0.get(path) != other.0.get(path)
    }
}

fn add(node: Node<'_>, path: String, values: &mut BTreeMap<String, String>) {
    for entry in node.entries() {
        add(entry.value, format!("{path}/{}", entry.name), values);
    }
    for (index, item) in node.items().enumerate() {
        add(item, format!("{path}/{index}"), values);
    }
    if node.entries().len() + node.items().len() == 0 {
        values.insert(path, format!("{:?}", node.value()));
    }
}
