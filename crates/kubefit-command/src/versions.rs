//! `kubefit versions`.

use clap::Args;
use kubefit::{Format, Printer};
use kubefit_workspace::{Failure, Stream};

use crate::arguments::{HUMAN_OR_JSON, Manifests, one_of};
use crate::input::Input;
use crate::progress::Progress;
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
        let progress = Progress::new(context);
        let (outcomes, sources) = input.showing("Checking", || {
            input
                .workspace
                .versions(&input.bundles, &|step| progress.step(step))
        });
        progress.clear();
        context.warn(&input.gaps())?;
        let printer = Printer {
            input: &sources,
            ..input.printer(Stream::Output)
        };
        context.print(&match self.output {
            Format::Json => Printer::json(&outcomes),
            _ => printer.versions(&outcomes),
        })?;
        Ok(Verdict::failed_if(
            outcomes.iter().all(|outcome| outcome.errors > 0),
        ))
    }
}
