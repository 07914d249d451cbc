//! The Service and the pods behind a webhook or an aggregated API.

use kubefit_model::quoted;
use kubefit_yaml::Node;

use super::selector::Labels;
use super::{Identity, Inventory, ItemId};

pub(crate) struct Backend<'a> {
    pub service: Identity<'a>,
    /// The workloads that the Service selects. None if it has no selector, and so leads outside the manifests.
    pub workloads: Option<Vec<ItemId>>,
}

impl<'a> Backend<'a> {
    /// `reference` has the Service's `namespace` and `name`.
    pub fn new(inventory: &Inventory<'a>, reference: Node<'a>) -> Self {
        let in_namespace =
            |namespace| Identity::new("", "Service", namespace, reference.text("name"));
        // When kustomize moves a Service to another namespace, it corrects the references to it.
        let service = inventory
            .forced_namespace
            .map(in_namespace)
            .filter(|moved| inventory.copies(*moved).any(|copy| !copy.is_installed))
            .unwrap_or_else(|| in_namespace(reference.text("namespace")));
        let Some(manifest) = inventory.copies(service).last() else {
            return Self {
                service,
                workloads: Some(Vec::new()),
            };
        };
        let selector = manifest
            .root()
            .at(&["spec", "selector"])
            .filter(|selector| selector.entries().len() > 0);
        let workloads = selector.map(|selector| {
            let servers = inventory
                .workloads_in(service.namespace)
                .filter(|workload| workload.identity.group != "batch");
            servers
                .filter(|workload| Labels::of(workload.pod).include(selector))
                .map(|workload| workload.id)
                .collect()
        });
        Self { service, workloads }
    }

    pub fn workloads(&self) -> &[ItemId] {
        self.workloads.as_deref().unwrap_or_default()
    }

    /// As in "Service `guard` in namespace `shop`".
    pub fn label(&self) -> String {
        format!(
            "{} in namespace {}",
            self.service.label(),
            quoted(self.service.namespace)
        )
    }
}
