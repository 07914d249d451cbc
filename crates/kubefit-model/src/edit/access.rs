//! The places where a wrong guess could grant access or privilege, so that no guess there is safe.

use kubefit_yaml::Node;

/// The kinds that are about nothing but who may do what. Custom kinds are mostly named in the same way.
const KIND_ENDINGS: [&str; 7] = [
    "APIService",
    "Binding",
    "Grant",
    "Policy",
    "Role",
    "SigningRequest",
    "WebhookConfiguration",
];

/// Fields that grant something, as may any field below them.
const FIELDS: [&str; 27] = [
    "adminAccess",
    "allowPrivilegeEscalation",
    "allowedRoutes",
    "automountServiceAccountToken",
    "capabilities",
    "externalIPs",
    "hostIP",
    "hostIPC",
    "hostNetwork",
    "hostPID",
    "hostPath",
    "hostPort",
    "hostUsers",
    "insecureSkipTLSVerify",
    "insecureSkipVerify",
    "loadBalancerSourceRanges",
    "mountPropagation",
    "nodePort",
    "priorityClassName",
    "privileged",
    "runtimeClassName",
    "securityContext",
    "serviceAccount",
    "serviceAccountName",
    "serviceAccountToken",
    "shareProcessNamespace",
    "tolerations",
];

pub fn is_kind_about_access(kind: &str) -> bool {
    KIND_ENDINGS.iter().any(|ending| kind.ends_with(ending))
}

/// Whether it could grant something to put `value` at `keys` below `map`, in an object of this kind.
pub fn could_grant(kind: &str, map: Node<'_>, keys: &[&str], value: Node<'_>) -> bool {
    let above = std::iter::successors(Some(map), |node| node.parent());
    let mut path = above
        .filter_map(|node| Some(node.holder()?.name))
        .chain(keys.iter().copied());
    // A Service's `type` decides whether it can be reached from outside.
    let exposes = kind == "Service" && keys.last() == Some(&"type");
    is_kind_about_access(kind)
        || exposes
        || path.any(|name| FIELDS.contains(&name))
        || holds_granting_field(value)
}

/// Whether an empty list or map in this place may stand for "all", as it does in a selector or in `from`.
pub fn may_mean_all(kind: &str, empty: Node<'_>) -> bool {
    let is_selector = empty.holder().is_some_and(|entry| {
        matches!(entry.name, "selector" | "matchLabels" | "matchExpressions")
            || entry.name.ends_with("Selector")
    });
    is_selector || could_grant(kind, empty, &[], empty)
}

fn holds_granting_field(value: Node<'_>) -> bool {
    value.items().any(holds_granting_field)
        || value
            .entries()
            .any(|entry| FIELDS.contains(&entry.name) || holds_granting_field(entry.value))
}
