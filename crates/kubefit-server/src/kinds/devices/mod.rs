//! Dynamic resource allocation: the devices that nodes offer, and the claims on them.

pub(super) mod claim;
pub(super) mod slice;

use super::storage::driver::DRIVER_NAME;
use crate::vocabulary::format::Format;
use crate::vocabulary::names::{C_IDENTIFIER, NAME_INVALID, no_longer_than};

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
