//! Finds the bundles of a repository.
//!
//! Flux and Argo CD objects may be patched on their way to the cluster, so they are read from rendered output. Each
//! cluster therefore starts from one bundle that nothing delivers, and grows a level at a time.

mod candidate;
mod delivery;
mod found;
mod manifest;
mod order;
mod surroundings;
mod survey;

use foldhash::HashSet;
use kubefit::{File, KUSTOMIZATION_NAMES};
use kubefit_model::parallel;

use self::candidate::{Candidate, Making};
use self::delivery::{Declaration, is_declaration, remote_names};
use self::found::Found;
use self::manifest::Manifest;
use self::survey::Survey;
use crate::files::is_foreign_folder;
use crate::paths::{is_within, upward};
use crate::problems::{locate_start, unchecked};
use crate::rendering::{Boundary, Build, CHART_FILE, Job};
use crate::workspace::{Draft, Projects};
use crate::{EntryKind, Failure, Host, KnownAs, Step, Workspace};

/// Ends an endless chain of objects that each deliver another.
const MOST_LEVELS: usize = 20;

/// Which of a repository's bundles the user wants. Paths are absolute.
pub(crate) enum Request {
    /// Those in these folders, and those that they deliver.
    Folders(Vec<String>),
    /// Those that one of these files goes into.
    Containing(Vec<String>),
}

impl Request {
    fn paths(&self) -> &[String] {
        let (Self::Folders(paths) | Self::Containing(paths)) = self;
        paths
    }

    fn covers(&self, path: &str) -> bool {
        self.paths().iter().any(|asked| is_within(asked, path))
    }
}

struct Explorer<'a, 'b> {
    workspace: &'a Workspace<'b>,
    projects: Projects<'a>,
    boundary: Boundary,
    request: &'a Request,
    remotes: Vec<String>,
    on_progress: &'a dyn Fn(Step),
    found: Vec<Found>,
}

fn holds(host: &dyn Host, folder: &str, name: &str) -> bool {
    host.kind_of(&format!("{folder}/{name}")).is_ok()
}

fn holds_chart(host: &dyn Host, folder: &str) -> bool {
    holds(host, folder, CHART_FILE)
}

fn holds_kustomization(host: &dyn Host, folder: &str) -> bool {
    KUSTOMIZATION_NAMES
        .iter()
        .any(|name| holds(host, folder, name))
}

/// The root of the repository that an absolute path lies in.
pub(crate) fn repository_of<'p>(host: &dyn Host, path: &'p str) -> Option<&'p str> {
    upward(path).find(|folder| holds(host, folder, ".git"))
}

/// Whether a folder is a repository's root, or has a kustomization or a chart somewhere in it.
pub(crate) fn is_explored(host: &dyn Host, top: &str) -> bool {
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in host.read_folder(&format!("{folder}/")).unwrap_or_default() {
            let name = entry.name.as_str();
            if name == CHART_FILE
                || KUSTOMIZATION_NAMES.contains(&name)
                || (name == ".git" && folder == top)
            {
                return true;
            }
            if entry.kind == EntryKind::Folder && !is_foreign_folder(name) {
                pending.push(format!("{folder}/{name}"));
            }
        }
    }
    false
}

/// The wanted bundles of the repository, or plain folder, at `boundary`.
pub(crate) fn explore(
    workspace: &Workspace<'_>,
    boundary: Boundary,
    request: &Request,
    on_progress: &dyn Fn(Step),
) -> Result<Vec<Draft>, Failure> {
    let mut projects = Projects::new(workspace);
    let survey = Survey::take(workspace, &mut projects, &boundary.folder, request.paths())?;
    let mut explorer = Explorer {
        workspace,
        projects,
        remotes: remote_names(workspace.host, &boundary.folder),
        boundary,
        request,
        on_progress,
        found: Vec::new(),
    };
    let (mut candidates, components) = explorer.candidates(&survey)?;
    let mut used = explorer.follow_clusters(&survey, &mut candidates)?;
    candidates.retain(|candidate| !is_delivered(&survey, candidate, &used));
    for candidate in &mut candidates {
        if matches!(candidate.known_as, KnownAs::Folder) {
            candidate
                .resources
                .retain(|file| !used.contains(&workspace.absolute(&file.name)));
        }
    }
    explorer.add(
        candidates
            .into_iter()
            .map(|candidate| (candidate, None))
            .collect(),
    )?;
    used.extend(
        explorer
            .found
            .iter()
            .flat_map(|found| found.candidate.sources.keys().cloned()),
    );
    let unused = explorer.unused(&survey, &components, &used);
    let mut drafts = explorer.drafts(&survey)?;
    drafts.extend(unused);
    Ok(drafts)
}

