use std::fmt;
use std::ops::{BitAnd, BitOr, Not};

use crate::generated;
use crate::value::version;

/// A Kubernetes minor release: `Release::new(34)` is 1.34.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(u8);

impl Release {
    pub const OLDEST: Self = Self(generated::OLDEST);
    pub const NEWEST: Self = Self(generated::NEWEST);

    pub const fn new(minor: u8) -> Self {
        Self(minor)
    }

    /// Reads a version as clusters print it: `1.34`, `v1.29.4-eks-036c24b`, `1.28+`. None if the tables lack it.
    pub fn parse(text: &str) -> Option<Self> {
        // Providers put anything after the minor number.
        let numbers = text.trim().split(['-', '+']).next()?;
        let patch = numbers.match_indices('.').nth(1);
        let version = version::parse_leniently(patch.map_or(numbers, |(at, _)| &numbers[..at]))?;
        let release = Self(version.minor.try_into().ok()?);
        (version.major == 1 && Releases::ALL.contains(release)).then_some(release)
    }

    pub const fn minor(self) -> u8 {
        self.0
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::NEWEST
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0)
    }
}

/// A set of the releases that the tables know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Releases(u64);

impl Releases {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self::between(Release::OLDEST.0, Release::NEWEST.0);

    /// Both ends are included.
    pub const fn between(first_minor: u8, last_minor: u8) -> Self {
        Self((u64::MAX << first_minor) & (u64::MAX >> (63 - last_minor)))
    }

    pub const fn since(minor: u8) -> Self {
        Self::between(minor, Release::NEWEST.0)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn contains(self, release: Release) -> bool {
        release.0 < 64 && (self.0 >> release.0) & 1 == 1
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Oldest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Release> {
        (Release::OLDEST.0..=Release::NEWEST.0)
            .map(Release)
            .filter(move |release| self.contains(*release))
    }

    pub fn first(self) -> Option<Release> {
        self.iter().next()
    }

    pub fn last(self) -> Option<Release> {
        self.iter().next_back()
    }
}

impl BitAnd for Releases {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Releases {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl Not for Releases {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0) & Self::ALL
    }
}
