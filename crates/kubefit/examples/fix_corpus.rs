//! Runs `fix` over any number of manifests, with and without unsafe fixes, and fails if it breaks a promise.
//!
//!     cargo run -p kubefit --example fix_corpus -- RELEASE PATH...
//!
//! A path is a manifest, a folder of them, or JSON Lines (`.jsonl`, `.jsonl.gz`) whose records have a `text`, or
//! `files` that have one.

#[path = "../tests/support/invariants.rs"]
mod invariants;

use std::error::Error;
use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use kubefit::{Checker, Options};
use serde::Deserialize;

const MOST_SHOWN: usize = 10;

#[derive(Deserialize)]
struct Record {
    text: Option<String>,
    #[serde(default)]
    files: Vec<Record>,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let checker = Checker::new(Options {
        kubernetes: arguments.next(),
        ..Options::default()
    })?;
    let mut texts = Vec::new();
    for path in arguments {
        collect(Path::new(&path), &mut texts).map_err(|error| format!("{path}: {error}"))?;
    }

    let (mut changed, mut failures) = (0, 0);
    for (name, text) in &texts {
        let with_guesses = invariants::fix_soundly(&checker, text, true);
        let has_guessed = with_guesses
            .as_ref()
            .is_ok_and(|fixed| fixed.applied.iter().any(|fix| !fix.safe));
        match if has_guessed {
            invariants::fix_soundly(&checker, text, false).and(with_guesses)
        } else {
            with_guesses
        } {
            Ok(fixed) => changed += usize::from(!fixed.applied.is_empty()),
            Err(fault) => {
                failures += 1;
                if failures <= MOST_SHOWN {
                    println!("{name}: {}", fault.lines().next().unwrap_or_default());
                }
            }
        }
    }
    println!(
        "{} texts, {changed} changed, {failures} with a broken promise",
        texts.len()
    );
    Ok(if failures == 0 && !texts.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// Adds each text with its name.
fn collect(path: &Path, texts: &mut Vec<(String, String)>) -> Result<(), Box<dyn Error>> {
    if path.is_dir() {
        return std::fs::read_dir(path)?.try_for_each(|entry| collect(&entry?.path(), texts));
    }
    let (name, mut bytes) = (path.display().to_string(), std::fs::read(path)?);
    if name.ends_with(".gz") {
        let packed = std::mem::take(&mut bytes);
        flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes)?;
    }
    let text = String::from_utf8_lossy(&bytes);
    if !name.trim_end_matches(".gz").ends_with(".jsonl") {
        texts.push((name, text.into_owned()));
        return Ok(());
    }
    for (index, line) in text.lines().enumerate() {
        let record: Record = serde_json::from_str(line)?;
        let found = record
            .files
            .into_iter()
            .filter_map(|file| file.text)
            .chain(record.text);
        texts.extend(found.map(|text| (format!("{name}:{}", index + 1), text)));
    }
    Ok(())
}
