//! A rule is a stable name and its documentation, declared beside the check that reports it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Severity {
    /// It will be refused.
    Error,
    /// It applies, but not as written, or it needs something that neither the input nor `installed` provides.
    Warning,
    /// Something was not checked.
    Note,
}

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// What its findings usually are. The documentation says where they differ.
    pub severity: Severity,
    /// As the macro found it. [`Rule::documentation`] gives it as Markdown.
    pub doc_comment: &'static str,
}

/// Declares a rule. The doc comment is the user's documentation, in Markdown: a one-sentence summary, the
/// consequence and the remedy, then examples, which run as tests. A block fenced as `yaml bad` must give this rule,
/// and one fenced as `yaml good` no finding at all. Options may follow, as in `yaml bad kubernetes=1.21 fresh`.
#[macro_export]
macro_rules! rule {
    ($(#[doc = $line:literal])+ $vis:vis $ident:ident = $name:literal, $severity:ident) => {
        $vis static $ident: $crate::Rule = $crate::Rule {
            name: $name,
            severity: $crate::Severity::$severity,
            doc_comment: concat!($($line, "\n"),+),
        };
    };
}

impl Rule {
    /// What the rule finds, why it matters and what to do, in Markdown.
    pub fn documentation(&self) -> String {
        self.doc_comment
            .lines()
            .flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"])
            .collect()
    }
}
