//! Findings on how a bundle is put together, which come before any check of its objects.

use kubefit::{BUNDLE_UNCHECKED, Diagnostic, File, PositionIndex, Range, Rule};
use kubefit_yaml::Span;

/// A file's name, and a range in it.
pub type Location = (String, Range);

pub(crate) fn locate(file: &File, span: Span) -> Location {
    let range = PositionIndex::new(&file.text).range(span);
    (file.name.clone(), range)
}

/// A line by its number from 1, without its indentation. A line that the file lacks gives its first.
pub(crate) fn locate_line(file: &File, line: usize) -> Location {
    let mut lines = file.text.split_inclusive('\n');
    let before: usize = lines.by_ref().take(line.max(1) - 1).map(str::len).sum();
    let start = lines.next().map_or(0, |text| {
        before + text.len() - text.trim_start_matches([' ', '\t']).len()
    });
    locate(file, Span::rest_of_line(&file.text, start))
}

/// The first line that says something.
pub(crate) fn locate_start(file: &File) -> Location {
    let says_something = |line: &str| !matches!(line.trim(), "" | "---") && !line.starts_with('#');
    let index = file.text.lines().position(says_something);
    locate_line(file, index.unwrap_or(0) + 1)
}

pub(crate) fn problem(
    rule: &Rule,
    (file, range): Location,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Diagnostic {
    Diagnostic {
        rule: rule.name.to_owned(),
        severity: rule.severity,
        message: message.into(),
        help: Some(help.into()).filter(|help| !help.is_empty()),
        file,
        range,
        object: None,
        path: None,
        source: None,
        related: Vec::new(),
        fix: None,
        bundles: Vec::new(),
        rendered: None,
    }
}

pub(crate) fn unchecked(
    location: Location,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Diagnostic {
    problem(&BUNDLE_UNCHECKED, location, message, help)
}
