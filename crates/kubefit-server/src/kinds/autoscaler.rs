//! HorizontalPodAutoscalers.

use kubefit_api::{Kind, gates};
use kubefit_yaml::Node;

use super::pod::resources::CONTAINER_RESOURCE;
use crate::inspection::{Cursor, Defaults, repair};
use crate::vocabulary::checks::FIELD_REQUIRED;
use crate::vocabulary::format::VALUE_INVALID;
use crate::vocabulary::names::{DNS_LABEL, PATH_SEGMENT};

const TYPES: [&str; 5] = [
    "Resource",
    "Pods",
    "Object",
    "External",
    "ContainerResource",
];
/// The field that describes each of the [`TYPES`].
const SOURCES: [&str; 5] = [
    "resource",
    "pods",
    "object",
    "external",
    "containerResource",
];

pub(super) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    let mut spec = object.get("spec");
    spec.fill("minReplicas", 1);
    if kind.version.starts_with("v2") && !spec.has("metrics") {
        let mut metric = spec.push_map("metrics");
        let mut resource = metric.fill("type", "Resource").map("resource");
        resource.fill("name", "cpu");
        if matches!(kind.version, "v2" | "v2beta2") {
            resource
                .map("target")
                .fill("type", "Utilization")
                .fill("averageUtilization", 80);
        } else {
            resource.fill("targetAverageUtilization", 80);
        }
    }
    if kind.version == "v1" {
        spec.fill("targetCPUUtilizationPercentage", 80);
    } else if spec.target.before(23) {
        // Before `v2` came, the object was stored as `v1`, which keeps this one metric apart from
        // the others.
        spec.move_last("metrics", is_cpu_utilization);
    }
    let mut behavior = spec.get("behavior");
    fill_scaling(
        behavior
            .map("scaleUp")
            .fill("stabilizationWindowSeconds", 0),
        &[("Pods", 4), ("Percent", 100)],
    );
    fill_scaling(&mut behavior.map("scaleDown"), &[("Percent", 100)]);
}

fn is_cpu_utilization(metric: Node<'_>) -> bool {
    let has = |keys: &[&str]| metric.at(keys).is_some();
    metric.text_at(&["resource", "name"]) == "cpu"
        && (has(&["resource", "target", "averageUtilization"])
            || has(&["resource", "targetAverageUtilization"]))
}

fn fill_scaling(rules: &mut Defaults<'_>, policies: &[(&str, i64)]) {
    if !rules.fill("selectPolicy", "Max").has("policies") {
        for &(sort, value) in policies {
            rules
                .push_map("policies")
                .fill("type", sort)
                .fill("value", value)
                .fill("periodSeconds", 15);
        }
    }
}

pub(super) fn check(object: Cursor<'_>, kind: &Kind) {
    let spec = object.need("spec");
    check_scale_target(spec.need("scaleTargetRef"));
    let metrics = spec.get("metrics");
    let (least, most) = (
        spec.get("minReplicas"),
        spec.need("maxReplicas").at_least(1),
    );
    if least.int() != Some(0) || !spec.target().has_gate(&gates::HPA_SCALE_TO_ZERO) {
        least.at_least(1).not_above(most);
    } else if !metrics
        .items()
        .any(|metric| matches!(metric.get("type").text(), "Object" | "External"))
    {
        least.conflicts(
            "without an `Object` or `External` metric, as nothing would start the first pod",
            "use 1 or more",
        );
    }
    spec.get("targetCPUUtilizationPercentage").at_least(1);
    metrics
        .items()
        .for_each(|metric| check_metric(metric, kind));
    spec.get("behavior")
        .fields()
        .for_each(|(_, rules)| check_behavior(rules));
}

