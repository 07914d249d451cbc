//! An object, with just enough read from it to tell how bundles relate.

use kubefit::{File, to_json};
use kubefit_yaml::{Latest, Node, Span};
use serde_json::Value;

use crate::Location;
use crate::json;
use crate::problems::locate;

#[derive(Clone)]
pub(super) struct Manifest {
    pub file: File,
    /// Its document.
    pub span: Span,
    pub group: String,
    pub version: String,
    pub kind: String,
    pub name: String,
    /// Empty if it names none.
    pub namespace: String,
    pub defines: Option<Definition>,
}

/// The kind that a CRD adds.
#[derive(Clone)]
pub(super) struct Definition {
    pub group: String,
    pub kind: String,
    pub versions: Vec<String>,
}

impl Manifest {
    pub fn all_in(file: &File) -> Vec<Self> {
        let documents = kubefit_yaml::read(&file.text, &Latest).into_iter();
        documents
            .filter_map(|document| Self::read(file, document.span, document.tree.ok()?.root()))
            .collect()
    }

    fn read(file: &File, span: Span, root: Node<'_>) -> Option<Self> {
        let (api_version, kind) = (
            root.get("apiVersion")?.as_str()?,
            root.get("kind")?.as_str()?,
        );
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        // A patch of a CRD has no names.
        let definition = root
            .get("spec")
            .filter(|spec| kind == "CustomResourceDefinition" && spec.get("names").is_some());
        Some(Self {
            file: file.clone(),
            span,
            group: group.to_owned(),
            version: version.to_owned(),
            kind: kind.to_owned(),
            name: root.text_at(&["metadata", "name"]).to_owned(),
            namespace: root.text_at(&["metadata", "namespace"]).to_owned(),
            defines: definition.map(|spec| Definition {
                group: spec.text("group").to_owned(),
                kind: spec.text_at(&["names", "kind"]).to_owned(),
                versions: spec
                    .list("versions")
                    .map(|version| version.text("name").to_owned())
                    .collect(),
            }),
        })
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.group == group && self.kind == kind
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.span.range()]
    }

    pub fn json(&self) -> Value {
        let tree = json::trees(&self.text().into()).next();
        tree.map_or(Value::Null, |tree| to_json(tree.root()))
    }

    /// The place of a field, or of the nearest one above it that is there.
    pub fn locate(&self, keys: &[&str]) -> Location {
        let span = json::trees(&self.text().into()).next().and_then(|tree| {
            let node = (1..=keys.len())
                .rev()
                .find_map(|length| tree.root().at(&keys[..length]));
            let node = node.or(tree.root().get("kind"))?;
            Some(
                node.holder()
                    .filter(|_| node.is_map() || node.is_list())
                    .map_or(node, |entry| entry.key)
                    .span()
                    .range(),
            )
        });
        let (start, inner) = (self.span.range().start, span.unwrap_or_default());
        locate(
            &self.file,
            Span::new(start + inner.start, start + inner.end),
        )
    }
}

/// Files with only these manifests in them. All else is blanked, so that each keeps its place in its file.
pub(super) fn isolate(manifests: &mut Vec<&Manifest>) -> Vec<File> {
    manifests.sort_by_key(|manifest| (&manifest.file.name, manifest.span.start));
    manifests.dedup_by_key(|manifest| (&manifest.file.name, manifest.span.start));
    let isolate_in_file = |manifests: &[&Manifest]| {
        let (file, mut text, mut done) = (&manifests[0].file, String::new(), 0);
        for manifest in manifests {
            for line in file.text[done..manifest.span.range().start].split_inclusive('\n') {
                let content = line.trim_end_matches(['\r', '\n']);
                if content.starts_with("---") {
                    text.push_str(line);
                } else {
                    text.extend(std::iter::repeat_n(' ', content.encode_utf16().count()));
                    text.push_str(&line[content.len()..]);
                }
            }
            text.push_str(manifest.text());
            done = manifest.span.range().end;
        }
        File::new(&file.name, text)
    };
    manifests
        .chunk_by(|a, b| a.file.name == b.file.name)
        .map(isolate_in_file)
        .collect()
}
