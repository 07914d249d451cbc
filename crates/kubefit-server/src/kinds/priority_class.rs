//! PriorityClasses.

use kubefit_api::gates;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::names::NAME_INVALID;

const HIGHEST_FOR_USERS: i64 = 1_000_000_000;

pub(super) fn fill(object: &mut Defaults<'_>) {
    object.fill("value", 0);
    if object.target.has_gate(&gates::NON_PREEMPTING_PRIORITY) {
        object.fill("preemptionPolicy", "PreemptLowerPriority");
    }
}

pub(super) fn check(object: Cursor<'_>) {
    let (name, value) = (object.get("metadata").get("name"), object.get("value"));
    match (name.text(), value.int()) {
        ("system-cluster-critical", Some(2_000_000_000))
        | ("system-node-critical", Some(2_000_001_000)) => {
            object.get("globalDefault").forbid("on a built-in class");
        }
        (text, _) if text.starts_with("system-") => {
            name.refuse_as(
                &NAME_INVALID,
                "`system-` is reserved for the built-in classes",
                "use another name",
            );
        }
        _ => {
            _ = value.amount_must(
                value.int() <= Some(HIGHEST_FOR_USERS),
                "one billion or less",
            )
        }
    }
    object
        .get("preemptionPolicy")
        .one_of(&["PreemptLowerPriority", "Never"]);
}

pub(super) fn check_update(object: Change<'_>) {
    object.each_fixed(&["value", "preemptionPolicy"]);
}
