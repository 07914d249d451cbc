//! An object and its safely migrated form read back the same from a server that has both versions.
//!
//! A fixture's first line names those servers. The resources of the CRDs in `NAME.yaml` are in `NAME.resources.yaml`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use kubefit::{Checker, File, Options};
use serde_json::Value;

use super::{Selection, Tally};
use crate::fixtures::{self, Releases};
use crate::harness::process::Run;
use crate::harness::{Cluster, Session};

/// What is different each time that an object is created, as JSON pointers.
const BOOKKEEPING: [&str; 8] = [
    "/metadata/annotations/kubectl.kubernetes.io~1last-applied-configuration",
    "/metadata/creationTimestamp",
    "/metadata/generation",
    "/metadata/managedFields",
    "/metadata/resourceVersion",
    "/metadata/selfLink",
    "/metadata/uid",
    "/status",
];

/// The forms that differ and mean the same, which `docs/fixes.md` explains. A `*` is every item of a list.
const EQUIVALENT: [(&str, &str); 5] = [
    ("CustomResourceDefinition", "/spec/preserveUnknownFields"),
    ("CustomResourceDefinition", "/spec/versions/*/schema"),
    (
        "DaemonSet",
        "/metadata/annotations/deprecated.daemonset.template.generation",
    ),
    (
        "EndpointSlice",
        "/endpoints/*/deprecatedTopology/kubernetes.io~1hostname",
    ),
    ("EndpointSlice", "/endpoints/*/nodeName"),
];

/// What 1.16 removed from `extensions` is switched on one resource at a time.
const REMOVED_EXTENSIONS: [&str; 4] = [
    "daemonsets",
    "deployments",
    "networkpolicies",
    "replicasets",
];

pub(super) fn run(session: &Session, selection: &Selection) -> Result<Tally> {
    let minor = session.release.minor;
    let files: BTreeMap<_, _> = fixtures::files("migrations")?.into_iter().collect();
    let (mut originals, mut resources) = (Vec::new(), Vec::new());
    for (name, text) in files.iter().filter(|(name, _)| selection.includes(name)) {
        let Some(servers) = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# servers: "))
        else {
            continue;
        };
        if Releases::try_from(servers.to_owned())?.contains(minor) {
            originals.extend(text.split("\n---\n"));
            resources.extend(
                files
                    .get(&name.replace(".yaml", ".resources.yaml"))
                    .map(String::as_str),
            );
        }
    }
    let mut tally = Tally::default();
    if originals.is_empty() {
        return Ok(tally);
    }
    let migrated = originals
        .iter()
        .map(|text| migrate(text, minor))
        .collect::<Result<Vec<_>>>()?
        .join("\n---\n");

    let cluster = session.start(&[&runtime_config(&originals, minor)])?;
    let resources = resources.join("\n---\n");
    let before = store(&cluster, &originals.join("\n---\n"), &migrated, &resources)?;
    ensure!(
        before.len() >= originals.len(),
        "some of the original objects did not read back"
    );
    cluster.reset()?;
    let after = store(&cluster, &migrated, &migrated, &resources)?;
    for name in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
        let [old, new] = [&before, &after]
            .map(|all| all.get(name).map_or("refused".to_owned(), Value::to_string));
        tally.record(name, old == new, &[("original", &old), ("migrated", &new)]);
    }
    Ok(tally)
}

/// The flag that has a server serve these objects.
fn runtime_config(objects: &[&str], minor: u8) -> String {
    let named = objects
        .iter()
        .flat_map(|text| text.lines())
        .filter_map(|line| line.strip_prefix("apiVersion: "));
    let removed = REMOVED_EXTENSIONS
        .iter()
        .filter(|_| minor == 17)
        .map(|name| format!("extensions/v1beta1/{name}"));
    let apis: BTreeSet<_> = named
        .map(str::to_owned)
        .chain(removed)
        .map(|api| api + "=true")
        .collect();
    format!("--runtime-config={}", Vec::from_iter(apis).join(","))
}

/// Fixes for this release, or for the next if only that deprecates the version.
fn migrate(text: &str, minor: u8) -> Result<String> {
    for minor in [minor, minor + 1] {
        let checker = Checker::new(Options {
            kubernetes: Some(format!("1.{minor}")),
            ..Options::default()
        })?;
        let fixed = checker.fix(&[File::new("fixture.yaml", text)], false);
        if fixed.applied.iter().any(|fix| fix.rule.starts_with("api-")) {
            return Ok(fixed.files[0].text.to_string());
        }
    }
    anyhow::bail!("no safe migration for\n{text}")
}

/// Creates objects, and then those of the resources that the server takes. Gives them by kind and name, in the
/// versions that `read_as` has.
fn store(
    cluster: &Cluster,
    objects: &str,
    read_as: &str,
    resources: &str,
) -> Result<BTreeMap<String, Value>> {
    cluster.install(objects)?;
    if !resources.is_empty() {
        cluster
            .kubectl()
            .args(["create", "--validate=false", "--filename=-"])
            .feed(resources)?
            .finish()?;
    }
    let get = ["get", "--ignore-not-found", "--output=json", "--filename=-"];
    let list = cluster
        .kubectl()
        .args(get)
        .feed(&format!("{read_as}\n---\n{resources}"))?
        .succeed()?;
    let list: Value = serde_json::from_str(&list)?;
    let mut stored = BTreeMap::new();
    for mut object in list["items"]
        .as_array()
        .cloned()
        .unwrap_or_else(|| vec![list.clone()])
    {
        let kind = object["kind"]
            .as_str()
            .context("an object has no kind")?
            .to_owned();
        let equivalent = EQUIVALENT
            .iter()
            .filter(|(of, _)| *of == kind)
            .map(|(_, pointer)| pointer);
        for pointer in BOOKKEEPING.iter().chain(equivalent) {
            remove(&mut object, &pointer.split('/').skip(1).collect::<Vec<_>>());
        }
        stored.insert(format!("{kind} {}", object["metadata"]["name"]), object);
    }
    Ok(stored)
}

/// Also removes the maps that this leaves empty.
fn remove(value: &mut Value, path: &[&str]) {
    match (value, path) {
        (Value::Array(items), ["*", rest @ ..]) => {
            items.iter_mut().for_each(|item| remove(item, rest))
        }
        (Value::Object(map), [key, rest @ ..]) => {
            let key = key.replace("~1", "/");
            let Some(inner) = map.get_mut(&key) else {
                return;
            };
            remove(inner, rest);
            if rest.is_empty() || inner.as_object().is_some_and(|inner| inner.is_empty()) {
                map.remove(&key);
            }
        }
        _ => {}
    }
}
