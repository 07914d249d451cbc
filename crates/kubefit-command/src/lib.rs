//! The whole `kubefit` command. The native program and `npx kubefit` each lend it a [`Host`], and add nothing else.

mod arguments;
mod check;
mod completions;
mod diff;
mod editors;
mod explain;
mod fix;
mod help;
mod host;
mod input;
mod paths;
mod plan;
mod progress;
mod project;
mod reading;
mod settings;
#[cfg(test)]
mod tests;
mod versions;
mod writing;

use crate::arguments::{Arguments, Flag, Subcommand};
pub use crate::host::{Entry, Host, Stream};
pub use crate::project::FileSettings;

const SUBCOMMANDS: &[Subcommand] = &[
    check::SUBCOMMAND,
    versions::SUBCOMMAND,
    fix::SUBCOMMAND,
    plan::SUBCOMMAND,
    explain::SUBCOMMAND,
    editors::LSP,
    editors::CONFIG_SCHEMA,
    completions::SUBCOMMAND,
];

// Every subcommand takes these.
const COLOR: Flag =
    Flag::new("--color", "When to colour the output").one_of("WHEN", &["auto", "always", "never"]);
const HELP: Flag = Flag::new("--help", "Print this help").short("-h");

/// How a command that could run ends.
#[derive(Clone, Copy)]
enum Verdict {
    Passed,
    Failed,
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
        self.write(Stream::Output, text.as_bytes())
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> Result<(), Failure> {
        match self.host.write(stream, bytes) {
            // A reader that has seen enough, such as `head`, changes nothing about the verdict.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(Failure::of_io(
                "write to",
                if stream == Stream::Output {
                    "standard output"
                } else {
                    "standard error"
                },
                &error,
            )),
            _ => Ok(()),
        }
    }
}

/// Runs the command on the words after the program's name. Returns its exit code.
pub fn run(words: &[String], host: &dyn Host) -> u8 {
    let complaint = match words
        .split_first()
        .map(|(first, rest)| dispatch(first, rest, host))
    {
        Some(Ok(Verdict::Passed)) => return 0,
        Some(Ok(Verdict::Failed)) => return 1,
        Some(Err(Failure(message))) => format!("error: {}\n", kubefit::printable(&message)),
        None => help::overview(),
    };
    // If this fails too, the exit code is all that is left to say it with.
    host.write(Stream::Error, complaint.as_bytes()).ok();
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
                return (subcommand.run)(
                    &arguments,
                    &Context {
                        host,
                        color: uses_color(&arguments, host, Stream::Output),
                    },
                );
            }
            help::page(subcommand)
        }
    };
    Context { host, color: false }
        .print(&text)
        .map(|()| Verdict::Passed)
}

fn subcommand(name: &str) -> Result<&'static Subcommand, Failure> {
    SUBCOMMANDS
        .iter()
        .find(|subcommand| subcommand.name == name)
        .ok_or_else(|| {
            let names: Vec<_> = SUBCOMMANDS
                .iter()
                .map(|subcommand| subcommand.name)
                .collect();
            Failure(format!(
                "unknown command `{name}`: start with one of {}",
                names.join(", ")
            ))
        })
}

fn uses_color(arguments: &Arguments, host: &dyn Host, stream: Stream) -> bool {
    match arguments.value(&COLOR) {
        Some("always") => true,
        Some("never") => false,
        _ => {
            host.variable("NO_COLOR")
                .is_none_or(|value| value.is_empty())
                && is_capable_terminal(host, stream)
        }
    }
}

fn is_capable_terminal(host: &dyn Host, stream: Stream) -> bool {
    host.is_terminal(stream)
        && host
            .variable("TERM")
            .is_none_or(|terminal| terminal != "dumb")
}
