//! Manifests that are applied for real over objects which exist, by each program that can be run here.

mod cases;
mod charts;
mod client;
mod views;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::cases::Case;
use self::client::Client;
use self::views::Views;
use super::objects::is_cluster_specific;
use super::{Selection, Tally};
use crate::fixtures::bundles::{OLDEST_FOR_HELM, name_of, stream};
use crate::fixtures::updates::{self, Chart};
use crate::harness::{Cluster, Session};

/// Who applies the old manifests, and who the new ones.
const HANDOVERS: [(Client, Client); 7] = [
    (Client::Apply, Client::Apply),
    (Client::ApplyServerSide, Client::ApplyServerSide),
    (Client::Apply, Client::ApplyServerSide),
    (Client::Apply, Client::Replace),
    (Client::Helm3, Client::Helm3),
    (Client::Helm4, Client::Helm4),
    (Client::Helm3, Client::Helm4),
];

pub(super) fn run(session: &Session, selection: &Selection) -> Result<Tally> {
    let families = updates::families(session.release.minor)?;
    let runs_helm = session.release.minor >= OLDEST_FOR_HELM;
    let mut tally = Tally::default();
    for (turn, (first, second)) in (0..).zip(HANDOVERS) {
        let seed = selection.seed.wrapping_add(turn);
        let mut cases = cases::listed(&families);
        if first == second && !first.is_helm() {
            cases.extend(cases::seeded(&families, seed, selection.count / 6));
        } else if selection.only.is_none() {
            cases = cases::sample(cases, seed);
        }
        for case in &mut cases {
            case.name += &format!(" by {first:?}, then {second:?}");
        }
        cases.retain(|case| selection.includes(&case.name) && second.can_send(&case.manifest));
        if !cases.is_empty() && (runs_helm || !first.is_helm()) {
            compare(session, &cases, first, second, &mut tally)?;
        }
    }
    if runs_helm {
        charts::compare(session, selection, &mut tally)?;
    }
    Ok(tally)
}

/// Each case has an object of its own, so one call of a program applies them all.
fn compare(
    session: &Session,
    cases: &[Case<'_>],
    first: Client,
    second: Client,
    tally: &mut Tally,
) -> Result<()> {
    let cluster = session.stock()?;
    let mut installed = Vec::new();
    for object in cases.iter().flat_map(|case| &case.family.installed) {
        if !installed.contains(object) {
            installed.push(object.clone());
        }
    }
    prepare(cluster, &installed)?;

    let before = chart_of(cases.iter().map(|case| &case.previous));
    let creation = first.send(cluster, &before)?;
    let mut created = Vec::new();
    for case in cases {
        match creation.refusal_of(&case.previous) {
            Some(refusal) => ensure!(case.is_seeded, "{} cannot start: {refusal}", case.name),
            None => created.push(case),
        }
    }
    for case in &created {
        for (subresource, patch) in case.family.meanwhile.requests() {
            cluster.send("PATCH", &(path_of(&case.previous) + subresource), &patch)?;
        }
    }
    let exports = cluster.export(&stream(&before.templates))?;
    let after = chart_of(created.iter().map(|case| &case.manifest));
    let update = second.send(cluster, &after)?;

    for case in created {
        let refusal = update.refusal_of(&case.manifest);
        if refusal.as_deref().is_some_and(is_cluster_specific) {
            continue;
        }
        let export = exports
            .iter()
            .find(|export| name_of(export) == name_of(&case.previous))
            .with_context(|| format!("{} is not in the cluster", case.name))?;
        let views = Views {
            client: second,
            chart: &chart_of([&case.manifest]),
            previous: &chart_of([&case.previous]),
            exports: std::slice::from_ref(export),
            installed: &case.family.installed,
            first,
            previous_shows_all: !case.family.meanwhile.has_second_manager(),
        };
        views.judge(session, &case.name, refusal.as_deref(), tally)?;
    }
    Ok(())
}

fn prepare(cluster: &Cluster, installed: &[Value]) -> Result<()> {
    cluster.reset()?;
    if installed.is_empty() {
        return Ok(());
    }
    cluster.install(&stream(installed))
}

fn chart_of<'a>(objects: impl IntoIterator<Item = &'a Value>) -> Chart {
    Chart {
        templates: objects.into_iter().cloned().collect(),
        crds: Vec::new(),
    }
}

/// For an object in the default namespace whose kind has a regular plural.
fn path_of(object: &Value) -> String {
    let [version, kind] =
        ["apiVersion", "kind"].map(|key| object[key].as_str().unwrap_or_default());
    let root = if version == "v1" { "api" } else { "apis" };
    let (kind, name) = (kind.to_lowercase(), name_of(object));
    format!("/{root}/{version}/namespaces/default/{kind}s/{name}")
}
