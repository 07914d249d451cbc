//! Finds the CRD of a custom kind.

use std::sync::OnceLock;

use foldhash::HashMap;
use kubefit_model::Object;
use kubefit_yaml::Node;

use super::SchemaFiles;
use super::crd::Schema;
use super::files::Content;

/// The CRDs among some objects, by group and kind. It lives as long as those objects do.
#[derive(Default)]
pub struct Catalog {
    /// Group, then kind, then a CRD. Of two CRDs for one kind, the later replaces the earlier.
    groups: HashMap<String, HashMap<String, Entry>>,
}

struct Entry {
    /// An index into the objects.
    index: usize,
    /// The served versions. Each schema is read when a resource first needs it.
    schemas: Vec<(Box<str>, OnceLock<Option<Schema>>)>,
}

impl Catalog {
    pub fn new(objects: &[Object]) -> Self {
        Self::without(objects, |_| false)
    }

    /// Leaves out the objects at some indexes.
    pub fn without(objects: &[Object], is_left_out: impl Fn(usize) -> bool) -> Self {
        let mut catalog = Self::default();
        for (index, object) in objects
            .iter()
            .enumerate()
            .filter(|(index, _)| !is_left_out(*index))
        {
            if let Some(definition) = Definition::of(object) {
                let kinds = catalog
                    .groups
                    .entry(definition.group().to_owned())
                    .or_default();
                let schemas = definition
                    .served_versions()
                    .into_iter()
                    .map(|name| (name.into(), OnceLock::new()))
                    .collect();
                kinds.insert(definition.kind().to_owned(), Entry { index, schemas });
            }
        }
        catalog
    }
}

/// The CRDs that one check can use: the input's, then the installed ones. A kind with neither may have a JSON Schema.
pub struct Definitions<'a> {
    sources: [(&'a [Object], &'a Catalog); 2],
    pub schema_files: Option<&'a SchemaFiles>,
}

impl<'a> Definitions<'a> {
    pub fn new(input: (&'a [Object], &'a Catalog), installed: (&'a [Object], &'a Catalog)) -> Self {
        Self {
            sources: [input, installed],
            schema_files: None,
        }
    }

    pub fn with_schema_files(self, files: &'a SchemaFiles) -> Self {
        Self {
            schema_files: Some(files),
            ..self
        }
    }

    pub fn find(&self, group: &str, kind: &str) -> Option<Definition<'a>> {
        self.entry(group, kind).map(|(definition, _)| definition)
    }

    /// Whether the schema of a custom resource is at hand, and so its defaults.
    pub fn describe(&self, object: &Object) -> bool {
        (self.schema(object.group(), object.kind(), object.version())).is_some()
    }

    /// Whether a JSON Schema stands in for the CRD of a custom resource, even one that cannot be read.
    pub fn have_stand_in(&self, object: &Object) -> bool {
        (self.stand_in(object.group(), object.kind(), object.version())).is_some()
    }

    /// The schema of a kind, with the CRD or the file that holds it.
    pub(crate) fn schema(
        &self,
        group: &str,
        kind: &str,
        version: &str,
    ) -> Option<(&'a Object, &'a Schema)> {
        if let Some((crd, schema)) = self.serving(group, kind, version) {
            return Some((crd.object, schema?));
        }
        let content = self.stand_in(group, kind, version)?.ok()?;
        Some((&content.document, &content.schema))
    }

    /// The JSON Schema of a kind that has no CRD, in any version. The error says why it cannot be used.
    pub(crate) fn stand_in(
        &self,
        group: &str,
        kind: &str,
        version: &str,
    ) -> Option<Result<&'a Content, &'a str>> {
        let files = self.schema_files?;
        (self.entry(group, kind).is_none()).then(|| files.find(group, kind, version))?
    }

    /// The CRD if it serves this version, and its schema for that version if it has one.
    pub(crate) fn serving(
        &self,
        group: &str,
        kind: &str,
        version: &str,
    ) -> Option<(Definition<'a>, Option<&'a Schema>)> {
        let (definition, entry) = self.entry(group, kind)?;
        let (_, schema) = entry.schemas.iter().find(|(name, _)| **name == *version)?;
        Some((
            definition,
            schema
                .get_or_init(|| definition.schema_node(version).map(Schema::read))
                .as_ref(),
        ))
    }

    fn entry(&self, group: &str, kind: &str) -> Option<(Definition<'a>, &'a Entry)> {
        self.sources.iter().find_map(|(objects, catalog)| {
            let entry = catalog.groups.get(group)?.get(kind)?;
            Some((
                Definition {
                    object: &objects[entry.index],
                },
                entry,
            ))
        })
    }
}

