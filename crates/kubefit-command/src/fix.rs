//! `kubefit fix`.

use clap::Args;
use kubefit::{Checker, File, FixOptions, Fixed, Format, Printer, may_hold_secret};
use kubefit_workspace::{
    Bundle, Failure, RenderedSecrets, Repairs, Replacement, Stream, fix_context, fix_sources,
    withdraw_failed_fixes,
};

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
        let input = Input::read(context, &self.manifests, Some(&self.release))?;
        let is_explored = input.bundles.iter().any(Bundle::is_found);
        if input.is_piped && (input.files.len() > 1 || is_explored) && !self.is_preview {
            return Err(Failure::new(
                "fix either standard input or files, not both at once",
            ));
        }
        if is_explored {
            self.fix_sources(context, input)
        } else {
            self.fix_files(context, &input)
        }
    }

    /// For kustomizations and charts, and whatever was found with them.
    fn fix_sources(&self, context: &Context<'_>, mut input: Input<'_>) -> Result<Verdict, Failure> {
        let mut bundles = std::mem::take(&mut input.bundles);
        let workspace = &input.workspace;
        let (
            Repairs {
                changes,
                applied,
                declined,
            },
            mut placed,
        ) = input.showing("Fixing", || {
            let repairs = fix_sources(workspace, &mut bundles, self.allows_unsafe);
            let check = |it: &Bundle| it.checker.check_with_patches(&it.files, &it.patches);
            (repairs, workspace.report(&bundles, check))
        });
        withdraw_failed_fixes(workspace, &mut placed.report, &declined, self.allows_unsafe);

        let secrets = RenderedSecrets::new(&input.files);
        let (old, mut new): (Vec<_>, Vec<_>) = changes.into_iter().unzip();
        if self.is_preview {
            preview::print(context, &input, (&old, &new), &secrets, || new.clone())?;
        } else {
            replace(context, &old.iter().zip(&new).collect::<Vec<_>>())?;
        }
        new.retain(|file| !may_hold_secret(&file.text) && !secrets.show_in(&file.text));
        let fixed = Fixed {
            kubernetes: placed.report.kubernetes,
            files: new,
            applied,
            diagnostics: placed.report.diagnostics,
            summary: placed.report.summary,
        };
        self.conclude(context, &input, &fixed, &placed.sources)
    }

    fn fix_files(&self, context: &Context<'_>, input: &Input<'_>) -> Result<Verdict, Failure> {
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

        if self.is_preview {
            let (files, none) = (
                (&input.files[..], &fixed.files[..]),
                RenderedSecrets::new([]),
            );
            preview::print(context, input, files, &none, || {
                fix(Checker::sparing_secrets).files
            })?;
        } else if input.is_piped {
            pass_on(context, input, changes.first())?;
        } else {
            replace(context, &changes)?;
        }
        self.conclude(context, input, &fixed, &fixed.files)
    }

    /// Prints the report, which may quote `sources`.
    fn conclude(
        &self,
        context: &Context<'_>,
        input: &Input<'_>,
        fixed: &Fixed,
        sources: &[File],
    ) -> Result<Verdict, Failure> {
        // Standard output is for the diff or the manifests, where there are any.
        let stream = if self.is_preview || input.is_piped {
            Stream::Error
        } else {
            Stream::Output
        };
        let report = match self.output {
            Format::Json => Printer::json(fixed),
            _ => Printer {
                input: sources,
                ..input.printer(stream)
            }
            .fixed(fixed, self.is_preview),
        };
        context.write(stream, report.as_bytes())?;
        let is_pending = self.is_preview && !fixed.applied.is_empty();
        Ok(Verdict::failed_if(fixed.summary.errors > 0 || is_pending))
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
