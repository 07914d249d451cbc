//! Replaces files so that a failure loses nothing.

use std::io;

use foldhash::HashMap;
use kubefit::File;

use super::Saved;
use crate::{EntryKind, Failure, Host, is_absent};

/// Who may read a file that kubefit makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Whoever may read the file that it replaces, or else any new file.
    Usual,
    /// Its owner alone: mode 0600, from the moment that it exists.
    Private,
}

/// New contents for some files, which either all get them or none.
///
/// Each is first written to a draft beside its file. [`Replacement::commit`] renames the draft over the file where
/// that loses nothing, and otherwise copies it into the file, which keeps the file's owner, group, extended attributes
/// and hard links. Should that copying be interrupted, the draft still has the whole text.
pub struct Replacement<'a> {
    host: &'a dyn Host,
    changes: Vec<Change>,
    /// The index of the change to each real path.
    by_path: HashMap<String, usize>,
    warnings: Vec<String>,
}

struct Change {
    /// As the user knows it.
    name: String,
    /// With links followed.
    path: String,
    /// None once it is gone, or has to stay.
    draft: Option<String>,
    is_renamed: bool,
    /// None for a new file.
    old: Option<Saved>,
    new: Saved,
}

impl<'a> Replacement<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            changes: Vec::new(),
            by_path: HashMap::default(),
            warnings: Vec::new(),
        }
    }

    /// Changes a file that was read as `old`. It keeps its encoding.
    pub fn edit(&mut self, old: &File, new: &File) -> Result<(), Failure> {
        let name = &old.name;
        if self
            .host
            .kind_of(name)
            .is_ok_and(|kind| kind != EntryKind::File)
        {
            return Err(Failure(format!(
                "`{name}` is no file, so it cannot be changed: give a pipe as `-`"
            )));
        }
        let saved = Saved::read(self.host, name).map_err(with_nothing_changed)?;
        if saved.text() != *old.text {
            return Err(with_nothing_changed(edited_meanwhile(name)));
        }
        let changed = saved.changed_to(new)?;
        self.add(name, Some(saved), changed, Access::Usual)
            .map_err(with_nothing_changed)
    }

    /// Writes a file, whether or not there is one.
    pub fn write(&mut self, path: &str, bytes: &[u8], access: Access) -> Result<(), Failure> {
        let old = match self.host.kind_of(path) {
            Err(error) if is_absent(&error) => None,
            _ => Some(Saved::read(self.host, path).map_err(with_nothing_changed)?),
        };
        self.add(path, old, Saved(bytes.to_vec()), access)
            .map_err(with_nothing_changed)
    }

    fn add(
        &mut self,
        name: &str,
        old: Option<Saved>,
        new: Saved,
        access: Access,
    ) -> Result<(), Failure> {
        let path = match old {
            Some(_) => self.writable_path(name)?,
            None => name.to_owned(),
        };
        // The same file again, such as through a link.
        if let Some(&index) = self.by_path.get(&path) {
            if self.changes[index].new == new {
                return Ok(());
            }
            return Err(Failure(format!(
                "cannot write `{name}`: it is given twice, and the two would differ"
            )));
        }

        let draft = self.name_draft(&path, &new);
        let is_renamed = match (&old, access) {
            (Some(_), Access::Usual) => self.host.create_successor(&draft, &new.0, &path),
            _ => self.host.create_file(&draft, &new.0, access).map(|()| true),
        };
        let is_renamed = is_renamed.map_err(|error| {
            if error.kind() != io::ErrorKind::AlreadyExists {
                self.host.remove_file(&draft).ok();
            }
            Failure::of_file("write", name, &error)
        })?;
        self.by_path.insert(path.clone(), self.changes.len());
        self.changes.push(Change {
            name: name.to_owned(),
            path,
            draft: Some(draft),
            is_renamed,
            old,
            new,
        });
        Ok(())
    }

    fn writable_path(&self, name: &str) -> Result<String, Failure> {
        let unwritable = |error| Failure::of_file("write", name, &error);
        // Root may write to any file, but a mode without `w` still says what its owner wants.
        match self.host.is_writable(name) {
            Ok(true) => self.host.real_path(name).map_err(unwritable),
            Err(error) if error.kind() != io::ErrorKind::PermissionDenied => Err(unwritable(error)),
            _ => Err(Failure(format!("cannot write `{name}`: it is read-only"))),
        }
    }

    /// A free name beside the file. A draft that an interrupted run has left is removed only if this one has all of
    /// its text, since it may otherwise be the only whole copy.
    fn name_draft(&mut self, path: &str, new: &Saved) -> String {
        let mut draft = format!("{path}.kubefit-new");
        for number in 2.. {
            let Ok(kind) = self.host.kind_of(&draft) else {
                break;
            };
            let is_redundant = kind == EntryKind::File
                && self
                    .host
                    .read_file(&draft, new.0.len())
                    .is_ok_and(|left| new.0.starts_with(&left));
            if is_redundant && self.host.remove_file(&draft).is_ok() {
                break;
            }
            self.warnings.push(format!(
                "`{draft}` is left from an interrupted run: delete it, unless it has text that you miss"
            ));
            draft = format!("{path}.kubefit-new-{number}");
        }
        draft
    }

    /// Returns warnings for the user. Dropping the replacement instead leaves all as it was.
    pub fn commit(mut self) -> Result<Vec<String>, Failure> {
        let host = self.host;
        // Writing many drafts takes time, in which any of the files may have been edited.
        if let Some(edited) = self
            .changes
            .iter()
            .find(|change| change.present(host) != change.old)
        {
            return Err(with_nothing_changed(edited_meanwhile(&edited.name)));
        }
        for index in 0..self.changes.len() {
            if let Err(failure) = self.changes[index].make(host) {
                return Err(self.undo(index, failure));
            }
        }
        Ok(std::mem::take(&mut self.warnings))
    }

    /// Takes back the changes before the one that failed.
    fn undo(&mut self, failed: usize, failure: Failure) -> Failure {
        let kept: Vec<_> = self.changes[..failed]
            .iter()
            .filter(|change| !change.undo(self.host))
            .map(|change| format!("`{}`", change.name))
            .collect();
        // A change that could not put the old text back has given up its draft, so that it stays.
        let is_damaged = self.changes[failed].draft.is_none();
        match (kept.is_empty(), is_damaged) {
            (true, false) => with_nothing_changed(failure),
            (true, true) => failure,
            (false, _) => Failure(format!(
                "{}; these stay changed: {}",
                failure.0,
                kept.join(", ")
            )),
        }
    }
}

