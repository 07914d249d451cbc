//! Completes at every position of damaged fixtures.

use std::collections::BTreeSet;

use kubefit::Elsewhere;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

const PIECES: &str = "·· ·  ·\n·\n  ·\n    ·\r\n·\t·: ·- ·#·&a ·*a·|·{·]·'·\"·{{ .a }}·😀·\n---\n";

fn documents() -> Vec<String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/valid");
    let mut all = vec![format!(
        "{WIDGET}  size: 1\n  parts:\n  - name: a\n  mode: fast\n"
    )];
    for entry in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        all.extend(
            text.split("\n---\n")
                .filter(|it| it.len() < 700)
                .map(|it| format!("{it}\n")),
        );
    }
    all.sort();
    all
}

/// How many findings there are on fields that the release does not have.
fn strays(checker: &Checker, text: &str) -> Option<usize> {
    let report = checker.check(&[File::new("a.yaml", text)]);
    let rules = report.diagnostics.iter().map(|it| it.rule.as_str());
    let is_stray =
        |rule: &&str| matches!(*rule, "field-unknown" | "field-too-new" | "field-removed");
    (report.summary.objects > 0).then(|| rules.filter(is_stray).count())
}

#[test]
fn accepting_an_offer_never_brings_an_unknown_field() {
    let edit = (
        any::<Index>(),
        0..12usize,
        select(PIECES.split('·').collect::<Vec<_>>()),
    );
    let cases = (
        select(documents()),
        prop::collection::vec(edit, 1..3),
        select(vec!["1.21", "1.34"]),
    );
    let config = Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(19),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let judged = std::cell::Cell::new(0);
    let outcome = TestRunner::new(config).run(&cases, |(text, edits, release)| {
        let mut characters: Vec<_> = text.chars().collect();
        for (start, length, piece) in edits {
            let start = start.index(characters.len() + 1);
            characters.splice(start..characters.len().min(start + length), piece.chars());
        }
        let (text, checker) = (String::from_iter(characters), checker(release));
        let mut seen = BTreeSet::new();
        for offset in 0..=text.encode_utf16().count() as u32 + 1 {
            let elsewhere = Elsewhere {
                objects: &Vec::new,
                kinds: &[],
            };
            let mut offers = checker.complete_with(&text, offset, elsewhere);
            if offers
                .first()
                .is_none_or(|first| !seen.insert(first.range.start))
            {
                continue;
            }
            checker.hover(&text, offset);
            // The damage may have made unknown fields. Those show under any word, such as one that is itself unknown.
            let unknown = kubefit::Completion {
                text: offers[0].text.replacen(&offers[0].label, "zzz", 1),
                also: None,
                ..offers[0].clone()
            };
            let before = strays(&checker, &text)
                .or(strays(&checker, &accept(&text, &unknown)).map(|it| it.saturating_sub(1)));
            for offer in offers.drain(..) {
                let after = accept(&text, &offer);
                if let Some(count) = strays(&checker, &after) {
                    judged.set(judged.get() + 1);
                    prop_assert!(
                        count <= before.unwrap_or(0),
                        "{} at {offset} of\n{text}\ngave\n{after}",
                        offer.label
                    );
                }
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    assert!(judged.get() > 500, "{}", judged.get());
}
