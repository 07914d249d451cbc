//! `kubefit fix`.

use clap::Args;
use kubefit::{Checker, File, FixOptions, Fixed, Format, Printer};
use kubefit_workspace::{Failure, Replacement, Stream, fix_context};

use crate::arguments::{HUMAN_OR_JSON, Manifests, Release, one_of};
use crate::input::{Input, add_release};
use crate::{Context, Verdict, preview};

#[derive(Args)]
pub(crate) struct Fix {
    /// Also make the fixes that have to guess; each says what to verify
    #[arg(long = "unsafe")]
    allows_unsafe: bool,
    /// Write nothing, and print the changes as a diff
    #[arg(long = "diff")]
    is_preview: bool,
    /// How to print the report
    #[arg(short, long, value_name = "FORMAT", default_value = "human", value_parser = one_of::<Format>(HUMAN_OR_JSON))]
    output: Format,
    #[command(flatten)]
    release: Release,
    #[command(flatten)]
    manifests: Manifests,
}

/// A file as it was read, and as it is fixed.
type Change<'a> = (&'a File, &'a File);

impl Fix {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let mut overrides = self.manifests.overrides(Some(&self.release))?;
        overrides.plain = true;
        let input = Input::read_paths(context, &self.manifests.paths, overrides)?;
        if input.is_piped && input.files.len() > 1 && !self.is_preview {
            return Err(Failure::new(
                "fix either standard input or files, not both at once",
            ));
        }
        let fix = |adapt: fn(&Checker) -> Checker| {
            input.work(
                "Fixing",
                |bundle| {
                    let options = FixOptions {
                        allow_unsafe: self.allows_unsafe,
                        only: None,
                        context: fix_context(context.host, &bundle.files),
                    };
                    adapt(&bundle.checker).fix_with(&bundle.files, &options)
                },
                merge,
            )
        };
        let fixed = fix(Checker::clone);
        let changes: Vec<_> = input
            .files
            .iter()
            .zip(&fixed.files)
            .filter(|(old, new)| old.text != new.text)
            .collect();

        // Standard output is for the diff or the manifests, where there are any.
        let stream = if self.is_preview {
            preview::print(context, &input, &fixed.files, || {
                fix(Checker::sparing_secrets).files
            })?;
            Stream::Error
        } else if input.is_piped {
            pass_on(context, &input, changes.first())?;
            Stream::Error
        } else {
            replace(context, &changes)?;
            Stream::Output
        };
        let report = match self.output {
            Format::Json => Printer::json(&fixed),
            _ => Printer {
                input: &fixed.files,
                ..input.printer(stream)
            }
            .fixed(&fixed, self.is_preview),
        };
        context.write(stream, report.as_bytes())?;
        Ok(Verdict::failed_if(
            fixed.summary.errors > 0 || (self.is_preview && !changes.is_empty()),
        ))
    }
}

fn merge(mut all: Fixed, next: Fixed) -> Fixed {
    add_release(&mut all.kubernetes, &next.kubernetes);
    all.files.extend(next.files);
    all.applied.extend(next.applied);
    all.diagnostics.extend(next.diagnostics);
    all.summary += next.summary;
    all
}

/// Writes standard input to standard output, with its change if it has one.
fn pass_on(
    context: &Context<'_>,
    input: &Input<'_>,
    change: Option<&Change<'_>>,
) -> Result<(), Failure> {
    let piped = input
        .piped
        .as_ref()
        .ok_or_else(|| Failure::new("standard input is too large to fix"))?;
    match change {
        Some((_, new)) => context.write(Stream::Output, &piped.changed_to(new)?.0),
        None => context.write(Stream::Output, &piped.0),
    }
}

fn replace(context: &Context<'_>, changes: &[Change<'_>]) -> Result<(), Failure> {
    let mut replacement = Replacement::new(context.host);
    changes
        .iter()
        .try_for_each(|(old, new)| replacement.edit(old, new))?;
    context.warn(&replacement.commit()?)
}
