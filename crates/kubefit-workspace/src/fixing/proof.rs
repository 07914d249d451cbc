//! Renders each bundle that some edits reach, and judges the output without trusting the edits.
//!
//! Whatever differs must be what `fix` makes of the earlier output itself. So an edit fails if it also reaches
//! another value, or keeps a patch from finding its object.

use std::collections::BTreeSet;

use kubefit::File;
use kubefit_model::parallel;

use super::values::Values;
use super::wishes::Objection;
use super::{Attempt, Fixer};
use crate::paths::joined;
use crate::rendering::{Build, CHART_FILE, Job, Rendering};

impl Fixer<'_> {
    /// The new output of each bundle that the attempt reaches.
    pub(super) fn prove(
        &self,
        attempt: &Attempt,
    ) -> Result<Vec<(usize, Rendering)>, Vec<Objection>> {
        let earlier = self.changes.files();
        let replaced: Vec<_> = earlier
            .filter(|file| !attempt.changes.has(&file.name))
            .chain(attempt.changes.files())
            .cloned()
            .collect();
        let reached = self.renderings_of(|name| attempt.changes.has(name));
        let jobs: Vec<_> = (reached.iter())
            .map(|(_, rendering)| Job {
                recipe: &rendering.recipe,
                replaced: &replaced,
            })
            .collect();
        let results = self.workspace.renderer().render(&jobs, &|_| {});

        let objections = parallel::map(&results, |job, after| {
            let (bundle, before) = reached[job];
            let origins = match after {
                Ok(after) => self.harm(bundle, before, after, attempt.owners.contains(&bundle))?,
                Err(_) => BTreeSet::new(),
            };
            Some(Objection {
                bundle,
                origins,
                sources: before.sources.iter().map(|it| it.name.clone()).collect(),
            })
        });
        let objections: Vec<_> = objections.into_iter().flatten().collect();
        if !objections.is_empty() {
            return Err(objections);
        }
        let bundles = reached.iter().map(|(bundle, _)| *bundle);
        Ok(bundles.zip(results.into_iter().flatten()).collect())
    }

    /// None if the outputs differ in nothing but repairs. Otherwise the origins of the objects at fault, where known.
    fn harm(
        &self,
        bundle: usize,
        before: &Rendering,
        after: &Rendering,
        must_change: bool,
    ) -> Option<BTreeSet<String>> {
        let checker = &self.bundles[bundle].checker;
        let fixed = |it: &Rendering| checker.fix(&it.documents, self.allow_unsafe).files;
        let [old, new] = [before, after].map(|it| Values::of(&it.documents, &it.origins));
        let repaired = Values::of(&fixed(before), &before.origins);

        let mut strays = old.strays(&repaired, &new);
        if !strays.is_empty() {
            // A value that needs two repairs may have had only the first.
            let new_repaired = Values::of(&fixed(after), &after.origins);
            strays.retain(|address| repaired.differs_at(&new_repaired, address));
        }
        let is_random = |again: Rendering| {
            let again = Values::of(&again.documents, &before.origins);
            strays.iter().all(|address| old.differs_at(&again, address))
        };
        if !strays.is_empty() && !self.render_again(before).is_some_and(is_random) {
            let origins = strays.iter().filter_map(|address| address.origin);
            return Some(origins.map(str::to_owned).collect());
        }

        let refused = |it: &Rendering| checker.check(&it.documents).summary.refused;
        let is_useless = must_change && !old.is_repaired_in(&repaired, &new);
        (is_useless || refused(after) > refused(before)).then(BTreeSet::new)
    }

    /// A chart may make up passwords and names each time. A changed comment keeps the last result from being reused.
    fn render_again(&self, rendering: &Rendering) -> Option<Rendering> {
        let Build::Helm(chart) = &rendering.recipe.build else {
            return None;
        };
        let description = rendering.source(&joined(&chart.chart, CHART_FILE))?;
        let touched = File::new(&description.name, format!("{}\n#\n", description.text));
        let replaced: Vec<_> = self.changes.files().cloned().chain([touched]).collect();
        let job = Job {
            recipe: &rendering.recipe,
            replaced: &replaced,
        };
        let mut results = self.workspace.renderer().render(&[job], &|_| {});
        results.pop()?.ok()
    }
}
