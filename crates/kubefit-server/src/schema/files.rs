//! JSON Schemas that stand in for the CRDs that are not at hand.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use kubefit_model::{File, FileId, Object, Sort};
use kubefit_yaml::{Latest, Node};

use super::crd::Schema;
use super::{SchemaName, json_schema};

/// The largest schema in public catalogues has an eighth of this.
pub const MAX_SCHEMA_BYTES: usize = 16 << 20;

/// This keeps thousands of missing kinds from being compared with thousands of schemas. Real groups have fewer.
const MOST_COMPARED: usize = 300;

/// Schemas by their names. Each is read when a resource first needs it.
#[derive(Default)]
pub struct SchemaFiles {
    files: Vec<File>,
    /// Each group's schemas are sorted by name.
    groups: BTreeMap<String, Vec<Entry>>,
}

struct Entry {
    name: SchemaName,
    /// An index into the files.
    index: usize,
    content: OnceLock<Result<Box<Content>, String>>,
}

pub(crate) struct Content {
    /// It has no kind. The schema's node ids point into it.
    pub document: Object,
    pub schema: Schema,
}

impl SchemaFiles {
    /// Of two files for one kind the first counts. A file whose name is no [`SchemaName`] serves no kind.
    pub fn new(files: Vec<File>) -> Self {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, file) in files.iter().enumerate() {
            if let Some(name) = SchemaName::parse(&file.name) {
                let entries = groups.entry(name.group().to_owned()).or_default();
                entries.push(Entry {
                    name,
                    index,
                    content: OnceLock::new(),
                });
            }
        }
        for entries in groups.values_mut() {
            entries.sort_on(|entry| entry.name.clone());
            entries.dedup_by(|later, earlier| later.name == earlier.name);
        }
        Self { files, groups }
    }

    /// A [`FileId::Schema`] is an index into these.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// Whether no kind has a schema here.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Why a file cannot serve as a schema, if it cannot.
    pub fn fault_of(file: &File) -> Option<String> {
        Content::read(file, 0).err()
    }

    /// The error is a clause that says why the schema cannot be used.
    pub(crate) fn find(
        &self,
        group: &str,
        kind: &str,
        version: &str,
    ) -> Option<Result<&Content, &str>> {
        let entries = self.groups.get(group)?;
        let name = SchemaName::of(group, version, kind)?;
        let index = entries.binary_search_by(|it| it.name.cmp(&name)).ok()?;
        let entry = &entries[index];
        // A server knows a kind in one spelling only.
        let is_spelt_alike = self.spelling(entry).is_none_or(|own| own == kind);
        is_spelt_alike.then(|| self.content(entry))
    }

    /// The schemas that a kind without one may have been meant for, each with its kind as well as that is known.
    pub fn near(&self, group: &str, kind: &str, version: &str) -> Vec<(&SchemaName, &str)> {
        let Some(name) = SchemaName::of(group, version, kind) else {
            return Vec::new();
        };
        let groups = self
            .groups
            .iter()
            .filter(|(own, _)| name.is_near_group(own));
        groups
            .flat_map(|(_, entries)| entries.iter().take(MOST_COMPARED))
            .filter(|entry| entry.name.is_near(&name))
            .map(|it| (&it.name, self.spelling(it).unwrap_or(it.name.kind())))
            .collect()
    }

    /// The wanted schemas, each with its kind as its description starts with it, which is good enough for an offer.
    pub fn kinds(
        &self,
        is_wanted: &dyn Fn(&SchemaName) -> bool,
    ) -> Vec<(&SchemaName, Option<&str>)> {
        let entries = self.groups.values().flatten();
        let wanted = entries.filter(|it| is_wanted(&it.name));
        wanted
            .map(|it| (&it.name, self.word_before(it, " ")))
            .collect()
    }

    fn content<'a>(&self, entry: &'a Entry) -> Result<&'a Content, &'a str> {
        let read = || Content::read(&self.files[entry.index], entry.index).map(Box::new);
        let content = entry.content.get_or_init(read);
        content.as_deref().map_err(String::as_str)
    }

    /// A name has lost the case of its kind, but kubebuilder's descriptions start with it. Others may not
    /// spell it as manifests must.
    fn spelling<'a>(&self, entry: &'a Entry) -> Option<&'a str> {
        self.word_before(entry, " is the Schema for")
    }

    fn word_before<'a>(&self, entry: &'a Entry, rest: &str) -> Option<&'a str> {
        let root = self.content(entry).ok()?.document.root();
        let (word, _) = root.text("description").split_once(rest)?;
        let is_kind = word.eq_ignore_ascii_case(entry.name.kind())
            && word.starts_with(|first: char| first.is_ascii_uppercase());
        is_kind.then_some(word)
    }
}

impl Content {
    fn read(file: &File, index: usize) -> Result<Self, String> {
        if file.is_too_large || file.text.len() > MAX_SCHEMA_BYTES {
            return Err(format!("it is larger than {} MiB", MAX_SCHEMA_BYTES >> 20));
        }
        let mut documents = kubefit_yaml::read(&file.text, &Latest).into_iter();
        let document = documents.next().ok_or("it is empty")?;
        let tree = (document.tree)
            .map_err(|error| format!("it is not valid JSON ({})", error.problem.message()))?;
        if documents.next().is_some() {
            return Err("it goes on after its first JSON value".to_owned());
        }
        if !is_schema(tree.root()) {
            return Err("it is no JSON Schema of an object".to_owned());
        }
        let (schema, root) = (json_schema::read(tree.root())?, tree.root().id());
        Ok(Self {
            document: Object::new(FileId::Schema(index), document.span, Arc::new(tree), root),
            schema,
        })
    }
}

fn is_schema(root: Node<'_>) -> bool {
    root.text("type") == "object"
        || root.get("properties").is_some_and(Node::is_map)
        || !root.text("$ref").is_empty()
}
