//! Jobs.

use kubefit_api::gates;
use kubefit_yaml::Node;

use super::{TEMPLATE_LABELS, check_selects_template, job_policies, template_labels};
use crate::inspection::{Cursor, Defaults, repair};
use crate::kinds::pod;
use crate::vocabulary::change::{Change, EACH_ITEM};
use crate::vocabulary::checks::{FIELD_CONFLICT, FIELD_REQUIRED};
use crate::vocabulary::names::{
    DNS_LABEL, DNS_SUBDOMAIN, DOMAIN_PATH, NAME_INVALID, dns_label, no_longer_than,
};
use crate::vocabulary::selector::meets;

const MOST_INDEXES: i64 = 100_000;

pub(crate) fn fill(object: &mut Defaults<'_>, name: &str) {
    let mut spec = object.get("spec");
    fill_spec(&mut spec);
    if !spec.has("parallelism") {
        spec.fill("completions", 1);
    }
    let retries = if spec.has("backoffLimitPerIndex") {
        i32::MAX.into()
    } else {
        6_i64
    };
    spec.fill("parallelism", 1)
        .fill_since(8, "backoffLimit", retries);
    // 1.29 began to fill in `manualSelector: false`.
    spec.fill_since(29, "manualSelector", false);
    let target = spec.target;
    if target.has_gate(&gates::INDEXED_JOB) {
        spec.fill("completionMode", "NonIndexed");
    }
    if target.has_gate(&gates::SUSPEND_JOB) {
        spec.fill("suspend", false);
    }
    if target.has_gate(&gates::JOB_POD_REPLACEMENT_POLICY) {
        let policy = if spec.has("podFailurePolicy") {
            "Failed"
        } else {
            "TerminatingOrFailed"
        };
        spec.fill("podReplacementPolicy", policy);
    }
    if spec.value(&["manualSelector"]).is_none_or(Node::is_zero) && !name.is_empty() {
        let mut template = spec.get("template");
        template
            .get("metadata")
            .map("labels")
            .fill("job-name", name)
            .fill_since(27, "batch.kubernetes.io/job-name", name);
    }
    let labels = object.original(TEMPLATE_LABELS);
    object.get("metadata").copy("labels", labels);
}

/// Fills in the defaults that a Job shares with the template in a CronJob.
pub(super) fn fill_spec(spec: &mut Defaults<'_>) {
    pod::fill_template(&mut spec.get("template"));
    spec.get("podFailurePolicy").each("rules", |rule| {
        rule.each("onPodConditions", |condition| {
            _ = condition.fill("status", "True")
        });
    });
}

pub(crate) fn check(object: Cursor<'_>) {
    let (spec, name) = (object.need("spec"), object.get("metadata").get("name"));
    check_spec(spec);
    let is_manual = spec.get("manualSelector").is_true();
    if is_manual {
        check_selects_template(
            spec.need_when("selector", "with `manualSelector`")
                .label_selector(),
            spec,
        );
    } else {
        check_generated_labels(spec, name.text());
    }
    if !DNS_SUBDOMAIN.accepts(name.text()) {
        return;
    }
    if let (Err(fault), false) = (no_longer_than(name.text(), 63), is_manual) {
        name.refuse_as(
            &NAME_INVALID,
            &fault,
            "shorten it, as it becomes a label of the pods",
        );
    } else if let Some(count @ 1..) = spec
        .get("completions")
        .int()
        .filter(|_| is_indexed(spec) && spec.target().since(22))
        && let Err(fault) = dns_label(&format!("{}-{}", name.text(), count - 1))
    {
        // From 1.22, when IndexedJob became beta, a pod's host name is the Job's name and an index.
        name.refuse_as(
            &NAME_INVALID,
            &format!("with an index it becomes a host name, and then {fault}"),
            DNS_LABEL.advice,
        );
    }
}

fn is_indexed(spec: Cursor<'_>) -> bool {
    spec.get("completionMode").text() == "Indexed"
}

