//! Finds the sources of text that was rendered elsewhere, where that text names them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use kubefit::{File, KUSTOMIZATION_NAMES, Kustomizations};
use kubefit_model::HelmSources;
use kubefit_yaml::{Latest, Span};

use super::kustomize::is_kustomization;
use crate::paths::{joined, within};
use crate::rendering::CHART_FILE;
use crate::{EntryKind, Host, Workspace, read_file};

/// kustomize writes this where a kustomization has `buildMetadata: [originAnnotations]`.
const ORIGIN_ANNOTATION: &str = "config.kubernetes.io/origin";

/// The search ends here, which keeps it short in a home folder.
const MOST_FOLDERS: usize = 5000;

/// The documents of one text that come from one chart or kustomization.
pub(super) struct Piped {
    pub is_chart: bool,
    pub folder: String,
    pub sources: Vec<File>,
    /// Each document's span, and the source that it names.
    pub origins: Vec<(Span, String)>,
}

/// Looks below the working folder. Documents whose origin could be more than one file are left out.
pub(super) fn find_sources(workspace: &Workspace<'_>, text: &File) -> Vec<Piped> {
    if !text.text.contains("# Source: ") && !text.text.contains(ORIGIN_ANNOTATION) {
        return Vec::new();
    }
    let finder = Finder {
        workspace,
        files: OnceCell::new(),
    };
    let helm = HelmSources::new(&text.text);
    let (mut by_chart, mut by_kustomize) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for document in kubefit_yaml::read(&text.text, &Latest) {
        let middle = document
            .span
            .range()
            .start
            .midpoint(document.span.range().end);
        let root = document.tree.as_ref().ok().map(|tree| tree.root());
        let note = root.map_or("", |it| {
            it.text_at(&["metadata", "annotations", ORIGIN_ANNOTATION])
        });
        let field = |key: &str| note.lines().find_map(|line| line.strip_prefix(key));
        if let Some((chart, path)) = helm
            .at(Span::new(middle, middle))
            .and_then(|it| it.split_once('/'))
        {
            by_chart
                .entry(chart)
                .or_default()
                .push((document.span, path.trim_end().to_owned()));
        } else if let Some(path) = field("path: ").or(field("configuredIn: "))
            && field("repo: ").is_none()
        {
            by_kustomize.push((document.span, path.to_owned()));
        }
    }
    let charts = by_chart
        .into_iter()
        .filter_map(|(name, paths)| finder.chart(name, &paths));
    charts.chain(finder.kustomization(&by_kustomize)).collect()
}

struct Finder<'a> {
    workspace: &'a Workspace<'a>,
    /// Every file below the working folder. Only these are read, whatever paths the text names.
    files: OnceCell<BTreeSet<String>>,
}

impl Finder<'_> {
    fn files(&self) -> &BTreeSet<String> {
        self.files.get_or_init(|| list_files(self.workspace.host()))
    }

    fn read(&self, name: &str) -> Option<File> {
        read_file(self.workspace.host(), self.files().get(name)?).ok()
    }

    /// The files that the paths lead to from a folder, where there are any.
    fn resolve(&self, folder: &str, paths: &[(Span, String)]) -> Vec<(Span, String)> {
        let resolve = |(span, path): &(Span, String)| {
            let path = self.workspace.absolute(&joined(folder, path));
            Some((
                *span,
                self.files().get(self.workspace.relative(&path))?.clone(),
            ))
        };
        paths.iter().filter_map(resolve).collect()
    }

    /// Helm starts a path with the chart's name, which need not be that of its folder.
    fn chart(&self, name: &str, paths: &[(Span, String)]) -> Option<Piped> {
        let has_name = |path: &&String| {
            let documents = self
                .read(path)
                .map(|file| kubefit_yaml::read(&file.text, &Latest));
            let mut trees = documents.iter().flatten().flat_map(|it| &it.tree);
            trees.any(|tree| tree.root().text("name") == name)
        };
        let descriptions = self.files().iter().filter(|it| split(it).1 == CHART_FILE);
        let mut folders = descriptions.filter(has_name).map(|it| split(it).0);
        let folder = folders.next().filter(|_| folders.next().is_none())?;
        let is_source = |path: &&String| {
            let inner = if folder == "." {
                Some(path.as_str())
            } else {
                within(folder, path)
            };
            inner.is_some_and(|it| {
                it.split('/')
                    .any(|part| matches!(part, "templates" | "crds" | "values.yaml"))
            })
        };
        Some(Piped {
            is_chart: true,
            folder: folder.to_owned(),
            sources: self
                .files()
                .iter()
                .filter(is_source)
                .filter_map(|it| self.read(it))
                .collect(),
            origins: self.resolve(folder, paths),
        })
    }

    /// The paths count from the topmost kustomization, which the text does not name.
    fn kustomization(&self, paths: &[(Span, String)]) -> Option<Piped> {
        paths.first()?;
        let mut fitting = Vec::new();
        for top in self.files().iter().filter(|it| is_kustomization(it)) {
            let origins = self.resolve(split(top).0, paths);
            if origins.len() == paths.len() {
                let sources = self.built_from(top);
                let is_used =
                    |(_, origin): &(Span, String)| sources.iter().any(|it| it.name == *origin);
                if origins.iter().all(is_used) {
                    fitting.push(Piped {
                        is_chart: false,
                        folder: split(top).0.to_owned(),
                        sources,
                        origins,
                    });
                }
            }
        }
        // Overlays of one base give the same paths. Then only what they share is known to have been built.
        let mut piped = fitting.pop()?;
        for other in &fitting {
            piped
                .sources
                .retain(|source| other.sources.contains(source));
        }
        fitting
            .iter()
            .all(|other| other.origins == piped.origins)
            .then_some(piped)
    }

    /// A kustomization, and all the files that it names, however indirectly.
    fn built_from(&self, top: &str) -> Vec<File> {
        let mut files = Vec::from_iter(self.read(top));
        let mut tried = BTreeSet::from([top.to_owned()]);
        loop {
            let count = files.len();
            for missing in Kustomizations::new(&files, &BTreeMap::new()).missing() {
                // With no real paths given, the working folder stands for the root.
                let path = missing.trim_start_matches('/');
                let inside = KUSTOMIZATION_NAMES.map(|name| joined(path, name));
                let untried = inside
                    .into_iter()
                    .chain([path.to_owned()])
                    .filter(|it| tried.insert(it.clone()));
                files.extend(untried.filter_map(|name| self.read(&name)));
            }
            if files.len() == count {
                return files;
            }
        }
    }
}

/// The nearest come first. Links and hidden folders are passed over.
fn list_files(host: &dyn Host) -> BTreeSet<String> {
    let (mut files, mut folders, mut next) = (BTreeSet::new(), vec![".".to_owned()], 0);
    while next < folders.len().min(MOST_FOLDERS) {
        let mut entries = host.read_folder(&folders[next]).unwrap_or_default();
        entries.sort_by(|one, other| one.name.cmp(&other.name));
        for entry in entries {
            let path = joined(&folders[next], &entry.name);
            let is_searched = !entry.name.starts_with('.') && entry.name != "node_modules";
            match entry.kind {
                EntryKind::File => _ = files.insert(path),
                EntryKind::Folder if is_searched => folders.push(path),
                _ => {}
            }
        }
        next += 1;
    }
    files
}

/// A path's folder and its last name.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or((".", path))
}
