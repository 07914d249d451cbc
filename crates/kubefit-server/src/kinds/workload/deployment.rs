//! Deployments.

use kubefit_api::Kind;

use super::replica_set;
use crate::inspection::Cursor;
use crate::vocabulary::checks::VALUE_OUT_OF_RANGE;

const DEFAULT_DEADLINE_SECONDS: i64 = 600;

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    replica_set::check(object, kind);
    let spec = object.get("spec");
    spec.get("revisionHistoryLimit").not_negative();
    spec.get("rollbackTo").get("revision").not_negative();
    check_strategy(spec.get("strategy"));
    check_deadline(spec, kind);
}

fn check_strategy(strategy: Cursor<'_>) {
    let rolling = strategy.get("rollingUpdate");
    if strategy
        .optional("type")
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

fn check_deadline(spec: Cursor<'_>, kind: &Kind) {
    let (deadline, ready) = (
        spec.get("progressDeadlineSeconds"),
        spec.get("minReadySeconds"),
    );
    let wait = ready.int().unwrap_or(0).max(0);
    if deadline.is_set() {
        deadline.amount_must(
            deadline.int() > Some(wait),
            "larger than `minReadySeconds`, which is 0 unless set",
        );
    } else if wait >= DEFAULT_DEADLINE_SECONDS && kind.group == "apps" {
        let message = format!(
            "`minReadySeconds` must be below `progressDeadlineSeconds`, which is {DEFAULT_DEADLINE_SECONDS} unless set"
        );
        ready
            .report(&VALUE_OUT_OF_RANGE, message)
            .help(format!("set `progressDeadlineSeconds` above {wait}"));
    }
}
