//! `kubefit check`.

use clap::Args;
use kubefit::{Format, Printer, Report, Severity};
use kubefit_workspace::{Bundle, Failure, Placed, Stream};

use crate::arguments::{Manifests, Release, one_of};
use crate::input::Input;
use crate::{Context, Verdict};

const FORMATS: &[&str] = &["human", "json", "sarif", "junit", "github", "tap"];

#[derive(Args)]
pub(crate) struct Check {
    /// Check each file alone, as a bundle of its own
    #[arg(long)]
    separately: bool,
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", default_value = "human", value_parser = one_of::<Format>(FORMATS))]
    output: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Exit with 1 if anything was not fully checked
    #[arg(long)]
    deny_unchecked: bool,
    #[command(flatten)]
    release: Release,
    #[command(flatten)]
    manifests: Manifests,
}

impl Check {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let mut overrides = self.manifests.overrides(Some(&self.release))?;
        overrides.plain |= self.separately;
        let input = Input::read_paths(context, &self.manifests.paths, overrides)?;
        let Placed { report, sources } = input.showing("Checking", || {
            input
                .workspace
                .report(&input.bundles, |bundle| self.check(bundle))
        });
        let printer = Printer {
            input: &sources,
            ..input.printer(Stream::Output)
        };
        context.print(&printer.report(&report, self.output))?;
        let summary = &report.summary;
        Ok(Verdict::failed_if(
            summary.errors > 0
                || (self.deny_warnings && summary.warnings > 0)
                || (self.deny_unchecked && leaves_unchecked(&report)),
        ))
    }

    fn check(
        &self,
        Bundle {
            checker,
            files,
            patches,
            ..
        }: &Bundle,
    ) -> Report {
        if self.separately {
            checker.check_separately(files)
        } else {
            checker.check_with_patches(files, patches)
        }
    }
}

/// An object, a part of a bundle, or a file from which no object could be read, such as an encrypted one.
fn leaves_unchecked(report: &Report) -> bool {
    let mut notes = report
        .diagnostics
        .iter()
        .filter(|it| it.severity == Severity::Note);
    report.summary.unchecked > 0
        || report
            .summary
            .incomplete_bundles
            .is_some_and(|count| count > 0)
        || notes.any(|note| note.object.is_none())
}
