//! What was applied before, as Helm, kubectl and git remember it.

use std::process::Command;

use anyhow::{Result, ensure};
use kubefit::{ReleaseOutcome, Report, Severity};

use super::{Desk, deployment, findings};
use crate::harness::programs;

const CHART: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0";

fn helm(desk: &Desk<'_>) -> Result<Command> {
    Ok(desk.cluster.client(programs::helm_3()?))
}

/// The two StatefulSets look alike in the cluster. Only the release shows which has a `rollingUpdate` that Helm removes.
pub(super) fn helm_upgrade(desk: &Desk<'_>) -> Result<()> {
    let rolling = "updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}";
    let write = |name: &str, strategy| {
        let file = format!("chart/templates/{name}.yaml");
        let more = format!("serviceName: web, {strategy}");
        let set = deployment(name, "web", &more).replace("Deployment", "StatefulSet");
        desk.write(&file, &format!("# {name}\n{set}"))
    };
    desk.write("chart/Chart.yaml", CHART)?;
    write("written", rolling)?;
    write("defaulted", "")?;
    let upgrade = "upgrade --install --namespace=shop site ./chart";
    desk.succeed(helm(desk)?, upgrade)?;

    write("written", "updateStrategy: {type: OnDelete}")?;
    write("defaulted", "updateStrategy: {type: OnDelete}")?;
    let report: Report = desk.json("check chart --cluster -n shop")?;
    desk.write("other.yaml", &deployment("other", "web", ""))?;
    let blind: Report = desk.json("check chart --cluster -n shop --previous other.yaml")?;
    ensure!(
        blind.summary != report.summary,
        "the release made no difference"
    );
    let refusal = desk.refusal(helm(desk)?, upgrade)?.unwrap_or_default();
    ensure!(
        matches!(&findings(&report, Severity::Error)[..], [only] if only.ends_with(" defaulted"))
            && report.summary.warnings == 0
            && refusal.contains("\"defaulted\"")
            && !refusal.contains("\"written\""),
        "kubefit: {report:#?}\nHelm: {refusal}"
    );
    Ok(())
}

/// One outdated object comes from a Helm release, and one from `kubectl apply`.
pub(super) fn deployed(desk: &Desk<'_>) -> Result<()> {
    let (kind, rule, release) = match desk.cluster.release.minor {
        ..25 => (
            "policy/v1beta1\nkind: PodDisruptionBudget",
            "api-removed",
            "1.25",
        ),
        _ => ("v1\nkind: Endpoints", "api-deprecated", "1.35"),
    };
    let object = |name| format!("apiVersion: {kind}\nmetadata: {{name: {name}}}");
    desk.write("chart/Chart.yaml", CHART)?;
    desk.write("chart/templates/old.yaml", &object("by-helm"))?;
    desk.write("old.yaml", &object("by-kubectl"))?;
    desk.succeed(helm(desk)?, "install --namespace=kube-public old ./chart")?;
    desk.succeed(desk.cluster.kubectl(), "apply --filename=old.yaml")?;

    let outcomes: Vec<ReleaseOutcome> = desk.json("versions --cluster --to 1.35")?;
    let breaks = outcomes.iter().flat_map(|outcome| {
        let all = outcome.breaks.iter().map(|it| &it.diagnostic);
        all.map(|it| format!("{} {} {}", outcome.kubernetes, it.rule, it.file))
    });
    let breaks: Vec<_> = breaks.collect();
    let expected = ["<Helm release kube-public/old>", "default/by-kubectl>"];
    let is_expected = |(found, place): (&String, &str)| {
        found.starts_with(&format!("{release} {rule} ")) && found.ends_with(place)
    };
    ensure!(
        outcomes[0].kubernetes == desk.cluster.release.to_string()
            && breaks.len() == 2
            && breaks.iter().zip(expected).all(is_expected),
        "{breaks:#?}"
    );
    Ok(())
}

pub(super) fn since(desk: &Desk<'_>) -> Result<()> {
    let overlay = |more: &str| {
        let text = format!("resources: [../base]\nnamespace: shop\n{more}");
        desk.write("live/kustomization.yaml", &text)
    };
    desk.write("base/kustomization.yaml", "resources: [web.yaml]")?;
    desk.write("base/web.yaml", &deployment("committed", "web", ""))?;
    overlay("")?;
    let commit = "-c user.name=test -c user.email=test@example.com commit --message=first";
    for line in ["init", "add .", commit] {
        desk.succeed(desk.cluster.client("git"), line)?;
    }
    let apply = "apply --kustomize=live";
    desk.succeed(desk.cluster.kubectl(), apply)?;

    let release = desk.cluster.release;
    for (change, errors) in [
        (
            "commonLabels: {team: a}",
            &["field-immutable committed"][..],
        ),
        ("replicas: [{name: committed, count: 3}]", &[]),
    ] {
        overlay(change)?;
        let report: Report = desk.json(&format!("check . --since HEAD -k {release}"))?;
        let refusal = desk.refusal(desk.cluster.kubectl(), apply)?;
        ensure!(
            findings(&report, Severity::Error) == errors
                && report.summary.objects == 1
                && refusal.is_some() != errors.is_empty(),
            "{change}\nkubefit: {report:#?}\nserver: {refusal:?}"
        );
    }
    Ok(())
}
