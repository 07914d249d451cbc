//! The label with which a Namespace lets its claims take devices that others are using.

use kubefit_api::gates;
use kubefit_model::{Severity, quoted, rule};
use kubefit_yaml::Node;

use crate::cluster::Cluster;
use crate::inventory::{Identity, Item, is_built_in_namespace};

rule! {
    /// A claim asks for `adminAccess` to devices in a namespace that does not allow it.
    ///
    /// From 1.34, the Namespace needs the label `resource.kubernetes.io/admin-access: "true"`.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: default}
    /// ---
    /// apiVersion: resource.k8s.io/v1
    /// kind: ResourceClaim
    /// metadata: {name: monitor}
    /// spec:
    ///   devices:
    ///     requests: [{name: all, exactly: {deviceClassName: gpu, adminAccess: true}}]
    /// ```
    pub(crate) ADMIN_ACCESS_DENIED = "admin-access-denied", Error
    symptom {
        messages: &["{path}: Forbidden … admin access to devices requires"],
        cause: "a claim asks for `adminAccess` in a namespace that does not allow it",
        remedy: "give the Namespace the label `resource.kubernetes.io/admin-access: \"true\"`, or drop `adminAccess`",
        cluster: "the Namespace in the cluster lacks the label",
    }
}

const LABEL: &str = "resource.kubernetes.io/admin-access";

/// True if it found a breach.
pub(super) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) -> bool {
    // The server asks for the label only when the claim is created.
    let Some(request) = first_request(item).filter(|_| cluster.previous(item).is_none()) else {
        return false;
    };
    // 1.34 gave the label its present name, when the feature became beta.
    if cluster.target.before(34) || !cluster.target.has_gate(&gates::DRA_ADMIN_ACCESS) {
        return false;
    }
    let name = item.identity.namespace;
    let is_certain = match cluster.current(Identity::of_namespace(name)) {
        Some(namespace) if namespace.object.text_at(&["metadata", "labels", LABEL]) == "true" => {
            return false;
        }
        Some(_) => true,
        None if is_built_in_namespace(name) => cluster.severity_of_absence() == Severity::Error,
        None => return false,
    };
    let outcome = cluster.outcome_for_object(item, is_certain);
    let message = format!(
        "no label allows `adminAccess` in the namespace {}, so {}",
        quoted(name),
        outcome.effect
    );
    cluster
        .report(&ADMIN_ACCESS_DENIED, item, request, message)
        .severity(outcome.severity)
        .help(format!(
            "remove `adminAccess`, or label the Namespace `{LABEL}: \"true\"`, which lets all of \
             its claims reach devices that others use"
        ));
    true
}

/// The first `adminAccess: true` in a ResourceClaim or in a template for one.
fn first_request<'a>(item: &'a Item<'a>) -> Option<Node<'a>> {
    let path: &[&str] = match item.object.built_in?.name {
        "ResourceClaim" => &["spec", "devices"],
        "ResourceClaimTemplate" => &["spec", "spec", "devices"],
        _ => return None,
    };
    let requests = item.object.root().at(path)?.list("requests");
    requests
        .filter_map(|request| request.get("exactly").unwrap_or(request).get("adminAccess"))
        .find(|flag| flag.as_bool() == Some(true))
}
