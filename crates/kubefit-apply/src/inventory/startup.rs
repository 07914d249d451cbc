//! What a workload may need in order to become ready.
//!
//! When in doubt it counts an object as needed, because a plan never ends if it waits for a backend
//! while it holds back something that the backend needs.

use foldhash::{HashMap, HashSet, HashSetExt};
use kubefit_yaml::Node;

use super::selector::Labels;
use super::{Identity, Inventory, Item, ItemId, references};

const RBAC: &str = "rbac.authorization.k8s.io";
/// cert-manager's API group, and the one that it had before 0.11.
const CERT_MANAGER: [&str; 2] = ["cert-manager.io", "certmanager.k8s.io"];

/// The role bindings of each service account, by its namespace and name.
pub(super) type Grantees = HashMap<(String, String), Vec<ItemId>>;

/// What pods mount, and so what an operator or a Job may make for them.
pub(crate) const MOUNTED: [(&str, &str); 3] = [
    ("ConfigMap", "configmaps"),
    ("Secret", "secrets"),
    ("PersistentVolumeClaim", "persistentvolumeclaims"),
];

struct Needs<'a> {
    inventory: &'a Inventory<'a>,
    /// In the order found. What each of them needs is added in its turn.
    found: Vec<Identity<'a>>,
    known: HashSet<Identity<'a>>,
}

/// The first copies of what the backends of the input's webhooks need.
pub(crate) fn needed_by_backends<'a>(inventory: &'a Inventory<'a>) -> HashSet<ItemId> {
    let backends = inventory
        .webhooks
        .iter()
        .filter(|webhook| !webhook.is_running)
        .flat_map(|webhook| &webhook.backend);
    let parts = backends.flat_map(|backend| {
        backend
            .workloads()
            .iter()
            .map(|&id| inventory.items[id].identity)
            .chain([backend.service])
    });
    let needed = needs(inventory, parts.collect()).into_iter();
    needed
        .filter_map(|needed| Some(inventory.copies(needed).next()?.id))
        .collect()
}

/// Whether something may make objects of a [`MOUNTED`] resource once it runs, as operators and Jobs often do.
pub(crate) fn may_be_made_at_run_time(inventory: &Inventory<'_>, resource: &str) -> bool {
    let makes = |item: &Item<'_>, resource: &str| {
        let grants_creation =
            |rule: Node<'_>| grants(rule, "verbs", "create") && grants(rule, "resources", resource);
        item.object.built_in.is_none()
            || (item.identity.kind == "StatefulSet" && resource == "persistentvolumeclaims")
            || (item.identity.kind.ends_with("Role")
                && item.root().list("rules").any(grants_creation))
    };
    inventory.shelves().iter().any(|shelf| {
        let made = shelf.made_at_run_time.get_or_init(|| {
            let resources = MOUNTED.into_iter().map(|(_, resource)| resource);
            resources
                .filter(|it| shelf.items.iter().any(|item| makes(item, it)))
                .collect()
        });
        made.contains(&resource)
    })
}

fn grantees(items: &[Item<'_>]) -> Grantees {
    let mut grantees = Grantees::default();
    for binding in items
        .iter()
        .filter(|it| it.is(RBAC, "RoleBinding") || it.is(RBAC, "ClusterRoleBinding"))
    {
        for account in binding
            .root()
            .list("subjects")
            .filter(|it| it.text("kind") == "ServiceAccount")
        {
            let home = Some(account.text("namespace")).filter(|name| !name.is_empty());
            let key = (
                home.unwrap_or(binding.identity.namespace).to_owned(),
                account.text("name").to_owned(),
            );
            grantees.entry(key).or_default().push(binding.id);
        }
    }
    grantees
}

/// The objects themselves, and all that they need.
pub(crate) fn needs<'a>(
    inventory: &'a Inventory<'a>,
    objects: Vec<Identity<'a>>,
) -> Vec<Identity<'a>> {
    let mut needs = Needs {
        inventory,
        found: Vec::new(),
        known: HashSet::new(),
    };
    needs.add(objects);
    let mut next = 0;
    while let Some(&identity) = needs.found.get(next) {
        next += 1;
        match inventory.copies(identity).last() {
            Some(item) if item.pod.is_some() => needs.of_pods(item),
            Some(item) if CERT_MANAGER.contains(&item.identity.group) => match identity.kind {
                "Certificate" => needs.of_certificate(item),
                "Issuer" => needs.of_issuer(item),
                _ => {}
            },
            None if identity.kind == "Secret" => needs.of_generated_secret(identity),
            _ => {}
        }
    }
    needs.found
}

