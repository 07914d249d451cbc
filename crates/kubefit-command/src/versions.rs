//! `kubefit versions`.

use clap::Args;
use kubefit::{Format, Printer, ReleaseOutcome};
use kubefit_workspace::{Failure, Stream};

use crate::arguments::{HUMAN_OR_JSON, Manifests, one_of};
use crate::input::Input;
use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Versions {
    /// How to print the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "human", value_parser = one_of::<Format>(HUMAN_OR_JSON))]
    output: Format,
    #[command(flatten)]
    manifests: Manifests,
}

impl Versions {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let input = Input::read(context, &self.manifests, None)?;
        let outcomes = input.work(
            "Checking",
            |bundle| bundle.checker.versions(&bundle.files),
            merge,
        );
        context.print(&match self.output {
            Format::Json => Printer::json(&outcomes),
            _ => input.printer(Stream::Output).versions(&outcomes),
        })?;
        Ok(Verdict::failed_if(
            outcomes.iter().all(|outcome| outcome.errors > 0),
        ))
    }
}

/// Both have every release, in the same order.
fn merge(mut all: Vec<ReleaseOutcome>, next: Vec<ReleaseOutcome>) -> Vec<ReleaseOutcome> {
    for (outcome, more) in all.iter_mut().zip(next) {
        outcome.errors += more.errors;
        outcome.warnings += more.warnings;
        outcome.blockers.extend(more.blockers);
    }
    all
}
