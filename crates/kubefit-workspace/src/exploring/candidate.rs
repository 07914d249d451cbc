//! The bundles that a repository's files suggest, before any Flux or Argo CD object is followed.

use std::collections::BTreeMap;

use kubefit::{Diagnostic, File};
use kubefit_model::parallel;

use super::delivery::Delivery;
use super::survey::Survey;
use super::{Explorer, Request};
use crate::config::NamedBundle;
use crate::files::{find, has_yaml_extension, read_manifests};
use crate::json::{self, Lenient};
use crate::paths::{is_within, parent};
use crate::rendering::{Build, Chart, Job, Recipe};
use crate::{Failure, KnownAs};

/// A bundle that has not been rendered yet.
pub(super) struct Candidate {
    pub name: String,
    pub known_as: KnownAs,
    /// The absolute path of its folder.
    pub entry: String,
    pub making: Making,
    pub delivery: Option<Delivery>,
    pub named: Option<NamedBundle>,
    /// What goes into it, by absolute path.
    pub sources: BTreeMap<String, File>,
    /// Those among them that hold whole objects.
    pub resources: Vec<File>,
}

pub(super) enum Making {
    /// The resources are applied as they are.
    Files,
    Recipe(Box<Recipe>),
    /// Its sources are not at hand, for this reason.
    Impossible(Box<Diagnostic>),
}

impl Candidate {
    pub fn new(name: String, known_as: KnownAs, entry: &str, making: Making) -> Self {
        Self {
            name,
            known_as,
            entry: entry.to_owned(),
            making,
            delivery: None,
            named: None,
            sources: BTreeMap::new(),
            resources: Vec::new(),
        }
    }
}

impl Explorer<'_, '_> {
    pub(super) fn rendered(&self, name: String, known_as: KnownAs, build: Build) -> Candidate {
        let recipe = Recipe {
            name: name.clone(),
            build,
            variables: None,
            declared_in: None,
            boundary: self.boundary.clone(),
        };
        let entry = self.workspace.absolute(recipe.entry());
        Candidate::new(name, known_as, &entry, Making::Recipe(Box::new(recipe)))
    }

    pub(super) fn of_files(
        &self,
        name: String,
        known_as: KnownAs,
        entry: &str,
        files: Vec<File>,
    ) -> Candidate {
        let by_path = |file: &File| (self.workspace.absolute(&file.name), file.clone());
        Candidate {
            sources: files.iter().map(by_path).collect(),
            resources: files,
            ..Candidate::new(name, known_as, entry, Making::Files)
        }
    }

    /// Fills in the sources of those that are rendered.
    pub(super) fn gather(&self, candidates: &mut [Candidate]) {
        let recipes: Vec<_> = candidates
            .iter()
            .map(|candidate| match &candidate.making {
                Making::Recipe(recipe) => Some(&**recipe),
                _ => None,
            })
            .collect();
        let renderer = self.workspace.renderer();
        let gathered = parallel::map(&recipes, |_, recipe| {
            Some(renderer.gather(&Job {
                recipe: (*recipe)?,
                replaced: &[],
            }))
        });
        for (candidate, sources) in candidates.iter_mut().zip(gathered) {
            if let Some(sources) = sources {
                (candidate.sources, candidate.resources) = (sources.files, sources.resources);
            }
        }
    }

    /// Those of the config files, then kustomizations, charts and folders. Components come apart.
    pub(super) fn candidates(
        &mut self,
        survey: &Survey,
    ) -> Result<(Vec<Candidate>, Vec<Candidate>), Failure> {
        let mut all = self.named_bundles(survey)?;
        let named: Vec<_> = all
            .iter()
            .map(|candidate| candidate.entry.clone())
            .collect();
        for folder in survey.kustomizations.keys() {
            let name = self.workspace.name(folder);
            all.push(self.rendered(name.clone(), KnownAs::Kustomization, Build::kustomize(name)));
        }
        all.extend(
            survey
                .charts
                .iter()
                .flat_map(|folder| self.variants_of_chart(folder)),
        );
        all.retain(|candidate| candidate.named.is_some() || !named.contains(&candidate.entry));
        self.gather(&mut all);
        let folders = self.loose_folders(survey, &all);

        let (components, mut all): (Vec<_>, Vec<_>) = all.into_iter().partition(|candidate| {
            let file = survey
                .kustomizations
                .get(&candidate.entry)
                .and_then(|path| candidate.sources.get(path));
            candidate.known_as == KnownAs::Kustomization
                && file.is_some_and(|file| json::parse(&file.text)["kind"].text() == "Component")
        });
        let is_included = |inner: &Candidate| {
            let includes = |outer: &Candidate, inner: &Candidate| {
                survey
                    .kustomizations
                    .get(&inner.entry)
                    .is_some_and(|path| outer.sources.contains_key(path))
            };
            // What the user names is checked even if something else includes it, and so is a circle.
            let counts = |outer: &&Candidate| {
                !includes(inner, outer)
                    && (self.request.covers(&outer.entry) || !self.request.covers(&inner.entry))
            };
            let is_named =
                matches!(self.request, Request::Folders(folders) if folders.contains(&inner.entry));
            inner.known_as == KnownAs::Kustomization
                && !is_named
                && all
                    .iter()
                    .chain(&components)
                    .filter(|outer| includes(outer, inner))
                    .any(|outer| counts(&outer))
        };
        let mut included = all.iter().map(is_included).collect::<Vec<_>>().into_iter();
        all.retain(|_| included.next() != Some(true));
        all.extend(folders);
        Ok((all, components))
    }

