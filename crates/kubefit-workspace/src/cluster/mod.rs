//! The user's cluster, read through their own `kubectl` and never changed.

mod abridging;
mod deployed;
mod helm;
mod kubectl;
mod live;
mod snapshot;
mod yaml;

use std::collections::BTreeSet;

use kubefit::File;
use serde_json::Value;

pub use self::helm::HelmRelease;
use self::kubectl::Kubectl;
pub(crate) use self::live::Live;
pub use self::snapshot::Snapshot;
use crate::json::Lenient;
use crate::{Failure, Host};

/// Which cluster to read.
#[derive(Clone, Default)]
pub struct Connection {
    /// One of the kubeconfig's, in place of its current one.
    pub context: Option<String>,
}

pub(crate) struct Cluster<'a> {
    kubectl: Kubectl<'a>,
    pub snapshot: Snapshot,
    /// The snapshot, as checkers get it.
    pub file: File,
    /// The context's, where it names one.
    pub namespace: Option<String>,
    /// As manifests write them, such as `apps/v1`.
    served: BTreeSet<String>,
    /// As kubectl writes them, such as `deployments.apps`.
    listable: BTreeSet<String>,
}

impl<'a> Cluster<'a> {
    pub fn read(host: &'a dyn Host, connection: &Connection) -> Result<Self, Failure> {
        let kubectl = Kubectl::new(host, connection)?;
        // One call goes ahead, so that a login is asked for once.
        let [version] = kubectl.run([&["get", "--raw=/version"]]);
        let version = version?.json()?;
        let [groups, resources, metrics, namespace] = kubectl.run([
            &["get", "--raw=/apis"],
            &["api-resources", "--verbs=list", "--output=name"],
            &["get", "--raw=/metrics"],
            &[
                "config",
                "view",
                "--minify",
                "--output=jsonpath={.contexts[0].context.namespace}",
            ],
        ]);
        let served = served_apis(&groups?.json()?);
        // An aggregated API that is down fails the call, but leaves the other kinds listed.
        let resources = resources?;
        let listable: BTreeSet<_> = resources.text().lines().map(str::to_owned).collect();
        if !listable.contains("namespaces") {
            return Err(resources.failure());
        }
        let metrics = metrics.ok().filter(|reply| reply.has_succeeded());
        let metrics = metrics.map(|reply| reply.text()).unwrap_or_default();

        let mut snapshot = Snapshot::of_server(&version, &served, &metrics)?;
        snapshot.list_objects(&kubectl, &listable)?;
        Ok(Self {
            file: File::new("<cluster>", snapshot.text()),
            namespace: (namespace.ok().map(|reply| reply.text()))
                .filter(|name| kubefit_api::names::dns_label(name).is_ok()),
            kubectl,
            snapshot,
            served,
            listable,
        })
    }
}

impl Snapshot {
    pub fn take(host: &dyn Host, connection: &Connection) -> Result<Self, Failure> {
        Ok(Cluster::read(host, connection)?.snapshot)
    }
}

fn served_apis(groups: &Value) -> BTreeSet<String> {
    let versions = groups["groups"].items().iter();
    let versions = versions.flat_map(|group| group["versions"].items());
    versions
        .map(|version| version["groupVersion"].text().to_owned())
        .chain(["v1".to_owned()])
        .collect()
}

/// As kubectl writes it.
fn resource_name(resource: &str, group: &str) -> String {
    if group.is_empty() {
        resource.to_owned()
    } else {
        format!("{resource}.{group}")
    }
}
