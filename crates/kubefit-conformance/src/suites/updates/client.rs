//! The programs that send an update, and what they say of each object.

use anyhow::Result;
use kubefit::{Applier, File};
use serde_json::Value;

use crate::fixtures::bundles::{name_of, stream};
use crate::fixtures::updates::Chart;
use crate::harness::process::{Finished, Run};
use crate::harness::{Cluster, programs};
use crate::suites::bundles::write_chart;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Client {
    Apply,
    ApplyServerSide,
    /// `kubectl replace`, which is what Argo CD runs for `Replace=true`.
    Replace,
    Helm3,
    Helm4,
}

pub(super) struct Sent {
    client: Client,
    pub run: Finished,
}

impl Client {
    pub fn applier(self) -> Applier {
        match self {
            Self::Apply => Applier::Kubectl,
            Self::ApplyServerSide => Applier::KubectlServerSide,
            Self::Replace => Applier::Argocd,
            Self::Helm3 => Applier::Helm3,
            Self::Helm4 => Applier::Helm4,
        }
    }

    pub fn is_helm(self) -> bool {
        matches!(self, Self::Helm3 | Self::Helm4)
    }

    /// Argo CD reconciles a binding before it replaces it, which `kubectl replace` does not show.
    pub fn can_send(self, object: &Value) -> bool {
        self != Self::Replace || object["kind"] != "RoleBinding"
    }

    /// A file for each object, so that a broken one hides no other.
    pub fn files(self, chart: &Chart) -> Vec<File> {
        let file = |folder: &str, object: &Value| {
            let mut object = object.clone();
            if self == Self::Replace {
                object["metadata"]["annotations"]["argocd.argoproj.io/sync-options"] =
                    "Replace=true".into();
            }
            let name = format!("{folder}/{}.yaml", name_of(&object));
            File::new(name, stream(&[object]))
        };
        let crds = chart.crds.iter().map(|object| file("crds", object));
        let templates = chart.templates.iter();
        crds.chain(templates.map(|object| file("templates", object)))
            .collect()
    }

    pub fn send(self, cluster: &Cluster, chart: &Chart) -> Result<Sent> {
        let folder = write_chart(&self.files(chart))?;
        let mut command = match self {
            Self::Helm3 => cluster.client(programs::helm_3()?),
            Self::Helm4 => cluster.client(programs::helm_4()?),
            _ => cluster.kubectl(),
        };
        command.current_dir(&folder).args(match self {
            // Its own types give the same patch. It would parse the server's schema anew for each object.
            Self::Apply => &["apply", "--openapi-patch=false"][..],
            Self::ApplyServerSide => &["apply", "--server-side"],
            Self::Replace => &["replace"],
            Self::Helm3 | Self::Helm4 => &["upgrade", "--install", "release", "."],
        });
        command.args(if self.is_helm() {
            ["--qps=1000", "--burst-limit=1000"]
        } else {
            ["--filename=templates", "--output=name"]
        });
        let run = command.finish()?;
        Ok(Sent { client: self, run })
    }
}

impl Sent {
    /// Why the object was refused. None if it was not.
    pub fn refusal_of(&self, object: &Value) -> Option<String> {
        let name = name_of(object);
        // Helm goes on after a refusal, and names each in one last error.
        let errors = match self.run.stderr.split_once("Error: ") {
            _ if !self.client.is_helm() => &self.run.stderr,
            Some((_, errors)) => errors,
            None => "",
        };
        let parts = errors.lines().flat_map(|line| line.split(" && "));
        let own: Vec<_> = parts
            .filter(|part| part.contains(name) && !part.starts_with('{'))
            .collect();
        let is_refused = if self.client.is_helm() {
            !own.is_empty()
        } else {
            !self.run.stdout.contains(name)
        };
        is_refused.then(|| format!("refused. {}", own.join("\n")))
    }
}
