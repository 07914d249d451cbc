//! What `--cluster` and `snapshot` learn from a cluster.

use anyhow::{Result, ensure};
use kubefit::{Report, Severity};

use super::{Desk, GATE, deployment, findings, gate_setting};

const POD: &str = "serviceAccountName: runner, automountServiceAccountToken: false, containers: [{name: app, image: app}]";
const CHANGED_LOGIN: &str = "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, immutable: true, stringData: {password: other}}";

fn object(api_version: &str, kind: &str, name: &str, rest: &str) -> String {
    format!(
        "{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}, namespace: shop}}, {rest}}}"
    )
}

pub(super) fn snapshot(desk: &Desk<'_>) -> Result<()> {
    let (text, release) = (desk.kubefit("snapshot")?.output, desk.cluster.release);
    let gate = gate_setting(release.minor).map(|is_on| format!("{{{}: {is_on}}}", GATE.name));
    let expected = [
        &format!("kubernetes: \"{release}\""),
        "apis: {autoscaling/v1: false}",
        &format!("featureGates: {}", gate.as_deref().unwrap_or("{}")),
        "widgets.example.com",
        "guard.example.com",
    ];
    for part in expected {
        ensure!(text.contains(part), "it lacks {part}:\n{text}");
    }
    for part in [
        "withheld",
        "127.0.0.1",
        "local-test",
        "kind: Secret",
        "kind: ConfigMap",
    ] {
        ensure!(!text.contains(part), "it has {part}:\n{text}");
    }
    desk.succeed(
        desk.cluster.kubectl(),
        "annotate namespace shop touched=yes",
    )?;
    ensure!(
        desk.kubefit("snapshot")?.output == text,
        "a second one differs"
    );
    Ok(())
}

/// Has kubefit and then the server judge each manifest alone, which comes with the rule that refuses it.
fn compare(desk: &Desk<'_>, manifests: &[(Option<&str>, String)]) -> Result<()> {
    write_app(desk, manifests)?;
    let report: Report = desk.json("check app --separately --cluster -n shop")?;
    for (index, (rule, text)) in manifests.iter().enumerate() {
        let file = format!("app/{index:02}.yaml");
        let errors = report
            .diagnostics
            .iter()
            .filter(|it| it.file == file && it.severity == Severity::Error);
        let errors: Vec<_> = errors.map(|it| it.rule.as_str()).collect();
        let refusal = desk.refusal(desk.cluster.kubectl(), &format!("apply --filename={file}"))?;
        ensure!(
            errors == rule.as_slice() && refusal.is_some() == rule.is_some(),
            "{text}\nexpected {rule:?}\nkubefit: {errors:?}\nserver: {refusal:?}"
        );
    }
    Ok(())
}

fn write_app(desk: &Desk<'_>, manifests: &[(Option<&str>, String)]) -> Result<()> {
    for (index, (_, text)) in manifests.iter().enumerate() {
        desk.write(&format!("app/{index:02}.yaml"), text)?;
    }
    Ok(())
}

pub(super) fn creations(desk: &Desk<'_>) -> Result<()> {
    let widget = |name, size| {
        let spec = format!("spec: {{size: {size}, description: a}}");
        object("example.com/v1", "Widget", name, &spec)
    };
    let pod = |name, more| object("v1", "Pod", name, &format!("spec: {{{POD}, {more}}}"));
    let claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}";
    let scaling =
        "spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}";
    let mut manifests = vec![
        (None, widget("small", 1)),
        (Some("value-out-of-range"), widget("large", 11)),
        (
            Some("crd-missing"),
            object("example.com/v1", "Gadget", "unknown", ""),
        ),
        (
            Some("namespace-missing"),
            object("v1", "ConfigMap", "lost", "").replace("shop", "shpo"),
        ),
        (None, pod("urgent", "priorityClassName: urgent")),
        (
            Some("pod-dependency-missing"),
            pod("lazy", "priorityClassName: lazy"),
        ),
        (
            Some("quota-exceeded"),
            object("rbac.authorization.k8s.io/v1", "Role", "extra", ""),
        ),
        (
            Some("limit-range-violated"),
            object("v1", "PersistentVolumeClaim", "wide", claim),
        ),
        (
            Some("api-not-enabled"),
            object("autoscaling/v1", "HorizontalPodAutoscaler", "idle", scaling),
        ),
    ];
    if desk.cluster.release.minor >= 23 {
        manifests.push((Some("pod-security"), pod("nosy", "hostPID: true")));
    }
    std::fs::write(
        desk.folder.path().join("cluster.yaml"),
        desk.kubefit("snapshot")?.output,
    )?;
    write_app(desk, &manifests)?;
    // Only `--fresh` tells a check against a snapshot that the objects are new.
    let by_cluster: Report = desk.json("check app --separately -n shop --fresh --cluster")?;
    // The account is a live object, which no snapshot has.
    desk.write(
        "account.yaml",
        &object("v1", "ServiceAccount", "runner", ""),
    )?;
    let by_snapshot: Report = desk.json(
        "check app --separately -n shop --fresh --installed cluster.yaml --installed account.yaml",
    )?;
    let by_cluster =
        serde_json::to_string_pretty(&by_cluster)?.replace("<cluster>", "cluster.yaml");
    let by_snapshot = serde_json::to_string_pretty(&by_snapshot)?;
    ensure!(
        by_cluster == by_snapshot,
        "by the cluster: {by_cluster}\nby its snapshot: {by_snapshot}"
    );
    compare(desk, &manifests)
}

