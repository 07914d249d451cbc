//! All that the command needs from the world outside.

use std::io;

use crate::Failure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

/// Something in a folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub name: String,
    /// False for a symbolic link, wherever it leads.
    pub is_folder: bool,
}

/// Text is read as kubectl reads it: UTF-8 unless a byte order mark says UTF-16, with invalid bytes replaced.
pub trait Host {
    /// In any order. A file gives [`io::ErrorKind::NotADirectory`].
    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>>;
    fn read_file(&self, path: &str) -> io::Result<String>;
    fn read_input(&self) -> io::Result<String>;
    /// Writes UTF-8, and makes the folders that are missing.
    fn write_file(&self, path: &str, text: &str) -> io::Result<()>;
    fn write(&self, stream: Stream, text: &str) -> io::Result<()>;
    fn input_is_terminal(&self) -> bool;
    fn output_is_terminal(&self) -> bool;
    /// An environment variable.
    fn variable(&self, name: &str) -> Option<String>;
}

impl Failure {
    /// Words the common causes itself, so that every host on every system gives the same message.
    pub(crate) fn of_io(action: &str, subject: &str, error: &io::Error) -> Self {
        let cause = match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => "no such file or folder",
            io::ErrorKind::PermissionDenied => "permission denied",
            io::ErrorKind::IsADirectory => "it is a folder",
            _ => &error.to_string(),
        };
        Self(format!("cannot {action} {subject}: {cause}"))
    }
}
