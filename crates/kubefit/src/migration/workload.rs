//! Deployments, DaemonSets, ReplicaSets, StatefulSets and Jobs.

use kubefit_yaml::{New, Node};

use super::{Migration, Obstacle, text, value};

/// What `extensions/v1beta1` stores for "no limit".
const UNLIMITED: i64 = i32::MAX as i64;

pub(super) fn convert(migration: &mut Migration<'_>) -> Result<(), Obstacle> {
    // `v1beta2` brought today's defaults, and the `v1beta1`s that came before it inferred the same things.
    let Some(spec) = migration
        .at(&["spec"])
        .filter(|_| migration.from.version == "v1beta1")
    else {
        return Ok(());
    };
    write_labels_out(migration, spec)?;
    match migration.from.name {
        "Deployment" => convert_deployment(migration, spec),
        "DaemonSet" | "StatefulSet" => {
            migration.remove(spec, &["templateGeneration"]);
            match value(spec, &["updateStrategy"]) {
                Some(strategy) => migration.default(strategy, &["type"], "OnDelete"),
                None => migration.add_before(
                    spec,
                    "template",
                    "updateStrategy",
                    New::map([("type", "OnDelete".into())]),
                ),
            }
        }
        _ => {}
    }
    Ok(())
}

/// The pods' labels were the default both of the selector and of the object's own labels.
fn write_labels_out<'a>(migration: &mut Migration<'a>, spec: Node<'a>) -> Result<(), Obstacle> {
    let labels = value(spec, &["template", "metadata", "labels"])
        .filter(|labels| labels.entries().len() > 0);
    let copy = labels.map(|labels| migration.editor.copy(labels));
    if value(spec, &["selector"]).is_none() {
        let labels = copy
            .clone()
            .ok_or("its pods have no labels to make a selector of")?;
        migration.add_before(
            spec,
            "template",
            "selector",
            New::map([("matchLabels", labels)]),
        );
    }
    let own = migration.at(&["metadata", "labels"]);
    if let Some(labels) =
        copy.filter(|_| own.is_none_or(|own| own.is_map() && own.entries().len() == 0))
    {
        migration
            .editor
            .set(migration.root, &["metadata", "labels"], labels);
    }
    Ok(())
}

fn convert_deployment<'a>(migration: &mut Migration<'a>, spec: Node<'a>) {
    if value(spec, &["rollbackTo"]).is_some() {
        migration.guess(
            "dropping `rollbackTo`: run `kubectl rollout undo` if you still mean to roll back",
        );
    }
    migration.remove(spec, &["rollbackTo"]);
    let is_extension = migration.from.group == "extensions";
    let limits: &[_] = if is_extension {
        &[
            ("revisionHistoryLimit", UNLIMITED),
            ("progressDeadlineSeconds", UNLIMITED),
        ]
    } else {
        &[("revisionHistoryLimit", 2)]
    };
    for (name, limit) in limits
        .iter()
        .filter(|(name, _)| value(spec, &[name]).is_none())
    {
        migration.add_before(spec, "template", name, *limit);
    }
    if !is_extension || text(spec, &["strategy", "type"]) == "Recreate" {
        return;
    }
    let steps = ["maxSurge", "maxUnavailable"];
    if value(spec, &["strategy"]).is_some() {
        steps
            .iter()
            .for_each(|step| migration.default(spec, &["strategy", "rollingUpdate", step], 1));
    } else {
        let rolling_update = New::map(steps.map(|step| (step, 1.into())));
        migration.add_before(
            spec,
            "template",
            "strategy",
            New::map([("rollingUpdate", rolling_update)]),
        );
    }
}

/// `extensions/v1beta1` honoured a selector unless told otherwise; `batch/v1` has it the other way round.
pub(super) fn convert_job(migration: &mut Migration<'_>) {
    let Some(spec) = migration
        .at(&["spec"])
        .filter(|_| migration.from.group == "extensions")
    else {
        return;
    };
    migration.remove(spec, &["autoSelector"]);
    if value(spec, &["selector"]).is_some()
        && spec.get("autoSelector").and_then(Node::as_bool) != Some(true)
    {
        migration.add_before(spec, "selector", "manualSelector", true);
    }
}
