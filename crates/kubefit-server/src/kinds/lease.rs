//! Leases.

use crate::inspection::Cursor;
use crate::vocabulary::names::QUALIFIED_NAME;

pub(super) fn check(object: Cursor<'_>) {
    let spec = object.get("spec");
    spec.get("leaseDurationSeconds").at_least(1);
    spec.get("leaseTransitions").not_negative();
    let strategy = spec.get("strategy");
    if strategy.text().contains('/') {
        strategy.is(&QUALIFIED_NAME)
    } else {
        strategy.one_of(&["OldestEmulationVersion"])
    };
    if !strategy.is_set() {
        spec.get("preferredHolder")
            .unless_empty()
            .forbid("without a `strategy`");
    }
}
