//! A custom resource needs its kind to be served.

use kubefit_model::{Severity, alternatives, quoted, rule};
use kubefit_server::Definition;

use super::projects::project_of;
use super::{extension, meant_kind};
use crate::applier::Hurdle;
use crate::cluster::{Cluster, State, Supply};
use crate::inventory::{Identity, Inventory, Item};

rule! {
    /// A custom resource is applied before the cluster serves its kind.
    ///
    /// kubectl looks up every kind before it applies anything, so a CRD and its resource in one command fail the
    /// first time, in any order. The CRD is created, which is why a second run works. Helm does the same with a CRD
    /// among its templates. Apply the CRD first and wait until it is established. A `post-install` hook races such a CRD
    /// under Helm 4, which is a warning.
    ///
    /// ```yaml bad
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    /// ---
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: sample}
    /// ```
    pub(crate) CRD_NOT_ESTABLISHED = "crd-not-established", Error
    symptom {
        messages: &[r#"no matches for kind "{kind}" in version "{version}""#],
        cause: "the CRD is in the same apply as its resource, and kinds are looked up before anything is created",
        remedy: "if so, a second run works: apply the CRD first and wait until it is established, as `kubefit plan` \
            does",
        rank: 2,
    }
}

rule! {
    /// A custom resource loses its kind because its CRD is refused.
    ///
    /// The server says only "no matches for kind", and no retry helps. Mend the CRD.
    ///
    /// ```yaml bad kubernetes=1.22
    /// apiVersion: apiextensions.k8s.io/v1beta1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec: {group: example.com, version: v1, names: {kind: Widget, plural: widgets}}
    /// ---
    /// apiVersion: example.com/v1
    /// kind: Widget
    /// metadata: {name: sample}
    /// ```
    pub(crate) CRD_REFUSED = "crd-refused", Error
    symptom {
        messages: &[r#"no matches for kind "{kind}" in version "{version}""#],
        cause: "the CRD was refused, so its kind never came to exist",
        remedy: "if so, the CRD has an error of its own, and no retry helps: mend the CRD first",
        rank: 3,
    }
}

rule! {
    /// A custom resource uses a version that its CRD does not serve.
    ///
    /// ```yaml bad
    /// apiVersion: apiextensions.k8s.io/v1
    /// kind: CustomResourceDefinition
    /// metadata: {name: widgets.example.com}
    /// spec:
    ///   group: example.com
    ///   scope: Namespaced
    ///   names: {kind: Widget, plural: widgets}
    ///   versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    /// ---
    /// apiVersion: example.com/v1alpha1
    /// kind: Widget
    /// metadata: {name: sample}
    /// ```
    pub(crate) CRD_VERSION_NOT_SERVED = "crd-version-not-served", Error
    symptom {
        messages: &[
            r#"no matches for kind "{kind}" in version "{version}""#,
            r#"could not find version "{version}" of {group}/{kind} for requested resource {namespace}/{name}"#,
        ],
        cause: "the CRD is there, but does not serve this version",
        remedy: "if so, `kubectl api-resources` lists the kind with another version: use that one, or upgrade the \
            CRD",
        rank: 4,
    }
}

rule! {
    /// Neither the input nor `installed` has the CRD of a custom kind, and `schemas` has no schema for it.
    ///
    /// Its objects are refused unless the cluster has the CRD, and their fields are not checked. Give the CRD as
    /// `installed`, or let `kubefit schemas` download its schema. There is one warning for each kind; with `fresh`, each
    /// object is an error, even if it has a schema.
    ///
    /// ```yaml bad
    /// apiVersion: cert-manager.io/v1
    /// kind: ClusterIssuer
    /// metadata: {name: self-signed}
    /// spec: {selfSigned: {}}
    /// ```
    pub(crate) CRD_MISSING = "crd-missing", Warning
    symptom {
        messages: &[
            r#"no matches for kind "{kind}" in version "{version}""#,
            r#"no matches for kind "{kind}" in group "{group}""#,
            "no matches for {group}/, Kind={kind}",
            r#"no kind "{kind}" is registered for version "{version}""#,
            "The Kubernetes API could not find {group}/{kind} for requested resource {namespace}/{name}",
            r#"could not find version "{version}" of {group}/{kind} for requested resource {namespace}/{name}"#,
            r#"the server doesn't have a resource type "{_}""#,
            "API did not recognize GroupVersionKind from manifest",
            "failed to get API group resources … the server could not find the requested resource",
        ],
        cause: "the CRD of a kind{in_api} is not there yet{provider}",
        remedy: "apply the CRD first, in a step of its own, and wait for it with `kubectl wait --for \
            condition=established crd/NAME`; `kubectl get crd` shows whether it is there",
        cluster: "the CRD was not in the cluster, or not yet established, when this was applied",
    }
}

/// The CRDs that serve an object's kind in its version.
pub(crate) fn serving_crds<'a>(
    inventory: &'a Inventory<'a>,
    item: &'a Item<'a>,
) -> impl Iterator<Item = &'a Item<'a>> + Clone {
    let serves = |crd: &&Item<'_>| {
        Definition::of(crd.object)
            .is_some_and(|crd| crd.served_versions().contains(&item.object.version()))
    };
    crds(inventory, item).filter(serves)
}

fn crds<'a>(
    inventory: &'a Inventory<'a>,
    item: &'a Item<'a>,
) -> impl Iterator<Item = &'a Item<'a>> + Clone {
    inventory.definitions(item.identity.group, item.identity.kind)
}

