//! Kinds that take a running server of their own: aggregated APIs, and CRDs with a conversion webhook.

use base64::prelude::{BASE64_STANDARD, Engine};
use kubefit_model::{Severity, quoted, rule};
use kubefit_server::Definition;
use kubefit_yaml::Node;

use crate::applier::Hurdle;
use crate::cluster::backend::Health;
use crate::cluster::{Cluster, State, Supply};
use crate::inventory::{Backend, Identity, Inventory, Item};

rule! {
    /// An object's kind comes from an aggregated API whose server is not running yet.
    ///
    /// The APIService itself applies, but its kinds are unknown until its backend answers. Apply their objects once
    /// the APIService is available.
    ///
    /// ```yaml bad
    /// apiVersion: apiregistration.k8s.io/v1
    /// kind: APIService
    /// metadata: {name: v1.stats.example.com}
    /// spec:
    ///   group: stats.example.com
    ///   version: v1
    ///   groupPriorityMinimum: 100
    ///   versionPriority: 100
    ///   service: {name: stats, namespace: default}
    /// ---
    /// apiVersion: stats.example.com/v1
    /// kind: Report
    /// metadata: {name: daily}
    /// ```
    pub(crate) API_SERVICE_NOT_READY = "api-service-not-ready", Error
    symptom {
        messages: &[r#"no matches for kind "{kind}" in version "{version}""#],
        cause: "the kind comes from an aggregated API whose server is not running",
        remedy: "if so, `kubectl get apiservice` shows the group as not available: wait for its pods",
        rank: 5,
    }
    symptom {
        messages: &[
            "unable to retrieve the complete list of server APIs … unable to handle the request",
            "couldn't get resource list for {version}: the server is currently unable to handle the request",
            "{version}: stale GroupVersion discovery",
        ],
        cause: "the server behind an APIService does not answer",
        remedy: "`kubectl get apiservice` shows which is not available: start its pods, or delete the APIService if \
            its server is gone for good",
        cluster: "the cluster has an APIService whose backend is down",
    }
}

rule! {
    /// An object belongs to an aggregated API, whose schema only its own server knows, so it was not checked.
    ///
    /// ```yaml bad applier=argocd
    /// apiVersion: apiregistration.k8s.io/v1
    /// kind: APIService
    /// metadata: {name: v1.stats.example.com}
    /// spec:
    ///   group: stats.example.com
    ///   version: v1
    ///   groupPriorityMinimum: 100
    ///   versionPriority: 100
    ///   service: {name: stats, namespace: default}
    /// ---
    /// apiVersion: stats.example.com/v1
    /// kind: Report
    /// metadata:
    ///   name: daily
    ///   annotations: {argocd.argoproj.io/sync-wave: "1"}
    /// ```
    pub(crate) API_SERVICE_UNCHECKED = "api-service-unchecked", Note
}

rule! {
    /// A custom resource needs its CRD's conversion webhook, which cannot answer yet.
    ///
    /// A resource in the storage version needs no conversion, so it applies while the backend is down. From 1.22,
    /// though, a placeholder `caBundle` such as `Cg==` breaks every version until something replaces it. Leave the
    /// field out instead.
    ///
    /// ```yaml bad applier=flux fresh
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   conversion:
    ///     strategy: Webhook
    ///     webhook:
    ///       conversionReviewVersions: [v1]
    ///       clientConfig: {service: {name: converter, namespace: default}}
    ///   versions:
    ///   - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    ///   - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
    /// ---
    /// apiVersion: example.com/v2
    /// kind: Widget
    /// metadata: {name: sample, namespace: default}
    /// ```
    pub(crate) CONVERSION_NOT_READY = "conversion-not-ready", Error
    symptom {
        messages: &[r#"no matches for kind "{kind}" in version "{version}""#],
        cause: "the CRD's conversion webhook has a `caBundle` that is no certificate",
        remedy: "if so, `kubectl describe crd` shows that it is not established: leave the placeholder out",
        rank: 6,
    }
    symptom {
        messages: &["conversion webhook for {version}, Kind={kind} failed …"],
        cause: "the conversion webhook of {kind} does not answer",
        remedy: "wait until the webhook's pods are ready, or write the resource in the CRD's storage version, which \
            needs no conversion",
        cluster: "the webhook's backend was down, or its certificate is wrong",
    }
    symptom {
        messages: &["Internal error occurred: error resolving resource"],
        cause: "the server cannot set up the kind, usually because its CRD's conversion webhook has a placeholder as \
            `caBundle`",
        remedy: "leave `caBundle` out of the CRD, or wait until the real certificate is put in",
        cluster: "the CRD in the cluster has such a `caBundle`",
    }
}

/// The APIServices that hand an object's API version to another server.
pub(crate) fn api_services<'a>(
    inventory: &'a Inventory<'a>,
    item: &Item<'_>,
) -> impl Iterator<Item = &'a Item<'a>> + Clone + use<'a> {
    let name = format!("{}.{}", item.object.version(), item.identity.group);
    let copies = inventory.copies(Identity::new(
        "apiregistration.k8s.io",
        "APIService",
        "",
        &name,
    ));
    copies.filter(|api| api_service_reference(api).is_some())
}

