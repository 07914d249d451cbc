//! `kubefit plan`.

use std::io;

use kubefit::{File, Format, Printer};

use crate::arguments::{Arguments, Flag, Subcommand};
use crate::input::{CLUSTER, Input, KUBERNETES, PATHS, joined};
use crate::{Context, Failure, Host, Stream, Verdict};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "plan",
    about: "Give an order that applies the first time, in stages with waits between",
    operands: PATHS,
    flags: &[&[KUBERNETES], CLUSTER, &[OUT, OUTPUT]],
    run,
};

const OUT: Flag = Flag::new("--out", "Write numbered manifests and `apply.sh` to this folder").takes("DIR");
const OUTPUT: Flag = Flag::new("--output", "How to print the plan").short("-o").one_of("FORMAT", &["human", "json"]);

fn run(arguments: &Arguments, context: &Context<'_>) -> Result<Verdict, Failure> {
    let input = Input::read(context.host, arguments)?;
    let plan = input.checker.plan(&input.files);
    if let Some(folder) = arguments.value(&OUT) {
        write_files(context.host, folder, &plan.files)?;
    }
    context.print(&match arguments.choice(&OUTPUT)? {
        Format::Json => Printer::json(&plan),
        _ => input.printer(context).plan(&plan),
    })?;
    if let Some(folder) = arguments.value(&OUT) {
        let script = joined(folder, "apply.sh");
        context.host.write(Stream::Error, &format!("To apply it, run: sh {}\n", kubefit::printable(&script))).ok();
    }
    Ok(if plan.summary.errors > 0 { Verdict::Failed } else { Verdict::Passed })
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
