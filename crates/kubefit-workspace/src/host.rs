//! All that kubefit needs from the world outside.

use std::io;

use serde::Deserialize;

use crate::Access;

/// Each has the number of its file descriptor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Input = 0,
    Output = 1,
    Error = 2,
}

/// Something in a folder.
#[derive(Deserialize)]
pub struct Entry {
    pub name: String,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    File,
    Folder,
    /// A symbolic link, wherever it leads.
    Link,
    /// A pipe, a socket or a device.
    Special,
}

/// A host only carries out what it is asked, so that kubefit behaves alike on each. It is shared between threads.
pub trait Host: Sync {
    fn working_folder(&self) -> io::Result<String>;
    /// What a path leads to, with links followed.
    fn kind_of(&self, path: &str) -> io::Result<EntryKind>;
    /// In any order.
    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>>;
    /// More bytes than `limit` give [`io::ErrorKind::FileTooLarge`], unread where the size is known beforehand.
    fn read_file(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;
    /// Reads standard input as [`Host::read_file`] reads a file.
    fn read_input(&self, limit: usize) -> io::Result<Vec<u8>>;
    /// The absolute path of what a path leads to, with links followed.
    fn real_path(&self, path: &str) -> io::Result<String>;

    /// Whether a file's mode lets anyone write to it. Fails if this user may not.
    fn is_writable(&self, path: &str) -> io::Result<bool>;
    /// Makes a file that does not exist yet, and returns once the bytes are on the disk.
    fn create_file(&self, path: &str, bytes: &[u8], access: Access) -> io::Result<()>;
    /// Makes a file that does not exist yet, and tells whether it can be renamed over `model` with nothing lost: it
    /// has the same mode, owner, group and extended attributes, and `model` has no other hard link. Otherwise the new
    /// file is private.
    fn create_successor(&self, path: &str, bytes: &[u8], _model: &str) -> io::Result<bool> {
        self.create_file(path, bytes, Access::Private)?;
        Ok(false)
    }
    /// Writes over a file's bytes, cuts off what is left of them, and returns once that is on the disk.
    fn overwrite(&self, path: &str, bytes: &[u8]) -> io::Result<()>;
    /// Makes those above it too.
    fn create_folder(&self, path: &str) -> io::Result<()>;
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    fn remove_file(&self, path: &str) -> io::Result<()>;

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;
    fn is_terminal(&self, stream: Stream) -> bool;
    /// An environment variable.
    fn variable(&self, name: &str) -> Option<String>;
}

/// Whether an error means that nothing has that path.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}
