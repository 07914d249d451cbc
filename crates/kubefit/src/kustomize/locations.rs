//! Finds the file that a path in a kustomization stands for.

use std::collections::BTreeMap;

use kubefit_model::paths::absolute;
use kubefit_model::{File, InsertAll};

/// The file names that make a folder a kustomization.
pub const KUSTOMIZATION_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub(super) struct Locations<'a> {
    real_paths: &'a BTreeMap<String, String>,
    /// The absolute path of each file.
    paths: Vec<String>,
    files: BTreeMap<String, usize>,
}

impl<'a> Locations<'a> {
    pub fn new(files: &[File], real_paths: &'a BTreeMap<String, String>) -> Self {
        let path_of = |file: &File| {
            let path = real_paths.get(&file.name).unwrap_or(&file.name);
            let is_on_windows = path.get(1..2) == Some(":") || path.starts_with(r"\\");
            absolute(if is_on_windows { path } else { "" }, path)
        };
        let paths: Vec<_> = files.iter().map(path_of).collect();
        Self {
            real_paths,
            // Of two names for one file, the first counts.
            files: paths
                .iter()
                .cloned()
                .enumerate()
                .rev()
                .map(|(index, path)| (path, index))
                .insert_all(),
            paths,
        }
    }

    pub fn is_kustomization(&self, file: usize) -> bool {
        let name = self.paths[file].rsplit('/').next();
        name.is_some_and(|name| KUSTOMIZATION_NAMES.contains(&name))
    }

    /// The file at a path that is written in another file, or the kustomization of the folder there. The error is the
    /// absolute path.
    pub fn find(&self, from: usize, path: &str) -> Result<usize, String> {
        let path = absolute(&absolute(&self.paths[from], ".."), path);
        let real = self.real_paths.get(&path).unwrap_or(&path);
        let inside = KUSTOMIZATION_NAMES
            .iter()
            .map(|name| format!("{real}/{name}"));
        let mut candidates = std::iter::once(real.clone()).chain(inside);
        let found = candidates.find_map(|candidate| self.files.get(&candidate).copied());
        found.ok_or(path)
    }

    /// The files below any folder whose path ends so. Flux and Argo CD count from a repository's unknown root.
    pub fn below(&self, folder: &str) -> Vec<usize> {
        let part = absolute("", folder) + "/";
        let files = self.files.iter().filter(|(path, _)| path.contains(&part));
        files.map(|(_, &file)| file).collect()
    }
}
