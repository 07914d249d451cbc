//! A bundle once it is rendered, and while it still knows its place among the others.

use kubefit::{Applier, File};

use super::Explorer;
use super::candidate::{Candidate, Making};
use super::manifest::Manifest;
use super::order::Order;
use super::surroundings::Surroundings;
use super::survey::Survey;
use crate::problems::locate_start;
use crate::rendering::{Rendering, Unrendered};
use crate::workspace::Draft;
use crate::{Completeness, Failure, KnownAs, Location};

pub(super) struct Found {
    pub candidate: Candidate,
    pub draft: Draft,
    /// The index of the bundle that declares it.
    pub parent: Option<usize>,
    /// The index of the bundle from which its cluster starts, which may be its own.
    pub cluster: usize,
    pub is_wanted: bool,
    /// A bundle that it delivers holds all of it.
    pub is_superseded: bool,
    pub manifests: Vec<Manifest>,
}

impl Found {
    /// Without a result, the resources stand for the bundle.
    pub fn fill(&mut self, result: Option<Result<Rendering, Unrendered>>) {
        let draft = &mut self.draft;
        match (result, &self.candidate.making) {
            (Some(Ok(rendering)), _) => {
                draft.files.clone_from(&rendering.documents);
                draft.problems.clone_from(&rendering.gaps);
                draft.sources.clone_from(&rendering.sources);
                if !rendering.gaps.is_empty() {
                    draft.completeness = Completeness::Partial;
                }
                draft.rendering = Some(rendering);
            }
            (Some(Err(unrendered)), _) => {
                draft.completeness = Completeness::Unrendered;
                (draft.files, draft.patches) = (unrendered.resources, unrendered.patches);
                (draft.problems, draft.sources) = (unrendered.problems, unrendered.sources);
            }
            (None, Making::Impossible(reason)) => {
                draft.completeness = Completeness::Unrendered;
                draft.problems.push((**reason).clone());
            }
            (None, making) => {
                draft.files.clone_from(&self.candidate.resources);
                if !matches!(making, Making::Files) {
                    draft.completeness = Completeness::Unrendered;
                }
            }
        }
    }

    pub fn namespace_of<'a>(&'a self, manifest: &'a Manifest) -> &'a str {
        let declared = self
            .candidate
            .delivery
            .as_ref()
            .and_then(|delivery| delivery.applying.namespace.as_deref());
        declared
            .filter(|_| manifest.namespace.is_empty())
            .unwrap_or(&manifest.namespace)
    }

    /// One of its manifests as it stands in its source, if it can be told there, and the nearest certain place.
    pub fn as_written<'a>(
        &'a self,
        manifest: &'a Manifest,
        written: &'a [Manifest],
    ) -> (Option<&'a Manifest>, Location) {
        let Some(rendering) = &self.draft.rendering else {
            return (Some(manifest), locate_start(&manifest.file));
        };
        let index = rendering
            .documents
            .iter()
            .position(|document| document.name == manifest.file.name);
        let origin = index.and_then(|index| rendering.source(rendering.origins[index].as_ref()?));
        let origin = origin
            .or(rendering.sources.first())
            .unwrap_or(&manifest.file);
        let in_origin = written
            .iter()
            .filter(|other| other.file.name == origin.name && other.kind == manifest.kind);
        // A kustomization may have given its name a prefix or a suffix.
        let namesakes = in_origin.filter(|other| manifest.name.contains(&other.name));
        (
            namesakes.max_by_key(|other| other.name.len()),
            locate_start(origin),
        )
    }
}

impl Explorer<'_, '_> {
    /// The wanted bundles, each with what it can count on from the others.
    pub(super) fn drafts(self, survey: &Survey) -> Result<Vec<Draft>, Failure> {
        let order = Order::new(&self.found);
        let surroundings = Surroundings::new(&self.found, &order, &survey.shared);
        let is_kept = |found: &Found| found.is_wanted && !found.is_superseded;
        let about = |(index, found)| {
            is_kept(found).then(|| {
                (
                    surroundings.of(index),
                    order.problems(index, &survey.shared),
                )
            })
        };
        let additions: Vec<_> = self.found.iter().enumerate().map(about).collect();
        let substitutes = survey.shared.iter().any(|manifest| {
            manifest.kind == "Kustomization" && manifest.text().contains("postBuild")
        });

        let mut drafts = Vec::new();
        for (Found { mut draft, .. }, additions) in self.found.into_iter().zip(additions) {
            let Some((files, problems)) = additions else {
                continue;
            };
            draft.surroundings = files;
            draft.problems.extend(problems);
            let has_variable = |file: &File| file.text.contains("${");
            if substitutes
                && draft.known_as == KnownAs::Kustomization
                && draft.files.iter().any(has_variable)
            {
                draft.likely_applier = Some(Applier::Flux);
            }
            for problem in &draft.problems {
                let file = survey.files.get(&self.workspace.absolute(&problem.file));
                draft.sources.extend(file.cloned());
            }
            drafts.push(draft);
        }
        Ok(drafts)
    }
}
