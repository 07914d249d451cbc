//! The places where one object names the API of others, which a migration of those would leave behind.

mod admission;
mod objects;
mod roles;

use kubefit_api::Kind;
use kubefit_model::{Rule, Target, rule};
use kubefit_yaml::Node;

use crate::inspection::Inspection;

pub static RULES: &[&Rule] = &[&REFERENCE_OUTDATED, &roles::ROLE_GRANTS_NOTHING];

rule! {
    /// An object refers to others by an API version that is deprecated or removed.
    ///
    /// The server takes the object, but an autoscaler may not find its target, and a webhook or an admission policy
    /// no longer sees the requests that it was meant for.
    ///
    /// ```yaml bad
    /// apiVersion: autoscaling/v1
    /// kind: HorizontalPodAutoscaler
    /// metadata: {name: web}
    /// spec:
    ///   maxReplicas: 3
    ///   scaleTargetRef: {apiVersion: extensions/v1beta1, kind: Deployment, name: web}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: autoscaling/v1
    /// kind: HorizontalPodAutoscaler
    /// metadata: {name: web}
    /// spec:
    ///   maxReplicas: 3
    ///   scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    /// ```
    REFERENCE_OUTDATED = "reference-outdated", Warning
}

pub(crate) fn check(inspection: &Inspection<'_>) {
    objects::check(inspection);
    match inspection.object.built_in.map(|kind| kind.group) {
        Some("admissionregistration.k8s.io") => admission::check(inspection),
        Some("rbac.authorization.k8s.io") => roles::check(inspection),
        _ => {}
    }
}

/// The version of the same kind that objects move to, if this one is deprecated or removed.
fn successor(old: &Kind, target: &Target<'_>) -> Option<&'static Kind> {
    let mut ends = old.deprecated.into_iter().chain(old.removed);
    if !ends.any(|release| target.since(release.minor())) {
        return None;
    }
    let mut replacements = old.replacements().into_iter();
    replacements.find(|new| new.name == old.name && target.serves(new))
}

/// The strings in the list under a key.
fn words<'a>(map: Node<'a>, key: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
    let items = map.get(key).into_iter().flat_map(Node::items);
    items.filter_map(Node::as_str)
}

/// Whether the list under a key has this word, or `*`.
fn lists(map: Node<'_>, key: &str, wanted: &str) -> bool {
    words(map, key).any(|word| word == wanted || word == "*")
}

/// Every version of the resource that a rule names as `deployments` or `deployments/scale`.
fn kinds_of(entry: &str) -> impl Iterator<Item = &'static Kind> {
    let resource = entry
        .split_once('/')
        .map_or(entry, |(resource, _)| resource);
    let all = kubefit_api::kinds().iter();
    all.filter(move |kind| kind.resource == resource)
}

/// Whether one of these rules has this entry among its `resources`, in this group, and passes a further test.
fn is_covered(rules: Node<'_>, group: &str, entry: &str, test: impl Fn(Node<'_>) -> bool) -> bool {
    rules.items().any(|rule| {
        lists(rule, "apiGroups", group) && lists(rule, "resources", entry) && test(rule)
    })
}

/// Each rule is compared with the others in its list, so only this many are looked at.
const MOST_RULES: usize = 200;
