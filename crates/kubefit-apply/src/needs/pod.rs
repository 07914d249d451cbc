//! What pods need from other objects.

use kubefit_model::{Severity, quoted, rule};

use crate::applier::Hurdle;
use crate::cluster::{Cluster, State, Supply};
use crate::inventory::references::{Reference, account, needed_for_admission, needed_to_start};
use crate::inventory::startup::{MOUNTED, may_be_made_at_run_time};
use crate::inventory::{Identity, Item, ItemId, is_built_in_namespace};

rule! {
    /// A pod needs an object that nothing provides.
    ///
    /// The server refuses a pod whose service account, priority class or runtime class does not exist. A workload
    /// still applies, but gets no pods, so this is an error only for a bare Pod, and only with `fresh` or if the
    /// needed object is refused. With `fresh`, ConfigMaps, Secrets and claims count too, unless something in the
    /// input could create them at run time.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   serviceAccountName: runner
    ///   containers: [{name: app, image: nginx}]
    /// ```
    pub(crate) POD_DEPENDENCY_MISSING = "pod-dependency-missing", Warning
    symptom {
        messages: &[
            r#"error looking up service account {_}: serviceaccount "{needed}" not found"#,
            "no PriorityClass with name {needed} was found",
            r#"pod rejected: RuntimeClass "{needed}" not found"#,
        ],
        cause: "a pod needs the service account or class {needed}, which does not exist",
        remedy: "create it before the pod, or correct the name",
        cluster: "it was not in the cluster when the pod was created",
    }
    symptom {
        messages: &[
            r#"configmap "{needed}" not found"#,
            r#"secret "{needed}" not found"#,
            r#"persistentvolumeclaim "{needed}" not found"#,
        ],
        cause: "a pod cannot start without the ConfigMap, Secret or claim {needed}, which its namespace lacks",
        remedy: "create it in the pod's namespace, or correct the name",
        cluster: "it is not in the pod's namespace in the cluster",
    }
}

rule! {
    /// A pod is created before an object that it needs.
    ///
    /// A bare Pod is refused if its service account, priority class or runtime class comes later. It is a warning
    /// where a Pod races the controller that gives a new namespace its `default` account, and where the applier
    /// waits for a hook or wave whose pods cannot start until a later one.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   serviceAccountName: runner
    ///   containers: [{name: app, image: nginx}]
    /// ---
    /// apiVersion: v1
    /// kind: ServiceAccount
    /// metadata: {name: runner}
    /// ```
    pub(crate) POD_DEPENDENCY_TOO_LATE = "pod-dependency-too-late", Error
    symptom {
        messages: &[
            r#"error looking up service account {_}: serviceaccount "{needed}" not found"#,
            "no PriorityClass with name {needed} was found",
            r#"pod rejected: RuntimeClass "{needed}" not found"#,
        ],
        cause: "the Pod comes before {needed}, which it needs",
        remedy: "if so, a second run works: put the Pod last",
        rank: 2,
    }
}

/// The Namespace whose `default` account a bare Pod needs, if the input creates that Namespace but not the account.
pub(crate) fn awaited_namespace<'a>(cluster: &Cluster<'a>, pod: &Item<'a>) -> Option<&'a Item<'a>> {
    let name = pod.identity.namespace;
    let has_account = account(pod).is_some()
        || cluster
            .current(Identity::new("", "ServiceAccount", name, "default"))
            .is_some();
    let is_new = !is_built_in_namespace(name) && !cluster.inventory.has_installed_in(name);
    cluster
        .current(Identity::of_namespace(name))
        .filter(|_| is_new && !has_account)
}