fn check_scale_target(target: Cursor<'_>) {
    check_reference(target);
    let (version, kind) = (target.get("apiVersion"), target.get("kind").text());
    let has_group = version
        .text()
        .split_once('/')
        .is_some_and(|(group, _)| !group.is_empty());
    // 1.34 began to validate the `apiVersion` of the target.
    if !has_group && !matches!(kind, "" | "ReplicationController") && target.target().since(34) {
        let rule = if !version.is_set() {
            &FIELD_REQUIRED
        } else {
            &VALUE_INVALID
        };
        let mut finding = version.report(
            rule,
            "from 1.34 the target needs an `apiVersion` with a group",
        );
        finding.help("write that of the workload, such as `apps/v1`");
        if matches!(kind, "Deployment" | "StatefulSet" | "ReplicaSet") {
            finding.fix(
                "write `apiVersion: apps/v1`",
                repair::set(target, &["apiVersion"], "apps/v1"),
            );
        }
    }
}

fn check_reference(reference: Cursor<'_>) {
    reference.need("kind").is(&PATH_SEGMENT);
    reference.need("name").is(&PATH_SEGMENT);
    let version = reference.get("apiVersion");
    // 1.34 began to validate the `apiVersion` of each object that an autoscaler refers to.
    if version.text().matches('/').count() > 1 && version.target().since(34) {
        version.refuse("it has more than one `/`", "write one such as `apps/v1`");
    }
}

fn check_metric(metric: Cursor<'_>, kind: &Kind) {
    let sort = metric
        .need("type")
        .one_of_gated(&TYPES, &gates::HPA_CONTAINER_METRICS);
    let Some((_, name)) = TYPES
        .into_iter()
        .zip(SOURCES)
        .find(|(known, _)| *known == sort.text())
    else {
        return;
    };
    let source = metric.need_when(name, "for a metric of this `type`");
    if source.is_set() {
        metric.at_most_one_of(&SOURCES);
    }
    match name {
        "resource" => _ = source.need("name"),
        "containerResource" => {
            source.need("name").is(&CONTAINER_RESOURCE);
            source.need("container").is(&DNS_LABEL);
        }
        _ if kind.version == "v2beta1" => _ = source.need("metricName").is(&PATH_SEGMENT),
        _ => _ = source.need("metric").need("name").is(&PATH_SEGMENT),
    }
    if kind.version == "v2beta1" {
        check_flat_target(name, source)
    } else {
        check_target(name, source)
    }
}

fn check_target(name: &str, source: Cursor<'_>) {
    let target = source.need("target");
    target
        .need("type")
        .one_of(&["Utilization", "AverageValue", "Value"]);
    let [value, average, utilization] =
        ["value", "averageValue", "averageUtilization"].map(|name| target.get(name));
    for amount in [value, average, utilization] {
        amount.amount_positive();
    }
    match name {
        "pods" => _ = target.need_allowing_empty("averageValue", "for a `Pods` metric"),
        "external" => target.either(value, average),
        "object" => {
            check_reference(source.need("describedObject"));
            if !value.is_set() && !average.is_set() {
                target.lacks_one_of(&["value", "averageValue"]);
            }
        }
        _ => target.either(utilization, average),
    }
}

/// In `v2beta1` the amounts are fields of the source itself.
fn check_flat_target(name: &str, source: Cursor<'_>) {
    let [value, average, utilization] = [
        "targetValue",
        "targetAverageValue",
        "targetAverageUtilization",
    ]
    .map(|name| source.get(name));
    for amount in [value, average, utilization, source.get("averageValue")] {
        amount.amount_positive();
    }
    match name {
        "pods" => _ = source.need_allowing_empty("targetAverageValue", ""),
        "external" => source.either(value, average),
        "object" => {
            check_reference(source.need("target"));
            source.need_allowing_empty("targetValue", "");
        }
        _ => source.either(utilization, average),
    }
}

fn check_behavior(rules: Cursor<'_>) {
    rules.get("stabilizationWindowSeconds").between(0, 3600);
    rules
        .get("selectPolicy")
        .one_of(&["Max", "Min", "Disabled"]);
    rules.get("tolerance").amount_not_negative();
    for policy in rules.get("policies").not_empty().items() {
        policy.need("type").one_of(&["Pods", "Percent"]);
        policy.need("value").at_least(1);
        policy.need("periodSeconds").between(1, 1800);
    }
}
