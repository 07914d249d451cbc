//! An index of everything that is in the cluster or on its way there. It is the same for every release and order.

mod backend;
pub(crate) mod chart;
mod item;
pub(crate) mod references;
pub(crate) mod selector;
pub(crate) mod startup;
mod webhook;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use kubefit_model::{File, FileId, Object, Settings};
use kubefit_server::{Definition, Definitions, pod_template};

use self::chart::Chart;
use crate::merge::Existing;

pub(crate) use self::backend::Backend;
pub(crate) use self::item::ItemId;
pub use self::item::{Identity, Item};
pub(crate) use self::webhook::Webhook;

/// The namespaces that every cluster has.
pub(crate) const BUILT_IN_NAMESPACES: [&str; 4] =
    ["default", "kube-system", "kube-public", "kube-node-lease"];

pub fn is_built_in_namespace(name: &str) -> bool {
    BUILT_IN_NAMESPACES.contains(&name)
}

pub struct Inventory<'a> {
    /// The files of the input.
    pub files: &'a [File],
    /// The schemas of custom kinds.
    pub(crate) schemas: &'a Definitions<'a>,
    /// The input, then what is installed.
    pub items: Vec<Item<'a>>,
    pub(crate) webhooks: Vec<Webhook<'a>>,
    /// See [`Settings::forced_namespace`].
    forced_namespace: Option<&'a str>,
    pub(crate) chart: Chart<'a>,
    input_count: usize,
    previous_files: usize,
    first_copies: HashMap<Identity<'a>, ItemId>,
    /// A group and kind, and its index in `by_kind`.
    kinds: HashMap<(&'a str, &'a str), usize>,
    by_kind: Vec<Vec<ItemId>>,
    /// CRDs, by the group and kind that they define.
    definitions: HashMap<(&'a str, &'a str), Vec<ItemId>>,
    /// Pods and whatever makes pods, by namespace.
    workloads: HashMap<&'a str, Vec<ItemId>>,
    /// LimitRanges, ResourceQuotas and autoscalers, by kind and namespace.
    limits: HashMap<(&'a str, &'a str), Vec<ItemId>>,
    /// The namespaces that are installed, or hold something that is.
    installed_namespaces: HashSet<&'a str>,
}

impl<'a> Inventory<'a> {
    pub fn new(
        files: &'a [File],
        input: &'a [Object],
        installed: &'a [Object],
        schemas: &'a Definitions<'a>,
        settings: &'a Settings,
    ) -> Self {
        let forced_namespace = settings.forced_namespace();
        let objects = || input.iter().chain(installed).enumerate();
        let mut inventory = Self {
            files,
            schemas,
            items: Vec::with_capacity(input.len() + installed.len()),
            webhooks: Vec::new(),
            forced_namespace,
            chart: Chart::default(),
            input_count: input.len(),
            previous_files: settings.previous_files,
            first_copies: HashMap::with_capacity(input.len() + installed.len()),
            kinds: HashMap::new(),
            by_kind: Vec::new(),
            definitions: HashMap::new(),
            workloads: HashMap::new(),
            limits: HashMap::new(),
            installed_namespaces: HashSet::new(),
        };
        for (id, definition) in
            objects().filter_map(|(id, object)| Some((id, Definition::of(object)?)))
        {
            inventory
                .definitions
                .entry((definition.group(), definition.kind()))
                .or_default()
                .push(id);
        }
        for (id, object) in objects() {
            let (resource, is_namespaced) = match object.built_in {
                Some(kind) => (kind.resource, kind.namespaced),
                None => (inventory.definitions(object.group(), object.kind()).first())
                    .and_then(|&crd| {
                        Definition::of(
                            input
                                .get(crd)
                                .unwrap_or_else(|| &installed[crd - input.len()]),
                        )
                    })
                    .map_or(("", true), |definition| {
                        (definition.plural(), definition.is_namespaced())
                    }),
            };
            let is_installed = id >= input.len();
            let forced = forced_namespace.filter(|_| !is_installed);
            let identity = Identity {
                group: object
                    .built_in
                    .map_or_else(|| object.group(), |kind| kind.storage_group),
                kind: object.kind(),
                namespace: if is_namespaced {
                    forced
                        .or(object.namespace())
                        .unwrap_or(settings.default_namespace())
                } else {
                    ""
                },
                // kustomize renames a Namespace to the one that it puts everything in.
                name: forced
                    .filter(|_| object.is("", "Namespace"))
                    .unwrap_or(object.name()),
            };
            let pod = pod_template(object).filter(|_| identity.kind != "PodTemplate");
            inventory.add(Item {
                id,
                object,
                identity,
                resource,
                is_installed,
                pod,
                first_copy: id,
                next_copy: None,
            });
        }
        inventory.link_copies();
        inventory.chart = Chart::of(&inventory, settings.applier.profile());
        inventory.webhooks = Webhook::all_in(&inventory);
        inventory
    }

    /// Each chain of copies starts with what is installed, and goes on in input order.
    fn link_copies(&mut self) {
        let mut last_copies: Vec<_> = (0..self.items.len()).collect();
        for id in (self.input_count..self.items.len()).chain(0..self.input_count) {
            let identity = self.items[id].identity;
            let first = if identity.name.is_empty() {
                id
            } else {
                *self.first_copies.entry(identity).or_insert(id)
            };
            if first != id {
                self.items[id].first_copy = first;
                self.items[std::mem::replace(&mut last_copies[first], id)].next_copy = Some(id);
            }
        }
    }

