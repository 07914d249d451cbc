//! `kubefit check`.

use kubefit::{Checker, File, Report};

use crate::arguments::{Arguments, Flag, Subcommand};
use crate::input::{Input, PATHS};
use crate::settings::{KUBERNETES, SETTINGS};
use crate::{Context, Failure, Verdict};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "check",
    about: "Say what will be refused on one release, and why",
    operands: PATHS,
    flags: &[
        &[KUBERNETES],
        SETTINGS,
        &[SEPARATELY, OUTPUT, DENY_WARNINGS],
    ],
    run,
};

const SEPARATELY: Flag = Flag::new(
    "--separately",
    "Check each file alone, as a bundle of its own",
);
const OUTPUT: Flag = Flag::new("--output", "How to print the findings")
    .short("-o")
    .one_of("FORMAT", &["human", "json", "sarif", "junit", "github"]);
const DENY_WARNINGS: Flag = Flag::new("--deny-warnings", "Exit with 1 on warnings too");

fn run(arguments: &Arguments, context: &Context<'_>) -> Result<Verdict, Failure> {
    let input = Input::read(context.host, arguments)?;
    let report = input.work(
        "Checking",
        if arguments.has(&SEPARATELY) {
            check_each
        } else {
            Checker::check
        },
    );
    context.print(
        &input
            .printer(context)
            .report(&report, arguments.choice(&OUTPUT)),
    )?;
    let failed =
        report.summary.errors > 0 || (arguments.has(&DENY_WARNINGS) && report.summary.warnings > 0);
    Ok(Verdict::failed_if(failed))
}

fn check_each(checker: &Checker, files: &[File]) -> Report {
    let mut all = checker.check(&[]);
    for Report {
        diagnostics,
        summary,
        ..
    } in files.chunks(1).map(|file| checker.check(file))
    {
        all.diagnostics.extend(diagnostics);
        all.summary += summary;
    }
    all
}
