//! Reads `# kubefit-ignore` comments.

use kubefit_model::{Bundle, File, FileId, Finding, Object, Place, Settings, Silences, Sort, rule};
use kubefit_yaml::{Node, Span};

use super::known_rule;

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
/// What the comments of one input silence, and its objects of skipped kinds.
pub(crate) fn silences(files: &[File], bundle: &Bundle, settings: &Settings) -> Silences {
    let mut silences = Silences::default();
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
        silences.add(Silences::EVERY_RULE, object.file, span.range());
    }
    let mark = memchr::memmem::Finder::new(MARK);
    for (index, file) in files
        .iter()
        .enumerate()
        .filter(|(_, file)| mark.find(file.text.as_bytes()).is_some())
    {
        read_comments(
            &mut silences,
            FileId::Input(index),
            &file.text,
            &bundle.objects,
        );
    }
    silences
}

/// What the comments of a kustomization's or chart's source file silence. Rendering drops or moves them.
pub struct IgnoreComments(Silences);

impl IgnoreComments {
    const FILE: FileId = FileId::Input(0);

    pub fn new(text: &str) -> Self {
        let mut silences = Silences::default();
        if text.contains(MARK) {
            read_comments(&mut silences, Self::FILE, text, &[]);
        }
        Self(silences)
    }

    pub fn silence(&self, rule: &str, span: Span) -> bool {
        let place = Place {
            file: Self::FILE,
            span,
        };
        let covers = |rule| self.0.cover(&Finding::new(rule, place, ""));
        !self.0.is_empty() && known_rule(rule).is_ok_and(covers)
    }
}

fn read_comments(silences: &mut Silences, file: FileId, text: &str, objects: &[Object]) {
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
                    .for_each(|rule| silences.add(rule, file, whole.clone()));
            }
            if let Some((offset, names)) = line
                .directive()
                .filter(|(offset, _)| !is_in_string(*offset))
            {
                read_names(
                    silences,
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
                        .for_each(|rule| silences.add(rule, file, block.clone()));
                }
            }
        }
    }
}

fn read_names(
    silences: &mut Silences,
    place: Place,
    directive: &str,
    rules: &mut Vec<&'static str>,
) {
    let mut complain = |message: String| {
        silences
            .findings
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
        match known_rule(name) {
            Ok(rule) => rules.push(rule.name),
            Err(message) => return complain(message),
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
    spans.sort_on(|it| *it);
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
