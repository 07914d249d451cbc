//! The kinds that make pods from a template.

pub(super) mod cron_job;
pub(super) mod daemon_set;
pub(super) mod deployment;
pub(super) mod job;
mod job_policies;
pub(super) mod replica_set;
pub(super) mod schedule;
pub(super) mod stateful_set;

use kubefit_api::{Kind, gates};
use kubefit_model::{quoted, rule};

use super::pod;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::{Defined, FIELD_REQUIRED};
use crate::vocabulary::names::{LABEL_KEY, LABEL_VALUE};
use crate::vocabulary::selector::meets;

rule! {
    /// A workload's selector does not match the labels of its own pod template.
    ///
    /// The controller could not find the pods that it makes. Every label in the selector must also
    /// be in `template.metadata.labels`, with the same value.
    ///
    /// ```yaml bad
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: web}
    /// spec:
    ///   selector: {matchLabels: {app: web}}
    ///   template:
    ///     metadata: {labels: {app: website}}
    ///     spec: {containers: [{name: web, image: nginx}]}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: web}
    /// spec:
    ///   selector: {matchLabels: {app: web}}
    ///   template:
    ///     metadata: {labels: {app: web, tier: front}}
    ///     spec: {containers: [{name: web, image: nginx}]}
    /// ```
    pub(crate) SELECTOR_MISMATCH = "selector-mismatch", Error
    symptom {
        messages: &["{path}: Invalid value … `selector` does not match template `labels`"],
        cause: "the workload's selector does not match the labels of its pod template",
        remedy: "put every label of `selector.matchLabels` in `template.metadata.labels` too, with the same value",
    }
}

const TEMPLATE_LABELS: &[&str] = &["spec", "template", "metadata", "labels"];

/// Fills in the pod template. In the first beta versions, its labels also stand in for the selector
/// and the object's own.
fn fill_common(object: &mut Defaults<'_>, kind: &Kind) {
    pod::fill_template(&mut object.get("spec").get("template"));
    let labels = object
        .original(TEMPLATE_LABELS)
        .filter(|_| kind.version == "v1beta1");
    if labels.is_some() && object.value(&["spec", "selector"]).is_none() {
        object
            .get("spec")
            .map("selector")
            .copy("matchLabels", labels);
    }
    object.get("metadata").copy("labels", labels);
}

pub(super) fn check_revision(object: Cursor<'_>) {
    object.need_allowing_empty("data", "");
    object.get("revision").not_negative();
}

/// Checks what the workloads that keep their pods running have in common, and returns the pod
/// template.
fn check_common(spec: Cursor<'_>) -> Cursor<'_> {
    spec.get("replicas").not_negative();
    spec.get("minReadySeconds").not_negative();
    let template = spec.need("template");
    let pod = template.get("spec");
    let policy = pod.get("restartPolicy");
    if matches!(policy.text(), "OnFailure" | "Never") {
        policy.conflicts(
            "in a workload that keeps its pods running",
            "remove it, or use a Job",
        );
    }
    // 1.8 began to refuse a deadline, after which the controller would only replace the pod.
    if pod.get("activeDeadlineSeconds").is_set() && pod.target().since(8) {
        pod.get("activeDeadlineSeconds")
            .forbid("in a workload that keeps its pods running");
    }
    template
}

fn check_selector(spec: Cursor<'_>, kind: &Kind) {
    let selector = spec.get("selector");
    if !selector.is_set() {
        if spec.is_set() {
            selector
                .report(&FIELD_REQUIRED, "`selector` is required")
                .help("add `selector.matchLabels` with the template's labels");
        }
    } else if !selector.get("matchLabels").has_entries()
        && selector.get("matchExpressions").is_unset_or_empty()
    {
        selector
            .report(&FIELD_REQUIRED, "`selector` cannot be empty")
            .help("add `matchLabels` with the template's labels");
    } else {
        // Other selectors have had their values checked only since 1.27.
        let checked = if kind.name == "DaemonSet" {
            selector.label_selector()
        } else {
            selector.strict_label_selector()
        };
        check_selects_template(checked, spec);
    }
}

fn template_labels(spec: Cursor<'_>) -> Cursor<'_> {
    spec.get("template").get("metadata").get("labels")
}

fn check_selects_template<'a>(selector: Cursor<'a>, spec: Cursor<'a>) {
    check_template_has(selector.get("matchLabels"), spec);
    let Some(requirements) = selector.get("matchExpressions").if_set() else {
        return;
    };
    let labels = Defined::by_key(template_labels(spec));
    for requirement in requirements.items() {
        let key = requirement.get("key").text();
        let is_well_formed = match requirement.get("operator").text() {
            "In" | "NotIn" => !requirement.get("values").is_unset_or_empty(),
            operator => matches!(operator, "Exists" | "DoesNotExist"),
        };
        let is_met = requirement
            .node()
            .is_none_or(|node| meets(node, labels.get(key).map(Cursor::text)));
        if !is_met && is_well_formed && LABEL_KEY.accepts(key) {
            requirement
                .report(
                    &SELECTOR_MISMATCH,
                    format!(
                        "the template's labels do not meet this condition on {}",
                        quoted(key)
                    ),
                )
                .help("change the condition, or the labels")
                .related(template_labels(spec).place(), "the template's labels");
        }
    }
}

/// A malformed label has its own finding, so it is not also reported as a mismatch.
fn check_template_has<'a>(wanted: Cursor<'a>, spec: Cursor<'a>) {
    let written = template_labels(spec);
    let labels = Defined::by_key(written);
    let mut unmet = wanted
        .entries()
        .filter(|(key, value)| labels.get(key.text()).map(Cursor::text) != Some(value.text()));
    let Some((key, value)) = unmet.next().filter(|_| spec.get("template").is_set()) else {
        return;
    };
    let mut all = wanted.entries().chain(written.entries());
    if !all.all(|(key, value)| LABEL_KEY.accepts(key.text()) && LABEL_VALUE.accepts(value.text())) {
        return;
    }
    let label = quoted(&format!("{}: {}", key.text(), value.text()));
    let (place, found, other) = match labels.get(key.text()) {
        Some(other) => (value, format!("has {}", other.shown()), other),
        None => (key, "lacks that label".to_owned(), written),
    };
    place
        .report(
            &SELECTOR_MISMATCH,
            format!("the selector wants {label}, but the pod template {found}"),
        )
        .help("give `template.metadata.labels` every label of the selector")
        .related(other.place(), "the template's labels");
}

/// Only one pod can write to a Compute Engine disk.
fn check_shared_disks(template: Cursor<'_>) {
    for disk in template
        .get("spec")
        .get("volumes")
        .items()
        .filter_map(|volume| volume.get("gcePersistentDisk").if_set())
    {
        // SkipReadOnlyValidationGCE turned this check off, and 1.31 removed it.
        let is_checked = || {
            disk.target().before(31)
                && !disk
                    .target()
                    .has_gate(&gates::SKIP_READ_ONLY_VALIDATION_GCE)
        };
        if !disk.get("readOnly").is_true() && is_checked() {
            disk.get("readOnly")
                .report(
                    &FIELD_REQUIRED,
                    "several pods can share this disk only to read it",
                )
                .help("set `readOnly: true`");
        }
    }
}

/// The first beta versions let the selector change.
pub(super) fn check_selector_update(object: Change<'_>, kind: &Kind) {
    if kind.version != "v1beta1" {
        object.get("spec").get("selector").fixed();
    }
}
