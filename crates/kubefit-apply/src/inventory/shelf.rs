//! The index of one side: the input, or what is installed. Many inputs can share the latter.

use std::sync::OnceLock;

use foldhash::{HashMap, HashMapExt};
use kubefit_model::{Object, Settings};
use kubefit_server::{Definition, pod_template};

use super::addresses::{Address, addresses_of};
use super::startup::Grantees;
use super::{Identity, Item, ItemId};

/// The ids of installed items start here, so that they are the same beside any input.
pub(crate) const FIRST_INSTALLED: ItemId = usize::MAX / 2;

type Groups<K> = HashMap<K, Vec<ItemId>>;

#[derive(Default)]
pub(super) struct Shelf<'a> {
    pub items: Vec<Item<'a>>,
    /// The first and the last copy on this shelf.
    pub copies: HashMap<Identity<'a>, (ItemId, ItemId)>,
    /// By group and kind.
    pub by_kind: Groups<(&'a str, &'a str)>,
    /// A Namespace has an entry, but is not in it.
    pub by_namespace: Groups<&'a str>,
    /// CRDs, by the group and kind that they define.
    pub definitions: Groups<(&'a str, &'a str)>,
    /// Pods and whatever makes pods, by namespace.
    pub workloads: Groups<&'a str>,
    /// LimitRanges, ResourceQuotas and autoscalers, by kind and namespace.
    pub limits: Groups<(&'a str, &'a str)>,
    /// The installed Service that last asked for each address.
    pub addresses: HashMap<Address<'a>, ItemId>,
    pub grantees: OnceLock<Grantees>,
    /// The resources of which its objects may make more, once they run.
    pub made_at_run_time: OnceLock<Vec<&'static str>>,
}

/// What a CRD says about where its resources are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Home<'a> {
    resource: &'a str,
    is_namespaced: bool,
}

/// The home of each custom kind, by group and kind.
pub(super) type Homes<'a> = HashMap<(&'a str, &'a str), Home<'a>>;

/// Of two CRDs for one kind, the first counts.
pub(super) fn homes_in(objects: &[Object]) -> Homes<'_> {
    let crds = objects.iter().rev().filter_map(Definition::of);
    crds.map(|crd| {
        let home = Home {
            resource: crd.plural(),
            is_namespaced: crd.is_namespaced(),
        };
        ((crd.group(), crd.kind()), home)
    })
    .collect()
}

impl<'a> Shelf<'a> {
    /// With `installed`, the objects are the input. The first of `homes` that has a kind counts.
    pub fn new(
        objects: &'a [Object],
        installed: Option<&Self>,
        homes: &[&Homes<'a>],
        settings: &'a Settings,
    ) -> Self {
        let mut shelf = Self {
            items: Vec::with_capacity(objects.len()),
            copies: HashMap::with_capacity(objects.len()),
            ..Self::default()
        };
        let is_installed = installed.is_none();
        let first_id = if is_installed { FIRST_INSTALLED } else { 0 };
        let forced = settings.forced_namespace().filter(|_| !is_installed);
        for (id, object) in (first_id..).zip(objects) {
            let custom = || {
                homes
                    .iter()
                    .find_map(|it| it.get(&(object.group(), object.kind())))
            };
            let (resource, is_namespaced) = match object.built_in {
                Some(kind) => (kind.resource, kind.namespaced),
                None => custom().map_or(("", true), |home| (home.resource, home.is_namespaced)),
            };
            let identity = Identity {
                group: (object.built_in).map_or_else(|| object.group(), |kind| kind.storage_group),
                kind: object.kind(),
                namespace: if is_namespaced {
                    (forced.or(object.namespace())).unwrap_or(settings.default_namespace())
                } else {
                    ""
                },
                // kustomize renames a Namespace to the one that it puts everything in.
                name: (forced.filter(|_| object.is("", "Namespace"))).unwrap_or(object.name()),
            };
            let own_first = shelf.link(identity, id, first_id);
            let installed_first = installed.and_then(|it| it.copies.get(&identity));
            shelf.add(Item {
                id,
                object,
                identity,
                resource,
                is_installed,
                pod: pod_template(object).filter(|_| identity.kind != "PodTemplate"),
                first_copy: installed_first.map_or(own_first, |(first, _)| *first),
                next_copy: None,
            });
        }
        shelf
    }

    /// Puts an item at the end of its chain of copies, and returns the first.
    fn link(&mut self, identity: Identity<'a>, id: ItemId, first_id: ItemId) -> ItemId {
        if identity.name.is_empty() {
            return id;
        }
        let (first, last) = self.copies.entry(identity).or_insert((id, id));
        if *first != id {
            self.items[std::mem::replace(last, id) - first_id].next_copy = Some(id);
        }
        *first
    }

    fn add(&mut self, item: Item<'a>) {
        let (
            id,
            Identity {
                group,
                kind,
                namespace,
                name,
            },
        ) = (item.id, item.identity);
        self.by_kind.entry((group, kind)).or_default().push(id);
        self.by_namespace.entry(namespace).or_default().push(id);
        if item.is("", "Namespace") {
            self.by_namespace.entry(name).or_default();
        }
        if let Some(crd) = Definition::of(item.object) {
            (self
                .definitions
                .entry((crd.group(), crd.kind()))
                .or_default())
            .push(id);
        }
        if item.pod.is_some() {
            self.workloads.entry(namespace).or_default().push(id);
        }
        if item.is("", "LimitRange")
            || item.is("", "ResourceQuota")
            || item.is("autoscaling", "HorizontalPodAutoscaler")
        {
            self.limits.entry((kind, namespace)).or_default().push(id);
        }
        if item.is_installed && item.is("", "Service") {
            (self.addresses).extend(addresses_of(&item).map(|(address, _)| (address, id)));
        }
        self.items.push(item);
    }
}
