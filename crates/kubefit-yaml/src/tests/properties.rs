use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;

use super::{descendants, documents, parse, to_json};
use crate::Span;

const PIECES: &[&str] = &[
    "a",
    "a: ",
    "a:\n",
    "b: 1\n",
    "- ",
    "? ",
    ": ",
    ":",
    ",",
    "[",
    "]",
    "{",
    "}",
    "{\"a\":",
    " ",
    "  ",
    "\t",
    "\n",
    "\n  ",
    "\r",
    "\r\n",
    "#",
    "'",
    "\"",
    "\\",
    "\\u",
    "\\x",
    "|",
    ">-\n",
    "|+1\n",
    "&x ",
    "*x",
    "!",
    "!!int ",
    "<<: ",
    "---",
    "\n---\n",
    "\n...\n",
    "%YAML 1.1\n",
    "1e3",
    "0x",
    "é",
    "😀",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
];

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..14).prop_map(|pieces| pieces.concat())
}

/// Its strings have none of the letters and digits that the two versions of YAML disagree on.
fn data() -> impl Strategy<Value = Json> {
    let text = "[a-c :#'\"\\\\\n\t,{\\[é😀*!-]{0,12}";
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        text.prop_map(Json::from)
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::vec((text, inner), 0..4).prop_map(Json::from_iter),
        ]
    })
}

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config(30_000))]

    #[test]
    fn any_text_gives_spans_that_can_be_sliced(text in soup()) {
        for document in documents(&text) {
            let mut spans: Vec<Span> = vec![document.span];
            match &document.tree {
                Ok(tree) => spans.extend(descendants(tree.root()).iter().map(|node| node.span())),
                Err(error) => spans.extend(error.related.map(|(span, _)| span).into_iter().chain([error.span])),
            }
            prop_assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{spans:?}");
        }
    }
}

proptest! {
    #![proptest_config(config(1000))]

    #[test]
    fn reads_what_other_libraries_write(value in data()) {
        let value = serde_json::json!({ "v": value });
        let (yaml, json) = (serde_yaml::to_string(&value).unwrap(), format!("{value:#}"));
        prop_assert_eq!(&serde_yaml::from_str::<Json>(&yaml).unwrap(), &value);
        for text in [yaml.replace('\n', "\r\n"), yaml, format!("---\n{json}"), json] {
            let tree = parse(&text).unwrap();
            prop_assert_eq!(&to_json(tree.root()), &value, "{}", text);
            for node in descendants(tree.root()) {
                let outer = node.parent().unwrap_or(node).span();
                prop_assert!(outer.start <= node.span().start && node.span().end <= outer.end);
            }
        }
    }
}
