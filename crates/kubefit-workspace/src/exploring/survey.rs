//! One walk over a repository, which lists what bundles could be made of.

use std::collections::{BTreeMap, BTreeSet};

use kubefit::{File, KUSTOMIZATION_NAMES};
use kubefit_model::parallel;
use kubefit_yaml::{Document, Latest};

use super::manifest::Manifest;
use crate::files::{
    GITIGNORE, Ignores, Visitor, has_manifest_extension, is_foreign_folder, read_file,
};
use crate::json::{self, Lenient};
use crate::paths::is_within;
use crate::rendering::CHART_FILE;
use crate::workspace::Projects;
use crate::{Config, Entry, EntryKind, Failure, Workspace};

/// What lies in these folders of a chart is the chart's own.
const CHART_FOLDERS: [&str; 5] = ["templates", "charts", "crds", "ci", "files"];

/// Every path here is absolute.
#[derive(Default)]
pub(super) struct Survey {
    pub folders: BTreeSet<String>,
    /// Each folder with its kustomization's path.
    pub kustomizations: BTreeMap<String, String>,
    pub charts: Vec<String>,
    /// The files that are meant as manifests, by their paths.
    pub files: BTreeMap<String, File>,
    /// Of the objects in those and in charts' `crds/`, the ones that other bundles may need, as they are written.
    pub shared: Vec<Manifest>,
    pub configs: Vec<String>,
}

impl Survey {
    /// `scopes` are the folders that the user asked about. Nothing outside them can make the run fail.
    pub fn take(
        workspace: &Workspace<'_>,
        projects: &mut Projects<'_>,
        root: &str,
        scopes: &[String],
    ) -> Result<Self, Failure> {
        let (host, mut survey) = (workspace.host, Self::default());
        let (mut paths, mut definitions) = (Vec::new(), Vec::new());
        let mut pending = vec![(
            root.to_owned(),
            Ignores::default(),
            projects.scope_of(root)?,
        )];
        while let Some((folder, mut ignores, mut scope)) = pending.pop() {
            let is_asked = scopes
                .iter()
                .any(|scope| is_within(scope, &folder) || is_within(&folder, scope));
            let entries = match host.read_folder(&format!("{folder}/")) {
                Err(error) if is_asked => {
                    return Err(Failure::of_file("read", &workspace.name(&folder), &error));
                }
                entries => entries.unwrap_or_default(),
            };
            let has = |name: &str| {
                entries
                    .iter()
                    .any(|entry| entry.name == name && entry.kind != EntryKind::Folder)
            };
            if has(GITIGNORE) {
                ignores = ignores.with_file(host, &folder, GITIGNORE);
            }
            if has(Config::FILE_NAME) {
                match projects.enter(&folder, scope.clone()) {
                    Err(failure) if is_asked => return Err(failure),
                    entered => scope = entered.unwrap_or(scope),
                }
                survey.configs.extend(is_asked.then(|| folder.clone()));
            }
            let is_chart = has(CHART_FILE) && survey.add_chart(workspace, &folder);
            for Entry { name, kind } in entries {
                let path = format!("{folder}/{name}");
                let leads_to_scope = scopes.iter().any(|scope| is_within(&path, scope));
                let is_out = is_foreign_folder(&name)
                    || ignores.matches(&path, kind)
                    || (is_chart && CHART_FOLDERS.contains(&name.as_str()));
                if is_chart && name == "crds" {
                    definitions.extend(
                        crate::files::find(host, &path)
                            .into_iter()
                            .flat_map(|found| found.paths()),
                    );
                }
                if (is_out && !leads_to_scope) || projects.skips(&path, &scope) {
                    continue;
                }
                if kind == EntryKind::Folder {
                    pending.push((path, ignores.clone(), scope.clone()));
                } else if KUSTOMIZATION_NAMES.contains(&name.as_str())
                    && !is_delivery(workspace, &path)
                {
                    survey.kustomizations.insert(folder.clone(), path);
                } else if kind == EntryKind::File
                    && has_manifest_extension(&name)
                    && name != Config::FILE_NAME
                {
                    paths.push(path);
                }
            }
            survey.folders.insert(folder);
        }
        survey.charts.sort();
        survey.read(workspace, &paths, &definitions, scopes)?;
        Ok(survey)
    }