/// A CRD, in either API version. It may be one that the server refuses.
#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub object: &'a Object,
}

impl<'a> Definition<'a> {
    pub fn of(object: &'a Object) -> Option<Self> {
        object
            .is("apiextensions.k8s.io", "CustomResourceDefinition")
            .then_some(Self { object })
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

    /// Otherwise its versions differ in nothing but `apiVersion`.
    pub(crate) fn converts_by_webhook(self) -> bool {
        self.object.text_at(&["spec", "conversion", "strategy"]) == "Webhook"
    }

    pub fn served_versions(self) -> Vec<&'a str> {
        self.versions_marked("served")
    }

    pub fn storage_version(self) -> Option<&'a str> {
        self.versions_marked("storage").first().copied()
    }

    /// The item of `versions` with this name.
    pub(crate) fn version(self, name: &str) -> Option<Node<'a>> {
        let mut versions = self.object.root().at(&["spec", "versions"])?.items();
        versions.find(|version| version.get("name").and_then(Node::as_str) == Some(name))
    }

    /// The `openAPIV3Schema` of a version.
    pub fn schema_node(self, version: &str) -> Option<Node<'a>> {
        let own = self
            .version(version)
            .and_then(|version| version.at(&["schema", "openAPIV3Schema"]));
        own.or_else(|| {
            self.object
                .root()
                .at(&["spec", "validation", "openAPIV3Schema"])
        })
        .filter(|node| node.is_map())
    }

    /// Whether it is without a schema that it must have. Only a CRD that keeps unknown fields needs none.
    pub(crate) fn lacks_schema(self, version: &str) -> bool {
        let says_something = |schema: Node<'_>| {
            ["type", "properties", "x-kubernetes-preserve-unknown-fields"]
                .iter()
                .any(|keyword| schema.get(keyword).is_some())
        };
        self.prunes() && !self.schema_node(version).is_some_and(says_something)
    }

    /// `name` is `status` or `scale`.
    pub(crate) fn subresource(self, version: &str, name: &str) -> Option<Node<'a>> {
        let own = self
            .version(version)
            .and_then(|version| version.get("subresources"))
            .filter(|node| node.is_map());
        let all = own.or_else(|| self.object.root().at(&["spec", "subresources"]))?;
        all.get(name).filter(|node| node.is_map())
    }

    /// Whether the server removes the fields that the schema does not have.
    pub(crate) fn prunes(self) -> bool {
        let preserves = self
            .object
            .root()
            .at(&["spec", "preserveUnknownFields"])
            .and_then(Node::as_bool);
        preserves.map_or(self.object.version() == "v1", |preserves| !preserves)
    }

    fn versions_marked(self, flag: &str) -> Vec<&'a str> {
        let versions = self
            .object
            .root()
            .at(&["spec", "versions"])
            .filter(|versions| versions.items().len() > 0);
        // v1beta1 has a short form for a single version.
        let Some(versions) = versions else {
            return vec![self.object.text_at(&["spec", "version"])];
        };
        let marked = versions
            .items()
            .filter(|version| version.get(flag).and_then(Node::as_bool) == Some(true));
        marked
            .filter_map(|version| version.get("name")?.as_str())
            .collect()
    }
}
