//! The parts of one input in which findings are not wanted: under a `# kubefit-ignore` comment, or of a skipped kind.

use std::collections::BTreeMap;
use std::ops::Range;

use kubefit_yaml::{Node, Span};

use crate::bundle::{Bundle, FileId, Object};
use crate::finding::{Finding, Place};
use crate::options::{Settings, known_rule};
use crate::rule::rule;
use crate::{File, Rule};

rule! {
    /// A `# kubefit-ignore` comment names no rule, or one that does not exist, so it silences nothing.
    ///
    /// Write a colon and then the rules' names, with commas between. A reason may follow after ` -- `.
    ///
    /// ```yaml bad
    /// # kubefit-ignore: crd-mising
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: first}
    /// ```
    ///
    /// ```yaml good
    /// # kubefit-ignore: crd-missing -- the platform team installs it
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: first}
    /// ```
    pub(super) IGNORE_COMMENT_INVALID = "ignore-comment-invalid", Warning
}

const MARK: &str = "kubefit-ignore";
/// Stands in for a rule's name.
const EVERY_RULE: &str = "";

#[derive(Clone, Debug, Default)]
pub(crate) struct Silences {
    /// By rule, file and start, the end of each stretch. Those of one rule do not overlap.
    stretches: BTreeMap<(&'static str, FileId, usize), usize>,
    /// On the comments that make no sense.
    pub findings: Vec<Finding>,
}

impl Silences {
    pub fn new(files: &[File], bundle: &Bundle, settings: &Settings) -> Self {
        let mut silences = Self::default();
        for object in bundle
            .objects
            .iter()
            .filter(|object| settings.skips(object))
        {
            let span = if object.is_list_item() {
                object.root().span()
            } else {
                object.document
            };
            silences.add(EVERY_RULE, object.file, span.range());
        }
        let mark = memchr::memmem::Finder::new(MARK);
        for (index, file) in files
            .iter()
            .enumerate()
            .filter(|(_, file)| mark.find(file.text.as_bytes()).is_some())
        {
            silences.read_comments(FileId::Input(index), &file.text, &bundle.objects);
        }
        silences
    }

    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty() && self.findings.is_empty()
    }

    pub fn cover(&self, finding: &Finding) -> bool {
        let Place { file, span } = finding.place;
        let covers = |rule| {
            self.end_of_stretch(rule, file, span.range().start)
                .is_some()
        };
        !self.stretches.is_empty() && (covers(finding.rule.name) || covers(EVERY_RULE))
    }

    fn end_of_stretch(&self, rule: &'static str, file: FileId, offset: usize) -> Option<usize> {
        let (_, end) = self
            .stretches
            .range((rule, file, 0)..=(rule, file, offset))
            .next_back()?;
        (offset < *end).then_some(*end)
    }

    /// Stretches nest as the YAML does, and the outer one comes first.
    fn add(&mut self, rule: &'static str, file: FileId, stretch: Range<usize>) {
        if self.end_of_stretch(rule, file, stretch.start).is_none() {
            self.stretches
                .insert((rule, file, stretch.start), stretch.end);
        }
    }

    fn read_comments(&mut self, file: FileId, text: &str, objects: &[Object]) {
        let strings = strings_with_mark(objects, file);
        let is_in_string = |offset| {
            let before = strings.partition_point(|span| span.range().start <= offset);
            strings[..before]
                .last()
                .is_some_and(|span| span.range().contains(&offset))
        };
        let lines = lines(text);
        for document in lines.chunk_by(|_, next| !next.text.starts_with("---")) {
            // Comments wait here for the line that they speak of.
            let mut rules = Vec::new();
            let mut is_first = true;
            for (index, line) in document.iter().enumerate() {
                if is_first && line.has_content() {
                    let whole = document[0].start..document[document.len() - 1].end();
                    rules
                        .drain(..)
                        .for_each(|rule| self.add(rule, file, whole.clone()));
                }
                if let Some((offset, names)) = line
                    .directive()
                    .filter(|(offset, _)| !is_in_string(*offset))
                {
                    self.read_names(
                        Place {
                            file,
                            span: Span::rest_of_line(text, offset),
                        },
                        names,
                        &mut rules,
                    );
                }
                if line.has_content() {
                    is_first = false;
                    if !rules.is_empty() {
                        let block = line.start..end_of_block(&document[index..]);
                        rules
                            .drain(..)
                            .for_each(|rule| self.add(rule, file, block.clone()));
                    }
                }
            }
        }
    }

    fn read_names(&mut self, place: Place, directive: &str, rules: &mut Vec<&'static str>) {
        let mut complain = |message: String| {
            self.findings
                .push(Finding::new(&IGNORE_COMMENT_INVALID, place, message))
        };
        let list = directive.strip_prefix(':').unwrap_or_default();
        let words = list
            .split([',', ' ', '\t', '\r', '\n'])
            .filter(|word| !word.is_empty());
        let names: Vec<_> = words
            .take_while(|word| !matches!(*word, "--" | "#"))
            .collect();
        if names.is_empty() {
            complain(format!(
                "this comment silences nothing: write `# {MARK}: RULE`"
            ));
        }
        for name in names {
            rules.extend(Rule::named(name).map(|rule| rule.name));
            if let Err(error) = known_rule(name) {
                return complain(error.to_string());
            }
        }
    }
}

/// The scalars that hold the mark as data, such as a script in a ConfigMap, in order.
fn strings_with_mark(objects: &[Object], file: FileId) -> Vec<Span> {
    // The objects are in the order of their files.
    let own = objects[objects.partition_point(|object| object.file < file)..].iter();
    let mut pending: Vec<Node<'_>> = own
        .take_while(|object| object.file == file)
        .map(Object::root)
        .collect();
    let mut spans = Vec::new();
    while let Some(node) = pending.pop() {
        pending.extend(node.items().chain(node.entries().map(|entry| entry.value)));
        if node.as_str().is_some_and(|text| text.contains(MARK)) {
            spans.push(node.span());
        }
    }
    tiny_sort::stable::sort(&mut spans);
    spans
}

struct Line<'a> {
    start: usize,
    text: &'a str,
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let body = text.trim_start_matches('\u{feff}');
    let mut lines: Vec<Line<'_>> = Vec::new();
    for line in body.split_inclusive('\n') {
        lines.push(Line {
            start: lines.last().map_or(text.len() - body.len(), Line::end),
            text: line,
        });
    }
    lines
}

impl<'a> Line<'a> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    fn has_content(&self) -> bool {
        !self.text.starts_with("---")
            && self
                .text
                .trim_start()
                .bytes()
                .next()
                .is_some_and(|first| first != b'#')
    }

    /// Where its comment starts, and what follows the mark.
    fn directive(&self) -> Option<(usize, &'a str)> {
        let (before, after) = self.text.split_once(MARK)?;
        let content = before.trim_end().strip_suffix('#')?;
        Some((self.start + content.len(), after))
    }

    /// A list may start in its key's own column, so a dash counts as half a step.
    fn depth(&self) -> usize {
        let content = self.text.trim_start_matches(' ');
        2 * (self.text.len() - content.len())
            + usize::from(content.starts_with("- ") || content.trim_end() == "-")
    }
}

/// Where the first line ends, together with all that is nested under it.
fn end_of_block(lines: &[Line<'_>]) -> usize {
    let depth = lines[0].depth();
    let nested = lines[1..]
        .iter()
        .take_while(|line| !line.has_content() || line.depth() > depth);
    nested.last().unwrap_or(&lines[0]).end()
}
