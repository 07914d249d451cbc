//! ResourceQuotas.

use foldhash::HashMap;
use kubefit_api::Quantity;
use kubefit_model::{quoted, rule};
use kubefit_server::selector::meets;
use kubefit_server::{Amounts, quantity_of};
use kubefit_yaml::Node;

use super::resources::{Demand, PodDemand, spelled};
use super::{limit_range, unchecked};
use crate::cluster::Cluster;
use crate::cluster::existence::unless_it_exists;
use crate::inventory::{Item, ItemId};

rule! {
    /// An object takes its namespace over a ResourceQuota, or a container leaves out a resource that one tracks.
    ///
    /// A quota takes effect only when a controller has filled in its `status`, so this is an error for an installed
    /// quota and a warning for one in the input. For a workload's pods it is always a warning. So it is where the
    /// quota's `used` may count the object already: `--cluster` looks for the object, and `--fresh` says that it is new.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ResourceQuota
    /// metadata: {name: modest}
    /// spec: {hard: {requests.cpu: 1}}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec: {containers: [{name: app, image: nginx, resources: {requests: {cpu: 2}}}]}
    /// ```
    pub(crate) QUOTA_EXCEEDED = "quota-exceeded", Warning
    symptom {
        messages: &["exceeded quota: {needed}, requested"],
        cause: "the object would take its namespace over the quota {needed}",
        remedy: "ask for less, or raise the quota; `kubectl describe quota` shows what is used",
        cluster: "the quota is in the cluster, and is used up: give it as `installed`",
    }
    symptom {
        messages: &["failed quota: {needed}: must specify"],
        cause: "the quota {needed} tracks a resource that a container does not set",
        remedy: "give every container the requests and limits that the message lists, or add defaults with a \
            LimitRange",
        cluster: "the quota is in the cluster: give it as `installed`",
    }
}

/// What the input has used so far of each resource of each quota.
pub(super) type Ledger<'a> = HashMap<(ItemId, &'a str), Usage>;

#[derive(Clone, Copy)]
pub(super) struct Usage {
    /// What the quota's status shows, which may count objects of the input.
    recorded: Quantity,
    /// By the objects that the applier sends itself.
    direct: Quantity,
    /// By those of them that are surely new.
    new: Quantity,
    /// What is recorded and all of the input, with the pods that controllers add in their own time.
    eventual: Quantity,
}

/// One pod, and how many of it there will be.
struct Pods<'a> {
    spec: Node<'a>,
    containers: Vec<Demand<'a>>,
    total: Demand<'a>,
    count: i64,
}

pub(super) fn check<'a>(cluster: &mut Cluster<'a>, ledger: &mut Ledger<'a>, item: &'a Item<'a>) {
    let quotas: Vec<_> = cluster
        .inventory
        .limits_in("ResourceQuota", item.identity.namespace)
        .collect();
    if quotas.is_empty() {
        return;
    }
    if cluster.previous(item).is_some() {
        return;
    }
    let spec = cluster.held_spec(item);
    let pods = limit_range::demand_of_pod(cluster, item).map(|PodDemand { containers, total }| {
        let count = ["replicas", "parallelism"]
            .iter()
            .find_map(|key| spec.get(key)?.as_int());
        Pods {
            spec: total.node,
            containers,
            total,
            count: count.unwrap_or(1),
        }
    });
    let mut charges = Vec::new();
    for quota in quotas {
        // A second copy is an update of the first, so what it will hold is not known before its turn.
        let mut copies = cluster.inventory.copies(quota.identity);
        if !cluster.holds(quota) && copies.any(|copy| !copy.is_installed && copy.id < quota.id) {
            continue;
        }
        match is_in_scope(cluster.held_spec(quota), pods.as_ref()) {
            Some(true) => charges.extend(charges_to(cluster, quota, item, pods.as_ref())),
            None if cluster.holds(quota) => unchecked(
                cluster,
                item,
                quota,
                "it has a scope that kubefit does not evaluate",
            ),
            _ => {}
        }
    }
    // A refused object uses nothing.
    let mut objection = None;
    for charge in &charges {
        if objection.is_none() && cluster.holds(charge.quota) {
            objection = objection_to(cluster, ledger, item, charge, pods.as_ref());
        }
    }
    for charge in charges {
        let after = usage_with(ledger, &charge);
        let usage = match objection {
            None => after,
            Some(Objection::UnlessCounted) => Usage {
                direct: after.direct,
                ..usage_before(ledger, &charge)
            },
            Some(Objection::Refusal) => return,
        };
        ledger.insert((charge.quota.id, charge.resource), usage);
    }
}

