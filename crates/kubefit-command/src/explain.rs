//! `kubefit explain`.

use kubefit::RuleDescription;

use crate::arguments::{Arguments, Subcommand};
use crate::{Context, Failure, Verdict};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "explain",
    about: "Describe a rule, or list them all",
    operands: (
        "[RULE]",
        "RULE is a name as findings show it in brackets, such as api-removed",
    ),
    flags: &[],
    run,
};

fn run(arguments: &Arguments, context: &Context<'_>) -> Result<Verdict, Failure> {
    context.print(&match arguments.operands.as_slice() {
        [] => RuleDescription::table(),
        [name] => RuleDescription::named(name)?.page(),
        _ => return Err(Failure("name one rule at a time".to_owned())),
    })?;
    Ok(Verdict::Passed)
}