pub(super) fn check_spec(spec: Cursor<'_>) {
    for (name, field) in spec.fields() {
        match name {
            "parallelism"
            | "completions"
            | "activeDeadlineSeconds"
            | "backoffLimit"
            | "ttlSecondsAfterFinished"
            | "backoffLimitPerIndex"
            | "maxFailedIndexes" => _ = field.not_negative(),
            "managedBy" => _ = field.is(&DOMAIN_PATH).at_most_bytes(63),
            "podFailurePolicy" => job_policies::check_failure(spec, field),
            "podReplacementPolicy"
                if spec.get("podFailurePolicy").is_set()
                    && field.text() == "TerminatingOrFailed" =>
            {
                field.conflicts("beside a `podFailurePolicy`", "use `Failed`");
            }
            "podReplacementPolicy" => _ = field.one_of(&["TerminatingOrFailed", "Failed"]),
            _ => {}
        }
    }
    check_indexes(spec);
    let template = spec.need("template");
    pod::check_template(template);
    let pod = template.get("spec");
    let policy = pod.get("restartPolicy");
    match policy.text() {
        _ if policy.is_default() => {
            policy
                .report(
                    &FIELD_REQUIRED,
                    "a Job's pods need a `restartPolicy`, as the default `Always` would never let \
                        them finish",
                )
                .help("add `restartPolicy: Never` or `restartPolicy: OnFailure`")
                .guess(
                    "add `restartPolicy: Never`; check that each retry should get a new pod",
                    repair::set(pod, &["restartPolicy"], "Never"),
                );
        }
        "Always" => policy.conflicts(
            "in a Job, whose pods must finish",
            "use `Never` or `OnFailure`",
        ),
        "OnFailure" if spec.get("podFailurePolicy").is_set() => {
            policy.conflicts("beside a `podFailurePolicy`", "use `Never`")
        }
        _ => {}
    }
}

fn check_indexes(spec: Cursor<'_>) {
    let mode = spec.get("completionMode");
    if mode.one_of(&["NonIndexed", "Indexed"]).is_set() != mode.is_set() {
        return;
    }
    let (per_index, most_failed) = (
        spec.get("backoffLimitPerIndex"),
        spec.get("maxFailedIndexes"),
    );
    if !is_indexed(spec) {
        for field in [per_index, most_failed, spec.get("successPolicy")] {
            field.forbid("unless `completionMode` is `Indexed`");
        }
        return;
    }
    let Some(completions) = spec.get("completions").int() else {
        return spec
            .get("completions")
            .report_missing("when `completionMode` is `Indexed`");
    };
    if most_failed.is_set() {
        spec.need_allowing_empty("backoffLimitPerIndex", "beside `maxFailedIndexes`");
    }
    let mut most = MOST_INDEXES;
    if completions > MOST_INDEXES && per_index.is_set() {
        spec.need_allowing_empty(
            "maxFailedIndexes",
            "with `backoffLimitPerIndex` and so many completions",
        );
        most /= 10;
    }
    let parallelism = spec.get("parallelism");
    if parallelism.int() > Some(most) {
        parallelism.between(0, most);
    }
    if most_failed.int() >= Some(0) && completions >= 0 {
        most_failed.between(0, most.min(completions));
    }
    job_policies::check_success(spec.get("successPolicy"), completions);
}

/// The server labels the pods with the Job's name and its new UID, and selects them by that UID.
fn check_generated_labels(spec: Cursor<'_>, name: &str) {
    const ADVICE: &str = "remove it, or set `manualSelector: true` and select the pods yourself";
    let unprefixed = |key| unprefixed(key, spec);
    for (key, value) in template_labels(spec).entries() {
        let label = unprefixed(key.text());
        if label == "controller-uid" || (label == "job-name" && value.text() != name) {
            key.report(
                &FIELD_CONFLICT,
                format!(
                    "the server sets the label {} itself, to another value",
                    key.shown()
                ),
            )
            .help(ADVICE);
        }
    }
    let selector = spec.get("selector").label_selector();
    let generated = |key| match unprefixed(key) {
        "job-name" => Some(name),
        "controller-uid" => Some("a new UID"),
        _ => None,
    };
    let is_met =
        |requirement: Cursor<'_>, value| requirement.node().is_none_or(|node| meets(node, value));
    if selector
        .get("matchLabels")
        .entries()
        .all(|(key, value)| generated(key.text()) == Some(value.text()))
        && selector
            .get("matchExpressions")
            .items()
            .all(|item| is_met(item, generated(item.get("key").text())))
    {
        check_template_meets_conditions(selector, spec);
    } else {
        selector
            .report(&FIELD_CONFLICT, "a Job's selector is made by the server")
            .help(ADVICE);
    }
}