impl Change {
    /// What the file holds now.
    fn present(&self, host: &dyn Host) -> Option<Saved> {
        Saved::read(host, &self.path).ok()
    }

    fn make(&mut self, host: &dyn Host) -> Result<(), Failure> {
        let Some(draft) = self.draft.clone() else {
            return Ok(());
        };
        let present = self.present(host);
        // A file has the new text already if another of its hard links came first.
        if present != self.old && present.as_ref() != Some(&self.new) {
            return Err(edited_meanwhile(&self.name));
        }
        let unwritable = |error| Failure::of_file("write", &self.name, &error);
        if self.is_renamed {
            host.rename(&draft, &self.path).map_err(unwritable)?;
        } else if let Err(error) = host.overwrite(&self.path, &self.new.0) {
            let failure = unwritable(error);
            if self.present(host) == self.old || self.restore(host).is_ok() {
                return Err(failure);
            }
            self.draft = None;
            return Err(Failure(format!(
                "{}; it may be damaged, and its whole text is in `{draft}`",
                failure.0
            )));
        } else {
            host.remove_file(&draft).ok();
        }
        self.draft = None;
        Ok(())
    }

    /// Tells whether the file is as it was before. One that has been edited since is left alone.
    fn undo(&self, host: &dyn Host) -> bool {
        let present = self.present(host);
        present == self.old || (present.as_ref() == Some(&self.new) && self.restore(host).is_ok())
    }

    fn restore(&self, host: &dyn Host) -> io::Result<()> {
        match &self.old {
            Some(old) => host.overwrite(&self.path, &old.0),
            None => host.remove_file(&self.path),
        }
    }
}

impl Drop for Replacement<'_> {
    fn drop(&mut self) {
        for draft in self.changes.iter().flat_map(|change| &change.draft) {
            self.host.remove_file(draft).ok();
        }
    }
}

fn edited_meanwhile(name: &str) -> Failure {
    Failure(format!("`{name}` was edited while kubefit ran"))
}

fn with_nothing_changed(Failure(cause): Failure) -> Failure {
    Failure(cause + ", so no file was changed")
}
