//! A config file, for an editor.

use kubefit::{Options, PositionIndex, SchemaName};
use kubefit_yaml::Span;

use crate::config::Project;
use crate::files::{find, read_file};
use crate::{ConfigError, Failure, Host, SchemaFolder};

/// How an editor is to check the files under one config file. Every path is absolute.
#[derive(Default)]
pub struct FileSettings {
    /// None for the files that have none.
    pub config: Option<String>,
    /// A mistake in that file. The rest is then as without one.
    pub problem: Option<ConfigError>,
    /// Without any files, which are only listed here.
    pub options: Options,
    /// The paths under `installed`, and the files in them.
    pub installed: Vec<String>,
    pub schema_folders: Vec<SchemaFolder>,
    /// What those hold.
    pub schemas: Vec<SchemaName>,
    project: Option<Project>,
}

impl FileSettings {
    /// The path of the config file that governs a file.
    pub fn config_of(host: &dyn Host, path: &str) -> Option<String> {
        Project::find(host, path)
    }

    pub fn read(host: &dyn Host, config: &str) -> Self {
        let unreadable = |Failure(message)| ConfigError {
            message,
            range: PositionIndex::new("").range(Span::default()),
        };
        let settings = read_file(host, config)
            .map_err(unreadable)
            .and_then(|file| Project::parse(config, &file.text))
            .and_then(|project| Self::under(host, project))
            .unwrap_or_else(|problem| Self {
                problem: Some(problem),
                ..Self::default()
            });
        Self {
            config: Some(config.to_owned()),
            ..settings
        }
    }

    pub fn skips(&self, path: &str) -> bool {
        self.project.as_ref().is_some_and(|it| it.skips(path))
    }

    fn under(host: &dyn Host, project: Project) -> Result<Self, ConfigError> {
        let mut settings = Self {
            options: project.config.options.clone(),
            ..Self::default()
        };
        for (root, range) in project.installed() {
            let found =
                find(host, &root).map_err(|Failure(message)| ConfigError { message, range })?;
            settings
                .installed
                .extend([root].into_iter().chain(found.paths()));
        }
        for (root, range) in project.schemas() {
            let folder = SchemaFolder::open(host, &root, Some(&project.path));
            let folder = folder.map_err(|Failure(message)| ConfigError { message, range })?;
            let paths = find(host, &root)
                .map(|found| found.paths())
                .unwrap_or_default();
            settings.schema_folders.push(folder);
            settings
                .schemas
                .extend(paths.iter().filter_map(|path| SchemaName::parse(path)));
        }
        settings.project = Some(project);
        Ok(settings)
    }
}
