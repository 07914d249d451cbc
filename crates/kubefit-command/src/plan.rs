//! `kubefit plan`.

use kubefit::{File, Format, Plan, Printer, printable};

use crate::arguments::{Arguments, Flag, Subcommand};
use crate::host::is_absent;
use crate::input::{Input, PATHS};
use crate::paths::{joined, within};
use crate::reading::read_file;
use crate::settings::{KUBERNETES, SETTINGS};
use crate::writing::Replacement;
use crate::{Context, Failure, Host, Stream, Verdict};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "plan",
    about: "Give an order that applies the first time, in stages with waits between",
    operands: PATHS,
    flags: &[&[KUBERNETES, OUT], SETTINGS, &[OUTPUT]],
    run,
};

const OUT: Flag = Flag::new(
    "--out",
    "Write numbered manifests and `apply.sh` to this folder",
)
.takes("DIR");
const OUTPUT: Flag = Flag::new("--output", "How to print the plan")
    .short("-o")
    .one_of("FORMAT", &["human", "json"]);

fn run(arguments: &Arguments, context: &Context<'_>) -> Result<Verdict, Failure> {
    let mut input = Input::read(context.host, arguments)?;
    let folder = arguments.value(&OUT);
    if let Some(folder) = folder {
        leave_out_earlier_plan(&mut input, folder)?;
    }
    let plan = input.work("Planning", |checker, files| checker.plan(files));
    if let Some(folder) = folder {
        write_files(context.host, folder, &plan.files)?;
    }
    context.print(&match arguments.choice(&OUTPUT) {
        Format::Json => Printer::json(&plan),
        _ => input.printer(context).plan(&plan),
    })?;
    if let Some(folder) = folder.filter(|_| !plan.stages.is_empty()) {
        let advice = format!(
            "To apply it, run: sh {}\n",
            printable(&joined(folder, "apply.sh"))
        );
        context.write(Stream::Error, advice.as_bytes())?;
    }
    Ok(Verdict::failed_if(plan.summary.errors > 0))
}

/// The folder may lie among the input, as in `kubefit plan . --out plan`.
fn leave_out_earlier_plan(input: &mut Input<'_>, folder: &str) -> Result<(), Failure> {
    if folder.is_empty() {
        return Err(Failure("`--out` needs a folder's name".to_owned()));
    }
    let whole = input.absolute(folder);
    let is_stage = |file: &File| {
        Plan::wrote(&file.text) && within(&whole, &input.absolute(&file.name)).is_some()
    };
    let files: Vec<_> = input
        .files
        .iter()
        .filter(|file| !is_stage(file))
        .cloned()
        .collect();
    if files.is_empty() {
        return Err(Failure(format!(
            "there is nothing to plan, apart from any earlier plan in `{folder}`"
        )));
    }
    input.files = files;
    Ok(())
}

/// Writes nothing unless it may write everything, and then removes the stages that this plan no longer has.
fn write_files(host: &dyn Host, folder: &str, files: &[File]) -> Result<(), Failure> {
    let present = match host.read_folder(folder) {
        Err(error) if !is_absent(&error) => return Err(Failure::of_file("read", folder, &error)),
        listing => listing.unwrap_or_default(),
    };
    let mut stale = Vec::new();
    for entry in present {
        let path = joined(folder, &entry.name);
        let is_ours = || read_file(host, &path).is_ok_and(|file| Plan::wrote(&file.text));
        // Some file systems take no notice of case.
        if files
            .iter()
            .any(|file| file.name.eq_ignore_ascii_case(&entry.name))
        {
            if !is_ours() {
                return Err(Failure(format!(
                    "`{path}` is not from an earlier plan, so nothing was written: choose another folder"
                )));
            }
        } else if is_numbered(&entry.name) && is_ours() {
            stale.push(path);
        }
    }

    host.create_folder(folder)
        .map_err(|error| Failure::of_file("make the folder", folder, &error))?;
    let mut replacement = Replacement::new(host);
    files
        .iter()
        .try_for_each(|file| replacement.add(&joined(folder, &file.name), file.text.as_bytes()))?;
    replacement.commit()?;
    stale.iter().try_for_each(|path| {
        host.remove_file(path)
            .map_err(|error| Failure::of_file("remove", path, &error))
    })
}

/// A copy of a stage under another name is the user's.
fn is_numbered(name: &str) -> bool {
    name.strip_suffix(".yaml").is_some_and(|stem| {
        stem.bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'-')
    })
}
