//! The manifests that a cluster was given, as far as it remembers them.
//!
//! The server hands out an object in whichever version is asked for, so only these show the version that was written.

use std::collections::{BTreeMap, BTreeSet};

use kubefit::{Applier, File, closest};
use serde_json::Value;

use super::helm::scope;
use super::{Cluster, resource_name, yaml};
use crate::Failure;
use crate::json::Lenient;

/// The kinds that programs make in great numbers, or that hold only data and have never changed.
const LEFT_OUT: [&str; 7] = [
    "ComponentStatus",
    "ConfigMap",
    "ControllerRevision",
    "Event",
    "Lease",
    "Node",
    "Secret",
];

const LAST_APPLIED: &str = r#"--output=jsonpath={range .items[*]}{.metadata.annotations.kubectl\.kubernetes\.io/last-applied-configuration}{"\n"}{end}"#;

/// What one applier has applied.
pub(crate) struct Deployed {
    pub name: String,
    pub applier: Applier,
    pub namespace: Option<String>,
    pub files: Vec<File>,
}

impl Cluster<'_> {
    /// Each Helm release, and then all that kubectl or Argo CD has applied.
    pub fn deployed(
        &self,
        namespace: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Deployed>, Failure> {
        if let Some(name) = namespace {
            self.require_namespace(name)?;
        }
        let releases = self.helm_releases(namespace, &[], warnings)?;
        let (files, forbidden) = self.last_applied(namespace)?;
        if releases.is_none() && files.is_empty() && !forbidden.is_empty() {
            return Err(Failure::new(
                "this user may not list what is deployed: name a namespace with `-n`, or use another context",
            ));
        }
        if releases.is_none() {
            warnings.push(
                "Helm releases were not examined, as this user may not list Secrets".to_owned(),
            );
        }
        if !forbidden.is_empty() {
            let names = forbidden.into_iter().collect::<Vec<_>>().join(", ");
            warnings.push(format!(
                "these were not examined, as this user may not list them: {names}"
            ));
        }
        let of_helm = releases.into_iter().flatten().map(|release| Deployed {
            name: release.label(),
            applier: Applier::Helm3,
            files: vec![File::new(release.label(), release.text())],
            namespace: Some(release.namespace),
        });
        let of_kubectl = Deployed {
            name: "<last applied>".to_owned(),
            applier: Applier::Kubectl,
            namespace: None,
            files,
        };
        Ok(of_helm.chain([of_kubectl]).collect())
    }

    /// A list in a namespace that does not exist is merely empty. The name is known to be a DNS label.
    fn require_namespace(&self, name: &str) -> Result<(), Failure> {
        let objects = self.snapshot.objects().iter();
        let namespaces = objects.filter(|it| it["kind"] == "Namespace");
        let names: Vec<_> = namespaces.map(|it| it["metadata"]["name"].text()).collect();
        let is_missing = if self.snapshot.unread.contains(&"Namespace") {
            let [reply] =
                (self.kubectl).run([&["get", &format!("--raw=/api/v1/namespaces/{name}")]]);
            reply?.complaints().any(|it| it.contains("(NotFound)"))
        } else {
            !names.contains(&name)
        };
        if !is_missing {
            return Ok(());
        }
        let hint = closest(name, names).map(|near| format!(": did you mean `{near}`?"));
        Err(Failure(format!(
            "the cluster has no namespace `{name}`{}",
            hint.unwrap_or_default()
        )))
    }

    /// What the cluster defines, without the policies that its objects have passed already.
    pub fn file_of_kinds(&self) -> File {
        File::new(&self.file.name, self.snapshot.of_kinds().text())
    }

    /// A file for each object of a built-in kind, and the resources that may not be listed.
    fn last_applied(
        &self,
        namespace: Option<&str>,
    ) -> Result<(Vec<File>, BTreeSet<String>), Failure> {
        let kinds = kubefit_api::kinds().iter().filter(|kind| {
            !LEFT_OUT.contains(&kind.name) && (kind.namespaced || namespace.is_none())
        });
        let resources: BTreeSet<_> = kinds
            .map(|it| resource_name(it.resource, it.group))
            .collect();
        let resources: Vec<_> = resources
            .intersection(&self.listable)
            .map(String::as_str)
            .collect();
        let listing = (self.kubectl).list(&[&scope(namespace), LAST_APPLIED], &resources)?;

        // A controller may copy the annotation to what it makes, and an object may be listed in two groups.
        let mut files = BTreeMap::new();
        for line in listing.reply.text().lines() {
            let object: Value = serde_json::from_str(line).unwrap_or_default();
            let (api_version, kind) = (object["apiVersion"].text(), object["kind"].text());
            let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
            if kubefit_api::kind(group, version, kind).is_some() {
                let [namespace, name] =
                    ["namespace", "name"].map(|key| object["metadata"][key].text());
                let slash = if namespace.is_empty() { "" } else { "/" };
                let label = format!("<last applied: {kind} {namespace}{slash}{name}>");
                files.insert(label, yaml::document(&object));
            }
        }
        let files = files.into_iter().map(|(name, text)| File::new(name, text));
        Ok((files.collect(), listing.forbidden))
    }
}
