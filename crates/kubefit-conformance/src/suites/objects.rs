//! Objects that are judged alone, by a server's dry run.

use std::sync::LazyLock;

use anyhow::Result;
use kubefit::{Checker, File, Options, all_rules};
use regex_lite::Regex;

use super::{Selection, Tally};
use crate::fixtures::objects::{Objects, describe, errors};
use crate::harness::process::wait_until;
use crate::harness::{Cluster, Session};

/// A server and a checker that both know the fixtures' CRDs.
pub(super) fn judges<'a>(
    session: &'a Session,
    objects: &Objects,
) -> Result<(&'a Cluster, Checker)> {
    let cluster = session.lenient()?;
    if !objects.installed.is_empty() {
        cluster.install_definitions(
            &objects
                .installed
                .iter()
                .map(|crd| &*crd.text)
                .collect::<String>(),
        )?;
    }
    // Up to 1.24 it is kubectl that refuses unknown fields, once the server has published the schemas.
    if session.release.minor < 25 {
        for crd in &objects.installed {
            let kind =
                &serde_json::from_str::<serde_json::Value>(&crd.text)?["spec"]["names"]["kind"];
            let is_published = || {
                Ok(cluster
                    .get("/openapi/v2")?
                    .to_string()
                    .contains(&format!("\"kind\":{kind}")))
            };
            wait_until("the schemas are published", is_published)?;
        }
    }
    Ok((
        cluster,
        Checker::new(Options {
            installed: objects.installed.clone(),
            ..session.options()
        })?,
    ))
}

pub(super) fn fixtures(session: &Session, selection: &Selection) -> Result<Tally> {
    let objects = Objects::load(session.release.minor)?;
    let (cluster, checker) = judges(session, &objects)?;
    let fixtures: Vec<_> = objects
        .fixtures
        .iter()
        .filter(|fixture| selection.includes(&fixture.name))
        .collect();
    let verdicts = cluster.dry_run(
        &fixtures
            .iter()
            .map(|fixture| fixture.text.as_str())
            .collect::<Vec<_>>(),
    )?;
    let mut tally = Tally::default();
    for (fixture, verdict) in fixtures.into_iter().zip(verdicts) {
        let errors = errors(&checker, &fixture.text);
        let agrees = verdict.is_some() == fixture.fault.is_some() && fixture.is_met_by(&errors);
        let (expected, server) = (
            fixture.expectation(),
            verdict.as_deref().unwrap_or("accepted"),
        );
        tally.record(
            &fixture.name,
            agrees,
            &[
                ("expected", &expected),
                ("server", server),
                ("kubefit", &describe(&errors)),
            ],
        );
        if let Some(refusal) = &verdict {
            tally.record_message(session, &fixture.name, refusal, &errors);
        }
    }
    Ok(tally)
}

/// Every example of one object is put to every release, whichever it was written for.
pub(super) fn examples(session: &Session, selection: &Selection) -> Result<Tally> {
    let checker = Checker::new(session.options())?;
    // The server cannot accept what lacks its CRD, while kubefit allows that the cluster may have it.
    let stands_alone = |text: &String| {
        let report = checker.check(&[File::new("example.yaml", text.as_str())]);
        report.summary.objects == 1
            && !text
                .lines()
                .any(|line| line.starts_with("---") || line.contains("# kubefit-ignore"))
            && report
                .diagnostics
                .iter()
                .all(|found| found.rule != "crd-missing")
    };
    let mut examples = Vec::new();
    for rule in all_rules()
        .into_iter()
        .filter(|rule| selection.includes(rule.name))
    {
        let documentation = rule.documentation();
        let blocks = documentation
            .split("```")
            .filter_map(|block| block.strip_prefix("yaml ")?.split_once('\n'));
        examples.extend(
            blocks
                .map(|(_, text)| text.to_owned())
                .filter(stands_alone)
                .map(|text| (rule.name, text)),
        );
    }
    compare(session.lenient()?, &checker, &examples)
}

/// Whether kubefit has an error for just those of the named manifests that the server refuses.
pub(super) fn compare(
    cluster: &Cluster,
    checker: &Checker,
    manifests: &[(impl AsRef<str>, String)],
) -> Result<Tally> {
    let verdicts = cluster.dry_run(
        &manifests
            .iter()
            .map(|(_, text)| text.as_str())
            .collect::<Vec<_>>(),
    )?;
    let mut tally = Tally::default();
    for ((name, text), verdict) in manifests.iter().zip(verdicts) {
        if is_misleading(text, verdict.as_deref()) {
            continue;
        }
        let errors = errors(checker, text);
        let accuracy = tally.accuracy.get_or_insert_default();
        accuracy.record(verdict.is_some(), !errors.is_empty());
        let gap = if verdict.is_some() {
            "missed"
        } else {
            "false error"
        };
        let evidence = [
            ("server", verdict.as_deref().unwrap_or("accepted")),
            ("kubefit", &describe(&errors)),
            ("manifest", text),
        ];
        tally.record(
            &format!("{gap}: {}", name.as_ref()),
            verdict.is_some() != errors.is_empty(),
            &evidence,
        );
    }
    Ok(tally)
}

/// Where the verdict of a lenient dry run says nothing about a real apply.
fn is_misleading(manifest: &str, refusal: Option<&str>) -> bool {
    // These come from this cluster's address ranges, or from what it lacks.
    static NODE_PORT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[nN]odePort"?: *(-?\d+)"#).unwrap());
    // A dry run allocates no node port, so it lets any number through.
    let is_out_of_range = |port: &str| !matches!(port.parse(), Ok(0 | 30000..=32767));
    match refusal {
        Some(refusal) => is_cluster_specific(refusal),
        None => NODE_PORT
            .captures_iter(manifest)
            .any(|found| is_out_of_range(&found[1])),
    }
}

/// Whether a refusal comes of how the test cluster is set up.
pub(super) fn is_cluster_specific(refusal: &str) -> bool {
    const SIGNS: &[&str] = &[
        "failed to allocate IP",
        "provided IP is not in the valid range",
        "not configured on",
        "not configured for",
        "failed to lookup namespace",
        "conversion webhook for",
        "when serviceAccountName is not set",
    ];
    SIGNS.iter().any(|sign| refusal.contains(sign))
}
