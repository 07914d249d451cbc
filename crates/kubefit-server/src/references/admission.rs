//! The rules that say which requests a webhook or an admission policy sees.

use kubefit_api::Kind;
use kubefit_model::{Edits, Migration, edit, quoted};
use kubefit_yaml::{New, Node};

use super::{MOST_RULES, REFERENCE_OUTDATED, is_covered, kinds_of, lists, successor, words};
use crate::inspection::Inspection;

pub(super) fn check(inspection: &Inspection<'_>) {
    let root = inspection.object.written();
    for webhook in root.get("webhooks").into_iter().flat_map(Node::items) {
        let is_exact_by_default = inspection.object.version() == "v1beta1";
        check_rules(inspection, webhook, "rules", is_exact_by_default);
    }
    for name in ["matchConstraints", "matchResources"] {
        if let Some(holder) = root.at(&["spec", name]) {
            check_rules(inspection, holder, "resourceRules", false);
        }
    }
}

fn check_rules(
    inspection: &Inspection<'_>,
    holder: Node<'_>,
    key: &str,
    is_exact_by_default: bool,
) {
    let Some(rules) = holder.get(key) else {
        return;
    };
    let policy = holder.get("matchPolicy").and_then(Node::as_str);
    let is_exact = policy.map_or(is_exact_by_default, |policy| policy == "Exact");
    for rule in rules.items().take(MOST_RULES) {
        let names = |rule: Node<'_>, kind: &Kind| lists(rule, "apiVersions", kind.version);
        for entry in rule.get("resources").into_iter().flat_map(Node::items) {
            let resource = entry.as_str().unwrap_or_default();
            let named = kinds_of(resource)
                .filter(|kind| lists(rule, "apiGroups", kind.group) && names(rule, kind));
            let named: Vec<_> = named.collect();
            // While one of the named versions is served, the server converts requests to it, unless told not to.
            if !is_exact && named.iter().any(|kind| inspection.target.serves(kind)) {
                continue;
            }
            let is_seen = |new: &Kind| {
                is_covered(rules, new.group, resource, |other| {
                    names(other, new)
                        && words(rule, "operations").all(|verb| lists(other, "operations", verb))
                })
            };
            for old in named {
                if let Some(new) = successor(old, inspection.target).filter(|new| !is_seen(new)) {
                    report(inspection, rule, entry, old, new);
                    break;
                }
            }
        }
    }
}

fn report(
    inspection: &Inspection<'_>,
    rule: Node<'_>,
    entry: Node<'_>,
    old: &'static Kind,
    new: &Kind,
) {
    let resource = quoted(entry.as_str().unwrap_or_default());
    let (from, to) = (old.api_version(), new.api_version());
    let message = format!("this rule names {resource} in `{from}`, so it misses those in `{to}`");
    let edits = follow(inspection, rule, entry, old, new);
    inspection
        .report(&REFERENCE_OUTDATED, entry, message)
        .help(format!("match them in `{to}`"))
        .guess(
            format!(
                "match {resource} in `{to}`: check that what reviews them can read that version"
            ),
            edits,
        )
        .migration = Some(Migration::Follow(old));
}

/// A rule that names nothing else is changed. Any other gets a twin, since more groups and versions in one rule would
/// also match its other resources.
fn follow(
    inspection: &Inspection<'_>,
    rule: Node<'_>,
    entry: Node<'_>,
    old: &Kind,
    new: &Kind,
) -> Edits {
    let only = |key| {
        let list = rule.get(key).filter(|list| list.items().len() == 1)?;
        list.items()
            .next()
            .filter(|item| item.as_str() != Some("*"))
    };
    let list_of = |value: New| New::List(vec![value]);
    edit::edit(inspection.object, |editor| {
        if let (Some(group), Some(version), Some(_)) =
            (only("apiGroups"), only("apiVersions"), only("resources"))
            && !inspection.target.serves(old)
        {
            editor.replace(group, new.group);
            editor.replace(version, new.version);
            return;
        }
        let twin = New::map(rule.entries().map(|field| {
            let value = match field.name {
                "apiGroups" => list_of(new.group.into()),
                "apiVersions" => list_of(new.version.into()),
                "resources" => list_of(editor.copy(entry)),
                _ => editor.copy(field.value),
            };
            (field.name, value)
        }));
        editor.insert_after(rule, "", twin);
    })
}
