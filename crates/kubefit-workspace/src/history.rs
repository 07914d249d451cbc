//! A commit's files in place of the work tree's.
//!
//! Only git's plumbing is run, which reads objects and starts no hook or filter. Nothing is checked out.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use foldhash::HashMap;
use kubefit::KUSTOMIZATION_NAMES;
use kubefit_yaml::MAX_FILE_BYTES;

use crate::files::{TemporaryFolder, has_manifest_extension};
use crate::paths::{absolute, is_within, parent, upward};
use crate::rendering::CHART_FILE;
use crate::{Entry, EntryKind, Exit, Failure, Host, Invocation, Stream};

const GIT_SECONDS: u32 = 300;
const GIT_OUTPUT_LIMIT: usize = 1 << 30;
const MOST_LINKS: usize = 40;

/// A [`Host`] that can only be read. What lies outside the repository, or in a submodule, is as it is today.
pub(crate) struct Commit<'a> {
    host: &'a dyn Host,
    root: String,
    working_folder: String,
    /// By absolute path.
    items: BTreeMap<String, Item>,
    submodules: Vec<String>,
    /// By their ids, those that are likely to be read.
    blobs: HashMap<String, Vec<u8>>,
}

struct Item {
    kind: EntryKind,
    id: String,
    size: usize,
}

impl<'a> Commit<'a> {
    pub fn read(
        host: &'a dyn Host,
        root: &str,
        revision: &str,
        working_folder: &str,
    ) -> Result<Self, Failure> {
        let mut commit = Self {
            host,
            root: root.to_owned(),
            working_folder: working_folder.to_owned(),
            items: BTreeMap::new(),
            submodules: Vec::new(),
            blobs: HashMap::default(),
        };
        let failure = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => {
                Failure::new("`--since` needs git, which is not on the PATH")
            }
            _ => Failure(format!(
                "git cannot read `{revision}` ({error}): in CI, fetch that commit first"
            )),
        };
        let listing = commit.git(
            &[
                "ls-tree",
                "-r",
                "-t",
                "-l",
                "-z",
                "--full-tree",
                "--end-of-options",
                revision,
            ],
            String::new(),
        );
        for line in String::from_utf8_lossy(&listing.map_err(failure)?).split_terminator('\0') {
            commit.add_item(line);
        }
        let folder = Item {
            kind: EntryKind::Folder,
            id: String::new(),
            size: 0,
        };
        commit.items.insert(root.to_owned(), folder);
        commit.blobs = commit.fetch(&commit.likely_ids()).map_err(failure)?;
        Ok(commit)
    }

    /// Whether reading an absolute path would find a manifest.
    pub fn has_files_at(&self, path: &str) -> bool {
        let is_manifest = |(inner, item): (&String, &Item)| {
            item.kind != EntryKind::Folder && (inner == path || has_manifest_extension(inner))
        };
        self.items
            .iter()
            .filter(|(inner, _)| is_within(path, inner))
            .any(is_manifest)
    }

    /// From `MODE TYPE ID SIZE<tab>PATH`.
    fn add_item(&mut self, line: &str) {
        let (details, path) = line.split_once('\t').unwrap_or_default();
        let [mode, _, id, size] = details.split_whitespace().collect::<Vec<_>>()[..] else {
            return;
        };
        let path = format!("{}/{path}", self.root);
        let kind = match mode {
            "040000" | "160000" => EntryKind::Folder,
            "120000" => EntryKind::Link,
            _ => EntryKind::File,
        };
        self.submodules
            .extend((mode == "160000").then(|| path.clone()));
        self.items.insert(
            path,
            Item {
                kind,
                id: id.to_owned(),
                size: size.parse().unwrap_or(0),
            },
        );
    }

    /// Asking git for each file apart would be slow, and asking for all of a large repository wasteful.
    fn likely_ids(&self) -> BTreeSet<&str> {
        let starts_bundle = |path: &&String| {
            KUSTOMIZATION_NAMES
                .iter()
                .chain([&CHART_FILE])
                .any(|name| path.ends_with(&format!("/{name}")))
        };
        let folders: BTreeSet<_> = self
            .items
            .keys()
            .filter(starts_bundle)
            .map(|path| parent(path))
            .collect();
        let is_likely = |path: &str, item: &Item| match item.kind {
            EntryKind::File => {
                item.size <= MAX_FILE_BYTES
                    && (has_manifest_extension(path)
                        || path.ends_with("ignore")
                        || upward(path).any(|folder| folders.contains(folder)))
            }
            kind => kind == EntryKind::Link,
        };
        let likely = self
            .items
            .iter()
            .filter(|(path, item)| is_likely(path, item));
        likely.map(|(_, item)| item.id.as_str()).collect()
    }

    fn fetch(&self, ids: &BTreeSet<&str>) -> io::Result<HashMap<String, Vec<u8>>> {
        let output = self.git(
            &["cat-file", "--batch"],
            ids.iter().map(|id| format!("{id}\n")).collect(),
        )?;
        let (mut blobs, mut rest) = (HashMap::default(), output.as_slice());
        // Each is `ID blob SIZE`, a line break, the bytes and another line break.
        while let Some(end) = rest.iter().position(|&byte| byte == b'\n') {
            let header = String::from_utf8_lossy(&rest[..end]);
            let size = header
                .rsplit(' ')
                .next()
                .and_then(|size| size.parse::<usize>().ok());
            let bytes = size.and_then(|size| rest[end + 1..].get(..size));
            let bytes = bytes.ok_or_else(|| io::Error::other(header.to_string()))?;
            blobs.insert(
                header.split(' ').next().unwrap_or_default().to_owned(),
                bytes.to_vec(),
            );
            rest = rest.get(end + bytes.len() + 2..).unwrap_or_default();
        }
        Ok(blobs)
    }

    fn git(&self, arguments: &[&str], input: String) -> io::Result<Vec<u8>> {
        // Windows looks for a program in its working folder first, so that must not be the repository.
        let folder = TemporaryFolder::new(self.host)?;
        let root = format!("{}/", self.root);
        let words = ["-C", &root, "-c", "core.fsmonitor=false"]
            .into_iter()
            .chain(arguments.iter().copied());
        let invocation = Invocation {
            program: "git",
            arguments: words.map(str::to_owned).collect(),
            folder: folder.path.clone(),
            // A partial clone would otherwise download what it lacks.
            variables: vec![
                ("GIT_NO_LAZY_FETCH", "1".to_owned()),
                ("GIT_ALLOW_PROTOCOL", String::new()),
            ],
            input,
            seconds: GIT_SECONDS,
            output_limit: GIT_OUTPUT_LIMIT,
        };
        let exit = self
            .host
            .run(&[invocation], &|| {})
            .pop()
            .ok_or(io::ErrorKind::Other)??;
        if exit.has_succeeded {
            return Ok(exit.output);
        }
        let complaint = exit.errors.lines().next().unwrap_or_default();
        Err(io::Error::other(
            complaint.trim_start_matches("fatal: ").to_owned(),
        ))
    }

    /// The real path, with its item unless the work tree answers for it.
    fn resolve(&self, path: &str) -> io::Result<(String, Option<&Item>)> {
        let mut path = absolute(&self.working_folder, path);
        for _ in 0..MOST_LINKS {
            let is_todays =
                !is_within(&self.root, &path) || is_within(&format!("{}/.git", self.root), &path);
            if is_todays
                || self
                    .submodules
                    .iter()
                    .any(|folder| is_within(folder, &path))
            {
                return Ok((path, None));
            }
            let as_link = |step| {
                Some((
                    step,
                    self.items
                        .get(step)
                        .filter(|item| item.kind == EntryKind::Link)?,
                ))
            };
            let Some((link, item)) = upward(&path).find_map(as_link) else {
                let item = self.items.get(&path).ok_or(io::ErrorKind::NotFound)?;
                return Ok((path, Some(item)));
            };
            let target =
                String::from_utf8_lossy(self.blobs.get(&item.id).map_or(&[], Vec::as_slice));
            path = absolute(parent(link), &target) + &path[link.len()..];
        }
        Err(io::ErrorKind::NotFound.into())
    }
}

