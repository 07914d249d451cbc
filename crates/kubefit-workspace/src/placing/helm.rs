//! Traces a key or value of Helm's output to a line of a template or to a chart's values.

use std::collections::BTreeSet;

use kubefit_yaml::{Node, Span};

use super::outline::Line;
use super::probe::{Probe, only};
use super::sources::{Fragment, Sources, Spot, Trace};
use super::subject::{Subject, descendants, is_scalar, keys_to, members, spoils, text_of};
use crate::rendering::CHART_FILE;

pub(super) struct Chart<'a> {
    sources: &'a Sources<'a>,
    /// Those that override others come first.
    values: Vec<&'a Fragment>,
    values_files: Vec<usize>,
    has_subcharts: bool,
    /// The file of the Flux or Argo CD object that gives values. A mark in it would not reach the program.
    declaration: Option<usize>,
}

/// What prints an entry's key, or an item.
#[derive(Clone, Copy)]
enum Writer<'a> {
    Template(usize, &'a Line<'a>),
    Values(&'a Fragment, Node<'a>),
}

impl Writer<'_> {
    /// Its key, or the item itself.
    fn spot(self) -> Spot {
        match self {
            Self::Template(file, line) => Spot {
                file,
                span: line.key.map_or(line.value, |(_, span)| span),
            },
            Self::Values(fragment, node) => fragment.spot_for(Subject::key_of(node), node),
        }
    }
}

impl<'a> Chart<'a> {
    /// `given` has the values files in the order of Helm's command line.
    pub fn new(sources: &'a Sources<'a>, given: &[String], declared_at: Option<Spot>) -> Self {
        let mut own: Vec<_> = (0..sources.files.len())
            .filter(|file| sources.files[*file].name.rsplit('/').next() == Some("values.yaml"))
            .collect();
        // A chart overrides the values of those in its folder.
        own.sort_by_key(|file| sources.files[*file].name.matches('/').count());
        let mut values_files: Vec<_> = given
            .iter()
            .rev()
            .filter_map(|name| sources.find(name))
            .collect();
        own.retain(|file| !values_files.contains(file));
        values_files.extend(own);
        let declared = declared_at.map(|it| sources.fragments_at(it.file, it.span.range().start));
        let in_files = values_files
            .iter()
            .flat_map(|file| sources.fragments(*file));
        Self {
            sources,
            values: declared.into_iter().flatten().chain(in_files).collect(),
            values_files,
            has_subcharts: sources
                .files
                .iter()
                .filter(|it| it.name.ends_with(CHART_FILE))
                .count()
                > 1,
            declaration: declared_at.map(|spot| spot.file),
        }
    }

    /// `is_mistyped` says that the subject's type is at fault, which a template may have given it.
    pub fn trace(
        &self,
        subject: Subject<'_>,
        is_mistyped: bool,
        template: usize,
        probe: Probe<'_, '_>,
    ) -> Option<Trace> {
        let node = match subject.node.holder() {
            Some(_) => subject.node,
            // A map without a key of its own shows by its first.
            None => members(subject.node)
                .find(|it| it.holder().is_some())
                .unwrap_or(subject.node),
        };
        let Some((writer, is_sure)) = self.writer(node, template, probe) else {
            let value = self.value_behind(subject, "", probe);
            return value.map(|(spot, _)| Trace::exact(spot)).or_else(|| {
                let way_up = std::iter::successors(subject.node.parent(), |it| it.parent());
                let mut writers = way_up.filter_map(|outer| self.writer(outer, template, probe));
                writers
                    .find(|(_, is_sure)| *is_sure)
                    .map(|(writer, _)| Trace::near(writer.spot()))
            });
        };
        let is_value = is_scalar(subject.node) && !subject.is_key;
        let trace = match writer {
            Writer::Values(fragment, node) if is_value => Trace::exact(fragment.spot(node)),
            Writer::Template(file, line) if is_value && !line.value.is_empty() => {
                let spot = Spot {
                    file,
                    span: line.value,
                };
                let action = line.is_computed.then(|| self.sources.text(spot));
                match action.and_then(|action| self.value_behind(subject, action, probe)) {
                    // Quotes in the values would not come through, and those of the template would stay.
                    Some((value, is_text))
                        if is_mistyped && !(is_text && subject.node.as_str().is_some()) =>
                    {
                        Trace::exact(spot).with([value], "the value comes from here")
                    }
                    Some((value, _)) => Trace::exact(value).with([spot], "it is printed here"),
                    None => Trace::exact(spot),
                }
            }
            _ => Trace::exact(writer.spot()),
        };
        Some(Trace {
            is_exact: is_sure,
            ..trace
        })
    }

    /// For an object whose template is not at hand, as in a packed dependency.
    pub fn trace_in_values(&self, subject: Subject<'_>, probe: Probe<'_, '_>) -> Option<Trace> {
        if !subject.is_key {
            return Some(Trace::exact(self.value_behind(subject, "", probe)?.0));
        }
        let entries = self.entries_for(subject);
        let spots: Vec<_> = entries.iter().map(|entry| entry.spot()).collect();
        let producers = probe.producers(subject, &spots)?;
        spots
            .into_iter()
            .find(|spot| producers.contains(spot))
            .map(Trace::exact)
    }

