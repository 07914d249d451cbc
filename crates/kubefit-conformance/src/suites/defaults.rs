//! Whether kubefit holds each valid object as the server does.

use anyhow::Result;

use super::objects::judges;
use super::{Selection, Tally};
use crate::fixtures::objects::Objects;
use crate::harness::Session;
use crate::stored::differences;

pub(super) fn run(session: &Session, selection: &Selection) -> Result<Tally> {
    let objects = Objects::load(session.release.minor)?;
    let (cluster, checker) = judges(session, &objects)?;
    let valid = objects
        .fixtures
        .iter()
        .filter(|fixture| fixture.fault.is_none() && selection.includes(&fixture.name));
    let (names, manifests): (Vec<_>, Vec<_>) = valid
        .map(|fixture| (&fixture.name, fixture.text.as_str()))
        .unzip();
    let mut tally = Tally::default();
    for ((name, manifest), stored) in names
        .into_iter()
        .zip(&manifests)
        .zip(cluster.would_store(&manifests)?)
    {
        let differences = differences(&checker, manifest, &stored.to_string());
        tally.record(
            name,
            differences.is_empty(),
            &[("differs", &differences.join("\n"))],
        );
    }
    Ok(tally)
}
