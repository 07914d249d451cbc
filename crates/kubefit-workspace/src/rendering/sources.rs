//! The files that go into one render. A program sees only a copy of these, never the repository.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use kubefit::{Diagnostic, File, RENDER_FAILED};
use kubefit_yaml::MAX_FILE_BYTES;

use super::{Job, Recipe};
use crate::files::Ignores;
use crate::paths::{absolute, is_within, way};
use crate::problems::{problem, unchecked};
use crate::{EntryKind, Host, Location, Saved};

/// Every path here is absolute.
#[derive(Default)]
pub(crate) struct Sources {
    /// The text files, as the user has them.
    pub files: BTreeMap<String, File>,
    /// What the program gets, which may be changed or left out.
    pub(super) staged: BTreeMap<String, Arc<[u8]>>,
    /// The files of whole objects that kustomizations name, and the patches.
    pub resources: Vec<File>,
    pub patches: Vec<File>,
    /// The kustomization or the chart's description.
    pub start: Option<Location>,
    /// Notes on what was left out, and errors that make it pointless to run the program.
    pub problems: Vec<Diagnostic>,
    /// kustomize has to run Helm.
    pub(super) inflates_charts: bool,
    /// Something has to be downloaded, and may be.
    pub(super) downloads: bool,
    /// Among that is a base, whose charts nobody has looked at.
    pub(super) has_remote_base: bool,
    /// A kustomization could not be read, so the program must not see it.
    pub(super) is_unfit: bool,
    /// For each file that the program finds elsewhere, such as a local dependency's, where it really is.
    pub(super) moved: BTreeMap<String, String>,
}

/// A file as it is saved, and as text unless it is binary.
#[derive(Clone)]
pub(super) struct Content {
    bytes: Arc<[u8]>,
    text: Option<Arc<str>>,
}

pub(super) type ContentCache = Mutex<HashMap<String, Option<Content>>>;

/// What a path in a source leads to.
pub(super) enum Lead {
    File,
    /// With its real path.
    Folder(String),
    Nowhere,
    Outside,
}

/// Collects the [`Sources`] of one job.
pub(super) struct Gatherer<'a> {
    pub host: &'a dyn Host,
    pub working_folder: &'a str,
    pub allows_downloads: bool,
    pub cache: &'a ContentCache,
    pub job: &'a Job<'a>,
    pub sources: Sources,
}

impl<'a> Gatherer<'a> {
    pub fn recipe(&self) -> &'a Recipe {
        self.job.recipe
    }

    pub fn absolute(&self, name: &str) -> String {
        absolute(self.working_folder, name)
    }

    /// `owner` is the folder of the kustomization or chart that names the path.
    pub fn follow(&self, path: &str, owner: &str) -> Lead {
        let (Ok(real), Ok(kind)) = (self.host.real_path(path), self.host.kind_of(path)) else {
            return Lead::Nowhere;
        };
        let (real, boundary) = (absolute(&real, "."), &self.recipe().boundary);
        let is_allowed = is_within(&boundary.folder, &real)
            || (!boundary.is_repository && (kind == EntryKind::Folder || is_within(owner, &real)));
        match kind {
            // A checkout's own folder holds the token that it was cloned with.
            _ if !is_allowed || real.split('/').any(|part| part == ".git") => Lead::Outside,
            EntryKind::Folder => Lead::Folder(real),
            EntryKind::File => Lead::File,
            _ => Lead::Nowhere,
        }
    }

    /// Adds a file that [`Gatherer::follow`] has allowed. Returns it if it is text.
    pub fn add(&mut self, path: &str) -> Option<File> {
        self.add_as(path, path)
    }

    /// The same, but the program finds it at another path.
    pub fn add_as(&mut self, path: &str, staged_path: &str) -> Option<File> {
        let name = way(self.working_folder, path);
        let content = match self.job.replaced.iter().find(|file| file.name == name) {
            Some(file) => Content {
                bytes: file.text.as_bytes().into(),
                text: Some(file.text.clone()),
            },
            None => self.read(path)?,
        };
        if staged_path != path {
            self.sources
                .moved
                .insert(staged_path.to_owned(), path.to_owned());
        }
        let staged = self.sources.staged.entry(staged_path.to_owned());
        staged.or_insert(content.bytes);
        let file = File::new(name, content.text?);
        self.sources.files.insert(path.to_owned(), file.clone());
        Some(file)
    }

    /// Gives the program this text in place of a file's own.
    pub fn stage(&mut self, path: &str, text: &str) {
        let bytes = text.as_bytes().into();
        self.sources.staged.insert(path.to_owned(), bytes);
    }

    pub fn leave_out(&mut self, location: Location, message: &str, help: &str) {
        let note = unchecked(location, message, help);
        self.sources.problems.push(note);
    }

    pub fn leave_out_remote(&mut self, location: Location, what: &str) {
        self.leave_out(
            location,
            &format!("{what} has to be downloaded, so its objects were not checked"),
            "pass `--allow-downloads`, if you trust this repository",
        );
    }

    pub fn leave_out_outside(&mut self, location: Location) {
        self.leave_out(
            location,
            "this path leads out of the repository, so it was not read",
            "move the file into the repository, or render the bundle yourself and pipe it in",
        );
    }

    /// A file that git ignores is one that each user makes, such as a `.env`, so its absence is no fault.
    pub fn report_missing(&mut self, location: Location, path: &str) {
        let name = way(self.working_folder, path);
        if Ignores::cover(self.host, &self.recipe().boundary.folder, path) {
            let message = format!("`{name}` is ignored by git and is not here, so it was left out");
            self.leave_out(location, &message, "make the file before checking");
        } else {
            self.fail(
                location,
                format!("`{name}` does not exist, so the bundle cannot be rendered"),
                "correct the path, or remove it",
            );
        }
    }

    pub fn fail(&mut self, location: Location, message: String, help: &str) {
        let error = problem(&RENDER_FAILED, location, message, help);
        self.sources.problems.push(error);
    }

    fn read(&self, path: &str) -> Option<Content> {
        let cache = || self.cache.lock().expect("no holder panics");
        if let Some(known) = cache().get(path) {
            return known.clone();
        }
        let content = self.host.read_file(path, MAX_FILE_BYTES).ok().map(|bytes| {
            let saved = Saved(bytes);
            let text = Some(saved.text()).filter(|text| !text.contains('\0'));
            Content {
                text: text.map(Arc::from),
                bytes: saved.0.into(),
            }
        });
        cache().insert(path.to_owned(), content.clone());
        content
    }
}
