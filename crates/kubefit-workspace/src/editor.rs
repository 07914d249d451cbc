//! The config of one file, for an editor.

use kubefit::Options;
use serde::Serialize;

use crate::config::Project;
use crate::files::{find, read_file, read_manifests};
use crate::paths::absolute;
use crate::{ConfigError, Failure, Host};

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
    pub fn find(host: &dyn Host, path: &str) -> Result<Self, Failure> {
        let path = absolute(path, ".");
        let Some(config) = Project::find(host, &path) else {
            return Ok(Self::default());
        };
        let settings = Project::parse(&config, &read_file(host, &config)?.text)
            .and_then(|project| Self::under(host, &project, &path))
            .unwrap_or_else(|problem| Self {
                problem: Some(problem),
                ..Self::default()
            });
        Ok(Self {
            config: Some(config),
            ..settings
        })
    }

    fn under(host: &dyn Host, project: &Project, path: &str) -> Result<Self, ConfigError> {
        let mut options = project.config.options.clone();
        for (root, range) in project.installed() {
            let files = find(host, &root).and_then(|found| read_manifests(host, &found.paths()));
            options
                .installed
                .extend(files.map_err(|Failure(message)| ConfigError { message, range })?);
        }
        Ok(Self {
            options,
            skipped: project.skips(path),
            ..Self::default()
        })
    }
}
