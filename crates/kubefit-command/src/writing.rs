//! Replaces files so that a failure loses nothing.

use std::io;

use crate::{Failure, Host};

/// New contents, written beside their files. Dropping it before [`Replacement::commit`] leaves all as it was.
///
/// A fix may move an object from one file to another, so no file is replaced until every one can be.
pub(crate) struct Replacement<'a> {
    host: &'a dyn Host,
    /// The real paths of the files whose drafts exist.
    pending: Vec<String>,
}

impl<'a> Replacement<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            pending: Vec::new(),
        }
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<(), Failure> {
        self.write_draft(path, bytes)
            .map_err(|Failure(cause)| Failure(cause + ", so no file was changed"))
    }

    fn write_draft(&mut self, path: &str, bytes: &[u8]) -> Result<(), Failure> {
        let (real, exists) = match self.host.writable_path(path) {
            Ok(real) => (real, true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => (path.to_owned(), false),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                return Err(Failure(format!("cannot write `{path}`: it is read-only")));
            }
            Err(error) => return Err(Failure::of_file("write", path, &error)),
        };
        let draft = draft_of(&real);
        match self
            .host
            .create_file(&draft, bytes, exists.then_some(&real))
        {
            Ok(()) => self.pending.push(real),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                self.host.remove_file(&draft).ok();
                return Err(Failure::of_file("write", path, &error));
            }
            // The same file again, such as through a link.
            Err(_)
                if self.pending.contains(&real)
                    && self.host.read_file(&draft).is_ok_and(|same| same == bytes) => {}
            Err(_) if self.pending.contains(&real) => {
                return Err(Failure(format!(
                    "cannot write `{path}`: it is given twice, and the two would differ"
                )));
            }
            Err(error) => return Err(Failure::of_file("write", &draft, &error)),
        }
        Ok(())
    }

    pub fn commit(mut self) -> Result<(), Failure> {
        // Once some files are replaced, the other drafts may hold the only copy of an object, so they must stay.
        for path in std::mem::take(&mut self.pending) {
            self.host.rename(&draft_of(&path), &path).map_err(|error| {
                let Failure(cause) = Failure::of_file("replace", &path, &error);
                Failure(format!(
                    "{cause}; what is left to write is in the files that end in `{}`",
                    draft_of("")
                ))
            })?;
        }
        Ok(())
    }
}

impl Drop for Replacement<'_> {
    fn drop(&mut self) {
        for path in &self.pending {
            self.host.remove_file(&draft_of(path)).ok();
        }
    }
}

fn draft_of(path: &str) -> String {
    format!("{path}.kubefit-new")
}
