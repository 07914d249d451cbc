//! The whole `kubefit` command. The native program and `npx kubefit` each lend it a [`Host`], and add nothing else.

mod arguments;
mod bundles;
mod check;
mod completions;
mod context;
mod diff;
mod explain;
mod fix;
mod input;
mod matching_lines;
mod plan;
mod preview;
mod progress;
mod schemas;
mod snapshot;
#[cfg(test)]
mod tests;
mod versions;
mod why;

use clap::ColorChoice;
use kubefit::printable;
use kubefit_workspace::{Config, Failure, Host, Stream};

use crate::arguments::{Arguments, Subcommand};
use crate::context::Context;

const COULD_NOT_RUN: u8 = 2;

/// How a command that could run ends. Each has the number of its exit code.
#[derive(Clone, Copy)]
enum Verdict {
    Passed = 0,
    Failed = 1,
}

impl Verdict {
    fn failed_if(has_failed: bool) -> Self {
        if has_failed {
            Self::Failed
        } else {
            Self::Passed
        }
    }
}

/// Runs the command on the words after the program's name. Returns its exit code.
pub fn run(words: &[String], host: &dyn Host) -> u8 {
    let outcome = match Arguments::read(words) {
        Ok(Arguments { color, subcommand }) => dispatch(&subcommand, &Context { host, color }),
        Err(mistake) if mistake.use_stderr() => return complain(host, mistake.to_string().lines()),
        Err(help) => Context {
            host,
            color: ColorChoice::Never,
        }
        .answer(&help.to_string()),
    };
    match outcome {
        Ok(verdict) => verdict as u8,
        Err(Failure(message)) => complain(host, [format!("error: {message}").as_str()]),
    }
}

fn dispatch(subcommand: &Subcommand, context: &Context<'_>) -> Result<Verdict, Failure> {
    match subcommand {
        Subcommand::Check(check) => check.run(context),
        Subcommand::Versions(versions) => versions.run(context),
        Subcommand::Fix(fix) => fix.run(context),
        Subcommand::Plan(plan) => plan.run(context),
        Subcommand::Why(why) => why.run(context),
        Subcommand::Bundles(bundles) => bundles.run(context),
        Subcommand::Schemas(schemas) => schemas.run(context),
        Subcommand::Snapshot(snapshot) => snapshot.run(context),
        Subcommand::Explain(explain) => explain.run(context),
        // Each host starts the server itself, since it needs threads and a clock.
        Subcommand::Lsp { .. } => Err(Failure::new(
            "`lsp` has to be the first word: run `kubefit lsp --stdio`",
        )),
        Subcommand::ConfigSchema => context.answer(&Config::json_schema()),
        Subcommand::Completions(completions) => completions.run(context),
    }
}

fn complain<'a>(host: &dyn Host, lines: impl IntoIterator<Item = &'a str>) -> u8 {
    let text: String = lines
        .into_iter()
        .map(|line| printable(line).into_owned() + "\n")
        .collect();
    // If this fails too, the exit code is all that is left to say it with.
    host.write(Stream::Error, text.as_bytes()).ok();
    COULD_NOT_RUN
}
