//! Ingresses and their classes.

use kubefit_api::{Kind, gates};

use crate::inspection::{Cursor, Defaults, repair};
use crate::kinds::service_name_format;
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::{FIELD_CONFLICT, FIELD_REQUIRED};
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::{
    DNS_LABEL, DNS_SUBDOMAIN, DOMAIN_PATH, PATH_SEGMENT, PORT_NAME, WILDCARD_DOMAIN,
};
use crate::vocabulary::network::parse_ip;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

/// Only a new Ingress is refused for this.
pub(crate) const CLASS_NAMED_TWICE: &str =
    "the class is named both in this annotation and in `ingressClassName`";

static ABSOLUTE_PATH: Format = Format {
    rule: &VALUE_INVALID,
    test: |path| ensure(path.starts_with('/'), "it does not start with `/`"),
    advice: "start the path with `/`",
};

static PLAIN_PATH: Format = Format {
    rule: &VALUE_INVALID,
    test: |path| {
        (ABSOLUTE_PATH.test)(path)?;
        ensure(!path.contains("//"), "it contains `//`")?;
        ensure(
            !path.contains("%2f") && !path.contains("%2F"),
            "it contains an escaped `/`",
        )?;
        ensure(
            !path.split('/').any(|step| matches!(step, "." | "..")),
            "it has a step `.` or `..`",
        )
    },
    advice: "write a plain path such as `/api`; a pattern needs `pathType: ImplementationSpecific`",
};

pub(crate) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    if kind.version != "v1" {
        object.get("spec").each("rules", |rule| {
            rule.get("http").each("paths", |path| {
                _ = path.fill_since(18, "pathType", "ImplementationSpecific")
            });
        });
    }
}

pub(crate) fn fill_class(object: &mut Defaults<'_>) {
    if object
        .target
        .has_gate(&gates::INGRESS_CLASS_NAMESPACED_PARAMS)
    {
        object
            .get("spec")
            .get("parameters")
            .fill("scope", "Cluster");
    }
}

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    let is_beta = kind.version != "v1";
    let spec = object.need("spec");
    check_class_name(
        spec.get("ingressClassName"),
        object.get("metadata").get("annotations"),
    );
    let fallback = if is_beta { "backend" } else { "defaultBackend" };
    if !spec.get(fallback).is_set() && spec.get("rules").is_unset_or_empty() {
        spec.lacks_one_of(&["rules", fallback]);
    }
    check_backend(spec.get(fallback), is_beta);
    for tls in spec.get("tls").items() {
        tls.get("hosts").each_is(&WILDCARD_DOMAIN);
        if !is_beta {
            tls.get("secretName").is(&DNS_SUBDOMAIN);
        }
    }
    for rule in spec.get("rules").items() {
        let host = rule.get("host").is(&WILDCARD_DOMAIN);
        if parse_ip(host.text()).is_some() {
            host.refuse(
                "it is an IP address",
                "use a host name, or remove `host` to match every request",
            );
        }
        // The beta versions never looked at the paths of a wildcard host.
        if !(is_beta && host.text().starts_with('*')) {
            rule.get("http")
                .need("paths")
                .items()
                .for_each(|path| check_path(path, is_beta));
        }
    }
}

fn check_class_name<'a>(name: Cursor<'a>, annotations: Cursor<'a>) {
    let annotation = annotations.get(CLASS_ANNOTATION);
    name.is(&DNS_SUBDOMAIN);
    if !name.is_set() {
        annotations.key(CLASS_ANNOTATION).deprecated(
            CLASS_ANNOTATION,
            18,
            "use `spec.ingressClassName`",
        );
    } else if annotation.is_set() && (annotation.text() != name.text() || name.target().before(27))
    {
        // 1.27 allowed the annotation beside the field, as long as the two agree.
        annotation
            .report(&FIELD_CONFLICT, CLASS_NAMED_TWICE)
            .help("remove the annotation")
            .related(name.place(), "the field");
    }
}

fn check_path(path: Cursor<'_>, is_beta: bool) {
    if !is_beta && !path.get("pathType").is_set() {
        path.get("pathType")
            .report(&FIELD_REQUIRED, "`pathType` is required")
            .help("add `pathType: Prefix`, `Exact` or `ImplementationSpecific`")
            .guess(
                "add `pathType: ImplementationSpecific`; check how your controller then matches \
                    the path",
                repair::set(path, &["pathType"], "ImplementationSpecific"),
            );
    }
    match path
        .get("pathType")
        .one_of(&["Prefix", "Exact", "ImplementationSpecific"])
        .text()
    {
        "Prefix" | "Exact" => path.need("path").is(&PLAIN_PATH),
        _ => path.get("path").is(&ABSOLUTE_PATH),
    };
    check_backend(path.need("backend"), is_beta);
}

fn check_backend(backend: Cursor<'_>, is_beta: bool) {
    let resource = backend.get("resource");
    check_reference(resource);
    if !is_beta {
        let service = backend.get("service");
        backend.either(service, resource);
        let (name, port) = (service.need("name"), service.need("port"));
        name.is(service_name_format(name));
        port.either(port.get("number"), port.get("name"));
        port.get("number").port_number();
        port.get("name").is(&PORT_NAME);
    } else if resource.is_set() {
        backend.get("serviceName").excludes(resource);
        backend.get("servicePort").unless_empty().excludes(resource);
    } else {
        let name = backend.need("serviceName");
        name.is(service_name_format(name));
        backend.need("servicePort").port_number_or_name();
    }
}

fn check_reference(reference: Cursor<'_>) {
    reference.get("apiGroup").is(&DNS_SUBDOMAIN);
    reference.need("kind").is(&PATH_SEGMENT);
    reference.need("name").is(&PATH_SEGMENT);
}

pub(crate) fn check_class(object: Cursor<'_>) {
    let spec = object.need("spec");
    spec.need("controller").is(&DOMAIN_PATH).at_most_bytes(250);
    let parameters = spec.get("parameters");
    check_reference(parameters);
    match parameters
        .get("scope")
        .one_of(&["Cluster", "Namespace"])
        .text()
    {
        "Namespace" => {
            _ = parameters
                .need_when("namespace", "when `scope` is `Namespace`")
                .is(&DNS_LABEL)
        }
        "" if parameters.get("scope").is_set() => {}
        _ => parameters
            .get("namespace")
            .forbid("unless `scope` is `Namespace`"),
    }
}

pub(crate) fn check_class_update(object: Change<'_>) {
    object.get("spec").get("controller").fixed();
}
