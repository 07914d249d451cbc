//! `kubefit check`.

use clap::Args;
use kubefit::Format;

use crate::arguments::{BundleFlags, ReleaseFlag, one_of};
use crate::input::Input;
use crate::{Context, Failure, Verdict};

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    release: ReleaseFlag,
    #[command(flatten)]
    bundle: BundleFlags,
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", default_value = "human")]
    #[arg(value_parser = one_of::<Format>(&["human", "json", "sarif", "junit", "github"]))]
    output: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

impl Check {
    pub fn run(self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let input = Input::read(context.host, self.bundle, self.release.kubernetes)?;
        let report = input.checker.check(&input.files);
        context.print(&input.printer(context).report(&report, self.output))?;
        let failed = report.summary.errors > 0 || (self.deny_warnings && report.summary.warnings > 0);
        Ok(if failed { Verdict::Failed } else { Verdict::Passed })
    }
}
