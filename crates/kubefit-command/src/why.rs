//! `kubefit why`.

use std::collections::HashSet;
use std::io;

use clap::Args;
use kubefit::{Checker, Explanation, Format, MAX_LOG_BYTES, ObjectName, Options, Printer};
use kubefit_workspace::{Build, Bundle, Failure, Placed, STANDARD_INPUT, Saved, Stream};

use crate::arguments::{HUMAN_OR_JSON, Manifests, Release, one_of};
use crate::input::Input;
use crate::{Context, Verdict};

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 explained, 1 not recognised, 2 could not run.",
    mut_arg("paths", |paths| paths.help("The repositories, folders and files that were applied, if they are at hand"))
)]
pub(crate) struct Why {
    /// The message, or a whole log [default: standard input]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    error: Option<String>,
    /// How to print the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "human", value_parser = one_of::<Format>(HUMAN_OR_JSON))]
    output: Format,
    #[command(flatten)]
    release: Release,
    #[command(flatten)]
    manifests: Manifests,
}

impl Why {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let error = self.error(context)?;
        if self.manifests.paths.is_empty() {
            let checker = Checker::new(Options {
                kubernetes: self.release.kubernetes.clone(),
                ..Options::default()
            })?;
            let printer = Printer {
                input: &[],
                installed: &[],
                color: context.uses_color(Stream::Output),
            };
            return self.print(context, printer, &checker.why(&error, &[]));
        }

        let input = Input::read(context, &self.manifests, Some(&self.release))?;
        let inquiry = input.bundles[0].checker.inquire(&error);
        let Placed { report, sources } = input.showing("Checking", || {
            input.workspace.report(&input.bundles, |bundle| {
                inquiry.check(&bundle.checker, &|checker| {
                    checker.check_with_patches(&bundle.files, &bundle.patches)
                })
            })
        });
        let explanation = inquiry.explain(Some(report.diagnostics), &takes_values(&input.bundles));
        if explanation.causes.iter().any(|it| it.cluster.is_some()) {
            context.warn(&input.gaps())?;
        }
        let printer = Printer {
            input: &sources,
            ..input.printer(Stream::Output)
        };
        self.print(context, printer, &explanation)
    }

    fn error(&self, context: &Context<'_>) -> Result<String, Failure> {
        const WAYS: &str = "pipe it in, as in `kubefit why < deploy.log`, or pass `--error TEXT`";
        if let Some(error) = &self.error {
            return Ok(error.clone());
        }
        if self.manifests.paths.iter().any(|it| it == STANDARD_INPUT) {
            return Err(Failure::new(
                "standard input cannot hold both the error and the manifests: pass `--error TEXT`",
            ));
        }
        let bytes = match context.host.is_terminal(Stream::Input) {
            true => Ok(Vec::new()),
            false => context.host.read_input(MAX_LOG_BYTES),
        };
        match bytes {
            Ok(bytes) if bytes.trim_ascii().is_empty() => {
                Err(Failure(format!("no error given: {WAYS}")))
            }
            Ok(bytes) => Ok(Saved(bytes).text().into_owned()),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(Failure(format!(
                "the log is larger than {} MiB: give the part around the failure",
                MAX_LOG_BYTES >> 20
            ))),
            Err(error) => Err(Failure::of_io("read", "standard input", &error)),
        }
    }

    fn print(
        &self,
        context: &Context<'_>,
        printer: Printer<'_>,
        explanation: &Explanation,
    ) -> Result<Verdict, Failure> {
        context.print(&match self.output {
            Format::Json => Printer::json(explanation),
            _ => printer.explanation(explanation),
        })?;
        Ok(Verdict::failed_if(explanation.causes.is_empty()))
    }
}

/// Tells whether an object may come from a chart, or have Flux's variables. Other values may make a chart give a kind
/// that it lacks now, so only a kind that plain manifests alone have is ruled out.
fn takes_values(bundles: &[Bundle]) -> impl Fn(&ObjectName) -> bool {
    let (mut plain, mut filled, mut has_values) = (HashSet::new(), HashSet::new(), false);
    for bundle in bundles {
        let is_filled = (bundle.recipe.as_ref())
            .is_some_and(|it| it.variables.is_some() || matches!(it.build, Build::Helm(_)));
        has_values |= is_filled;
        for file in &bundle.files {
            let is_filled = is_filled || file.text.contains("# Source: ");
            has_values |= is_filled;
            let kinds = file.text.lines().filter_map(|it| it.strip_prefix("kind: "));
            if is_filled { &mut filled } else { &mut plain }.extend(kinds.map(str::trim));
        }
    }
    move |object| {
        let kind = object.kind.as_deref().unwrap_or_default();
        has_values && (filled.contains(kind) || !plain.contains(kind))
    }
}