    /// The likeliest writer of an entry or item, and whether it is sure.
    fn writer(
        &self,
        node: Node<'_>,
        template: usize,
        probe: Probe<'_, '_>,
    ) -> Option<(Writer<'a>, bool)> {
        let subject = Subject::key_of(node);
        let keys = subject.keys();
        if node.holder().is_none() && !is_scalar(node) {
            return None;
        }
        let parents = &keys[..keys.len() - usize::from(subject.is_key)];
        let lines = self.lines_for(subject, template);
        let mut fitting: Vec<_> = lines
            .iter()
            .filter_map(|&(file, line)| Some((fit(line, parents, file == template)?, file, line)))
            .filter(|&(_, file, line)| self.may_print(file, line, node))
            .collect();
        fitting.sort_by_key(|(fit, ..)| *fit);
        let in_values = self.entries_for(subject);

        let in_place = fitting
            .iter()
            .filter(|(fit, ..)| *fit == Fit::Whole)
            .count();
        let templates = fitting
            .iter()
            .map(|&(_, file, line)| Writer::Template(file, line));
        let mut writers: Vec<_> = templates.collect();
        writers.splice(in_place..in_place, in_values.iter().copied());
        // No chart takes the outline of an object from its values when its template spells that out.
        let is_outline = in_place == 1 && matches!(parents, [] | ["metadata"]);
        let is_alone = writers.len() == 1 && (in_place == 1 || lines.len() + in_values.len() == 1);
        if is_outline || is_alone {
            return Some((writers[0], true));
        }

        // An item's line may be an action, which a mark would change, so only keys are marked in all templates.
        let markable = lines
            .iter()
            .filter(|(_, line)| subject.is_key || !line.is_computed);
        let markable: Vec<_> = markable
            .map(|&(file, line)| Writer::Template(file, line))
            .collect();
        // Marks in the values would hide them from the templates' conditions, so they go second and apart.
        let mut is_ruled_out = true;
        for suspects in [&markable, &in_values]
            .into_iter()
            .filter(|it| !it.is_empty())
        {
            if is_ruled_out
                && in_values.len() == 1
                && suspects[0].spot() == in_values[0].spot()
                && subject.is_key
            {
                return Some((in_values[0], true));
            }
            let spots: Vec<_> = suspects.iter().map(|writer| writer.spot()).collect();
            let Some(producers) = probe.producers(subject, &spots) else {
                is_ruled_out = false;
                continue;
            };
            let is_declared = |it: &&Writer<'_>| Some(it.spot().file) == self.declaration;
            let proven = match suspects[0] {
                // Of a key that is printed twice, the last counts.
                Writer::Template(..) => suspects
                    .iter()
                    .find(|it| producers.last() == Some(&it.spot())),
                Writer::Values(..) => suspects.iter().find(|it| producers.contains(&it.spot())),
            };
            if let Some(writer) = proven.or_else(|| only(suspects.iter().filter(is_declared))) {
                return Some((*writer, true));
            }
            writers.retain(|writer| is_declared(&writer) || !spots.contains(&writer.spot()));
        }
        let is_sure = is_ruled_out && writers.len() == 1;
        Some((*writers.first()?, is_sure))
    }

