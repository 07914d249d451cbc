//! A rule is a stable name and its documentation, declared beside the check that reports it.

use crate::{Severity, apply, config, custom, reading, schema, server};

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// What its findings usually are. The documentation says where they differ.
    pub severity: Severity,
    pub(crate) doc_comment: &'static str,
}

/// Declares a rule. The doc comment is the user's documentation, in Markdown: a one-sentence summary, the
/// consequence and the remedy, then examples, which run as tests. A block fenced as `yaml bad` must give this rule,
/// and one fenced as `yaml good` no finding at all. Options may follow, as in `yaml bad kubernetes=1.21 fresh`.
macro_rules! rule {
    ($(#[doc = $line:literal])+ $vis:vis $ident:ident = $name:literal, $severity:ident) => {
        $vis static $ident: $crate::Rule = $crate::Rule {
            name: $name,
            severity: $crate::Severity::$severity,
            doc_comment: concat!($($line, "\n"),+),
        };
    };
}
pub(crate) use rule;

impl Rule {
    /// Every rule, sorted by name.
    pub fn all() -> Vec<&'static Rule> {
        let mut rules = [
            reading::RULES,
            schema::RULES,
            server::RULES,
            custom::RULES,
            apply::RULES,
            config::RULES,
        ]
        .concat();
        tiny_sort::stable::sort_by_key(&mut rules, |rule| rule.name);
        rules
    }

    pub fn named(name: &str) -> Option<&'static Rule> {
        Self::all().into_iter().find(|rule| rule.name == name)
    }

    /// What the rule finds, why it matters and what to do, in Markdown.
    pub fn documentation(&self) -> String {
        self.doc_comment
            .lines()
            .flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"])
            .collect()
    }
}
