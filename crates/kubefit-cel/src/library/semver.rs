//! Semantic versions.

use std::sync::Arc;

use kubefit_api::version::{self, Version};

use super::cost::{reads_first, unit};
use super::{Function, Stop, function};
use crate::Value::{self, Bool, Str};

const TEST: &str = "Semver, Semver -> bool";
const PART: &str = "Semver -> int";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "isSemver",
        "string -> bool | string, bool -> bool",
        reads_first,
        |it, _| Ok(read(it)?.is_some().into()),
    ),
    function(
        "semver",
        "string -> Semver | string, bool -> Semver",
        reads_first,
        |arguments, _| {
            Ok(Value::Semver(Arc::new(
                read(arguments)?.ok_or("the text is not a semantic version")?,
            )))
        },
    ),
    function(
        ".isGreaterThan",
        TEST,
        unit,
        run!([Value::Semver(a), Value::Semver(b)] => a.cmp_precedence(b).is_gt()),
    ),
    function(
        ".isLessThan",
        TEST,
        unit,
        run!([Value::Semver(a), Value::Semver(b)] => a.cmp_precedence(b).is_lt()),
    ),
    function(
        ".compareTo",
        "Semver, Semver -> int",
        unit,
        run!([Value::Semver(left), Value::Semver(right)] => left.cmp_precedence(right) as i64),
    ),
    function(
        ".major",
        PART,
        unit,
        run!([Value::Semver(version)] => version.major as i64),
    ),
    function(
        ".minor",
        PART,
        unit,
        run!([Value::Semver(version)] => version.minor as i64),
    ),
    function(
        ".patch",
        PART,
        unit,
        run!([Value::Semver(version)] => version.patch as i64),
    ),
];

fn read(arguments: &[Value]) -> Result<Option<Version>, Stop> {
    match arguments {
        [Str(text)] | [Str(text), Bool(false)] => Ok(text.parse().ok()),
        [Str(text), Bool(true)] => Ok(version::parse_leniently(text)),
        _ => Err(Stop::Mismatch),
    }
}
