//! `kubefit check`.

use clap::Args;
use kubefit::{Format, Printer, Report, Severity, printable};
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
        let denials = self.denials(&report);
        context.print(&printer.report_with_failures(&report, self.output, &denials))?;
        for denial in &denials {
            context.write(Stream::Error, format!("error: {denial}\n").as_bytes())?;
        }
        Ok(Verdict::failed_if(
            report.summary.errors > 0 || !denials.is_empty(),
        ))
    }

    /// Why the run fails, apart from its errors.
    fn denials(&self, report: &Report) -> Vec<String> {
        let warnings = match report.summary.warnings {
            0 => None,
            1 => Some("there is 1 warning".to_owned()),
            count => Some(format!("there are {count} warnings")),
        };
        let causes = [
            (self.deny_warnings, "--deny-warnings", warnings),
            (
                self.deny_unchecked,
                "--deny-unchecked",
                left_unchecked(report),
            ),
        ];
        let denial = |(is_given, flag, cause): (bool, &str, Option<String>)| {
            Some(format!(
                "`{flag}` fails the run, as {}",
                cause.filter(|_| is_given)?
            ))
        };
        causes.into_iter().filter_map(denial).collect()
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
fn left_unchecked(report: &Report) -> Option<String> {
    let summary = &report.summary;
    let mut notes = (report.diagnostics.iter()).filter(|it| it.severity == Severity::Note);
    match (summary.unchecked, summary.incomplete_bundles.unwrap_or(0)) {
        (0, 0) => (notes.find(|note| note.object.is_none()))
            .map(|note| format!("`{}` has the note `{}`", printable(&note.file), note.rule)),
        (0, 1) => Some("1 bundle was not fully rendered".to_owned()),
        (0, count) => Some(format!("{count} bundles were not fully rendered")),
        (1, _) => Some("1 object was not fully checked".to_owned()),
        (count, _) => Some(format!("{count} objects were not fully checked")),
    }
}
