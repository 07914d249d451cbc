//! The paths and flags of every subcommand that takes manifests.

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use kubefit::{Applier, Level};
use kubefit_workspace::{ConfigChoice, Connection, Failure, Overrides, Patterns, Previous};

use super::{named, one_of};

const CLUSTER: &str = "The cluster";
const REPOSITORIES: &str = "Repositories";
const CONFIG: &str = "Config";

#[derive(Args)]
pub(crate) struct Release {
    /// The cluster's release, such as 1.34 [default: a snapshot's, or the newest known]
    #[arg(short, long, value_name = "RELEASE", help_heading = CLUSTER)]
    pub kubernetes: Option<String>,
}

#[derive(Args)]
pub(crate) struct Manifests {
    /// Repositories, folders and files. `-`, or no path, is standard input
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<String>,
    /// What to call standard input in reports
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    stdin_name: Option<String>,

    /// Read the release and what is installed from the cluster, through kubectl
    #[arg(long, help_heading = CLUSTER)]
    cluster: bool,
    /// The same, for this context of the kubeconfig
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new(), help_heading = CLUSTER)]
    context: Option<String>,
    /// The namespace of objects that name none
    #[arg(short, long, value_name = "NAME", help_heading = CLUSTER)]
    namespace: Option<String>,
    /// The program that applies the manifests [default: Helm for a chart, or else kubectl]
    #[arg(long, value_name = "NAME", value_parser = one_of::<Applier>(Applier::NAMES), help_heading = CLUSTER)]
    applier: Option<Applier>,
    /// Each file is an apply of its own, with time between
    #[arg(long, help_heading = CLUSTER)]
    each_file: Option<bool>,
    /// What the cluster already runs, such as a snapshot or CRDs; may be repeated
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = CLUSTER)]
    installed: Option<Vec<String>>,
    /// JSON Schemas for the kinds whose CRD is not at hand; may be repeated
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = CLUSTER)]
    schemas: Option<Vec<String>>,
    /// The manifests as they were last applied; may be repeated
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = CLUSTER)]
    previous: Option<Vec<String>>,
    /// The commit that was last applied, such as origin/main
    #[arg(long, value_name = "GIT_REF", conflicts_with = "previous", help_heading = CLUSTER)]
    since: Option<String>,
    /// The cluster holds only its defaults and what is installed
    #[arg(long, help_heading = CLUSTER)]
    fresh: Option<bool>,
    /// The gates in which the cluster differs from the defaults
    #[arg(long, value_name = "GATE=true,...", help_heading = CLUSTER)]
    feature_gates: Vec<String>,
    /// The off-by-default APIs that the cluster serves
    #[arg(long, value_name = "GROUP/VERSION,...", help_heading = CLUSTER)]
    apis: Option<Vec<String>>,

    /// Read folders as `kubectl apply -R -f` does, and render nothing
    #[arg(long, help_heading = REPOSITORIES)]
    plain: bool,
    /// Take the paths for the bundles that they go into
    #[arg(long, conflicts_with = "plain", help_heading = REPOSITORIES)]
    containing: bool,
    /// Let kustomize and Helm download remote bases and charts
    #[arg(long, help_heading = REPOSITORIES)]
    allow_downloads: bool,
    /// How long one render may take [default: 60]
    #[arg(long, value_name = "SECONDS", help_heading = REPOSITORIES)]
    render_timeout: Option<u32>,

    /// Levels for rules: off, note, warning or error
    #[arg(long, value_name = "RULE=LEVEL,...", help_heading = CONFIG)]
    rules: Vec<String>,
    /// Files and folders that are not read
    #[arg(long, value_name = "PATTERN,...", help_heading = CONFIG)]
    skip_paths: Option<Vec<String>>,
    /// Kinds that get no findings
    #[arg(long, value_name = "KIND,...", help_heading = CONFIG)]
    skip_kinds: Option<Vec<String>>,
    /// Kinds whose objects are errors
    #[arg(long, value_name = "KIND,...", help_heading = CONFIG)]
    reject_kinds: Option<Vec<String>>,
    /// The config file for all files [default: each one's nearest .kubefit.yaml]
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath, help_heading = CONFIG)]
    config: Option<String>,
    /// Read no config file
    #[arg(long, help_heading = CONFIG)]
    no_config: bool,
}

impl Manifests {
    pub fn overrides(&self, release: Option<&Release>) -> Result<Overrides, Failure> {
        let config = match (&self.config, self.no_config) {
            (Some(_), true) => {
                return Err(Failure::new("give `--config` or `--no-config`, not both"));
            }
            (Some(path), false) => ConfigChoice::Given(path.clone()),
            (None, true) => ConfigChoice::None,
            (None, false) => ConfigChoice::Nearest,
        };
        let skip_paths = self.skip_paths.as_deref().map(items);
        Ok(Overrides {
            config,
            kubernetes: release.and_then(|release| release.kubernetes.clone()),
            namespace: self.namespace.clone(),
            applier: self.applier,
            each_file: self.each_file,
            fresh: self.fresh,
            installed: self.installed.clone(),
            schemas: (self.schemas.clone())
                .map(|folders| folders.into_iter().filter(|it| !it.is_empty()).collect()),
            feature_gates: pairs(&self.feature_gates, |value| value.parse().ok()).map_err(
                |item| invalid_pair("--feature-gates", &item, "GATE", &["true", "false"]),
            )?,
            apis: self.apis.as_deref().map(items),
            rules: pairs(&self.rules, |level| named(level).ok())
                .map_err(|item| invalid_pair("--rules", &item, "RULE", Level::NAMES))?,
            skip_paths: skip_paths.as_deref().map(Patterns::new).transpose()?,
            skip_kinds: self.skip_kinds.as_deref().map(items),
            reject_kinds: self.reject_kinds.as_deref().map(items),
            previous: (self.previous.clone().map(Previous::Paths))
                .or(self.since.clone().map(Previous::Commit)),
            cluster: (self.cluster || self.context.is_some()).then(|| Connection {
                context: self.context.clone(),
            }),
            standard_input_name: self.stdin_name.clone(),
            plain: self.plain,
            containing: self.containing,
            allows_downloads: self.allow_downloads,
            render_seconds: self.render_timeout,
        })
    }
}

/// The items of values such as `a, b`. An empty value has none, and so clears the config file's list.
fn items(lists: &[String]) -> Vec<String> {
    let items = lists.iter().flat_map(|list| list.split(',')).map(str::trim);
    items
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The items of values such as `a=on,b=off`, or the first one that cannot be read.
fn pairs<T>(lists: &[String], read: fn(&str) -> Option<T>) -> Result<Vec<(String, T)>, String> {
    let pair = |item: &str| {
        let (name, value) = item.split_once('=')?;
        Some((name.to_owned(), read(value)?))
    };
    items(lists)
        .into_iter()
        .map(|item| pair(&item).ok_or(item))
        .collect()
}

fn invalid_pair(flag: &str, item: &str, name: &str, values: &[&str]) -> Failure {
    let forms: Vec<_> = values
        .iter()
        .map(|value| format!("{name}={value}"))
        .collect();
    Failure(format!(
        "`{flag}` cannot be `{item}`: write {}",
        forms.join(" or ")
    ))
}
