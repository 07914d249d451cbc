//! DaemonSets.

use kubefit_api::Kind;

use super::{check_common, check_selector, check_shared_disks};
use crate::inspection::Cursor;
use crate::kinds::pod;

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    let spec = object.need("spec");
    check_selector(spec, kind);
    let template = check_common(spec);
    pod::check_template(template);
    check_shared_disks(template);
    spec.get("revisionHistoryLimit").not_negative();
    spec.get("templateGeneration").not_negative();
    let strategy = spec.get("updateStrategy");
    let default = if kind.group == "extensions" {
        "OnDelete"
    } else {
        "RollingUpdate"
    };
    if strategy
        .optional("type")
        .one_of(&["RollingUpdate", "OnDelete"])
        .text_or(default)
        == "RollingUpdate"
    {
        check_rolling_update(strategy.get("rollingUpdate"));
    }
}

/// A node's pod is replaced in exactly one way: the old one goes first, or the new one comes first.
fn check_rolling_update(rolling: Cursor<'_>) {
    let (unavailable, surge) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
    let figure = |field: Cursor<'_>, default| {
        if field.is_set() {
            field.count_or_percent(100)
        } else {
            Some(default)
        }
    };
    match (figure(unavailable, 1), figure(surge, 0)) {
        (Some(0), Some(0)) => unavailable.conflicts(
            "without a `maxSurge`, as no pod could be replaced",
            "raise it",
        ),
        (Some(1..), Some(1..)) => surge.conflicts(
            "unless `maxUnavailable` is 0",
            "set `maxUnavailable: 0`; it is 1 unless set",
        ),
        _ => {}
    }
}
