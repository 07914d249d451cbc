//! What a plan needs from the cluster, because neither the input nor `installed` provides it.

use foldhash::HashSet;
use kubefit_apply::{Inventory, Item, is_built_in_namespace};
use kubefit_model::{Finding, quoted};

use super::Batch;

/// Each is a sentence. They hold whether or not the findings behind them are silenced.
pub(super) fn find(
    inventory: &Inventory<'_>,
    batches: &[Batch<'_>],
    findings: &[Finding],
) -> Vec<String> {
    let planned = || batches.iter().flat_map(|batch| &batch.items);
    let created: HashSet<_> = planned()
        .filter(|item| item.is("", "Namespace"))
        .map(|item| item.identity.name)
        .collect();
    let is_provided = |name: &str| {
        name.is_empty()
            || is_built_in_namespace(name)
            || created.contains(name)
            || inventory.has_installed_in(name)
    };
    let namespaces = planned()
        .map(|item| item.identity.namespace)
        .filter(|name| !is_provided(name))
        .map(|name| format!("the namespace {} exists", quoted(name)));

    let is_planned: HashSet<_> = planned().map(|item| item.id).collect();
    let others = findings.iter().filter_map(|finding| {
        let item = &inventory.items[finding.object.filter(|id| is_planned.contains(id))?];
        Some(match finding.rule.name {
            "crd-missing" => has_crd(item),
            "webhook-backend-missing" => format!("the backends of {} are running", item.label()),
            "pod-dependency-missing" => {
                format!("the cluster has what the pods of {} refer to", item.label())
            }
            _ => return None,
        })
    });
    let with_schemas = planned().filter(|item| inventory.has_only_schema_of(item));
    let mut seen = HashSet::default();
    namespaces
        .chain(with_schemas.map(|item| has_crd(item)))
        .chain(others)
        .filter(|sentence| seen.insert(sentence.clone()))
        .collect()
}

fn has_crd(item: &Item<'_>) -> String {
    let (kind, group) = (quoted(item.identity.kind), quoted(item.identity.group));
    format!("the cluster has the CRD of {kind} in {group}")
}
