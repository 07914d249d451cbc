//! All that the command needs from the world outside.

use std::borrow::Cow;
use std::io;

use kubefit::File;

use crate::Failure;

/// Each has the number of its file descriptor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Input = 0,
    Output = 1,
    Error = 2,
}

/// Something in a folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    /// False for a symbolic link, wherever it leads.
    pub is_folder: bool,
}

pub trait Host {
    /// In any order. A file gives [`io::ErrorKind::NotADirectory`].
    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>>;
    fn read_file(&self, path: &str) -> io::Result<Vec<u8>>;
    fn read_input(&self) -> io::Result<Vec<u8>>;
    /// As kubectl reads text: UTF-8 unless a byte order mark says UTF-16, less the mark, with invalid bytes replaced.
    fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str>;
    fn read_text(&self, path: &str) -> io::Result<File> {
        Ok(File::new(path, self.decode(&self.read_file(path)?)))
    }
    /// A host with threads reads them side by side.
    fn read_texts(&self, paths: &[String]) -> Vec<io::Result<File>> {
        paths.iter().map(|path| self.read_text(path)).collect()
    }
    fn working_folder(&self) -> io::Result<String>;

    /// Where a file really is, links followed. A read-only one gives [`io::ErrorKind::PermissionDenied`].
    fn writable_path(&self, path: &str) -> io::Result<String>;
    /// Makes a file that does not exist yet, with the mode of `model` and, where that is allowed, its owner.
    /// It returns once the bytes are on the disk.
    fn create_file(&self, path: &str, bytes: &[u8], model: Option<&str>) -> io::Result<()>;
    /// Makes those above it too.
    fn create_folder(&self, path: &str) -> io::Result<()>;
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    fn remove_file(&self, path: &str) -> io::Result<()>;

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;
    fn is_terminal(&self, stream: Stream) -> bool;
    /// An environment variable.
    fn variable(&self, name: &str) -> Option<String>;
}

pub(crate) fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

impl Failure {
    /// Words the common causes itself, so that every host on every system gives the same message.
    pub(crate) fn of_io(action: &str, subject: &str, error: &io::Error) -> Self {
        let cause = match error.kind() {
            _ if is_absent(error) => "no such file or folder",
            io::ErrorKind::PermissionDenied => "permission denied",
            io::ErrorKind::IsADirectory => "it is a folder",
            io::ErrorKind::AlreadyExists => "a file of that name is in the way",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "the disk is full",
            io::ErrorKind::FileTooLarge => "it would be larger than the system allows",
            io::ErrorKind::ReadOnlyFilesystem => "the disk is read-only",
            _ => &error.to_string(),
        };
        Self(format!("cannot {action} {subject}: {cause}"))
    }

    pub(crate) fn of_file(action: &str, path: &str, error: &io::Error) -> Self {
        Self::of_io(action, &format!("`{path}`"), error)
    }
}
