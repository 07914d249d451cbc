//! A config file where it lies: finding it, and reading what it names.

use kubefit::Range;

use super::{Config, ConfigError, NamedBundle};
use crate::paths::{absolute, upward, within};
use crate::{Host, is_absent};

/// A config file, and the folder that it governs. Every path here is absolute.
pub(crate) struct Project {
    pub path: String,
    folder: String,
    pub config: Config,
}

impl Project {
    /// The path of the nearest config file at or above a path.
    pub fn find(host: &dyn Host, path: &str) -> Option<String> {
        upward(path).find_map(|folder| Self::find_in(host, folder))
    }

    /// One that is there but cannot be read counts, so that reading it says why.
    pub fn find_in(host: &dyn Host, folder: &str) -> Option<String> {
        let path = format!("{folder}/{}", Config::FILE_NAME);
        (!host.kind_of(&path).is_err_and(|error| is_absent(&error))).then_some(path)
    }

    pub fn parse(path: &str, text: &str) -> Result<Self, ConfigError> {
        Ok(Self {
            path: path.to_owned(),
            folder: absolute(path, ".."),
            config: Config::parse(text)?,
        })
    }

    /// The paths under `installed`, each with the place where it is written.
    pub fn installed(&self) -> impl Iterator<Item = (String, Range)> {
        self.config
            .installed
            .iter()
            .map(|(path, range)| (absolute(&self.folder, path), *range))
    }

    /// The folders under `schemas`, each with the place where it is written.
    pub fn schemas(&self) -> impl Iterator<Item = (String, Range)> {
        let folders = self.config.schemas.iter();
        folders.map(|(path, range)| (absolute(&self.folder, path), *range))
    }

    pub fn bundles(&self) -> impl Iterator<Item = NamedBundle> {
        self.config.bundles.iter().cloned().map(|mut bundle| {
            let installed = bundle.installed.iter_mut().map(|(path, _)| path);
            for path in bundle
                .values
                .iter_mut()
                .chain(installed)
                .chain([&mut bundle.path])
            {
                *path = absolute(&self.folder, path);
            }
            bundle
        })
    }

    pub fn skips(&self, path: &str) -> bool {
        within(&self.folder, path).is_some_and(|path| self.config.skip_paths.matches(path))
    }
}
