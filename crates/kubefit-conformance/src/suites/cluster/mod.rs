//! The command itself, as it reads a real cluster, takes its snapshot, and judges a commit.

mod history;
mod reading;

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use kubefit::{Report, Severity};
use serde::de::DeserializeOwned;
use serde_json::json;
use tempfile::TempDir;

use super::{Selection, Tally};
use crate::harness::process::Run;
use crate::harness::{Cluster, Session};

/// The cluster has it the other way round than its release does by default.
const GATE: &kubefit_api::Gate = &kubefit_api::gates::USER_NAMESPACES_SUPPORT;

type Scenario = fn(&Desk<'_>) -> Result<()>;

/// Each has objects of its own, so they share one cluster.
const SCENARIOS: [(&str, Scenario); 7] = [
    ("what a snapshot holds", reading::snapshot),
    ("new objects, by cluster and snapshot", reading::creations),
    ("changes to live objects", reading::updates),
    ("a user who may read only a little", reading::viewer),
    ("an expired login, and no server", reading::failures),
    ("a Helm release as previous", history::helm_upgrade),
    ("what is deployed", history::deployed),
];

pub(super) fn run(session: &Session, selection: &Selection) -> Result<Tally> {
    let mut tally = Tally::default();
    let mut scenarios = SCENARIOS.to_vec();
    // An earlier kubectl has a kustomize that is too old to render with.
    if session.release.minor >= 27 {
        scenarios.push(("a refused and an accepted commit", history::since));
    }
    scenarios.retain(|(name, _)| selection.includes(name));
    if scenarios.is_empty() {
        return Ok(tally);
    }
    let cluster = start(session)?;
    for (name, scenario) in scenarios {
        let desk = Desk {
            cluster: &cluster,
            folder: TempDir::new()?,
        };
        let problem = scenario(&desk).err().map(|error| format!("{error:#}"));
        let evidence = [("problem", problem.as_deref().unwrap_or_default())];
        tally.record(name, problem.is_none(), &evidence);
    }
    Ok(tally)
}

/// How the gate is set, on the releases that have it and show their gates.
fn gate_setting(minor: u8) -> Option<bool> {
    let release = kubefit_api::Release::new(minor);
    (GATE.settable.contains(release)).then(|| !GATE.on.contains(release))
}

fn start(session: &Session) -> Result<Cluster> {
    let gate = gate_setting(session.release.minor)
        .map(|is_on| format!("--feature-gates={}={is_on}", GATE.name));
    let mut flags = vec!["--runtime-config=autoscaling/v1=false"];
    flags.extend(gate.as_deref());
    let cluster = session.start(&flags)?;
    cluster.install(include_str!("installed.yaml"))?;
    let none = json!({ "count/roles.rbac.authorization.k8s.io": "0" });
    let status = json!({ "status": { "hard": none, "used": none } });
    cluster.send(
        "PATCH",
        "/api/v1/namespaces/shop/resourcequotas/few/status",
        &status,
    )?;
    Ok(cluster)
}

/// A working folder, and the cluster that its kubeconfig leads to.
struct Desk<'a> {
    cluster: &'a Cluster,
    folder: TempDir,
}

/// What a run of the command left.
struct Answer {
    code: Option<i32>,
    output: String,
    errors: String,
}

impl Desk<'_> {
    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, format!("---\n{text}\n"))?)
    }

    fn kubefit(&self, line: &str) -> Result<Answer> {
        let mut command = self.cluster.kubefit()?;
        let ended = command
            .current_dir(&self.folder)
            .args(line.split(' '))
            .output()?;
        Ok(Answer {
            code: ended.status.code(),
            output: String::from_utf8(ended.stdout)?,
            errors: String::from_utf8(ended.stderr)?,
        })
    }

    fn json<T: DeserializeOwned>(&self, line: &str) -> Result<T> {
        let answer = self.kubefit(&format!("{line} --output=json"))?;
        serde_json::from_str(&answer.output).with_context(|| format!("{line}: {}", answer.errors))
    }

    /// Runs another program. Returns why it was refused, if it was.
    fn refusal(&self, mut program: Command, line: &str) -> Result<Option<String>> {
        let run = program
            .current_dir(&self.folder)
            .args(line.split(' '))
            .finish()?;
        Ok((!run.is_success).then_some(run.stderr))
    }

    fn succeed(&self, program: Command, line: &str) -> Result<()> {
        let refusal = self.refusal(program, line)?;
        ensure!(refusal.is_none(), "{line}: {}", refusal.unwrap_or_default());
        Ok(())
    }
}

/// Each as "rule name-of-object".
fn findings(report: &Report, severity: Severity) -> Vec<String> {
    let own = report
        .diagnostics
        .iter()
        .filter(|it| it.severity == severity);
    own.map(|it| {
        let name = it.object.as_ref().map_or("-", |object| &object.name);
        format!("{} {name}", it.rule)
    })
    .collect()
}

fn deployment(name: &str, app: &str, more: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: {name}}}, spec: {{selector: {{matchLabels: {{app: {app}}}}}, \
         template: {{metadata: {{labels: {{app: {app}}}}}, spec: {{containers: [{{name: app, image: app}}]}}}}, {more}}}}}"
    )
}
