//! ResourceSlices.

use super::{ATTRIBUTE_NAME, MOST_ITEMS, POOL_NAME, capacity, details, taint};
use crate::inspection::Cursor;
use crate::kinds::pod::node_selector;
use crate::kinds::storage::driver::DRIVER_NAME;
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::unique_texts;
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};

static VERSION: Format = Format {
    rule: &VALUE_INVALID,
    test: |text| {
        let core = text.split(['-', '+']).next().unwrap_or_default();
        let is_number =
            |part: &str| part.parse::<u64>().is_ok() && (part == "0" || !part.starts_with('0'));
        let is_plain = text
            .bytes()
            .all(|c| c.is_ascii_alphanumeric() || b".-+".contains(&c));
        ensure(
            is_plain && core.split('.').count() == 3 && core.split('.').all(is_number),
            "it is not a semantic version",
        )
    },
    advice: "write one such as `1.2.3`",
};

const SLICE_PLACES: &[&str] = &[
    "nodeName",
    "nodeSelector",
    "allNodes",
    "perDeviceNodeSelection",
];
const DEVICE_PLACES: &[&str] = &["nodeName", "nodeSelector", "allNodes"];

pub(crate) fn check(object: Cursor<'_>) {
    let spec = object.need("spec");
    spec.need("driver").is(&DRIVER_NAME);
    let pool = spec.need("pool");
    pool.need("name").is(&POOL_NAME);
    pool.need("resourceSliceCount").at_least(1);
    pool.get("generation").not_negative();
    check_place(object, spec, SLICE_PLACES);
    spec.get("nodeSelector")
        .get("nodeSelectorTerms")
        .at_most_items(1);
    capacity::check_counters(spec);
    let devices = spec.get("devices");
    for device in devices
        .at_most_items(most_devices(devices))
        .unique_by("name")
        .items()
    {
        device.need("name").is(&DNS_LABEL);
        let device = details(device);
        check_properties(device);
        check_binding_conditions(device);
        taint::check_all(device.get("taints"));
        if spec.get("perDeviceNodeSelection").is_true() {
            check_place(object, device, DEVICE_PLACES);
        } else {
            for name in DEVICE_PLACES {
                device
                    .get(name)
                    .forbid("unless `perDeviceNodeSelection` is true");
            }
        }
    }
}

fn most_devices(devices: Cursor<'_>) -> usize {
    let is_costly = |device: Cursor<'_>| {
        device.get("taints").is_set() || device.get("consumesCounters").is_set()
    };
    // 1.35 halved the limit for slices with taints or counters.
    if devices.items().map(details).any(is_costly) && devices.target().since(35) {
        64
    } else {
        128
    }
}

/// A slice or a device says in exactly one of these `fields` which nodes can reach it.
fn check_place<'a>(object: Cursor<'a>, holder: Cursor<'a>, fields: &[&'a str]) {
    let mut places = fields
        .iter()
        .filter_map(|name| holder.get(name).unless_empty().if_set());
    match places.next() {
        Some(first) => places.for_each(|further| further.excludes(first)),
        None => holder.lacks_one_of(fields),
    }
    for flag in [holder.get("allNodes"), holder.get("perDeviceNodeSelection")] {
        if flag.bool() == Some(false) && object.get("apiVersion").text().ends_with("/v1") {
            flag.conflicts("here, only true or unset", "remove it");
        }
    }
    holder.get("nodeName").unless_empty().is(&DNS_SUBDOMAIN);
    node_selector::check_required(holder.get("nodeSelector"));
}

fn check_properties(device: Cursor<'_>) {
    for (name, capacity) in device.get("capacity").at_most_items(MOST_ITEMS).entries() {
        name.is(&ATTRIBUTE_NAME);
        capacity::check_policy(device, capacity);
    }
    for (name, value) in device.get("attributes").at_most_items(MOST_ITEMS).entries() {
        name.is(&ATTRIBUTE_NAME);
        value.exactly_one_of(&[
            "string", "int", "bool", "version", "strings", "ints", "bools", "versions",
        ]);
        value.get("string").at_most_bytes(64);
        value.get("version").is(&VERSION).at_most_bytes(64);
    }
}

/// The two lists come together, and no condition is in both.
fn check_binding_conditions(device: Cursor<'_>) {
    const LISTS: [&str; 2] = ["bindingConditions", "bindingFailureConditions"];
    if let Some(present) = LISTS.iter().find(|list| device.get(list).is_set()) {
        let condition = format!("beside `{present}`");
        let lists = LISTS.map(|list| {
            device
                .need_when(list, &condition)
                .at_most_items(4)
                .each_is(&QUALIFIED_NAME)
        });
        unique_texts(lists.into_iter().flat_map(Cursor::items));
    }
}

pub(crate) fn check_update(object: Change<'_>) {
    let spec = object.get("spec");
    spec.each_fixed(&["driver", "nodeName"]);
    spec.get("pool").get("name").fixed();
}
