//! `kubefit check`.

use clap::Args;
use kubefit::{Format, Report};
use kubefit_workspace::{Bundle, Failure, Stream};

use crate::arguments::{Manifests, Release, one_of};
use crate::input::{Input, add_release};
use crate::{Context, Verdict};

const FORMATS: &[&str] = &["human", "json", "sarif", "junit", "github"];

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
    #[command(flatten)]
    release: Release,
    #[command(flatten)]
    manifests: Manifests,
}

impl Check {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let input = Input::read(context, &self.manifests, Some(&self.release))?;
        let report = input.work("Checking", |bundle| self.check(bundle), merge);
        context.print(&input.printer(Stream::Output).report(&report, self.output))?;
        let summary = &report.summary;
        Ok(Verdict::failed_if(
            summary.errors > 0 || (self.deny_warnings && summary.warnings > 0),
        ))
    }

    fn check(&self, Bundle { checker, files, .. }: &Bundle) -> Report {
        if self.separately {
            files
                .chunks(1)
                .map(|file| checker.check(file))
                .fold(checker.check(&[]), merge)
        } else {
            checker.check(files)
        }
    }
}

fn merge(mut all: Report, next: Report) -> Report {
    add_release(&mut all.kubernetes, &next.kubernetes);
    all.diagnostics.extend(next.diagnostics);
    all.summary += next.summary;
    all
}
