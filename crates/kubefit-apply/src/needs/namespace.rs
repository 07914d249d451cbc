//! A namespaced object needs its Namespace.

use kubefit_model::{Severity, closest, quoted, rule};

use crate::applier::Hurdle;
use crate::cluster::{Cluster, Supply};
use crate::inventory::{BUILT_IN_NAMESPACES, Identity, Item, is_built_in_namespace};
use crate::sending::variables::has_variable;

rule! {
    /// An object is applied before its Namespace.
    ///
    /// kubectl never reorders, so the first apply loses the object. Put the Namespace first. If the cluster has the
    /// Namespace already, give it as `installed`.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings, namespace: shop}
    /// ---
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: shop}
    /// ```
    pub(crate) NAMESPACE_TOO_LATE = "namespace-too-late", Error
    symptom {
        messages: &[r#"namespaces "{needed}" not found"#],
        cause: "the Namespace comes after the objects in it",
        remedy: "if so, a second run works: put the Namespace first",
        rank: 2,
    }
}

rule! {
    /// Nothing provides an object's namespace.
    ///
    /// There is one warning for each namespace, since the cluster may have it. Each object is an error with `fresh`,
    /// or if the input has the Namespace and it is refused. The namespace that the `namespace` option names is taken to
    /// exist, unless `installed` lists the cluster's namespaces.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings, namespace: shop}
    /// ```
    pub(crate) NAMESPACE_MISSING = "namespace-missing", Warning
    symptom {
        messages: &[r#"namespaces "{needed}" not found"#],
        cause: "the namespace {needed} does not exist",
        remedy: "create it first, as with `kubectl create namespace`, `--create-namespace` for Helm or \
            `CreateNamespace=true` for Argo CD",
        cluster: "the namespace was not in the cluster when this was applied",
    }
}

rule! {
    /// An object names another namespace than the `namespace` option.
    ///
    /// `kubectl apply -n` refuses such an object. It applies if the namespace comes from the kubeconfig context instead.
    ///
    /// ```yaml bad namespace=shop
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings, namespace: kube-system}
    /// ```
    pub(crate) NAMESPACE_OPTION_CONFLICT = "namespace-option-conflict", Warning
    symptom {
        messages: &[
            r#"the namespace from the provided object "{_}" does not match the namespace"#,
            "the namespace of the provided object does not match the namespace sent on the request",
        ],
        cause: "an object names another namespace than the command does",
        remedy: "drop `--namespace`, or take `metadata.namespace` out of the manifest",
        cluster: "the command named another namespace: give that as `namespace`",
    }
}

rule! {
    /// An object names no namespace, and the applier has no default.
    ///
    /// Flux refuses such an object unless its Kustomization has a `targetNamespace`, or a
    /// `kustomization.yaml` sets a `namespace`. Give that as the `namespace` option. There is one
    /// warning for the whole input.
    ///
    /// ```yaml bad applier=flux
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    pub(crate) NAMESPACE_UNSET = "namespace-unset", Warning
    symptom {
        messages: &["{kind}/{name} namespace not specified", "an empty namespace may not be set"],
        cause: "an object names no namespace, and the applier has no default",
        remedy: "set `targetNamespace` on Flux's Kustomization, or `namespace` in `kustomization.yaml`",
    }
}

pub(crate) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    let name = item.identity.namespace;
    // An unknown kind may be cluster-scoped.
    if name.is_empty() || item.resource.is_empty() {
        return;
    }
    check_option(cluster, item);
    check_unset(cluster, item);
    let is_variable =
        has_variable(name) && cluster.target.request(item.object).substitutes_variables();
    if is_built_in_namespace(name) || is_variable {
        return;
    }
    let identity = Identity::of_namespace(name);
    let supply = cluster.supply_of(identity);
    if matches!(supply, Supply::Present(_)) || cluster.inventory.has_installed_in(name) {
        return;
    }
    let node = item.nearest(&["metadata", "namespace"]);
    match supply {
        Supply::Later(namespace) => {
            let message = format!(
                "the namespace {} does not exist yet: it is created after this object",
                quoted(name)
            );
            let remedy = cluster.applier.remedy(item, Hurdle::Exists, namespace);
            remedy
                .attach(cluster.report(&NAMESPACE_TOO_LATE, item, node, message))
                .related(namespace.place(), "it is created here");
        }
        Supply::Refused(namespace) => {
            let message = format!(
                "the namespace {} never comes to exist, because it is refused",
                quoted(name)
            );
            let finding = cluster
                .report(&NAMESPACE_MISSING, item, node, message)
                .severity(Severity::Error);
            finding
                .help(format!("mend {}", namespace.label()))
                .related(namespace.place(), "this Namespace is refused");
        }
        _ => missing(cluster, item, identity),
    }
}

