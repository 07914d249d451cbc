//! `kubefit plan`.

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use kubefit::{File, Format, Omission, Printer, Report, may_hold_secret, printable};
use kubefit_workspace::paths::{joined, within};
use kubefit_workspace::{
    Access, Bundle, Completeness, EntryKind, Failure, Replacement, Stream, is_absent, read_file,
};

use crate::arguments::{HUMAN_OR_JSON, Manifests, Release, one_of};
use crate::input::Input;
use crate::{Context, Verdict};

const SCRIPT: &str = "apply.sh";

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
        let mut plan = input.showing("Planning", || bundle.checker.plan(&files));
        let sources = place(&input, bundle, &mut plan);
        let folder = self.out.as_deref();
        let keeps_earlier_plan =
            folder.is_some_and(|folder| must_keep_earlier_plan(context, folder, &plan));
        if let Some(folder) = folder.filter(|_| !keeps_earlier_plan) {
            write_files(context, folder, &plan.files)?;
        }
        context.print(&match self.output {
            Format::Json => Printer::json(&plan),
            _ => Printer {
                input: &sources,
                ..input.printer(Stream::Output)
            }
            .plan(&plan),
        })?;
        match folder {
            Some(folder) if keeps_earlier_plan => context.warn(&[format!(
                "nothing was written, so that the earlier plan in `{folder}` stays until this input can be read and planned"
            )])?,
            Some(folder) if !plan.stages.is_empty() => {
                let script = printable(&joined(folder, SCRIPT)).into_owned();
                let advice = if plan.left_out.is_empty() {
                    format!("To apply it, run: sh {script}\n")
                } else {
                    format!("To apply it without what is left out, run: ALLOW_INCOMPLETE=1 sh {script}\n")
                };
                context.write(Stream::Error, advice.as_bytes())?;
            }
            _ => {}
        }
        Ok(Verdict::failed_if(
            plan.summary.errors > 0 || !plan.left_out.is_empty(),
        ))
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
            .filter(|(bundle, files)| {
                !files.is_empty() || bundle.completeness != Completeness::Whole
            });
        match (bundles.next(), bundles.next(), &self.out) {
            (Some((bundle, _)), None, _) if bundle.completeness != Completeness::Whole => {
                let cause = bundle
                    .problems
                    .last()
                    .map(|it| format!(" ({}:{}: {})", it.file, it.range.start.line, it.message));
                Err(Failure(format!(
                    "a plan takes a whole bundle, but `{}` cannot be rendered in full{}",
                    bundle.name,
                    cause.unwrap_or_default()
                )))
            }
            (Some(only), None, _) => Ok(only),
            (Some((first, _)), Some((second, _)), _) if first.is_found() || second.is_found() => {
                Err(Failure(format!(
                    "a plan takes one bundle, but there are {}, such as `{}` and `{}`: name the folder of one, or pass `--plain`",
                    bundles.count() + 2,
                    first.name,
                    second.name
                )))
            }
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

/// A slip that makes the input unreadable, or leaves nothing to apply, must not cost a plan that works.
fn must_keep_earlier_plan(context: &Context<'_>, folder: &str, plan: &kubefit::Plan) -> bool {
    let is_unusable = plan.stages.is_empty() || plan.left_out.iter().any(Omission::is_unread);
    is_unusable && is_from_a_plan(context, &joined(folder, SCRIPT))
}

fn is_from_a_plan(context: &Context<'_>, path: &str) -> bool {
    context
        .host
        .kind_of(path)
        .is_ok_and(|kind| kind == EntryKind::File)
        && read_file(context.host, path).is_ok_and(|file| kubefit::Plan::wrote(&file.text))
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
        let is_ours = || is_from_a_plan(context, &path);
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
        let access = if may_hold_secret(&file.text) {
            Access::Private
        } else {
            Access::Usual
        };
        replacement.write(&joined(folder, &file.name), file.text.as_bytes(), access)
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

/// Moves a plan's findings from rendered text to the sources, and returns the files that a printer may quote.
fn place(input: &Input<'_>, bundle: &Bundle, plan: &mut kubefit::Plan) -> Vec<File> {
    let Some(rendering) = &bundle.rendering else {
        return input.files.clone();
    };
    let report = Report {
        kubernetes: plan.kubernetes.clone(),
        diagnostics: std::mem::take(&mut plan.diagnostics),
        summary: plan.summary,
    };
    let placed = input
        .workspace
        .report(std::slice::from_ref(bundle), |_| report.clone());
    (plan.diagnostics, plan.summary) = (placed.report.diagnostics, placed.report.summary);
    for omission in &mut plan.left_out {
        let mut origins = rendering.documents.iter().zip(&rendering.origins);
        if let Some((_, Some(origin))) =
            origins.find(|(document, _)| document.name == omission.file)
        {
            (omission.file, omission.line) = (origin.clone(), 1);
        }
    }
    placed.sources
}
