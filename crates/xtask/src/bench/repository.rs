//! `kubefit check` on a repository, against a shell loop that only renders its bundles.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::measure::{Run, in_turn};
use super::{RELEASE, time};

/// The loop's script is written to `script`.
pub fn against_loop(kubefit: &Path, repository: &Path, script: &Path) -> Result<()> {
    let listing = Command::new(kubefit)
        .args(["bundles", "--output", "json"])
        .current_dir(repository)
        .output()?;
    ensure!(
        listing.status.success(),
        "{}",
        String::from_utf8_lossy(&listing.stderr)
    );
    let bundles: Vec<Value> = serde_json::from_slice(&listing.stdout)?;
    let is_rendered =
        |bundle: &Value| !bundle["renderer"].is_null() && bundle["completeness"] != "unrendered";
    ensure!(
        bundles.iter().any(is_rendered),
        "nothing was rendered: are kustomize and helm on the PATH?"
    );

    let lines: Vec<_> = bundles.iter().filter_map(render_command).collect();
    let folder = quoted(&repository.to_string_lossy());
    fs::write(script, format!("cd {folder}\n{}exit 0\n", lines.concat()))?;
    let check = Run::new(kubefit)
        .with(["check", "-k", RELEASE])
        .with([repository]);
    let [check, plain] = in_turn(5, [check.finding_faults(), Run::new("sh").with([script])])?;
    let name = repository.file_name().unwrap_or_default().display();
    time(
        &format!(
            "{name}, {} renders: `check` against a plain loop",
            lines.len()
        ),
        check,
        plain,
    );
    Ok(())
}

fn render_command(bundle: &Value) -> Option<String> {
    let path = quoted(bundle["path"].as_str()?);
    let values = bundle["values"]
        .as_array()?
        .iter()
        .filter_map(Value::as_str);
    let values: String = values
        .map(|file| format!(" --values {}", quoted(file)))
        .collect();
    Some(match bundle["renderer"].as_str()? {
        "helm" => format!(
            "helm template release {path} --include-crds --kube-version {RELEASE}.0{values} 2>&1\n"
        ),
        _ => format!("kustomize build --load-restrictor LoadRestrictionsNone {path} 2>&1\n"),
    })
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