    /// Every line with the subject's key, or every item if it is one, that could be printed into this template.
    fn lines_for(&self, subject: Subject<'_>, template: usize) -> Vec<(usize, &'a Line<'a>)> {
        let key = subject.key();
        let mut lines = Vec::new();
        for (file, source) in self.sources.files.iter().enumerate() {
            let is_values = self.values_files.contains(&file);
            // `.Files` and `tpl` print these.
            let is_inserted = ["/_", "/files/"].iter().any(|it| source.name.contains(it));
            let is_whole = file == template || is_inserted;
            let is_wanted = is_values || is_whole || source.text.contains("define ");
            if !is_wanted || !source.text.contains(key.unwrap_or("- ")) {
                continue;
            }
            // Values may hold templates as text.
            let texts = is_values.then(|| self.long_texts(file));
            let may_arrive = |line: &Line<'_>| match &texts {
                Some(texts) => texts
                    .iter()
                    .any(|text| text.start < line.value.start && line.value.start <= text.end),
                None => is_whole || line.is_included,
            };
            let outline = self.sources.outline(file).iter();
            let named =
                outline.filter(|line| line.key.map(|(name, _)| name) == key && may_arrive(line));
            lines.extend(named.map(|line| (file, line)));
        }
        lines
    }

    fn long_texts(&self, file: usize) -> Vec<Span> {
        let documents = self
            .sources
            .fragments(file)
            .iter()
            .filter(|it| it.holder.is_none());
        let nodes = documents.flat_map(|document| descendants(document.root()));
        let texts = nodes.filter(|node| node.as_str().is_some() && node.raw().contains('\n'));
        texts.map(Node::span).collect()
    }

    /// False if the line spells out another value.
    fn may_print(&self, file: usize, line: &Line<'_>, rendered: Node<'_>) -> bool {
        let unquoted = |text: &str| text.trim_matches(['"', '\'']).to_owned();
        let written = self.sources.text(Spot {
            file,
            span: line.value,
        });
        line.is_computed
            || written.is_empty()
            || !is_scalar(rendered)
            || rendered.raw().contains('\n')
            || unquoted(written) == unquoted(rendered.raw())
    }

    /// The entries or items in the values that may be the subject, those with all of its value first.
    fn entries_for(&self, subject: Subject<'_>) -> Vec<Writer<'a>> {
        let rendered = subject.node;
        let mut entries: Vec<_> = self
            .nodes()
            .filter(|(_, node)| Subject::key_of(*node).key() == subject.key())
            .filter(|(_, node)| match is_scalar(rendered) {
                true => {
                    text_of(*node) == text_of(rendered) || (subject.is_key && is_template(*node))
                }
                false => node.is_map() == rendered.is_map() && !is_scalar(*node),
            })
            .collect();
        entries.sort_by_key(|(_, node)| !node.equals(rendered));
        let mut writers: Vec<_> = entries
            .into_iter()
            .map(|(it, node)| Writer::Values(it, node))
            .collect();
        // An alias repeats the entries of its anchor.
        let mut seen = BTreeSet::new();
        writers.retain(|writer| seen.insert(writer.spot()));
        writers
    }

    /// The scalar in the values that an action prints as the subject, and whether it is text there.
    fn value_behind(
        &self,
        subject: Subject<'_>,
        action: &str,
        probe: Probe<'_, '_>,
    ) -> Option<(Spot, bool)> {
        let printed = text_of(subject.token())?;
        let scalars = self
            .nodes()
            .filter(|(_, node)| is_scalar(*node) && !node.raw().starts_with('*'));
        let suspects: Vec<_> = scalars
            .filter(|(_, node)| {
                text_of(*node)
                    .is_some_and(|it| it == printed || (it.len() > 1 && spoils(&it, &printed)))
            })
            .collect();
        let answer = |(fragment, node): &(&Fragment, Node<'_>)| {
            (fragment.spot(*node), node.as_str().is_some())
        };
        let is_named = |(fragment, node): &&(&Fragment, Node<'_>)| {
            let keys = self.keys_in_values(fragment, *node).unwrap_or_default();
            let reference = format!(".Values.{}", keys.join("."));
            action
                .split([' ', '(', ')', '|', '}', '{', '$'])
                .any(|word| word == reference)
        };
        let named = suspects.iter().find(is_named).map(answer);
        // In a subchart the same name stands for another value. A mark on an empty value would change conditions.
        if (named.is_some() && !self.has_subcharts) || printed.is_empty() {
            return named;
        }
        let spots: Vec<_> = suspects.iter().map(|it| answer(it).0).collect();
        let Some(producers) = probe.producers(subject, &spots) else {
            return named.filter(|_| suspects.len() == 1);
        };
        let answers = suspects.iter().map(answer);
        let proven = answers.clone().find(|(spot, _)| producers.contains(spot));
        let is_declared = |(spot, _): &(Spot, bool)| Some(spot.file) == self.declaration;
        proven
            .or(named.filter(is_declared))
            .or_else(|| only(answers.filter(is_declared)))
    }

    /// Every value in the values.
    fn nodes(&self) -> impl Iterator<Item = (&'a Fragment, Node<'a>)> {
        let fragments = self.values.iter();
        let nodes = fragments.flat_map(|&it| descendants(it.root()).map(move |node| (it, node)));
        nodes
            .filter(|(it, node)| !self.is_declaring(it) || self.keys_in_values(it, *node).is_some())
    }

    /// The keys under which a template finds a value. None for the other fields of the Flux or Argo CD object.
    fn keys_in_values<'n>(&self, fragment: &Fragment, node: Node<'n>) -> Option<Vec<&'n str>> {
        let mut keys = keys_to(node);
        if !self.is_declaring(fragment) {
            return Some(keys);
        }
        let holder = keys
            .iter()
            .position(|key| matches!(*key, "values" | "valuesObject" | "parameters"))?;
        Some(keys.split_off(holder + 1))
    }

    fn is_declaring(&self, fragment: &Fragment) -> bool {
        fragment.holder.is_none() && Some(fragment.file) == self.declaration
    }
}

/// How well a line's place in its template agrees with the subject's in the output. The better comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    /// As far as it shows.
    Innermost,
}

fn fit(line: &Line<'_>, parents: &[&str], is_own_template: bool) -> Option<Fit> {
    let mut pairs = line.parents.iter().rev().zip(parents.iter().rev());
    let agrees =
        |(written, rendered): (&Option<&str>, &&str)| written.is_none_or(|it| it == *rendered);
    let is_in_place = is_own_template && !line.is_included;
    if is_in_place && line.parents.len() == parents.len() && pairs.clone().all(agrees) {
        Some(Fit::Whole)
    } else {
        pairs.next().is_none_or(agrees).then_some(Fit::Innermost)
    }
}

fn is_template(node: Node<'_>) -> bool {
    node.as_str().is_some_and(|text| text.contains("{{"))
}
