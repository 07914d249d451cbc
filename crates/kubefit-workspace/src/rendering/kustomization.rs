//! Gathers what a kustomization names, and takes out of its copy whatever would download or run a plugin.

use foldhash::HashSet;
use kubefit::{File, KUSTOMIZATION_NAMES, to_json};
use kubefit_yaml::{Latest, Node, Span};
use serde_json::{Map, Value, json};

use super::merging::{EMPTY_SCHEMA, Merged};
use super::sources::{Gatherer, Lead};
use crate::files::has_yaml_extension;
use crate::json::{self, Lenient};
use crate::paths::{absolute, way};
use crate::problems::{locate, locate_start};
use crate::{EntryKind, Location};

/// What a path in a kustomization stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Resource,
    Patch,
    /// The configuration of a generator, a transformer or a validator.
    Plugin,
    /// Such as a generator's input, which may have `KEY=` before it.
    Data,
}

/// The keys that hold paths, in a kustomization or in the configuration of a built-in plugin. A value is a path, a map
/// with more such keys, or a list of either.
const PATH_KEYS: &[(&str, Role)] = &[
    ("resources", Role::Resource),
    ("bases", Role::Resource),
    ("components", Role::Resource),
    ("patches", Role::Patch),
    ("patchesStrategicMerge", Role::Patch),
    ("patchesJson6902", Role::Patch),
    ("paths", Role::Patch),
    ("generators", Role::Plugin),
    ("transformers", Role::Plugin),
    ("validators", Role::Plugin),
    ("configMapGenerator", Role::Data),
    ("secretGenerator", Role::Data),
    ("configurations", Role::Data),
    ("crds", Role::Data),
    ("openapi", Role::Data),
    ("replacements", Role::Data),
    ("files", Role::Data),
    ("envs", Role::Data),
    ("env", Role::Data),
    ("targetFilePath", Role::Data),
    ("valuesFile", Role::Data),
    ("additionalValuesFiles", Role::Data),
];

/// A kustomization or a plugin's configuration, while its paths are followed.
#[derive(Clone, Copy)]
struct Namer<'a> {
    /// None for the kustomization that Flux generates.
    file: Option<&'a File>,
    /// Where its paths start.
    folder: &'a str,
    /// The folder of the kustomization for which its resources configure plugins, if they do.
    plugin_user: Option<&'a str>,
}

pub(super) struct Walk<'a, 'b> {
    gatherer: &'a mut Gatherer<'b>,
    visited: HashSet<String>,
    /// The folder that is built.
    top: &'a str,
    /// By the kustomizations that have been followed so far.
    merged: Merged,
}

impl Walk<'_, '_> {
    pub fn gather(gatherer: &mut Gatherer<'_>, folder: &str, edits: &Map<String, Value>) {
        let folder = gatherer.absolute(folder);
        let mut edits = edits.clone();
        edits.insert("buildMetadata".to_owned(), json!(["originAnnotations"]));
        let mut walk = Walk {
            gatherer,
            visited: HashSet::default(),
            top: &folder,
            merged: Merged::default(),
        };
        if !walk.visit(&folder, &edits, None) {
            edits.insert("resources".to_owned(), walk.manifests_in(&folder).into());
            let namer = Namer {
                file: None,
                folder: &folder,
                plugin_user: None,
            };
            walk.follow_keys(&mut edits, Role::Patch, namer);
            walk.spare_schema(&mut edits, &folder);
            let path = format!("{folder}/{}", KUSTOMIZATION_NAMES[0]);
            walk.gatherer.stage(&path, &Value::from(edits).to_string());
        }
    }

    fn kustomizations_in(&self, folder: &str) -> Vec<String> {
        let paths = KUSTOMIZATION_NAMES.map(|name| format!("{folder}/{name}"));
        let is_file = |path: &String| matches!(self.gatherer.follow(path, folder), Lead::File);
        paths.into_iter().filter(is_file).collect()
    }

    /// Returns whether the folder has a kustomization.
    fn visit(
        &mut self,
        folder: &str,
        edits: &Map<String, Value>,
        plugin_user: Option<&str>,
    ) -> bool {
        let paths = self.kustomizations_in(folder);
        if !self.visited.insert(folder.to_owned()) {
            return !paths.is_empty();
        }
        // If there are several, kustomize says so.
        for path in &paths {
            let Some(file) = self.gatherer.add(path) else {
                self.gatherer.stage(path, "");
                continue;
            };
            let start = &mut self.gatherer.sources.start;
            start.get_or_insert_with(|| locate_start(&file));
            let Some(written) = self.read_fields(&file) else {
                continue;
            };
            let mut fields = written.clone();
            // kustomize refuses an empty kustomization, and an edit must not hide that.
            if !written.is_empty() {
                add_edits(&mut fields, edits);
            }
            let namer = Namer {
                file: Some(&file),
                folder,
                plugin_user,
            };
            self.follow_keys(&mut fields, Role::Patch, namer);
            self.follow_charts(&mut fields, namer);
            self.spare_schema(&mut fields, folder);
            if fields != written {
                self.gatherer.stage(path, &Value::from(fields).to_string());
            }
        }
        !paths.is_empty()
    }

