//! HorizontalPodAutoscalers.

use kubefit_api::kinds_named;
use kubefit_model::Target;
use kubefit_yaml::{New, Node};

use super::{Migration, text, value};

const METRIC: [(&str, &str); 3] = [
    ("metricName", "name"),
    ("selector", "selector"),
    ("metricSelector", "selector"),
];

/// A target's old field, its new field and its type. Of several that are set, the first gives the type.
const TARGETS: [(&str, &str, &str); 4] = [
    (
        "targetAverageUtilization",
        "averageUtilization",
        "Utilization",
    ),
    ("averageValue", "averageValue", "AverageValue"),
    ("targetValue", "value", "Value"),
    ("targetAverageValue", "averageValue", "AverageValue"),
];

pub(super) fn convert(migration: &mut Migration<'_>) {
    if migration.from.group == "extensions" {
        return convert_first_version(migration);
    }
    if migration.from.version == "v2beta2" && migration.to != migration.from
        || !migration.has_field(&["spec", "metrics", "pods", "metric"])
    {
        return;
    }
    // The server ignores the status of a manifest, but not the fields in it that it does not know.
    migration.remove(migration.root, &["status", "currentMetrics"]);
    let sources = migration
        .items(&["spec", "metrics"])
        .flat_map(Node::entries)
        .filter(|entry| entry.value.is_map());
    for (name, source) in sources.map(|entry| (entry.name, entry.value)) {
        let described = source
            .get("target")
            .filter(|target| name == "object" && target.get("kind").is_some());
        if let Some(described) = described {
            migration.editor.rename(described, "describedObject");
        }
        if source.get("metric").is_none() {
            migration.group(source, "metric", None, &METRIC);
        }
        if described.is_some() || source.get("target").is_none() {
            let set = TARGETS
                .iter()
                .find(|(old, ..)| value(source, &[old]).is_some());
            let lead = set.map(|(.., name)| ("type", New::from(*name)));
            migration.group(
                source,
                "target",
                lead,
                &TARGETS.map(|(old, new, _)| (old, new)),
            );
        }
    }
}

/// From 1.34, the reference to what is scaled has to say its API version.
pub(super) fn complete_reference(migration: &mut Migration<'_>, target: &Target<'_>) {
    let reference = migration
        .at(&["spec", "scaleTargetRef"])
        .or(migration.at(&["spec", "scaleRef"]));
    let Some(reference) =
        reference.filter(|it| text(*it, &["apiVersion"]).is_empty() && target.since(34))
    else {
        return;
    };
    if let Some(scaled) = kinds_named(text(reference, &["kind"])).find(|kind| target.serves(kind)) {
        migration.add_before(reference, "kind", "apiVersion", scaled.api_version());
    }
}

fn convert_first_version(migration: &mut Migration<'_>) {
    migration.rename(&["spec", "scaleRef"], "scaleTargetRef");
    migration.remove(migration.root, &["spec", "scaleRef", "subresource"]);
    migration.remove(migration.root, &["status"]);
    let Some(cpu) = migration.root.at(&["spec", "cpuUtilization"]) else {
        return;
    };
    migration.editor.remove(cpu);
    let Some(percentage) = value(cpu, &["targetPercentage"]).map(New::from) else {
        return;
    };
    let resource = if migration.has_field(&["spec", "metrics", "resource", "target"]) {
        (
            "target",
            New::map([
                ("type", "Utilization".into()),
                ("averageUtilization", percentage),
            ]),
        )
    } else if migration.has_field(&["spec", "metrics"]) {
        ("targetAverageUtilization", percentage)
    } else {
        return migration
            .editor
            .insert_before(cpu, "targetCPUUtilizationPercentage", percentage);
    };
    let metric = New::map([
        ("type", "Resource".into()),
        ("resource", New::map([("name", "cpu".into()), resource])),
    ]);
    migration
        .editor
        .insert_before(cpu, "metrics", New::List(vec![metric]));
}
