//! The way from paths to bundles.

mod assembly;
mod draft;
mod governing;
mod installed;
mod overrides;
mod previous;
mod rejected_kinds;
mod schemas;
mod sharing;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

pub(crate) use self::draft::{Applying, Draft};
pub(crate) use self::governing::Projects;
use self::governing::{Group, group_files};
use self::installed::Installed;
pub use self::overrides::{ConfigChoice, Overrides, Previous};
use crate::exploring::{Request, explore, is_explored, repository_of};
use crate::files::{STANDARD_INPUT, read_manifests, read_piped};
use crate::paths::{absolute, is_within, way, within};
use crate::rendering::{Boundary, RENDER_SECONDS, Renderer};
use crate::{Config, EntryKind, Failure, Host, Input, KnownAs, Saved, Step};

/// How many files are read between two reports of progress.
const FILES_PER_BATCH: usize = 100;

/// The user's files, as seen from the working folder.
pub struct Workspace<'a> {
    pub(crate) host: &'a dyn Host,
    /// Absolute.
    working_folder: String,
    overrides: Overrides,
    renderer: Renderer<'a>,
    installed: Arc<Installed<'a>>,
}

impl<'a> Workspace<'a> {
    /// It reads the cluster, if the overrides say so.
    pub fn new(host: &'a dyn Host, overrides: Overrides) -> Result<Self, Failure> {
        let folder = host
            .working_folder()
            .map_err(|error| Failure::of_io("find", "the working folder", &error))?;
        let working_folder = absolute(&folder, ".");
        let seconds = overrides.render_seconds.unwrap_or(RENDER_SECONDS);
        Ok(Self {
            host,
            renderer: Renderer::new(host, &working_folder, overrides.allows_downloads, seconds),
            installed: Arc::new(Installed::new(host, &overrides)?),
            working_folder,
            overrides,
        })
    }

