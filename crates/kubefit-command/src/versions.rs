//! `kubefit versions`.

use clap::Args;
use kubefit::{Format, Printer};
use kubefit_api::{Release, Releases};
use kubefit_workspace::{Failure, Stream};

use crate::arguments::{HUMAN_OR_JSON, Manifests, one_of};
use crate::input::Input;
use crate::progress::Progress;
use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Versions {
    /// List what breaks in an upgrade from this release [default: the cluster's]
    #[arg(long, value_name = "RELEASE", value_parser = release)]
    from: Option<Release>,
    /// List what breaks in an upgrade to this release [default: the newest known]
    #[arg(long, value_name = "RELEASE", value_parser = release)]
    to: Option<Release>,
    /// How to print the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "human", value_parser = one_of::<Format>(HUMAN_OR_JSON))]
    output: Format,
    #[command(flatten)]
    manifests: Manifests,
}

fn release(text: &str) -> Result<Release, String> {
    let (oldest, newest) = (Release::OLDEST, Release::NEWEST);
    Release::parse(text).ok_or_else(|| format!("choose a release from {oldest} to {newest}"))
}

impl Versions {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let overrides = self.manifests.overrides(None)?;
        let is_deployed = overrides.cluster.is_some() && self.manifests.paths.is_empty();
        let input = if is_deployed {
            Input::read_deployed(context, overrides)?
        } else {
            Input::read_paths(context, &self.manifests.paths, overrides)?
        };
        let is_upgrade = is_deployed || self.from.is_some() || self.to.is_some();
        let upgrade = is_upgrade.then(|| self.upgrade(&input)).transpose()?;
        let start = upgrade.and_then(Releases::first).unwrap_or(Release::OLDEST);

        let progress = Progress::new(context);
        let (survey, sources) = input.showing("Checking", || {
            (input.workspace).survey(&input.bundles, start, &|step| progress.step(step))
        });
        progress.clear();
        context.warn(&input.gaps())?;
        let outcomes = match upgrade {
            Some(releases) if is_deployed => survey.outcomes_by_release(releases),
            _ => survey.outcomes(upgrade),
        };
        let printer = Printer {
            input: &sources,
            ..input.printer(Stream::Output)
        };
        context.print(&match self.output {
            Format::Json => Printer::json(&outcomes),
            _ if is_deployed => printer.upgrade_of_deployed(&outcomes),
            _ if is_upgrade => printer.upgrade(&outcomes),
            _ => printer.versions(&outcomes),
        })?;
        let failing = outcomes.iter().filter(|it| it.errors > 0).count();
        Ok(Verdict::failed_if(
            failing == outcomes.len() || (is_upgrade && failing > 0),
        ))
    }

    /// Without `--from`, it starts at the oldest release that a config file, a snapshot or the cluster names.
    fn upgrade(&self, input: &Input<'_>) -> Result<Releases, Failure> {
        let stated = input.bundles.iter().flat_map(|it| &it.options.kubernetes);
        let from = (self
            .from
            .or(stated.filter_map(|it| Release::parse(it)).min()))
        .ok_or_else(|| {
            Failure::new("say where the upgrade starts: give `--from`, `--cluster` or a snapshot")
        })?;
        let to = self.to.unwrap_or(Release::NEWEST);
        if to < from {
            return Err(Failure(format!(
                "an upgrade cannot go from {from} back to {to}: give `--to` a later release"
            )));
        }
        Ok(Releases::between(from.minor(), to.minor()))
    }
}
