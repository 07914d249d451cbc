//! Patterns in the RE2 syntax of Go, which is what the server reads.

mod classes;
mod translate;

use std::ops::Range;
use std::sync::OnceLock;

use regex_lite::Regex;

use self::translate::Translation;

/// The most states times bytes that one search may visit.
const MOST_WORK: u64 = 50_000_000;

/// A pattern that the server accepts. It is compiled when it is first used.
pub struct Pattern {
    source: String,
    translation: Translation,
    regex: OnceLock<Option<Regex>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternError {
    /// The bytes of the pattern that show the fault.
    pub span: Range<usize>,
    pub message: &'static str,
}

impl Pattern {
    pub fn new(source: &str) -> Result<Self, PatternError> {
        Ok(Self {
            source: source.to_owned(),
            translation: translate::translate(source)?,
            regex: OnceLock::new(),
        })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it names a class of characters that is not known here, and that the server may know or refuse.
    pub fn has_unknown_class(&self) -> bool {
        self.translation.syntax.is_none()
    }

    /// Whether it writes `(?<name>`, where older releases need `(?P<name>`.
    pub fn has_short_group_name(&self) -> bool {
        self.translation.has_short_group_name
    }

    /// Whether it matches anywhere in the text. None if that cannot be told: the pattern needs Unicode tables for
    /// this text, or the search would take too long.
    pub fn is_match(&self, text: &str) -> Option<bool> {
        Some(self.regex_for(text)?.is_match(text))
    }

    /// The most steps that a search of this text can take.
    pub fn work(&self, text: &str) -> u64 {
        self.states().saturating_mul(text.len() as u64)
    }

    /// Roughly how many states it compiles to.
    pub(crate) fn states(&self) -> u64 {
        self.translation.states
    }

    pub(crate) fn regex_for(&self, text: &str) -> Option<&Regex> {
        let is_exact = !self.translation.needs_ascii || text.is_ascii();
        let is_quick = self.work(text) <= MOST_WORK;
        let compile = || Regex::new(self.translation.syntax.as_ref()?).ok();
        (is_exact && is_quick).then(|| self.regex.get_or_init(compile).as_ref())?
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    fn is_match(pattern: &str, text: &str) -> Option<bool> {
        Pattern::new(pattern)
            .unwrap_or_else(|error| panic!("{pattern}: {}", error.message))
            .is_match(text)
    }

    #[test]
    fn means_what_it_means_to_go() {
        for (pattern, matching, other) in [
            (r"^[\w-.]+$", "a-b.c", "a,b"),
            (r"^[a&&b]+$", "a&b", "c"),
            (r"^[+--]$", ",", "."),
            (r"^[][]+$", "][", "a"),
            (r"^[^]a]$", "b", "]"),
            (r"^a{,2}}{x$", "a{,2}}{x", "aa"),
            (r"^\Qa.*\E+$", "a.**", "abc"),
            (r"\<a\>", "<a>", "a"),
            (r"^\101\0\x41\x{e9}$", "A\0Aé", "A"),
            (r"^\s$", "\x0c", "\x0b"),
            (r"^[\D]\W$", "éé", "1é"),
            (r"^\d$", "1", "١"),
            (r"^[[:alpha:][:^ascii:]]+$", "aé", "1"),
            (r"(?i)^a(?-i:b)(?P<name>c)$", "AbC", "ABC"),
            (r"^a$", "a", "a\n"),
            (r"^[\p{L}\p{Z}\p{N}_]*\pP\PL$", "a 1_!2", "a$!2"),
            (r"^(|a|)b{2,}?\z", "bb", "b"),
            (r"^\p{Han}?a #$", "a #", "ba #"),
        ] {
            assert_eq!(
                (is_match(pattern, matching), is_match(pattern, other)),
                (Some(true), Some(false)),
                "{pattern}"
            );
        }
    }

    #[test]
    fn refuses_what_go_refuses() {
        let patterns = r"( a) [a [] [z-a] a** a++ a{2}{3} * (+) a|? a{1001} a{2,1} (a{100}){11} (?=a) (?!a) (?<=a) (?x)
            (?P<>a) (?i-) \1 \8 \Z \h \é \u0041 \xg \x{110000} [\b] [a-\d] [[:word2:]] \p{L a\";
        for pattern in patterns.split_ascii_whitespace() {
            assert!(Pattern::new(pattern).is_err(), "{pattern}");
        }
    }

    #[test]
    fn does_not_guess() {
        assert_eq!(is_match(r"\pL", "é"), None);
        assert_eq!(is_match(r"(?i)é", "É"), None);
        assert_eq!(is_match(r"\p{Tifinagh}", "a"), None);
        assert_eq!(is_match("a{1000}b", &"a".repeat(100_000)), None);
    }
}
