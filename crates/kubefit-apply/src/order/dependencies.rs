//! Builds the graph, from the same needs and matches that the simulation checks.

use kubefit_model::Target;

use super::graph::{Graph, Vertex};
use crate::cluster::backend::Health;
use crate::cluster::matching::Request;
use crate::cluster::{Cluster, HeldObjects};
use crate::inventory::{Backend, Identity, Inventory, Item, ItemId, Webhook, references, startup};
use crate::needs::extension::Conversion;
use crate::needs::projects::is_within;
use crate::needs::{extension, kind, pod};

struct Finder<'a, 'b> {
    /// The cluster as it will be when everything is applied.
    cluster: Cluster<'a>,
    refused: &'b [bool],
    graph: Graph,
}

pub(super) fn find<'a>(
    inventory: &'a Inventory<'a>,
    held: &'a HeldObjects,
    refused: &[bool],
    target: &'a Target<'a>,
) -> Graph {
    let graph = Graph::new(refused.len(), inventory.webhooks.len());
    let mut finder = Finder {
        cluster: Cluster::new(inventory, held, refused, target),
        refused,
        graph,
    };
    let items = || inventory.input().iter().filter(|item| !refused[item.id]);
    // For each item, the copy that it updates.
    let mut previous = vec![None; refused.len()];
    for item in items() {
        previous[item.id] = finder.cluster.previous(item);
        finder.cluster.store(item);
    }

    let mut seen = vec![Vec::new(); inventory.webhooks.len()];
    for item in items() {
        finder.add_needs(item, previous[item.id]);
        for (webhook, _) in finder
            .cluster
            .webhooks_for(Request::to_apply(item, previous[item.id]), |_| true)
        {
            seen[webhook.index].push(item.id);
        }
    }
    for (webhook, seen) in inventory.webhooks.iter().zip(seen) {
        finder.add_webhook(webhook, seen);
    }
    finder.graph
}

