//! Text that kustomize or Helm printed, whether kubefit ran the program or its user did.

use kubefit::{Diagnostic, File, PositionIndex, Range};

use super::piped::Piped;
use super::tracer::{Making, Placement, Request, trace};
use crate::rendering::{Build, Job, Renderer, Rendering};

pub(super) enum Output<'a> {
    Rendered(&'a Rendering),
    Piped {
        text: &'a File,
        piped: Piped,
        /// For each of its origins.
        ranges: Vec<Range>,
    },
}

impl<'a> Output<'a> {
    pub fn piped(text: &'a File, piped: Piped) -> Self {
        let positions = PositionIndex::new(&text.text);
        let ranges = piped.origins.iter().map(|(span, _)| positions.range(*span));
        Self::Piped {
            text,
            ranges: ranges.collect(),
            piped,
        }
    }

    pub fn documents(&self) -> &'a [File] {
        match self {
            Self::Rendered(rendering) => &rendering.documents,
            Self::Piped { text, .. } => std::slice::from_ref(text),
        }
    }

    pub fn sources(&self) -> &[File] {
        match self {
            Self::Rendered(rendering) => &rendering.sources,
            Self::Piped { piped, .. } => &piped.sources,
        }
    }

    /// None if that part of piped text is not its own.
    pub fn request<'r>(
        &'r self,
        document: usize,
        range: Range,
        finding: Option<&'r Diagnostic>,
    ) -> Option<Request<'r>> {
        let origin = match self {
            Self::Rendered(rendering) => rendering.origins[document].as_deref(),
            Self::Piped { piped, ranges, .. } => {
                let index = ranges.partition_point(|it| it.end < range.start);
                ranges.get(index).filter(|it| it.start <= range.start)?;
                Some(piped.origins[index].1.as_str())
            }
        };
        Some(Request {
            document,
            origin,
            range,
            finding,
        })
    }

    pub fn trace(
        &self,
        renderer: &Renderer<'_>,
        requests: &[Request<'_>],
    ) -> Vec<Option<Placement>> {
        let (sources, documents) = (self.sources(), self.documents());
        match self {
            _ if requests.is_empty() => Vec::new(),
            Self::Rendered(Rendering { recipe, .. }) => {
                let render = |marked: &[File]| {
                    // The sources may be newer than the disk, in the course of a fix.
                    let is_unmarked =
                        |source: &&File| marked.iter().all(|it| it.name != source.name);
                    let files = marked.iter().chain(sources.iter().filter(is_unmarked));
                    let replaced: Vec<_> = files.cloned().collect();
                    let job = Job {
                        recipe,
                        replaced: &replaced,
                    };
                    renderer.render(&[job], &|_| {}).pop()?.ok()
                };
                let making = Making {
                    sources,
                    documents,
                    values_files: match &recipe.build {
                        Build::Helm(chart) => Some(&chart.values_files),
                        Build::Kustomize { .. } => None,
                    },
                    declared_in: recipe.declared_in.as_ref(),
                    entry: recipe.entry(),
                    render: Some(&render),
                };
                trace(&making, requests)
            }
            Self::Piped { piped, .. } => {
                let making = Making {
                    sources,
                    documents,
                    values_files: piped.is_chart.then_some(&[]),
                    declared_in: None,
                    entry: &piped.folder,
                    render: None,
                };
                trace(&making, requests)
            }
        }
    }
}
