//! The words of the command line. The doc comments on its types are the text of `--help`.

mod manifests;

use std::any::TypeId;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ColorChoice, CommandFactory, FromArgMatches, Parser};
use serde::de::{DeserializeOwned, value};

pub(crate) use self::manifests::{Manifests, Release};
use crate::bundles::Bundles;
use crate::check::Check;
use crate::completions::Completions;
use crate::explain::Explain;
use crate::fix::Fix;
use crate::plan::Plan;
use crate::schemas::Schemas;
use crate::snapshot::Snapshot;
use crate::versions::Versions;
use crate::why::Why;

/// The output formats of the subcommands that CI systems do not read.
pub(crate) const HUMAN_OR_JSON: &[&str] = &["human", "json"];

/// Tells whether Kubernetes manifests will apply on a given release, without a cluster
#[derive(Parser)]
#[command(
    name = "kubefit",
    version,
    no_binary_name = true,
    args_override_self = true,
    after_help = "Exit codes: 0 no errors, 1 errors found, 2 could not run."
)]
pub(crate) struct Arguments {
    /// When to colour the output
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        display_order = 100
    )]
    pub color: ColorChoice,
    #[command(subcommand)]
    pub subcommand: Subcommand,
}

#[derive(clap::Subcommand)]
pub(crate) enum Subcommand {
    /// Say what will be refused on one release, and why
    Check(Check),
    /// Say on which releases the manifests apply, and what stops them on the others
    Versions(Versions),
    /// Repair manifests in place, and migrate them to the APIs of one release
    Fix(Fix),
    /// Give an order that applies the first time, in stages with waits between
    Plan(Plan),
    /// Say why a deploy failed, from its error or its log, and where in the manifests
    Why(Why),
    /// List the bundles that would be checked, and how each is made
    Bundles(Bundles),
    /// Download the JSON Schemas of the custom kinds whose CRD is not at hand
    Schemas(Schemas),
    /// Print what a cluster is like, as a file for --installed
    Snapshot(Snapshot),
    /// Describe a rule, or list them all
    Explain(Explain),
    /// Run the language server, for an editor
    Lsp {
        /// Speak on standard input and output, which is the default
        #[arg(long = "stdio")]
        _stdio: bool,
    },
    /// Print the JSON Schema of .kubefit.yaml, with which an editor completes and checks it
    ConfigSchema,
    /// Print the script with which a shell completes kubefit's words
    Completions(Completions),
}

impl Arguments {
    /// A request for help or for the version is an error too.
    pub fn read(words: &[String]) -> Result<Self, clap::Error> {
        let command = Self::command()
            .bin_name("kubefit")
            .mut_subcommands(|subcommand| subcommand.mut_args(with_optional_value));
        Self::from_arg_matches(&command.try_get_matches_from(words)?)
    }
}

pub(crate) fn is_switch(flag: &Arg) -> bool {
    flag.get_value_parser().type_id() == TypeId::of::<bool>()
}

/// Lets every switch be written as in `--fresh=false`, which overrides the config file.
fn with_optional_value(flag: Arg) -> Arg {
    if !is_switch(&flag) {
        return flag;
    }
    let default = matches!(flag.get_action(), ArgAction::SetTrue).then_some("false");
    flag.action(ArgAction::Set)
        .num_args(0..=1)
        .require_equals(true)
        .value_name("BOOL")
        .default_values(default)
        .default_missing_value("true")
        .hide_default_value(true)
        .hide_possible_values(true)
}

/// Reads one of the engine's enums, by these names for it.
pub(crate) fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| named(&name))
}

/// The engine's enums have the same names here as in the JavaScript API.
fn named<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(value::StrDeserializer::new(name))
}