fn missing<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>, namespace: Identity<'a>) {
    let settings = cluster.target.settings;
    let is_chosen = settings.namespace.as_deref() == Some(namespace.name);
    // An export of the cluster's namespaces has these, unlike the manifests of something installed.
    let are_namespaces_known = ["default", "kube-system"].iter().any(|name| {
        let mut copies = cluster.inventory.copies(Identity::of_namespace(name));
        copies.any(|copy| copy.is_installed)
    });
    if is_chosen && !settings.fresh && !are_namespaces_known {
        return;
    }
    let creating_option = cluster
        .applier
        .option_to_create_namespace()
        .filter(|_| is_chosen);
    let severity = if creating_option.is_some() {
        Severity::Warning
    } else {
        cluster.severity_of_missing("Namespace")
    };
    let node = item.nearest(&["metadata", "namespace"]);
    let name = quoted(namespace.name);
    let message = match severity {
        Severity::Error => {
            format!("the namespace {name} does not exist, and nothing here creates it")
        }
        _ => format!(
            "nothing here creates the namespace {name}, so its objects apply only if the cluster has it"
        ),
    };
    let inventory = cluster.inventory;
    let Some(finding) =
        cluster.report_cause(&NAMESPACE_MISSING, severity, namespace, item, node, message)
    else {
        return;
    };
    // A bound on the candidates keeps thousands of missing namespaces from being compared with thousands of others.
    let known = inventory
        .of_kind("", "Namespace")
        .take(100)
        .map(|known| known.identity.name)
        .chain(BUILT_IN_NAMESPACES);
    let help = match (creating_option, closest(namespace.name, known)) {
        (Some(option), _) => format!("install with {option}"),
        (None, Some(near)) => format!(
            "did you mean {}? If not, add the Namespace before its objects",
            quoted(near)
        ),
        (None, None) => {
            "add the Namespace before its objects, or give it to kubefit as installed".to_owned()
        }
    };
    finding.help(help);
}

fn check_unset<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    let is_unset = item.object.namespace().is_none() && cluster.target.settings.namespace.is_none();
    if !is_unset || cluster.applier.has_default_namespace() {
        return;
    }
    let message =
        "this object names no namespace, so Flux refuses it unless its Kustomization sets one";
    let (cause, node) = (Identity::of_namespace(""), item.name_node());
    if let Some(finding) = cluster.report_cause(
        &NAMESPACE_UNSET,
        Severity::Warning,
        cause,
        item,
        node,
        message.to_owned(),
    ) {
        finding.help("set `metadata.namespace`, or give kubefit the Kustomization's `targetNamespace` as the namespace");
    }
}

fn check_option<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    let name = item.identity.namespace;
    let Some(chosen) = cluster
        .target
        .settings
        .namespace
        .as_deref()
        .filter(|chosen| *chosen != name && cluster.applier.refuses_other_namespaces())
    else {
        return;
    };
    let node = item.nearest(&["metadata", "namespace"]);
    let message = format!(
        "`kubectl apply -n` with {} refuses objects in the namespace {}",
        quoted(chosen),
        quoted(name)
    );
    let cause = Identity::of_namespace(name);
    if let Some(finding) = cluster.report_cause(
        &NAMESPACE_OPTION_CONFLICT,
        Severity::Warning,
        cause,
        item,
        node,
        message,
    ) {
        finding.help("apply them with a command of their own, or set the namespace in the kubeconfig context instead");
    }
}
