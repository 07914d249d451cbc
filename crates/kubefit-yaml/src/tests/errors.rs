use super::parse;
use crate::Problem::{self, *};

/// Each case is a text that kubectl refuses, the problem, and the text that the error points at.
#[track_caller]
fn assert_errors(cases: &[(&str, Problem, &str)]) {
    for (text, problem, culprit) in cases {
        let error = parse(text).expect_err(text);
        assert_eq!(
            (error.problem, &text[error.span.range()]),
            (*problem, *culprit),
            "{text:?}"
        );
    }
}

#[test]
fn layout() {
    assert_errors(&[
        ("a:\n\tb: c", Tab, "\t"),
        ("a:\n-\tb", Tab, "\t"),
        ("a: |\n  b\n\tc", Tab, "\t"),
        ("a:\n    b: 1\n  c: 2", Misaligned, "c: 2"),
        ("a: b\n  c: d", KeyInsideValue, "c:"),
        ("a: 1\nb\nc: 2", ExpectedColon, "b"),
        ("a: 1\nb:2\nc: 3", ExpectedSpaceAfterColon, "b:2"),
        ("a:\n  - b\n  c: d", ExpectedDash, "c: d"),
        ("a: 1\n- b", ItemAmongKeys, "- b"),
        ("a: - b", ItemAfterKey, "-"),
        ("%YAML 1.1\n---\na: 1", Directive, "%YAML 1.1"),
        ("...\n", StrayEndMarker, "..."),
    ]);
}

#[test]
fn values_that_need_quotes() {
    assert_errors(&[
        ("a: b: c", ColonInValue, ":"),
        ("a: \"b\" c", TextAfterValue, "c"),
        ("a: @b", ReservedStart, "@"),
        ("```yaml\na: b\n```", CodeFence, "`"),
        ("a: *.example.com", BadAnchorName, "*"),
        ("a: !{b}", BadTag, "!{b}"),
        ("a: > 1", BlockHeader, "1"),
        ("a: {{ b }}", CollectionKey, "{ b }"),
        ("a: [b?c]", ExpectedCommaOrBracket, "?"),
        ("a: [::1]", ExpectedValue, ":"),
        ("a: .inf", NotFinite, ".inf"),
        ("null: a", NullKey, "null"),
        ("18446744073709551615: a", HugeKey, "18446744073709551615"),
    ]);
}

#[test]
fn what_is_left_open_is_shown_where_it_opens() {
    assert_errors(&[
        ("a: 'b\nc: d", UnclosedQuote, "'"),
        ("a: \"b\nc: \"d\"", RunawayQuote, "\""),
        ("a: [b,\n  c", UnclosedBracket, "["),
        ("a: \"\\/\"", UnknownEscape, "\\/"),
        ("a: \"\\ud83d\\ude00\"", BadCodeEscape, "\\u"),
    ]);
    assert_eq!(parse("a: \"b\nc: \"d\"").unwrap_err().span.start, 3);
    assert_eq!(
        parse("a: {b: c\nd: e")
            .unwrap_err()
            .related
            .unwrap()
            .0
            .start,
        3
    );
}

#[test]
fn anchors_and_tags() {
    assert_errors(&[
        ("a: *b", UnknownAnchor, "*b"),
        ("a: &b [*b]", AliasInsideAnchor, "*b"),
        ("a: &b &c d", RepeatedProperty, "&c"),
        ("<<: a", BadMerge, "<<"),
        ("a: &b [{c: d}]\n<<: *b", BadMerge, "<<"),
        ("a: !!int b", TagMismatch, "!!int"),
    ]);
}

#[test]
fn invisible_characters_are_named() {
    assert_errors(&[
        ("a: b # \u{1b}", ControlCharacter, "\u{1b}"),
        ("a: \u{80}", ControlCharacter, "\u{80}"),
        ("a\0:\0 \0b\0\n\0", Utf16, "\0"),
        ("{\0\"\0a\0\"\0", Utf16, "\0"),
        (
            "\u{1f}\u{fffd}\u{8}\0\0\0\0\0\u{3}\u{fffd}",
            Binary,
            "\u{1f}",
        ),
        ("a: b\n\u{feff}---\nc: d", ByteOrderMark, "\u{feff}"),
        ("a: b\nc:\u{a0}d\ne: f", NonBreakingSpace, "\u{a0}"),
        ("a: b\u{2028}c\nd: e", UnicodeLineBreak, "\u{2028}"),
    ]);
}

#[test]
fn json_gets_errors_of_its_own() {
    assert_errors(&[
        (r#"{"a": 1 "b": 2}"#, JsonComma, "\""),
        (r#"{"a" 1}"#, JsonColon, "1"),
        (r#"{"a": "\d"}"#, JsonEscape, "\\"),
        (r#"{"a": [1"#, UnclosedBracket, "["),
    ]);
}