    /// Returns whether the folder is a chart. A library chart is one, but makes no bundle.
    fn add_chart(&mut self, workspace: &Workspace<'_>, folder: &str) -> bool {
        let Ok(file) = read_file(workspace.host, &format!("{folder}/{CHART_FILE}")) else {
            return false;
        };
        let description = json::parse(&file.text);
        let is_template = !description.is_object() && file.text.contains("{{");
        if description["type"].text() != "library" && !is_template {
            self.charts.push(folder.to_owned());
        }
        true
    }

    fn read(
        &mut self,
        workspace: &Workspace<'_>,
        paths: &[String],
        definitions: &[String],
        scopes: &[String],
    ) -> Result<(), Failure> {
        let all = [paths, definitions].concat();
        let read = parallel::map(&all, |_, path| {
            let file = match crate::files::read_manifest(workspace.host, &workspace.name(path)) {
                Err(failure) if scopes.iter().any(|scope| is_within(scope, path)) => {
                    return Err(failure);
                }
                file => file
                    .ok()
                    .filter(|it| is_meant_as_manifest(it) && !is_for_local_tools(it)),
            };
            let marks = [
                "CustomResourceDefinition",
                "fluxcd.io/",
                "argoproj.io/",
                "kind: ConfigMap",
                "kind: Namespace",
            ];
            let shares = |file: &&File| marks.iter().any(|mark| file.text.contains(mark));
            let shared = file.as_ref().filter(shares).map(Manifest::all_in);
            Ok((file, shared.unwrap_or_default()))
        });
        for (index, (path, result)) in all.into_iter().zip(read).enumerate() {
            let (file, shared) = result?;
            self.files.extend(
                file.filter(|_| index < paths.len())
                    .map(|file| (path, file)),
            );
            self.shared.extend(shared);
        }
        self.shared.sort_by(|a, b| a.file.name.cmp(&b.file.name));
        Ok(())
    }
}

/// Some people give a Flux Kustomization the file name of kustomize's own.
fn is_delivery(workspace: &Workspace<'_>, path: &str) -> bool {
    let file = workspace
        .host
        .kind_of(path)
        .ok()
        .filter(|kind| *kind == EntryKind::File)
        .and_then(|_| read_file(workspace.host, path).ok());
    file.is_some_and(|file| {
        json::parse(&file.text)["apiVersion"]
            .text()
            .contains("fluxcd.io/")
    })
}

/// Whether all its objects say that they only configure kustomize or kpt, which leave such objects out of an apply.
fn is_for_local_tools(file: &File) -> bool {
    const FUNCTION: &str = "config.kubernetes.io/function";
    const LOCAL: &str = "config.kubernetes.io/local-config";
    let is_local = |document: Document| {
        document.tree.is_ok_and(|tree| {
            let annotation = |name| tree.root().text_at(&["metadata", "annotations", name]);
            !annotation(FUNCTION).is_empty() || annotation(LOCAL) == "true"
        })
    };
    [FUNCTION, LOCAL]
        .iter()
        .any(|name| file.text.contains(name))
        && kubefit_yaml::read(&file.text, &Latest)
            .into_iter()
            .all(is_local)
}

/// Goes by the keys at the margin, so that a manifest with a slip in it still counts.
fn is_meant_as_manifest(file: &File) -> bool {
    let is_json = file.text.trim_start().starts_with('{') && file.text.contains("\"apiVersion\"");
    let root = if is_json {
        json::parse(&file.text)
    } else {
        serde_json::Value::Null
    };
    let has = |key: &str| {
        let starts_with_key = |line: &str| {
            line.strip_prefix(key)
                .is_some_and(|rest| rest.starts_with(':'))
        };
        root.get(key).is_some() || file.text.lines().any(starts_with_key)
    };
    let is_list = || has("kind") && has("items");
    if has("apiVersion") {
        has("metadata") || is_list() || (has("kind") && has("  name"))
    } else {
        has("kind") && has("metadata")
    }
}
