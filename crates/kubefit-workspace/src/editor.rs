//! The config of one file, for an editor.

use kubefit::{Options, PositionIndex, SchemaName};
use kubefit_yaml::Span;

use crate::config::Project;
use crate::files::{find, read_file};
use crate::{ConfigError, Failure, Host, SchemaFolder};

/// How an editor is to check one file. Every path is absolute.
#[derive(Default)]
pub struct FileSettings {
    /// The path of its config file.
    pub config: Option<String>,
    /// A mistake in that file. The rest is then as without one.
    pub problem: Option<ConfigError>,
    /// Without any files, which are only listed here.
    pub options: Options,
    pub skipped: bool,
    /// The paths under `installed`, and the files in them.
    pub installed: Vec<String>,
    pub schema_folders: Vec<SchemaFolder>,
    /// What those hold.
    pub schemas: Vec<SchemaName>,
}

impl FileSettings {
    pub fn find(host: &dyn Host, path: &str) -> Self {
        let Some(config) = Project::find(host, path) else {
            return Self::default();
        };
        let unreadable = |Failure(message)| ConfigError {
            message,
            range: PositionIndex::new("").range(Span::default()),
        };
        let settings = read_file(host, &config)
            .map_err(unreadable)
            .and_then(|file| Project::parse(&config, &file.text))
            .and_then(|project| Self::under(host, &project, path))
            .unwrap_or_else(|problem| Self {
                problem: Some(problem),
                ..Self::default()
            });
        Self {
            config: Some(config),
            ..settings
        }
    }

    fn under(host: &dyn Host, project: &Project, path: &str) -> Result<Self, ConfigError> {
        let mut settings = Self {
            options: project.config.options.clone(),
            skipped: project.skips(path),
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
        Ok(settings)
    }
}
