//! An index of everything that is in the cluster or on its way there. It is the same for every release and order.

pub(crate) mod addresses;
mod backend;
pub(crate) mod chart;
mod item;
pub(crate) mod references;
pub(crate) mod selector;
mod shelf;
pub(crate) mod startup;
mod webhook;

use std::ops::Index;
use std::sync::Arc;

use kubefit_model::{File, FileId, Object, Settings};
use kubefit_server::{Definition, Definitions};

use self::addresses::Address;
use self::chart::Chart;
use self::shelf::{Homes, Shelf, homes_in};
use crate::merge::Existing;

pub(crate) use self::backend::Backend;
pub(crate) use self::item::ItemId;
pub use self::item::{Identity, Item};
pub(crate) use self::shelf::FIRST_INSTALLED;
pub(crate) use self::webhook::Webhook;

/// The namespaces that every cluster has.
pub(crate) const BUILT_IN_NAMESPACES: [&str; 4] =
    ["default", "kube-system", "kube-public", "kube-node-lease"];

pub fn is_built_in_namespace(name: &str) -> bool {
    BUILT_IN_NAMESPACES.contains(&name)
}

/// What is installed, indexed once for any number of inputs.
pub struct InstalledIndex<'a> {
    objects: &'a [Object],
    homes: Homes<'a>,
    shelf: Arc<Shelf<'a>>,
}

impl<'a> InstalledIndex<'a> {
    pub fn new(objects: &'a [Object], settings: &'a Settings) -> Self {
        let homes = homes_in(objects);
        Self {
            objects,
            shelf: Arc::new(Shelf::new(objects, None, &[&homes], settings)),
            homes,
        }
    }
}

/// The items of the input and of what is installed, by id.
pub struct Items<'a> {
    input: Shelf<'a>,
    installed: Arc<Shelf<'a>>,
}

impl<'a> Index<ItemId> for Items<'a> {
    type Output = Item<'a>;

    fn index(&self, id: ItemId) -> &Item<'a> {
        match id.checked_sub(FIRST_INSTALLED) {
            Some(index) => &self.installed.items[index],
            None => &self.input.items[id],
        }
    }
}

pub struct Inventory<'a> {
    /// The files of the input.
    pub files: &'a [File],
    /// The schemas of custom kinds.
    pub(crate) schemas: &'a Definitions<'a>,
    pub items: Items<'a>,
    pub(crate) webhooks: Vec<Webhook<'a>>,
    /// See [`Settings::forced_namespace`].
    forced_namespace: Option<&'a str>,
    pub(crate) chart: Chart<'a>,
    previous_files: usize,
}

impl<'a> Inventory<'a> {
    pub fn new(
        files: &'a [File],
        input: &'a [Object],
        installed: &InstalledIndex<'a>,
        schemas: &'a Definitions<'a>,
        settings: &'a Settings,
    ) -> Self {
        let homes = [&homes_in(input), &installed.homes];
        // A CRD of the input may tell more about installed resources than the index knew.
        let is_outdated = homes[0].iter().any(|(kind, home)| {
            installed.shelf.by_kind.contains_key(kind) && installed.homes.get(kind) != Some(home)
        });
        let installed = match is_outdated {
            true => Arc::new(Shelf::new(installed.objects, None, &homes, settings)),
            false => Arc::clone(&installed.shelf),
        };
        let mut inventory = Self {
            files,
            schemas,
            items: Items {
                input: Shelf::new(input, Some(&installed), &homes, settings),
                installed,
            },
            webhooks: Vec::new(),
            forced_namespace: settings.forced_namespace(),
            chart: Chart::default(),
            previous_files: settings.previous_files,
        };
        inventory.chart = Chart::of(&inventory, settings.applier.profile());
        inventory.webhooks = Webhook::all_in(&inventory);
        inventory
    }

    fn shelves(&self) -> [&Shelf<'a>; 2] {
        [&self.items.input, &self.items.installed]
    }

    /// The items that an index lists, first of the input and then of what is installed.
    fn listed<'s>(
        &'s self,
        lists: [Option<&'s Vec<ItemId>>; 2],
    ) -> impl Iterator<Item = &'s Item<'a>> + Clone + use<'s, 'a> {
        let [input, installed] = lists.map(|ids| ids.map_or(&[][..], Vec::as_slice));
        input.iter().chain(installed).map(|&id| &self.items[id])
    }

    /// Whether a namespace is installed, or holds something that is.
    pub fn has_installed_in(&self, namespace: &str) -> bool {
        self.items.installed.by_namespace.contains_key(namespace)
    }

    pub(crate) fn installed_count(&self) -> usize {
        self.items.installed.items.len()
    }

    /// The installed copy that counts. Of an object that is both in `previous` and in `installed`, that is the export.
    pub(crate) fn last_installed(&self, identity: Identity<'a>) -> Option<&Item<'a>> {
        let (_, last) = self.items.installed.copies.get(&identity)?;
        Some(&self.items[*last])
    }

    pub(crate) fn installed_holder_of(&self, address: Address<'a>) -> Option<&Item<'a>> {
        Some(&self.items[*self.items.installed.addresses.get(&address)?])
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
            .input()
            .get(id)
            .filter(|item| self.is_installed(item))?;
        let earlier = || self.copies(item.identity).take_while(|copy| copy.id != id);
        let whole = earlier().filter(|copy| !copy.object.is_abridged());
        let live = whole.last().filter(|live| live.is_installed)?;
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
        &self.items.input.items
    }

    /// Every manifest of one object: the installed one first, then in input order.
    pub fn copies(
        &self,
        identity: Identity<'_>,
    ) -> impl Iterator<Item = &Item<'a>> + Clone + use<'_, 'a> {
        let [input, installed] = self.shelves().map(|shelf| {
            let first = shelf.copies.get(&identity).map(|&(id, _)| &self.items[id]);
            std::iter::successors(first, |item| item.next_copy.map(|id| &self.items[id]))
        });
        installed.chain(input)
    }

    /// Whether the cluster has the object before the apply begins.
    pub fn is_installed(&self, item: &Item<'_>) -> bool {
        item.first_copy >= FIRST_INSTALLED
    }

    pub fn of_kind<'s>(
        &'s self,
        group: &'s str,
        kind: &'s str,
    ) -> impl Iterator<Item = &'s Item<'a>> + Clone + use<'s, 'a> {
        self.listed(self.shelves().map(|it| it.by_kind.get(&(group, kind))))
    }

    /// With an empty name, the cluster-scoped objects.
    pub(crate) fn in_namespace(
        &self,
        name: &str,
    ) -> impl Iterator<Item = &Item<'a>> + Clone + use<'_, 'a> {
        self.listed(self.shelves().map(|it| it.by_namespace.get(name)))
    }

    /// The CRDs that define a kind.
    pub fn definitions(
        &self,
        group: &'a str,
        kind: &'a str,
    ) -> impl Iterator<Item = &Item<'a>> + Clone {
        self.listed(self.shelves().map(|it| it.definitions.get(&(group, kind))))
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
        self.listed(self.shelves().map(|it| it.limits.get(&(kind, namespace))))
    }

    pub fn workloads_in(&self, namespace: &'a str) -> impl Iterator<Item = &Item<'a>> {
        self.listed(self.shelves().map(|it| it.workloads.get(namespace)))
    }
}
