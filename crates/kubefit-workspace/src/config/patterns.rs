//! The patterns of `skipPaths` and `--skip-paths`.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use kubefit_model::quoted;

use crate::Failure;

/// Patterns of paths, as in `.gitignore`, with `{a,b}` too.
#[derive(Clone, Debug)]
pub struct Patterns {
    matcher: Gitignore,
    /// All of them as one text.
    written: String,
}

impl Default for Patterns {
    fn default() -> Self {
        Self {
            matcher: Gitignore::empty(),
            written: String::new(),
        }
    }
}

impl Patterns {
    pub fn new(patterns: &[String]) -> Result<Self, Failure> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            let invalid = |cause: &str| {
                Failure(format!(
                    "the pattern {} is not valid: {cause}",
                    quoted(pattern)
                ))
            };
            // It would escape the next character, so a Windows path would silently match nothing.
            if pattern.contains('\\') {
                return Err(invalid("write `/` between folders"));
            }
            builder
                .add_line(None, &as_line(pattern))
                .map_err(|error| match error {
                    ignore::Error::Glob { err, .. } => invalid(&err),
                    other => invalid(&other.to_string()),
                })?;
        }
        let matcher = builder
            .build()
            .map_err(|error| Failure(error.to_string()))?;
        Ok(Self {
            matcher,
            written: patterns.concat(),
        })
    }

    /// Whether they match a path, or a folder that it lies in. It has `/` between its parts.
    pub fn matches(&self, path: &str) -> bool {
        if self.matcher.is_empty() {
            return false;
        }
        // To the matcher `?` is one byte, so a character that only a wildcard can match is made that short.
        let is_for_wildcard = |letter: char| !letter.is_ascii() && !self.written.contains(letter);
        let path = path.trim_start_matches('/').replace(is_for_wildcard, "\0");
        crate::paths::upward(&path).any(|part| self.matcher.matched(part, true).is_ignore())
    }
}

/// A pattern as a line of a `.gitignore`, which knows no `./`, and would drop a leading `#` or a trailing space.
fn as_line(pattern: &str) -> String {
    let (negation, pattern) = pattern
        .strip_prefix('!')
        .map_or(("", pattern), |rest| ("!", rest));
    let start = if pattern.trim_end_matches('/').contains('/') {
        "/"
    } else {
        "**/"
    };
    let parts: Vec<_> = pattern
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    if parts.is_empty() {
        return String::new();
    }
    let line = format!("{negation}{start}{}/", parts.join("/"));
    // A brace that closes nothing stands for itself.
    if line.contains(['{', '[']) {
        line
    } else {
        line.replace('}', r"\}")
    }
}
