//! `kubefit versions`.

use kubefit::{Format, Printer};

use crate::arguments::{Arguments, Flag, Subcommand};
use crate::input::{Input, PATHS};
use crate::settings::SETTINGS;
use crate::{Context, Failure, Verdict};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "versions",
    about: "Say on which releases the manifests apply, and what stops them on the others",
    operands: PATHS,
    flags: &[SETTINGS, &[OUTPUT]],
    run,
};

const OUTPUT: Flag = Flag::new("--output", "How to print the answer")
    .short("-o")
    .one_of("FORMAT", &["human", "json"]);

fn run(arguments: &Arguments, context: &Context<'_>) -> Result<Verdict, Failure> {
    let input = Input::read(context.host, arguments)?;
    let outcomes = input.work("Checking", |checker, files| checker.versions(files));
    context.print(&match arguments.choice(&OUTPUT) {
        Format::Json => Printer::json(&outcomes),
        _ => input.printer(context).versions(&outcomes),
    })?;
    Ok(Verdict::failed_if(
        outcomes.iter().all(|outcome| outcome.errors > 0),
    ))
}
