//! The name of a kind, which both a CRD and an embedded object have.

use crate::vocabulary::format::Format;
use crate::vocabulary::names::{LETTER_DNS_LABEL, NAME_INVALID, lowercase};

pub(super) static KIND_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| (LETTER_DNS_LABEL.test)(&lowercase(text)),
    advice: "use at most 63 letters, digits and `-`, and start with a letter, as in `CronTab`",
};
