//! Finds the CRD of a custom kind.

use std::collections::HashMap;

use kubefit_yaml::Node;

use crate::bundle::Object;

/// The CRDs among some objects, by group and kind. It lives as long as those objects do.
#[derive(Default)]
pub(crate) struct Catalog {
    /// Group, then kind, then an index into the objects. Of two CRDs for one kind, the later replaces the earlier.
    groups: HashMap<String, HashMap<String, usize>>,
}

impl Catalog {
    pub fn new(objects: &[Object]) -> Self {
        let mut catalog = Self::default();
        for (index, object) in objects.iter().enumerate() {
            if let Some(definition) = Definition::of(object) {
                let kinds = catalog.groups.entry(definition.group().to_owned()).or_default();
                kinds.insert(definition.kind().to_owned(), index);
            }
        }
        catalog
    }
}

/// The CRDs that one check can use: the input's, then the installed ones.
pub(crate) struct Definitions<'a> {
    sources: [(&'a [Object], &'a Catalog); 2],
}

impl<'a> Definitions<'a> {
    pub fn new(input: (&'a [Object], &'a Catalog), installed: (&'a [Object], &'a Catalog)) -> Self {
        Self { sources: [input, installed] }
    }

    pub fn find(&self, group: &str, kind: &str) -> Option<Definition<'a>> {
        self.sources
            .iter()
            .find_map(|(objects, catalog)| Definition::of(&objects[*catalog.groups.get(group)?.get(kind)?]))
    }
}

/// A CRD, in either API version. It may be one that the server refuses.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'a> {
    pub object: &'a Object,
}

impl<'a> Definition<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        object.is("apiextensions.k8s.io", "CustomResourceDefinition").then_some(Self { object })
    }

    pub fn group(self) -> &'a str {
        self.object.text_at(&["spec", "group"])
    }

    pub fn kind(self) -> &'a str {
        self.object.text_at(&["spec", "names", "kind"])
    }

    pub fn plural(self) -> &'a str {
        self.object.text_at(&["spec", "names", "plural"])
    }

    pub fn is_namespaced(self) -> bool {
        self.object.text_at(&["spec", "scope"]) != "Cluster"
    }

    pub fn served_versions(self) -> Vec<&'a str> {
        self.versions_marked("served")
    }

    pub fn storage_version(self) -> Option<&'a str> {
        self.versions_marked("storage").first().copied()
    }

    /// The item of `versions` with this name.
    pub(super) fn version(self, name: &str) -> Option<Node<'a>> {
        let mut versions = self.object.root().at(&["spec", "versions"])?.items();
        versions.find(|version| version.get("name").and_then(Node::as_str) == Some(name))
    }

    pub(super) fn schema_node(self, version: &str) -> Option<Node<'a>> {
        let own = self.version(version).and_then(|version| version.at(&["schema", "openAPIV3Schema"]));
        own.or_else(|| self.object.root().at(&["spec", "validation", "openAPIV3Schema"])).filter(|node| node.is_map())
    }

    fn versions_marked(self, flag: &str) -> Vec<&'a str> {
        let versions = self.object.root().at(&["spec", "versions"]).filter(|versions| versions.items().len() > 0);
        // v1beta1 has a short form for a single version.
        let Some(versions) = versions else { return vec![self.object.text_at(&["spec", "version"])] };
        let marked = versions.items().filter(|version| version.get(flag).and_then(Node::as_bool) == Some(true));
        marked.filter_map(|version| version.get("name")?.as_str()).collect()
    }
}
