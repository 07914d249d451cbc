//! The way from paths to bundles.

mod governing;
mod overrides;

use foldhash::HashSet;
use kubefit::{Checker, File};

use self::governing::{Group, group_files};
pub use self::overrides::{ConfigChoice, Overrides};
use crate::config::Project;
use crate::files::{STANDARD_INPUT, find, read_manifests, read_piped};
use crate::paths::{absolute, within};
use crate::{Bundle, ConfigError, Failure, Host, Input};

/// How many files are read between two reports of progress.
const FILES_PER_BATCH: usize = 100;

/// The user's files, as seen from the working folder.
pub struct Workspace<'a> {
    host: &'a dyn Host,
    /// Absolute.
    working_folder: String,
    overrides: Overrides,
}

/// The files at one path of `installed`.
struct Installed {
    path: String,
    files: Vec<File>,
}

impl<'a> Workspace<'a> {
    pub fn new(host: &'a dyn Host, overrides: Overrides) -> Result<Self, Failure> {
        let folder = host
            .working_folder()
            .map_err(|error| Failure::of_io("find", "the working folder", &error))?;
        Ok(Self {
            host,
            working_folder: absolute(&folder, "."),
            overrides,
        })
    }

    pub fn absolute(&self, path: &str) -> String {
        absolute(&self.working_folder, path)
    }

    /// An absolute path as reports give it: from the working folder, if it lies in there.
    pub fn relative<'p>(&self, path: &'p str) -> &'p str {
        if path == self.working_folder {
            "."
        } else {
            within(&self.working_folder, path).unwrap_or(path)
        }
    }

    /// Reads the manifests at these paths, in this order. The files that one config file governs form one bundle.
    /// `on_progress` hears how many files have been read, and how many there are.
    pub fn read(
        &self,
        paths: &[String],
        on_progress: &dyn Fn(usize, usize),
    ) -> Result<Input, Failure> {
        let installed_paths = self.overrides.installed.iter().flatten();
        if paths
            .iter()
            .chain(installed_paths.clone())
            .filter(|path| *path == STANDARD_INPUT)
            .count()
            > 1
        {
            return Err(Failure::new(
                "standard input can be read only once: put the rest in files",
            ));
        }
        let (mut piped, mut warnings) = (None, Vec::new());
        let groups = group_files(self, paths, &mut warnings)?;
        let given_installed: Vec<_> = installed_paths
            .map(|path| self.read_installed(path, &mut warnings))
            .collect::<Result<_, _>>()?;

        let (mut done, all) = (0, groups.iter().map(|group| group.paths.len()).sum());
        let mut bundles = Vec::new();
        for Group { project, paths } in groups {
            // The options come first, so that a mistake in them is reported without waiting for input.
            let mut bundle =
                self.empty_bundle(project.as_deref(), &given_installed, &mut warnings)?;
            let runs =
                paths.chunk_by(|left, right| left != STANDARD_INPUT && right != STANDARD_INPUT);
            for batch in runs.flat_map(|run| run.chunks(FILES_PER_BATCH)) {
                on_progress(done, all);
                done += batch.len();
                if batch == [STANDARD_INPUT] {
                    let (file, saved) = read_piped(self.host)?;
                    bundle.files.push(file);
                    piped = saved;
                } else {
                    bundle.files.append(&mut read_manifests(self.host, batch)?);
                }
            }
            bundles.push(bundle);
        }
        let mut seen = HashSet::default();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(Input {
            bundles,
            piped,
            warnings,
        })
    }

    fn empty_bundle(
        &self,
        project: Option<&Project>,
        given_installed: &[Installed],
        warnings: &mut Vec<String>,
    ) -> Result<Bundle, Failure> {
        let configured = match project.filter(|_| self.overrides.installed.is_none()) {
            Some(project) => self.installed_by(project, warnings)?,
            None => Vec::new(),
        };
        let sources = || given_installed.iter().chain(&configured);
        let installed: Vec<_> = sources().flat_map(|source| source.files.clone()).collect();
        let options = project.map(|project| project.config.options.clone());
        let mut options = self.overrides.lay_over(options.unwrap_or_default());
        options.installed = installed.clone();
        let checker = Checker::new(options)?;

        let with_objects = checker.installed_files_with_objects();
        for Installed { path, files } in sources() {
            if !files
                .iter()
                .any(|file| with_objects.contains(file.name.as_str()))
            {
                warnings.push(format!(
                    "`{path}` holds no object, so nothing from it counts as installed"
                ));
            }
        }
        Ok(Bundle {
            files: Vec::new(),
            installed,
            checker,
        })
    }

    fn installed_by(
        &self,
        project: &Project,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Installed>, Failure> {
        let read = |(path, range): (String, _)| {
            self.read_installed(self.relative(&path), warnings)
                .map_err(|Failure(message)| {
                    ConfigError { message, range }.in_file(self.relative(&project.path))
                })
        };
        project.installed().map(read).collect()
    }

    fn read_installed(&self, path: &str, warnings: &mut Vec<String>) -> Result<Installed, Failure> {
        let files = if path == STANDARD_INPUT {
            vec![read_piped(self.host)?.0]
        } else {
            let mut found = find(self.host, path)?;
            warnings.append(&mut found.warnings);
            read_manifests(self.host, &found.paths())?
        };
        Ok(Installed {
            path: path.to_owned(),
            files,
        })
    }
}
