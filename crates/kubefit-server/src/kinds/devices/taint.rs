//! Taints on devices, the DeviceTaintRules that add them, and the tolerations of claims.

use super::POOL_NAME;
use crate::inspection::Cursor;
use crate::kinds::storage::driver::DRIVER_NAME;
use crate::vocabulary::names::{DNS_LABEL, LABEL_KEY, LABEL_VALUE};

/// The most taints on one device, or tolerations in one request.
const MOST_TAINTS: usize = 16;

pub(crate) fn check_rule(object: Cursor<'_>) {
    let spec = object.need("spec");
    let selector = spec.get("deviceSelector");
    selector.get("driver").is(&DRIVER_NAME);
    selector.get("pool").is(&POOL_NAME);
    selector.get("device").is(&DNS_LABEL);
    check(spec.need("taint"));
}

pub(super) fn check_all(taints: Cursor<'_>) {
    taints.at_most_items(MOST_TAINTS).items().for_each(check);
}

fn check(taint: Cursor<'_>) {
    taint.need("key").is(&LABEL_KEY);
    taint.get("value").is(&LABEL_VALUE);
    check_effect(taint.need("effect"));
}

pub(super) fn check_tolerations(tolerations: Cursor<'_>) {
    for toleration in tolerations.at_most_items(MOST_TAINTS).items() {
        toleration.get("key").is(&LABEL_KEY);
        check_effect(toleration.get("effect"));
        let value = toleration.get("value").is(&LABEL_VALUE);
        let operator = toleration.get("operator").one_of(&["Equal", "Exists"]);
        if operator.text() == "Exists" {
            value.forbid("when `operator` is `Exists`");
        }
    }
}

fn check_effect(effect: Cursor<'_>) {
    // 1.35 added `None`, with which a taint can be tried out before it evicts anything.
    if effect.is_set() && effect.target().since(35) {
        effect.one_of(&["NoSchedule", "NoExecute", "None"]);
    } else {
        effect.one_of(&["NoSchedule", "NoExecute"]);
    }
}
