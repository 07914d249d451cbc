//! `kubefit bundles`.

use clap::Args;
use kubefit::{Applier, Format, Printer, printable};
use kubefit_workspace::{Build, Bundle, Completeness, Failure, KnownAs};
use serde::Serialize;

use crate::arguments::{HUMAN_OR_JSON, Manifests, Release, one_of};
use crate::input::Input;
use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Bundles {
    /// How to print the list
    #[arg(short, long, value_name = "FORMAT", default_value = "human", value_parser = one_of::<Format>(HUMAN_OR_JSON))]
    output: Format,
    #[command(flatten)]
    release: Release,
    #[command(flatten)]
    manifests: Manifests,
}

/// A bundle as the JSON output has it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Description<'a> {
    name: &'a str,
    known_as: KnownAs,
    /// `kustomize` or `helm`.
    renderer: Option<&'static str>,
    path: Option<&'a str>,
    values: &'a [String],
    applier: Applier,
    namespace: Option<&'a str>,
    kubernetes: Option<&'a str>,
    completeness: Completeness,
    sources: Vec<&'a str>,
    problems: Vec<String>,
}

impl Bundles {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        let paths = match self.manifests.paths.as_slice() {
            [] => &[".".to_owned()],
            paths => paths,
        };
        let input = Input::read_paths(
            context,
            paths,
            self.manifests.overrides(Some(&self.release))?,
        )?;
        let is_listed = |bundle: &&Bundle| bundle.is_found() || !bundle.files.is_empty();
        let descriptions: Vec<_> = input
            .bundles
            .iter()
            .filter(is_listed)
            .map(Description::of)
            .collect();
        context.answer(&match self.output {
            Format::Json => Printer::json(&descriptions),
            _ => descriptions
                .iter()
                .map(Description::for_people)
                .collect::<Vec<_>>()
                .join("\n"),
        })
    }
}

impl<'a> Description<'a> {
    fn of(bundle: &'a Bundle) -> Self {
        let (renderer, values) = match bundle.recipe.as_ref().map(|recipe| &recipe.build) {
            Some(Build::Kustomize { .. }) => (Some("kustomize"), [].as_slice()),
            Some(Build::Helm(chart)) => (Some("helm"), chart.values_files.as_slice()),
            None => (None, [].as_slice()),
        };
        let sources = if renderer.is_some() {
            &bundle.sources
        } else {
            &bundle.files
        };
        let problem = |it: &kubefit::Diagnostic| {
            format!("{}:{}: {}", it.file, it.range.start.line, it.message)
        };
        Self {
            name: &bundle.name,
            known_as: bundle.known_as,
            renderer,
            path: bundle.recipe.as_ref().map(|recipe| recipe.entry()),
            values,
            applier: bundle.options.applier,
            namespace: bundle.options.namespace.as_deref(),
            kubernetes: bundle.options.kubernetes.as_deref(),
            completeness: bundle.completeness,
            sources: sources.iter().map(|file| file.name.as_str()).collect(),
            problems: bundle.problems.iter().map(problem).collect(),
        }
    }

    fn for_people(&self) -> String {
        let reason = match self.known_as {
            KnownAs::Given | KnownAs::Unused => "named on the command line",
            KnownAs::Configured => "named in .kubefit.yaml",
            KnownAs::Kustomization => "a kustomization that no other includes",
            KnownAs::Chart => "a chart with its default values",
            KnownAs::ChartTest => "a chart with the values of one of its tests",
            KnownAs::Flux => "delivered by Flux",
            KnownAs::ArgoCd => "delivered by Argo CD",
            KnownAs::Folder => "a folder of manifests that nothing else uses",
        };
        let mut lines = vec![self.name.to_owned(), format!("  {reason}")];
        if !self.sources.is_empty() {
            let files = format!(
                "{} file{}",
                self.sources.len(),
                if self.sources.len() == 1 { "" } else { "s" }
            );
            let mut line = match (self.renderer, self.path) {
                (Some(renderer), Some(path)) => {
                    format!("  {files}, rendered by {renderer} from {path}")
                }
                _ => format!("  {files}, as written"),
            };
            line += &format!(", applied by {}", Applier::NAMES[self.applier as usize]);
            line.extend(
                self.namespace
                    .map(|name| format!(" in the namespace {name}")),
            );
            line.extend(self.kubernetes.map(|release| format!(" on {release}")));
            lines.push(line);
        }
        lines.extend(self.problems.iter().map(|problem| format!("  {problem}")));
        lines
            .iter()
            .map(|line| printable(line).into_owned() + "\n")
            .collect()
    }
}
