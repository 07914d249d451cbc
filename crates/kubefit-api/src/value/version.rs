//! Semantic versions.

pub use semver::Version;

/// Reads a version that may also have a `v`, leading zeros, and fewer than three numbers if nothing follows them.
pub fn parse_leniently(text: &str) -> Option<Version> {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (core, labels) = text.split_at(text.find(['-', '+']).unwrap_or(text.len()));
    let numbers: Option<Vec<u64>> = core.split('.').map(|digits| digits.parse().ok()).collect();
    match (numbers?.as_slice(), labels) {
        (&[major], "") => Some(Version::new(major, 0, 0)),
        (&[major, minor], "") => Some(Version::new(major, minor, 0)),
        ([major, minor, patch], _) => format!("{major}.{minor}.{patch}{labels}").parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn completes_short_versions_only_without_labels() {
        let read = |text| parse_leniently(text).map(|version| version.to_string());
        assert_eq!(read("v01.2").unwrap(), "1.2.0");
        assert_eq!(read("1.02.3-rc.1+007").unwrap(), "1.2.3-rc.1+007");
        for text in ["", "1.2-rc", "1.2.3.4", "1..3", "1.2.3-01", "vv1", " 1"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
