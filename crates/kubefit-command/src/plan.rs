//! `kubefit plan`.

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use kubefit::{File, Format, Printer, printable};
use kubefit_workspace::paths::{joined, within};
use kubefit_workspace::{
    Access, Bundle, EntryKind, Failure, Replacement, Stream, is_absent, read_file,
};

use crate::arguments::{HUMAN_OR_JSON, Manifests, Release, one_of};
use crate::input::Input;
use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Plan {
    /// Write numbered manifests and `apply.sh` to this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = NonEmptyStringValueParser::new())]
    out: Option<String>,
    /// How to print the plan
    #[arg(short, long, value_name = "FORMAT", default_value = "human", value_parser = one_of::<Format>(HUMAN_OR_JSON))]
    output: Format,
    #[command(flatten)]
    release: Release,
    #[command(flatten)]
    manifests: Manifests,
}

impl Plan {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let input = Input::read(context, &self.manifests, Some(&self.release))?;
        let (bundle, files) = self.only_bundle(&input)?;
        let plan = input.showing("Planning", || bundle.checker.plan(&files));
        if let Some(folder) = &self.out {
            write_files(context, folder, &plan.files)?;
        }
        context.print(&match self.output {
            Format::Json => Printer::json(&plan),
            _ => input.printer(Stream::Output).plan(&plan),
        })?;
        if let Some(folder) = self.out.as_ref().filter(|_| !plan.stages.is_empty()) {
            let advice = format!(
                "To apply it, run: sh {}\n",
                printable(&joined(folder, "apply.sh"))
            );
            context.write(Stream::Error, advice.as_bytes())?;
        }
        Ok(Verdict::failed_if(plan.summary.errors > 0))
    }

    /// The bundle to plan, with its files less any earlier plan's.
    fn only_bundle<'a>(&self, input: &'a Input<'_>) -> Result<(&'a Bundle, Vec<File>), Failure> {
        let with_files = |bundle: &'a Bundle| {
            let files = bundle
                .files
                .iter()
                .filter(|file| !self.is_earlier_stage(input, file));
            (bundle, files.cloned().collect::<Vec<_>>())
        };
        let mut bundles = input
            .bundles
            .iter()
            .map(with_files)
            .filter(|(_, files)| !files.is_empty());
        match (bundles.next(), bundles.next(), &self.out) {
            (Some(only), None, _) => Ok(only),
            (Some((_, first)), Some((_, second)), _) => Err(Failure(format!(
                "a plan takes one bundle, but `{}` and `{}` do not share a config file: plan them apart, or choose \
                 one with `--config`",
                first[0].name, second[0].name
            ))),
            (None, _, None) => Ok(with_files(&input.bundles[0])),
            (None, _, Some(folder)) => Err(Failure(format!(
                "there is nothing to plan, apart from any earlier plan in `{folder}`"
            ))),
        }
    }

    /// The plan's folder may lie among the input, as in `kubefit plan . --out plan`.
    fn is_earlier_stage(&self, Input { workspace, .. }: &Input<'_>, file: &File) -> bool {
        self.out.as_ref().is_some_and(|folder| {
            kubefit::Plan::wrote(&file.text)
                && within(&workspace.absolute(folder), &workspace.absolute(&file.name)).is_some()
        })
    }
}

/// Writes nothing unless it may write everything, and then removes the stages that this plan no longer has.
fn write_files(context: &Context<'_>, folder: &str, files: &[File]) -> Result<(), Failure> {
    let host = context.host;
    let present = match host.read_folder(folder) {
        Err(error) if !is_absent(&error) => return Err(Failure::of_file("read", folder, &error)),
        listing => listing.unwrap_or_default(),
    };
    let mut stale = Vec::new();
    for entry in present {
        let path = joined(folder, &entry.name);
        let is_ours = || {
            host.kind_of(&path)
                .is_ok_and(|kind| kind == EntryKind::File)
                && read_file(host, &path).is_ok_and(|file| kubefit::Plan::wrote(&file.text))
        };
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
    files.iter().try_for_each(|file| {
        replacement.write(
            &joined(folder, &file.name),
            file.text.as_bytes(),
            Access::Usual,
        )
    })?;
    context.warn(&replacement.commit()?)?;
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
