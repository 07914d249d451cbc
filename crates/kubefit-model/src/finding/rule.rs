//! A rule is a stable name and its documentation, declared beside the check that reports it.

use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Severity {
    /// It will be refused.
    #[default]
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
    /// How it shows when a deploy fails.
    pub symptoms: &'static [Symptom],
}

/// Messages of kubectl, the server or another program that mean the same, and what to tell someone who holds one.
#[derive(Debug)]
pub struct Symptom {
    /// The words that never vary. `{name}` stands for one word or one quoted text, and `{_}` for one that is of no
    /// use. ` … ` stands for any text, once at most. At the end it says that the rest of the line is someone else's
    /// words, which are not read. Of the messages that fit a text, the longest wins.
    pub messages: &'static [&'static str],
    /// The problem. Like the remedy, it may use what the messages name.
    pub cause: &'static str,
    /// Past the first rank, it starts with how to tell that this is the cause.
    pub remedy: &'static str,
    /// What must be true of the cluster if the manifests do not show the fault, whichever manifests were applied.
    pub cluster: &'static str,
    /// How the cluster might cause it, where other manifests or other values would explain it as well.
    pub perhaps: &'static str,
    /// Among the rules that share a message, 1 is the commonest.
    pub rank: u8,
    /// It often comes with a message that says more, and then counts for nothing.
    pub is_vague: bool,
}

impl Symptom {
    /// What [`rule!`](crate::rule) takes for the fields that are left out.
    pub const DEFAULT: Self = Self {
        messages: &[],
        cause: "",
        remedy: "",
        cluster: "",
        perhaps: "",
        rank: 1,
        is_vague: false,
    };
}

/// Declares a rule. The doc comment is the user's documentation, in Markdown: a one-sentence summary, the
/// consequence and the remedy, then examples, which run as tests. A block fenced as `yaml bad` must give this rule,
/// and one fenced as `yaml good` no finding at all. Options may follow, as in `yaml bad kubernetes=1.21 fresh`.
///
/// Each `symptom { … }` after the severity holds the fields of a [`Symptom`].
#[macro_export]
macro_rules! rule {
    (
        $(#[doc = $line:literal])+
        $vis:vis $ident:ident = $name:literal, $severity:ident
        $(symptom { $($field:ident: $value:expr,)+ })*
    ) => {
        $vis static $ident: $crate::Rule = $crate::Rule {
            name: $name,
            severity: $crate::Severity::$severity,
            doc_comment: concat!($($line, "\n"),+),
            symptoms: &[$($crate::Symptom { $($field: $value,)+ ..$crate::Symptom::DEFAULT }),*],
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
