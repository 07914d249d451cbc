//! Dynamic resource allocation: the devices that nodes offer, and the claims on them.

mod capacity;
pub(super) mod claim;
pub(super) mod slice;
pub(super) mod taint;

use super::storage::driver::DRIVER_NAME;
use crate::inspection::Cursor;
use crate::vocabulary::format::Format;
use crate::vocabulary::names::{C_IDENTIFIER, NAME_INVALID, dns_subdomain, no_longer_than};

/// The most requests, selectors, constraints, configurations or attributes in one list.
const MOST_ITEMS: usize = 32;

static ATTRIBUTE_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        let (domain, name) = text
            .split_once('/')
            .map_or((None, text), |(domain, name)| (Some(domain), name));
        domain
            .map_or(Ok(()), DRIVER_NAME.test)
            .and((C_IDENTIFIER.test)(name))
            .and(no_longer_than(name, 32))
    },
    advice: "use up to 32 letters, digits and `_`, after a domain such as `example.com/`",
};

/// The first API versions keep all but a device's name under `basic`.
fn details(device: Cursor<'_>) -> Cursor<'_> {
    device.get("basic").if_set().unwrap_or(device)
}

static POOL_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        text.split('/')
            .try_for_each(dns_subdomain)
            .and(no_longer_than(text, 253))
    },
    advice: "use up to 253 lower-case letters, digits, `-` and `.`, with `/` between parts",
};