#[derive(Clone, Copy)]
enum Objection {
    Refusal,
    /// The object may exist, and so be a part of what the quota has recorded.
    UnlessCounted,
}

struct Charge<'a> {
    quota: &'a Item<'a>,
    resource: &'a str,
    hard: Node<'a>,
    amount: Quantity,
    is_direct: bool,
    is_new: bool,
}

fn charges_to<'a>(
    cluster: &Cluster<'a>,
    quota: &'a Item<'a>,
    item: &Item<'_>,
    pods: Option<&Pods<'_>>,
) -> Vec<Charge<'a>> {
    let entries = cluster
        .held_spec(quota)
        .get("hard")
        .into_iter()
        .flat_map(Node::entries);
    let charge = |entry: kubefit_yaml::Entry<'a>| {
        let by_pods = pods.and_then(|pods| Some(pod_usage(pods, entry.name)?.times(pods.count)));
        let is_direct = by_pods.is_none() || item.is_bare_pod();
        let amount = by_pods.or_else(|| object_usage(item, cluster.held_spec(item), entry.name))?;
        Some(Charge {
            quota,
            resource: entry.name,
            hard: entry.value,
            amount,
            is_direct,
            is_new: cluster.is_surely_new(item),
        })
    };
    entries.filter_map(charge).collect()
}

fn usage_before(ledger: &Ledger<'_>, charge: &Charge<'_>) -> Usage {
    let known = ledger.get(&(charge.quota.id, charge.resource));
    known.copied().unwrap_or_else(|| {
        let used = (charge.quota.root())
            .at(&["status", "used", charge.resource])
            .filter(|_| charge.quota.is_installed);
        let recorded = used.and_then(quantity_of).unwrap_or(Quantity::ZERO);
        Usage {
            recorded,
            direct: Quantity::ZERO,
            new: Quantity::ZERO,
            eventual: recorded,
        }
    })
}

fn usage_with(ledger: &Ledger<'_>, charge: &Charge<'_>) -> Usage {
    let mut usage = usage_before(ledger, charge);
    usage.eventual = usage.eventual + charge.amount;
    if charge.is_direct {
        usage.direct = usage.direct + charge.amount;
        if charge.is_new {
            usage.new = usage.new + charge.amount;
        }
    }
    usage
}

/// Reports the charge if its quota refuses it.
fn objection_to(
    cluster: &mut Cluster<'_>,
    ledger: &Ledger<'_>,
    item: &Item<'_>,
    charge: &Charge<'_>,
    pods: Option<&Pods<'_>>,
) -> Option<Objection> {
    let hard = quantity_of(charge.hard)?;
    let (quota, resource, usage) = (
        charge.quota.label(),
        quoted(charge.resource),
        usage_with(ledger, charge),
    );
    let (section, name) = split(charge.resource);
    let lacks_it = |container: &&Demand<'_>| !section_of(container, section).contains_key(name);
    let tracked = pods
        .filter(|pods| matches!(name, "cpu" | "memory") && pods.spec.get("resources").is_none());
    let lacking = tracked.and_then(|pods| pods.containers.iter().find(lacks_it));
    let is_surely_over =
        usage.direct > hard || (charge.is_new && usage.recorded + usage.new > hard);
    let (node, problem, help, is_certain) = match lacking {
        Some(container) => {
            let help = format!(
                "set `{name}` in `resources.{section}`, or give it a default with a LimitRange"
            );
            (
                container.place_of(section, name),
                format!("{quota} tracks {resource}, which this container leaves out"),
                help,
                true,
            )
        }
        None if usage.eventual > hard && charge.amount > Quantity::ZERO => {
            let problem = format!(
                "this brings {resource} to {}, and {quota} allows {}",
                spelled(usage.eventual),
                spelled(hard)
            );
            (
                item.name_node(),
                problem,
                "ask for less, or raise the quota".to_owned(),
                is_surely_over,
            )
        }
        None => return None,
    };
    let is_certain = is_certain && charge.quota.is_installed;
    let outcome = if charge.is_direct {
        cluster.outcome_for_object(item, is_certain)
    } else {
        cluster.outcome(item, is_certain)
    };
    let may_be_spared = lacking.is_some() && cluster.may_exist_unseen(item);
    let finding = cluster.report(
        &QUOTA_EXCEEDED,
        item,
        node,
        format!("{problem}, so {}", outcome.effect),
    );
    finding
        .severity(outcome.severity)
        .help(help)
        .related(charge.quota.object.place_of(charge.hard), "the quota");
    if may_be_spared && finding.is_error() {
        unless_it_exists(finding);
    }
    if lacking.is_some() || is_surely_over || charge.is_new || usage.recorded <= Quantity::ZERO {
        return Some(Objection::Refusal);
    }
    finding.message += ", unless it exists already and the quota's `used` counts it";
    finding.help("if it is new, ask for less or raise the quota; `--cluster` finds out");
    Some(Objection::UnlessCounted)
}

