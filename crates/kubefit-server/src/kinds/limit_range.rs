//! LimitRanges.

use super::pod::resources::{CONTAINER_RESOURCE, can_overcommit};
use super::quota::QUOTA_RESOURCE;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::{Defined, FIELD_REQUIRED, VALUE_OUT_OF_RANGE};
use crate::vocabulary::names::QUALIFIED_NAME;

/// The amounts for one resource must rise in this order.
const BOUNDS: [&str; 4] = ["min", "defaultRequest", "default", "max"];

pub(super) fn fill(object: &mut Defaults<'_>) {
    object.map("spec").each("limits", |limit| {
        if limit.text("type") == "Container" {
            limit
                .copy_entries("max", "default")
                .copy_entries("default", "defaultRequest")
                .copy_entries("min", "defaultRequest");
        }
    });
}

pub(super) fn check(object: Cursor<'_>) {
    for limit in object.get("spec").get("limits").unique_by("type").items() {
        let sort = limit.need("type");
        let sort = if sort.text().contains('/') {
            sort.is(&QUALIFIED_NAME)
        } else {
            sort.one_of(&["Container", "Pod", "PersistentVolumeClaim"])
        };
        for (name, amounts) in limit.fields() {
            if sort.text() == "Pod" && name.starts_with("default") && amounts.has_entries() {
                amounts.forbid("when `type` is `Pod`");
            }
            for (key, _) in amounts.entries() {
                match sort.text() {
                    "Container" | "Pod" => _ = key.is(&CONTAINER_RESOURCE),
                    _ if key.text() == "storage" => {}
                    _ => _ = key.is(&QUOTA_RESOURCE),
                }
            }
        }
        if sort.text() == "PersistentVolumeClaim"
            && !["min", "max"]
                .iter()
                .any(|name| limit.get(name).key("storage").is_set())
        {
            limit
                .report(
                    &FIELD_REQUIRED,
                    "a limit on claims needs `min.storage` or `max.storage`",
                )
                .help("add one of them");
        }
        check_amounts(limit, sort.text() == "Container");
    }
}

fn check_amounts(limit: Cursor<'_>, has_defaults: bool) {
    // A default equals the bound that it copies, so only what is written can be out of order.
    let bounds = BOUNDS.map(|name| {
        let mut written = Defined::default();
        limit
            .get(name)
            .written_entries()
            .for_each(|(key, amount)| written.add(key.text(), amount));
        written
    });
    for (rank, bound) in BOUNDS.into_iter().enumerate() {
        for (key, amount) in limit.get(bound).written_entries() {
            let mut higher = (rank + 1..BOUNDS.len())
                .filter_map(|rank| Some((BOUNDS[rank], bounds[rank].get(key.text())?)));
            let Some((next_bound, next)) = higher.next() else {
                continue;
            };
            // A container's missing `default` is its `max`.
            let is_request_and_limit =
                bound == "defaultRequest" && (has_defaults || next_bound == "default");
            let (own, other) = (amount.millis().unwrap_or(0), next.millis().unwrap_or(0));
            let relation = match () {
                () if own > other => "is above",
                () if own < other && is_request_and_limit && !can_overcommit(key.text()) => {
                    "must equal"
                }
                () => continue,
            };
            let message = format!(
                "the `{bound}` of {} {relation} the `{next_bound}` of {}",
                amount.shown(),
                next.shown()
            );
            amount
                .report(&VALUE_OUT_OF_RANGE, message)
                .help("keep the order `min`, `defaultRequest`, `default`, `max`")
                .related(next.place(), "the other amount");
        }
    }
    for (key, ratio) in limit.get("maxLimitRequestRatio").entries() {
        let ratio = ratio.amount_must(ratio.millis() >= Some(1000), "1 or more");
        let amount = |rank: usize| bounds[rank].get(key.text()).and_then(Cursor::millis);
        if let (Some(least), Some(most), Some(thousandths)) = (amount(0), amount(3), ratio.millis())
            && least <= most
        {
            ratio.amount_must(
                thousandths.saturating_mul(least) <= most.saturating_mul(1000),
                "no more than `max` divided by `min`",
            );
        }
    }
}