pub(super) fn updates(desk: &Desk<'_>) -> Result<()> {
    let in_shop = |text: String| text.replacen("}, spec", ", namespace: shop}, spec", 1);
    for name in ["relabelled", "scaled"] {
        desk.cluster
            .install(&format!("---\n{}", in_shop(deployment(name, "web", ""))))?;
    }
    let class = |parameters| {
        let rest = format!("provisioner: disks.example.com, parameters: {parameters}");
        format!(
            "{{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {{name: fast}}, {rest}}}"
        )
    };
    let manifests = [
        (
            Some("field-immutable"),
            in_shop(deployment("relabelled", "shop", "")),
        ),
        (None, in_shop(deployment("scaled", "web", "replicas: 3"))),
        (Some("field-immutable"), CHANGED_LOGIN.to_owned()),
        // The snapshot has this class too, but without its parameters.
        (None, class("{password: withheld}")),
        (Some("field-immutable"), class("{password: other}")),
    ];
    compare(desk, &manifests)?;
    for command in [
        "check",
        "check -o sarif",
        "versions",
        "fix --diff",
        "plan -o json",
    ] {
        let answer = desk.kubefit(&format!("{command} app/02.yaml --cluster"))?;
        let shown = answer.output + &answer.errors;
        ensure!(
            shown.contains("field-immutable"),
            "{command} misses it: {shown}"
        );
        // The second is the same in base64.
        let leaks = shown.contains("withheld-password") || shown.contains("d2l0aGhlbGQtcGFzc3dvcm");
        ensure!(!leaks, "{command} shows a live Secret: {shown}");
    }
    Ok(())
}

/// Their context names the namespace. They may get Deployments but not list them, and may not read Secrets.
pub(super) fn viewer(desk: &Desk<'_>) -> Result<()> {
    let many = |app| (0..10).map(move |index| deployment(&format!("viewed-{index}"), app, ""));
    desk.write("old.yaml", &many("web").collect::<Vec<_>>().join("\n---\n"))?;
    desk.succeed(
        desk.cluster.kubectl(),
        "apply --namespace=shop --filename=old.yaml",
    )?;
    let new = many("shop").chain([CHANGED_LOGIN.to_owned()]);
    desk.write("new.yaml", &new.collect::<Vec<_>>().join("\n---\n"))?;

    let report: Report = desk.json("check new.yaml --context viewer")?;
    let refused: Vec<_> = (0..10)
        .map(|index| format!("field-immutable viewed-{index}"))
        .collect();
    let notes = [
        "cluster-unchecked login",
        "cluster-unchecked -",
        "cluster-unchecked -",
    ];
    ensure!(
        findings(&report, Severity::Error) == refused
            && findings(&report, Severity::Note) == notes
            && report.summary.unchecked == 1,
        "{report:#?}"
    );
    let report: Report = desk.json("check new.yaml --cluster -n shop")?;
    ensure!(report.summary.errors == 11, "from a list: {report:#?}");

    let snapshot = desk.kubefit("snapshot --context viewer")?;
    let (listed, unread) = snapshot.output.split_once("unread:").unwrap_or_default();
    ensure!(
        snapshot.code == Some(0)
            && listed.contains("name: shop")
            && [unread, &snapshot.errors]
                .iter()
                .all(|it| it.contains("CustomResourceDefinition")),
        "{}{}",
        snapshot.output,
        snapshot.errors
    );
    Ok(())
}

pub(super) fn failures(desk: &Desk<'_>) -> Result<()> {
    desk.write("app.yaml", CHANGED_LOGIN)?;
    for (line, cause) in [
        ("check app.yaml --context expired", "log in again"),
        ("snapshot --context stopped", "cannot be reached"),
        ("versions --context nowhere", "choose a context"),
    ] {
        let answer = desk.kubefit(line)?;
        ensure!(
            answer.code == Some(2) && answer.output.is_empty() && answer.errors.contains(cause),
            "{line} ends with {:?}: {}{}",
            answer.code,
            answer.output,
            answer.errors
        );
    }
    Ok(())
}
