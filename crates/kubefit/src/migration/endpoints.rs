//! Endpoints and EndpointSlices.

use kubefit_yaml::{New, Node};

use super::{Migration, Obstacle, text, value};

pub(super) fn convert_slice(migration: &mut Migration<'_>) {
    if migration.has_field(&["endpoints", "topology"]) {
        return;
    }
    for (endpoint, topology) in migration
        .items(&["endpoints"])
        .filter_map(|item| Some((item, item.get("topology")?)))
    {
        migration.editor.remove(topology);
        for entry in topology.entries() {
            match entry.name {
                "topology.kubernetes.io/zone" => migration.editor.insert_before(topology, "zone", entry.value),
                "kubernetes.io/hostname" if endpoint.get("nodeName").is_none() => {
                    migration.editor.insert_before(topology, "nodeName", entry.value);
                }
                "kubernetes.io/hostname" if entry.value.as_str() == Some(text(endpoint, &["nodeName"])) => {}
                _ => migration.guess("dropping all of `topology` but zone and node: check that nothing reads the rest"),
            }
        }
    }
}

pub(super) fn convert_to_slice(migration: &mut Migration<'_>) -> Result<(), Obstacle> {
    let subsets = migration
        .at(&["subsets"])
        .filter(|subsets| subsets.items().len() == 1);
    let Some((subsets, subset)) = subsets.zip(subsets.and_then(|subsets| subsets.items().next()))
    else {
        return Err("a slice holds exactly one of `subsets`".to_owned());
    };
    let addresses = |name| subset.get(name).into_iter().flat_map(Node::items);
    let all = addresses("addresses")
        .map(|item| (item, true))
        .chain(addresses("notReadyAddresses").map(|i| (i, false)));
    let families: Vec<_> = all
        .clone()
        .map(|(address, _)| text(address, &["ip"]).contains(':'))
        .collect();
    if families.contains(&true) && families.contains(&false) {
        return Err("a slice holds either IPv4 or IPv6 addresses".to_owned());
    }
    let endpoint = |(address, is_ready): (Node<'_>, bool)| {
        let entries = address.entries().map(|entry| match entry.name {
            "ip" => ("addresses", New::List(vec![entry.value.into()])),
            name => (name, entry.value.into()),
        });
        New::map(
            entries.chain((!is_ready).then(|| ("conditions", New::map([("ready", false.into())])))),
        )
    };
    let editor = &mut migration.editor;
    editor.remove(subsets);
    editor.insert_before(
        subsets,
        "addressType",
        if families.contains(&true) {
            "IPv6"
        } else {
            "IPv4"
        },
    );
    editor.insert_before(subsets, "endpoints", New::List(all.map(endpoint).collect()));
    if let Some(ports) = value(subset, &["ports"]) {
        editor.insert_before(subsets, "ports", ports);
    }
    let service = text(migration.root, &["metadata", "name"]);
    editor.set(
        migration.root,
        &["metadata", "labels", "kubernetes.io/service-name"],
        service,
    );
    migration
        .guess("which is another object: check that nothing reads the Endpoints, and delete them from the cluster");
    Ok(())
}
