//! Generates the version tables of `kubefit-api` from upstream's OpenAPI files and the curated tables in its `data/`.

mod curated;
mod kinds;
mod merging;
mod openapi;
mod releases;
mod render;
mod structs;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::curated::Curated;
use self::structs::Structs;

/// Writes the tables for the `v1.N.json` or `v1.N.json.xz` files in `folder`, or in its `openapi/`.
pub fn tables(folder: &Path) -> Result<()> {
    for (path, text) in outputs(folder)? {
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Fails if [`tables`] would change anything.
pub fn check_tables(folder: &Path) -> Result<()> {
    for (path, text) in outputs(folder)? {
        let committed =
            fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            committed.lines().eq(text.lines()),
            "{} is stale: run `cargo xtask generate`",
            path.display()
        );
    }
    Ok(())
}

fn outputs(folder: &Path) -> Result<Vec<(PathBuf, String)>> {
    let api_crate = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("kubefit-api");
    let files = generate(
        &openapi::read_folder(folder)?,
        &Curated::read(&api_crate.join("data"))?,
    )?;
    Ok(files
        .into_iter()
        .map(|(name, text)| (api_crate.join("src/generated").join(name), text))
        .collect())
}

/// The name and text of each file.
fn generate(specs: &[openapi::Spec], curated: &Curated) -> Result<[(&'static str, String); 4]> {
    let known = specs.iter().map(|spec| spec.minor).collect();
    let kinds = kinds::collect(specs, curated)?;
    let structs = Structs::merge(specs, &kinds, curated)?;
    Ok(render::files(known, &kinds, &structs, curated))
}

#[cfg(test)]
mod tests;
