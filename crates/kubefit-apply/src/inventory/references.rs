//! The objects that a pod's manifest names.

use kubefit_server::containers;
use kubefit_yaml::Node;

use super::{Identity, Item};

#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub to: Identity<'a>,
    pub node: Node<'a>,
}

fn reference<'a>(
    group: &'a str,
    kind: &'a str,
    namespace: &'a str,
    node: Option<Node<'a>>,
) -> Option<Reference<'a>> {
    let name = node?.as_str().filter(|name| !name.is_empty())?;
    Some(Reference {
        to: Identity::new(group, kind, namespace, name),
        node: node?,
    })
}

fn pod_spec<'a>(item: &Item<'a>) -> Option<Node<'a>> {
    item.pod?.get("spec")
}

/// The account that the pods name, unless it is `default`.
pub(crate) fn account<'a>(item: &Item<'a>) -> Option<Reference<'a>> {
    let named = |key| {
        reference(
            "",
            "ServiceAccount",
            item.identity.namespace,
            pod_spec(item)?.get(key),
        )
    };
    named("serviceAccountName")
        .or_else(|| named("serviceAccount"))
        .filter(|account| account.to.name != "default")
}

/// What the server looks up before it admits a pod.
pub(crate) fn needed_for_admission<'a>(
    item: &Item<'a>,
) -> impl Iterator<Item = Reference<'a>> + use<'a> {
    let class = |group, kind, key| reference(group, kind, "", pod_spec(item)?.get(key));
    let priority =
        class("scheduling.k8s.io", "PriorityClass", "priorityClassName").filter(|class| {
            !matches!(
                class.to.name,
                "system-cluster-critical" | "system-node-critical"
            )
        });
    [
        account(item),
        priority,
        class("node.k8s.io", "RuntimeClass", "runtimeClassName"),
    ]
    .into_iter()
    .flatten()
}

/// The ConfigMaps, Secrets and claims without which the containers do not start.
pub(crate) fn needed_to_start<'a>(item: &Item<'a>) -> Vec<Reference<'a>> {
    let Some(spec) = pod_spec(item) else {
        return Vec::new();
    };
    let mut references = Vec::new();
    let mut add = |kind, source: Option<Node<'a>>, key| {
        let required =
            source.filter(|source| source.get("optional").and_then(Node::as_bool) != Some(true));
        references.extend(reference(
            "",
            kind,
            item.identity.namespace,
            required.and_then(|source| source.get(key)),
        ));
    };
    for volume in spec.list("volumes") {
        add("ConfigMap", volume.get("configMap"), "name");
        add("Secret", volume.get("secret"), "secretName");
        add(
            "PersistentVolumeClaim",
            volume.get("persistentVolumeClaim"),
            "claimName",
        );
        for source in volume
            .get("projected")
            .into_iter()
            .flat_map(|projected| projected.list("sources"))
        {
            add("ConfigMap", source.get("configMap"), "name");
            add("Secret", source.get("secret"), "name");
        }
    }
    for container in containers(spec) {
        for source in container.list("envFrom") {
            add("ConfigMap", source.get("configMapRef"), "name");
            add("Secret", source.get("secretRef"), "name");
        }
        for source in container
            .list("env")
            .filter_map(|variable| variable.get("valueFrom"))
        {
            add("ConfigMap", source.get("configMapKeyRef"), "name");
            add("Secret", source.get("secretKeyRef"), "name");
        }
    }
    // Every namespace is given this one.
    references.retain(|reference| reference.to.name != "kube-root-ca.crt");
    references
}
