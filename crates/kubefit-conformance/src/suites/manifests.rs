//! A folder of anyone's manifests, in place of the fixtures.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use kubefit::File;
use serde_json::Value;
use walkdir::WalkDir;

use super::objects::{compare, judges};
use super::{Selection, Tally};
use crate::fixtures::objects::{Fixture, Objects, name_of};
use crate::harness::Session;

/// An object of the folder.
struct Manifest {
    file: String,
    text: String,
    object: Value,
}

pub(super) fn run(session: &Session, selection: &Selection) -> Result<Tally> {
    let folder = selection
        .manifests
        .as_deref()
        .context("the suite `manifests` needs --manifests FOLDER")?;
    let (objects, left_out) = load(session, folder)?;
    if left_out > 0 {
        println!(
            "{} manifests: left out {left_out} documents that are no named objects, or whose CRD is not at hand",
            session.release
        );
    }
    let (cluster, checker) = judges(session, &objects)?;
    let cases: Vec<_> = (objects.fixtures.into_iter())
        .filter(|case| selection.includes(&case.name))
        .map(|case| (case.name, case.text))
        .collect();
    compare(cluster, &checker, &cases)
}

/// The objects that can be judged alone, and the number of documents that cannot. It installs the CRDs that they need.
pub(super) fn load(session: &Session, folder: &Path) -> Result<(Objects, usize)> {
    let (manifests, mut left_out) = read(folder)?;
    let (definitions, others): (Vec<_>, Vec<_>) = manifests
        .into_iter()
        .partition(|manifest| manifest.object["kind"] == "CustomResourceDefinition");
    let mut objects = Objects::default();
    let mut installed = Vec::<&Manifest>::new();
    for crd in &definitions {
        let is_wanted = |other: &Manifest| {
            defines(crd, other) && !installed.iter().any(|earlier| defines(earlier, other))
        };
        if !others.iter().any(is_wanted) {
            continue;
        }
        let text = crd.object.to_string();
        match session.lenient()?.install_definitions(&text) {
            Ok(()) => {
                installed.push(crd);
                objects.installed.push(File::new(crd.file.as_str(), text));
            }
            Err(error) => eprintln!(
                "warning: cannot install {}: {error:#}",
                name_of(&crd.file, &crd.object)
            ),
        }
    }
    for manifest in others {
        let is_built_in = kubefit_api::kinds()
            .iter()
            .any(|kind| kind.group == group_of(&manifest));
        if is_built_in || installed.iter().any(|crd| defines(crd, &manifest)) {
            objects.fixtures.push(Fixture {
                name: name_of(&manifest.file, &manifest.object),
                text: manifest.text,
                fault: None,
            });
        } else {
            left_out += 1;
        }
    }
    ensure!(
        !objects.fixtures.is_empty(),
        "{} holds no object that can be judged",
        folder.display()
    );
    Ok((objects, left_out))
}

fn group_of(manifest: &Manifest) -> &str {
    let api_version = manifest.object["apiVersion"].as_str().unwrap_or_default();
    api_version.split_once('/').map_or("", |(group, _)| group)
}

fn defines(crd: &Manifest, resource: &Manifest) -> bool {
    let spec = &crd.object["spec"];
    spec["group"] == group_of(resource) && spec["names"]["kind"] == resource.object["kind"]
}

/// The objects in a folder and its subfolders, and the number of other documents.
fn read(folder: &Path) -> Result<(Vec<Manifest>, usize)> {
    let (mut manifests, mut others) = (Vec::new(), 0);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let extension = path.extension().and_then(|extension| extension.to_str());
        if !path.is_file() || !matches!(extension, Some("yaml" | "yml" | "json")) {
            continue;
        }
        let file = path.display().to_string();
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read {file}"))?;
        for text in documents(&text) {
            match parse(&text) {
                Some(Value::Null) => {}
                Some(object) if is_named_object(&object) => manifests.push(Manifest {
                    file: file.clone(),
                    text,
                    object,
                }),
                _ => others += 1,
            }
        }
    }
    Ok((manifests, others))
}

/// Splits where kubectl does, and keeps each text as it is written.
fn documents(text: &str) -> Vec<String> {
    let lines: Vec<_> = text
        .trim_start_matches('\u{feff}')
        .split_inclusive('\n')
        .collect();
    lines
        .split(|line| line.starts_with("---"))
        .map(<[_]>::concat)
        .collect()
}

/// One document as JSON, with its `<<` keys merged.
pub(super) fn parse(text: &str) -> Option<Value> {
    let mut document: serde_yaml::Value = serde_yaml::from_str(text).ok()?;
    document.apply_merge().ok()?;
    serde_json::to_value(document).ok()
}

fn is_named_object(object: &Value) -> bool {
    let parts = [
        &object["apiVersion"],
        &object["kind"],
        &object["metadata"]["name"],
    ];
    parts.iter().all(|part| part.is_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_named_objects_as_written_and_counts_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        let object = "apiVersion: v1\r\nkind: Secret\r\nmetadata: {name: a} # kept\r\n";
        let text = format!(
            "\u{feff}---\r\n{object}--- # next\r\nreplicas: 2\r\n---\r\n# nothing\r\n---\r\na: {{{{ .b }}\r\n"
        );
        fs::create_dir(folder.path().join("inner")).unwrap();
        fs::write(folder.path().join("inner/a.yml"), text).unwrap();
        fs::write(folder.path().join("notes.md"), object).unwrap();
        let (manifests, others) = read(folder.path()).unwrap();
        assert_eq!(
            Vec::from_iter(manifests.iter().map(|it| &it.text)),
            [object]
        );
        assert_eq!(others, 2);
    }
}
