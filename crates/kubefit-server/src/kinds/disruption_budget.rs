//! PodDisruptionBudgets.

use crate::inspection::Cursor;
use crate::vocabulary::change::Change;

pub(super) fn check(object: Cursor<'_>) {
    let spec = object.get("spec");
    let (least, most) = (spec.get("minAvailable"), spec.get("maxUnavailable"));
    most.excludes(least);
    least.count_or_percent(100);
    most.count_or_percent(100);
    spec.get("selector").label_selector();
    spec.get("unhealthyPodEvictionPolicy")
        .one_of(&["IfHealthyBudget", "AlwaysAllow"]);
}

pub(super) fn check_update(object: Change<'_>) {
    // 1.15 let a budget change.
    if object.target().before(15) {
        object.get("spec").fixed();
    }
}
