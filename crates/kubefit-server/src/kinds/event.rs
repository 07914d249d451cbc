//! Events.

use kubefit_api::Kind;

use crate::inspection::Cursor;
use crate::vocabulary::names::QUALIFIED_NAME;

pub(super) fn check(object: Cursor<'_>, kind: &Kind) {
    let is_core = kind.group.is_empty();
    if !is_core && kind.version == "v1" {
        object.need("eventTime");
        object.need("type").one_of(&["Normal", "Warning"]);
        object.get("series").need("count").at_least(2);
        object.get("series").need("lastObservedTime");
        for name in [
            "deprecatedFirstTimestamp",
            "deprecatedLastTimestamp",
            "deprecatedCount",
        ] {
            object.get(name).unless_empty().forbid("on a new Event");
        }
    }
    if object.get("eventTime").is_set() {
        object
            .need(if is_core {
                "reportingComponent"
            } else {
                "reportingController"
            })
            .is(&QUALIFIED_NAME);
        for name in ["reportingInstance", "action", "reason"] {
            object.need(name).at_most_bytes(128);
        }
        object
            .get(if is_core { "message" } else { "note" })
            .at_most_bytes(1024);
    } else if is_core {
        let own = object.get("metadata").get("namespace").text();
        let involved = object.get("involvedObject").get("namespace");
        if involved.text_if_set().unwrap_or("default") != own {
            involved.conflicts(
                "in an Event of another namespace",
                "put the Event in its object's namespace, or in `default` if that has none",
            );
        }
    }
}
