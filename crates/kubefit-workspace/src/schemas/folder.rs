//! A folder in the layout of the public catalogues.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use kubefit::{File, MAX_SCHEMA_BYTES, SchemaName};
use kubefit_model::parallel;

use crate::exploring::repository_of;
use crate::paths::{absolute, is_within, joined};
use crate::{EntryKind, Failure, Host, Saved, is_absent};

/// For so many missing kinds the near misses are looked up. Each is compared with a whole group.
const MOST_SLIPS: usize = 100;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SchemaFolder {
    path: String,
    /// The repository whose config file names it, out of which no link is followed.
    repository: Option<String>,
}

impl SchemaFolder {
    /// `config` is the absolute path of the config file that names it, unless the user does.
    pub fn open(host: &dyn Host, path: &str, config: Option<&str>) -> Result<Self, Failure> {
        match host.kind_of(path) {
            Ok(EntryKind::Folder) => {}
            Ok(_) => {
                return Err(Failure(format!(
                    "`{path}` is no folder: give the one that holds GROUP/KIND_VERSION.json"
                )));
            }
            Err(error) => {
                return Err(Failure::of_io(
                    "read",
                    &format!("the schemas in `{path}`"),
                    &error,
                ));
            }
        }
        let repository = config.and_then(|config| real(host, repository_of(host, config)?));
        let folder = Self {
            path: path.to_owned(),
            repository,
        };
        folder.stay_inside(host, path)?;
        Ok(folder)
    }

    /// Reads these schemas and no others, each from the first folder that has it. For one that none has, it reads
    /// those that it may be a slip for.
    pub fn read(
        host: &dyn Host,
        folders: &[Self],
        names: &BTreeSet<SchemaName>,
    ) -> Result<Vec<File>, Failure> {
        let read_all = |names: &[&SchemaName]| -> Result<Vec<_>, Failure> {
            let first = |name| {
                folders
                    .iter()
                    .find_map(|it| it.read_one(host, name).transpose())
            };
            (parallel::map(names, |_, name| first(name).transpose()).into_iter()).collect()
        };
        let names = Vec::from_iter(names);
        let mut files = read_all(&names)?;
        let missing = names.iter().zip(&files).filter(|(_, file)| file.is_none());
        let missing: Vec<_> = missing.map(|(name, _)| *name).collect();
        let near: BTreeSet<_> = folders
            .iter()
            .flat_map(|it| it.near(host, &missing))
            .collect();
        let unread = near
            .iter()
            .filter(|name| names.binary_search(name).is_err());
        files.extend(read_all(&Vec::from_iter(unread))?);
        Ok(files.into_iter().flatten().collect())
    }

    fn read_one(&self, host: &dyn Host, name: &SchemaName) -> Result<Option<File>, Failure> {
        let path = joined(&self.path, &name.to_string());
        match host.kind_of(&path) {
            Err(error) if is_absent(&error) => return Ok(None),
            // Reading a pipe or a device might never end.
            Ok(EntryKind::Special) => return Err(Failure(format!("`{path}` is no file"))),
            _ => self.stay_inside(host, &path)?,
        }
        match host.read_file(&path, MAX_SCHEMA_BYTES) {
            Ok(bytes) => Ok(Some(File::new(&path, Saved(bytes).text()))),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                Ok(Some(File::too_large(path)))
            }
            Err(error) => Err(Failure::of_file("read", &path, &error)),
        }
    }

    /// It lists only the groups that come into question. A folder that cannot be listed costs only a suggestion.
    fn near(&self, host: &dyn Host, missing: &[&SchemaName]) -> Vec<SchemaName> {
        if missing.is_empty() {
            return Vec::new();
        }
        let mut by_group = BTreeMap::<_, Vec<_>>::new();
        for name in missing.iter().take(MOST_SLIPS) {
            by_group.entry(name.group()).or_default().push(*name);
        }
        let mut near = Vec::new();
        for group in host.read_folder(&self.path).unwrap_or_default() {
            let askers = by_group
                .values()
                .filter(|names| names[0].is_near_group(&group.name));
            let askers: Vec<_> = askers.flatten().collect();
            if askers.is_empty() {
                continue;
            }
            let folder = joined(&self.path, &group.name);
            let entries = host.read_folder(&folder).unwrap_or_default().into_iter();
            let names =
                entries.filter_map(|entry| SchemaName::parse(&joined(&folder, &entry.name)));
            near.extend(names.filter(|name| askers.iter().any(|asker| name.is_near(asker))));
        }
        near
    }

    fn stay_inside(&self, host: &dyn Host, path: &str) -> Result<(), Failure> {
        let Some(repository) = &self.repository else {
            return Ok(());
        };
        let is_inside = real(host, path).is_some_and(|real| {
            is_within(repository, &real) && !is_within(&joined(repository, ".git"), &real)
        });
        is_inside.then_some(()).ok_or_else(|| {
            Failure(format!(
                "`{path}` leads out of the repository, so a config file cannot name it: give its folder with `--schemas`"
            ))
        })
    }
}

/// Absolute, with links followed. None if it does not exist.
pub(super) fn real(host: &dyn Host, path: &str) -> Option<String> {
    let path = host.real_path(if path.is_empty() { "/" } else { path });
    Some(absolute(&path.ok()?, "."))
}
