//! The Secrets in which Helm keeps what it last applied.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use kubefit::{File, Wanted, to_json};
use kubefit_api::names::{dns_label, label_value};
use serde::Deserialize;
use serde_json::Value;

use super::{Cluster, Live, yaml};
use crate::Failure;
use crate::json::{Lenient, trees};

/// A Secret has at most 1 MiB, which no real release swells to this.
const MOST_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
pub struct HelmRelease {
    pub name: String,
    #[serde(default)]
    pub namespace: String,
    /// The rendered templates, without the hooks.
    #[serde(default)]
    pub manifest: String,
    #[serde(default)]
    hooks: Option<Vec<Hook>>,
}

#[derive(Deserialize)]
struct Hook {
    #[serde(default)]
    manifest: String,
}

/// The namespace and the name of a release.
type ReleaseName<'a> = (&'a str, &'a str);

impl HelmRelease {
    /// Reads a Secret's `release`, which is JSON, compressed, and then twice in base64.
    pub fn decode(data: &str) -> Option<Self> {
        let once = BASE64_STANDARD.decode(data).ok()?;
        let compressed = BASE64_STANDARD.decode(once).ok()?;
        if compressed.starts_with(b"{") {
            return serde_json::from_slice(&compressed).ok();
        }
        let mut json = Vec::new();
        let mut reader = GzDecoder::new(&compressed[..]).take(MOST_BYTES);
        reader.read_to_end(&mut json).ok()?;
        serde_json::from_slice(&json).ok()
    }

    pub(super) fn label(&self) -> String {
        format!("<Helm release {}/{}>", self.namespace, self.name)
    }

    /// The manifest, and then the hooks.
    pub(super) fn text(&self) -> String {
        let hooks = self
            .hooks
            .iter()
            .flatten()
            .map(|hook| hook.manifest.as_str());
        let parts: Vec<_> = [self.manifest.as_str()].into_iter().chain(hooks).collect();
        parts.join("\n---\n")
    }

    /// Its manifests of the wanted objects that are still there. Helm creates any other anew.
    fn previous(&self, wanted: &[Wanted], live: &Live) -> File {
        let there = wanted.iter().filter_map(|it| live.object(&it.name));
        let there: BTreeSet<_> = there.map(identity).collect();
        let mut text = String::new();
        for mut object in trees(&self.manifest.as_str().into()).map(|tree| to_json(tree.root())) {
            let (kind, namespace, name) = identity(&object);
            let is_placed_by_helm =
                namespace.is_empty() && there.contains(&(kind, &self.namespace, name));
            if !is_placed_by_helm
                && !there.contains(&(kind, namespace, name))
                && !there.contains(&(kind, "", name))
            {
                continue;
            }
            if is_placed_by_helm && let Some(Value::Object(metadata)) = object.get_mut("metadata") {
                metadata.insert("namespace".to_owned(), self.namespace.as_str().into());
            }
            text += &format!("---\n{}", yaml::document(&object));
        }
        File::new(self.label(), text)
    }
}

fn identity(object: &Value) -> (&str, &str, &str) {
    let metadata = &object["metadata"];
    (
        object["kind"].text(),
        metadata["namespace"].text(),
        metadata["name"].text(),
    )
}

impl Cluster<'_> {
    /// For each bundle's objects, what the release that has most of them last applied.
    pub fn previous(
        &self,
        bundles: &[&[Wanted]],
        live: &Live,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Option<File>>, Failure> {
        let owners: Vec<_> = bundles.iter().map(|it| owner_of(it, live)).collect();
        let (namespaces, names): (BTreeSet<_>, BTreeSet<_>) =
            owners.iter().flatten().copied().unzip();
        let mut releases = Vec::new();
        if !names.is_empty() {
            let only = namespaces.first().filter(|_| namespaces.len() == 1);
            let names: Vec<_> = names.into_iter().collect();
            releases = self
                .helm_releases(only.copied(), &names, warnings)?
                .unwrap_or_default();
        }
        let mut previous = Vec::new();
        for (owner, wanted) in owners.iter().zip(bundles) {
            let release = releases
                .iter()
                .find(|it| Some((it.namespace.as_str(), it.name.as_str())) == *owner);
            if let (Some((namespace, name)), None) = (owner, release) {
                warnings.push(format!(
                    "the Secret of the Helm release `{namespace}/{name}` could not be read, so what Helm last applied is not known: give it with `--previous`"
                ));
            }
            previous.push(release.map(|release| release.previous(wanted, live)));
        }
        Ok(previous)
    }

    /// The deployed revision of these releases, or of all. None if the user may not list Secrets.
    pub(super) fn helm_releases(
        &self,
        namespace: Option<&str>,
        names: &[&str],
        warnings: &mut Vec<String>,
    ) -> Result<Option<Vec<HelmRelease>>, Failure> {
        let mut selector = "--selector=owner=helm,status=deployed".to_owned();
        if !names.is_empty() {
            selector += &format!(",name in ({})", names.join(","));
        }
        let flags = [&scope(namespace), &selector, "--output=json"];
        let listing = self.kubectl.list(&flags, &["secrets"])?;
        if !listing.forbidden.is_empty() {
            return Ok(None);
        }
        let mut secrets = listing.reply.objects()?;
        // An upgrade that was cut off can leave two revisions marked as deployed.
        secrets.sort_by_key(|it| {
            it["metadata"]["labels"]["version"]
                .text()
                .parse::<u64>()
                .ok()
        });
        let mut releases = BTreeMap::new();
        for secret in &secrets {
            let (_, namespace, name) = identity(secret);
            match HelmRelease::decode(secret["data"]["release"].text()) {
                Some(mut release) => {
                    namespace.clone_into(&mut release.namespace);
                    releases.insert((namespace, release.name.clone()), release);
                }
                None => warnings.push(format!(
                    "the Secret `{namespace}/{name}` cannot be read as a Helm release, so it was left out"
                )),
            }
        }
        Ok(Some(releases.into_values().collect()))
    }
}

/// The flag for one namespace, or for all.
pub(super) fn scope(namespace: Option<&str>) -> String {
    namespace.map_or_else(
        || "--all-namespaces".to_owned(),
        |it| format!("--namespace={it}"),
    )
}

fn owner_of<'a>(wanted: &[Wanted], live: &'a Live) -> Option<ReleaseName<'a>> {
    let mut counts = BTreeMap::<_, usize>::new();
    // An account that is only referred to may be another release's.
    let own = wanted.iter().filter(|it| it.is_in_input);
    for object in own.filter_map(|it| live.object(&it.name)) {
        let annotations = &object["metadata"]["annotations"];
        let namespace = annotations["meta.helm.sh/release-namespace"].text();
        let name = annotations["meta.helm.sh/release-name"].text();
        // Anyone can write an annotation, and these go into a flag.
        if dns_label(namespace).is_ok() && !name.is_empty() && label_value(name).is_ok() {
            *counts.entry((namespace, name)).or_default() += 1;
        }
    }
    Some(counts.into_iter().max_by_key(|(_, count)| *count)?.0)
}
