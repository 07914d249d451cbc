//! `kubefit versions`.

use clap::Args;
use kubefit::{Format, Printer};

use crate::arguments::{BundleFlags, one_of};
use crate::input::Input;
use crate::{Context, Failure, Verdict};

#[derive(Args)]
pub(crate) struct Versions {
    #[command(flatten)]
    bundle: BundleFlags,
    /// How to print the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "human")]
    #[arg(value_parser = one_of::<Format>(&["human", "json"]))]
    output: Format,
}

impl Versions {
    pub fn run(self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let input = Input::read(context.host, self.bundle, None)?;
        let outcomes = input.checker.versions(&input.files);
        context.print(&match self.output {
            Format::Json => Printer::json(&outcomes),
            _ => input.printer(context).versions(&outcomes),
        })?;
        Ok(if outcomes.iter().any(|outcome| outcome.errors == 0) { Verdict::Passed } else { Verdict::Failed })
    }
}
