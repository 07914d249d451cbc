//! Asks the real program which of several places produces a key or value.
//!
//! Each suspect gets a mark of its own in a copy of the sources. The marks that come out tell.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use kubefit::File;
use kubefit_yaml::{Latest, Node, Span};

use super::sources::{Sources, Spot};
use super::subject::{Subject, index_of, text_of};
use crate::rendering::Rendering;

/// How often one bundle is rendered again. Further findings go by their likeliest suspect.
const MOST_PROBES: usize = 24;

/// A mark is these letters around the suspect's number. They fit in any key or name.
const MARK_START: &str = "zkf";
const MARK_END: &str = "fkz";

/// Renders a bundle with other texts for some of its sources.
pub(super) type Render<'a> = &'a dyn Fn(&[File]) -> Option<Rendering>;

pub(super) struct Prober<'a> {
    sources: &'a Sources<'a>,
    render: Render<'a>,
    /// For each set of suspects that has been tried.
    outputs: RefCell<BTreeMap<Vec<Spot>, Option<Rc<Rendering>>>>,
}

/// A prober at work on one rendered document.
#[derive(Clone, Copy)]
pub(super) struct Probe<'p, 'a> {
    /// None where a finding is not worth a rendering.
    pub prober: Option<&'p Prober<'a>>,
    pub document: usize,
    pub origin: Option<&'p str>,
}

impl<'a> Prober<'a> {
    pub fn new(sources: &'a Sources<'a>, render: Render<'a>) -> Self {
        Self {
            sources,
            render,
            outputs: RefCell::default(),
        }
    }

    fn output(&self, suspects: &[Spot]) -> Option<Rc<Rendering>> {
        let mut outputs = self.outputs.borrow_mut();
        if !outputs.contains_key(suspects) && outputs.len() < MOST_PROBES {
            let output = (self.render)(&self.marked_files(suspects));
            outputs.insert(suspects.to_vec(), output.map(Rc::new));
        }
        outputs.get(suspects)?.clone()
    }

    /// The suspects are in order.
    fn marked_files(&self, suspects: &[Spot]) -> Vec<File> {
        let numbered: Vec<_> = suspects.iter().copied().enumerate().collect();
        let marked_file = |suspects: &[(usize, Spot)]| {
            let file = &self.sources.files[suspects[0].1.file];
            let marks = suspects
                .iter()
                .map(|&(number, spot)| (spot.span, marked(self.sources.text(spot), number)));
            let marks: Vec<_> = marks.collect();
            let edits = marks.iter().map(|(span, text)| (*span, text.as_str()));
            File::new(&file.name, Span::replace_all(&file.text, edits))
        };
        // A chart's schema would refuse the marks.
        let schemas = self.sources.files.iter();
        let schemas = schemas.filter(|file| file.name.ends_with("values.schema.json"));
        numbered
            .chunk_by(|(_, one), (_, next)| one.file == next.file)
            .map(marked_file)
            .chain(schemas.map(|file| File::new(&file.name, "{}")))
            .collect()
    }
}

impl Probe<'_, '_> {
    /// The suspects whose text arrives at the subject, in the order in which they arrive. None if that cannot be
    /// told, as when a mark breaks the rendering.
    pub fn producers(self, subject: Subject<'_>, suspects: &[Spot]) -> Option<Vec<Spot>> {
        let prober = self.prober.filter(|_| !suspects.is_empty())?;
        let mut suspects = suspects.to_vec();
        suspects.sort();
        suspects.dedup();
        let output = prober.output(&suspects)?;
        let arrived = self.tokens_in(&output, subject)?;
        let is_from = |token: &str, number: usize, spot: Spot| {
            let written = prober.sources.text(spot);
            match written.parse::<i64>() {
                Ok(_) => token == marked(written, number),
                Err(_) => token.contains(&mark(number)),
            }
        };
        let producers = arrived.iter().flat_map(|token| {
            let numbered = suspects.iter().copied().enumerate();
            numbered.filter(move |&(number, spot)| is_from(token, number, spot))
        });
        Some(producers.map(|(_, spot)| spot).collect())
    }

    /// What stands in the subject's place. Several keys may, since marks keep them from merging.
    fn tokens_in(self, output: &Rendering, subject: Subject<'_>) -> Option<Vec<String>> {
        let way = subject.lineage();
        let identity = |root: Node<'_>| {
            let name = values_under(root, "metadata").flat_map(|it| values_under(it, "name"));
            let parts = values_under(root, "kind")
                .chain(name)
                .filter_map(Node::as_str);
            parts.map(unmarked).collect::<Vec<_>>()
        };
        // Marks may change the order of the documents, and a chart may make up new names each time.
        let mut indexes: Vec<_> = (0..output.documents.len())
            .filter(|index| output.origins[*index].as_deref() == self.origin)
            .collect();
        indexes.sort_by_key(|index| index.abs_diff(self.document));
        let read = |index: &usize| {
            let documents = kubefit_yaml::read(&output.documents[*index].text, &Latest);
            documents.into_iter().next()?.tree.ok()
        };
        let mut trees = indexes.iter().filter_map(read);
        let tree = trees
            .find(|tree| identity(tree.root()) == identity(way[0]))
            .or_else(|| read(indexes.first().filter(|it| **it == self.document)?))?;

        let mut nodes = vec![tree.root()];
        for rendered in &way[1..] {
            nodes = nodes
                .into_iter()
                .flat_map(|node| same_members(node, *rendered))
                .collect();
        }
        let tokens = nodes
            .iter()
            .filter_map(|node| text_of(subject.token_of(*node)));
        Some(tokens.collect()).filter(|_| !nodes.is_empty())
    }
}

/// When no mark comes out, the producer is among the suspects that marks cannot reach. That settles it if there is one.
pub(super) fn only<T>(mut unmarkable: impl Iterator<Item = T>) -> Option<T> {
    unmarkable.next().filter(|_| unmarkable.next().is_none())
}

fn same_members<'a>(collection: Node<'a>, rendered: Node<'_>) -> Vec<Node<'a>> {
    match rendered.holder() {
        Some(entry) => values_under(collection, entry.name).collect(),
        None => Vec::from_iter(index_of(rendered).and_then(|index| collection.items().nth(index))),
    }
}

/// The values under a key, with or without marks.
fn values_under<'a>(map: Node<'a>, key: &str) -> impl Iterator<Item = Node<'a>> {
    let same = map
        .entries()
        .filter(move |entry| unmarked(entry.name) == key);
    same.map(|entry| entry.value)
}

fn mark(number: usize) -> String {
    format!("{MARK_START}{number}{MARK_END}")
}

/// A number stays one, since a template may count with it.
fn marked(written: &str, number: usize) -> String {
    if let Ok(value) = written.parse::<i64>() {
        return value.wrapping_add(number as i64 + 1).to_string();
    }
    let (inner, quote) = written.split_at(written.trim_end_matches(['"', '\'']).len());
    format!("{inner}{}{quote}", mark(number))
}

fn unmarked(text: &str) -> String {
    let mut parts = text.split(MARK_START);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| match part.split_once(MARK_END) {
        Some((_, rest)) => all + rest,
        None => all + MARK_START + part,
    })
}
