//! From paths to texts.

use std::io;

use kubefit::File;
use kubefit_model::parallel;
use kubefit_yaml::MAX_FILE_BYTES;

use super::Saved;
use crate::{Failure, Host};

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

pub fn read_file(host: &dyn Host, path: &str) -> Result<File, Failure> {
    Ok(File::new(path, Saved::read(host, path)?.text()))
}

pub(crate) fn read_manifest(host: &dyn Host, path: &str) -> Result<File, Failure> {
    match host.read_file(path, MAX_FILE_BYTES) {
        Ok(bytes) => Ok(File::new(path, Saved(bytes).text())),
        Err(error) if is_too_large(&error) => Ok(File::too_large(path)),
        Err(error) => Err(Failure::of_file("read", path, &error)),
    }
}

/// Reads the files side by side, where there are threads.
pub(crate) fn read_manifests(host: &dyn Host, paths: &[String]) -> Result<Vec<File>, Failure> {
    let files = parallel::map(paths, |_, path| read_manifest(host, path));
    files.into_iter().collect()
}

/// Standard input cannot be read again, so its bytes come too, unless there were too many.
pub(crate) fn read_piped(host: &dyn Host, name: &str) -> Result<(File, Option<Saved>), Failure> {
    match host.read_input(MAX_FILE_BYTES).map(Saved) {
        Ok(saved) => Ok((File::new(name, saved.text()), Some(saved))),
        Err(error) if is_too_large(&error) => Ok((File::too_large(name), None)),
        Err(error) => Err(Failure::of_io("read", "standard input", &error)),
    }
}

fn is_too_large(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::FileTooLarge
}