pub(crate) fn api_service_reference<'a>(api: &Item<'a>) -> Option<Node<'a>> {
    api.root()
        .at(&["spec", "service"])
        .filter(|service| service.is_map())
}

/// False if no aggregated API is responsible for the object.
pub(super) fn check_aggregated<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) -> bool {
    let (Supply::Present(api) | Supply::Later(api) | Supply::Refused(api)) =
        cluster.supply(api_services(cluster.inventory, item))
    else {
        return false;
    };
    let (node, kind) = (item.nearest(&["kind"]), quoted(item.identity.kind));
    let reference = api_service_reference(api).filter(|_| !api.is_installed);
    let outage = reference
        .and_then(|reference| cluster.outage(&Backend::new(cluster.inventory, reference), item));
    if let Some(outage) = outage {
        let message = format!(
            "the kind {kind} comes from an aggregated API, and {}",
            outage.state
        );
        outage.explain(
            cluster
                .report(&API_SERVICE_NOT_READY, item, node, message)
                .related(api.place(), "its APIService"),
        );
    } else if cluster.state(api) != State::Ready {
        let remedy = cluster.applier.remedy(item, Hurdle::Running, api);
        let message =
            format!("the kind {kind} comes from an aggregated API that is not available yet");
        remedy
            .attach(cluster.report(&API_SERVICE_NOT_READY, item, node, message))
            .related(api.place(), "its APIService");
    } else {
        let message = format!(
            "{kind} was not checked, because its schema is known only to the server behind {}",
            api.label()
        );
        cluster.report_cause(
            &API_SERVICE_UNCHECKED,
            Severity::Note,
            api.identity,
            item,
            node,
            message,
        );
    }
    true
}

/// From here client-go fails on a CA bundle that holds no certificate, where it used to trust none.
const CA_BUNDLE_PARSED_SINCE: u8 = 22;

/// A conversion webhook that a resource cannot do without.
pub(crate) struct Conversion<'a> {
    /// None if it is reached by URL.
    pub backend: Option<Backend<'a>>,
    /// A `caBundle` that holds no certificate.
    placeholder: Option<Node<'a>>,
}

pub(crate) fn conversion_client<'a>(crd: &Item<'a>) -> Option<Node<'a>> {
    let conversion = crd
        .root()
        .at(&["spec", "conversion"])
        .filter(|conversion| conversion.text("strategy") == "Webhook")?;
    conversion
        .at(&["webhook", "clientConfig"])
        .or_else(|| conversion.get("webhookClientConfig"))
}

impl<'a> Conversion<'a> {
    pub fn needed_by(item: &Item<'_>, crd: &Item<'a>, cluster: &Cluster<'a>) -> Option<Self> {
        let inventory = cluster.inventory;
        let client = conversion_client(crd).filter(|_| !inventory.is_installed(crd))?;
        let placeholder = (client
            .get("caBundle")
            .filter(|bundle| is_placeholder(*bundle)))
        .filter(|_| {
            !cluster.applier.removes_placeholder_certificate()
                && cluster.target.since(CA_BUNDLE_PARSED_SINCE)
        });
        let is_stored_as_it_is =
            Definition::of(crd.object)?.storage_version() == Some(item.object.version());
        (placeholder.is_some() || !is_stored_as_it_is).then(|| Self {
            backend: client
                .get("service")
                .map(|service| Backend::new(inventory, service)),
            placeholder,
        })
    }
}

fn is_placeholder(bundle: Node<'_>) -> bool {
    let decoded = BASE64_STANDARD
        .decode(bundle.as_str().unwrap_or_default())
        .unwrap_or_default();
    !decoded.is_empty()
        && !String::from_utf8_lossy(&decoded).contains("-----BEGIN CERTIFICATE-----")
}

pub(super) fn check_conversion<'a>(
    cluster: &mut Cluster<'a>,
    item: &'a Item<'a>,
    crd: &'a Item<'a>,
) {
    let Some(Conversion {
        backend,
        placeholder,
    }) = Conversion::needed_by(item, crd, cluster)
    else {
        return;
    };
    let (node, kind) = (item.nearest(&["apiVersion"]), quoted(item.identity.kind));
    if let Some(placeholder) = placeholder {
        // A running backend, or the injector that comes with it, puts the real certificate there.
        if !backend.is_some_and(|backend| matches!(cluster.health(&backend), Health::Up)) {
            let message = format!(
                "the server cannot serve {kind} while its CRD's conversion webhook has a placeholder for a certificate"
            );
            let finding = cluster.report(&CONVERSION_NOT_READY, item, node, message);
            finding.related(crd.object.place_of(placeholder), "this is no certificate");
            finding.help("remove `caBundle` from the CRD, or apply this object after the certificate is injected");
        }
    } else if let Some(outage) = backend.and_then(|backend| cluster.outage(&backend, item)) {
        let version = quoted(item.object.version());
        let message = format!(
            "{kind} is not stored as {version}, so a conversion webhook has to answer, and {}",
            outage.state
        );
        outage.explain(
            cluster
                .report(&CONVERSION_NOT_READY, item, node, message)
                .related(crd.place(), "its CRD"),
        );
    }
}
