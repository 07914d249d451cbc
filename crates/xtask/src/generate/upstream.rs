//! Finds upstream's OpenAPI file for each release: in a folder, or by downloading it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::releases::Minor;
use crate::tools;

pub const URL: &str =
    "https://raw.githubusercontent.com/kubernetes/kubernetes/{tag}/api/openapi-spec/swagger.json";

/// By minor number.
pub type Files = BTreeMap<u8, PathBuf>;

/// The `v1.N.json` or `v1.N.json.xz` files in `folder`, or in its `openapi/`.
pub fn in_folder(folder: &Path) -> Result<Files> {
    let nested = folder.join("openapi");
    let folder = if nested.is_dir() { &nested } else { folder };
    let mut files = Files::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let entry = entry?;
        if let Some(minor) = entry.file_name().to_str().and_then(release_of_file) {
            files.insert(minor, entry.path());
        }
    }
    ensure!(
        !files.is_empty(),
        "{} holds no v1.N.json files",
        folder.display()
    );
    Ok(files)
}

/// Downloads the file of each tag into `cache`, unless it is there already.
pub fn download(tags: &[String], url: &str, cache: &Path) -> Result<Files> {
    ensure!(url.contains("{tag}"), "the URL `{url}` has no `{{tag}}`");
    fs::create_dir_all(cache)?;
    let mut files = Files::new();
    for tag in tags {
        let minor =
            release_of_tag(tag).with_context(|| format!("`{tag}` is no tag such as v1.34.3"))?;
        let path = cache.join(format!("{tag}.json"));
        if !path.exists() {
            let url = url.replace("{tag}", tag);
            eprintln!("Downloading {url}");
            // Only a whole download gets the name by which later runs find it.
            let partial = path.with_extension("partial");
            let mut curl =
                tools::command("curl --fail --silent --show-error --location --retry 3")?;
            tools::finish(curl.arg("--output").arg(&partial).args(["--url", &url]))?;
            fs::rename(partial, &path)?;
        }
        files.insert(minor, path);
    }
    Ok(files)
}

fn release_of_file(name: &str) -> Option<u8> {
    let name = name.strip_suffix(".xz").unwrap_or(name);
    let release = name.strip_suffix(".json")?.strip_prefix('v')?;
    Some(release.parse::<Minor>().ok()?.0)
}

fn release_of_tag(tag: &str) -> Option<u8> {
    let version = semver::Version::parse(tag.strip_prefix('v')?).ok()?;
    let release = format!("{}.{}", version.major, version.minor);
    Some(release.parse::<Minor>().ok()?.0)
}