    /// With its default values, and with each values file that chart-testing would try.
    fn variants_of_chart(&self, folder: &str) -> Vec<Candidate> {
        let name = self.workspace.name(folder);
        let entries = self
            .workspace
            .host
            .read_folder(&format!("{folder}/ci"))
            .unwrap_or_default();
        let mut files: Vec<_> = entries.into_iter().map(|entry| entry.name).collect();
        files.retain(|file| has_yaml_extension(file) && file.contains("-values."));
        files.sort();
        let variant = |file: String| {
            let mut chart = Chart::new(name.clone());
            chart
                .values_files
                .push(self.workspace.name(&format!("{folder}/ci/{file}")));
            self.rendered(
                format!("{name} with ci/{file}"),
                KnownAs::ChartTest,
                Build::Helm(chart),
            )
        };
        let defaults = self.rendered(
            name.clone(),
            KnownAs::Chart,
            Build::Helm(Chart::new(name.clone())),
        );
        std::iter::once(defaults)
            .chain(files.into_iter().map(variant))
            .collect()
    }

    /// The manifests that nothing else uses. One that lies with a kustomization, or in a folder
    /// called `patches`, is more likely a patch that is switched off, so it is none of these.
    fn loose_folders(&self, survey: &Survey, others: &[Candidate]) -> Vec<Candidate> {
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for (path, file) in &survey.files {
            let is_used = others.iter().any(|other| other.sources.contains_key(path));
            let is_patch = parent(path).ends_with("/patches");
            if !is_used && !is_patch && !self.lies_with_kustomization(survey, path) {
                folders.entry(parent(path)).or_default().push(file.clone());
            }
        }
        let of_folder = |(folder, files)| {
            self.of_files(self.workspace.name(folder), KnownAs::Folder, folder, files)
        };
        folders.into_iter().map(of_folder).collect()
    }

    /// A kustomization at a repository's root does not speak for all the folders below it.
    pub(super) fn lies_with_kustomization(&self, survey: &Survey, path: &str) -> bool {
        let mut above = crate::paths::upward(path)
            .skip(1)
            .take_while(|folder| is_within(&self.boundary.folder, folder));
        let is_root = |folder: &str| self.boundary.is_repository && folder == self.boundary.folder;
        above.any(|folder| {
            survey.kustomizations.contains_key(folder)
                && (folder == parent(path) || !is_root(folder))
        })
    }

    fn named_bundles(&mut self, survey: &Survey) -> Result<Vec<Candidate>, Failure> {
        let mut projects = Vec::new();
        for folder in std::iter::once(&self.boundary.folder.clone()).chain(&survey.configs) {
            let project = self.projects.governing(folder)?;
            projects.extend(
                project.filter(|new| !projects.iter().any(|known| std::rc::Rc::ptr_eq(known, new))),
            );
        }
        let mut candidates: Vec<Candidate> = Vec::new();
        for project in projects {
            for named in project.bundles() {
                let mistake = |Failure(message)| {
                    named
                        .mistake(message)
                        .in_file(&self.workspace.name(&project.path))
                };
                let candidate = self.named_bundle(&named).map_err(mistake)?;
                if candidates
                    .iter()
                    .any(|earlier| earlier.name == candidate.name)
                {
                    return Err(mistake(Failure(format!(
                        "two bundles are called `{}`: give each a `name`",
                        candidate.name
                    ))));
                }
                candidates.push(Candidate {
                    named: Some(named),
                    ..candidate
                });
            }
        }
        Ok(candidates)
    }

    fn named_bundle(&self, named: &NamedBundle) -> Result<Candidate, Failure> {
        let (workspace, host) = (self.workspace, self.workspace.host);
        let path = workspace.name(&named.path);
        let real = host
            .real_path(&path)
            .map_err(|error| Failure::of_file("read", &path, &error))?;
        if self.boundary.is_repository
            && !is_within(&self.boundary.folder, &workspace.absolute(&real))
        {
            return Err(Failure(format!("`{path}` is outside the repository")));
        }
        let values_files: Vec<_> = named
            .values
            .iter()
            .map(|path| workspace.name(path))
            .collect();
        let name = named
            .name
            .clone()
            .unwrap_or_else(|| match values_files.last() {
                Some(values) => format!("{path} with {values}"),
                None => path.clone(),
            });
        if super::holds_chart(host, &named.path) {
            let mut chart = Chart {
                values_files,
                has_all_values: true,
                ..Chart::new(path)
            };
            chart.release_name = named.release_name.clone().unwrap_or(chart.release_name);
            Ok(self.rendered(name, KnownAs::Configured, Build::Helm(chart)))
        } else if !values_files.is_empty() {
            Err(Failure(format!(
                "`{path}` is no chart, so it takes no `values`"
            )))
        } else if super::holds_kustomization(host, &named.path) {
            Ok(self.rendered(name, KnownAs::Configured, Build::kustomize(path)))
        } else {
            let files = read_manifests(host, &find(host, &path)?.paths())?;
            Ok(self.of_files(name, KnownAs::Configured, &named.path, files))
        }
    }
}
