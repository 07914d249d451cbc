//! Deployments.

use kubefit_api::Kind;
use kubefit_yaml::Value;

use super::replica_set;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::VALUE_OUT_OF_RANGE;

pub(crate) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    replica_set::fill(object, kind);
    let no_limit = i64::from(i32::MAX);
    let (step, history, deadline) = match (kind.group, kind.version) {
        ("extensions", _) => (Value::Int(1), no_limit, no_limit),
        (_, "v1beta1") => ("25%".into(), 2, 600),
        _ => ("25%".into(), 10, 600),
    };
    let mut spec = object.get("spec");
    spec.fill("revisionHistoryLimit", history)
        .fill("progressDeadlineSeconds", deadline);
    let mut strategy = spec.map("strategy");
    if strategy.fill("type", "RollingUpdate").text("type") == "RollingUpdate" {
        strategy
            .map("rollingUpdate")
            .fill("maxUnavailable", step)
            .fill("maxSurge", step);
    }
}

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    replica_set::check(object, kind);
    let spec = object.get("spec");
    spec.get("revisionHistoryLimit").not_negative();
    spec.get("rollbackTo").get("revision").not_negative();
    check_strategy(spec.get("strategy"));
    check_deadline(spec);
}

fn check_strategy(strategy: Cursor<'_>) {
    let rolling = strategy.get("rollingUpdate");
    if strategy
        .get("type")
        .one_of(&["RollingUpdate", "Recreate"])
        .text()
        == "Recreate"
    {
        return rolling.forbid("when `type` is `Recreate`");
    }
    let unavailable = rolling.get("maxUnavailable");
    if (
        unavailable.count_or_percent(100),
        rolling.get("maxSurge").count_or_percent(i64::MAX),
    ) == (Some(0), Some(0))
    {
        unavailable.conflicts(
            "when `maxSurge` is 0 too, as no pod could be replaced",
            "raise one of the two",
        );
    }
}

fn check_deadline(spec: Cursor<'_>) {
    let (deadline, ready) = (
        spec.get("progressDeadlineSeconds"),
        spec.get("minReadySeconds"),
    );
    let wait = ready.int().unwrap_or(0).max(0);
    if !deadline.is_default() {
        deadline.amount_must(
            deadline.int().is_none_or(|seconds| seconds > wait),
            "larger than `minReadySeconds`, which is 0 unless set",
        );
    } else if let Some(seconds) = deadline.int().filter(|seconds| wait >= *seconds) {
        let message = format!(
            "`minReadySeconds` must be below `progressDeadlineSeconds`, which is {seconds} unless \
                set"
        );
        ready
            .report(&VALUE_OUT_OF_RANGE, message)
            .help(format!("set `progressDeadlineSeconds` above {wait}"));
    }
}
