//! The files that went into a rendering, each read when it is first asked for.

use std::cell::OnceCell;
use std::sync::Arc;

use kubefit::File;
use kubefit_yaml::{Latest, Node, Span, Tree};

use super::outline::{Line, outline};
use super::subject::{Subject, descendants, is_scalar};

/// A stretch of one of the sources.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub file: usize,
    pub span: Span,
}

/// Where a subject comes from.
pub(super) struct Trace {
    pub spot: Spot,
    /// False if the spot is only the nearest place that is known to take part.
    pub is_exact: bool,
    /// Other places that take part, each with its label.
    pub others: Vec<(Spot, &'static str)>,
}

impl Trace {
    pub fn exact(spot: Spot) -> Self {
        Self {
            spot,
            is_exact: true,
            others: Vec::new(),
        }
    }

    pub fn near(spot: Spot) -> Self {
        Self {
            is_exact: false,
            ..Self::exact(spot)
        }
    }

    pub fn with(mut self, others: impl IntoIterator<Item = Spot>, label: &'static str) -> Self {
        let others = others.into_iter().filter(|other| *other != self.spot);
        self.others.extend(others.map(|other| (other, label)));
        self
    }
}

/// A YAML document in a source: one of its own, or one that a string of it holds, such as an inline patch.
pub(super) struct Fragment {
    pub file: usize,
    tree: Tree,
    /// Where the tree's text starts in the file.
    offset: usize,
    /// The key under which its string stands.
    pub holder: Option<String>,
}

impl Fragment {
    pub fn root(&self) -> Node<'_> {
        self.tree.root()
    }

    /// Where one of its values is written. One of several lines goes by its key, or else by its first line.
    pub fn spot(&self, node: Node<'_>) -> Spot {
        let is_one_line = is_scalar(node) && !node.span().is_empty() && !node.raw().contains('\n');
        let span = match node.holder() {
            _ if is_one_line => node.span(),
            Some(entry) => entry.key.span(),
            None => Span::rest_of_line(node.source(), node.span().range().start),
        };
        let bytes = span.range();
        Spot {
            file: self.file,
            span: Span::new(self.offset + bytes.start, self.offset + bytes.end),
        }
    }

    /// The key or the value of one of its entries, whichever the subject is.
    pub fn spot_for(&self, subject: Subject<'_>, node: Node<'_>) -> Spot {
        self.spot(subject.token_of(node))
    }
}

pub(super) struct Sources<'a> {
    pub files: &'a [File],
    fragments: Vec<OnceCell<Vec<Fragment>>>,
    outlines: Vec<OnceCell<Vec<Line<'a>>>>,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a [File]) -> Self {
        Self {
            files,
            fragments: files.iter().map(|_| OnceCell::new()).collect(),
            outlines: files.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.name == name)
    }

    pub fn text(&self, spot: Spot) -> &'a str {
        &self.files[spot.file].text[spot.span.range()]
    }

    /// Its own documents, each followed by those in its strings.
    pub fn fragments(&self, file: usize) -> &[Fragment] {
        self.fragments[file].get_or_init(|| {
            let mut fragments = Vec::new();
            for document in read(&self.files[file].text, file, 0, None) {
                let inner: Vec<_> = descendants(document.root())
                    .flat_map(|string| embedded(file, string))
                    .collect();
                fragments.push(document);
                fragments.extend(inner);
            }
            fragments
        })
    }

    /// The document at an offset, and those in its strings.
    pub fn fragments_at(&self, file: usize, offset: usize) -> &[Fragment] {
        let mut groups = self
            .fragments(file)
            .chunk_by(|_, next| next.holder.is_some());
        let holds = |group: &&[Fragment]| offset <= group[0].root().span().range().end;
        groups.find(holds).unwrap_or_default()
    }

    pub fn outline(&self, file: usize) -> &[Line<'a>] {
        self.outlines[file].get_or_init(|| outline(&self.files[file].text))
    }
}

fn read(text: &Arc<str>, file: usize, offset: usize, holder: Option<&str>) -> Vec<Fragment> {
    let documents = kubefit_yaml::read(text, &Latest).into_iter();
    documents
        .filter_map(|document| document.tree.ok())
        .filter(|tree| !is_scalar(tree.root()))
        .map(|tree| Fragment {
            file,
            tree,
            offset,
            holder: holder.map(str::to_owned),
        })
        .collect()
}

/// The documents in a string that holds a patch or a chart's values. They are read where they stand, margin and all.
fn embedded(file: usize, string: Node<'_>) -> Vec<Fragment> {
    const HOLDERS: [&str; 4] = ["patch", "patchesStrategicMerge", "transformers", "values"];
    let entry = string.holder().or_else(|| string.parent()?.holder());
    let holder = entry.map(|it| it.name).filter(|it| HOLDERS.contains(it));
    let (Some(text), Some(_)) = (string.as_str(), holder) else {
        return Vec::new();
    };
    let raw = string.raw();
    let (skipped, body) = match raw.find('\n') {
        Some(header) if raw.starts_with(['|', '>']) => (header + 1, &raw[header + 1..]),
        _ => raw.find(text).map_or((0, ""), |start| (start, text)),
    };
    let mut offset = string.span().range().start + skipped;
    let lines: Vec<_> = body.split_inclusive('\n').collect();
    let mut fragments = Vec::new();
    for part in lines.chunk_by(|line, next| line.trim() != "---" && next.trim() != "---") {
        let part = part.concat();
        fragments.extend(read(&part.as_str().into(), file, offset, holder));
        offset += part.len();
    }
    fragments
}