    fn add(&mut self, item: Item<'a>) {
        let kind = *self
            .kinds
            .entry((item.identity.group, item.identity.kind))
            .or_insert(self.by_kind.len());
        self.by_kind.resize_with(self.kinds.len(), Vec::new);
        self.by_kind[kind].push(item.id);
        if item.pod.is_some() {
            self.workloads
                .entry(item.identity.namespace)
                .or_default()
                .push(item.id);
        }
        if item.is("", "LimitRange")
            || item.is("", "ResourceQuota")
            || item.is("autoscaling", "HorizontalPodAutoscaler")
        {
            let key = (item.identity.kind, item.identity.namespace);
            self.limits.entry(key).or_default().push(item.id);
        }
        if item.is_installed {
            let Identity {
                name, namespace, ..
            } = item.identity;
            self.installed_namespaces
                .insert(if item.is("", "Namespace") {
                    name
                } else {
                    namespace
                });
        }
        self.items.push(item);
    }

    pub fn has_installed_in(&self, namespace: &str) -> bool {
        self.installed_namespaces.contains(namespace)
    }

    /// The file that an object of the input is written in.
    pub fn file_of(&self, item: &Item<'_>) -> &'a File {
        let (FileId::Input(index) | FileId::Installed(index) | FileId::Schema(index)) =
            item.object.file;
        &self.files[index]
    }

    /// What the cluster has before the apply, of an object whose first manifest in the input this is.
    pub fn existing(&self, id: ItemId) -> Option<Existing<'a>> {
        let item = self
            .items
            .get(id)
            .filter(|item| !item.is_installed && self.is_installed(item))?;
        let earlier = || self.copies(item.identity).take_while(|copy| copy.id != id);
        let live = earlier().last().filter(|live| live.is_installed)?;
        if self.chart.leaves_alone(self, item)
            || self.chart.skips_hook(item)
            || (self.chart.has_hook(item) && self.is_previous(live))
        {
            return None;
        }
        let previous = earlier().filter(|copy| self.is_previous(copy)).last();
        Some(Existing {
            live: live.object,
            previous: previous.map(|previous| previous.object),
        })
    }

    /// Whether the applier leaves an installed object as it is, so that the input's manifest for it counts for nothing.
    pub fn is_overruled(&self, id: ItemId) -> bool {
        let item = &self.items[id];
        let is_installed = |copy: &Item<'_>| copy.is_installed && !self.is_previous(copy);
        self.chart.leaves_alone(self, item) && self.copies(item.identity).any(is_installed)
    }

    pub(crate) fn has_previous(&self) -> bool {
        self.previous_files > 0
    }

    /// Whether it stands in `previous`, and not in `installed`.
    pub fn is_previous(&self, item: &Item<'_>) -> bool {
        matches!(item.object.file, FileId::Installed(index) if index < self.previous_files)
    }

    pub fn input(&self) -> &[Item<'a>] {
        &self.items[..self.input_count]
    }

    /// Every manifest of one object: the installed one first, then in input order.
    pub fn copies(
        &self,
        identity: Identity<'_>,
    ) -> impl Iterator<Item = &Item<'a>> + Clone + use<'_, 'a> {
        let first = self.first_copies.get(&identity).map(|&id| &self.items[id]);
        std::iter::successors(first, |item| item.next_copy.map(|id| &self.items[id]))
    }

    /// Whether the cluster has the object before the apply begins.
    pub fn is_installed(&self, item: &Item<'_>) -> bool {
        self.items[item.first_copy].is_installed
    }

    pub fn of_kind(
        &self,
        group: &str,
        kind: &str,
    ) -> impl Iterator<Item = &Item<'a>> + Clone + use<'_, 'a> {
        let ids = self
            .kinds
            .get(&(group, kind))
            .map_or(&[][..], |&kind| &self.by_kind[kind]);
        ids.iter().map(|&id| &self.items[id])
    }

    /// The CRDs that define a kind.
    pub fn definitions(&self, group: &'a str, kind: &'a str) -> &[ItemId] {
        self.definitions
            .get(&(group, kind))
            .map_or(&[], Vec::as_slice)
    }

    /// Whether all that is known of an object's CRD is a JSON Schema.
    pub fn has_only_schema_of(&self, item: &Item<'_>) -> bool {
        item.object.built_in.is_none() && self.schemas.have_stand_in(item.object)
    }

    pub fn all_definitions(&self) -> impl Iterator<Item = (&Item<'a>, Definition<'a>)> + Clone {
        let crds = self.of_kind("apiextensions.k8s.io", "CustomResourceDefinition");
        crds.filter_map(|item| Some((item, Definition::of(item.object)?)))
    }

    /// `kind` is `LimitRange`, `ResourceQuota` or `HorizontalPodAutoscaler`.
    pub fn limits_in(&self, kind: &'a str, namespace: &'a str) -> impl Iterator<Item = &Item<'a>> {
        let ids = self.limits.get(&(kind, namespace));
        ids.into_iter().flatten().map(|&id| &self.items[id])
    }

    pub fn workloads_in(&self, namespace: &'a str) -> impl Iterator<Item = &Item<'a>> {
        self.workloads
            .get(namespace)
            .into_iter()
            .flatten()
            .map(|&id| &self.items[id])
    }
}