    pub fn host(&self) -> &'a dyn Host {
        self.host
    }

    pub fn renderer(&self) -> &Renderer<'a> {
        &self.renderer
    }

    /// What reports call standard input.
    pub fn standard_input_name(&self) -> &str {
        self.overrides
            .standard_input_name
            .as_deref()
            .unwrap_or("<stdin>")
    }

    pub fn absolute(&self, path: &str) -> String {
        absolute(&self.working_folder, path)
    }

    /// An absolute path as messages give it: from the working folder, if it lies in there.
    pub fn relative<'p>(&self, path: &'p str) -> &'p str {
        if path == self.working_folder {
            "."
        } else {
            within(&self.working_folder, path).unwrap_or(path)
        }
    }

    /// What a report calls the file or bundle that was found at an absolute path.
    pub fn name(&self, path: &str) -> String {
        way(&self.working_folder, path)
    }

    /// Absolute, and with links followed if it exists.
    fn real(&self, path: &str) -> String {
        self.absolute(
            &self
                .host
                .real_path(path)
                .unwrap_or_else(|_| path.to_owned()),
        )
    }

    /// Finds and renders the bundles at these paths. Of the paths that are not explored, the files that one config file
    /// governs form one bundle, in the order given.
    pub fn read(&self, paths: &[String], on_progress: &dyn Fn(Step)) -> Result<Input, Failure> {
        let previous = match &self.overrides.previous {
            Some(Previous::Paths(paths)) => paths.as_slice(),
            _ => &[],
        };
        let all_paths = paths
            .iter()
            .chain(self.overrides.installed.iter().flatten())
            .chain(previous);
        if all_paths.filter(|path| *path == STANDARD_INPUT).count() > 1 {
            return Err(Failure::new(
                "standard input can be read only once: put the rest in files",
            ));
        }
        let mut warnings = Vec::new();
        let (mut drafts, piped) = self.drafts(paths, &mut warnings, on_progress)?;
        self.add_previous(&mut drafts, paths, &mut warnings, on_progress)?;
        let folders = drafts.iter().map(|draft| self.schema_folders(draft));
        let folders = folders.collect::<Result<Vec<_>, _>>()?;
        let mut bundles = self.assemble(drafts, &mut warnings)?;
        let schemas = self.add_schemas(&mut bundles, &folders)?;
        warnings.extend(rejected_kinds::likely_slips(&bundles));
        let mut seen = HashSet::default();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(Input {
            bundles,
            piped,
            schemas,
            warnings,
        })
    }

    /// There is at least one. The bytes of standard input come too.
    fn drafts(
        &self,
        paths: &[String],
        warnings: &mut Vec<String>,
        on_progress: &dyn Fn(Step),
    ) -> Result<(Vec<Draft>, Option<Saved>), Failure> {
        let (explored, plain): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| self.explores(path));
        let (mut drafts, mut piped) = (self.explore(&explored, on_progress)?, None);
        if drafts.is_empty() && !explored.is_empty() && !self.overrides.containing {
            warnings.push(format!(
                "`{}` holds no kustomization, chart or manifest",
                explored.join("`, `")
            ));
        }
        if plain.is_empty() && !drafts.is_empty() {
            return Ok((drafts, piped));
        }
        let groups = group_files(self, &plain, warnings)?;
        let (mut done, all) = (0, groups.iter().map(|group| group.paths.len()).sum());
        for Group { project, paths } in groups {
            let name = project
                .as_ref()
                .map(|project| format!("the files under {}", self.name(&project.path)));
            let mut draft = Draft::new(
                name.unwrap_or_else(|| "the given files".to_owned()),
                KnownAs::Given,
                project,
            );
            // The options come first, so that a mistake in them is reported without waiting for input.
            draft.options(self).validate()?;
            let runs =
                paths.chunk_by(|left, right| left != STANDARD_INPUT && right != STANDARD_INPUT);
            for batch in runs.flat_map(|run| run.chunks(FILES_PER_BATCH)) {
                on_progress(Step::Reading { done, all });
                done += batch.len();
                if batch == [STANDARD_INPUT] {
                    let (file, saved) = read_piped(self.host, self.standard_input_name())?;
                    draft.files.push(file);
                    piped = saved;
                } else {
                    draft.files.append(&mut read_manifests(self.host, batch)?);
                }
            }
            drafts.push(draft);
        }
        Ok((drafts, piped))
    }

    fn explores(&self, path: &str) -> bool {
        let is_folder = || {
            self.host
                .kind_of(path)
                .is_ok_and(|kind| kind == EntryKind::Folder)
        };
        !self.overrides.plain
            && path != STANDARD_INPUT
            && (self.overrides.containing
                || (is_folder() && is_explored(self.host, &self.real(path))))
    }

    /// Each repository is explored once, for all the paths in it.
    fn explore(&self, paths: &[String], on_progress: &dyn Fn(Step)) -> Result<Vec<Draft>, Failure> {
        let mut by_root = BTreeMap::<_, Vec<_>>::new();
        for path in paths.iter().map(|path| self.real(path)) {
            let root = match repository_of(self.host, &path) {
                Some(root) => (root.to_owned(), true),
                None if self.overrides.containing && is_within(&self.working_folder, &path) => {
                    (self.working_folder.clone(), false)
                }
                None => (path.clone(), false),
            };
            // A config file goes into every bundle that it governs.
            let governed = path
                .strip_suffix(Config::FILE_NAME)
                .and_then(|folder| folder.strip_suffix('/'));
            by_root
                .entry(root)
                .or_default()
                .push(governed.unwrap_or(&path).to_owned());
        }
        let mut drafts = Vec::new();
        for ((folder, is_repository), paths) in by_root {
            let request = if self.overrides.containing {
                Request::Containing(paths)
            } else {
                Request::Folders(paths)
            };
            drafts.extend(explore(
                self,
                Boundary {
                    folder,
                    is_repository,
                },
                &request,
                on_progress,
            )?);
        }
        Ok(drafts)
    }
}
