//! A workspace folder as the editor shows it: with unsaved text, and with no program unless it is trusted.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use kubefit::File;
use kubefit_workspace::paths::{absolute, is_within, within};
use kubefit_workspace::{Entry, EntryKind, Exit, Host, Invocation, Stream};

/// These end the search in a workspace such as a home folder.
const MOST_ENTRIES: usize = 500_000;
const MOST_BYTES: usize = 512 << 20;

pub(super) struct Overlay<'a> {
    host: &'a dyn Host,
    root: &'a str,
    texts: HashMap<&'a str, &'a str>,
    /// The paths among those that the disk does not have yet.
    new: Vec<&'a str>,
    runs_programs: bool,
    entries: AtomicUsize,
    bytes: AtomicUsize,
    output: AtomicUsize,
}

impl<'a> Overlay<'a> {
    pub fn new(host: &'a dyn Host, root: &'a str, texts: &'a [File], runs_programs: bool) -> Self {
        let paths = texts.iter().map(|file| file.name.as_str());
        Self {
            host,
            root,
            texts: texts
                .iter()
                .map(|file| (file.name.as_str(), &*file.text))
                .collect(),
            new: paths.filter(|path| host.kind_of(path).is_err()).collect(),
            runs_programs,
            entries: AtomicUsize::new(0),
            bytes: AtomicUsize::new(0),
            output: AtomicUsize::new(0),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.entries.load(Relaxed) > MOST_ENTRIES || self.bytes.load(Relaxed) > MOST_BYTES
    }

    /// How much the programs have printed.
    pub fn output_bytes(&self) -> usize {
        self.output.load(Relaxed)
    }

    fn resolve(&self, path: &str) -> io::Result<String> {
        let path = absolute(self.root, path);
        match self.is_exhausted() {
            true => Err(io::ErrorKind::QuotaExceeded.into()),
            // The root of a system or of a drive needs its slash.
            false if !path.contains('/') => Ok(path + "/"),
            false => Ok(path),
        }
    }

    fn leads_to_new(&self, path: &str) -> bool {
        self.new.iter().any(|new| is_within(path, new))
    }
}

impl Host for Overlay<'_> {
    fn working_folder(&self) -> io::Result<String> {
        Ok(self.root.to_owned())
    }

    fn kind_of(&self, path: &str) -> io::Result<EntryKind> {
        match self.resolve(path)?.as_str() {
            path if self.texts.contains_key(path) => Ok(EntryKind::File),
            path if self.leads_to_new(path) => Ok(EntryKind::Folder),
            path => self.host.kind_of(path),
        }
    }

    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let folder = self.resolve(path)?;
        let mut entries = match self.host.read_folder(&folder) {
            Err(_) if self.leads_to_new(&folder) => Vec::new(),
            entries => entries?,
        };
        for way in self.new.iter().filter_map(|new| within(&folder, new)) {
            let (name, kind) = match way.split_once('/') {
                Some((name, _)) => (name.to_owned(), EntryKind::Folder),
                None => (way.to_owned(), EntryKind::File),
            };
            if entries.iter().all(|entry| entry.name != name) {
                entries.push(Entry { name, kind });
            }
        }
        self.entries.fetch_add(entries.len(), Relaxed);
        Ok(entries)
    }

    fn read_file(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let path = self.resolve(path)?;
        let bytes = match self.texts.get(path.as_str()) {
            Some(text) if text.len() > limit => Err(io::ErrorKind::FileTooLarge)?,
            Some(text) => text.as_bytes().to_vec(),
            None => self.host.read_file(&path, limit)?,
        };
        self.bytes.fetch_add(bytes.len(), Relaxed);
        Ok(bytes)
    }

    fn read_input(&self, _: usize) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        match self.resolve(path)? {
            path if self.leads_to_new(&path) => Ok(path),
            path => self.host.real_path(&path),
        }
    }

    // Where no program runs, nobody would read the copies.

    fn create_temporary_folder(&self) -> io::Result<String> {
        match self.runs_programs {
            true => self.host.create_temporary_folder(),
            false => Ok("/none".to_owned()),
        }
    }

    fn write_temporary_file(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        match self.runs_programs {
            true => self.host.write_temporary_file(path, bytes),
            false => Ok(()),
        }
    }

    fn remove_temporary_folder(&self, path: &str) -> io::Result<()> {
        match self.runs_programs {
            true => self.host.remove_temporary_folder(path),
            false => Ok(()),
        }
    }

    fn run(&self, invocations: &[Invocation], on_exit: &dyn Fn()) -> Vec<io::Result<Exit>> {
        if !self.runs_programs {
            let refusal = |_| {
                Err(io::Error::other(
                    "the editor has not marked this workspace as `trusted`",
                ))
            };
            return invocations.iter().map(refusal).collect();
        }
        let exits = self.host.run(invocations, on_exit);
        self.output.fetch_add(
            exits.iter().flatten().map(|exit| exit.output.len()).sum(),
            Relaxed,
        );
        exits
    }

    /// Standard output carries the protocol.
    fn write(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn is_terminal(&self, _: Stream) -> bool {
        false
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.host.variable(name)
    }
}
