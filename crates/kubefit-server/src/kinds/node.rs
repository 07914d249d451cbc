//! Nodes.

use super::networking::allocation::check_one_range_per_family;
use super::pod::toleration::EFFECTS;
use crate::inspection::Cursor;
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::Seen;
use crate::vocabulary::names::{LABEL_KEY, LABEL_VALUE};

pub(super) fn check(object: Cursor<'_>) {
    let spec = object.get("spec");
    let (range, ranges) = (spec.get("podCIDR").cidr(), spec.get("podCIDRs"));
    // The server reads `podCIDRs` only if it agrees with the older `podCIDR`.
    if spec.get("podCIDR").is_unset_or_empty()
        || ranges
            .items()
            .next()
            .is_some_and(|first| first.text() == range.text())
    {
        ranges
            .items()
            .skip(usize::from(range.is_set()))
            .for_each(|range| _ = range.cidr());
        check_one_range_per_family(ranges);
    }
    let mut seen = Seen::default();
    for taint in spec.get("taints").items() {
        let (key, effect) = (
            taint.need("key").is(&LABEL_KEY),
            taint.need("effect").one_of(EFFECTS),
        );
        taint.get("value").is(&LABEL_VALUE);
        if let Some(first) = key
            .text_if_set()
            .and_then(|text| seen.earlier((text, effect.text()), key))
        {
            key.repeats(first, &format!("{} with this effect", key.shown()));
        }
    }
}

pub(super) fn check_update(object: Change<'_>) {
    let fields = ["podCIDR", "podCIDRs", "providerID"].map(|name| object.get("spec").get(name));
    fields
        .into_iter()
        // The server makes the list of `podCIDR` if there is none.
        .filter(|field| field.old.is_set() && (field.new.is_set() || field.name() != "podCIDRs"))
        .for_each(Change::fixed);
}
