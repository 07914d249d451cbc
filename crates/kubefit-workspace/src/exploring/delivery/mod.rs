//! The objects with which Flux and Argo CD deliver a folder or a chart to a cluster.

mod argocd;
mod flux;
mod generators;

use kubefit::RENDER_FAILED;
use serde_json::Value;

use super::Explorer;
use super::candidate::{Candidate, Making};
use super::manifest::Manifest;
use super::survey::Survey;
use crate::files::read_file;
use crate::paths::{absolute, is_within};
use crate::problems::{problem, unchecked};
use crate::rendering::Build;
use crate::workspace::Applying;
use crate::{EntryKind, Host, KnownAs, Location};

/// How a declared bundle is applied, and what comes before it.
#[derive(Clone, Default)]
pub(super) struct Delivery {
    pub kind: String,
    /// `NAMESPACE/NAME`, as are the dependencies.
    pub id: String,
    pub depends_on: Vec<String>,
    pub wave: i64,
    pub applying: Applying,
    pub location: Option<Location>,
}

/// One such object, with what is needed to follow it.
pub(super) struct Declaration<'a> {
    pub explorer: &'a Explorer<'a, 'a>,
    pub survey: &'a Survey,
    pub manifest: &'a Manifest,
    /// The same object as it is written, or the nearest thing to it.
    pub written: Option<&'a Manifest>,
    pub fallback: Location,
    /// The namespace that it lands in.
    pub namespace: &'a str,
    /// The objects of its cluster, nearest first.
    pub neighbours: &'a [&'a Manifest],
    /// The name of the bundle from which its cluster starts.
    pub cluster: &'a str,
}

pub(super) fn is_declaration(manifest: &Manifest) -> bool {
    manifest.is("kustomize.toolkit.fluxcd.io", "Kustomization")
        || manifest.is("helm.toolkit.fluxcd.io", "HelmRelease")
        || manifest.is("argoproj.io", "Application")
        || manifest.is("argoproj.io", "ApplicationSet")
}

/// The last part of each remote's address, by which a repository is known in its forks too.
pub(super) fn remote_names(host: &dyn Host, root: &str) -> Vec<String> {
    let config = read_file(host, &format!("{root}/.git/config")).ok();
    let lines = config.iter().flat_map(|file| file.text.lines());
    lines
        .filter_map(|line| line.trim().strip_prefix("url = "))
        .map(repository_name)
        .collect()
}

fn repository_name(url: &str) -> String {
    let path = url.trim_end_matches('/').trim_end_matches(".git");
    path.rsplit(['/', ':'])
        .next()
        .unwrap_or(path)
        .to_lowercase()
}

impl Declaration<'_> {
    pub fn candidates(&self) -> Vec<Candidate> {
        let object = self.manifest.json();
        match self.manifest.kind.as_str() {
            "Kustomization" => vec![self.flux_kustomization(&object["spec"])],
            "HelmRelease" => vec![self.flux_release(&object["spec"])],
            "Application" => self.application(&object),
            _ => self.application_set(&object),
        }
    }

    fn locate(&self, keys: &[&str]) -> Location {
        self.written
            .map_or_else(|| self.fallback.clone(), |written| written.locate(keys))
    }

    fn delivery(&self, name: &str, keys: &[&str]) -> Delivery {
        Delivery {
            kind: self.manifest.kind.clone(),
            id: format!("{}/{name}", self.namespace),
            location: Some(self.locate(keys)),
            ..Delivery::default()
        }
    }

    fn neighbour(&self, kind: &str, name: &str) -> Option<Value> {
        let named = self
            .neighbours
            .iter()
            .copied()
            .filter(|other| other.kind == kind && other.name == name);
        let mut near = named
            .clone()
            .filter(|other| other.namespace == self.namespace)
            .chain(named);
        near.next().map(Manifest::json)
    }

    /// The folder of this repository that a source's path stands for. A fork keeps its parent's address, and a CI
    /// checkout may have none, so the path itself is the best sign. Only the root is in every repository.
    fn folder_at(&self, url: Option<&str>, path: &str) -> Result<String, Absence> {
        let (explorer, root) = (self.explorer, &self.explorer.boundary.folder);
        let is_named = url.is_some_and(|url| explorer.remotes.contains(&repository_name(url)));
        let folder = absolute(root, path.trim_start_matches('/'));
        let host = explorer.workspace.host;
        let real = host.real_path(&folder).map(|real| absolute(&real, "."));
        match real {
            Ok(real)
                if is_within(root, &real)
                    && host
                        .kind_of(&real)
                        .is_ok_and(|kind| kind == EntryKind::Folder) =>
            {
                if real != *root || is_named {
                    Ok(real)
                } else {
                    Err(Absence::Elsewhere)
                }
            }
            Err(_) if is_named && !path.contains(['$', '{', '<']) => {
                Err(Absence::Missing(path.to_owned()))
            }
            _ => Err(Absence::Elsewhere),
        }
    }

    fn name_of(&self, delivery: &Delivery) -> String {
        format!(
            "{} {} in {}",
            delivery.kind,
            delivery.id.trim_start_matches('/'),
            self.cluster
        )
    }

    fn known_as(&self) -> KnownAs {
        if self.manifest.group == "argoproj.io" {
            KnownAs::ArgoCd
        } else {
            KnownAs::Flux
        }
    }

    fn rendered(&self, delivery: Delivery, build: Build) -> Candidate {
        let mut candidate = self
            .explorer
            .rendered(self.name_of(&delivery), self.known_as(), build);
        if let Making::Recipe(recipe) = &mut candidate.making {
            recipe.declared_in.clone_from(&delivery.location);
        }
        Candidate {
            delivery: Some(delivery),
            ..candidate
        }
    }

    fn absent(&self, delivery: Delivery, absence: Absence) -> Candidate {
        let location = delivery
            .location
            .clone()
            .unwrap_or_else(|| self.fallback.clone());
        let entry = self.explorer.workspace.absolute(&location.0);
        let (kind, help) = (&delivery.kind, "render it yourself, and pipe it in");
        let reason = match absence {
            Absence::Elsewhere => unchecked(
                location,
                format!(
                    "this {kind} takes its objects from outside the repository, so they were not checked"
                ),
                help,
            ),
            Absence::Unsupported(what) => unchecked(
                location,
                format!("this {kind} uses {what}, so its objects were not checked"),
                help,
            ),
            Absence::Missing(path) => {
                let message = format!(
                    "this repository has no folder `{path}`, so this {kind} has nothing to apply"
                );
                problem(&RENDER_FAILED, location, message, "correct the path")
            }
        };
        let making = Making::Impossible(Box::new(reason));
        let candidate = Candidate::new(self.name_of(&delivery), self.known_as(), &entry, making);
        Candidate {
            delivery: Some(delivery),
            ..candidate
        }
    }
}

/// Why a declared bundle cannot be made.
enum Absence {
    Elsewhere,
    Missing(String),
    Unsupported(&'static str),
}

/// Whether a revision is the one that a work tree is going to become.
fn is_main_line(revision: &str) -> bool {
    matches!(revision, "" | "HEAD" | "main" | "master")
}

/// The fields of a map that have a value, under the names that a kustomization has for them.
fn edits_from(source: &Value, keys: &[(&str, &str)]) -> serde_json::Map<String, Value> {
    let present = keys.iter().filter(|(key, _)| !source[key].is_null());
    present
        .map(|(key, field)| ((*field).to_owned(), source[key].clone()))
        .collect()
}
