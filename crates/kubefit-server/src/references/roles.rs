//! The rules of a Role or a ClusterRole that name a resource in a group which it has left.

use kubefit_api::Kind;
use kubefit_model::{Edits, Sort, edit, quoted, rule};
use kubefit_yaml::{New, Node};

use super::{MOST_RULES, is_covered, kinds_of, lists, successor, words};
use crate::inspection::Inspection;

rule! {
    /// A role's rule names a resource only in an API group that no longer has it.
    ///
    /// The server takes the role, but the rule grants nothing, so whoever relies on it is refused. Deployments left
    /// `extensions` in 1.16, and Ingresses in 1.22. The fix is unsafe, because it grants access.
    ///
    /// ```yaml bad
    /// apiVersion: rbac.authorization.k8s.io/v1
    /// kind: Role
    /// metadata: {name: reader}
    /// rules:
    /// - {apiGroups: [extensions], resources: [deployments], verbs: [get]}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: rbac.authorization.k8s.io/v1
    /// kind: Role
    /// metadata: {name: reader}
    /// rules:
    /// - {apiGroups: [apps], resources: [deployments], verbs: [get]}
    /// ```
    pub(super) ROLE_GRANTS_NOTHING = "role-grants-nothing", Warning
}

/// The only group that resources have left for another.
const FORMER_GROUP: &str = "extensions";

pub(super) fn check(inspection: &Inspection<'_>) {
    let Some(rules) = inspection.object.written().get("rules") else {
        return;
    };
    for rule in rules.items().take(MOST_RULES) {
        if !words(rule, "apiGroups").any(|group| group == FORMER_GROUP) {
            continue;
        }
        let is_granted = |resource: &str, new: &Kind| {
            words(rule, "verbs").all(|verb| {
                is_covered(rules, new.group, resource, |other| {
                    lists(other, "verbs", verb)
                })
            })
        };
        let entries = rule.get("resources").into_iter().flat_map(Node::items);
        let mut moved: Vec<_> = entries
            .filter_map(|entry| {
                let resource = entry.as_str()?;
                let new = kinds_of(resource)
                    .filter(|old| old.group == FORMER_GROUP && !inspection.target.serves(old))
                    .find_map(|old| successor(old, inspection.target))?;
                (!is_granted(resource, new)).then_some((new.group, entry))
            })
            .collect();
        moved.sort_on(|(group, _)| *group);
        for same in moved.chunk_by(|a, b| a.0 == b.0) {
            let entries: Vec<_> = same.iter().map(|(_, entry)| *entry).collect();
            report(inspection, rule, &entries, same[0].0);
        }
    }
}

fn report(inspection: &Inspection<'_>, rule: Node<'_>, entries: &[Node<'_>], group: &str) {
    let names = entries.iter().filter_map(|entry| entry.as_str());
    let names = names.map(quoted).collect::<Vec<_>>().join(", ");
    let message =
        format!("`{FORMER_GROUP}` no longer has {names}, so this grants no access to them");
    let edits = grant(inspection, rule, entries, group);
    inspection
        .report(&ROLE_GRANTS_NOTHING, entries[0], message)
        .help(format!(
            "name them in `{group}` if the access is still needed"
        ))
        .guess(
            format!(
                "grant the same on {names} in `{group}`: check that the access is still needed"
            ),
            edits,
        );
}

/// The group joins a rule whose resources have all moved to it. Any other rule gets a twin, so that nothing more is
/// granted.
fn grant(inspection: &Inspection<'_>, rule: Node<'_>, entries: &[Node<'_>], group: &str) -> Edits {
    let groups = rule.get("apiGroups")?;
    edit::edit(inspection.object, |editor| {
        if words(rule, "resources").count() == entries.len() {
            return editor.push(groups, group);
        }
        let twin = New::map(rule.entries().map(|field| {
            let value = match field.name {
                "apiGroups" => New::List(vec![group.into()]),
                "resources" => New::List(entries.iter().map(|it| editor.copy(*it)).collect()),
                _ => editor.copy(field.value),
            };
            (field.name, value)
        }));
        editor.insert_after(rule, "", twin);
    })
}
