//! What is installed: the files that say so, and the cluster itself. Each is read once.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use kubefit::{Checker, File, Options, Readings};

use super::{Draft, Overrides, Workspace};
use crate::cluster::Cluster;
use crate::files::{STANDARD_INPUT, find, read_manifests, read_piped};
use crate::{ConfigError, Failure, Host};

/// A workspace shares it with that of an earlier commit, whose manifests went to the same cluster.
pub(super) struct Installed<'a> {
    host: &'a dyn Host,
    pub cluster: Option<Cluster<'a>>,
    pub readings: Readings,
    by_path: Mutex<HashMap<String, Result<Arc<Given>, String>>>,
}

/// The manifests at one path.
pub(super) struct Given {
    pub path: String,
    pub files: Vec<File>,
    pub warnings: Vec<String>,
}

impl<'a> Installed<'a> {
    pub fn new(host: &'a dyn Host, overrides: &Overrides) -> Result<Self, Failure> {
        let connection = overrides.cluster.as_ref();
        Ok(Self {
            host,
            cluster: connection.map(|it| Cluster::read(host, it)).transpose()?,
            readings: Readings::default(),
            by_path: Mutex::default(),
        })
    }
}

impl Workspace<'_> {
    /// What a draft's settings have as installed.
    pub(super) fn given_to(&self, draft: &Draft) -> Result<Vec<Arc<Given>>, Failure> {
        let read = |path: &str| {
            let mut known = self.installed.by_path.lock().expect("no reader panics");
            let read = || self.read_all(path).map(Arc::new).map_err(|it| it.0);
            let given = known.entry(path.to_owned()).or_insert_with(read);
            given.clone().map_err(Failure)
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
    pub(super) fn read_all(&self, path: &str) -> Result<Given, Failure> {
        let host = self.installed.host;
        let (files, warnings) = if path == STANDARD_INPUT {
            let (file, _) = read_piped(host, self.standard_input_name())?;
            (vec![file], Vec::new())
        } else {
            let found = find(host, path)?;
            (read_manifests(host, &found.paths())?, found.warnings)
        };
        Ok(Given {
            path: path.to_owned(),
            files,
            warnings,
        })
    }

    /// The cluster comes last, and so wins.
    pub(super) fn installed_files(&self, given: &[Arc<Given>]) -> Vec<File> {
        let cluster = self.installed.cluster.iter().map(|cluster| &cluster.file);
        let files = given.iter().flat_map(|given| &given.files);
        files.chain(cluster).cloned().collect()
    }

    /// One that knows what a snapshot says, for a draft that is still to be rendered.
    pub(super) fn checker_of_cluster(
        &self,
        draft: &Draft,
        options: Options,
    ) -> Result<Checker, Failure> {
        // An earlier commit may name a path that is gone. One that is needed today is reported on assembly.
        let installed = self.installed_files(&self.given_to(draft).unwrap_or_default());
        let options = Options {
            installed,
            ..options
        };
        Ok(Checker::sharing(options, &self.installed.readings)?)
    }

    /// Flux and Argo CD do not use the user's kubeconfig.
    pub(super) fn context_namespace(&self, draft: &Draft) -> Option<String> {
        let cluster = self.installed.cluster.as_ref()?;
        cluster
            .namespace
            .clone()
            .filter(|_| draft.declared.is_none())
    }
}
