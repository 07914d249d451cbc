//! Webhooks and policies, and the requests that they apply to. Their CEL is compiled elsewhere.

pub(super) mod policy;
pub(super) mod webhook;

use kubefit_yaml::Value;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::Seen;
use crate::vocabulary::names::QUALIFIED_NAME;

const FAILURE_POLICIES: &[&str] = &["Fail", "Ignore"];
const REINVOCATION_POLICIES: &[&str] = &["Never", "IfNeeded"];

fn fill_matching(holder: &mut Defaults<'_>, policy: &str) {
    holder
        .fill("namespaceSelector", Value::Map)
        .fill_since(15, "objectSelector", Value::Map)
        .fill_since(15, "matchPolicy", policy);
    for rules in ["rules", "resourceRules", "excludeResourceRules"] {
        holder.each(rules, |rule| _ = rule.fill_since(14, "scope", "*"));
    }
}

fn check_matching(holder: Cursor<'_>) {
    holder.get("matchPolicy").one_of(&["Equivalent", "Exact"]);
    holder.get("namespaceSelector").label_selector();
    holder.get("objectSelector").label_selector();
}

fn check_conditions(conditions: Cursor<'_>) {
    for condition in conditions.at_most_items(64).unique_by("name").items() {
        condition.need("name").is(&QUALIFIED_NAME);
        condition.need("expression").not_blank();
    }
}

fn check_rule(rule: Cursor<'_>) {
    rule.need("operations")
        .wildcard_alone()
        .each_one_of(&["CREATE", "UPDATE", "DELETE", "CONNECT", "*"]);
    rule.need("apiGroups").wildcard_alone();
    rule.need("apiVersions")
        .wildcard_alone()
        .items()
        .for_each(|version| _ = version.not_empty());
    rule.get("scope").one_of(&["Cluster", "Namespaced", "*"]);
    check_resources(rule.need("resources"));
}

/// The server refuses some of the items that a wildcard already covers, depending on their order.
fn check_resources(resources: Cursor<'_>) {
    let everything = resources
        .items()
        .find(|item| item.text() == "*/*")
        .filter(|_| resources.count() > 1);
    let last_plain = resources
        .items()
        .filter(|item| !item.text().contains('/') && !item.is_unset_or_empty())
        .last();
    if let Some(wildcard) = everything {
        return wildcard.conflicts("beside other items", "keep either `*/*` or the others");
    }
    if let Some(plain) = last_plain.filter(|last| last.text() != "*" && resources.holds("*")) {
        plain.conflicts("beside `*`, which covers it", "remove it");
    }
    let mut earlier = Seen::default();
    for item in resources.items().map(Cursor::not_empty) {
        let Some((resource, part)) = item.text().split_once('/') else {
            continue;
        };
        if let Some(wildcard) = earlier.get(&(resource, "*")).or(earlier.get(&("*", part))) {
            item.conflicts(
                &format!("after {}, which covers it", wildcard.shown()),
                "remove it",
            );
        }
        earlier.earlier((resource, part), item);
    }
}
