//! Definitions and references: along names and selectors, to CRDs, and from a kustomization to its files.

use kubefit::{
    Declared, KUSTOMIZATION_NAMES, PositionIndex, Reference, node_at, objects_in, selects,
};
use kubefit_model::{FileId, Object};
use kubefit_server::{Definition, pod_template};
use kubefit_workspace::paths::{absolute, parent};
use kubefit_workspace::{EntryKind, is_kustomization};
use kubefit_yaml::Node;
use lsp_types::{Location, Position, Range, ReferenceParams};

use crate::document::Document;
use crate::session::Session;
use crate::text::{byte_at, to_range};

const MOST_LOCATIONS: usize = 1000;

/// A key or value, with its object.
type Place<'a> = (&'a Object, Node<'a>);

impl Session<'_> {
    pub fn definitions(&self, document: &Document, position: Position) -> Option<Vec<Location>> {
        let own = objects_in(&document.text);
        let (object, node) = node_at(&own, byte_at(&document.text, position))?;
        if let Some(file) = self.named_file(document, node) {
            return Some(vec![self.location(&file, Range::default())?]);
        }
        let holds_type = node.parent()?.id() == object.root().id()
            && matches!(node.holder()?.name, "apiVersion" | "kind");
        if holds_type {
            let crds = self.crds_of(document, object.kind()).into_iter();
            let written = crds.filter(|crd| crd.group == object.group() && crd.rendered.is_none());
            return written
                .map(|crd| self.location(&crd.path, to_range(crd.range)))
                .collect();
        }
        // A name that no file of the bundle declares may come from another bundle.
        [false, true].into_iter().find_map(|is_anywhere| {
            let paths = self.paths_around(document, is_anywhere);
            let objects = self.objects_at(&paths);
            let places = match selector_around(object, node) {
                Some(wanted) => objects
                    .iter()
                    .filter_map(|it| Some((it, key_of(selected(wanted, object, it)?))))
                    .collect(),
                None => declarations((object, node), &objects)
                    .iter()
                    .map(|it| (it.object, it.node))
                    .collect(),
            };
            Some(self.locations(&paths, places)).filter(|found| !found.is_empty())
        })
    }

    pub fn references(
        &self,
        document: &Document,
        params: &ReferenceParams,
    ) -> Option<Vec<Location>> {
        let offset = byte_at(&document.text, params.text_document_position.position);
        let own = objects_in(&document.text);
        let is_crd = Definition::of(node_at(&own, offset)?.0).is_some();
        let paths = self.paths_around(document, is_crd);
        let objects = self.objects_at(&paths);
        let (object, node) = node_at(&objects[..own.len()], offset)?;
        let mut places = Vec::new();
        if let Some(crd) = Definition::of(object) {
            let users = objects
                .iter()
                .filter(|it| (it.group(), it.kind()) == (crd.group(), crd.kind()));
            places.extend(users.filter_map(|it| Some((it, it.root().get("kind")?))));
        } else if let Some(labels) = pod_labels_around(object, node) {
            for user in &objects {
                let is_selector =
                    |it: &Node<'_>| is_selector(user, *it) && selected(*it, user, object).is_some();
                places.extend(
                    all_values(user.root())
                        .filter(is_selector)
                        .map(|it| (user, key_of(it))),
                );
            }
            places.extend(
                params
                    .context
                    .include_declaration
                    .then(|| (object, key_of(labels))),
            );
        } else {
            // From a use, the search is for the other uses of the same thing.
            let mut targets: Vec<_> = declarations((object, node), &objects)
                .iter()
                .map(|it| (it.object, it.node))
                .collect();
            targets.extend(targets.is_empty().then_some((object, node)));
            // A generator's literal starts with its key.
            let name = spelling(node).split('=').next()?;
            for user in &objects {
                let namesakes = all_values(user.root())
                    .filter(|it| spelling(*it) == name)
                    .map(|it| (user, it));
                let is_target = |it: &Declared<'_>| {
                    targets
                        .iter()
                        .any(|target| is_same(*target, (it.object, it.node)))
                };
                places.extend(
                    namesakes
                        .filter(|it| declarations(*it, &objects).iter().any(is_target))
                        .take(MOST_LOCATIONS - places.len()),
                );
            }
            places.extend(
                targets
                    .into_iter()
                    .filter(|_| params.context.include_declaration),
            );
        }
        Some(self.locations(&paths, places))
    }

    /// The document's own path comes first.
    fn paths_around<'s>(&'s self, document: &'s Document, is_anywhere: bool) -> Vec<&'s str> {
        let mut paths = self.neighbours(&document.path);
        if is_anywhere {
            let bundles = self
                .folders
                .iter()
                .flat_map(|folder| &folder.layout.bundles);
            paths = bundles
                .flat_map(|it| &it.files)
                .map(String::as_str)
                .filter(|it| *it != document.path)
                .collect();
            paths.sort_unstable();
            paths.dedup();
        }
        paths.insert(0, &document.path);
        paths
    }

    /// The file or the other kustomization that a value of a kustomization names.
    fn named_file(&self, document: &Document, node: Node<'_>) -> Option<String> {
        let key = std::iter::successors(Some(node), |it| it.parent()).find_map(Node::holder)?;
        let text = node
            .as_str()
            .filter(|_| is_kustomization(&document.path) && key.key.id() != node.id())?;
        if matches!(key.name, "name" | "namespace" | "literals") {
            return None;
        }
        let path = absolute(
            parent(&document.path),
            text.split_once('=').map_or(text, |(_, path)| path),
        );
        let inside = KUSTOMIZATION_NAMES
            .iter()
            .map(|name| format!("{path}/{name}"));
        let mut paths = inside.chain([path.clone()]);
        paths.find(|path| {
            self.host
                .kind_of(path)
                .is_ok_and(|kind| kind == EntryKind::File)
        })
    }

    fn locations(&self, paths: &[&str], mut places: Vec<Place<'_>>) -> Vec<Location> {
        places.truncate(MOST_LOCATIONS);
        let mut locations = Vec::new();
        for places in places.chunk_by(|a, b| a.0.file == b.0.file) {
            let (object, node) = places[0];
            if let FileId::Input(index) = object.file {
                let positions = PositionIndex::new(node.source());
                let locate = |(_, node): &Place<'_>| {
                    self.location(paths[index], to_range(positions.range(node.span())))
                };
                locations.extend(places.iter().filter_map(locate));
            }
        }
        locations
    }
}