impl<'a> Needs<'a> {
    fn add(&mut self, identities: impl IntoIterator<Item = Identity<'a>>) {
        self.found.extend(
            identities
                .into_iter()
                .filter(|identity| self.known.insert(*identity)),
        );
    }

    fn of_pods(&mut self, workload: &Item<'a>) {
        self.add(
            references::needed_for_admission(workload)
                .chain(references::needed_to_start(workload))
                .map(|reference| reference.to),
        );
        let (inventory, namespace) = (self.inventory, workload.identity.namespace);
        let account = references::account(workload).map_or("default", |account| account.to.name);
        let key = (namespace.to_owned(), account.to_owned());
        let lists = (inventory.shelves())
            .map(|it| it.grantees.get_or_init(|| grantees(&it.items)).get(&key));
        for binding in inventory.listed(lists) {
            let reference = binding.nearest(&["roleRef"]);
            let role_namespace = if reference.text("kind") == "Role" {
                binding.identity.namespace
            } else {
                ""
            };
            let role = Identity::new(
                RBAC,
                reference.text("kind"),
                role_namespace,
                reference.text("name"),
            );
            self.add([binding.identity, role]);
            for role in inventory.copies(role) {
                self.of_role(role, namespace);
            }
        }
    }

    /// A controller fails without the CRDs that it watches, and may read its settings through the API.
    fn of_role(&mut self, role: &Item<'a>, namespace: &str) {
        let inventory = self.inventory;
        if let Some(aggregation) = role.root().get("aggregationRule") {
            let is_part = |part: &&Item<'a>| {
                let labels = Labels::of(Some(part.root()));
                part.root().get("aggregationRule").is_none()
                    && aggregation
                        .list("clusterRoleSelectors")
                        .any(|selector| labels.satisfy(Some(selector)))
            };
            for part in inventory.of_kind(RBAC, "ClusterRole").filter(is_part) {
                self.add([part.identity]);
                self.of_role(part, namespace);
            }
        }
        let reads = |group: &str, resource: &str, name: &str| {
            role.root().list("rules").any(|rule| {
                let covers_name = name.is_empty()
                    || rule.list("resourceNames").next().is_none()
                    || grants(rule, "resourceNames", name);
                grants(rule, "apiGroups", group)
                    && grants(rule, "resources", resource)
                    && covers_name
            })
        };
        let crds = inventory
            .all_definitions()
            .filter(|(_, definition)| reads(definition.group(), definition.plural(), ""));
        self.add(crds.map(|(crd, _)| crd.identity));
        let settings = ["ConfigMap", "Secret"].into_iter().flat_map(|kind| {
            inventory
                .in_namespace(namespace)
                .filter(move |item| item.is("", kind))
        });
        let readable = settings.filter(|item| reads("", item.resource, item.identity.name));
        self.add(readable.map(|item| item.identity));
    }

    /// A Secret that no manifest holds comes from a resource that names it, as a Certificate does, or else from a Job.
    fn of_generated_secret(&mut self, secret: Identity<'a>) {
        let neighbours = self
            .inventory
            .in_namespace(secret.namespace)
            .take_while(|item| !item.is_installed);
        let names_it = |item: &&Item<'_>| {
            item.object.built_in.is_none()
                && item.object.text_at(&["spec", "secretName"]) == secret.name
        };
        match neighbours.clone().find(names_it) {
            Some(maker) => self.add([maker.identity]),
            None => self.add(
                neighbours
                    .filter(|item| item.is("batch", "Job"))
                    .map(|job| job.identity),
            ),
        }
    }

    /// A Certificate is signed by its issuer, which is an Issuer unless it says otherwise.
    fn of_certificate(&mut self, certificate: &Item<'a>) {
        let Identity {
            group, namespace, ..
        } = certificate.identity;
        let issuer = |key| certificate.object.text_at(&["spec", "issuerRef", key]);
        self.add([match issuer("kind") {
            "ClusterIssuer" => Identity::new(group, "ClusterIssuer", "", issuer("name")),
            _ => Identity::new(group, "Issuer", namespace, issuer("name")),
        }]);
    }

    /// An Issuer may sign with a Secret, which often comes from another Certificate.
    fn of_issuer(&mut self, issuer: &Item<'a>) {
        let secret = issuer.object.text_at(&["spec", "ca", "secretName"]);
        if !secret.is_empty() {
            self.add([Identity::new(
                "",
                "Secret",
                issuer.identity.namespace,
                secret,
            )]);
        }
    }
}

/// Whether a list of an RBAC rule covers a word.
pub(crate) fn grants(rule: Node<'_>, list: &str, wanted: &str) -> bool {
    rule.words(list).any(|word| word == "*" || word == wanted)
}
