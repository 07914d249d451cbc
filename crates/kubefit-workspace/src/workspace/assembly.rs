//! Gives each draft its checker.

use std::sync::Arc;

use foldhash::HashSet;
use kubefit::{Checker, ObjectKey, Options, Wanted};
use kubefit_model::parallel;

use super::installed::Given;
use super::{Draft, Workspace};
use crate::cluster::Cluster;
use crate::{Bundle, Completeness, Failure, Input, KnownAs};

/// All that goes into one draft's checker.
struct Parts {
    options: Options,
    given: Vec<Arc<Given>>,
    context_namespace: Option<String>,
    unseen: Vec<ObjectKey>,
    absent: Vec<Wanted>,
}

impl Workspace<'_> {
    pub(super) fn assemble(
        &self,
        drafts: Vec<Draft>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Bundle>, Failure> {
        let mut parts = Vec::new();
        for draft in &drafts {
            let given = self.given_to(draft)?;
            warnings.extend(given.iter().flat_map(|given| given.warnings.clone()));
            let options = Options {
                installed: [draft.surroundings.clone(), self.installed_files(&given)].concat(),
                previous: draft.previous.clone(),
                ..draft.options(self)
            };
            parts.push(Parts {
                options,
                given,
                context_namespace: self.context_namespace(draft),
                unseen: Vec::new(),
                absent: Vec::new(),
            });
        }
        if let Some(cluster) = &self.installed.cluster {
            self.add_live(cluster, &drafts, &mut parts, warnings)?;
        }
        let checkers = self.checkers(&parts)?;
        // Flux and Argo CD also install charts and bases from elsewhere, which may bring a CRD or a namespace.
        let awaits_others = drafts.iter().any(|draft| draft.declared.is_some());

        let mut bundles = Vec::new();
        for ((draft, mut parts), mut checker) in drafts.into_iter().zip(parts).zip(checkers) {
            warnings.extend(paths_without_objects(&checker, &parts.given));
            if awaits_others || draft.completeness != Completeness::Whole {
                checker = checker.awaiting_others();
                parts.absent.retain(|it| it.is_in_input);
            }
            checker = checker.knowing_absent(parts.absent.into_iter().map(|it| it.name).collect());
            bundles.push(self.bundle(draft, parts.options, checker.unaware_of(parts.unseen)));
        }
        Ok(bundles)
    }

    /// What is deployed in the cluster, in the namespace of the overrides or in all.
    pub fn read_deployed(&self) -> Result<Input, Failure> {
        let cluster = (self.installed.cluster.as_ref())
            .ok_or_else(|| Failure::new("only `--cluster` shows what is deployed"))?;
        let draft = |name| Draft::new(name, KnownAs::Given, None);
        let common = draft(String::new()).options(self);
        common.validate()?;
        let namespace = common.namespace.as_deref().filter(|it| !it.is_empty());
        let (mut bundles, mut warnings) = (Vec::new(), Vec::new());
        let kinds = cluster.file_of_kinds();
        for deployed in cluster.deployed(namespace, &mut warnings)? {
            let options = Options {
                applier: deployed.applier,
                namespace: deployed.namespace,
                installed: vec![kinds.clone()],
                ..common.clone()
            };
            let checker = Checker::sharing(options.clone(), &self.installed.readings)?;
            let draft = Draft {
                files: deployed.files,
                ..draft(deployed.name)
            };
            bundles.push(self.bundle(draft, options, checker.awaiting_others()));
        }
        Ok(Input {
            bundles,
            piped: None,
            schemas: Vec::new(),
            warnings,
        })
    }

    fn checkers(&self, parts: &[Parts]) -> Result<Vec<Checker>, Failure> {
        let readings = &self.installed.readings;
        let checkers = parallel::map(parts, |_, parts| {
            let checker = Checker::sharing(parts.options.clone(), readings)?;
            Ok(checker.with_context_namespace(parts.context_namespace.clone()))
        });
        checkers.into_iter().collect()
    }

    /// Adds the live form of each draft's objects, and what Helm last applied.
    fn add_live(
        &self,
        cluster: &Cluster<'_>,
        drafts: &[Draft],
        parts: &mut [Parts],
        warnings: &mut Vec<String>,
    ) -> Result<(), Failure> {
        let files: Vec<_> = drafts
            .iter()
            .map(|draft| match draft.completeness {
                Completeness::Unrendered => &[],
                _ => &draft.files[..],
            })
            .collect();
        let wanted = parallel::map(&self.checkers(parts)?, |index, checker| {
            checker.wanted_objects(files[index])
        });
        let live = cluster.live(wanted.iter().flatten())?;
        let of_charts = wanted.iter().zip(&*parts).map(|(wanted, parts)| {
            let is_chart = parts.options.applier.profile().installs_chart;
            let lacks_previous = is_chart && self.overrides.previous.is_none();
            if lacks_previous { &wanted[..] } else { &[] }
        });
        let previous = cluster.previous(&of_charts.collect::<Vec<_>>(), &live, warnings)?;
        for ((parts, wanted), previous) in parts.iter_mut().zip(&wanted).zip(previous) {
            let names = || wanted.iter().map(|it| &it.name);
            let mut seen = HashSet::default();
            let files = names().filter_map(|name| live.file_of(name));
            let files = files.filter(|file| seen.insert(&file.name));
            parts.options.installed.extend(files.cloned());
            parts.options.previous.extend(previous);
            parts.unseen = names().filter(|it| live.is_unseen(it)).cloned().collect();
            let is_absent =
                |it: &&Wanted| live.file_of(&it.name).is_none() && !live.is_unseen(&it.name);
            parts.absent = wanted.iter().filter(is_absent).cloned().collect();
        }
        Ok(())
    }

    fn bundle(&self, draft: Draft, mut options: Options, checker: Checker) -> Bundle {
        if checker.has_snapshot() {
            options.kubernetes = Some(checker.release().to_string());
        }
        Bundle {
            is_applier_stated: draft.is_applier_stated(self),
            name: draft.name,
            known_as: draft.known_as,
            completeness: draft.completeness,
            files: draft.files,
            recipe: draft.recipe,
            rendering: draft.rendering,
            patches: draft.patches,
            problems: draft.problems,
            sources: draft.sources,
            installed: options
                .installed
                .drain(..)
                .chain(options.previous.drain(..))
                .collect(),
            checker: checker.with_applier_options(draft.declared.unwrap_or_default().options),
            options,
        }
    }
}

/// A warning on each.
fn paths_without_objects(checker: &Checker, given: &[Arc<Given>]) -> Vec<String> {
    let with_objects = checker.installed_files_with_objects();
    let is_empty = |given: &&Arc<Given>| {
        let mut names = given.files.iter().map(|file| file.name.as_str());
        !names.any(|name| with_objects.contains(name))
    };
    let warning = |given: &Arc<Given>| {
        let path = &given.path;
        format!("`{path}` holds no object, so nothing from it counts as installed")
    };
    given.iter().filter(is_empty).map(warning).collect()
}
