//! What stops a run, as opposed to a finding.

use std::io;

use kubefit::OptionsError;

use crate::is_absent;

/// Why kubefit could not run, and what to do about it.
#[derive(Debug)]
pub struct Failure(pub String);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// Words the common causes itself, so that every host on every system gives the same message.
    pub fn of_io(action: &str, subject: &str, error: &io::Error) -> Self {
        let cause = match error.kind() {
            _ if is_absent(error) => "no such file or folder",
            io::ErrorKind::PermissionDenied => "permission denied",
            io::ErrorKind::IsADirectory => "it is a folder",
            io::ErrorKind::AlreadyExists => "a file of that name is in the way",
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "the disk is full",
            io::ErrorKind::FileTooLarge => "it is too large",
            io::ErrorKind::ReadOnlyFilesystem => "the disk is read-only",
            _ => &error.to_string(),
        };
        Self(format!("cannot {action} {subject}: {cause}"))
    }

    pub fn of_file(action: &str, path: &str, error: &io::Error) -> Self {
        Self::of_io(action, &format!("`{path}`"), error)
    }
}

impl From<OptionsError> for Failure {
    fn from(error: OptionsError) -> Self {
        Self(error.to_string())
    }
}
