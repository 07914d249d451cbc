//! Gives each draft its checker.

use foldhash::HashMap;
use kubefit::{Checker, File, Options};
use kubefit_model::parallel;

use super::{Draft, Workspace};
use crate::files::{STANDARD_INPUT, find, read_manifests, read_piped};
use crate::{Bundle, ConfigError, Failure};

/// The files at each path of `installed`, each read once.
type InstalledFiles = HashMap<String, Vec<File>>;

impl Workspace<'_> {
    pub(super) fn assemble(
        &self,
        drafts: Vec<Draft>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Bundle>, Failure> {
        let mut known = InstalledFiles::default();
        let mut plans = Vec::new();
        for draft in &drafts {
            let paths = self.read_installed(draft, &mut known, warnings)?;
            let given = paths.iter().flat_map(|path| &known[path]);
            let options = Options {
                installed: draft.surroundings.iter().chain(given).cloned().collect(),
                previous: draft.previous.clone(),
                ..draft.options(self)
            };
            plans.push((options, paths));
        }
        let checkers = parallel::map(&plans, |_, (options, _)| Checker::new(options.clone()));

        let mut bundles = Vec::new();
        for ((draft, (mut options, paths)), checker) in drafts.into_iter().zip(plans).zip(checkers)
        {
            let is_applier_stated = draft.is_applier_stated(self);
            let checker = checker?.with_applier_options(draft.declared.unwrap_or_default().options);
            let with_objects = checker.installed_files_with_objects();
            let is_empty = |path: &&String| {
                !known[*path]
                    .iter()
                    .any(|file| with_objects.contains(file.name.as_str()))
            };
            let warning =
                |path| format!("`{path}` holds no object, so nothing from it counts as installed");
            warnings.extend(paths.iter().filter(is_empty).map(warning));
            drop(with_objects);
            bundles.push(Bundle {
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
                checker,
                options,
                is_applier_stated,
            });
        }
        Ok(bundles)
    }

    /// Reads what a draft's settings have as installed, and returns those paths.
    fn read_installed(
        &self,
        draft: &Draft,
        known: &mut InstalledFiles,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>, Failure> {
        let mut read = |path: &str| {
            if !known.contains_key(path) {
                known.insert(path.to_owned(), self.read_all(path, warnings)?);
            }
            Ok(path.to_owned())
        };
        match (&self.overrides.installed, &draft.project) {
            (Some(paths), _) => paths.iter().map(|path| read(path)).collect(),
            (None, None) => Ok(Vec::new()),
            (None, Some(project)) => {
                let own = draft.named.iter().flat_map(|named| named.installed.clone());
                let read_configured = |(path, range): (String, _)| {
                    read(self.relative(&path)).map_err(|Failure(message)| {
                        ConfigError { message, range }.in_file(self.relative(&project.path))
                    })
                };
                project
                    .installed()
                    .chain(own)
                    .map(read_configured)
                    .collect()
            }
        }
    }

    /// Every manifest at a path, whatever the config files say.
    pub(super) fn read_all(
        &self,
        path: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<File>, Failure> {
        if path == STANDARD_INPUT {
            return Ok(vec![read_piped(self.host, self.standard_input_name())?.0]);
        }
        let mut found = find(self.host, path)?;
        warnings.append(&mut found.warnings);
        read_manifests(self.host, &found.paths())
    }
}
