//! A host whose files are in memory, and on which no program is installed.

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use kubefit_workspace::paths::{absolute, within};
use kubefit_workspace::{Access, Entry, EntryKind, Exit, Host, Invocation, Stream};

#[derive(Default)]
pub struct Disk {
    /// By absolute path.
    pub files: Mutex<BTreeMap<String, String>>,
    /// The programs that it was asked to run.
    pub runs: Mutex<Vec<&'static str>>,
    /// The paths that were read.
    pub reads: Mutex<Vec<String>>,
}

fn unsupported<T>() -> io::Result<T> {
    Err(io::ErrorKind::Unsupported.into())
}

impl Host for Disk {
    fn working_folder(&self) -> io::Result<String> {
        Ok("/elsewhere".to_owned())
    }

    fn kind_of(&self, path: &str) -> io::Result<EntryKind> {
        if self.files.lock().unwrap().contains_key(path) {
            return Ok(EntryKind::File);
        }
        self.read_folder(path).map(|_| EntryKind::Folder)
    }

    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let (files, mut entries) = (self.files.lock().unwrap(), BTreeMap::new());
        for way in files
            .keys()
            .filter_map(|file| within(&absolute(path, "."), file))
        {
            match way.split_once('/') {
                Some((name, _)) => entries.insert(name.to_owned(), EntryKind::Folder),
                None => entries.insert(way.to_owned(), EntryKind::File),
            };
        }
        if entries.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(entries
            .into_iter()
            .map(|(name, kind)| Entry { name, kind })
            .collect())
    }

    fn read_file(&self, path: &str, _: usize) -> io::Result<Vec<u8>> {
        self.reads.lock().unwrap().push(path.to_owned());
        let text = self.files.lock().unwrap().get(path).cloned();
        text.map(String::into_bytes)
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn read_input(&self, _: usize) -> io::Result<Vec<u8>> {
        unsupported()
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        self.kind_of(path).map(|_| path.to_owned())
    }

    fn is_writable(&self, _: &str) -> io::Result<bool> {
        unsupported()
    }

    fn create_file(&self, _: &str, _: &[u8], _: Access) -> io::Result<()> {
        unsupported()
    }

    fn overwrite(&self, _: &str, _: &[u8]) -> io::Result<()> {
        unsupported()
    }

    fn create_folder(&self, _: &str) -> io::Result<()> {
        unsupported()
    }

    fn rename(&self, _: &str, _: &str) -> io::Result<()> {
        unsupported()
    }

    fn remove_file(&self, _: &str) -> io::Result<()> {
        unsupported()
    }

    fn create_temporary_folder(&self) -> io::Result<String> {
        Ok("/temporary".to_owned())
    }

    fn write_temporary_file(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn remove_temporary_folder(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn run(&self, invocations: &[Invocation], _: &dyn Fn()) -> Vec<io::Result<Exit>> {
        self.runs
            .lock()
            .unwrap()
            .extend(invocations.iter().map(|it| it.program));
        invocations
            .iter()
            .map(|_| Err(io::ErrorKind::NotFound.into()))
            .collect()
    }

    fn write(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        unsupported()
    }

    fn is_terminal(&self, _: Stream) -> bool {
        false
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }
}
