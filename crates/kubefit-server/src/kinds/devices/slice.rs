//! ResourceSlices.

use super::{ATTRIBUTE_NAME, MOST_ITEMS};
use crate::inspection::Cursor;
use crate::kinds::pod::node_selector;
use crate::kinds::storage::driver::DRIVER_NAME;
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::{
    DNS_LABEL, DNS_SUBDOMAIN, NAME_INVALID, dns_subdomain, no_longer_than,
};

static POOL_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        text.split('/')
            .try_for_each(dns_subdomain)
            .and(no_longer_than(text, 253))
    },
    advice: "use up to 253 lower-case letters, digits, `-` and `.`, with `/` between parts",
};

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

pub(crate) fn check(object: Cursor<'_>) {
    let spec = object.need("spec");
    spec.need("driver").is(&DRIVER_NAME);
    let pool = spec.need("pool");
    pool.need("name").is(&POOL_NAME);
    pool.need("resourceSliceCount").at_least(1);
    pool.get("generation").not_negative();
    const PLACES: [&str; 4] = [
        "nodeName",
        "nodeSelector",
        "allNodes",
        "perDeviceNodeSelection",
    ];
    let mut places = PLACES
        .iter()
        .filter_map(|name| spec.optional(name).if_set());
    match places.next() {
        Some(first) => places.for_each(|further| further.excludes(first)),
        None => spec.lacks_one_of(&PLACES),
    }
    for flag in [spec.get("allNodes"), spec.get("perDeviceNodeSelection")] {
        if flag.bool() == Some(false) && object.get("apiVersion").text().ends_with("/v1") {
            flag.conflicts("here, only true or unset", "remove it");
        }
    }
    spec.optional("nodeName").is(&DNS_SUBDOMAIN);
    node_selector::check_required(spec.get("nodeSelector"));
    spec.get("nodeSelector")
        .get("nodeSelectorTerms")
        .at_most_items(1);
    for device in spec
        .get("devices")
        .at_most_items(128)
        .unique_by("name")
        .items()
    {
        device.need("name").is(&DNS_LABEL);
        let details = device.get("basic").if_set().unwrap_or(device);
        for (name, _) in details.get("capacity").at_most_items(MOST_ITEMS).entries() {
            name.is(&ATTRIBUTE_NAME);
        }
        for (name, value) in details
            .get("attributes")
            .at_most_items(MOST_ITEMS)
            .entries()
        {
            name.is(&ATTRIBUTE_NAME);
            value.exactly_one_of(&[
                "string", "int", "bool", "version", "strings", "ints", "bools", "versions",
            ]);
            value.get("string").at_most_bytes(64);
            value.get("version").is(&VERSION).at_most_bytes(64);
        }
    }
}
