//! Reads upstream's `api/openapi-spec/swagger.json`, one for each release.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::upstream::Files;

#[derive(Deserialize)]
pub struct Spec {
    #[serde(skip)]
    pub minor: u8,
    pub definitions: BTreeMap<String, Schema>,
    paths: BTreeMap<String, Operations>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schema {
    #[serde(rename = "$ref")]
    reference: Option<String>,
    pub r#type: String,
    pub format: String,
    pub items: Option<Box<Schema>>,
    pub additional_properties: Option<Box<Schema>>,
    pub properties: BTreeMap<String, Schema>,
    pub required: Vec<String>,
    #[serde(rename = "x-kubernetes-patch-strategy")]
    pub patch_strategy: Option<String>,
    #[serde(rename = "x-kubernetes-patch-merge-key")]
    pub patch_merge_key: Option<String>,
    #[serde(rename = "x-kubernetes-list-type")]
    pub list_type: Option<String>,
    #[serde(rename = "x-kubernetes-list-map-keys")]
    pub list_map_keys: Vec<String>,
    #[serde(rename = "x-kubernetes-map-type")]
    pub map_type: Option<String>,
}

#[derive(Deserialize)]
struct Operations {
    get: Option<Operation>,
    post: Option<Operation>,
}

#[derive(Deserialize)]
struct Operation {
    responses: BTreeMap<String, Response>,
    /// Absent before 1.7.
    #[serde(rename = "x-kubernetes-group-version-kind")]
    subject: Option<Subject>,
}

#[derive(Deserialize)]
struct Response {
    schema: Option<Schema>,
}

#[derive(Deserialize)]
struct Subject {
    kind: String,
}

/// A kind that a path serves.
pub struct Resource<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    pub plural: &'a str,
    pub namespaced: bool,
    pub definition: &'a str,
}

/// Oldest first, with no release missing in between.
pub fn read_all(files: Files) -> Result<Vec<Spec>> {
    let oldest = *files.keys().next().context("there are no OpenAPI files")?;
    let mut specs = Vec::new();
    for ((minor, path), expected) in files.into_iter().zip(oldest..) {
        ensure!(
            minor == expected,
            "there is no OpenAPI file for 1.{expected}"
        );
        specs.push(Spec {
            minor,
            ..read(&path).with_context(|| format!("cannot read {}", path.display()))?
        });
    }
    Ok(specs)
}

fn read(path: &Path) -> Result<Spec> {
    let json = if path.extension().is_some_and(|extension| extension == "xz") {
        let output = Command::new("xz")
            .args(["-dc", "--"])
            .arg(path)
            .output()
            .context("cannot run `xz`")?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    } else {
        fs::read(path)?
    };
    Ok(serde_json::from_slice(&json)?)
}

/// `Pod` for `io.k8s.api.core.v1.Pod`.
pub fn short_name(definition: &str) -> &str {
    definition.rsplit('.').next().unwrap_or(definition)
}

impl Schema {
    /// The name of the definition that it refers to.
    pub fn target(&self) -> Option<&str> {
        self.reference.as_deref()?.strip_prefix("#/definitions/")
    }
}

impl Spec {
    /// Leaves out subresources, which no manifest creates. A kind may be listed more than once.
    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        self.paths
            .iter()
            .filter_map(|(path, operations)| resource_at(path, operations))
    }
}

fn resource_at<'a>(path: &'a str, operations: &'a Operations) -> Option<Resource<'a>> {
    let segments: Vec<_> = path.split('/').skip(1).collect();
    let (group, version, rest) = match segments.as_slice() {
        ["api", version, rest @ ..] => ("", *version, rest),
        ["apis", group, version, rest @ ..] => (*group, *version, rest),
        _ => return None,
    };
    let in_namespace = rest.strip_prefix(&["namespaces", "{namespace}"]);
    let (plural, operation) = match in_namespace.unwrap_or(rest) {
        [plural] => (*plural, operations.post.as_ref()?),
        [plural, "{name}"] => (*plural, operations.get.as_ref()?),
        _ => return None,
    };
    let definition = operation
        .responses
        .values()
        .find_map(|response| response.schema.as_ref()?.target())?;
    let kind = match &operation.subject {
        Some(subject) => subject.kind.as_str(),
        // `scheduledjobs` has CronJob's definition, but is not CronJob's path.
        None => Some(short_name(definition))
            .filter(|kind| plural.starts_with(kind.to_lowercase().trim_end_matches('y')))?,
    };
    Some(Resource {
        group,
        version,
        kind,
        plural,
        namespaced: in_namespace.is_some(),
        definition,
    })
}
