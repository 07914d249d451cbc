//! Dynamic resource allocation, whose fields moved in `v1beta2`.

use kubefit_yaml::New;

use super::{Migration, value};

pub(super) fn convert_claim(migration: &mut Migration<'_>, requests: &[&str]) {
    if !migration.has_field(&[requests, &["exactly"]].concat()) {
        return;
    }
    for request in migration
        .items(requests)
        .filter(|request| value(*request, &["firstAvailable"]).is_none())
    {
        let names = request.entries().map(|entry| (entry.name, entry.name));
        let details: Vec<_> = names
            .filter(|(name, _)| !matches!(*name, "name" | "exactly"))
            .collect();
        migration.group(request, "exactly", None, &details);
    }
}

pub(super) fn convert_slice(migration: &mut Migration<'_>) {
    for basic in migration
        .items(&["spec", "devices"])
        .filter_map(|device| device.get("basic"))
    {
        let capacities = basic
            .get("capacity")
            .into_iter()
            .flat_map(|capacity| capacity.entries());
        for amount in capacities
            .map(|entry| entry.value)
            .filter(|amount| !amount.is_map())
        {
            let copy = migration.editor.copy(amount);
            migration
                .editor
                .replace(amount, New::map([("value", copy)]));
        }
        if !migration.has_field(&["spec", "devices", "basic"]) {
            migration.ungroup(basic, &|name| name);
        }
    }
}
