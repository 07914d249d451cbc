//! Scores `why` on real servers' refusals, and prints each miss.
//!
//! Standard input has a JSON record on each line, with a manifest as `text` and its refusal on each release under
//! `verdicts`. A refusal must lead to a rule that the check reports, and to that manifest when another is beside it.

use std::collections::BTreeMap;

use kubefit::{Checker, File, Options, Severity};
use serde::Deserialize;

#[derive(Deserialize)]
struct Record {
    text: String,
    verdicts: BTreeMap<String, Option<String>>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut refused = Vec::new();
    for line in std::io::stdin().lines() {
        let Record { text, verdicts } = serde_json::from_str(&line?)?;
        let last = verdicts
            .into_iter()
            .rev()
            .find_map(|(release, it)| Some((release, it?)));
        refused.extend(last.map(|(release, refusal)| (text, release, refusal)));
    }
    let (mut all, mut first, mut named, mut found) = (0, 0, 0, 0);
    for (index, (text, release, refusal)) in refused.iter().enumerate() {
        let checker = Checker::new(Options {
            kubernetes: Some(release.clone()),
            ..Options::default()
        })?;
        let other = &refused[(index + refused.len() / 2) % refused.len()].0;
        let files = [
            File::new("other", other.as_str()),
            File::new("meant", text.as_str()),
        ];
        let mut errors = checker.check(&files[1..]).diagnostics;
        errors.retain(|finding| finding.severity == Severity::Error);
        let Some(error) = errors.first() else {
            continue;
        };
        let causes = checker.why(refusal, &[]).causes;
        let place = causes
            .iter()
            .position(|cause| errors.iter().any(|it| it.rule == cause.rule));
        let is_named = place.is_some_and(|place| place < 3);
        let diagnostics = checker.why(refusal, &files).diagnostics;
        let is_found = diagnostics.first().is_some_and(|it| it.file == "meant");
        all += 1;
        first += usize::from(place == Some(0));
        named += usize::from(is_named);
        found += usize::from(is_found);
        if !is_named || !is_found {
            let miss = if is_named { "not found" } else { "not named" };
            let said = causes.first().map_or("nothing", |cause| &cause.rule);
            println!(
                "{miss}\t{}\t{said}\t{:?}\t{refusal:?}",
                error.rule, error.path
            );
        }
    }
    println!(
        "of {all} refusals, {named} get their rule ({first} as the first cause) and {found} their object"
    );
    Ok(())
}
