//! What each file of a workspace folder is, and which files belong together.

use std::collections::BTreeMap;

use kubefit::{File, Kustomizations, Options};
use kubefit_workspace::{Build, Bundle, KnownAs, Workspace, is_kustomization};
use serde::{Deserialize, Serialize};

use super::definitions::{Crd, Scanner};
use crate::text::resembles_manifest;

#[derive(Default, Serialize, Deserialize)]
pub struct Layout {
    pub(crate) files: BTreeMap<String, Membership>,
    pub(crate) bundles: Vec<Group>,
    /// Sorted by kind.
    pub(crate) crds: Vec<Crd>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Membership {
    pub role: Role,
    /// Indexes of bundles. The first gives the role and the options.
    pub bundles: Vec<usize>,
    /// A program reads it for one of those.
    pub is_rendered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// It is applied as it is written.
    Plain,
    /// Whole objects, which overlays may add to.
    Resource,
    Patch,
    /// A kustomization, a template, values or data, which mean nothing until they are rendered.
    Ingredient,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Group {
    pub options: Options,
    /// The written files in which a name may be declared, in the order of applying.
    pub files: Vec<String>,
    /// The size of all its files, and of what it has as installed.
    pub bytes: usize,
}

impl Layout {
    pub(super) fn of(workspace: &Workspace<'_>, bundles: &[Bundle], scanner: &mut Scanner) -> Self {
        let (crds, only_crds) = scanner.scan(workspace, bundles);
        let mut layout = Self {
            crds,
            ..Self::default()
        };
        let mut declaring = Vec::new();
        for bundle in bundles.iter().filter(|it| it.known_as != KnownAs::Unused) {
            let (index, mut files) = (layout.bundles.len(), Vec::new());
            let declared_in = bundle
                .recipe
                .as_ref()
                .and_then(|it| it.declared_in.as_ref());
            for (file, role) in roles(bundle) {
                let path = workspace.absolute(&file.name);
                if !only_crds.contains(&path)
                    && (resembles_manifest(&file.text) || is_kustomization(&path))
                {
                    files.push(path.clone());
                }
                match declared_in.is_some_and(|(name, _)| *name == file.name) {
                    true => declaring.push((path, index)),
                    false => layout.add(path, role, index, bundle.recipe.is_some()),
                }
            }
            let all = bundle.files.iter().chain(&bundle.installed);
            layout.bundles.push(Group {
                options: bundle.options.clone(),
                files,
                bytes: all.map(|file| file.text.len()).sum(),
            });
        }
        // An object of Flux or Argo CD is first of all part of the bundle that applies it.
        for (path, index) in declaring {
            layout.add(path, Role::Resource, index, true);
        }
        layout
    }

    fn add(&mut self, path: String, role: Role, bundle: usize, is_rendered: bool) {
        let membership = self.files.entry(path).or_insert(Membership {
            role,
            bundles: Vec::new(),
            is_rendered,
        });
        membership.bundles.push(bundle);
        membership.is_rendered |= is_rendered;
    }
}

impl Role {
    /// Of one of the files that these kustomizations were read from.
    pub fn under(kustomizations: &Kustomizations, index: usize, name: &str) -> Self {
        match kustomizations.use_of(index).map(|it| it.role) {
            Some(kubefit::Role::Patch) => Self::Patch,
            None if !is_kustomization(name) => Self::Resource,
            _ => Self::Ingredient,
        }
    }
}

fn roles(bundle: &Bundle) -> Vec<(&File, Role)> {
    let sources = bundle.sources.iter();
    match bundle.recipe.as_ref().map(|recipe| &recipe.build) {
        None => {
            let manifests = bundle
                .files
                .iter()
                .filter(|file| resembles_manifest(&file.text));
            manifests.map(|file| (file, Role::Plain)).collect()
        }
        Some(Build::Helm(_)) => {
            let is_crd = |file: &File| {
                file.name.rsplit('/').nth(1) == Some("crds") && !file.name.contains("templates/")
            };
            sources
                .map(|file| {
                    (
                        file,
                        if is_crd(file) {
                            Role::Resource
                        } else {
                            Role::Ingredient
                        },
                    )
                })
                .collect()
        }
        Some(Build::Kustomize { .. }) => {
            let uses = Kustomizations::new(&bundle.sources, &BTreeMap::new());
            sources
                .enumerate()
                .map(|(index, file)| (file, Role::under(&uses, index, &file.name)))
                .collect()
        }
    }
}