    /// The top kustomization is the last to come here, so all that the bundle merges is known by then.
    fn spare_schema(&mut self, fields: &mut Map<String, Value>, folder: &str) {
        const NAME: &str = ".kubefit-schema.json";
        let sources = &self.gatherer.sources;
        let read = |path: &str| Some(sources.files.get(&absolute(folder, path))?.text.clone());
        self.merged = self.merged.max(Merged::by(fields, read));
        if folder == self.top && self.merged == Merged::CustomKinds && !sources.downloads {
            fields.insert("openapi".to_owned(), json!({ "path": NAME }));
            self.gatherer.stage(&absolute(folder, NAME), EMPTY_SCHEMA);
        }
    }

    /// What cannot be read here never reaches kustomize, since nothing could be said about what it names.
    fn read_fields(&mut self, file: &File) -> Option<Map<String, Value>> {
        let documents = kubefit_yaml::read(&file.text, &Latest);
        let Some(document) = documents.first() else {
            return Some(Map::new());
        };
        let (span, cause, help) = match &document.tree {
            Ok(tree) if tree.root().is_map() || tree.root().is_null() => {
                return Some(
                    to_json(tree.root())
                        .as_object()
                        .cloned()
                        .unwrap_or_default(),
                );
            }
            Ok(tree) => (
                Span::rest_of_line(&file.text, tree.root().span().range().start),
                "it is not a map".to_owned(),
                "write keys such as `resources:`".to_owned(),
            ),
            Err(error) => (
                error.span,
                error.problem.message().to_string(),
                error.problem.help().to_string(),
            ),
        };
        if file.text.contains("{{") {
            self.gatherer.leave_out(
                locate(file, span),
                "this kustomization is a template, so it was not rendered",
                "check what the template produces",
            );
            self.gatherer.sources.is_unfit = true;
        } else {
            let message = format!("this kustomization cannot be read: {cause}");
            self.gatherer.fail(locate(file, span), message, &help);
        }
        None
    }

    /// `own_role` is that of the map's `path`.
    fn follow_keys(
        &mut self,
        fields: &mut Map<String, Value>,
        own_role: Role,
        namer: Namer<'_>,
    ) -> bool {
        let mut is_whole = true;
        for (key, value) in fields {
            // kustomize takes its own keys in any case.
            let mut roles = PATH_KEYS.iter().copied().chain([("path", own_role)]);
            if let Some((_, role)) = roles.find(|(name, _)| name.eq_ignore_ascii_case(key))
                && !self.follow_value(value, role, namer)
            {
                *value = Value::Null;
                is_whole = false;
            }
        }
        is_whole
    }

    /// Returns whether the value may stay.
    fn follow_value(&mut self, value: &mut Value, role: Role, namer: Namer<'_>) -> bool {
        match value {
            Value::Array(items) => {
                items.retain_mut(|item| self.follow_value(item, role, namer));
                true
            }
            Value::Object(fields) => self.follow_keys(fields, role, namer),
            Value::String(text) => self.follow_text(text, role, namer),
            _ => true,
        }
    }

    fn follow_text(&mut self, text: &mut String, role: Role, namer: Namer<'_>) -> bool {
        let written = text.clone();
        let location = |walk: &Self| walk.locate(namer, &written);
        if matches!(role, Role::Patch | Role::Plugin)
            && json::parse(&text.as_str().into()).is_object()
        {
            return role == Role::Patch
                || self.follow_plugins(&File::new("", text.as_str()), namer, &written);
        }
        let relative = match written.split_once('=') {
            Some((_, path)) if role == Role::Data && !is_remote(&written) => path,
            _ => &written,
        };
        let path = absolute(namer.folder, relative);
        let lead = self.gatherer.follow(&path, namer.folder);
        if is_remote(relative) || (matches!(lead, Lead::Nowhere) && starts_with_host(relative)) {
            // A plugin's configuration from elsewhere could name anything.
            let may_download = self.gatherer.allows_downloads
                && role != Role::Plugin
                && !relative.starts_with("file:");
            if may_download {
                self.gatherer.sources.downloads = true;
                self.gatherer.sources.has_remote_base |= role == Role::Resource;
            } else {
                self.gatherer.leave_out_remote(location(self), "this");
            }
            return may_download;
        }
        match lead {
            _ if relative.is_empty() => return true,
            _ if leaves_copy(namer.folder, relative) => {
                self.gatherer.leave_out_outside(location(self))
            }
            Lead::Outside => self.gatherer.leave_out_outside(location(self)),
            Lead::Nowhere => self.gatherer.report_missing(location(self), &path),
            Lead::File => return self.add_file(&path, role, namer, &written),
            Lead::Folder(real) => {
                let plugin_user = namer
                    .plugin_user
                    .or((role == Role::Plugin).then_some(namer.folder));
                if self.visit(&real, &Map::new(), plugin_user) {
                    // The copy has no links, and the paths in a linked folder start from where it really is.
                    if real != path {
                        *text = way(namer.folder, &real);
                    }
                    return true;
                }
                self.gatherer.fail(
                    location(self),
                    format!("the folder `{relative}` has no kustomization, so the bundle cannot be rendered"),
                    "add a kustomization.yaml to it, or name its files one by one",
                );
            }
        }
        false
    }

