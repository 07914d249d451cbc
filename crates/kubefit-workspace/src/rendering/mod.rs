//! Runs the real kustomize and Helm.
//!
//! A repository is not trusted. So each program works on a private copy of just the files that a bundle names, from
//! which all that would download or run a plugin has been taken out.

mod capabilities;
mod chart;
mod kustomization;
mod merging;
mod output;
mod programs;
mod recipe;
mod refusal;
mod sources;
mod variables;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use kubefit::{Applier, Diagnostic, File, Severity};
use kubefit_model::parallel;

pub(crate) use self::capabilities::alike_releases;
pub(crate) use self::chart::CHART_FILE;
pub use self::programs::RENDER_SECONDS;
use self::programs::{Launch, Programs, staged_path};
pub(crate) use self::recipe::Boundary;
pub use self::recipe::{Build, Chart, Recipe};
use self::refusal::Refusal;
pub(crate) use self::sources::Sources;
use self::sources::{ContentCache, Gatherer};
pub use self::variables::Variables;
use crate::files::TemporaryFolder;
use crate::paths::{absolute, way};
use crate::{Exit, Host, Invocation, read_file};

pub struct Job<'a> {
    pub recipe: &'a Recipe,
    /// These stand in for the sources of the same names.
    pub replaced: &'a [File],
}

/// A bundle as its program printed it.
#[derive(Clone)]
pub struct Rendering {
    pub recipe: Recipe,
    /// One file for each document. No file on the disk has its name.
    pub documents: Vec<File>,
    /// For each document, the name of the resource file, generating kustomization or template that it came from.
    pub origins: Vec<Option<String>>,
    /// Every text file that went in.
    pub sources: Vec<File>,
    /// A note on each part that was left out.
    pub gaps: Vec<Diagnostic>,
}

/// A bundle that its program did not print.
pub struct Unrendered {
    /// There is at least one.
    pub problems: Vec<Diagnostic>,
    pub sources: Vec<File>,
    /// Those among the sources that kustomizations name as whole objects, and as patches.
    pub resources: Vec<File>,
    pub patches: Vec<File>,
}

impl Rendering {
    pub fn source(&self, name: &str) -> Option<&File> {
        self.sources.iter().find(|file| file.name == name)
    }
}

/// What outlasts one state of the files, so that an earlier commit's unchanged bundles are not rendered again.
#[derive(Default)]
struct Memory {
    programs: Programs,
    hasher: RandomState,
    /// By the fingerprint of all that a program was given.
    exits: Mutex<HashMap<u64, Arc<io::Result<Exit>>>>,
}

pub struct Renderer<'a> {
    host: &'a dyn Host,
    working_folder: String,
    allows_downloads: bool,
    seconds: u32,
    contents: ContentCache,
    memory: Arc<Memory>,
}

/// A job that has to be run.
struct Run<'a> {
    build: &'a Build,
    sources: &'a Sources,
    fingerprint: u64,
    /// The number of the copy that it works on.
    copy: usize,
}

impl<'a> Renderer<'a> {
    pub(crate) fn new(
        host: &'a dyn Host,
        working_folder: &str,
        allows_downloads: bool,
        seconds: u32,
    ) -> Self {
        Self {
            host,
            working_folder: working_folder.to_owned(),
            allows_downloads,
            seconds,
            contents: ContentCache::default(),
            memory: Arc::default(),
        }
    }