impl<'a> Finder<'a, '_> {
    /// The first of several manifests that the plan applies, unless the cluster has one of them already.
    fn provider(
        &self,
        mut candidates: impl Iterator<Item = &'a Item<'a>> + Clone,
    ) -> Option<&'a Item<'a>> {
        if candidates.clone().any(|item| item.is_installed) {
            None
        } else {
            candidates.find(|item| !self.refused[item.id])
        }
    }

    fn after(&mut self, vertex: Vertex, needed: Identity<'_>) {
        // An installed copy is the first of the copies, and then there is nothing to wait for.
        let provider = self
            .cluster
            .inventory
            .copies(needed)
            .find(|copy| copy.is_installed || !self.refused[copy.id]);
        if let Some(provider) = provider.filter(|provider| !provider.is_installed) {
            self.graph.add(vertex, Vertex::Applied(provider.id));
        }
    }

    fn add_needs(&mut self, item: &'a Item<'a>, previous: Option<&Item<'_>>) {
        let vertex = Vertex::Applied(item.id);
        if let Some(previous) = previous.filter(|previous| !previous.is_installed) {
            self.graph.add(vertex, Vertex::Applied(previous.id));
        }
        self.after(vertex, Identity::of_namespace(item.identity.namespace));
        if item.object.built_in.is_none() {
            self.add_kind(item);
        }
        if item.is_bare_pod() {
            for needed in references::needed_for_admission(item) {
                self.after(vertex, needed.to);
            }
            match pod::awaited_namespace(&self.cluster, item) {
                Some(namespace) => {
                    _ = self.graph.add_wait(
                        vertex,
                        namespace.id,
                        "runs as this account, which a controller creates",
                    )
                }
                None => self.after(
                    vertex,
                    Identity::new("", "ServiceAccount", item.identity.namespace, "default"),
                ),
            }
        }
    }

    fn add_kind(&mut self, item: &'a Item<'a>) {
        let (inventory, vertex) = (self.cluster.inventory, Vertex::Applied(item.id));
        if let Some(crd) = self.provider(kind::serving_crds(inventory, item)) {
            // The backend goes first: a CRD with a placeholder certificate is not established without it.
            if let Some(backend) = Conversion::needed_by(item, crd, &self.cluster)
                .and_then(|conversion| conversion.backend)
            {
                self.after_backend(
                    vertex,
                    &backend,
                    "needs the conversion webhook that this serves",
                );
            }
            self.graph
                .add_wait(vertex, crd.id, "needs the kind that this defines");
        } else if let Some(api) = self.provider(extension::api_services(inventory, item))
            && self.graph.add_wait(vertex, api.id, "belongs to this API")
            && let Some(reference) = extension::api_service_reference(api)
        {
            self.after_backend(
                Vertex::Ready(api.id),
                &Backend::new(inventory, reference),
                "belongs to the API that this serves",
            );
        }
    }

    fn after_backend(&mut self, vertex: Vertex, backend: &Backend<'a>, purpose: &'static str) {
        if matches!(
            self.cluster.health(backend),
            Health::Starting(_) | Health::Up
        ) {
            self.after(vertex, backend.service);
        }
        if matches!(self.cluster.health(backend), Health::Starting(_)) {
            for &id in backend.workloads() {
                self.after_workload(vertex, self.cluster.item(id), purpose);
            }
        }
    }

    fn after_workload(&mut self, vertex: Vertex, workload: &'a Item<'a>, purpose: &'static str) {
        if self.cluster.holds(workload)
            && !workload.is_installed
            && self.graph.add_wait(vertex, workload.id, purpose)
        {
            for needed in startup::needs(self.cluster.inventory, vec![workload.identity]) {
                self.after(Vertex::Ready(workload.id), needed);
            }
        }
    }

    /// Puts the objects that a webhook is meant to see after it, except for those that its backend
    /// needs in order to start.
    fn add_webhook(&mut self, webhook: &'a Webhook<'a>, mut seen: Vec<ItemId>) {
        let configuration = self.cluster.item(webhook.configuration);
        if configuration.is_installed || !self.cluster.holds(configuration) {
            return;
        }
        let (answering, applied) = (
            Vertex::Answering(webhook.index),
            Vertex::Applied(configuration.id),
        );
        self.graph.add(answering, applied);
        let mut can_answer = true;
        if let Some(backend) = webhook.backend.as_ref().filter(|_| !webhook.is_running) {
            for workload in self.cluster.blocked_workloads(webhook) {
                self.after_workload(
                    applied,
                    workload,
                    "would refuse the pods of this, its own backend",
                );
            }
            self.after_backend(
                answering,
                backend,
                "goes through a webhook that this serves",
            );
            can_answer = match self.cluster.health(backend) {
                Health::Broken(_) => false,
                Health::Missing => !self.cluster.target.settings.fresh,
                Health::Up | Health::Starting(_) => true,
            };
        }
        seen.extend(self.claimed_by(webhook));
        let needed = self.graph.needed_by(answering);
        for id in seen {
            if can_answer && !needed.contains(&self.graph.index(Vertex::Applied(id))) {
                self.graph.add(Vertex::Applied(id), answering);
            } else if webhook.fails_closed {
                // An earlier copy of the configuration would be in the way as well.
                for copy in self
                    .cluster
                    .inventory
                    .copies(configuration.identity)
                    .filter(|copy| !copy.is_installed && !self.refused[copy.id])
                {
                    self.graph
                        .add(Vertex::Applied(copy.id), Vertex::Applied(id));
                }
            }
        }
    }

    /// A webhook without rules gets them from its backend, as Knative's and Tekton's do. It is named after its group.
    fn claimed_by(&self, webhook: &Webhook<'_>) -> Vec<ItemId> {
        if webhook.node.list("rules").next().is_some() {
            return Vec::new();
        }
        let custom = self
            .cluster
            .inventory
            .input()
            .iter()
            .filter(|item| item.object.built_in.is_none() && !self.refused[item.id]);
        custom
            .filter(|item| is_within(webhook.name(), item.identity.group))
            .map(|item| item.id)
            .collect()
    }
}