/// Whether Flux or Argo CD applies it already, so that it is not also applied by hand.
fn is_delivered(survey: &Survey, candidate: &Candidate, delivered: &HashSet<String>) -> bool {
    match candidate.known_as {
        KnownAs::Kustomization => delivered.contains(&survey.kustomizations[&candidate.entry]),
        KnownAs::Chart => delivered.contains(&format!("{}/{CHART_FILE}", candidate.entry)),
        KnownAs::Folder => candidate
            .sources
            .keys()
            .all(|path| delivered.contains(path)),
        _ => false,
    }
}

fn may_declare(candidate: &Candidate) -> bool {
    let marks = [
        "kustomize.toolkit.fluxcd.io/",
        "helm.toolkit.fluxcd.io/",
        "argoproj.io/v1alpha1",
    ];
    let declares = |file: &File| marks.iter().any(|mark| file.text.contains(mark));
    candidate.sources.values().any(declares)
}

impl Explorer<'_, '_> {
    /// Takes out the candidates that start a cluster, and adds them with all that they deliver. Returns the paths of
    /// the delivered sources.
    fn follow_clusters(
        &mut self,
        survey: &Survey,
        candidates: &mut Vec<Candidate>,
    ) -> Result<HashSet<String>, Failure> {
        let claims = self.claims(survey);
        let is_claimed = |candidate: &Candidate| {
            let by_another = |(file, folder): &(String, String)| {
                is_within(folder, &candidate.entry) && !candidate.sources.contains_key(file)
            };
            claims.iter().any(by_another)
        };
        let mut delivered = HashSet::default();
        // What an object claims may turn out not to be delivered, and then starts a cluster after all.
        for takes_claimed in [false, true] {
            let starts = |candidate: &mut Candidate| {
                may_declare(candidate)
                    && !is_delivered(survey, candidate, &delivered)
                    && (takes_claimed || !is_claimed(candidate))
            };
            let mut level: Vec<_> = candidates
                .extract_if(.., starts)
                .map(|candidate| (candidate, None))
                .collect();
            for _ in 0..MOST_LEVELS {
                let first = self.found.len();
                self.add(level)?;
                level = self.declared_by(survey, first);
            }
            let found = self.found.iter().filter(|found| found.parent.is_some());
            delivered.extend(found.flat_map(|found| found.candidate.sources.keys().cloned()));
        }
        // Flux's own folder is applied by hand once, and by Flux from then on.
        for found in &mut self.found {
            found.is_superseded = is_delivered(survey, &found.candidate, &delivered);
        }
        Ok(delivered)
    }

    /// The path of each file that declares a bundle, with that bundle's folder, going by what is written.
    fn claims(&self, survey: &Survey) -> Vec<(String, String)> {
        let neighbours: Vec<_> = survey.shared.iter().collect();
        let mut claims = Vec::new();
        for manifest in survey
            .shared
            .iter()
            .filter(|manifest| is_declaration(manifest))
        {
            let declaration = Declaration {
                explorer: self,
                survey,
                manifest,
                written: None,
                fallback: locate_start(&manifest.file),
                namespace: &manifest.namespace,
                neighbours: &neighbours,
                cluster: "",
            };
            let file = self.workspace.absolute(&manifest.file.name);
            claims.extend(
                declaration
                    .candidates()
                    .into_iter()
                    .map(|candidate| (file.clone(), candidate.entry)),
            );
        }
        claims
    }

    /// The new bundles that those from `first` on declare, each with the index of the one that does.
    fn declared_by(&self, survey: &Survey, first: usize) -> Vec<(Candidate, Option<usize>)> {
        let mut names: HashSet<_> = self
            .found
            .iter()
            .map(|found| found.candidate.name.clone())
            .collect();
        let (mut candidates, mut parents) = (Vec::new(), Vec::new());
        for (index, found) in self.found.iter().enumerate().skip(first) {
            let in_cluster = self
                .found
                .iter()
                .filter(|other| other.cluster == found.cluster);
            let near = std::iter::once(found)
                .chain(in_cluster)
                .flat_map(|other| &other.manifests);
            let neighbours: Vec<_> = near.chain(unambiguous(&survey.shared)).collect();
            for manifest in found
                .manifests
                .iter()
                .filter(|manifest| is_declaration(manifest))
            {
                let (written, fallback) = found.as_written(manifest, &survey.shared);
                let declaration = Declaration {
                    explorer: self,
                    survey,
                    manifest,
                    written,
                    fallback,
                    namespace: found.namespace_of(manifest),
                    neighbours: &neighbours,
                    cluster: &self.found[found.cluster].candidate.name,
                };
                let declared = declaration.candidates().into_iter();
                candidates
                    .extend(declared.filter(|candidate| names.insert(candidate.name.clone())));
                parents.resize(candidates.len(), Some(index));
            }
        }
        self.gather(&mut candidates);
        candidates.into_iter().zip(parents).collect()
    }

