//! RuntimeClasses.

use kubefit_api::Kind;

use super::pod::{node_selector, resources, toleration};
use crate::inspection::Cursor;
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::Seen;
use crate::vocabulary::names::DNS_LABEL;

pub(super) fn check(object: Cursor<'_>, kind: &Kind) {
    let (class, handler) = if kind.version == "v1alpha1" {
        (object.need("spec"), "runtimeHandler")
    } else {
        (object, "handler")
    };
    class.need(handler).is(&DNS_LABEL);
    resources::check_overhead(class.get("overhead").get("podFixed"));
    let scheduling = class.get("scheduling");
    node_selector::check_labels(scheduling.get("nodeSelector"));
    let tolerations = scheduling.get("tolerations");
    toleration::check_all(tolerations);
    let mut seen = Seen::default();
    for item in tolerations.items() {
        if let Some(first) = seen.earlier(
            format!(
                "{:?}",
                ["key", "operator", "value", "effect"].map(|name| item.get(name).text())
            ),
            item,
        ) {
            item.repeats(first, "this toleration");
        }
    }
}

pub(super) fn check_update(object: Change<'_>) {
    object.get("handler").fixed();
    object.get("spec").get("runtimeHandler").fixed();
}
