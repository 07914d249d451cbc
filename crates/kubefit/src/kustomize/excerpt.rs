//! A value in a kustomization, in a patch file, or in the YAML that a kustomization holds as a string.

use std::rc::Rc;
use std::sync::Arc;

use kubefit_model::File;
use kubefit_yaml::{Edit, Latest, Node, NodeId, Span, Tree, line_break};

#[derive(Clone)]
pub(crate) struct Excerpt {
    pub file: usize,
    tree: Arc<Tree>,
    node: NodeId,
    /// The string whose text the tree was read from, unless that is the file's own.
    string: Option<Rc<Excerpt>>,
}

impl Excerpt {
    /// The documents of a file that can be read.
    pub(super) fn of_file(files: &[File], file: usize) -> Vec<Self> {
        Self::read(&files[file].text, file, None)
    }

    /// The documents that this string holds.
    pub(super) fn documents(&self) -> Vec<Self> {
        let text = self.node().as_str().unwrap_or_default();
        Self::read(&text.into(), self.file, Some(Rc::new(self.clone())))
    }

    fn read(text: &Arc<str>, file: usize, string: Option<Rc<Self>>) -> Vec<Self> {
        let documents = kubefit_yaml::read(text, &Latest).into_iter();
        documents
            .filter_map(|document| document.tree.ok())
            .filter(|tree| !tree.root().is_null())
            .map(|tree| Self {
                file,
                node: tree.root().id(),
                tree: Arc::new(tree),
                string: string.clone(),
            })
            .collect()
    }

    pub fn node(&self) -> Node<'_> {
        self.tree.node(self.node)
    }

    pub(super) fn with(&self, node: Node<'_>) -> Self {
        Self {
            node: node.id(),
            ..self.clone()
        }
    }

    /// Kustomize takes its own keys in any case.
    pub(super) fn get(&self, key: &str) -> Option<Self> {
        let mut entries = self.node().entries();
        let entry = entries.find(|entry| entry.name.eq_ignore_ascii_case(key))?;
        (!entry.value.is_null()).then(|| self.with(entry.value))
    }

    pub(super) fn items(&self, key: &str) -> Vec<Self> {
        let Some(list) = self.get(key) else {
            return Vec::new();
        };
        list.node().items().map(|item| self.with(item)).collect()
    }

    /// The string under a key, or an empty one.
    pub(super) fn text(&self, key: &str) -> &str {
        let value = self.get(key).map(|value| self.tree.node(value.node));
        value.and_then(Node::as_str).unwrap_or_default()
    }

    pub(super) fn is_same_text(&self, other: &Self) -> bool {
        let place = |it: &Self| (it.file, it.string_span(), it.node().span());
        place(self) == place(other)
    }

    /// Where the string is written that holds it.
    pub fn string_span(&self) -> Option<Span> {
        self.string.as_ref().map(|string| string.node().span())
    }

    /// Turns edits of its document into edits of its file. Of strings, only one that is written after `|` can be edited.
    pub fn edits_in_file(&self, edits: Vec<Edit>) -> Option<Vec<Edit>> {
        let Some(string) = &self.string else {
            return Some(edits);
        };
        let (scalar, inner) = (string.node(), self.node().source());
        if string.string.is_some() || scalar.is_shared() || !scalar.raw().starts_with('|') {
            return None;
        }
        // Below its first line, the scalar has the lines of the inner text, each behind the same margin.
        let mut start = scalar.span().range().start;
        let mut lines = Vec::new();
        for line in scalar.raw().split_inclusive('\n') {
            lines.push((start, line.trim_end_matches(['\r', '\n'])));
            start += line.len();
        }
        let lines = lines.get(1..)?;
        let mut pairs = lines.iter().zip(inner.lines());
        let ((_, outer), first) = pairs.find(|(_, line)| !line.is_empty())?;
        let margin = outer.strip_suffix(first)?;
        let in_file = |offset: usize| {
            let (start, line) = lines.get(inner[..offset].matches('\n').count())?;
            let column = inner[..offset].rsplit('\n').next()?.len();
            Some(start + (margin.len() + column).min(line.len()))
        };
        let new_line = [line_break(scalar.source(), lines[0].0), margin].concat();
        let moved = |(span, text): Edit| {
            let span = Span::new(in_file(span.range().start)?, in_file(span.range().end)?);
            Some((span, text.replace('\n', &new_line)))
        };
        edits.into_iter().map(moved).collect()
    }
}
