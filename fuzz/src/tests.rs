use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Inputs that once showed a fault, and others to start from.
fn inputs(folder: &str) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("inputs")
        .join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
        .iter()
        .map(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned())
        .collect()
}

fn manifest_properties(text: &str) {
    for property in [reader, check, fix, plan, complete] {
        property(text);
    }
}

#[test]
fn kept_inputs_show_no_fault() {
    inputs("manifests")
        .iter()
        .for_each(|text| manifest_properties(text));
    inputs("answers").iter().for_each(|text| cluster(text));
    inputs("patterns").iter().for_each(|text| pattern(text));
    inputs("expressions").iter().for_each(|text| cel(text));
    inputs("schemas").iter().for_each(|text| schema(text));
    inputs("logs").iter().for_each(|text| why(text));
}

/// One of the kept inputs, with a few stretches replaced by pieces of syntax.
fn damaged(folder: &str, pieces: &'static str) -> impl Strategy<Value = String> + use<> {
    let edit = (
        any::<Index>(),
        0..6usize,
        select(pieces.split('·').collect::<Vec<_>>()),
    );
    (select(inputs(folder)), prop::collection::vec(edit, 1..4)).prop_map(|(text, edits)| {
        let mut characters: Vec<_> = text.chars().collect();
        for (start, length, piece) in edits {
            let start = start.index(characters.len() + 1);
            characters.splice(start..characters.len().min(start + length), piece.chars());
        }
        characters.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_manifests_show_no_fault(text in damaged("manifests", "· ·\n·\r\n·\r·\t·\n---\n·\n...\n·: ·- ·#·&a ·*a·<<: ·|·{·]·'·\"·~·0·yes·é·😀·\u{feff}·\u{2028}")) {
        manifest_properties(&text);
    }

    #[test]
    fn damaged_schemas_show_no_fault(text in damaged("schemas", r##"·"·,·{·}·[]·{}·null·true·0·"$ref": "#/properties", ·"type": [], ·"not": {}, ·"default": {}, ·é"##)) {
        schema(&text);
    }

    #[test]
    fn damaged_answers_show_no_fault(text in damaged("answers", r#"·"·,·{·]·: ·#·no·1e3·<<·\n·\u0000·\u2028·\\·=·é·😀"#)) {
        cluster(&text);
    }

    #[test]
    fn damaged_patterns_show_no_fault(text in damaged("patterns", r"·(·)·[·]·[^·{·{1000}·\·\Q·\p{·\x{·(?i)·(?P<·*·|·-·é·😀")) {
        pattern(&text);
    }

    #[test]
    fn damaged_expressions_show_no_fault(text in damaged("expressions", r"·(·)·[·{·.·.?·-·!·'·\·b'·0x·9223372036854775807·1e308·u·self·é·😀")) {
        cel(&text);
    }

    #[test]
    fn damaged_logs_show_no_fault(text in damaged("logs", "· ·\n·\r·\t·\\·\\n·\\u00·\u{1b}[·\"·'·[·]·{·}·.·/·: ·│·: Invalid value: ·Error: ·é·😀·\u{a0}")) {
        why(&text);
    }
}