    fn add_file(&mut self, path: &str, role: Role, namer: Namer<'_>, written: &str) -> bool {
        let Some(file) = self.gatherer.add(path) else {
            return true;
        };
        let sources = &mut self.gatherer.sources;
        let list = match (role, namer.plugin_user) {
            (Role::Plugin, _) | (Role::Resource, Some(_)) => {
                return self.follow_plugins(&file, namer, written);
            }
            (Role::Resource, None) => &mut sources.resources,
            (Role::Patch, _) => &mut sources.patches,
            (Role::Data, _) => return true,
        };
        if list.iter().all(|known| known.name != file.name) {
            list.push(file);
        }
        true
    }

    /// Returns whether all the plugins that a text configures are built in, and harmless.
    fn follow_plugins(&mut self, configuration: &File, namer: Namer<'_>, written: &str) -> bool {
        let inner = Namer {
            file: Some(configuration)
                .filter(|file| !file.name.is_empty())
                .or(namer.file),
            folder: namer.plugin_user.unwrap_or(namer.folder),
            plugin_user: None,
        };
        json::trees(&configuration.text).all(|tree| {
            let Value::Object(mut fields) = to_json(tree.root()) else {
                return true;
            };
            let (root, as_written) = (tree.root(), fields.clone());
            if root.text("apiVersion") != "builtin" || root.text("kind").starts_with("Helm") {
                self.gatherer.leave_out(
                    self.locate(namer, written),
                    "this is a plugin, and kubefit runs none, so what it makes or changes was not checked",
                    "render the bundle yourself, and pipe it in",
                );
                return false;
            }
            let role = if root.text("kind").starts_with("Patch") { Role::Patch } else { Role::Data };
            // These two kinds hold the patch itself under a key that elsewhere holds paths.
            if fields.get("patches").is_some_and(Value::is_string) {
                fields.remove("patches");
                return self.follow_keys(&mut fields, role, inner);
            }
            self.follow_keys(&mut fields, role, inner) && fields == as_written
        })
    }

    fn follow_charts(&mut self, fields: &mut Map<String, Value>, namer: Namer<'_>) {
        let mut take = |name: &str| {
            let keys: Vec<_> = fields
                .keys()
                .filter(|key| key.eq_ignore_ascii_case(name))
                .cloned()
                .collect();
            keys.iter()
                .filter_map(|key| fields.remove(key))
                .last()
                .unwrap_or_default()
        };
        let (globals, charts) = (take("helmGlobals"), take("helmCharts"));
        if !take("helmChartInflationGenerator").is_null() {
            self.gatherer.leave_out(
                self.locate(namer, "helmChartInflationGenerator"),
                "the charts of this deprecated field were not checked",
                "move them to `helmCharts`",
            );
        }
        let home = globals["chartHome"].non_empty().unwrap_or("charts");
        let mut kept = charts.items().to_vec();
        kept.retain_mut(|chart| self.follow_chart(chart, home, namer));
        if !kept.is_empty() {
            self.gatherer.sources.inflates_charts = true;
            // `configHome` is dropped, since Helm would take plugins from it.
            fields.insert("helmGlobals".to_owned(), json!({ "chartHome": home }));
            fields.insert("helmCharts".to_owned(), kept.into());
        } else if !charts.items().is_empty() {
            // Without its charts the kustomization may be empty, which kustomize refuses.
            fields.entry("resources").or_insert(json!([]));
        }
    }

