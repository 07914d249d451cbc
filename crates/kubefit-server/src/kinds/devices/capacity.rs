//! How devices share what they have: by request policies, and by counters that several draw on.

use super::{MOST_ITEMS, details};
use crate::inspection::Cursor;
use crate::vocabulary::names::DNS_LABEL;

/// Checks the `requestPolicy` of one of a device's capacities.
pub(super) fn check_policy(device: Cursor<'_>, capacity: Cursor<'_>) {
    let Some(policy) = capacity.get("requestPolicy").if_set() else {
        return;
    };
    if !device.get("allowMultipleAllocations").is_true() {
        return policy.forbid("unless `allowMultipleAllocations` is true");
    }
    let Some((sort, choices)) = policy.at_most_one_of(&["validValues", "validRange"]) else {
        return;
    };
    let default = policy.need_allowing_empty("default", &format!("beside `{sort}`"));
    let whole = capacity.need_allowing_empty("value", "beside `requestPolicy`");
    if sort == "validValues" {
        check_values(choices, default, whole);
    } else {
        check_range(choices, default, whole);
    }
}

fn check_values<'a>(values: Cursor<'a>, default: Cursor<'a>, whole: Cursor<'a>) {
    let values = values.at_most_items(10).items();
    for value in values.clone() {
        value.not_above(whole);
    }
    for (earlier, value) in values.clone().zip(values.clone().skip(1)) {
        value.amount_must(
            value.quantity() > earlier.quantity(),
            "larger than the item before it",
        );
    }
    let is_listed = values
        .clone()
        .any(|value| value.quantity() == default.quantity());
    default.amount_must(is_listed || !default.is_set(), "one of `validValues`");
}

fn check_range<'a>(range: Cursor<'a>, default: Cursor<'a>, whole: Cursor<'a>) {
    let (least, most) = (range.need_allowing_empty("min", ""), range.get("max"));
    least.not_above(whole).not_above(default);
    most.not_above(whole);
    default.not_above(most);
    let step = range.get("step").amount_positive();
    let (Some(start), Some(size)) = (least.millis(), step.millis()) else {
        return;
    };
    let fits = whole
        .millis()
        .is_none_or(|whole| start.saturating_add(size) <= whole);
    step.amount_must(
        fits,
        "small enough that one step from `min` stays within `value`",
    );
    for amount in [default, most] {
        let is_on_step = amount
            .millis()
            .is_none_or(|amount| amount.saturating_sub(start) % size == 0);
        amount.amount_must(is_on_step, "`min` plus a whole number of steps");
    }
}

/// Checks the counters that a slice defines, and those that its devices use.
pub(super) fn check_counters(spec: Cursor<'_>) {
    let (sets, devices) = (spec.get("sharedCounters"), spec.get("devices"));
    // 1.35 moved counters into slices of their own, and replaced the limits of the first alpha.
    if spec.target().before(35) {
        return;
    }
    sets.excludes(devices);
    check_counter_sets(sets.at_most_items(8), "name");
    for device in devices.items().map(details) {
        check_counter_sets(
            device.get("consumesCounters").at_most_items(2),
            "counterSet",
        );
    }
}

fn check_counter_sets<'a>(sets: Cursor<'a>, name_field: &'a str) {
    for set in sets.unique_by(name_field).items() {
        set.need(name_field).is(&DNS_LABEL);
        for (name, _) in set.need("counters").at_most_items(MOST_ITEMS).entries() {
            name.is(&DNS_LABEL);
        }
    }
}