pub(crate) fn check_bare_pod<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    // The server looks these up only when it creates the Pod.
    if !item.is_bare_pod() || cluster.inventory.existing(item.id).is_some() {
        return;
    }
    for needed in needed_for_admission(item) {
        let reason = match cluster.supply_of(needed.to) {
            Supply::Later(provider) => (provider, "it is created after this Pod"),
            Supply::Present(provider)
                if cluster.applier.dry_runs_first() && cluster.state(provider) != State::Ready =>
            {
                (
                    provider,
                    "Flux tries this Pod in a dry run before it creates either",
                )
            }
            supply => {
                report_missing(cluster, item, needed, supply, Consequence::Refused);
                continue;
            }
        };
        let (provider, label) = (reason.0, needed.to.label());
        let remedy = cluster.applier.remedy(item, Hurdle::Exists, provider);
        let message = format!("{label} does not exist yet: {}", reason.1);
        let finding = cluster.report(&POD_DEPENDENCY_TOO_LATE, item, needed.node, message);
        remedy
            .attach(finding)
            .related(provider.place(), "it is created here");
    }
    if let Some(namespace) = awaited_namespace(cluster, item)
        .filter(|namespace| cluster.state(namespace) != State::Ready)
    {
        let name = quoted(namespace.identity.name);
        let message = format!(
            "this Pod is refused if it arrives before a controller has given the new namespace {name} its `default` account"
        );
        let finding = cluster
            .report(&POD_DEPENDENCY_TOO_LATE, item, item.name_node(), message)
            .severity(Severity::Warning);
        finding
            .help("put a ServiceAccount named `default` before the Pod")
            .related(namespace.place(), "the namespace is created here");
    }
}

/// An applier that waits for a workload waits in vain if its pods need something that comes later.
pub(crate) fn check_awaited(cluster: &mut Cluster<'_>, id: ItemId) {
    let item = cluster.item(id);
    if cluster.state(item) != State::Created {
        return;
    }
    for needed in needed_for_admission(item).chain(needed_to_start(item)) {
        if let Supply::Later(provider) = cluster.supply_of(needed.to) {
            let label = needed.to.label();
            let remedy = cluster.applier.remedy(item, Hurdle::Exists, provider);
            let message = format!(
                "the install stalls here: it waits for these pods, which need {label}, which comes later"
            );
            let finding = cluster.report(&POD_DEPENDENCY_TOO_LATE, item, needed.node, message);
            remedy
                .attach(finding)
                .severity(Severity::Warning)
                .related(provider.place(), "it is created here");
        }
    }
}

/// A controller keeps trying to create its pods, so a workload lacks only what is missing at the end.
pub(crate) fn check_workloads(cluster: &mut Cluster<'_>) {
    let inventory = cluster.inventory;
    let fresh = cluster.target.settings.fresh;
    let mut fixed_kinds = MOUNTED.to_vec();
    fixed_kinds.retain(|(_, resource)| fresh && !may_be_made_at_run_time(inventory, resource));
    for item in inventory.input() {
        if !cluster.holds(item) || item.pod.is_none() {
            continue;
        }
        let for_admission = needed_for_admission(item).filter(|_| !item.is_bare_pod());
        let to_start = (!fixed_kinds.is_empty()).then(|| needed_to_start(item));
        let is_fixed = |it: &Reference<'_>| fixed_kinds.iter().any(|(kind, _)| *kind == it.to.kind);
        for needed in for_admission.chain(to_start.into_iter().flatten().filter(is_fixed)) {
            let supply = cluster.supply_of(needed.to);
            report_missing(cluster, item, needed, supply, Consequence::NoPods);
        }
    }
}

#[derive(PartialEq)]
enum Consequence {
    Refused,
    NoPods,
}

fn report_missing<'a>(
    cluster: &mut Cluster<'a>,
    item: &Item<'_>,
    needed: Reference<'a>,
    supply: Supply<'a>,
    consequence: Consequence,
) {
    let refused = match supply {
        Supply::Present(_) | Supply::Later(_) => return,
        Supply::Refused(provider) => Some(provider),
        Supply::Absent => None,
    };
    let is_certain = refused.is_some() || cluster.surely_lacks(needed.to);
    let is_error = is_certain && consequence == Consequence::Refused;
    let severity = if is_error {
        Severity::Error
    } else {
        Severity::Warning
    };
    let label = needed.to.label();
    let cause = if refused.is_some() {
        format!("{label} is refused")
    } else {
        format!("nothing here creates {label}")
    };
    let effect = if consequence == Consequence::Refused {
        "this Pod is refused"
    } else {
        "the pods never start"
    };
    let message = format!(
        "{cause}, so {effect}{}",
        if is_certain {
            ""
        } else {
            " unless the cluster has it"
        }
    );
    let Some(finding) = cluster.report_cause(
        &POD_DEPENDENCY_MISSING,
        severity,
        needed.to,
        item,
        needed.node,
        message,
    ) else {
        return;
    };
    match refused {
        Some(provider) => finding
            .help(format!("mend {label}"))
            .related(provider.place(), "it is refused here"),
        None => finding.help(format!(
            "add the {}, or give it to kubefit as installed",
            needed.to.kind
        )),
    };
}
