//! ServiceCIDRs and IPAddresses, from which Services get their addresses.

use std::net::IpAddr;

use crate::inspection::Cursor;
use crate::vocabulary::change::Change;
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{DNS_SUBDOMAIN, NAME_INVALID, PATH_SEGMENT};
use crate::vocabulary::network::{CIDR, Cidr, ambiguity};

pub(crate) static CANONICAL_IP: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        ensure(
            text.parse::<IpAddr>()
                .is_ok_and(|address| address.to_canonical().to_string() == text),
            "it is not an IP address in its shortest form",
        )
    },
    advice: "name it after its address, such as `192.0.2.7` or `2001:db8::7`",
};

pub(crate) fn check_address(object: Cursor<'_>) {
    let parent = object.need("spec").need("parentRef");
    parent.get("group").is(&DNS_SUBDOMAIN);
    for field in [
        parent.need("resource"),
        parent.need("name"),
        parent.get("namespace"),
    ] {
        field.is(&PATH_SEGMENT);
    }
}

pub(crate) fn check_ranges(object: Cursor<'_>) {
    let ranges = object.need("spec").need("cidrs");
    for range in ranges.items().map(|range| range.is(&CIDR)) {
        let address = range.text().split('/').next().filter(|_| range.is_set());
        if let Some(fault) = ambiguity(range.text())
            .map(str::to_owned)
            .or_else(|| (CANONICAL_IP.test)(address?).err())
        {
            range.refuse(
                &fault,
                "start the range at its first address, in the shortest form",
            );
        }
    }
    check_one_range_per_family(ranges);
}

pub(crate) fn check_one_range_per_family(ranges: Cursor<'_>) {
    let is_ipv4 =
        |range: Cursor<'_>| Cidr::parse(range.text()).map(|range| range.address.is_ipv4());
    let mut items = ranges.at_most_items(2).items();
    if let (Some(first), Some(second)) = (items.next().and_then(is_ipv4), items.next())
        && is_ipv4(second) == Some(first)
    {
        second.conflicts(
            "after a range of the same family",
            "list one IPv4 and one IPv6 range",
        );
    }
}

pub(crate) fn check_address_update(object: Change<'_>) {
    object.get("spec").get("parentRef").fixed();
}

pub(crate) fn check_ranges_update(object: Change<'_>) {
    let ranges = object.get("spec").get("cidrs");
    // 1.33 let a single range gain one of the other family.
    if (ranges.old.count(), ranges.new.count()) == (1, 2) && object.target().since(33) {
        ranges.first_item().fixed();
    } else {
        ranges.fixed();
    }
}
