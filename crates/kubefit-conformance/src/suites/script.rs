//! The `apply.sh` of a plan, run for real while this suite plays the controllers.

use std::fs;

use anyhow::{Context, Result, ensure};
use kubefit::{Checker, File, Options};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Selection, Tally};
use crate::harness::process::{Background, Run, wait_until};
use crate::harness::{Backend, Cluster, Session};

const NAMESPACE: &str = "/api/v1/namespaces/shop";
const SERVICE: &str = "/api/v1/namespaces/shop/services/guard";
const DEPLOYMENT: &str = "/apis/apps/v1/namespaces/shop/deployments/guard";
const WEBHOOK: &str = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/guard";
const WIDGET: &str = "/apis/example.com/v1/namespaces/shop/widgets/first";
const POD: &str = "/api/v1/namespaces/shop/pods/bare";
const ELSEWHERE: &str = "/api/v1/namespaces/kube-public/configmaps/elsewhere";
const LARGE: &str = "/api/v1/namespaces/shop/configmaps/large";

type Scenario = fn(&Script<'_>) -> Result<()>;

const SCENARIOS: [(&str, Scenario); 2] = [
    (
        "a late backend, a later caBundle, a second run",
        installs_and_runs_again,
    ),
    ("a wait that times out", times_out),
];

pub(super) fn run(session: &Session, selection: &Selection) -> Result<Tally> {
    let mut tally = Tally::default();
    for (name, scenario) in SCENARIOS
        .into_iter()
        .filter(|(name, _)| selection.includes(name))
    {
        let script = Script::write(session)?;
        let problem = scenario(&script).err().map(|error| format!("{error:#}"));
        let evidence = [
            ("problem", problem.as_deref().unwrap_or_default()),
            ("apply.sh", &script.log()),
        ];
        tally.record(name, problem.is_none(), &evidence);
    }
    Ok(tally)
}

fn installs_and_runs_again(script: &Script<'_>) -> Result<()> {
    let cluster = script.cluster;
    let mut run = script.start(150)?;
    script.reach(&mut run, "the namespace exists", || {
        cluster.get(NAMESPACE).is_ok()
    })?;
    cluster.create_default_account("shop")?;

    script.reach(&mut run, "it waits for the backend", || {
        script.log().contains("deployment/guard")
    })?;
    let address = cluster.get(SERVICE)?["spec"]["clusterIP"].take();
    let backend = Backend::start(
        "guard.shop.svc",
        address.as_str().context("the Service has no address")?,
    )?;
    ensure!(
        !script.log().contains("failed calling webhook"),
        "it called the webhook before the rollout"
    );
    roll_out(cluster)?;

    script.reach(&mut run, "the server distrusts the backend", || {
        script.log().contains("failed calling webhook")
    })?;
    let mut configuration = cluster.get(WEBHOOK)?;
    configuration["webhooks"][0]["clientConfig"]["caBundle"] = backend.ca_bundle.as_str().into();
    cluster.send("PUT", WEBHOOK, &configuration)?;

    ensure!(run.0.wait()?.success(), "the first run failed");
    ensure!(
        cluster.get(WIDGET)?["metadata"]["labels"][Backend::MARK].is_string(),
        "the webhook never saw the Widget"
    );
    let installed = contents(cluster)?;
    ensure!(
        script.start(60)?.0.wait()?.success(),
        "the second run failed"
    );
    ensure!(
        contents(cluster)? == installed,
        "the second run changed an object"
    );
    Ok(())
}

fn times_out(script: &Script<'_>) -> Result<()> {
    // Nothing but the backend may keep the script waiting.
    script.cluster.send(
        "POST",
        "/api/v1/namespaces",
        &json!({ "metadata": { "name": "shop" } }),
    )?;
    script.cluster.create_default_account("shop")?;
    ensure!(
        !script.start(3)?.0.wait()?.success(),
        "it succeeded without a backend"
    );
    ensure!(
        script
            .log()
            .contains("deployment/guard is not ready after 3 seconds"),
        "it does not say what it waited for"
    );
    ensure!(
        script.cluster.get(WIDGET).is_err(),
        "it went on to the next stage"
    );
    Ok(())
}

fn roll_out(cluster: &Cluster) -> Result<()> {
    let generation = cluster.get(DEPLOYMENT)?["metadata"]["generation"].take();
    let status = json!({
        "observedGeneration": generation, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1
    });
    cluster.send(
        "PATCH",
        &format!("{DEPLOYMENT}/status"),
        &json!({ "status": status }),
    )
}

/// The installed objects, less the server's records of who wrote them and when.
fn contents(cluster: &Cluster) -> Result<Vec<Value>> {
    let content = |path| {
        let mut object = cluster.get(path)?;
        object["metadata"] = json!([object["metadata"]["uid"], object["metadata"]["labels"]]);
        Ok(object)
    };
    [SERVICE, DEPLOYMENT, WEBHOOK, WIDGET, POD, ELSEWHERE, LARGE]
        .into_iter()
        .map(content)
        .collect()
}

struct Script<'a> {
    cluster: &'a Cluster,
    folder: TempDir,
}

impl<'a> Script<'a> {
    /// Plans the operator's install, for a cluster that has just been emptied.
    fn write(session: &'a Session) -> Result<Self> {
        // Only server-side apply takes an object of this size.
        let data = json!({ "text": "x".repeat(300_000) });
        let large = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "large" }, "data": data });
        let files = [
            File::new("operator.yaml", include_str!("operator.yaml")),
            File::new("large.json", large.to_string()),
        ];
        let options = Options {
            namespace: Some("shop".to_owned()),
            fresh: true,
            ..session.options()
        };
        let plan = Checker::new(options)?.plan(&files);
        ensure!(
            plan.summary.errors == 0,
            "the plan has errors: {:#?}",
            plan.diagnostics
        );

        let folder = TempDir::with_prefix("a plan's folder ")?;
        for file in plan.files {
            fs::write(folder.path().join(&file.name), &*file.text)?;
        }
        let cluster = session.stock()?;
        cluster.reset()?;
        Ok(Self { cluster, folder })
    }

    fn start(&self, timeout_seconds: u32) -> Result<Background> {
        let log = fs::File::create(self.folder.path().join("log"))?;
        let mut shell = self.cluster.client("sh");
        shell
            .arg(self.folder.path().join("apply.sh"))
            .env("TIMEOUT", timeout_seconds.to_string());
        shell.stdout(log.try_clone()?).stderr(log).background()
    }

    /// Waits for a moment that has to come while the script is still running.
    fn reach(&self, run: &mut Background, moment: &str, has_come: impl Fn() -> bool) -> Result<()> {
        wait_until(moment, || {
            ensure!(!run.has_ended()?, "it ended before {moment}");
            Ok(has_come())
        })
    }

    /// What the latest run has printed.
    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }
}
