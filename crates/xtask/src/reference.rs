//! The rule reference in the docs.

use std::fs;

use anyhow::{Result, ensure};

use crate::tools::{self, path};

const FILE: &str = "docs/rules.md";

pub fn write() -> Result<()> {
    Ok(fs::write(path(FILE), text()?)?)
}

pub fn check() -> Result<()> {
    let kept = fs::read_to_string(path(FILE))?;
    ensure!(
        kept.lines().eq(text()?.lines()),
        "{FILE} is out of date: run `cargo xtask rules`"
    );
    Ok(())
}

/// It takes the features that `cargo xtask types` takes, so that the core is built once for both.
fn text() -> Result<String> {
    tools::output(
        "cargo run --quiet --package kubefit --features typescript --example rule_reference",
    )
}
