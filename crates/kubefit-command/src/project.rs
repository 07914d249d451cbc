//! Finding the config file, and reading what it names. The command and the language server both go this way.

use foldhash::{HashSet, HashSetExt};
use kubefit::{Config, ConfigError, File, Options};
use serde::Serialize;

use crate::host::is_absent;
use crate::paths::{absolute, upward, within};
use crate::reading::{read_all, read_file};
use crate::{Failure, Host};

/// A config file, and the folder that it governs.
pub(crate) struct Project {
    /// Absolute.
    pub folder: String,
    pub config: Config,
}

impl Project {
    /// The nearest config file above each of these absolute paths, each once.
    pub fn find(host: &dyn Host, paths: &[String]) -> Vec<String> {
        let mut searched = HashSet::new();
        let nearest = |folders: &mut dyn Iterator<Item = &str>| {
            let mut candidates = folders.map(|folder| format!("{folder}/{}", Config::FILE_NAME));
            // One that is there but cannot be read counts, so that reading it says why.
            candidates.find(|candidate| {
                !host
                    .read_file(candidate)
                    .is_err_and(|error| is_absent(&error))
            })
        };
        paths
            .iter()
            .filter_map(|path| {
                nearest(&mut upward(path).take_while(|folder| searched.insert(*folder)))
            })
            .collect()
    }

    /// `path` is absolute.
    pub fn parse(path: &str, text: &str) -> Result<Self, ConfigError> {
        Ok(Self {
            folder: absolute(path, ".."),
            config: Config::parse(text)?,
        })
    }

    /// Files under the working folder are named from there.
    pub fn read_installed(
        &self,
        host: &dyn Host,
        working_folder: Option<&str>,
    ) -> Result<Vec<File>, ConfigError> {
        let mut files = Vec::new();
        for (path, range) in &self.config.installed {
            let path = absolute(&self.folder, path);
            let path = working_folder
                .and_then(|folder| within(folder, &path))
                .unwrap_or(&path);
            files.extend(
                read_all(host, path).map_err(|Failure(message)| ConfigError {
                    message,
                    range: *range,
                })?,
            );
        }
        Ok(files)
    }

    /// `path` is absolute.
    pub fn skips(&self, path: &str) -> bool {
        within(&self.folder, path).is_some_and(|path| Config::skips(&self.config.skip_paths, path))
    }
}

/// How an editor is to check one file.
#[derive(Default, Serialize)]
pub struct FileSettings {
    /// The path of its config file.
    config: Option<String>,
    /// A mistake in that file. The options are then the defaults.
    problem: Option<ConfigError>,
    options: Options,
    skipped: bool,
}

impl FileSettings {
    /// `path` is absolute. Fails if there is a config file that cannot be read.
    pub fn find(host: &dyn Host, path: &str) -> Result<Self, String> {
        let path = absolute(path, ".");
        let Some(config) = Project::find(host, std::slice::from_ref(&path)).pop() else {
            return Ok(Self::default());
        };
        let file = read_file(host, &config).map_err(|Failure(message)| message)?;
        let settings = Project::parse(&config, &file.text).and_then(|project| {
            let (installed, skipped) = (project.read_installed(host, None)?, project.skips(&path));
            Ok(Self {
                options: Options {
                    installed,
                    ..project.config.options
                },
                skipped,
                ..Self::default()
            })
        });
        let settings = settings.unwrap_or_else(|problem| Self {
            problem: Some(problem),
            ..Self::default()
        });
        Ok(Self {
            config: Some(config),
            ..settings
        })
    }
}
