//! Holds kubefit's defaults to objects that a server has stored.
//!
//! The arguments are the release and a gzipped file of JSON lines. Each is a record with a manifest in `previous`, the
//! server's JSON for it in `live`, and its `applier`. For a custom resource, `installed` names a gzipped file of CRDs,
//! relative to the file of records.

#[path = "../src/stored.rs"]
mod stored;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::{env, fs, io};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use kubefit::{Applier, Checker, File, Options};
use serde::Deserialize;

#[derive(Deserialize)]
struct Record {
    previous: String,
    live: String,
    applier: Applier,
    installed: Option<String>,
}

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [kubernetes, path] = &arguments[..] else {
        bail!("usage: stored RELEASE RECORDS.jsonl.gz");
    };
    let path = Path::new(path);
    let mut checkers = HashMap::new();
    let (mut count, mut differing) = (0, 0);
    for line in read_gzipped(path)?.lines() {
        let record: Record = serde_json::from_str(line)?;
        let checker = match checkers.entry((record.applier as u8, record.installed.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(checker_for(&record, kubernetes, path)?),
        };
        let differences = stored::differences(checker, &record.previous, &record.live);
        count += 1;
        differing += usize::from(!differences.is_empty());
        for difference in differences {
            println!("line {count}: {difference}");
        }
    }
    println!(
        "{} of {count} objects equal the server's",
        count - differing
    );
    ensure!(count > 0 && differing == 0, "the defaults differ");
    Ok(())
}

fn checker_for(record: &Record, kubernetes: &str, records: &Path) -> Result<Checker> {
    let mut installed = Vec::new();
    if let Some(name) = &record.installed {
        let text = read_gzipped(&records.with_file_name(name))?;
        installed.push(File::new(name, text));
    }
    Ok(Checker::new(Options {
        kubernetes: Some(kubernetes.to_owned()),
        applier: record.applier,
        installed,
        ..Options::default()
    })?)
}

fn read_gzipped(path: &Path) -> Result<String> {
    let text = fs::File::open(path).and_then(|file| io::read_to_string(GzDecoder::new(file)));
    text.with_context(|| format!("cannot read {}", path.display()))
}
