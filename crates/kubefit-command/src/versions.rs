//! `kubefit versions`.

use kubefit::{Format, Printer};

use crate::arguments::{Arguments, Flag, Subcommand};
use crate::input::{CLUSTER, Input, PATHS};
use crate::{Context, Failure, Verdict};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "versions",
    about: "Say on which releases the manifests apply, and what stops them on the others",
    operands: PATHS,
    flags: &[CLUSTER, &[OUTPUT]],
    run,
};

const OUTPUT: Flag = Flag::new("--output", "How to print the answer").short("-o").one_of("FORMAT", &["human", "json"]);

fn run(arguments: &Arguments, context: &Context<'_>) -> Result<Verdict, Failure> {
    let input = Input::read(context.host, arguments)?;
    let outcomes = input.checker.versions(&input.files);
    context.print(&match arguments.choice(&OUTPUT)? {
        Format::Json => Printer::json(&outcomes),
        _ => input.printer(context).versions(&outcomes),
    })?;
    Ok(if outcomes.iter().any(|outcome| outcome.errors == 0) { Verdict::Passed } else { Verdict::Failed })
}
