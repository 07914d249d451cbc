//! Semantic versions.

use std::cmp::Ordering;
use std::sync::Arc;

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
        run!([Value::Semver(a), Value::Semver(b)] => a.precedence(b).is_gt()),
    ),
    function(
        ".isLessThan",
        TEST,
        unit,
        run!([Value::Semver(a), Value::Semver(b)] => a.precedence(b).is_lt()),
    ),
    function(
        ".compareTo",
        "Semver, Semver -> int",
        unit,
        run!([Value::Semver(left), Value::Semver(right)] => left.precedence(right) as i64),
    ),
    function(
        ".major",
        PART,
        unit,
        run!([Value::Semver(version)] => version.numbers[0] as i64),
    ),
    function(
        ".minor",
        PART,
        unit,
        run!([Value::Semver(version)] => version.numbers[1] as i64),
    ),
    function(
        ".patch",
        PART,
        unit,
        run!([Value::Semver(version)] => version.numbers[2] as i64),
    ),
];

fn read(arguments: &[Value]) -> Result<Option<Semver>, Stop> {
    match arguments {
        [Str(text)] => Ok(Semver::parse(text, false)),
        [Str(text), Bool(is_lenient)] => Ok(Semver::parse(text, *is_lenient)),
        _ => Err(Stop::Mismatch),
    }
}

pub struct Semver {
    numbers: [u64; 3],
    /// Empty for a release.
    prerelease: String,
}

fn is_numeric(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn has_leading_zero(text: &str) -> bool {
    text.len() > 1 && text.starts_with('0') && is_numeric(text)
}

impl Semver {
    /// If lenient, it allows a `v`, leading zeros, and fewer numbers when nothing follows them.
    fn parse(text: &str, is_lenient: bool) -> Option<Self> {
        let text = text
            .strip_prefix('v')
            .filter(|_| is_lenient)
            .unwrap_or(text);
        let (version, build) = text
            .split_once('+')
            .map_or((text, None), |(version, build)| (version, Some(build)));
        let (core, prerelease) = version
            .split_once('-')
            .map_or((version, None), |(core, rest)| (core, Some(rest)));
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|it| it.is_ascii_alphanumeric() || it == b'-')
        };
        let has_sound_labels = [build, prerelease]
            .iter()
            .flatten()
            .all(|label| label.split('.').all(is_word));
        let prerelease = prerelease.unwrap_or_default();
        let mut numbers = [0; 3];
        for (index, digits) in core.split('.').enumerate() {
            *numbers.get_mut(index)? = digits
                .parse()
                .ok()
                .filter(|_| is_lenient || !has_leading_zero(digits))?;
        }
        let is_complete = core.split('.').count() == 3 || (is_lenient && core == text);
        let is_valid =
            is_complete && has_sound_labels && !prerelease.split('.').any(has_leading_zero);
        is_valid.then(|| Self {
            numbers,
            prerelease: prerelease.to_owned(),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.prerelease.len()
    }

    pub(crate) fn precedence(&self, other: &Self) -> Ordering {
        fn rank(word: &str) -> (usize, &str) {
            (
                if is_numeric(word) {
                    word.len()
                } else {
                    usize::MAX
                },
                word,
            )
        }
        let releases = (self.numbers, self.prerelease.is_empty())
            .cmp(&(other.numbers, other.prerelease.is_empty()));
        releases.then_with(|| {
            self.prerelease
                .split('.')
                .map(rank)
                .cmp(other.prerelease.split('.').map(rank))
        })
    }
}
