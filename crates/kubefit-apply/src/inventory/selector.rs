//! Label selectors.

use kubefit_server::NAMESPACE_NAME_LABEL;
use kubefit_server::selector::meets;
use kubefit_yaml::Node;

/// The labels of an object or a pod template.
#[derive(Clone, Copy)]
pub(crate) struct Labels<'a> {
    written: Option<Node<'a>>,
    /// A Namespace's name, where the server adds it as a label.
    automatic_name: Option<&'a str>,
}

impl<'a> Labels<'a> {
    pub fn of(object: Option<Node<'a>>) -> Self {
        Self {
            written: object.and_then(|object| object.at(&["metadata", "labels"])),
            automatic_name: None,
        }
    }

    /// All that is known of a Namespace that neither the input nor `installed` shows.
    pub fn of_unseen_namespace(name: &'a str) -> Self {
        Self {
            written: None,
            automatic_name: Some(name),
        }
    }

    pub fn get(self, key: &str) -> Option<&'a str> {
        let automatic = self.automatic_name.filter(|_| key == NAMESPACE_NAME_LABEL);
        automatic.or_else(|| self.written?.get(key)?.as_str())
    }

    /// For a plain map of labels, such as a Service's selector.
    pub fn include(self, wanted: Node<'_>) -> bool {
        wanted
            .entries()
            .all(|entry| self.get(entry.name) == entry.value.as_str())
    }

    /// For `matchLabels` and `matchExpressions`. No selector selects everything.
    pub fn satisfy(self, selector: Option<Node<'_>>) -> bool {
        let Some(selector) = selector else {
            return true;
        };
        let meets = |requirement: Node<'_>| meets(requirement, self.get(requirement.text("key")));
        selector
            .get("matchLabels")
            .is_none_or(|wanted| self.include(wanted))
            && selector.list("matchExpressions").all(meets)
    }
}

/// The keys that a selector looks at.
pub(crate) fn keys(selector: Node<'_>) -> impl Iterator<Item = &str> {
    let labels = selector
        .get("matchLabels")
        .into_iter()
        .flat_map(Node::entries)
        .map(|entry| entry.name);
    labels.chain(
        selector
            .list("matchExpressions")
            .map(|requirement| requirement.text("key")),
    )
}
