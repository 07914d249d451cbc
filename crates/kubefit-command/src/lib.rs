//! The whole `kubefit` command. The native program and `npx kubefit` each lend it a [`Host`], and add nothing else.

mod arguments;
mod check;
mod explain;
mod host;
mod input;
mod plan;
mod versions;

use clap::Parser;

use crate::arguments::{Arguments, Color, Command};
pub use crate::host::{Entry, Host, Stream};

/// How a command that could run ends.
#[derive(Clone, Copy)]
enum Verdict {
    Passed,
    Failed,
}

/// Why a command could not run, and what to do about it.
struct Failure(String);

impl From<kubefit::OptionsError> for Failure {
    fn from(error: kubefit::OptionsError) -> Self {
        Self(error.to_string())
    }
}

/// What every subcommand works with.
struct Context<'a> {
    host: &'a dyn Host,
    color: bool,
}

impl Context<'_> {
    fn print(&self, text: &str) -> Result<(), Failure> {
        match self.host.write(Stream::Output, text) {
            // A reader that has seen enough, such as `head`, changes nothing about the verdict.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Failure::of_io("write to", "standard output", &error))
            }
            _ => Ok(()),
        }
    }
}

/// Runs the command on the arguments after the program's name. Returns its exit code.
pub fn run(arguments: Vec<String>, host: &dyn Host) -> u8 {
    let complaint = match Arguments::try_parse_from(arguments) {
        Err(error) if error.use_stderr() => lines_made_printable(&error.to_string()),
        parsed => match dispatch(parsed, host) {
            Ok(Verdict::Passed) => return 0,
            Ok(Verdict::Failed) => return 1,
            Err(Failure(message)) => format!("error: {}\n", kubefit::printable(&message)),
        },
    };
    // If this fails too, the exit code is all that is left to say it with.
    host.write(Stream::Error, &complaint).ok();
    2
}

fn dispatch(parsed: Result<Arguments, clap::Error>, host: &dyn Host) -> Result<Verdict, Failure> {
    let Arguments { command, color } = match parsed {
        Ok(arguments) => arguments,
        Err(help) => return Context { host, color: false }.print(&help.to_string()).map(|()| Verdict::Passed),
    };
    let context = Context { host, color: uses_color(color, host) };
    match command {
        Command::Check(check) => check.run(&context),
        Command::Versions(versions) => versions.run(&context),
        Command::Plan(plan) => plan.run(&context),
        Command::Explain(explain) => explain.run(&context),
    }
}

fn uses_color(choice: Color, host: &dyn Host) -> bool {
    match choice {
        Color::Always => true,
        Color::Never => false,
        Color::Auto => {
            host.output_is_terminal()
                && host.variable("NO_COLOR").is_none_or(|value| value.is_empty())
                && host.variable("TERM").is_none_or(|terminal| terminal != "dumb")
        }
    }
}

fn lines_made_printable(text: &str) -> String {
    text.lines().map(|line| kubefit::printable(line).into_owned() + "\n").collect()
}
