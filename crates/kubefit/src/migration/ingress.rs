//! Ingresses.

use kubefit_yaml::{New, Node};

use super::{Migration, first_of, value};

pub(super) fn convert(migration: &mut Migration<'_>) {
    if !migration.has_field(&["spec", "defaultBackend"]) {
        return;
    }
    if migration.at(&["spec", "defaultBackend"]).is_none() {
        migration.rename(&["spec", "backend"], "defaultBackend");
    }
    for backend in ["backend", "defaultBackend"]
        .map(|name| migration.at(&["spec", name]))
        .into_iter()
        .flatten()
    {
        convert_backend(migration, backend);
    }
    let rules = migration.items(&["spec", "rules"]);
    for path in rules
        .filter_map(|rule| value(rule, &["http", "paths"]))
        .flat_map(Node::items)
    {
        if path.is_map() && value(path, &["pathType"]).is_none() {
            match path.get("path").filter(|_| path.get("pathType").is_none()) {
                Some(pattern) => {
                    migration
                        .editor
                        .insert_after(pattern, "pathType", "ImplementationSpecific")
                }
                None => migration
                    .editor
                    .set(path, &["pathType"], "ImplementationSpecific"),
            }
        }
        if let Some(backend) = value(path, &["backend"]) {
            convert_backend(migration, backend);
        }
    }
}

fn convert_backend<'a>(migration: &mut Migration<'a>, backend: Node<'a>) {
    let first = first_of(backend, ["serviceName", "servicePort"]);
    let Some(first) = first.filter(|_| backend.get("service").is_none()) else {
        return;
    };
    let is_named = backend
        .get("servicePort")
        .and_then(Node::as_str)
        .is_some_and(|port| port.parse::<u16>().is_err());
    let mut service = migration.take(backend, &[("serviceName", "name")]);
    let port = migration.take(
        backend,
        &[("servicePort", if is_named { "name" } else { "number" })],
    );
    service.extend((!port.is_empty()).then(|| ("port", New::map(port))));
    if !service.is_empty() {
        migration
            .editor
            .insert_before(first, "service", New::map(service));
    }
}
