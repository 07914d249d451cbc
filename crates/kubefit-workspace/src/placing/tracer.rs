//! Turns places in the output of one kustomization or chart into places in its sources.

use std::cell::OnceCell;

use kubefit::{
    Diagnostic, File, IgnoreComments, KUSTOMIZATION_NAMES, PositionIndex, Range, Related, Secrets,
    Severity,
};
use kubefit_model::HelmSources;
use kubefit_yaml::{Document, Latest, Span};

use super::helm::Chart;
use super::kustomize::{Overlays, is_kustomization};
use super::probe::{Probe, Prober, Render};
use super::secrets::RenderedSecrets;
use super::sources::{Sources, Spot, Trace};
use super::subject::{Subject, follow};
use crate::Location;
use crate::paths::joined;
use crate::problems::locate_start;
use crate::rendering::CHART_FILE;

/// How many rendered lines are shown on each side of a finding's own.
const LINES_AROUND: usize = 2;
const LONGEST_LINE: usize = 160;

/// How some documents came about.
pub(super) struct Making<'a> {
    pub sources: &'a [File],
    pub documents: &'a [File],
    /// Those on Helm's command line. None for kustomize.
    pub values_files: Option<&'a [String]>,
    /// The Flux or Argo CD object that asks for the rendering.
    pub declared_in: Option<&'a Location>,
    /// The folder of the topmost kustomization or of the chart.
    pub entry: &'a str,
    /// None where the program cannot be run again.
    pub render: Option<Render<'a>>,
}

/// A place in a rendered document.
pub(super) struct Request<'a> {
    pub document: usize,
    /// The file that the program names for it.
    pub origin: Option<&'a str>,
    pub range: Range,
    /// The finding that has this place as its own. None for a related place.
    pub finding: Option<&'a Diagnostic>,
}

pub(super) struct Placement {
    pub file: File,
    pub range: Range,
    /// The text in the range and the rendered text, if they are the same but for quotes and may be edited.
    pub spellings: Option<(String, String)>,
    /// The file is the object's origin, and a manifest in its own right.
    pub is_in_resource: bool,
    pub is_silenced: bool,
    pub rendered: Option<String>,
    pub others: Vec<Related>,
    /// The sources whose lines at these places may show a Secret's value, without looking like a Secret.
    pub withheld: Vec<String>,
}

struct Tracer<'a> {
    making: &'a Making<'a>,
    sources: &'a Sources<'a>,
    prober: Option<Prober<'a>>,
    declared_at: Option<Spot>,
    overlays: OnceCell<Overlays<'a>>,
    chart: OnceCell<Chart<'a>>,
    secrets: RenderedSecrets<'a>,
    indexes: Vec<OnceCell<(PositionIndex<'a>, IgnoreComments)>>,
}

/// One answer for each request. None if no source is at hand.
pub(super) fn trace(making: &Making<'_>, requests: &[Request<'_>]) -> Vec<Option<Placement>> {
    let sources = Sources::new(making.sources);
    let tracer = Tracer::new(making, &sources);
    let mut placements = Vec::new();
    for requests in requests.chunk_by(|one, next| one.document == next.document) {
        let text = &making.documents[requests[0].document].text;
        let (positions, documents) = (PositionIndex::new(text), kubefit_yaml::read(text, &Latest));
        let secrets = Secrets::new(text);
        placements.extend(requests.iter().map(|request| {
            let Range { start, end } = request.range;
            let span = Span::new(positions.byte_at(start)?, positions.byte_at(end)?);
            let trace = tracer.trace(request, &documents, span)?;
            Some(tracer.placement(request, trace, span, &secrets))
        }));
    }
    placements
}