/// `limits.cpu` is the limit of `cpu`; a bare `cpu` is its request.
fn split(resource: &str) -> (&'static str, &str) {
    match resource.strip_prefix("limits.") {
        Some(name) => ("limits", name),
        None => (
            "requests",
            resource.strip_prefix("requests.").unwrap_or(resource),
        ),
    }
}

fn section_of<'a, 'b>(demand: &'b Demand<'a>, section: &str) -> &'b Amounts<'a> {
    if section == "limits" {
        &demand.limits
    } else {
        &demand.requests
    }
}

fn pod_usage(pods: &Pods<'_>, resource: &str) -> Option<Quantity> {
    match split(resource) {
        (_, "pods" | "count/pods") => Some(1.into()),
        (section, name) => {
            let amount = section_of(&pods.total, section).get(name).copied();
            amount.or_else(|| matches!(name, "cpu" | "memory").then_some(Quantity::ZERO))
        }
    }
}

fn object_usage(item: &Item<'_>, spec: Node<'_>, resource: &str) -> Option<Quantity> {
    let resource = match resource.split_once(".storageclass.storage.k8s.io/") {
        Some((class, resource)) => (class == spec.text("storageClassName")).then_some(resource)?,
        None => resource,
    };
    let counted = resource.strip_prefix("count/").unwrap_or(resource);
    let is_counted =
        counted.split_once('.').unwrap_or((counted, "")) == (item.resource, item.identity.group);
    let allocates_node_ports = spec
        .get("allocateLoadBalancerNodePorts")
        .and_then(Node::as_bool)
        != Some(false);
    match (
        item.object.built_in.map_or("", |kind| kind.name),
        resource,
        spec.text("type"),
    ) {
        _ if is_counted => Some(1.into()),
        ("PersistentVolumeClaim", "requests.storage", _) => {
            quantity_of(spec.at(&["resources", "requests", "storage"])?)
        }
        ("Service", "services.loadbalancers", "LoadBalancer") => Some(1.into()),
        ("Service", "services.nodeports", "NodePort" | "LoadBalancer") if allocates_node_ports => {
            Some((spec.list("ports").count() as i64).into())
        }
        _ => None,
    }
}

/// None if that is not known.
fn is_in_scope(spec: Node<'_>, pods: Option<&Pods<'_>>) -> Option<bool> {
    let expressions = spec
        .get("scopeSelector")
        .into_iter()
        .flat_map(|selector| selector.list("matchExpressions"));
    let scopes = spec
        .words("scopes")
        .map(|scope| (scope, None))
        .chain(expressions.map(|node| (node.text("scopeName"), Some(node))));
    let covers = |(scope, expression): (&str, Option<Node<'_>>)| {
        let Some(pods) = pods else { return Some(false) };
        let asks_for = |name| {
            [&pods.total.requests, &pods.total.limits]
                .iter()
                .any(|amounts| {
                    amounts
                        .get(name)
                        .is_some_and(|amount| *amount > Quantity::ZERO)
                })
        };
        let is_best_effort = !asks_for("cpu") && !asks_for("memory");
        let has_deadline = pods.spec.get("activeDeadlineSeconds").is_some();
        let class = Some(pods.spec.text("priorityClassName")).filter(|class| !class.is_empty());
        match scope {
            "BestEffort" | "NotBestEffort" => Some(is_best_effort == (scope == "BestEffort")),
            "Terminating" | "NotTerminating" => Some(has_deadline == (scope == "Terminating")),
            "PriorityClass" => {
                Some(expression.map_or(class.is_some(), |expression| meets(expression, class)))
            }
            "VolumeAttributesClass" => Some(false),
            _ => None,
        }
    };
    let answers: Vec<_> = scopes.map(covers).collect();
    if answers.contains(&Some(false)) {
        Some(false)
    } else {
        answers.into_iter().try_fold(true, |_, answer| answer)
    }
}