fn unprefixed<'k>(key: &'k str, spec: Cursor<'_>) -> &'k str {
    // 1.27 added a prefixed twin of each label that the server gives to a Job's pods.
    key.strip_prefix("batch.kubernetes.io/")
        .filter(|_| spec.target().since(27))
        .unwrap_or(key)
}

/// A condition that rules a label out holds for the generated labels, but may not for the written
/// ones.
fn check_template_meets_conditions<'a>(selector: Cursor<'a>, spec: Cursor<'a>) {
    let mut conditions = selector.get("matchExpressions").items();
    if !selector.get("matchLabels").has_entries()
        && conditions.all(|item| matches!(item.get("operator").text(), "NotIn" | "DoesNotExist"))
    {
        check_selects_template(selector, spec);
    }
}

/// A manifest that stands for the old Job lacks the selector that the server has made, and which stays.
pub(crate) fn carry_over(object: &mut Defaults<'_>, old: Node<'_>) {
    let mut spec = object.get("spec");
    if !spec.has("selector") && old.at(&["spec", "selector"]).is_none() {
        spec.remove("manualSelector");
    }
}

pub(crate) fn check_update(object: Change<'_>) {
    let spec = object.get("spec");
    if spec.old.get("ttlSecondsAfterFinished").is_set() && !object.knows_status() {
        object.depending_on("the Job has finished and been removed by now", || {
            check_spec_update(object)
        });
    } else {
        check_spec_update(object);
    }
}

fn check_spec_update(object: Change<'_>) {
    let spec = object.get("spec");
    for name in [
        "backoffLimitPerIndex",
        "completionMode",
        "managedBy",
        "podFailurePolicy",
        "selector",
        "successPolicy",
    ] {
        spec.get(name).fixed();
    }
    let is_scaled = spec.new.get("completionMode").text() == "Indexed"
        && spec.new.get("completions").int() == spec.new.get("parallelism").int();
    if !(is_scaled && spec.target().has_gate(&gates::ELASTIC_INDEXED_JOB)) {
        spec.get("completions").fixed();
    }
    check_template_update(object);
}

/// A suspended Job may still be told where to run, and with which resources.
fn check_template_update(object: Change<'_>) {
    let (template, status) = (object.get("spec").get("template"), object.old.get("status"));
    if !object.old.get("spec").get("suspend").is_true() {
        return template.fixed();
    }
    let has_gate = |gate| object.target().has_gate(gate);
    let is_new = !status.get("startTime").is_set();
    let is_halted = status.get("conditions").items().any(|condition| {
        (condition.get("type").text(), condition.get("status").text()) == ("Suspended", "True")
    });
    let is_idle = (is_new || is_halted) && status.get("active").int().unwrap_or(0) == 0;
    let (may_move, condition) =
        if has_gate(&gates::MUTABLE_SCHEDULING_DIRECTIVES_FOR_SUSPENDED_JOBS) {
            (is_idle, "the Job has no running pods")
        } else {
            (
                is_new && has_gate(&gates::JOB_MUTABLE_NODE_SCHEDULING_DIRECTIVES),
                "the Job has never started",
            )
        };
    let mut free: Vec<&[&str]> = Vec::new();
    if may_move {
        free.extend([
            &["metadata", "annotations"][..],
            &["metadata", "labels"],
            &["spec", "affinity", "nodeAffinity"],
            &["spec", "nodeSelector"],
            &["spec", "schedulingGates"],
            &["spec", "tolerations"],
        ]);
    }
    if is_idle && has_gate(&gates::MUTABLE_POD_RESOURCES_FOR_SUSPENDED_JOBS) {
        free.extend([
            &["spec", "containers", EACH_ITEM, "resources"][..],
            &["spec", "initContainers", EACH_ITEM, "resources"],
        ]);
    }
    if object.knows_status() || template.first_difference(&free).is_some() {
        template.fixed_except(&free);
    } else {
        object.depending_on(condition, || template.fixed());
    }
}
