//! The ways of choosing nodes by their labels.

use crate::inspection::Cursor;
use crate::vocabulary::names::{DNS_SUBDOMAIN, LABEL_KEY, LABEL_VALUE};

/// Checks a pod's `nodeSelector`, which is a plain map of labels.
pub(crate) fn check_labels(selector: Cursor<'_>) {
    for (key, _) in selector.labels().entries() {
        warn_if_deprecated(key);
    }
}

/// Checks a selector with `nodeSelectorTerms`, which a node must meet.
pub(crate) fn check_required(selector: Cursor<'_>) {
    for term in selector.need("nodeSelectorTerms").items() {
        check_term(term);
        for requirement in term.get("matchExpressions").items() {
            let values = requirement.get("values");
            // 1.33 began to check that the values of a required node affinity are label values.
            if values
                .items()
                .any(|value| !LABEL_VALUE.accepts(value.text()))
                && term.target().since(33)
            {
                values.each_is(&LABEL_VALUE);
            }
        }
    }
}

pub(super) fn check_term(term: Cursor<'_>) {
    for requirement in term.get("matchExpressions").items() {
        warn_if_deprecated(requirement.need("key").is(&LABEL_KEY));
        match requirement
            .need("operator")
            .one_of(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])
            .text()
        {
            "Gt" | "Lt" => _ = requirement.need("values").at_most_items(1),
            "" => {}
            _ => _ = requirement.set_requirement(),
        }
    }
    for requirement in term.get("matchFields").items() {
        requirement.need("key").one_of(&["metadata.name"]);
        requirement.need("operator").one_of(&["In", "NotIn"]);
        requirement
            .need("values")
            .at_most_items(1)
            .each_is(&DNS_SUBDOMAIN);
    }
}

pub(crate) fn warn_if_deprecated(label: Cursor<'_>) {
    if let Some((minor, successor)) = successor_of(label.text()) {
        label.deprecated(label.text(), minor, &format!("use `{successor}`"));
    }
}

/// The release that deprecated a label of nodes, and the label that replaces it.
pub(crate) fn successor_of(label: &str) -> Option<(u8, &'static str)> {
    Some(match label {
        "beta.kubernetes.io/arch" => (14, "kubernetes.io/arch"),
        "beta.kubernetes.io/os" => (14, "kubernetes.io/os"),
        "beta.kubernetes.io/instance-type" => (17, "node.kubernetes.io/instance-type"),
        "failure-domain.beta.kubernetes.io/region" => (17, "topology.kubernetes.io/region"),
        "failure-domain.beta.kubernetes.io/zone" => (17, "topology.kubernetes.io/zone"),
        "node-role.kubernetes.io/master" => (20, "node-role.kubernetes.io/control-plane"),
        _ => return None,
    })
}