impl Host for Commit<'_> {
    fn working_folder(&self) -> io::Result<String> {
        self.host.working_folder()
    }

    fn kind_of(&self, path: &str) -> io::Result<EntryKind> {
        match self.resolve(path)? {
            (_, Some(item)) => Ok(item.kind),
            (path, None) => self.host.kind_of(&path),
        }
    }

    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let (folder, item) = self.resolve(path)?;
        let start = format!("{folder}/");
        if item.is_none() {
            return self.host.read_folder(&start);
        }
        let inside = self
            .items
            .range(start.clone()..)
            .map_while(|(path, item)| Some((path.strip_prefix(&start)?, item.kind)));
        let git = (folder == self.root).then_some((".git", EntryKind::Folder));
        let entries = inside.filter(|(name, _)| !name.contains('/')).chain(git);
        Ok(entries
            .map(|(name, kind)| Entry {
                name: name.to_owned(),
                kind,
            })
            .collect())
    }

    fn read_file(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        match self.resolve(path)? {
            (path, None) => self.host.read_file(&path, limit),
            (_, Some(item)) if item.kind == EntryKind::Folder => {
                Err(io::ErrorKind::IsADirectory.into())
            }
            (_, Some(item)) if item.size > limit => Err(io::ErrorKind::FileTooLarge.into()),
            (_, Some(item)) => match self.blobs.get(&item.id) {
                Some(bytes) => Ok(bytes.clone()),
                None => Ok(self
                    .fetch(&[item.id.as_str()].into())?
                    .remove(&item.id)
                    .unwrap_or_default()),
            },
        }
    }

    fn read_input(&self, _: usize) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        match self.resolve(path)? {
            (path, Some(_)) => Ok(path),
            (path, None) => self.host.real_path(&path),
        }
    }

    fn create_temporary_folder(&self) -> io::Result<String> {
        self.host.create_temporary_folder()
    }

    fn write_temporary_file(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.host.write_temporary_file(path, bytes)
    }

    fn remove_temporary_folder(&self, path: &str) -> io::Result<()> {
        self.host.remove_temporary_folder(path)
    }

    fn run(&self, invocations: &[Invocation], on_exit: &dyn Fn()) -> Vec<io::Result<Exit>> {
        self.host.run(invocations, on_exit)
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.host.write(stream, bytes)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.host.is_terminal(stream)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.host.variable(name)
    }
}
