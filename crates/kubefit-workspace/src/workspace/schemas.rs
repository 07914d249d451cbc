//! Gives each bundle the JSON Schemas that its kinds need.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kubefit::{CustomKind, File, SchemaFiles, SchemaName};
use kubefit_model::parallel;

use super::{Draft, Workspace};
use crate::config::Project;
use crate::paths::parent;
use crate::schemas::SchemaFolder;
use crate::{Bundle, ConfigError, Failure};

impl Workspace<'_> {
    pub(super) fn schema_folders(&self, draft: &Draft) -> Result<Vec<SchemaFolder>, Failure> {
        match (&self.overrides.schemas, &draft.project) {
            (Some(paths), _) => paths
                .iter()
                .map(|path| SchemaFolder::open(self.host, path, None))
                .collect(),
            (None, None) => Ok(Vec::new()),
            (None, Some(project)) => {
                let open = |(path, range): (String, _)| {
                    SchemaFolder::open(self.host, self.relative(&path), Some(&project.path))
                        .map_err(|Failure(message)| {
                            ConfigError { message, range }.in_file(self.relative(&project.path))
                        })
                };
                project.schemas().map(open).collect()
            }
        }
    }

    /// `folders` has those of each bundle. Bundles with the same folders share their schemas, so each is read once.
    /// Returns the files, into which findings may point.
    pub(super) fn add_schemas(
        &self,
        bundles: &mut [Bundle],
        folders: &[Vec<SchemaFolder>],
    ) -> Result<Vec<File>, Failure> {
        let mut sharing = BTreeMap::<_, Vec<_>>::new();
        for (bundle, folders) in bundles
            .iter_mut()
            .zip(folders)
            .filter(|(_, it)| !it.is_empty())
        {
            sharing.entry(folders).or_default().push(bundle);
        }
        let mut all = Vec::new();
        for (folders, bundles) in sharing {
            let names = parallel::map(&bundles, |_, bundle| bundle.schema_names());
            let files =
                SchemaFolder::read(self.host, folders, &names.into_iter().flatten().collect())?;
            all.extend_from_slice(&files);
            let schemas = Arc::new(SchemaFiles::new(files));
            for bundle in bundles {
                bundle.checker = bundle.checker.clone().with_schemas(Arc::clone(&schemas));
            }
        }
        Ok(all)
    }

    /// Whether a file that a walk comes across is a schema, and so no manifest. Its path is absolute.
    pub(super) fn is_schema<'p>(
        &self,
        path: &str,
        projects: impl Iterator<Item = &'p Project>,
    ) -> bool {
        if SchemaName::parse(path).is_none() {
            return false;
        }
        let configured = projects
            .flat_map(Project::schemas)
            .map(|(folder, _)| folder);
        let mut folders = self
            .overrides
            .schemas
            .iter()
            .flatten()
            .cloned()
            .chain(configured);
        folders.any(|folder| self.real(&folder) == self.real(parent(parent(path))))
    }
}

impl Bundle {
    /// The schemas of its kinds that have no CRD at hand.
    pub fn schema_names(&self) -> BTreeSet<SchemaName> {
        let kinds = self
            .checker
            .kinds_without_crd(&[&self.files[..], &self.patches].concat());
        kinds.iter().filter_map(CustomKind::schema_name).collect()
    }
}
