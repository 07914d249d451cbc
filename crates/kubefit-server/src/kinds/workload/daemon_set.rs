//! DaemonSets.

use kubefit_api::Kind;

use super::{check_common, check_selector, check_shared_disks, fill_common};
use crate::inspection::{Cursor, Defaults};
use crate::kinds::pod;

pub(crate) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    fill_common(object, kind);
    let mut spec = object.get("spec");
    spec.fill_since(7, "revisionHistoryLimit", 10);
    let mut strategy = spec.map("updateStrategy");
    strategy.fill(
        "type",
        if kind.group == "extensions" {
            "OnDelete"
        } else {
            "RollingUpdate"
        },
    );
    if strategy.text("type") == "RollingUpdate" {
        strategy
            .map("rollingUpdate")
            .fill("maxUnavailable", 1)
            .fill_since(21, "maxSurge", 0);
    }
}

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    let spec = object.need("spec");
    check_selector(spec, kind);
    let template = check_common(spec);
    pod::check_template(template);
    check_shared_disks(template);
    spec.get("revisionHistoryLimit").not_negative();
    spec.get("templateGeneration").not_negative();
    let strategy = spec.get("updateStrategy");
    if strategy
        .get("type")
        .one_of(&["RollingUpdate", "OnDelete"])
        .text()
        == "RollingUpdate"
    {
        check_rolling_update(strategy.get("rollingUpdate"));
    }
}

/// A node's pod is replaced in exactly one way: the old one goes first, or the new one comes first.
fn check_rolling_update(rolling: Cursor<'_>) {
    let (unavailable, surge) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
    // Before `maxSurge` came, a node never had two pods.
    let surplus = if surge.is_set() {
        surge.count_or_percent(100)
    } else {
        Some(0)
    };
    match (unavailable.count_or_percent(100), surplus) {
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
