//! Holds kubefit's defaults to objects that a server has stored.
//!
//! Each line of standard input is a JSON record with a manifest in `previous`, the server's JSON for it in `live`,
//! and its `applier`. The arguments are the release, then any files with CRDs.

#[path = "../src/stored.rs"]
mod stored;

use std::collections::HashMap;
use std::{env, fs, io};

use anyhow::{Result, ensure};
use kubefit::{Checker, File, Options};
use serde_json::Value;

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let kubernetes = arguments.next();
    let installed = arguments
        .map(|path| Ok(File::new(&path, fs::read_to_string(&path)?)))
        .collect::<Result<Vec<_>>>()?;
    let mut checkers = HashMap::new();
    let (mut count, mut differing) = (0, 0);
    for line in io::stdin().lines() {
        let record: Value = serde_json::from_str(&line?)?;
        let text = |key: &str| record[key].as_str().unwrap_or_default();
        if !checkers.contains_key(text("applier")) {
            let applier = serde_json::from_value(record["applier"].clone())?;
            let options = Options {
                kubernetes: kubernetes.clone(),
                applier,
                installed: installed.clone(),
                ..Options::default()
            };
            checkers.insert(text("applier").to_owned(), Checker::new(options)?);
        }
        let differences =
            stored::differences(&checkers[text("applier")], text("previous"), text("live"));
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
