//! Affinity and topology spread.

use foldhash::HashMap;
use kubefit_api::gates;
use kubefit_yaml::Node;

use super::{Pod, node_selector};
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::Seen;
use crate::vocabulary::names::{DNS_LABEL, LABEL_KEY};
use crate::vocabulary::warnings::SETTING_MISLEADING;

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

/// In a Pod, each of `matchLabelKeys` becomes a condition on the value that the pod's own label
/// has.
pub(super) fn fill_selectors(pod: &mut Defaults<'_>) {
    let has_selectors = ["affinity", "topologySpreadConstraints"]
        .iter()
        .any(|name| pod.value(&["spec", name]).is_some());
    let labels = pod
        .value(&["metadata", "labels"])
        .filter(|_| has_selectors)
        .into_iter()
        .flat_map(Node::entries);
    let labels: HashMap<_, _> = labels
        .filter_map(|entry| Some((entry.name.to_owned(), entry.value.as_str()?.to_owned())))
        .collect();
    if labels.is_empty() {
        return;
    }
    let mut spec = pod.get("spec");
    for sort in ["podAffinity", "podAntiAffinity"] {
        spec.get("affinity")
            .get(sort)
            .each(REQUIRED, |term| fill_selector(term, &labels))
            .each(PREFERRED, |weighted| {
                fill_selector(&mut weighted.get("podAffinityTerm"), &labels)
            });
    }
    if spec
        .target
        .has_gate(&gates::MATCH_LABEL_KEYS_IN_POD_TOPOLOGY_SPREAD_SELECTOR_MERGE)
    {
        spec.each("topologySpreadConstraints", |constraint| {
            fill_selector(constraint, &labels)
        });
    }
}

fn fill_selector(term: &mut Defaults<'_>, labels: &HashMap<String, String>) {
    for (list, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        let keys = term.node().into_iter().flat_map(|term| term.words(list));
        let known: Vec<_> = keys.filter_map(|key| labels.get_key_value(key)).collect();
        for (key, value) in known {
            term.get("labelSelector")
                .push_map("matchExpressions")
                .fill("key", key.as_str())
                .fill("operator", operator)
                .fill_list("values", &[value]);
        }
    }
}

pub(super) fn check(pod: &Pod<'_>, affinity: Cursor<'_>) {
    let nodes = affinity.get("nodeAffinity");
    node_selector::check_required(nodes.get(REQUIRED));
    for preference in nodes.get(PREFERRED).items() {
        preference.need("weight").between(1, 100);
        node_selector::check_term(preference.get("preference"));
    }
    for pods in [affinity.get("podAffinity"), affinity.get("podAntiAffinity")] {
        pods.get(REQUIRED)
            .items()
            .for_each(|term| check_pod_term(pod, term));
        for preference in pods.get(PREFERRED).items() {
            preference.need("weight").between(1, 100);
            check_pod_term(pod, preference.need("podAffinityTerm"));
        }
    }
}

fn check_pod_term(pod: &Pod<'_>, term: Cursor<'_>) {
    node_selector::warn_if_deprecated(term.need("topologyKey").is(&LABEL_KEY));
    term.get("labelSelector").label_selector();
    term.get("namespaceSelector").label_selector();
    term.get("namespaces").each_is(&DNS_LABEL);
    let (matching, mismatching) = (term.get("matchLabelKeys"), term.get("mismatchLabelKeys"));
    check_label_keys(term, &[matching, mismatching]);
    pod.once_created(&|| check_keys_are_new(term, matching, Some(pod.metadata.get("labels"))));
    let mut matched = Seen::default();
    matching
        .items()
        .for_each(|key| _ = matched.earlier(key.text(), key));
    for key in mismatching.items() {
        if let Some(first) = matched.get(&key.text()) {
            key.repeats(first, &key.shown());
        }
    }
}

pub(super) fn check_spread(pod: &Pod<'_>, constraints: Cursor<'_>) {
    let mut seen = Seen::default();
    for constraint in constraints.items() {
        let target = constraint.target();
        constraint.need("maxSkew").at_least(1);
        let key = constraint.need("topologyKey");
        node_selector::warn_if_deprecated(key);
        let action = constraint
            .need("whenUnsatisfiable")
            .one_of(&["DoNotSchedule", "ScheduleAnyway"]);
        if let Some(first) = seen
            .earlier((key.text(), action.text()), key)
            .filter(|_| key.is_set() && action.is_set())
        {
            key.repeats(first, &format!("{} with {}", key.shown(), action.shown()));
        }
        let domains = constraint.get("minDomains").at_least(1);
        if action.text() == "ScheduleAnyway" {
            domains.forbid("unless `whenUnsatisfiable` is `DoNotSchedule`");
        }
        constraint
            .get("nodeAffinityPolicy")
            .one_of(&["Honor", "Ignore"]);
        constraint
            .get("nodeTaintsPolicy")
            .one_of(&["Honor", "Ignore"]);
        // 1.27 began to validate the selector of a spread constraint.
        if target.since(27) {
            constraint.get("labelSelector").label_selector();
        }
        let keys = constraint.get("matchLabelKeys");
        check_label_keys(constraint, &[keys]);
        if keys.is_set()
            && target.has_gate(&gates::MATCH_LABEL_KEYS_IN_POD_TOPOLOGY_SPREAD_SELECTOR_MERGE)
        {
            pod.once_created(&|| {
                check_keys_are_new(constraint, keys, Some(pod.metadata.get("labels")))
            });
        } else {
            check_keys_are_new(constraint, keys, None);
        }
    }
}

fn check_label_keys(term: Cursor<'_>, key_lists: &[Cursor<'_>]) {
    let has_selector = term.get("labelSelector").is_set();
    for keys in key_lists {
        if has_selector {
            keys.each_is(&LABEL_KEY);
        } else {
            keys.forbid("without a `labelSelector`");
        }
    }
    if term.is_set() && !has_selector && !key_lists.iter().any(|keys| keys.is_set()) {
        term.report(
            &SETTING_MISLEADING,
            "without a `labelSelector` this matches no pod",
        )
        .help("add a `labelSelector`");
    }
}

/// The server adds the keys to the selector, which must not have them yet. Where the pod's `labels`
/// are given, it adds only the keys that are among them.
fn check_keys_are_new(term: Cursor<'_>, keys: Cursor<'_>, labels: Option<Cursor<'_>>) {
    if !keys.is_set() {
        return;
    }
    let selector = term.get("labelSelector");
    let plain = selector.get("matchLabels").entries().map(|(key, _)| key);
    let mut selected = Seen::default();
    for key in plain.chain(
        selector
            .get("matchExpressions")
            .items()
            .filter(|requirement| !requirement.is_default())
            .map(|requirement| requirement.get("key")),
    ) {
        selected.earlier(key.text(), key);
    }
    for key in keys.items() {
        if let Some(first) = selected.get(&key.text())
            && labels.is_none_or(|labels| labels.key(key.text()).is_set())
        {
            key.repeats(first, &format!("the label {}", key.shown()));
        } else if labels.is_some() {
            selected.earlier(key.text(), key);
        }
    }
}