impl<'a> Tracer<'a> {
    fn new(making: &'a Making<'a>, sources: &'a Sources<'a>) -> Self {
        Self {
            making,
            sources,
            prober: making.render.map(|render| Prober::new(sources, render)),
            declared_at: making.declared_in.and_then(|it| spot_at(sources, it)),
            overlays: OnceCell::new(),
            chart: OnceCell::new(),
            secrets: RenderedSecrets::new(making.documents),
            indexes: sources.files.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    fn trace(&self, request: &Request<'_>, documents: &[Document], span: Span) -> Option<Trace> {
        let origin = request.origin.and_then(|name| self.sources.find(name));
        let index = documents.partition_point(|document| document.span.end < span.start);
        let tree = documents.get(index).and_then(|it| it.tree.as_ref().ok());
        let traced = tree.and_then(|tree| {
            let subject = Subject::at(tree.root(), span);
            let trace = self.trace_subject(request, subject, origin)?;
            Some(self.narrowed(trace, subject, span))
        });
        traced.or_else(|| {
            let file = origin.or_else(|| self.entry_file());
            let start = file
                .and_then(|file| spot_at(self.sources, &locate_start(&self.sources.files[file])));
            Some(Trace::near(start.or(self.declared_at)?))
        })
    }

    fn trace_subject(
        &self,
        request: &Request<'_>,
        subject: Subject<'_>,
        origin: Option<usize>,
    ) -> Option<Trace> {
        let finding = request.finding;
        let is_grave = finding.is_some_and(|it| it.severity != Severity::Note);
        let has_rule = |rule| finding.is_some_and(|it| it.rule == rule);
        let probe = Probe {
            prober: self.prober.as_ref().filter(|_| is_grave),
            document: request.document,
            origin: request.origin,
        };
        let Some(values_files) = self.making.values_files else {
            let overlays = self
                .overlays
                .get_or_init(|| Overlays::new(self.sources, self.entry_file(), self.declared_at));
            return overlays.trace(subject, has_rule("field-unknown"), origin, probe);
        };
        let chart = || {
            self.chart
                .get_or_init(|| Chart::new(self.sources, values_files, self.declared_at))
        };
        let Some(template) = origin else {
            return chart().trace_in_values(subject, probe);
        };
        self.in_verbatim_file(subject, template)
            .or_else(|| chart().trace(subject, has_rule("value-wrong-type"), template, probe))
    }

    fn in_verbatim_file(&self, subject: Subject<'_>, file: usize) -> Option<Trace> {
        if !is_manifest(&self.sources.files[file], true) {
            return None;
        }
        let way = subject.lineage();
        let fragment = self
            .sources
            .fragments(file)
            .iter()
            .find(|it| it.root().equals(way[0]))?;
        let (node, _) = follow(fragment.root(), &way);
        Some(Trace::exact(fragment.spot_for(subject, node)))
    }

    /// A finding may be on a part of a long value, such as a word in an expression.
    fn narrowed(&self, mut trace: Trace, subject: Subject<'_>, span: Span) -> Trace {
        let token = subject.token();
        let part = &token.source()[span.range()];
        let is_part =
            token.as_str().is_some() && !part.is_empty() && part.len() < token.raw().len();
        let before = token
            .source()
            .get(token.span().range().start..span.range().start);
        if let Some(before) = before.filter(|_| trace.is_exact && is_part && !subject.is_key) {
            let start = trace.spot.span.range().start;
            let text = &self.sources.files[trace.spot.file].text;
            // The source may have the value on more lines, each with a margin.
            let end = text.floor_char_boundary(
                start + self.sources.text(trace.spot).len() + 2 * token.raw().len(),
            );
            let earlier = before.matches(part).count();
            if let Some((at, _)) = text[start..end].match_indices(part).nth(earlier) {
                trace.spot.span = Span::new(start + at, start + at + part.len());
            }
        }
        trace
    }

    fn entry_file(&self) -> Option<usize> {
        let names = KUSTOMIZATION_NAMES.into_iter().chain([CHART_FILE]);
        names
            .map(|name| joined(self.making.entry, name))
            .find_map(|name| self.sources.find(&name))
    }

    /// `span` and `secrets` are those of the rendered document.
    fn placement(
        &self,
        request: &Request<'_>,
        trace: Trace,
        span: Span,
        secrets: &Secrets<'_>,
    ) -> Placement {
        let text = &self.making.documents[request.document].text;
        let file = &self.sources.files[trace.spot.file];
        let (written, printed) = (self.sources.text(trace.spot), &text[span.range()]);
        let is_in_resource = request.origin == Some(&file.name)
            && is_manifest(file, self.making.values_files.is_some());
        let shows_fault = trace.is_exact && unquoted(written) == unquoted(printed);

        // A bundle's recipe is not read again, so no rendering could prove an edit of it.
        let is_declared = !is_in_resource
            && self
                .declared_at
                .is_some_and(|it| it.file == trace.spot.file);
        // SOPS signs the whole file.
        let is_editable = !is_declared && !file.text.contains("ENC[AES256_GCM,");

        let spots = || {
            trace
                .others
                .iter()
                .map(|(spot, _)| *spot)
                .chain([trace.spot])
        };
        // The key of a Secret's value is no secret, but the rest of its line is.
        let is_in_secret = secrets.hide(lines_around(text, span, 0));
        let may_show_secret = |spot: &Spot| {
            let source = &self.sources.files[spot.file].text;
            let is_guarded = is_in_resource && *spot == trace.spot;
            let line = &source[lines_around(source, spot.span, 0)];
            !is_guarded && (is_in_secret || self.secrets.show_in(line))
        };
        let silences = |spot: Spot| {
            let rule = request.finding.map(|it| it.rule.as_str());
            rule.is_some_and(|rule| self.index(spot.file).1.silence(rule, spot.span))
        };
        Placement {
            file: file.clone(),
            range: self.range(trace.spot),
            spellings: (shows_fault && is_editable)
                .then(|| (written.to_owned(), printed.to_owned())),
            is_in_resource,
            is_silenced: spots().any(silences),
            rendered: (!shows_fault)
                .then(|| self.excerpt(text, span, secrets))
                .flatten(),
            others: trace
                .others
                .iter()
                .map(|&(spot, label)| Related {
                    file: self.sources.files[spot.file].name.clone(),
                    range: self.range(spot),
                    message: label.to_owned(),
                })
                .collect(),
            withheld: spots()
                .filter(may_show_secret)
                .map(|spot| self.sources.files[spot.file].name.clone())
                .collect(),
        }
    }

    /// The rendered lines at and around a span, as many as show nothing of a Secret. Its own is marked with `>`.
    fn excerpt(&self, text: &str, span: Span, secrets: &Secrets<'_>) -> Option<String> {
        let start = Span::new(span.range().start, span.range().start);
        let mut choices = [LINES_AROUND, 0]
            .into_iter()
            .map(|count| lines_around(text, start, count));
        let bytes = choices
            .find(|it| !secrets.hide(it.clone()) && !self.secrets.show_in(&text[it.clone()]))?;
        let own = text[bytes.start..span.range().start].matches('\n').count();
        let lines = text[bytes].lines().enumerate();
        let lines: Vec<_> = lines.filter(|(_, line)| !line.trim().is_empty()).collect();
        let indents = lines
            .iter()
            .map(|(_, line)| line.len() - line.trim_start_matches(' ').len());
        let margin = indents.min()?;
        let show = |(index, line): &(usize, &str)| {
            let mark = if *index == own { '>' } else { '|' };
            format!("{mark} {:.LONGEST_LINE$}", line[margin..].trim_end())
        };
        Some(lines.iter().map(show).collect::<Vec<_>>().join("\n"))
    }

    fn range(&self, spot: Spot) -> Range {
        self.index(spot.file).0.range(spot.span)
    }

    fn index(&self, file: usize) -> &(PositionIndex<'a>, IgnoreComments) {
        let text = &self.sources.files[file].text;
        self.indexes[file].get_or_init(|| (PositionIndex::new(text), IgnoreComments::new(text)))
    }
}

/// Whether an object's origin holds it as plain YAML. Helm prints the files of `crds/` as they are.
pub(crate) fn is_manifest(origin: &File, is_chart: bool) -> bool {
    if is_chart {
        !origin.text.contains("{{") || HelmSources::is_in_crds_folder(&origin.name)
    } else {
        !is_kustomization(&origin.name)
    }
}

/// The rest of the line at a location.
fn spot_at(sources: &Sources<'_>, (name, range): &Location) -> Option<Spot> {
    let file = sources.find(name)?;
    let text = &sources.files[file].text;
    let span = Span::rest_of_line(text, PositionIndex::new(text).byte_at(range.start)?);
    Some(Spot { file, span })
}

/// The whole lines of a span, and so many more on each side.
fn lines_around(text: &str, span: Span, count: usize) -> std::ops::Range<usize> {
    let bytes = span.range();
    let before = text[..bytes.start].rmatch_indices('\n').nth(count);
    let after = text[bytes.end..].match_indices('\n').nth(count);
    before.map_or(0, |(at, _)| at + 1)..after.map_or(text.len(), |(at, _)| bytes.end + at)
}

pub(super) fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}
