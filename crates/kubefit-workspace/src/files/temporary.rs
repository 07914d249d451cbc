//! A private folder that lasts as long as its value.

use std::io;

use crate::Host;
use crate::paths::absolute;

pub(crate) struct TemporaryFolder<'a> {
    host: &'a dyn Host,
    /// Absolute and with links followed, as programs will print it.
    pub path: String,
}

impl<'a> TemporaryFolder<'a> {
    pub fn new(host: &'a dyn Host) -> io::Result<Self> {
        let path = host.create_temporary_folder()?;
        let path = absolute(&host.real_path(&path).unwrap_or(path), ".");
        Ok(Self { host, path })
    }
}

impl Drop for TemporaryFolder<'_> {
    fn drop(&mut self) {
        // The system clears what is left, and nobody else can read it meanwhile.
        self.host.remove_temporary_folder(&self.path).ok();
    }
}
