//! The kinds that differ between versions in just a field or two.

use kubefit_yaml::{New, Node};

use super::{Migration, Obstacle, list, text};

/// An empty selector used to match no pod, and now matches all. This is how the server itself says "none".
pub(super) fn disruption_budget(migration: &mut Migration<'_>) {
    let is_empty = |node: Node<'_>| node.items().len() + node.entries().len() == 0;
    let selector = migration
        .at(&["spec", "selector"])
        .filter(|selector| selector.is_map());
    if let Some(selector) =
        selector.filter(|selector| selector.entries().all(|entry| is_empty(entry.value)))
    {
        let key = "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match";
        let never = New::map([("key", key.into()), ("operator", "Exists".into())]);
        migration
            .editor
            .set(selector, &["matchExpressions"], New::List(vec![never]));
    }
}

pub(super) fn priority_level(migration: &mut Migration<'_>) {
    const KEEPS_ZERO: [&str; 3] = [
        "metadata",
        "annotations",
        "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares",
    ];
    if !migration.has_field(&["spec", "limited", "nominalConcurrencyShares"]) {
        return;
    }
    let old = ["spec", "limited", "assuredConcurrencyShares"];
    let shares =
        migration
            .at(&old)
            .or(migration.at(&["spec", "limited", "nominalConcurrencyShares"]));
    migration.rename(&old, "nominalConcurrencyShares");
    if migration.to.version != "v1" {
        return;
    }
    // Zero used to stand for the default.
    if let Some(zero) =
        shares.filter(|shares| shares.as_int() == Some(0) && migration.at(&KEEPS_ZERO).is_none())
    {
        migration.editor.replace(zero, 30);
    }
    migration.remove(migration.root, &KEEPS_ZERO);
}

pub(super) fn role_binding(migration: &mut Migration<'_>) {
    if migration.from.version != "v1alpha1" {
        return;
    }
    for subject in migration.items(&["subjects"]) {
        // A subject's group follows from its kind.
        migration.remove(subject, &["apiVersion"]);
        if (text(subject, &["kind"]), text(subject, &["name"])) == ("User", "*") {
            migration.editor.set(subject, &["kind"], "Group");
            migration
                .editor
                .set(subject, &["name"], "system:authenticated");
        }
    }
}

pub(super) fn runtime_class(migration: &mut Migration<'_>) {
    if let Some(spec) = migration
        .at(&["spec"])
        .filter(|_| migration.from.version == "v1alpha1")
    {
        migration.ungroup(spec, &|name| {
            if name == "runtimeHandler" {
                "handler"
            } else {
                name
            }
        });
    }
}

pub(super) fn policy_binding(migration: &mut Migration<'_>) {
    let Some(spec) = migration
        .at(&["spec"])
        .filter(|_| migration.from.version == "v1alpha1")
    else {
        return;
    };
    if let Some(parameters) = migration.at(&["spec", "paramRef"]) {
        migration.default(parameters, &["parameterNotFoundAction"], "Deny");
    }
    if migration.has_field(&["spec", "validationActions"]) {
        migration.default(spec, &["validationActions"], list(["Deny"]));
    }
}

pub(super) fn signing_request(migration: &mut Migration<'_>) -> Result<(), Obstacle> {
    let Some(spec) = migration
        .at(&["spec"])
        .filter(|_| migration.to.version == "v1")
    else {
        return Ok(());
    };
    migration.default(
        spec,
        &["usages"],
        list(["digital signature", "key encipherment"]),
    );
    if matches!(
        text(spec, &["signerName"]),
        "" | "kubernetes.io/legacy-unknown"
    ) {
        let is_for = |usage| {
            migration
                .items(&["spec", "usages"])
                .any(|item| item.as_str() == Some(usage))
        };
        if !is_for("client auth") || is_for("server auth") {
            return Err(
                "`signerName` has to name who signs it, and no built-in signer is sure to"
                    .to_owned(),
            );
        }
        migration
            .editor
            .set(spec, &["signerName"], "kubernetes.io/kube-apiserver-client");
        migration.guess(
            "assuming `signerName`: check that the certificate is for a client of the API server",
        );
    }
    Ok(())
}

/// The server now finds out for itself which version to write, and where it left off.
pub(super) fn storage_migration(migration: &mut Migration<'_>) {
    migration.remove(migration.root, &["spec", "continueToken"]);
    migration.remove(migration.root, &["spec", "resource", "version"]);
}