    /// The same, for another state of the files.
    pub(crate) fn on<'b>(&self, host: &'b dyn Host) -> Renderer<'b> {
        Renderer {
            memory: self.memory.clone(),
            ..Renderer::new(
                host,
                &self.working_folder,
                self.allows_downloads,
                self.seconds,
            )
        }
    }

    pub(crate) fn helm(&self) -> Applier {
        self.memory.programs.helm(self.host)
    }

    /// Renders side by side. `on_progress` hears how many programs have ended.
    pub fn render(
        &self,
        jobs: &[Job<'_>],
        on_progress: &dyn Fn(usize),
    ) -> Vec<Result<Rendering, Unrendered>> {
        let gathered = parallel::map(jobs, |_, job| {
            let sources = self.gather(job);
            let fingerprint = self.fingerprint(&job.recipe.build, &sources);
            (sources, fingerprint)
        });
        self.run_new(jobs, &gathered, on_progress);
        parallel::map(&gathered, |index, (sources, fingerprint)| {
            let exit = fingerprint.and_then(|fingerprint| self.exits().get(&fingerprint).cloned());
            self.conclude(jobs[index].recipe, sources, exit.as_deref())
        })
    }

    /// What would go into a render.
    pub(crate) fn gather(&self, job: &Job<'_>) -> Sources {
        let mut gatherer = Gatherer {
            host: self.host,
            working_folder: &self.working_folder,
            allows_downloads: self.allows_downloads,
            cache: &self.contents,
            job,
            sources: Sources::default(),
        };
        match &job.recipe.build {
            Build::Kustomize { folder, edits } => {
                kustomization::Walk::gather(&mut gatherer, folder, edits)
            }
            Build::Helm(chart) => gatherer.gather_chart(chart),
        }
        gatherer.sources
    }

    fn exits(&self) -> std::sync::MutexGuard<'_, HashMap<u64, Arc<io::Result<Exit>>>> {
        self.memory.exits.lock().expect("no holder panics")
    }

    /// None if there is no point in running the program.
    fn fingerprint(&self, build: &Build, sources: &Sources) -> Option<u64> {
        if sources.is_unfit
            || sources
                .problems
                .iter()
                .any(|problem| problem.severity == Severity::Error)
        {
            return None;
        }
        let hasher = &self.memory.hasher;
        Some(hasher.hash_one((build, &sources.staged)))
    }

    /// Runs the jobs whose result is not remembered yet.
    fn run_new(
        &self,
        jobs: &[Job<'_>],
        gathered: &[(Sources, Option<u64>)],
        on_progress: &dyn Fn(usize),
    ) {
        let mut runs: Vec<Run<'_>> = Vec::new();
        for (job, (sources, fingerprint)) in jobs.iter().zip(gathered) {
            let is_new = |new: &u64| {
                !self.exits().contains_key(new) && runs.iter().all(|run| run.fingerprint != *new)
            };
            let Some(fingerprint) = fingerprint.filter(is_new) else {
                continue;
            };
            let copy = match runs.last() {
                Some(last) if last.can_share_with(sources) => last.copy,
                _ => runs.len(),
            };
            runs.push(Run {
                build: &job.recipe.build,
                sources,
                fingerprint,
                copy,
            });
        }
        if runs.is_empty() {
            return;
        }
        let exits = self.run(&runs, on_progress).unwrap_or_else(|error| {
            let failure = |_| Err(io::Error::other(format!("no temporary copy: {error}")));
            runs.iter().map(failure).collect()
        });
        let fingerprints = runs.iter().map(|run| run.fingerprint);
        self.exits()
            .extend(fingerprints.zip(exits.into_iter().map(Arc::new)));
    }

    fn run(
        &self,
        runs: &[Run<'_>],
        on_progress: &dyn Fn(usize),
    ) -> io::Result<Vec<io::Result<Exit>>> {
        let folder = TemporaryFolder::new(self.host)?;
        let copies = runs.iter().flat_map(|run| {
            run.sources
                .staged
                .iter()
                .map(|(path, bytes)| (staged_path(run.copy, path), bytes))
        });
        let copies: Vec<_> = copies.collect::<BTreeMap<_, _>>().into_iter().collect();
        let write = |_, (path, bytes): &(String, &Arc<[u8]>)| {
            self.host
                .write_temporary_file(&absolute(&folder.path, path), bytes)
        };
        parallel::map(&copies, write)
            .into_iter()
            .collect::<io::Result<()>>()?;

        let launch = Launch {
            host: self.host,
            programs: &self.memory.programs,
            working_folder: &self.working_folder,
            folder: &folder.path,
            seconds: self.seconds,
        };
        for run in runs.iter().filter(|run| run.sources.downloads) {
            // One at a time, since they share Helm's cache. If it fails, the render says what is missing.
            if let Build::Helm(chart) = run.build {
                self.host
                    .run(&[launch.fetch_dependencies(chart, run.copy)], &|| {});
            }
        }
        let invocations: Vec<Invocation> = runs
            .iter()
            .map(|run| launch.render(run.build, run.sources, run.copy))
            .collect();
        let done = std::cell::Cell::new(0);
        let mut exits = self.host.run(&invocations, &|| {
            on_progress(done.replace(done.get() + 1) + 1)
        });
        for (run, exit) in runs.iter().zip(&mut exits) {
            if let Ok(Exit { errors, .. }) = exit {
                let copy = run.copy;
                *errors = errors
                    .replace(&format!("{}/{copy}/", folder.path), "/")
                    .replace(&format!("./{copy}/"), "/");
            }
        }
        Ok(exits)
    }

    fn conclude(
        &self,
        recipe: &Recipe,
        sources: &Sources,
        exit: Option<&io::Result<Exit>>,
    ) -> Result<Rendering, Unrendered> {
        let mut files: Vec<_> = sources.files.values().cloned().collect();
        if let Some((name, _)) = &recipe.declared_in
            && files.iter().all(|file| file.name != *name)
        {
            files.extend(read_file(self.host, name));
        }
        let refusal = Refusal {
            recipe,
            sources,
            working_folder: &self.working_folder,
        };
        let cause = match exit {
            Some(Ok(exit)) if exit.has_succeeded => {
                return Ok(self.rendering(recipe, sources, files, &exit.output));
            }
            Some(Ok(exit)) => Some(refusal.of_complaint(&exit.errors)),
            Some(Err(error)) => Some(refusal.of_failure(error)),
            None => None,
        };
        Err(Unrendered {
            problems: sources.problems.iter().cloned().chain(cause).collect(),
            sources: files,
            resources: sources.resources.clone(),
            patches: sources.patches.clone(),
        })
    }

    fn rendering(
        &self,
        recipe: &Recipe,
        sources: &Sources,
        files: Vec<File>,
        printed: &[u8],
    ) -> Rendering {
        let printed = String::from_utf8_lossy(printed);
        let documents = match recipe.build {
            Build::Kustomize { .. } => output::of_kustomize(&printed),
            Build::Helm(_) => output::of_helm(&printed),
        };
        let entry = absolute(&self.working_folder, recipe.entry());
        let name_of = |origin: String| {
            let path = absolute(&entry, &origin);
            let path = sources.moved.get(&path).unwrap_or(&path);
            sources
                .files
                .contains_key(path)
                .then(|| way(&self.working_folder, path))
        };
        let finish = |(index, (text, origin)): (usize, output::Document)| {
            let text = recipe
                .variables
                .as_ref()
                .map(|variables| variables.substitute(&text))
                .unwrap_or(text);
            (
                File::new(format!("{}#{}", recipe.name, index + 1), text),
                origin.and_then(name_of),
            )
        };
        let (documents, origins) = documents.into_iter().enumerate().map(finish).unzip();
        Rendering {
            recipe: recipe.clone(),
            documents,
            origins,
            sources: files,
            gaps: sources.problems.clone(),
        }
    }
}

impl Run<'_> {
    /// One chart with several values files needs only one copy, since Helm does not write to it.
    fn can_share_with(&self, other: &Sources) -> bool {
        matches!(self.build, Build::Helm(_))
            && !other.downloads
            && self.sources.staged == other.staged
    }
}
