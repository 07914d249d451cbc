//! Finds the kustomizations that a fix must not break: those in, above and beside the files that it edits.

use std::collections::BTreeSet;

use kubefit::{File, FixContext, KUSTOMIZATION_NAMES, Kustomizations};

use crate::files::read_file;
use crate::paths::{absolute, upward, within};
use crate::{EntryKind, Host};

/// Outside a repository nothing tells where a project ends. It is taken to start this far above its outermost
/// kustomization, as in `apps/web/base` and `apps/overlays/prod`.
const LEVELS_ABOVE: usize = 2;

/// How far down from there the search goes, which keeps it short in a home folder.
const LEVELS_BELOW: usize = 4;

const UNSEARCHED_FOLDERS: [&str; 2] = [".git", "node_modules"];

/// The kustomizations around some files, and the other files that those name. What cannot be read is left out.
pub fn fix_context(host: &dyn Host, files: &[File]) -> FixContext {
    let working_folder = host.working_folder().unwrap_or_default();
    let mut search = Search {
        host,
        working_folder: real_path(host, &working_folder).unwrap_or_default(),
        context: FixContext::default(),
        known: BTreeSet::new(),
    };
    for file in files {
        // Standard input has no path.
        if let Some(path) = real_path(host, &file.name) {
            search
                .context
                .real_paths
                .insert(file.name.clone(), path.clone());
            search.known.insert(path);
        }
    }
    for (root, depth) in search.roots() {
        search.add_kustomizations_below(&root, depth);
    }
    search.add_named_files(files);
    search.context
}

struct Search<'a> {
    host: &'a dyn Host,
    working_folder: String,
    context: FixContext,
    /// The real paths of the files to fix, and of those in the context.
    known: BTreeSet<String>,
}

impl Search<'_> {
    /// The folders to search, each with how many levels of folders below it.
    fn roots(&self) -> BTreeSet<(String, usize)> {
        let folders: BTreeSet<_> = self
            .known
            .iter()
            .flat_map(|path| upward(path).skip(1))
            .collect();
        let holding = |names: &[&str]| -> BTreeSet<&str> {
            let holds = |folder: &&str| {
                names
                    .iter()
                    .any(|name| self.host.kind_of(&format!("{folder}/{name}")).is_ok())
            };
            folders.iter().copied().filter(holds).collect()
        };
        let (repositories, kustomized) = (holding(&[".git"]), holding(&KUSTOMIZATION_NAMES));
        let mut roots = BTreeSet::new();
        for path in &self.known {
            let above = || upward(path).skip(1);
            // The outermost, since a submodule's overlays are in the repository around it.
            if let Some(repository) = above().filter(|it| repositories.contains(it)).last() {
                roots.insert((repository.to_owned(), usize::MAX));
            } else if let Some(outermost) = above().filter(|it| kustomized.contains(it)).last() {
                // The root of the file system holds too much else.
                let near = upward(outermost)
                    .take(1 + LEVELS_ABOVE)
                    .filter(|it| it.contains('/'));
                roots.extend(near.map(|folder| (folder.to_owned(), LEVELS_BELOW)));
                roots.extend(
                    above()
                        .filter(|it| kustomized.contains(it))
                        .map(|it| (it.to_owned(), 0)),
                );
            } else {
                // A kustomization beside a plain folder can still name its files one by one.
                roots.extend(above().take(2).map(|folder| (folder.to_owned(), 2)));
            }
        }
        roots
    }

    fn add_kustomizations_below(&mut self, root: &str, depth: usize) {
        let mut pending = vec![(root.to_owned(), depth)];
        while let Some((folder, depth)) = pending.pop() {
            let mut entries = self
                .host
                .read_folder(&format!("{folder}/"))
                .unwrap_or_default();
            entries.sort_by(|a, b| a.name.cmp(&b.name));
            for entry in entries {
                let (name, path) = (entry.name.as_str(), format!("{folder}/{}", entry.name));
                if entry.kind != EntryKind::Folder && KUSTOMIZATION_NAMES.contains(&name) {
                    self.add_file(&path);
                } else if entry.kind == EntryKind::Folder
                    && depth > 0
                    && !UNSEARCHED_FOLDERS.contains(&name)
                {
                    pending.push((path, depth - 1));
                }
            }
        }
    }

    /// A file that is added may name more, so this goes on until nothing new is asked for.
    fn add_named_files(&mut self, input: &[File]) {
        let mut tried = BTreeSet::new();
        loop {
            let files = [input, &self.context.files].concat();
            let kustomizations = Kustomizations::new(&files, &self.context.real_paths);
            let untried = kustomizations
                .missing()
                .filter(|path| tried.insert(path.to_string()));
            let untried: Vec<_> = untried.collect();
            if untried.is_empty() {
                return;
            }
            for path in untried {
                let Some(real) = real_path(self.host, path) else {
                    continue;
                };
                self.add_file(&real);
                for name in KUSTOMIZATION_NAMES {
                    self.add_file(&format!("{real}/{name}"));
                }
                self.context.real_paths.insert(path.to_owned(), real);
            }
        }
    }

    fn add_file(&mut self, path: &str) {
        let is_file = self
            .host
            .kind_of(path)
            .is_ok_and(|kind| kind == EntryKind::File);
        if !is_file || !self.known.insert(path.to_owned()) {
            return;
        }
        if let Ok(file) = read_file(self.host, path) {
            let name = within(&self.working_folder, path).unwrap_or(path);
            self.context
                .real_paths
                .insert(name.to_owned(), path.to_owned());
            self.context.files.push(File::new(name, file.text));
        }
    }
}

/// With links followed, and `/` between its parts.
fn real_path(host: &dyn Host, path: &str) -> Option<String> {
    let real = host.real_path(path).ok()?;
    Some(absolute(&real, "."))
}
