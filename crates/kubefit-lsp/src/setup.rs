//! The checker of one open file. It has just the CRDs and schemas that the file uses, so that a keystroke costs the
//! same in any workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kubefit::{
    Checker, File, KUSTOMIZATION_NAMES, Kustomizations, Level, Options, SchemaFiles, SchemaName,
};
use kubefit_workspace::paths::upward;
use kubefit_workspace::{SchemaFolder, is_kustomization};

use crate::document::Document;
use crate::review::{Crd, Role};
use crate::session::Session;

/// What one file lacks may well be in the next, so only a review reports these.
const ABOUT_OTHER_FILES: [&str; 3] = [
    "namespace-missing",
    "pod-dependency-missing",
    "webhook-backend-missing",
];

/// So few schemas are all loaded, and their kinds offered before any group is named.
const FEW_SCHEMAS: usize = 100;

pub struct Setup {
    pub role: Role,
    pub is_in_bundle: bool,
    pub checker: Checker,
    /// Those of the text that it was made for.
    mentions: Mentions,
    recipe: Recipe,
}

/// All that a checker is made from.
#[derive(PartialEq)]
struct Recipe {
    options: String,
    /// The path and the fingerprint of each.
    crds: Vec<(String, String)>,
    schemas: Schemas,
}

/// Some schemas, and where to look for them.
pub type Schemas = (Vec<SchemaFolder>, BTreeSet<SchemaName>);

/// The groups and kinds that a text may use, whether or not it parses.
#[derive(PartialEq)]
struct Mentions {
    groups: BTreeSet<String>,
    kinds: BTreeSet<String>,
}

impl Mentions {
    fn in_text(text: &str) -> Self {
        let values = |key: &'static str| {
            let rests = text.match_indices(key).filter_map(move |(at, _)| {
                text[at + key.len()..]
                    .trim_start_matches(['"', '\''])
                    .strip_prefix(':')
            });
            let words = rests.filter_map(|rest| {
                let mut words = rest
                    .trim_start_matches([' ', '"', '\''])
                    .split(|it: char| !it.is_ascii_alphanumeric() && !".-".contains(it));
                words.next()
            });
            words.map(str::to_owned).collect()
        };
        Self {
            groups: values("apiVersion"),
            kinds: values("kind"),
        }
    }
}

