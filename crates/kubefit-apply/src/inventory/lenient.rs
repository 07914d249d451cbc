//! Reads manifests that may be malformed.

use kubefit_yaml::Node;

/// Whatever is absent or of another type is empty.
pub(crate) trait Lenient<'a> {
    fn text(self, key: &str) -> &'a str;
    fn list(self, key: &str) -> impl Iterator<Item = Node<'a>> + Clone + use<'a, Self>;
    fn words(self, key: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a, Self>;
}

impl<'a> Lenient<'a> for Node<'a> {
    fn text(self, key: &str) -> &'a str {
        self.get(key).and_then(Node::as_str).unwrap_or_default()
    }

    fn list(self, key: &str) -> impl Iterator<Item = Node<'a>> + Clone + use<'a> {
        self.get(key).into_iter().flat_map(Node::items)
    }

    fn words(self, key: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.list(key).filter_map(Node::as_str)
    }
}
