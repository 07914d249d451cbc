//! `kubefit plan`.

use std::io;

use clap::Args;
use kubefit::{File, Format, Printer};

use crate::arguments::{BundleFlags, ReleaseFlag, one_of};
use crate::input::{Input, joined};
use crate::{Context, Failure, Host, Stream, Verdict};

#[derive(Args)]
pub(crate) struct Plan {
    #[command(flatten)]
    release: ReleaseFlag,
    #[command(flatten)]
    bundle: BundleFlags,
    /// Write numbered manifests and `apply.sh` to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<String>,
    /// How to print the plan
    #[arg(short, long, value_name = "FORMAT", default_value = "human")]
    #[arg(value_parser = one_of::<Format>(&["human", "json"]))]
    output: Format,
}

impl Plan {
    pub fn run(self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let input = Input::read(context.host, self.bundle, self.release.kubernetes)?;
        let plan = input.checker.plan(&input.files);
        if let Some(folder) = &self.out {
            write_files(context.host, folder, &plan.files)?;
        }
        context.print(&match self.output {
            Format::Json => Printer::json(&plan),
            _ => input.printer(context).plan(&plan),
        })?;
        if let Some(folder) = &self.out {
            let script = joined(folder, "apply.sh");
            context.host.write(Stream::Error, &format!("To apply it, run: sh {}\n", kubefit::printable(&script))).ok();
        }
        Ok(if plan.summary.errors > 0 { Verdict::Failed } else { Verdict::Passed })
    }
}

/// Writes nothing unless it may write everything.
fn write_files(host: &dyn Host, folder: &str, files: &[File]) -> Result<(), Failure> {
    let paths: Vec<_> = files.iter().map(|file| joined(folder, &file.name)).collect();
    for path in &paths {
        match host.read_file(path) {
            Ok(text) if !kubefit::Plan::wrote(&text) => {
                return Err(Failure(format!(
                    "`{path}` is not from an earlier plan, so nothing was written: choose another folder"
                )));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Failure::of_io("write", &format!("`{path}`"), &error));
            }
            _ => {}
        }
    }
    for (path, file) in paths.iter().zip(files) {
        host.write_file(path, &file.text).map_err(|error| Failure::of_io("write", &format!("`{path}`"), &error))?;
    }
    Ok(())
}
