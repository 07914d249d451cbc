//! Upgrades that turn on what Helm itself does: ownership, hooks and `crds/`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::client::Client;
use super::prepare;
use super::views::Views;
use crate::fixtures::bundles::stream;
use crate::fixtures::updates;
use crate::harness::Session;
use crate::suites::{Selection, Tally};

pub(super) fn compare(session: &Session, selection: &Selection, tally: &mut Tally) -> Result<()> {
    for mut upgrade in updates::upgrades()? {
        // An object that stays in the release, by which an export shows that the release exists.
        for chart in [&mut upgrade.before, &mut upgrade.after] {
            let lasting = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "lasting" } });
            chart.templates.push(lasting);
        }
        for client in [Client::Helm3, Client::Helm4] {
            let name = format!("{} by {client:?}", upgrade.name);
            if !selection.includes(&name) {
                continue;
            }
            let cluster = session.stock()?;
            prepare(cluster, &upgrade.installed)?;
            let install = client.send(cluster, &upgrade.before)?.run;
            ensure!(
                install.is_success,
                "{name} cannot start: {}",
                install.stderr
            );
            let exports = cluster
                .export(&(stream(&upgrade.before.templates) + &stream(&upgrade.installed)))?;
            let run = client.send(cluster, &upgrade.after)?.run;
            let views = Views {
                client,
                chart: &upgrade.after,
                previous: &upgrade.before,
                exports: &exports,
                installed: &[],
                first: client,
                previous_shows_all: upgrade.installed.is_empty(),
            };
            let refusal = (!run.is_success).then_some(run.stderr.as_str());
            views.judge(session, &name, refusal, tally)?;
        }
    }
    Ok(())
}
