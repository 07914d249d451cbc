use serde_json::json;

use super::{documents, parse, to_json};
use crate::{Cutoff, Dialect, Latest, Remark};

/// kubectl before 1.22.
struct Oldest;

impl Dialect for Oldest {
    fn splits_at_any_dashes(&self) -> bool {
        false
    }

    fn falls_back_to_yaml(&self) -> bool {
        false
    }
}

/// Each document's value or problem, and the text that is skipped after it.
fn outline(text: &str, dialect: &dyn Dialect) -> String {
    let mut parts = Vec::new();
    for document in crate::read(&text.into(), dialect) {
        parts.push(match &document.tree {
            Ok(tree) => to_json(tree.root()).to_string().replace('"', ""),
            Err(error) => format!("{:?}", error.problem),
        });
        if let Some(Remark::TextSkipped { skipped, .. }) = document.remarks.last() {
            parts.push(format!("skips({})", &text[skipped.range()]));
        }
    }
    parts.join(" ")
}

#[test]
fn releases_differ() {
    for (text, oldest, latest) in [
        ("a: 1\n--- # c\nb: 2", "{a:1} skips(b: 2)", "{a:1} {b:2}"),
        (
            "a: 1\n--- {b: 2}\n",
            "{a:1} skips({b: 2})",
            "{a:1} TextAfterSeparator",
        ),
        (
            "a: 'x\n---y\n---z\n  z'\n---\nb: 2",
            "{a:x ---y ---z z} {b:2}",
            "TextAfterSeparator {b:2}",
        ),
        (
            "{\"a\": 1}\n---\n{\"b\": 2}",
            "{a:1} JsonSeparator {b:2}",
            "{a:1} {b:2}",
        ),
        ("{a: 1}", "JsonKey", "{a:1}"),
        ("{\"a\": [1,]}", "JsonTrailingComma", "{a:[1]}"),
        ("{\"a\": 01}", "JsonComma", "{a:1}"),
    ] {
        assert_eq!(
            (
                outline(text, &Oldest).as_str(),
                outline(text, &Latest).as_str()
            ),
            (oldest, latest),
            "{text:?}"
        );
    }
}

#[test]
fn ordinary_streams_ask_nothing_about_the_release() {
    struct Unasked;
    impl Dialect for Unasked {
        fn splits_at_any_dashes(&self) -> bool {
            panic!("asked about separators")
        }

        fn falls_back_to_yaml(&self) -> bool {
            panic!("asked about JSON")
        }
    }
    for (text, expected) in [
        ("", ""),
        (
            "\u{feff}--- # c\r\na: 1\r\n---  \r\n---\r\n# c\r\n---\r\nnull\r\n---\r\nb: 2",
            "{a:1} {b:2}",
        ),
        ("a: [\n---\nb: 2", "UnclosedBracket {b:2}"),
        ("a: &x 1\n---\nb: *x", "{a:1} UnknownAnchor"),
        (
            "a: 1\n...\n# c\n---\nb: 2\n...\nc: [",
            "{a:1} {b:2} skips(c: [)",
        ),
        ("  a: 1\nb: 2", "{a:1} skips(b: 2)"),
        ("\u{feff} {\"a\": 1}{\"b\": 2}\nnull\n", "{a:1} {b:2}"),
        ("{}{}\n---\n{}", "{} {} JsonSeparator {}"),
        ("{}\n#", "{} JsonValue"),
    ] {
        assert_eq!(outline(text, &Unasked), expected, "{text:?}");
    }
}

#[test]
fn json_has_its_own_escapes() {
    let tree =
        parse(r#"{"a": "\/\ud83d\ude00\ud83d.", "b": [1.0, -2.5e1, 1e-1], "<<": 1}"#).unwrap();
    assert_eq!(
        to_json(tree.root()),
        json!({"a": "/😀\u{fffd}.", "b": [1, -25, 0.1], "<<": 1})
    );
}

#[test]
fn a_document_has_its_comments_but_no_markers() {
    let text = "\u{feff}---\n# one\na: 1\n---\nb: 2 # two\n...\nc: 3\n";
    let read = documents(text);
    assert_eq!(
        read.iter()
            .map(|document| &text[document.span.range()])
            .collect::<Vec<_>>(),
        ["# one\na: 1\n", "b: 2 # two\n"]
    );
    assert!(matches!(
        read[1].remarks[..],
        [Remark::TextSkipped {
            cutoff: Cutoff::EndMarker(_),
            ..
        }]
    ));
}
