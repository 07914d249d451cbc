//! Leases.

use super::names::QUALIFIED_NAME;
use crate::cursor::Cursor;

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
        spec.optional("preferredHolder")
            .forbid("without a `strategy`");
    }
}
