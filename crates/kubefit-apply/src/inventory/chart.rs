//! What the input is as a Helm chart: where its objects stand in it, and whether its release exists.

use kubefit_model::{HelmHook, HelmSources, Profile};

use super::{Inventory, Item};

pub(crate) const RELEASE_NAME: &str = "meta.helm.sh/release-name";

#[derive(Default)]
pub(crate) struct Chart<'a> {
    /// For each object of the input, its path in the chart, or else its file's name. Empty unless the applier installs charts.
    pub paths: Vec<&'a str>,
    pub is_upgrade: bool,
    leaves_crds_alone: bool,
}

impl<'a> Chart<'a> {
    pub(super) fn of(inventory: &Inventory<'a>, applier: &Profile) -> Self {
        if !applier.installs_chart {
            return Self::default();
        }
        let mut paths = Vec::new();
        for items in inventory
            .input()
            .chunk_by(|a, b| a.object.file == b.object.file)
        {
            let file = inventory.file_of(&items[0]);
            let sources = HelmSources::new(&file.text);
            let path = |item: &Item<'_>| sources.at(item.root().span()).unwrap_or(&file.name);
            paths.extend(items.iter().map(path));
        }
        let is_in_a_release = |item: &Item<'_>| {
            let mut copies = inventory.copies(item.identity);
            copies.any(|copy| copy.is_installed && !copy.annotation(RELEASE_NAME).is_empty())
        };
        let is_upgrade = inventory.has_previous() || inventory.input().iter().any(is_in_a_release);
        Self {
            paths,
            is_upgrade,
            leaves_crds_alone: is_upgrade || !applier.updates_crds_folder,
        }
    }

    pub fn is_in_crds_folder(&self, item: &Item<'_>) -> bool {
        self.paths
            .get(item.id)
            .is_some_and(|path| HelmSources::is_in_crds_folder(path))
    }

    /// Whether Helm sends nothing for it, because it is in `crds/` and the cluster has it.
    pub fn leaves_alone(&self, inventory: &Inventory<'_>, item: &Item<'_>) -> bool {
        self.leaves_crds_alone && self.is_in_crds_folder(item) && inventory.is_installed(item)
    }

    /// Whether it is a hook that an upgrade does not run.
    pub fn skips_hook(&self, item: &Item<'_>) -> bool {
        let is_due =
            |hook: HelmHook<'_>| hook.runs_on("pre-upgrade") || hook.runs_on("post-upgrade");
        self.is_upgrade && HelmHook::of(item.object).is_some_and(|hook| !is_due(hook))
    }

    /// Whether it is a hook. The last release's hook may have been deleted since.
    pub fn has_hook(&self, item: &Item<'_>) -> bool {
        !self.paths.is_empty() && HelmHook::of(item.object).is_some()
    }
}
