//! The questions that admission may put to the authorizer. Only their types are known here.

use super::cost::unit;
use super::{Function, Stop, function};

const fn declared(names: &'static str, signatures: &'static str) -> Function {
    function(names, signatures, unit, |_, _| {
        Err(Stop::Undecidable("it asks the authorizer"))
    })
}

const NARROWING: &str = "ResourceCheck, string -> ResourceCheck";

pub(super) static FUNCTIONS: &[Function] = &[
    declared(".path", "Authorizer, string -> PathCheck"),
    declared(".group", "Authorizer, string -> GroupCheck"),
    declared(
        ".serviceAccount",
        "Authorizer, string, string -> Authorizer",
    ),
    declared(".resource", "GroupCheck, string -> ResourceCheck"),
    declared(".subresource .namespace .name", NARROWING),
    declared(
        ".check",
        "PathCheck, string -> Decision | ResourceCheck, string -> Decision",
    ),
    declared(".allowed .errored", "Decision -> bool"),
    declared(".reason .error", "Decision -> string"),
];

pub(super) static SELECTORS: &[Function] = &[declared(".fieldSelector .labelSelector", NARROWING)];
