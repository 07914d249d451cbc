//! What is known of the editor's folders and files.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kubefit::{Diagnostic, FixContext, SchemaFiles, objects_in};
use kubefit_model::{FileId, Object};
use kubefit_workspace::paths::{absolute, is_within, upward, within};
use kubefit_workspace::{EntryKind, FileSettings, Host, read_file};
use lsp_types::{Location, Range, TextDocumentItem, Uri};

use crate::document::Document;
use crate::review::{Layout, Membership};
use crate::setup::Schemas;
use crate::uri::{path_of, uri_of};

pub struct Session<'a> {
    pub host: &'a dyn Host,
    pub folders: Vec<Folder>,
    pub documents: Vec<Document>,
    // These hold what was read from the disk, until something there changes.
    pub schemas: RefCell<BTreeMap<Schemas, Arc<SchemaFiles>>>,
    /// With the paths of the files that it was found for.
    pub fix_context: RefCell<Option<(Vec<String>, FixContext)>>,
    objects: RefCell<HashMap<String, Vec<Object>>>,
    /// By the path of the config file.
    settings: HashMap<String, Rc<FileSettings>>,
}

/// A workspace folder.
#[derive(Default)]
pub struct Folder {
    /// With links followed.
    pub root: String,
    /// As the editor spells it.
    pub shown: String,
    pub is_trusted: bool,
    /// Its first job has not ended yet.
    pub is_surveying: bool,
    pub is_too_large: bool,
    pub layout: Layout,
    /// Those of the last review, by path.
    pub findings: BTreeMap<String, Vec<Diagnostic>>,
    /// The texts that stood in for the disk's in that review. None before the first.
    pub reviewed: Option<HashMap<String, Arc<str>>>,
    /// The tick at which the next review is to start.
    pub due: Option<u64>,
    /// Why the last review failed.
    pub failure: Option<String>,
}

impl<'a> Session<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            folders: Vec::new(),
            documents: Vec::new(),
            schemas: RefCell::default(),
            fix_context: RefCell::default(),
            objects: RefCell::default(),
            settings: HashMap::default(),
        }
    }

    /// Follows the links in as much of a path as exists.
    pub fn real(&self, path: &str) -> String {
        let real = |above: &str| {
            Some(absolute(&self.host.real_path(above).ok()?, ".") + &path[above.len()..])
        };
        upward(path)
            .find_map(real)
            .unwrap_or_else(|| path.to_owned())
    }

    /// Returns the new document's index.
    pub fn open(&mut self, item: TextDocumentItem) -> usize {
        self.documents.retain(|document| document.uri != item.uri);
        let on_disk = path_of(&item.uri).map(|path| self.real(&path));
        let root = self.folders.first().map_or("", |folder| &folder.root);
        let path = on_disk
            .clone()
            .unwrap_or_else(|| format!("{root}/{}", item.uri.as_str().replace('/', "_")));
        let (text, settings) = (Arc::<str>::from(item.text), self.settings_of(&path));
        self.documents.push(Document {
            uri: item.uri,
            has_file: on_disk.is_some(),
            version: item.version,
            rendered_text: text.clone(),
            text,
            settings,
            path,
            setup: None,
            verdicts: None,
            findings: Vec::new(),
            is_stale: true,
        });
        self.documents.len() - 1
    }

    pub fn index_of(&self, uri: &Uri) -> Option<usize> {
        self.documents
            .iter()
            .position(|document| document.uri == *uri)
    }

    pub fn document_at(&self, path: &str) -> Option<&Document> {
        self.documents.iter().find(|document| document.path == path)
    }

    /// The innermost.
    pub fn folder_of(&self, path: &str) -> Option<&Folder> {
        let around = self
            .folders
            .iter()
            .filter(|folder| is_within(&folder.root, path));
        around.max_by_key(|folder| folder.root.len())
    }

    /// The folder whose review speaks for a file. A base may lie outside the folder that uses it.
    pub fn reviewer_of(&self, path: &str) -> Option<&Folder> {
        let has_it = |folder: &&Folder| {
            folder.layout.files.contains_key(path) || folder.findings.contains_key(path)
        };
        self.folder_of(path)
            .or_else(|| self.folders.iter().find(has_it))
    }

    pub fn membership(&self, path: &str) -> Option<(&Layout, &Membership)> {
        let layout = &self.reviewer_of(path)?.layout;
        Some((layout, layout.files.get(path)?))
    }

    /// The other files of the bundles that a file goes into.
    pub fn neighbours(&self, path: &str) -> Vec<&str> {
        let Some((layout, membership)) = self.membership(path) else {
            return Vec::new();
        };
        let mut seen: HashSet<_> = [path].into_iter().collect();
        let files = membership
            .bundles
            .iter()
            .flat_map(|index| &layout.bundles[*index].files);
        files
            .map(String::as_str)
            .filter(|path| seen.insert(path))
            .collect()
    }

    /// As the editor has it, or else the disk.
    pub fn text_of(&self, path: &str) -> Option<Arc<str>> {
        let open = self.document_at(path).map(|document| document.text.clone());
        open.or_else(|| self.saved_text(path))
    }

    /// Reading anything but a file might never end.
    pub fn saved_text(&self, path: &str) -> Option<Arc<str>> {
        self.host
            .kind_of(path)
            .ok()
            .filter(|kind| *kind == EntryKind::File)?;
        Some(read_file(self.host, path).ok()?.text)
    }

    /// Each has the index of its path as its file.
    pub fn objects_at(&self, paths: &[&str]) -> Vec<Object> {
        let (mut all, mut known) = (Vec::new(), self.objects.borrow_mut());
        for (index, &path) in paths.iter().enumerate() {
            let read = || objects_in(&self.text_of(path).unwrap_or_default());
            let mut objects = match self.document_at(path) {
                Some(_) => read(),
                None => known.entry(path.to_owned()).or_insert_with(read).clone(),
            };
            objects
                .iter_mut()
                .for_each(|object| object.file = FileId::Input(index));
            all.append(&mut objects);
        }
        all
    }

    /// Forgets what was read from the disk, and reads the config files again.
    pub fn forget_disk(&mut self) {
        self.schemas.take();
        self.fix_context.take();
        self.objects.take();
        self.settings.clear();
        for index in 0..self.documents.len() {
            let settings = self.settings_of(&self.documents[index].path.clone());
            let document = &mut self.documents[index];
            (document.settings, document.is_stale) = (settings, true);
            self.set_up(index);
        }
    }

    fn settings_of(&mut self, path: &str) -> Rc<FileSettings> {
        let Some(config) = FileSettings::config_of(self.host, path) else {
            return Rc::default();
        };
        let read = |config: &String| FileSettings::read(self.host, config).into();
        self.settings.entry(config).or_insert_with_key(read).clone()
    }

    /// As the editor spells it.
    pub fn uri_of(&self, path: &str) -> Option<Uri> {
        match self.document_at(path) {
            Some(document) => Some(document.uri.clone()),
            None => uri_of(&self.shown(path)),
        }
    }

    pub fn shown(&self, path: &str) -> String {
        let in_folder =
            |folder: &Folder| Some(format!("{}/{}", folder.shown, within(&folder.root, path)?));
        self.folder_of(path)
            .and_then(in_folder)
            .unwrap_or_else(|| path.to_owned())
    }

    pub fn location(&self, path: &str, range: Range) -> Option<Location> {
        Some(Location::new(self.uri_of(path)?, range))
    }
}
