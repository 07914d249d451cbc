//! From a path to the files that kubectl would read.

use std::io;

use crate::paths::joined;
use crate::{Config, Entry, EntryKind, Failure, Host};

pub(crate) fn has_yaml_extension(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml")
}

pub(crate) fn has_manifest_extension(name: &str) -> bool {
    has_yaml_extension(name) || name.ends_with(".json")
}

/// Other programs keep their own files in these folders, which are read only when they are named.
pub(crate) fn is_foreign_folder(name: &str) -> bool {
    matches!(name, ".git" | "node_modules")
}

/// Steers a [`walk`]. Its `Scope` is whatever holds for a folder and all that is in it.
pub(crate) trait Visitor {
    type Scope: Clone;

    /// Whether a file or folder is left out.
    fn skips(&self, _path: &str, _scope: &Self::Scope) -> bool {
        false
    }

    /// The scope of a folder that has a config file and lies in `outer`.
    fn enter(&mut self, _folder: &str, outer: Self::Scope) -> Result<Self::Scope, Failure> {
        Ok(outer)
    }
}

/// Takes every file.
impl Visitor for () {
    type Scope = ();
}

/// What a path holds.
pub(crate) struct Found<Scope> {
    /// Each path with the scope that it lies in.
    pub files: Vec<(String, Scope)>,
    /// One on each thing that has a manifest's name and is no file.
    pub warnings: Vec<String>,
}

impl Found<()> {
    pub fn paths(&self) -> Vec<String> {
        self.files.iter().map(|(path, ())| path.clone()).collect()
    }
}

/// Every manifest at a path, whatever the config files say.
pub(crate) fn find(host: &dyn Host, root: &str) -> Result<Found<()>, Failure> {
    walk(host, root, (), &mut ())
}

/// What `kubectl apply -R -f` reads: a file of any name, or a folder's manifests, hidden ones too. It takes a folder's
/// entries in the order of their bytes, and enters each subfolder in its turn but follows no link to one.
pub(crate) fn walk<V: Visitor>(
    host: &dyn Host,
    root: &str,
    scope: V::Scope,
    visitor: &mut V,
) -> Result<Found<V::Scope>, Failure> {
    let mut found = Found {
        files: Vec::new(),
        warnings: Vec::new(),
    };
    if visitor.skips(root, &scope) {
        return Ok(found);
    }
    // Whatever else is named is read, even a pipe such as the shell's `<(...)`.
    if host
        .kind_of(root)
        .map_err(|error| unreadable(root, &error))?
        != EntryKind::Folder
    {
        found.files.push((root.to_owned(), scope));
        return Ok(found);
    }

    let mut has_skipped = false;
    let mut pending = vec![(root.to_owned(), EntryKind::Folder, scope)];
    while let Some((path, kind, mut scope)) = pending.pop() {
        if visitor.skips(&path, &scope) {
            has_skipped = true;
        } else if kind == EntryKind::Folder {
            let mut entries = host
                .read_folder(&path)
                .map_err(|error| unreadable(&path, &error))?;
            if entries.iter().any(|entry| entry.name == Config::FILE_NAME) {
                scope = visitor.enter(&path, scope)?;
            }
            entries.retain(is_wanted);
            entries.sort_unstable_by(|left, right| left.name.cmp(&right.name));
            let last_first = entries.into_iter().rev();
            pending.extend(
                last_first.map(|entry| (joined(&path, &entry.name), entry.kind, scope.clone())),
            );
        } else if let Some(what) = other_than_file(host, &path, kind) {
            found
                .warnings
                .push(format!("`{path}` is {what}, so it was not read"));
        } else {
            found.files.push((path, scope));
        }
    }
    if found.files.is_empty() && !has_skipped {
        return Err(Failure(format!(
            "the folder `{root}` holds no .yaml, .yml or .json file"
        )));
    }
    Ok(found)
}

fn is_wanted(Entry { name, kind }: &Entry) -> bool {
    match kind {
        EntryKind::Folder => !is_foreign_folder(name),
        _ => has_manifest_extension(name) && name != Config::FILE_NAME,
    }
}

/// What an entry is, if reading it would fail or never end.
fn other_than_file(host: &dyn Host, path: &str, kind: EntryKind) -> Option<&'static str> {
    let target = if kind == EntryKind::Link {
        host.kind_of(path)
    } else {
        Ok(kind)
    };
    match target {
        Ok(EntryKind::File | EntryKind::Link) => None,
        Ok(EntryKind::Folder) => Some("a link to a folder"),
        Ok(EntryKind::Special) => Some("a pipe, socket or device"),
        // There may well be a manifest behind it, and reading it says why it is out of reach.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => None,
        Err(_) => Some("a link that leads nowhere"),
    }
}

fn unreadable(path: &str, error: &io::Error) -> Failure {
    if path.starts_with("https://") || path.starts_with("http://") {
        return Failure(format!(
            "cannot read `{path}`: kubefit never uses the network, so download it or pipe it in"
        ));
    }
    Failure::of_file("read", path, error)
}
