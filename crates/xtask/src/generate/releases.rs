//! Releases as the curated tables write them. The generator cannot use `kubefit-api`'s, which depend on its output.

use std::collections::BTreeSet;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use serde::Deserialize;

/// The last minor number that fits in `kubefit_api::Releases`.
pub const LAST_POSSIBLE: u8 = 63;

/// Minor numbers.
pub type Minors = BTreeSet<u8>;

/// Written as `1.22`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Minor(pub u8);

/// Written as `1.5-1.7 1.9 1.30-`.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct ReleaseList(pub Minors);

impl FromStr for Minor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let minor = text.strip_prefix("1.").and_then(|minor| minor.parse().ok());
        minor
            .filter(|minor| *minor <= LAST_POSSIBLE)
            .map(Self)
            .with_context(|| format!("`{text}` is no release"))
    }
}

impl FromStr for ReleaseList {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut minors = Minors::new();
        for range in text.split_whitespace() {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let first = first.parse::<Minor>()?.0;
            let last = if last.is_empty() {
                LAST_POSSIBLE
            } else {
                last.parse::<Minor>()?.0
            };
            ensure!(first <= last, "`{range}` runs backwards");
            minors.extend(first..=last);
        }
        Ok(Self(minors))
    }
}

impl TryFrom<String> for Minor {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl TryFrom<String> for ReleaseList {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
