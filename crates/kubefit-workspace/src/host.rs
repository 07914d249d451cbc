//! All that kubefit needs from the world outside.

use std::io;

use serde::{Deserialize, Serialize};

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

/// One run of a program. No shell reads the words.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Invocation {
    /// A name to look for on the PATH.
    pub program: &'static str,
    pub arguments: Vec<String>,
    /// Its working folder.
    pub folder: String,
    /// These are added to kubefit's own environment.
    pub variables: Vec<(&'static str, String)>,
    pub input: String,
    /// After so long it is killed, which gives [`io::ErrorKind::TimedOut`].
    pub seconds: u32,
    /// If it prints more than so many bytes it is killed, which gives [`io::ErrorKind::FileTooLarge`].
    pub output_limit: usize,
}

/// What a program left behind.
#[derive(Clone)]
pub struct Exit {
    pub has_succeeded: bool,
    pub output: Vec<u8>,
    pub errors: String,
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

    // A host that leaves these out is read only, as an earlier commit and an editor's view are.

    /// Whether a file's mode lets anyone write to it. Fails if this user may not.
    fn is_writable(&self, _path: &str) -> io::Result<bool> {
        read_only()
    }
    /// Makes a file that does not exist yet, and returns once the bytes are on the disk.
    fn create_file(&self, _path: &str, _bytes: &[u8], _access: Access) -> io::Result<()> {
        read_only()
    }
    /// Makes a file that does not exist yet, and tells whether it can be renamed over `model` with nothing lost: it
    /// has the same mode, owner, group and extended attributes, and `model` has no other hard link. Otherwise the new
    /// file is private.
    fn create_successor(&self, path: &str, bytes: &[u8], _model: &str) -> io::Result<bool> {
        self.create_file(path, bytes, Access::Private)?;
        Ok(false)
    }
    /// Writes over a file's bytes, cuts off what is left of them, and returns once that is on the disk.
    fn overwrite(&self, _path: &str, _bytes: &[u8]) -> io::Result<()> {
        read_only()
    }
    /// Makes those above it too.
    fn create_folder(&self, _path: &str) -> io::Result<()> {
        read_only()
    }
    fn rename(&self, _from: &str, _to: &str) -> io::Result<()> {
        read_only()
    }
    fn remove_file(&self, _path: &str) -> io::Result<()> {
        read_only()
    }

    /// Makes a new folder among the system's temporary files, which only this user can enter.
    fn create_temporary_folder(&self) -> io::Result<String>;
    /// Writes a file in such a folder, with the folders above it, and does not wait for the disk.
    fn write_temporary_file(&self, path: &str, bytes: &[u8]) -> io::Result<()>;
    /// Removes such a folder with all that is in it.
    fn remove_temporary_folder(&self, path: &str) -> io::Result<()>;
    /// Runs programs side by side, and gives their results in the order asked. `on_exit` hears of each that ends. A
    /// program that is not on the PATH gives [`io::ErrorKind::NotFound`].
    fn run(&self, invocations: &[Invocation], on_exit: &dyn Fn()) -> Vec<io::Result<Exit>>;

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;
    fn is_terminal(&self, stream: Stream) -> bool;
    /// An environment variable.
    fn variable(&self, name: &str) -> Option<String>;
}

fn read_only<T>() -> io::Result<T> {
    Err(io::ErrorKind::ReadOnlyFilesystem.into())
}

/// Whether an error means that nothing has that path.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}
