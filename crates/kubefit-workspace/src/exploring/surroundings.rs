//! What a bundle can count on from the rest of its repository.

use foldhash::{HashMap, HashSet};
use kubefit::File;

use super::found::Found;
use super::manifest::{Manifest, isolate};
use super::order::Order;
use crate::Completeness;

/// The kinds that other objects need, and refer to by name.
const NEEDED_KINDS: [&str; 8] = [
    "ConfigMap",
    "Namespace",
    "PersistentVolumeClaim",
    "PriorityClass",
    "RuntimeClass",
    "Secret",
    "ServiceAccount",
    "StorageClass",
];

/// An object, with the index of its bundle unless it is only written somewhere.
type Offer<'a> = (&'a Manifest, Option<usize>);

pub(super) struct Surroundings<'a> {
    found: &'a [Found],
    order: &'a Order<'a>,
    /// By the group and the kind that they define.
    definitions: HashMap<(&'a str, &'a str), Vec<Offer<'a>>>,
    by_name: HashMap<&'a str, Vec<Offer<'a>>>,
}

impl<'a> Surroundings<'a> {
    pub fn new(found: &'a [Found], order: &'a Order<'a>, written: &'a [Manifest]) -> Self {
        let mut surroundings = Self {
            found,
            order,
            definitions: HashMap::default(),
            by_name: HashMap::default(),
        };
        let in_bundles = found.iter().enumerate().flat_map(|(index, found)| {
            found
                .manifests
                .iter()
                .map(move |manifest| (manifest, Some(index)))
        });
        for offer @ (manifest, bundle) in
            in_bundles.chain(written.iter().map(|manifest| (manifest, None)))
        {
            if let Some(definition) = &manifest.defines {
                surroundings
                    .definitions
                    .entry((&definition.group, &definition.kind))
                    .or_default()
                    .push(offer);
            } else if bundle.is_some() && NEEDED_KINDS.contains(&manifest.kind.as_str()) {
                surroundings
                    .by_name
                    .entry(&manifest.name)
                    .or_default()
                    .push(offer);
            }
        }
        surroundings
    }

    /// The files that count as installed for a bundle. None of their objects is one of its own, so it updates nothing.
    pub fn of(&self, index: usize) -> Vec<File> {
        let found = &self.found[index];
        if found.manifests.is_empty() {
            return Vec::new();
        }
        let own: HashSet<_> = found
            .manifests
            .iter()
            .map(|manifest| (&manifest.kind, &manifest.name))
            .collect();
        let is_foreign = |manifest: &&Manifest| !own.contains(&(&manifest.kind, &manifest.name));
        let earlier = self
            .order
            .earlier(index)
            .iter()
            .map(|&other| &self.found[other]);
        let earlier = earlier.filter(|other| other.draft.completeness != Completeness::Unrendered);
        // Custom resources are left out, since they would make their kinds look known.
        let is_built_in = |manifest: &&Manifest| {
            kubefit_api::kind(&manifest.group, &manifest.version, &manifest.kind).is_some()
        };
        let stated = earlier.flat_map(|other| {
            let is_placed = |manifest: &&Manifest| {
                other.namespace_of(manifest) == manifest.namespace
                    || other.draft.rendering.is_some()
            };
            other.manifests.iter().filter(is_placed)
        });
        let mut taken: Vec<_> = stated
            .filter(is_built_in)
            .filter(|manifest| manifest.defines.is_none())
            .collect();
        let mut namespaces = Vec::new();
        for manifest in self.mentioned(index, &own) {
            let is_taken = |other: &&Manifest| {
                (&other.kind, &other.name, &other.namespace)
                    == (&manifest.kind, &manifest.name, &manifest.namespace)
            };
            if manifest.kind == "Namespace" {
                namespaces.extend(
                    Some(&manifest.name)
                        .filter(|_| is_foreign(&manifest) && !taken.iter().any(is_taken)),
                );
            } else if !taken.iter().any(is_taken) {
                taken.push(manifest);
            }
        }
        taken.extend(self.definitions_for(index));
        taken.retain(is_foreign);
        let mut files = isolate(&mut taken);
        // Nothing states that the two bundles share a cluster, so a namespace's labels are not held against this one.
        namespaces.sort();
        namespaces.dedup();
        let bare = |name: &String| {
            serde_json::json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name } }).to_string()
        };
        files.extend(
            namespaces
                .into_iter()
                .map(|name| File::new(format!("<namespace {name}>"), bare(name))),
        );
        files
    }

    /// The objects of other bundles whose names stand in this one. A bundle with some of the same objects is another
    /// variant of it, such as staging beside production, and offers only its namespaces.
    fn mentioned(&self, index: usize, own: &HashSet<(&String, &String)>) -> Vec<&'a Manifest> {
        let found = &self.found[index];
        let is_in_name =
            |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '.');
        let texts = found
            .manifests
            .iter()
            .filter(|manifest| manifest.defines.is_none())
            .map(Manifest::text);
        let words: HashSet<_> = texts
            .flat_map(|text| text.split(|it| !is_in_name(it)))
            .collect();
        let mut offers: Vec<_> = words
            .iter()
            .filter_map(|word| self.by_name.get(word))
            .flatten()
            .collect();
        offers
            .sort_by_key(|(manifest, bundle)| (*bundle, &manifest.file.name, manifest.span.start));
        let mut variants = HashMap::default();
        let mut is_variant = |other: usize| {
            let is_shared = |manifest: &Manifest| {
                manifest.kind != "Namespace" && own.contains(&(&manifest.kind, &manifest.name))
            };
            *variants
                .entry(other)
                .or_insert_with(|| self.found[other].manifests.iter().any(is_shared))
        };
        offers.retain(|(manifest, bundle)| {
            manifest.kind == "Namespace" || bundle.is_some_and(|other| !is_variant(other))
        });
        offers.into_iter().map(|(manifest, _)| *manifest).collect()
    }

    /// For each custom kind that it uses, the likeliest of the repository's CRDs.
    fn definitions_for(&self, index: usize) -> Vec<&'a Manifest> {
        let found = &self.found[index];
        let home = found
            .draft
            .sources
            .first()
            .or(found.draft.files.first())
            .map_or("", |file| &file.name);
        let mut kinds = HashSet::default();
        let users = found
            .manifests
            .iter()
            .filter(|user| kinds.insert((&user.group, &user.kind)));
        let choose = |user: &'a Manifest| {
            let offers = self
                .definitions
                .get(&(user.group.as_str(), user.kind.as_str()))?;
            let likeliest = offers.iter().rev().max_by_key(|(manifest, bundle)| {
                let other = bundle.map(|other| &self.found[other]);
                let place = other
                    .and_then(|other| other.draft.sources.first())
                    .unwrap_or(&manifest.file);
                (
                    bundle.is_some_and(|other| self.order.earlier(index).contains(&other)),
                    other.is_some_and(|other| other.cluster == found.cluster),
                    manifest
                        .defines
                        .as_ref()
                        .is_some_and(|definition| definition.versions.contains(&user.version)),
                    home.split('/')
                        .zip(place.name.split('/'))
                        .take_while(|(a, b)| a == b)
                        .count(),
                    manifest.version == "v1",
                )
            });
            likeliest.map(|(manifest, _)| *manifest)
        };
        users.filter_map(choose).collect()
    }
}
