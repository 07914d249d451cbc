//! The subcommands, and the flags that several of them take. Doc comments here are the text of `--help`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use kubefit::Applier;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::check::Check;
use crate::explain::Explain;
use crate::plan::Plan;
use crate::versions::Versions;

/// Tells whether Kubernetes manifests will apply on a given release, without a cluster.
#[derive(Parser)]
#[command(name = "kubefit", bin_name = "kubefit", no_binary_name = true, version)]
#[command(after_help = "Exit codes: 0 no errors, 1 errors found, 2 could not run.")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// When to colour the output
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    pub color: Color,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say what will be refused on one release, and why
    Check(Check),
    /// Say on which releases the manifests apply, and what stops them on the others
    Versions(Versions),
    /// Give an order that applies the first time, in stages with waits between
    Plan(Plan),
    /// Describe a rule, or list them all
    Explain(Explain),
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Color {
    Auto,
    Always,
    Never,
}

#[derive(Args)]
pub(crate) struct ReleaseFlag {
    /// The cluster's release, such as 1.34 or v1.29.4-eks-036c24b [default: the newest known]
    #[arg(short, long, value_name = "RELEASE")]
    pub kubernetes: Option<String>,
}

#[derive(Args)]
pub(crate) struct BundleFlags {
    /// Files and folders, in the order in which they are applied; `-` is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<String>,
    /// The namespace of objects that name none [default: default]
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// The program that applies the manifests
    #[arg(long, default_value = "kubectl")]
    #[arg(value_parser = one_of::<Applier>(&["kubectl", "kubectl-server-side", "helm3", "helm4", "argocd", "flux"]))]
    pub applier: Applier,
    /// Each file is an apply of its own, with time between for CRDs to be established
    #[arg(long)]
    pub each_file: bool,
    /// What the cluster already runs: CRD files, or the output of `kubectl get -o yaml`; may be repeated
    #[arg(long, value_name = "PATH")]
    pub installed: Vec<String>,
    /// The cluster holds only its defaults and what is installed, so whatever else is missing is an error
    #[arg(long)]
    pub fresh: bool,
    /// The feature gates in which the cluster differs from the defaults
    #[arg(long, value_name = "GATE=true,...", value_delimiter = ',', value_parser = feature_gate)]
    pub feature_gates: Vec<(String, bool)>,
    /// The off-by-default APIs that the cluster serves
    #[arg(long, value_name = "GROUP/VERSION,...", value_delimiter = ',')]
    pub apis: Vec<String>,
}

/// Reads one of the core's enums by the names that the JavaScript API uses for it.
pub(crate) fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names)
        .try_map(|name| -> Result<T, value::Error> { T::deserialize(name.into_deserializer()) })
}

fn feature_gate(setting: &str) -> Result<(String, bool), &'static str> {
    let parsed = setting.split_once('=').and_then(|(gate, on)| Some((gate.trim().to_owned(), on.trim().parse().ok()?)));
    parsed.ok_or("write GATE=true or GATE=false")
}
