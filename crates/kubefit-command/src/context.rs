//! The streams that every subcommand writes to.

use std::io;

use clap::ColorChoice;
use kubefit::printable;
use kubefit_workspace::{Failure, Host, Stream};

use crate::Verdict;

pub(crate) struct Context<'a> {
    pub host: &'a dyn Host,
    pub color: ColorChoice,
}

impl Context<'_> {
    pub fn print(&self, text: &str) -> Result<(), Failure> {
        self.write(Stream::Output, text.as_bytes())
    }

    /// Prints all that a subcommand has to say.
    pub fn answer(&self, text: &str) -> Result<Verdict, Failure> {
        self.print(text).map(|()| Verdict::Passed)
    }

    /// For what concerns the run and no manifest, so that it has no place in a report.
    pub fn warn(&self, warnings: &[String]) -> Result<(), Failure> {
        warnings.iter().try_for_each(|warning| {
            self.write(
                Stream::Error,
                format!("warning: {}\n", printable(warning)).as_bytes(),
            )
        })
    }

    pub fn write(&self, stream: Stream, bytes: &[u8]) -> Result<(), Failure> {
        let name = if stream == Stream::Output {
            "standard output"
        } else {
            "standard error"
        };
        match self.host.write(stream, bytes) {
            // A reader that has seen enough, such as `head`, changes nothing about the verdict.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::of_io("write to", name, &error))
            }
            _ => Ok(()),
        }
    }

    pub fn uses_color(&self, stream: Stream) -> bool {
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                self.host
                    .variable("NO_COLOR")
                    .is_none_or(|value| value.is_empty())
                    && self.is_capable_terminal(stream)
            }
        }
    }

    pub fn is_capable_terminal(&self, stream: Stream) -> bool {
        self.host.is_terminal(stream)
            && self
                .host
                .variable("TERM")
                .is_none_or(|terminal| terminal != "dumb")
    }
}
