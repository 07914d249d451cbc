//! The Pod Security level that a Namespace enforces.

use kubefit_api::gates;
use kubefit_model::{quoted, rule};
use kubefit_server::pod_security::{Level, parse_version, violations};

use crate::cluster::Cluster;
use crate::inventory::{Identity, Item};

rule! {
    /// A pod breaks the Pod Security level that its Namespace enforces.
    ///
    /// The Namespace is in the input or in `installed`, and its label counts from 1.23. A bare Pod is refused. A
    /// workload applies but gets no pods, which is a warning.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata:
    ///   name: default
    ///   labels: {pod-security.kubernetes.io/enforce: baseline}
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   hostNetwork: true
    ///   containers: [{name: app, image: nginx}]
    /// ```
    pub(crate) POD_SECURITY = "pod-security", Error
    symptom {
        messages: &[r#"violates PodSecurity "{level}""#, r#"would violate PodSecurity "{level}""#],
        cause: "a pod breaks the Pod Security level {level} of its namespace",
        remedy: "set the `securityContext` as the message lists, or lower the label \
            `pod-security.kubernetes.io/enforce` of the Namespace, which lets every pod there do more",
        cluster: "the Namespace in the cluster has that level: give it as `installed`",
    }
}

const LEVEL_LABEL: &str = "pod-security.kubernetes.io/enforce";
const VERSION_LABEL: &str = "pod-security.kubernetes.io/enforce-version";
const MOST_RELATED: usize = 10;

/// True if it found a breach.
pub(super) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) -> bool {
    if item.pod.is_none() {
        return false;
    }
    let Some(namespace) = cluster.current(Identity::of_namespace(item.identity.namespace)) else {
        return false;
    };
    let label = |key| namespace.object.text_at(&["metadata", "labels", key]);
    let Some(level) = Level::parse(label(LEVEL_LABEL)) else {
        return false;
    };
    // A Pod that exists may stay.
    if !cluster.target.has_gate(&gates::POD_SECURITY)
        || (item.is_bare_pod() && cluster.previous(item).is_some())
        || cluster.is_never_sent(item)
    {
        return false;
    }
    let Some(pod) = cluster.held_pod(item) else {
        return false;
    };
    let found = violations(
        pod.root(),
        level,
        parse_version(label(VERSION_LABEL)).unwrap_or(u8::MAX),
        cluster.target,
    );
    let Some((&(node, problem), others)) = found.split_first() else {
        return false;
    };

    let (outcome, level) = (cluster.outcome(item, true), quoted(level.name()));
    let message = format!(
        "{} enforces the Pod Security level {level}, and {problem}, so {}",
        namespace.label(),
        outcome.effect
    );
    let finding = cluster
        .report(&POD_SECURITY, item, node, message)
        .severity(outcome.severity);
    finding.help(format!(
        "make the pod meet {level}, or give the Namespace a looser level, which then holds for all of its pods"
    ));
    for &(node, problem) in others.iter().take(MOST_RELATED) {
        finding.related(item.object.place_of(node), format!("also, {problem}"));
    }
    finding.related(
        namespace
            .object
            .place_of(namespace.nearest(&["metadata", "labels", LEVEL_LABEL])),
        "enforced here",
    );
    true
}