pub(crate) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    if item.object.built_in.is_some() {
        return;
    }
    let inventory = cluster.inventory;
    match cluster.supply(serving_crds(inventory, item)) {
        Supply::Present(crd) if cluster.state(crd) == State::Ready => {
            extension::check_conversion(cluster, item, crd)
        }
        Supply::Present(crd) | Supply::Later(crd) => not_established(cluster, item, crd),
        Supply::Refused(crd) => refused(cluster, item, crd),
        Supply::Absent => match cluster.supply(crds(inventory, item)) {
            Supply::Present(crd) | Supply::Later(crd) => version_not_served(cluster, item, crd),
            Supply::Refused(crd) => refused(cluster, item, crd),
            Supply::Absent if extension::check_aggregated(cluster, item) => {}
            // A misspelt built-in kind has its own finding.
            Supply::Absent if cluster.state(item) == State::Refused => {}
            Supply::Absent => missing(cluster, item),
        },
    }
}

fn not_established(cluster: &mut Cluster<'_>, item: &Item<'_>, crd: &Item<'_>) {
    let kind = quoted(item.identity.kind);
    if cluster.may_have_waited_for(crd, item) {
        let message = format!(
            "the kind {kind} may not exist yet: this hook runs right after its CRD is created"
        );
        let finding = cluster.report(&CRD_NOT_ESTABLISHED, item, item.nearest(&["kind"]), message);
        finding
            .severity(Severity::Warning)
            .related(crd.place(), "its CRD");
        finding.help("install with `--wait`, or move the CRD to the chart's `crds/` folder; if the chart is installed anywhere, \
             first annotate the CRD `helm.sh/resource-policy: keep`, or an upgrade deletes it and all of its resources");
        return;
    }
    let message = if cluster.target.settings.each_file && crd.object.file > item.object.file {
        format!("the kind {kind} does not exist yet: its CRD comes in a later file")
    } else {
        format!(
            "the kind {kind} does not exist yet: its CRD is in the same apply, and kinds are looked up before anything is created"
        )
    };
    let remedy = cluster.applier.remedy(item, Hurdle::Established, crd);
    let finding = cluster.report(&CRD_NOT_ESTABLISHED, item, item.nearest(&["kind"]), message);
    remedy.attach(finding).related(crd.place(), "its CRD");
}

fn refused(cluster: &mut Cluster<'_>, item: &Item<'_>, crd: &Item<'_>) {
    let message = format!(
        "the kind {} never comes to exist, because its CRD is refused",
        quoted(item.identity.kind)
    );
    let finding = cluster.report(&CRD_REFUSED, item, item.nearest(&["kind"]), message);
    finding
        .help(format!("mend the CRD {}", quoted(crd.identity.name)))
        .related(crd.place(), "this CRD is refused");
}

fn version_not_served(cluster: &mut Cluster<'_>, item: &Item<'_>, crd: &Item<'_>) {
    let served = Definition::of(crd.object)
        .map(Definition::served_versions)
        .unwrap_or_default();
    let served: Vec<_> = served
        .iter()
        .map(|version| format!("{}/{version}", item.identity.group))
        .collect();
    let (kind, version) = (quoted(item.identity.kind), quoted(item.object.version()));
    let message = format!("the CRD of {kind} does not serve the version {version}");
    let finding = cluster.report(
        &CRD_VERSION_NOT_SERVED,
        item,
        item.nearest(&["apiVersion"]),
        message,
    );
    finding
        .related(crd.place(), "its CRD")
        .help(if served.is_empty() {
            "set `served: true` on a version of the CRD".to_owned()
        } else {
            format!("use {}", alternatives(served.iter().map(String::as_str)))
        });
}

fn missing<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    let Identity { group, kind, .. } = item.identity;
    let (inventory, cause) = (cluster.inventory, Identity::new(group, kind, "", ""));
    let severity = if cluster.target.request(item.object).tolerates_missing_kind() {
        Severity::Warning
    } else {
        cluster.severity_of_missing("CustomResourceDefinition")
    };
    // Whoever gives a schema says that the cluster has the kind.
    if severity != Severity::Error && inventory.has_only_schema_of(item) {
        return;
    }
    let (node, settings) = (item.nearest(&["kind"]), cluster.target.settings);
    let Some(finding) =
        cluster.report_cause(&CRD_MISSING, severity, cause, item, node, String::new())
    else {
        return;
    };
    let provider = project_of(group).unwrap_or("the CRD");
    let remedy = if severity == Severity::Error {
        finding.message = format!("{}, so the cluster has no such kind", no_crd(group, kind));
        format!(
            "install {provider} first; if the cluster has it, give kubefit the output of `kubectl get crd -o yaml` as installed"
        )
    } else {
        let is_unchecked = |other: &&Item<'_>| {
            !settings.skips(other.object) && !inventory.has_only_schema_of(other)
        };
        let count = inventory
            .of_kind(group, kind)
            .take_while(|it| !it.is_installed)
            .filter(is_unchecked)
            .count();
        finding.message = word_unchecked_kind(group, kind, count);
        format!(
            "install {provider} first; if the cluster has it, run `kubefit schemas . --out schemas` and check with \
             `--schemas schemas`, or give kubefit the output of `kubectl get crd -o yaml` as installed"
        )
    };
    finding.help(meant_kind::suggest(inventory, item.object).unwrap_or(remedy));
}

/// The message of `crd-missing` as a warning, which stands for all objects of a kind.
pub fn word_unchecked_kind(group: &str, kind: &str, count: usize) -> String {
    let objects = match count {
        1 => "1 object of this kind was not checked, and applies".to_owned(),
        _ => format!("{count} objects of this kind were not checked, and apply"),
    };
    format!(
        "{}: {objects} only if the cluster has the CRD",
        no_crd(group, kind)
    )
}

fn no_crd(group: &str, kind: &str) -> String {
    format!("no CRD is known for {} in {}", quoted(kind), quoted(group))
}
