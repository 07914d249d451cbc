//! Bundles that are applied for real, by kubectl and by Helm.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, bail};
use kubefit::{Applier, File};
use serde_json::json;
use tempfile::TempDir;

use super::{Selection, Tally};
use crate::fixtures::bundles::{self, Bundle, Outcome, difference, is_helm, name_of, stream};
use crate::harness::process::{Finished, Run};
use crate::harness::{Cluster, Session, programs};

/// Admission learns of a webhook or policy a moment after it is stored, and on a busy machine the next object can
/// get there first. A result that differs from the stated one counts only if it does so every time.
const ATTEMPTS: u32 = 3;

struct Applied {
    run: Finished,
    /// The names of the objects that did not reach the cluster.
    lost: Vec<String>,
}

pub(super) fn run(session: &Session, selection: &Selection) -> Result<Tally> {
    let mut tally = Tally::default();
    for bundle in bundles::load()? {
        for (applier, outcome) in bundle.outcomes_on(session.release.minor) {
            let name = format!("{} by {applier:?}", bundle.name);
            if !selection.includes(&name) {
                continue;
            }
            let (cluster, chart) = (session.stock()?, write_chart(&bundle.files())?);
            let client = Client {
                cluster,
                bundle: &bundle,
                chart: chart.path(),
                applier,
            };
            let (reality, refusal) = client.dispute(outcome)?;
            let errors = bundle.errors(&client.input()?, session.release.minor, applier)?;
            let kubefit = outcome.dispute(&errors);
            if reality.is_none() {
                tally.record_message(session, &name, &refusal, &errors);
            }
            let evidence = [("server", &reality), ("kubefit", &kubefit)];
            let evidence = evidence
                .map(|(who, dispute)| (who, dispute.as_deref().unwrap_or("as the fixture states")));
            tally.record(&name, reality.is_none() && kubefit.is_none(), &evidence);
        }
    }
    Ok(tally)
}

pub(super) fn write_chart(files: &[File]) -> Result<TempDir> {
    let folder = TempDir::new()?;
    fs::write(
        folder.path().join("Chart.yaml"),
        "{apiVersion: v2, name: fixture, version: 1.0.0}",
    )?;
    for part in ["crds", "templates"] {
        fs::create_dir(folder.path().join(part))?;
    }
    for file in files {
        fs::write(folder.path().join(&file.name), &*file.text)?;
    }
    Ok(folder)
}

struct Client<'a> {
    cluster: &'a Cluster,
    bundle: &'a Bundle,
    chart: &'a Path,
    applier: Applier,
}

impl Client<'_> {
    /// What a user would give kubefit.
    fn input(&self) -> Result<Vec<File>> {
        if !is_helm(self.applier) {
            return Ok(self.bundle.files());
        }
        Ok(vec![File::new(
            "rendered.yaml",
            self.helm("template")?.arg("--include-crds").succeed()?,
        )])
    }

    /// How a real apply differs from the stated outcome. None if it does not, and then what the program said.
    fn dispute(&self, outcome: &Outcome) -> Result<(Option<String>, String)> {
        let mut dispute = None;
        for attempt in 0..ATTEMPTS {
            self.prepare(Duration::from_secs(attempt.into()))?;
            let Applied { run, lost } = self.apply()?;
            let status = if run.is_success { "succeeds" } else { "fails" };
            let wrong_status =
                || (run.is_success == outcome.is_failure()).then(|| status.to_owned());
            let Some(difference) = difference(&outcome.lost(), lost).or_else(wrong_status) else {
                return Ok((None, run.stderr));
            };
            let errors: String = run
                .stderr
                .lines()
                .filter(|line| !line.starts_with('{'))
                .map(|line| format!("\n{line:.400}"))
                .collect();
            dispute = Some(difference + &errors);
        }
        Ok((dispute, String::new()))
    }

    /// Leaves only what is installed in the cluster, with what controllers would add to it.
    fn prepare(&self, extra_pause: Duration) -> Result<()> {
        self.cluster.reset()?;
        if self.bundle.installed.is_empty() {
            return Ok(());
        }
        self.cluster.install(&stream(&self.bundle.installed))?;
        let mut pause = Duration::ZERO;
        for object in &self.bundle.installed {
            let (name, namespace) = (
                name_of(object),
                object["metadata"]["namespace"]
                    .as_str()
                    .unwrap_or("default"),
            );
            match object["kind"].as_str().unwrap_or_default() {
                "Namespace" => self.cluster.create_default_account(name)?,
                "ResourceQuota" => {
                    let path =
                        format!("/api/v1/namespaces/{namespace}/resourcequotas/{name}/status");
                    self.cluster
                        .send("PATCH", &path, &json!({ "status": object["status"] }))?;
                }
                // The server compiles new policies once a second.
                "ValidatingAdmissionPolicy" => pause = Duration::from_millis(1200),
                _ => {}
            }
        }
        sleep(pause + extra_pause);
        Ok(())
    }

    fn apply(&self) -> Result<Applied> {
        match self.applier {
            Applier::Kubectl => self.apply_with_kubectl(&[]),
            Applier::KubectlServerSide => self.apply_with_kubectl(&["--server-side"]),
            _ => self.install_with_helm(),
        }
    }

    fn apply_with_kubectl(&self, flags: &[&str]) -> Result<Applied> {
        let files = self
            .bundle
            .files()
            .into_iter()
            .map(|file| format!("--filename={}", file.name));
        let mut kubectl = self.cluster.kubectl();
        kubectl
            .current_dir(self.chart)
            .args(["apply", "--output=name"])
            .args(flags)
            .args(files);
        let run = kubectl.args(self.namespace_flag()).finish()?;
        let mut lost: Vec<_> = self
            .bundle
            .all_objects()
            .map(|object| name_of(object).to_owned())
            .collect();
        for (_, applied) in run.stdout.lines().filter_map(|line| line.split_once('/')) {
            lost.iter()
                .position(|name| name == applied)
                .map(|index| lost.remove(index));
        }
        Ok(Applied { run, lost })
    }

    /// Helm does not list what it created, so the store is asked.
    fn install_with_helm(&self) -> Result<Applied> {
        let run = self.helm("install")?.arg("--timeout=20s").finish()?;
        let keys = self.cluster.new_keys()?;
        let mut earlier: Vec<_> = self.bundle.installed.iter().map(name_of).collect();
        let mut lost = Vec::new();
        for name in self.bundle.all_objects().map(name_of) {
            let is_stored = keys.iter().any(|key| key.ends_with(&format!("/{name}")));
            let is_refused_copy = earlier.contains(&name)
                && !run.is_success
                && run.stderr.contains(&format!("\"{name}\""));
            if !is_stored || is_refused_copy {
                lost.push(name.to_owned());
            }
            earlier.push(name);
        }
        Ok(Applied { run, lost })
    }

    fn helm(&self, verb: &str) -> Result<Command> {
        let mut helm = self.cluster.client(match self.applier {
            Applier::Helm3 => programs::helm_3()?,
            Applier::Helm4 => programs::helm_4()?,
            other => bail!("{other:?} cannot be run here"),
        });
        helm.args([verb, "release"])
            .arg(self.chart)
            .args(self.namespace_flag());
        Ok(helm)
    }

    fn namespace_flag(&self) -> Option<String> {
        self.bundle
            .namespace
            .as_ref()
            .map(|namespace| format!("--namespace={namespace}"))
    }
}
