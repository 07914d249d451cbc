//! What a caller that reads a cluster asks of a checker, and tells it.

use std::sync::Arc;

use kubefit_api::Release;
use kubefit_apply::{Inventory, Item};
use kubefit_model::{File, Finding, Sort};

use super::{CLUSTER_UNCHECKED, Checker};

/// What makes two manifests the same object, whatever their API versions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectKey {
    pub group: String,
    pub kind: String,
    /// Empty if it is cluster-scoped.
    pub namespace: String,
    pub name: String,
}

/// An object whose live form bears on a check.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub name: ObjectKey,
    /// The name of its kind in URLs. Empty if the kind is unknown.
    pub resource: String,
    /// Those in which it may be asked for, the best first.
    pub api_versions: Vec<String>,
    /// Otherwise an object of the input refers to it.
    pub is_in_input: bool,
}

impl ObjectKey {
    fn of(item: &Item<'_>) -> Self {
        let identity = item.identity;
        Self {
            group: identity.group.to_owned(),
            kind: identity.kind.to_owned(),
            namespace: identity.namespace.to_owned(),
            name: identity.name.to_owned(),
        }
    }
}

impl Checker {
    pub fn has_snapshot(&self) -> bool {
        self.settings.has_snapshot
    }

    pub fn release(&self) -> Release {
        self.settings.release
    }

    /// The off-by-default group/versions that the cluster serves.
    pub fn apis(&self) -> Vec<String> {
        let apis = self.settings.apis.iter();
        apis.map(|(group, version)| format!("{group}/{version}"))
            .collect()
    }

    /// The on-by-default group/versions that the cluster does not serve.
    pub fn unserved_apis(&self) -> Vec<String> {
        let apis = self.settings.unserved_apis.iter();
        apis.map(|(group, version)| format!("{group}/{version}"))
            .collect()
    }

    /// What installed CRDs and aggregated APIs serve: each group/version, alone and with each kind that is known.
    pub fn added_apis(&self) -> Vec<String> {
        let mut apis = Vec::new();
        for object in self.installed_objects() {
            let Some(spec) = object.root().get("spec") else {
                continue;
            };
            let group = spec.text("group");
            if object.is("apiextensions.k8s.io", "CustomResourceDefinition") {
                let kind = object.text_at(&["spec", "names", "kind"]);
                let served = (spec.list("versions"))
                    .filter(|it| it.get("served").and_then(|it| it.as_bool()) == Some(true))
                    .map(|it| it.text("name"));
                // A CRD of `v1beta1` may name its only version.
                let only = (spec.get("versions").is_none()).then(|| spec.text("version"));
                for version in served.chain(only) {
                    apis.extend([
                        format!("{group}/{version}"),
                        format!("{group}/{version}/{kind}"),
                    ]);
                }
            } else if object.is("apiregistration.k8s.io", "APIService")
                && !object.text_at(&["spec", "service", "name"]).is_empty()
            {
                apis.push(format!("{group}/{}", spec.text("version")));
            }
        }
        apis
    }

    /// This checker, with the objects that the cluster was asked for and lacks.
    pub fn knowing_absent(mut self, names: Vec<ObjectKey>) -> Self {
        let words = |it: ObjectKey| [it.group, it.kind, it.namespace, it.name];
        let mut names: Vec<_> = names.into_iter().map(words).collect();
        names.sort_on(Clone::clone);
        self.settings.absent_objects = Arc::new(names);
        self
    }

    /// This checker, with the namespace of the kubeconfig's context.
    pub fn with_context_namespace(mut self, namespace: Option<String>) -> Self {
        self.settings.context_namespace = namespace;
        self
    }

    /// This checker, for manifests that wait for other things to be installed. What a snapshot lacks may yet come.
    pub fn awaiting_others(mut self) -> Self {
        self.settings.listed_kinds.clear();
        self
    }

    /// This checker, with the objects that could not be read from the cluster. Each gets a note.
    pub fn unaware_of(mut self, mut names: Vec<ObjectKey>) -> Self {
        names.sort_on(Clone::clone);
        self.unseen = Arc::new(names);
        self
    }

    /// The objects of these files, and the accounts that their pods name.
    pub fn wanted_objects(&self, files: &[File]) -> Vec<Wanted> {
        let bundle = self.read(files);
        let catalog = self.catalog(files, &bundle);
        let definitions = self.definitions(&bundle, &catalog);
        let inventory = self.inventory(files, &bundle, &definitions);
        let mut wanted = Vec::new();
        for item in inventory.input() {
            let (name, object) = (ObjectKey::of(item), item.object);
            let mut api_versions = vec![object.api_version().to_owned()];
            if let Some(kind) = object.built_in {
                let others = kind.alternatives().into_iter();
                let equivalents = others.filter(|other| other.name == kind.name);
                api_versions.extend(equivalents.map(|other| other.api_version()));
            }
            let spec = item.pod.and_then(|pod| pod.get("spec"));
            let accounts = ["serviceAccountName", "serviceAccount"]
                .into_iter()
                .filter_map(|key| spec?.get(key)?.as_str());
            wanted.extend(accounts.take(1).map(|account| Wanted {
                name: ObjectKey {
                    group: String::new(),
                    kind: "ServiceAccount".to_owned(),
                    namespace: name.namespace.clone(),
                    name: account.to_owned(),
                },
                resource: "serviceaccounts".to_owned(),
                api_versions: vec!["v1".to_owned()],
                is_in_input: false,
            }));
            wanted.push(Wanted {
                name,
                resource: item.resource.to_owned(),
                api_versions,
                is_in_input: true,
            });
        }
        wanted
    }

    pub(super) fn notes_on_unseen(&self, inventory: &Inventory<'_>) -> Vec<Finding> {
        let mut notes = Vec::new();
        let is_unseen = |item: &&Item<'_>| {
            !self.unseen.is_empty() && self.unseen.binary_search(&ObjectKey::of(item)).is_ok()
        };
        for item in inventory.input().iter().filter(is_unseen) {
            let message =
                "this object could not be read from the cluster, so it was checked as a new one";
            let mut note = Finding::on(&CLUSTER_UNCHECKED, item.object, item.name_node(), message);
            note.help(
                "read the cluster as a user who may get it, or give its last manifest as previous",
            );
            note.object = Some(item.id);
            notes.push(note);
        }
        notes
    }
}
