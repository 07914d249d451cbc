//! The admission webhooks that the configurations declare.

use foldhash::HashSet;
use kubefit_model::{Place, quoted};
use kubefit_yaml::Node;

use super::{Backend, Inventory, Item, ItemId};

/// One entry of a configuration's `webhooks`, with the defaults of its API version.
pub(crate) struct Webhook<'a> {
    /// An index into [`Inventory::webhooks`].
    pub index: usize,
    pub configuration: ItemId,
    pub node: Node<'a>,
    pub fails_closed: bool,
    pub is_mutating: bool,
    /// None if it is reached by URL.
    pub backend: Option<Backend<'a>>,
    /// It is installed, or shares its Service with one that is.
    pub is_running: bool,
    pub matches_equivalents: bool,
    pub has_side_effects: bool,
}

impl<'a> Webhook<'a> {
    /// Mutating ones first, as the server calls them.
    pub fn all_in(inventory: &Inventory<'a>) -> Vec<Self> {
        let kinds = [
            "MutatingWebhookConfiguration",
            "ValidatingWebhookConfiguration",
        ];
        let configurations = kinds
            .into_iter()
            .flat_map(|kind| inventory.of_kind("admissionregistration.k8s.io", kind));
        let nodes = configurations
            .flat_map(|item| item.root().list("webhooks").map(move |node| (item, node)));
        let mut webhooks: Vec<_> = nodes
            .enumerate()
            .map(|(index, (item, node))| Self::new(index, item, node, inventory))
            .collect();
        let service = |webhook: &Self| webhook.backend.as_ref().map(|backend| backend.service);
        let running: HashSet<_> = webhooks
            .iter()
            .filter(|webhook| webhook.is_running)
            .filter_map(service)
            .collect();
        for webhook in &mut webhooks {
            webhook.is_running |=
                service(webhook).is_some_and(|service| running.contains(&service));
        }
        webhooks
    }

    fn new(
        index: usize,
        configuration: &Item<'a>,
        node: Node<'a>,
        inventory: &Inventory<'a>,
    ) -> Self {
        let is_v1 = configuration.object.version() == "v1";
        let is = |key, value: &str, default| {
            if node.text(key).is_empty() {
                default
            } else {
                node.text(key) == value
            }
        };
        Self {
            index,
            configuration: configuration.id,
            node,
            fails_closed: is("failurePolicy", "Fail", is_v1),
            is_mutating: configuration.identity.kind.starts_with("Mutating"),
            backend: node
                .at(&["clientConfig", "service"])
                .filter(|service| service.is_map())
                .map(|service| Backend::new(inventory, service)),
            is_running: configuration.is_installed,
            matches_equivalents: is("matchPolicy", "Equivalent", is_v1),
            has_side_effects: is("sideEffects", "Unknown", !is_v1)
                || is("sideEffects", "Some", false),
        }
    }

    pub fn name(&self) -> &'a str {
        self.node.text("name")
    }

    /// As in "the webhook `guard.example.com`".
    pub fn label(&self) -> String {
        format!("the webhook {}", quoted(self.name()))
    }

    /// Where a finding on one of its fields points. That is its name if it lacks the field.
    pub fn field(&self, key: &str) -> Node<'a> {
        self.node
            .get(key)
            .or_else(|| self.node.get("name"))
            .unwrap_or(self.node)
    }

    pub fn place(&self, inventory: &Inventory<'_>) -> Place {
        inventory.items[self.configuration]
            .object
            .place_of(self.field("name"))
    }
}
