//! Compares the object that kubefit works out with the one that a server stored.

use kubefit::{Checker, File};
use kubefit_server::{EACH_ITEM, assigned};
use kubefit_yaml::{Latest, Node};

const LAST_APPLIED: &[&str] = &[
    "metadata",
    "annotations",
    "kubectl.kubernetes.io/last-applied-configuration",
];

/// Each value that differs, apart from those that the server assigns. `stored` is the server's JSON.
pub fn differences(checker: &Checker, manifest: &str, stored: &str) -> Vec<String> {
    let held = checker.hold(&[File::new("manifest.yaml", manifest)]);
    let documents = kubefit_yaml::read(&stored.into(), &Latest);
    let ([held], [document]) = (&held[..], &documents[..]) else {
        return vec!["each text must hold one object".to_owned()];
    };
    let Ok(stored) = &document.tree else {
        return vec!["the server's object cannot be read".to_owned()];
    };
    let mut comparison = Comparison {
        assigned: assigned(held).chain([LAST_APPLIED]).collect(),
        path: Vec::new(),
        found: Vec::new(),
    };
    comparison.compare(Some(held.root()), Some(stored.root()));
    comparison.found
}

struct Comparison<'a> {
    assigned: Vec<&'static [&'static str]>,
    path: Vec<&'a str>,
    found: Vec<String>,
}

impl<'a> Comparison<'a> {
    fn compare(&mut self, own: Option<Node<'a>>, stored: Option<Node<'a>>) {
        // The server prints some unset fields as null.
        let [own, stored] = [own, stored].map(|node| node.filter(|node| !node.is_null()));
        let is_assigned = self.assigned.contains(&&self.path[..]);
        let leads_to_assigned = self
            .assigned
            .iter()
            .any(|path| path.starts_with(&self.path));
        match (own, stored) {
            (None, None) => {}
            (None, Some(_)) if is_assigned => {}
            // The server adds its own items to those that are written.
            (Some(own), Some(stored)) if is_assigned && own.is_list() => {
                self.compare_items(own, stored.items())
            }
            (Some(own), Some(stored))
                if own.is_list() && own.items().len() == stored.items().len() =>
            {
                self.compare_items(own, stored.items())
            }
            (_, Some(stored)) if stored.is_map() && own.map_or(leads_to_assigned, Node::is_map) => {
                let only_own = own
                    .into_iter()
                    .flat_map(Node::entries)
                    .filter(|entry| stored.get(entry.name).is_none());
                for entry in stored.entries().chain(only_own) {
                    self.path.push(entry.name);
                    self.compare(
                        own.and_then(|own| own.get(entry.name)),
                        stored.get(entry.name),
                    );
                    self.path.pop();
                }
            }
            (Some(own), Some(stored)) if own.equals(stored) => {}
            _ => {
                let [own, stored] = [own, stored].map(|node| node.map(Node::value));
                self.found.push(format!(
                    "{}: kubefit has {own:?}, the server {stored:?}",
                    self.path.join(".")
                ));
            }
        }
    }

    fn compare_items(&mut self, own: Node<'a>, mut stored: impl Iterator<Item = Node<'a>>) {
        self.path.push(EACH_ITEM);
        for item in own.items() {
            self.compare(Some(item), stored.next());
        }
        self.path.pop();
    }
}