    fn follow_chart(&mut self, chart: &mut Value, home: &str, namer: Namer<'_>) -> bool {
        let (name, version) = (chart["name"].text(), chart["version"].text());
        let location = self.locate(namer, name);
        let relative = match chart["repo"].non_empty() {
            Some(_) if !version.is_empty() => format!("{home}/{name}-{version}/{name}"),
            _ => format!("{home}/{name}"),
        };
        // kustomize hands these to Helm as arguments, where one that looks like a flag could run a program.
        let has_flag = |value: &Value| {
            value
                .texts()
                .chain([value.text()])
                .any(|word| word.starts_with('-'))
        };
        let is_suspect = chart
            .as_object()
            .is_some_and(|settings| settings.values().any(has_flag));
        let path = absolute(namer.folder, &relative);
        match self.gatherer.follow(&path, namer.folder) {
            _ if is_suspect || leaves_copy(namer.folder, &relative) => {
                let message = "this chart has a setting that is not safe to pass to Helm, so it was not checked";
                self.gatherer.leave_out(
                    location,
                    message,
                    "render the bundle yourself, and pipe it in",
                );
                return false;
            }
            Lead::Folder(real) => self.gatherer.add_chart(&real, &path),
            Lead::Outside => {
                self.gatherer.leave_out_outside(location);
                return false;
            }
            _ if chart["repo"].is_null() => {
                self.gatherer.report_missing(location, &path);
                return false;
            }
            _ if self.gatherer.allows_downloads => self.gatherer.sources.downloads = true,
            _ => {
                self.gatherer.leave_out_remote(location, "this chart");
                return false;
            }
        }
        self.follow_value(chart, Role::Data, namer)
    }

    /// What Flux puts in the kustomization that it generates: the YAML files, and the folders that have their own.
    fn manifests_in(&self, top: &str) -> Vec<String> {
        let (mut found, mut pending) = (Vec::new(), vec![top.to_owned()]);
        while let Some(folder) = pending.pop() {
            for entry in self.gatherer.host.read_folder(&folder).unwrap_or_default() {
                let path = format!("{folder}/{}", entry.name);
                // The source controller leaves out the hidden files of git, CI systems and SOPS.
                if entry.name.starts_with('.') {
                    continue;
                }
                if entry.kind == EntryKind::Folder && self.kustomizations_in(&path).is_empty() {
                    pending.push(path);
                } else if entry.kind == EntryKind::Folder || has_yaml_extension(&entry.name) {
                    found.push(way(top, &path));
                }
            }
        }
        found.sort();
        found
    }

    /// Where a text is written. One that the file lacks comes from the object that declares the bundle.
    fn locate(&self, namer: Namer<'_>, text: &str) -> Location {
        let in_file = |file: &File| {
            let span = json::trees(&file.text).find_map(|tree| span_of(tree.root(), text))?;
            Some(locate(file, span))
        };
        (namer.file.and_then(in_file))
            .or_else(|| self.gatherer.recipe().declared_in.clone())
            .or_else(|| namer.file.map(locate_start))
            .unwrap_or_else(|| locate_start(&File::new(self.gatherer.recipe().entry(), "")))
    }
}

fn span_of(node: Node<'_>, text: &str) -> Option<Span> {
    if node.as_str() == Some(text) {
        return Some(node.span());
    }
    let entries = node.entries().flat_map(|entry| [entry.key, entry.value]);
    node.items()
        .chain(entries)
        .find_map(|child| span_of(child, text))
}

fn add_edits(fields: &mut Map<String, Value>, edits: &Map<String, Value>) {
    for (key, edit) in edits {
        match (fields.entry(key).or_insert(Value::Null), edit) {
            (Value::Array(items), Value::Array(more)) => {
                if key == "images" {
                    items.retain(|image| more.iter().all(|new| new["name"] != image["name"]));
                }
                let new: Vec<_> = more
                    .iter()
                    .filter(|new| !items.contains(new))
                    .cloned()
                    .collect();
                items.extend(new);
            }
            (value, _) => json::merge(value, edit),
        }
    }
}

fn is_remote(path: &str) -> bool {
    let has_user = path
        .split_once('@')
        .is_some_and(|(user, rest)| !user.contains('/') && rest.contains([':', '/']));
    let lower = path.to_ascii_lowercase();
    path.contains("://")
        || has_user
        || ["git::", "github.com/", "github.com:"]
            .iter()
            .any(|start| lower.starts_with(start))
}

/// As in `gitlab.com/team/base?ref=v1`, which older releases of kustomize clone.
fn starts_with_host(path: &str) -> bool {
    path.split_once('/').is_some_and(|(first, _)| {
        [".com", ".org", ".io"]
            .iter()
            .any(|end| first.ends_with(end))
    })
}

/// Whether a path, followed in the copy of `folder`, would lead out of the copy.
fn leaves_copy(folder: &str, path: &str) -> bool {
    let copy = format!("/copy/{}", folder.trim_start_matches('/'));
    let is_absolute = path.get(1..2) == Some(":") || path.starts_with(['/', '\\']);
    is_absolute || !absolute(&copy, &path.replace('\\', "/")).starts_with("/copy/")
}
