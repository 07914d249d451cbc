//! The whole `kubefit` command. The native program and `npx kubefit` each lend it a [`Host`], and add nothing else.

mod arguments;
mod check;
mod explain;
mod help;
mod host;
mod input;
mod plan;
#[cfg(test)]
mod tests;
mod versions;

use crate::arguments::{Arguments, Flag, Subcommand};
pub use crate::host::{Entry, Host, Stream};

const SUBCOMMANDS: &[Subcommand] = &[check::SUBCOMMAND, versions::SUBCOMMAND, plan::SUBCOMMAND, explain::SUBCOMMAND];

// Every subcommand takes these.
const COLOR: Flag = Flag::new("--color", "When to colour the output").one_of("WHEN", &["auto", "always", "never"]);
const HELP: Flag = Flag::new("--help", "Print this help").short("-h");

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

/// Runs the command on the words after the program's name. Returns its exit code.
pub fn run(words: &[String], host: &dyn Host) -> u8 {
    let complaint = match words.split_first().map(|(first, rest)| dispatch(first, rest, host)) {
        Some(Ok(Verdict::Passed)) => return 0,
        Some(Ok(Verdict::Failed)) => return 1,
        Some(Err(Failure(message))) => format!("error: {}\n", kubefit::printable(&message)),
        None => help::overview(),
    };
    // If this fails too, the exit code is all that is left to say it with.
    host.write(Stream::Error, &complaint).ok();
    2
}

fn dispatch(first: &str, rest: &[String], host: &dyn Host) -> Result<Verdict, Failure> {
    let text = match (first, rest) {
        ("--version" | "-V", _) => concat!("kubefit ", env!("CARGO_PKG_VERSION"), "\n").to_owned(),
        ("--help" | "-h" | "help", []) => help::overview(),
        ("--help" | "-h" | "help", [name, ..]) => help::page(subcommand(name)?),
        _ => {
            let subcommand = subcommand(first)?;
            let arguments = Arguments::parse(subcommand, rest)?;
            if !arguments.has(&HELP) {
                return (subcommand.run)(&arguments, &Context { host, color: uses_color(&arguments, host) });
            }
            help::page(subcommand)
        }
    };
    Context { host, color: false }.print(&text).map(|()| Verdict::Passed)
}

fn subcommand(name: &str) -> Result<&'static Subcommand, Failure> {
    SUBCOMMANDS.iter().find(|subcommand| subcommand.name == name).ok_or_else(|| {
        let names: Vec<_> = SUBCOMMANDS.iter().map(|subcommand| subcommand.name).collect();
        Failure(format!("unknown command `{name}`: start with one of {}", names.join(", ")))
    })
}

fn uses_color(arguments: &Arguments, host: &dyn Host) -> bool {
    match arguments.value(&COLOR) {
        Some("always") => true,
        Some("never") => false,
        _ => {
            host.output_is_terminal()
                && host.variable("NO_COLOR").is_none_or(|value| value.is_empty())
                && host.variable("TERM").is_none_or(|terminal| terminal != "dumb")
        }
    }
}
