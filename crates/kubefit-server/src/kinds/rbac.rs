//! Roles, their bindings, and ServiceAccounts.

use kubefit_api::Kind;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::names::{DNS_SUBDOMAIN, PATH_SEGMENT};

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) fn fill_binding(object: &mut Defaults<'_>) {
    object.get("roleRef").fill("apiGroup", GROUP);
    object.each("subjects", |subject| {
        if matches!(subject.text("kind"), "User" | "Group") {
            subject.fill("apiGroup", GROUP);
        }
    });
}

pub(super) fn check_role(object: Cursor<'_>, kind: &Kind) {
    for rule in object.get("rules").items() {
        rule.need("verbs");
        let urls = rule.get("nonResourceURLs");
        if !urls.is_set() {
            rule.need_when("apiGroups", "(`\"\"` is the core group)");
            rule.need("resources");
        } else if kind.namespaced {
            urls.forbid("in a Role, only in a ClusterRole");
        } else if let Some(other) = ["resources", "apiGroups", "resourceNames"]
            .iter()
            .find_map(|name| rule.get(name).if_set())
        {
            urls.excludes(other);
        }
    }
    object
        .get("aggregationRule")
        .need("clusterRoleSelectors")
        .items()
        .for_each(|selector| _ = selector.label_selector());
}

pub(super) fn check_binding(object: Cursor<'_>, kind: &Kind) {
    let role = object.need("roleRef");
    role.get("apiGroup").unless_empty().one_of(&[GROUP]);
    role.need("kind").one_of(if kind.namespaced {
        &["Role", "ClusterRole"]
    } else {
        &["ClusterRole"]
    });
    role.need("name").is(&PATH_SEGMENT);
    for subject in object.get("subjects").items() {
        let (name, group) = (subject.need("name"), subject.get("apiGroup").unless_empty());
        match subject
            .need("kind")
            .one_of(&["ServiceAccount", "User", "Group"])
            .text()
        {
            "ServiceAccount" => {
                name.is(&DNS_SUBDOMAIN);
                group.forbid("for a ServiceAccount, which is in the core group");
                if !kind.namespaced {
                    subject.need_when("namespace", "for a ServiceAccount in a ClusterRoleBinding");
                }
            }
            "" => {}
            _ => _ = group.one_of(&[GROUP]),
        }
    }
}

pub(super) fn check_account(object: Cursor<'_>) {
    const KEY: &str = "kubernetes.io/enforce-mountable-secrets";
    object
        .get("metadata")
        .get("annotations")
        .key(KEY)
        .deprecated(KEY, 32, "keep Secrets apart in separate namespaces");
    object.get("secrets").merged_by("name");
}

pub(super) fn check_binding_update(object: Change<'_>) {
    object.get("roleRef").fixed();
}