impl Session<'_> {
    /// Makes sure that an open document has the setup for its text.
    pub fn prepare(&mut self, index: usize) {
        let document = &self.documents[index];
        let mentions = Mentions::in_text(&document.text);
        if document
            .setup
            .as_ref()
            .is_none_or(|it| it.mentions != mentions)
        {
            self.set_up(index);
        }
    }

    /// Keeps the checker if the new one would be made from the same things.
    pub fn set_up(&mut self, index: usize) {
        let document = &self.documents[index];
        let (mentions, membership) = (
            Mentions::in_text(&document.text),
            self.membership(&document.path),
        );
        let options = self.options_of(document);
        let crds: Vec<_> = mentions
            .kinds
            .iter()
            .flat_map(|kind| self.crds_of(document, kind))
            .collect();
        let crds: Vec<_> = crds
            .into_iter()
            .filter(|crd| mentions.groups.contains(&crd.group) && crd.path != document.path)
            .collect();
        let settings = &document.settings;
        let is_wanted = |name: &&SchemaName| {
            settings.schemas.len() <= FEW_SCHEMAS || mentions.groups.contains(name.group())
        };
        let recipe = Recipe {
            options: serde_json::to_string(&options).unwrap_or_default(),
            crds: crds
                .iter()
                .map(|it| (it.path.clone(), it.fingerprint.clone()))
                .collect(),
            schemas: (
                settings.schema_folders.clone(),
                settings.schemas.iter().filter(is_wanted).cloned().collect(),
            ),
        };
        let alike = self
            .documents
            .iter()
            .flat_map(|it| &it.setup)
            .find(|it| it.recipe == recipe);
        let checker = alike.map(|it| it.checker.clone()).or_else(|| {
            let installed = crds.iter().filter_map(|crd| self.load(crd)).collect();
            Checker::new(Options {
                installed,
                ..options
            })
            .ok()
        });
        let checker = checker.map(|it| it.with_schemas(self.schema_files(&recipe.schemas)));
        let setup = checker.map(|checker| Setup {
            role: membership.map_or_else(|| self.guess_role(document), |(_, it)| it.role),
            is_in_bundle: membership.is_some(),
            checker,
            mentions,
            recipe,
        });
        let document = &mut self.documents[index];
        let essence = |it: &'_ Setup| (it.role, it.is_in_bundle);
        let is_same = document
            .setup
            .as_ref()
            .zip(setup.as_ref())
            .is_some_and(|(old, new)| essence(old) == essence(new) && old.recipe == new.recipe);
        document.is_stale |= !is_same;
        document.setup = setup;
    }

    /// A checker like a document's own, with the CRDs of these kinds.
    pub fn checker_with(&self, document: &Document, kinds: &[&str]) -> Option<Checker> {
        let crds = kinds.iter().flat_map(|kind| self.crds_of(document, kind));
        let options = Options {
            installed: crds.filter_map(|crd| self.load(crd)).collect(),
            ..self.options_of(document)
        };
        let schemas = self.schema_files(&document.setup.as_ref()?.recipe.schemas);
        Some(Checker::new(options).ok()?.with_schemas(schemas))
    }

    fn options_of(&self, document: &Document) -> Options {
        let mut options = match self.membership(&document.path) {
            Some((layout, membership)) => layout.bundles[membership.bundles[0]].options.clone(),
            None => document.settings.options.clone(),
        };
        options.fresh = false;
        let is_surveying = self
            .folder_of(&document.path)
            .is_some_and(|it| it.is_surveying);
        let off = ABOUT_OTHER_FILES
            .into_iter()
            .chain(is_surveying.then_some("crd-missing"));
        options
            .rules
            .extend(off.map(|rule| (rule.to_owned(), Level::Off)));
        options
    }

    /// The likeliest CRD of each group that has this kind: one that is named as installed, or else the nearest.
    pub fn crds_of(&self, document: &Document, kind: &str) -> Vec<&Crd> {
        let mut all = Vec::new();
        for crds in self.folders.iter().map(|folder| &folder.layout.crds) {
            let first = crds.partition_point(|crd| *crd.kind < *kind);
            all.extend(crds[first..].iter().take_while(|crd| crd.kind == kind));
        }
        all.sort_by_cached_key(|crd| {
            let shared = crd
                .path
                .split('/')
                .zip(document.path.split('/'))
                .take_while(|(a, b)| a == b);
            let is_installed = document.settings.installed.contains(&crd.path);
            (
                crd.group.clone(),
                std::cmp::Reverse((crd.path == document.path, is_installed, shared.count())),
            )
        });
        all.dedup_by(|later, earlier| later.group == earlier.group);
        all
    }

    /// The file's webhooks and policies need not be installed. Empty lines take their place, so that positions hold.
    fn load(&self, crd: &Crd) -> Option<File> {
        let text = crd.rendered.clone().or_else(|| self.text_of(&crd.path))?;
        let mut kept = String::new();
        for (index, document) in text.split("\n---").enumerate() {
            kept += if index == 0 { "" } else { "\n---" };
            match document.contains(&crd.name) && document.contains("CustomResourceDefinition") {
                true => kept += document,
                false => kept.extend(document.matches('\n')),
            }
        }
        Some(File::new(&crd.path, kept))
    }

    fn schema_files(&self, schemas: &Schemas) -> Arc<SchemaFiles> {
        let mut known = self.schemas.borrow_mut();
        let read = || {
            SchemaFiles::new(
                SchemaFolder::read(self.host, &schemas.0, &schemas.1).unwrap_or_default(),
            )
        };
        known
            .entry(schemas.clone())
            .or_insert_with(|| read().into())
            .clone()
    }

    /// For a file that no review has placed in a bundle, going by the folders above it.
    fn guess_role(&self, document: &Document) -> Role {
        let (path, mut files) = (&document.path, vec![document.file()]);
        for folder in upward(path).skip(1).filter(|_| document.has_file) {
            // Some of Helm's templates are sound YAML, and only their place gives them away.
            if path[folder.len()..].starts_with("/templates/")
                && self.host.kind_of(&format!("{folder}/Chart.yaml")).is_ok()
            {
                return Role::Ingredient;
            }
            let paths = KUSTOMIZATION_NAMES
                .iter()
                .map(|name| format!("{folder}/{name}"));
            files.extend(paths.filter_map(|path| Some(File::new(&path, self.text_of(&path)?))));
        }
        match Role::under(&Kustomizations::new(&files, &BTreeMap::new()), 0, path) {
            Role::Resource if files.len() == 1 => Role::Plain,
            // A Flux Kustomization may have the file name of kustomize's own.
            Role::Ingredient if is_kustomization(path) => Role::Plain,
            role => role,
        }
    }
}

impl Setup {
    /// The files that its CRDs were read from.
    pub fn sources(&self) -> impl Iterator<Item = &String> {
        self.recipe.crds.iter().map(|(path, _)| path)
    }
}
