//! Generates the version tables of `kubefit-api` from upstream's OpenAPI files and the curated tables in its `data/`.

mod curated;
mod kinds;
mod merging;
mod openapi;
mod releases;
mod render;
mod structs;
mod upstream;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::curated::{Curated, read_yaml};
use self::structs::Structs;
use crate::tools::{path, target_folder};

#[derive(clap::Args)]
pub struct Arguments {
    /// Holds a v1.N.json or v1.N.json.xz for each release. Without it, they are downloaded into target/openapi
    folder: Option<PathBuf>,
    /// Where to download from. {tag} stands for a tag in crates/kubefit-api/data/sources.yaml
    #[arg(long, value_name = "URL", default_value = upstream::URL, conflicts_with = "folder")]
    from: String,
    /// Write nothing, and fail if the committed tables are stale
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let data = path("crates/kubefit-api/data");
    let sources = match &arguments.folder {
        Some(folder) => upstream::in_folder(folder)?,
        None => {
            let tags: Vec<String> = read_yaml(&data.join("sources.yaml"))?;
            upstream::download(&tags, &arguments.from, &target_folder()?.join("openapi"))?
        }
    };
    for (name, text) in generate(&openapi::read_all(sources)?, &Curated::read(&data)?)? {
        let file = path("crates/kubefit-api/src/generated").join(name);
        let shown = file.display();
        if arguments.check {
            let committed =
                fs::read_to_string(&file).with_context(|| format!("cannot read {shown}"))?;
            ensure!(
                committed.lines().eq(text.lines()),
                "{shown} is stale: run `cargo xtask generate`"
            );
        } else {
            fs::write(&file, text).with_context(|| format!("cannot write {shown}"))?;
        }
    }
    Ok(())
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