/// Where the name that a value uses is given.
fn declarations<'a>((object, node): Place<'a>, objects: &'a [Object]) -> Vec<Declared<'a>> {
    let is_value = node
        .holder()
        .is_some_and(|entry| entry.value.id() == node.id());
    let reference = Reference::at(object, node).filter(|_| is_value);
    let mut found = reference
        .map(|it| it.candidates(objects))
        .unwrap_or_default();
    found.retain(|declared| declared.name == spelling(node));
    found
}

fn spelling(node: Node<'_>) -> &str {
    node.as_str().unwrap_or(node.raw())
}

fn is_same(one: Place<'_>, other: Place<'_>) -> bool {
    (one.0.file, one.1.span()) == (other.0.file, other.1.span())
}

fn key_of(value: Node<'_>) -> Node<'_> {
    value.holder().map_or(value, |entry| entry.key)
}

fn all_values(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let (node, first) = (pending.pop()?, pending.len());
        pending.extend(node.items().chain(node.entries().map(|entry| entry.value)));
        pending[first..].reverse();
        Some(node)
    })
}

/// Whether a value is a map of the labels that pods are picked by.
fn is_selector(object: &Object, map: Node<'_>) -> bool {
    let name_of = |node: Option<Node<'_>>| {
        node.and_then(Node::holder)
            .map_or(String::new(), |it| it.name.to_owned())
    };
    // These two pick other things by their labels.
    map.is_map()
        && !matches!(object.kind(), "PersistentVolumeClaim" | "ServiceMonitor")
        && match name_of(Some(map)).as_str() {
            "selector" => matches!(object.kind(), "Service" | "ReplicationController"),
            "matchLabels" => matches!(
                name_of(map.parent()).as_str(),
                "selector" | "podSelector" | "labelSelector"
            ),
            _ => false,
        }
}

/// The map that a key or value is in or leads to.
fn maps_around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let value = node.holder().map(|entry| entry.value);
    [
        node.parent(),
        value,
        value.and_then(|it| it.get("matchLabels")),
    ]
    .into_iter()
    .flatten()
}

fn selector_around<'a>(object: &Object, node: Node<'a>) -> Option<Node<'a>> {
    maps_around(node).find(|map| is_selector(object, *map))
}

fn pod_labels_around<'a>(object: &'a Object, node: Node<'a>) -> Option<Node<'a>> {
    let labels = pod_template(object)?.at(&["metadata", "labels"])?;
    maps_around(node).find(|map| map.id() == labels.id())
}

/// The labels of the pods of `object`, if a selector of `user` picks them.
fn selected<'a>(wanted: Node<'_>, user: &Object, object: &'a Object) -> Option<Node<'a>> {
    let is_near = user
        .namespace()
        .zip(object.namespace())
        .is_none_or(|(a, b)| a == b);
    selects(wanted, object).filter(|_| is_near)
}