    /// Renders those that are wanted, and those that may lead to more.
    fn add(&mut self, candidates: Vec<(Candidate, Option<usize>)>) -> Result<(), Failure> {
        let first = self.found.len();
        for (mut candidate, parent) in candidates {
            let project = self.projects.governing(&candidate.entry);
            let is_wanted = self.wants(&candidate, parent);
            let project = if is_wanted {
                project?
            } else {
                project.unwrap_or_default()
            };
            let mut draft = Draft::new(candidate.name.clone(), candidate.known_as, project);
            draft.named = candidate.named.take();
            draft.declared = candidate
                .delivery
                .as_ref()
                .map(|delivery| delivery.applying.clone());
            if let Making::Recipe(recipe) = &mut candidate.making
                && let Build::Helm(chart) = &mut recipe.build
            {
                draft.prepare(chart, self.workspace)?;
            }
            let cluster = parent.map_or(self.found.len(), |parent| self.found[parent].cluster);
            self.found.push(Found {
                candidate,
                draft,
                parent,
                cluster,
                is_wanted,
                is_superseded: false,
                manifests: Vec::new(),
            });
        }
        let new = &mut self.found[first..];
        let recipes: Vec<_> = new
            .iter()
            .map(|found| match &found.candidate.making {
                Making::Recipe(recipe) if found.is_wanted || may_declare(&found.candidate) => {
                    Some((**recipe).clone())
                }
                _ => None,
            })
            .collect();
        let jobs: Vec<_> = recipes
            .iter()
            .flatten()
            .map(|recipe| Job {
                recipe,
                replaced: &[],
            })
            .collect();
        let on_progress = |done| {
            (self.on_progress)(Step::Rendering {
                done,
                all: jobs.len(),
            })
        };
        let mut results = self
            .workspace
            .renderer()
            .render(&jobs, &on_progress)
            .into_iter();
        for (found, recipe) in new.iter_mut().zip(recipes) {
            found.fill(recipe.as_ref().and_then(|_| results.next()));
            found.draft.recipe = recipe;
        }
        let files: Vec<_> = new.iter().map(|found| &found.draft.files).collect();
        let manifests = parallel::map(&files, |_, files| {
            files.iter().flat_map(Manifest::all_in).collect()
        });
        for (found, manifests) in new.iter_mut().zip(manifests) {
            found.manifests = manifests;
        }
        Ok(())
    }

    fn wants(&self, candidate: &Candidate, parent: Option<usize>) -> bool {
        let location = candidate
            .delivery
            .as_ref()
            .and_then(|delivery| delivery.location.as_ref());
        let is_declared_there =
            location.is_some_and(|(file, _)| self.request.covers(&self.workspace.absolute(file)));
        let has_source_there = || {
            candidate
                .sources
                .keys()
                .any(|path| self.request.covers(path))
        };
        match self.request {
            Request::Containing(_) => is_declared_there || has_source_there(),
            Request::Folders(_) => {
                is_declared_there
                    || self.request.covers(&candidate.entry)
                    || parent.is_some_and(|parent| self.found[parent].is_wanted)
            }
        }
    }

    /// Notes on the components and manifests that no bundle takes in, since silence would pass for a check.
    fn unused(
        &self,
        survey: &Survey,
        components: &[Candidate],
        used: &HashSet<String>,
    ) -> Option<Draft> {
        let mut draft = Draft::new(String::new(), KnownAs::Unused, None);
        let mut note = |path: &str, file: &File, message: &str, help: &str| {
            if self.request.covers(path) && !used.contains(path) {
                draft
                    .problems
                    .push(unchecked(locate_start(file), message, help));
                draft.sources.push(file.clone());
            }
        };
        for component in components {
            let path = &survey.kustomizations[&component.entry];
            note(
                path,
                &component.sources[path],
                "no kustomization uses this component, so it was not checked",
                "name it under `components`",
            );
        }
        for (path, file) in &survey.files {
            if components
                .iter()
                .all(|component| !component.sources.contains_key(path))
            {
                note(
                    path,
                    file,
                    "no kustomization names this file, so it was not checked",
                    "add it to one if it is to be applied, or name the file to check it alone",
                );
            }
        }
        Some(draft).filter(|draft| !draft.problems.is_empty())
    }
}

/// Those of which the repository has one version, and not one for each cluster.
fn unambiguous(manifests: &[Manifest]) -> impl Iterator<Item = &Manifest> {
    let is_looked_up = |manifest: &&Manifest| {
        matches!(
            manifest.kind.as_str(),
            "ConfigMap" | "GitRepository" | "ArtifactGenerator"
        )
    };
    let looked_up = manifests.iter().filter(is_looked_up);
    looked_up.clone().filter(move |manifest| {
        let mut namesakes = looked_up
            .clone()
            .filter(|other| other.name == manifest.name && other.kind == manifest.kind);
        namesakes.all(|other| other.text() == manifest.text())
    })
}
