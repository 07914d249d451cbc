//! `kubefit schemas`.

use std::collections::BTreeSet;

use clap::{Args, ValueHint};
use kubefit::{SchemaName, printable};
use kubefit_workspace::{Bundle, Download, Failure, Fetched, SchemaLocation};

use crate::arguments::{Manifests, Release};
use crate::input::Input;
use crate::{Context, Verdict};

#[derive(Args)]
pub(crate) struct Schemas {
    /// The folder to fill, for `--schemas`
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: String,
    /// A URL or path, as in kubeconform's -schema-location; may be repeated [default: the public CRDs-catalog]
    #[arg(long, value_name = "TEMPLATE")]
    from: Vec<String>,
    /// Download again the schemas that the folder has
    #[arg(long)]
    refresh: bool,
    /// How long one download may take
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=3600))]
    timeout: u32,
    #[command(flatten)]
    release: Release,
    #[command(flatten)]
    manifests: Manifests,
}

#[derive(Default)]
struct Tally {
    written: usize,
    kept: usize,
    absent: usize,
}

impl Schemas {
    pub fn run(&self, context: &Context<'_>) -> Result<Verdict, Failure> {
        if self.out.is_empty() {
            return Err(Failure::new("`--out` needs the name of a folder"));
        }
        let locations = SchemaLocation::parse_all(&self.from)?;
        (locations.iter()).try_for_each(|location| location.require_folder(context.host))?;
        let input = self.read(context)?;
        context.warn(&input.gaps())?;
        let names: BTreeSet<_> = input
            .bundles
            .iter()
            .flat_map(Bundle::schema_names)
            .collect();
        // An empty folder is still one that `--schemas` takes.
        (context.host.create_folder(&self.out))
            .map_err(|error| Failure::of_file("make", &self.out, &error))?;
        if names.is_empty() {
            return context
                .answer("No schema is needed: every kind is built in, or has its CRD at hand\n");
        }
        let download = Download {
            host: context.host,
            locations: &locations,
            folder: &self.out,
            release: &as_in_kubeconform(input.bundles[0].options.kubernetes.as_deref()),
            seconds: self.timeout,
            refreshes: self.refresh,
        };
        let mut tally = Tally::default();
        download.run(
            &Vec::from_iter(names.iter().cloned()),
            &mut |name, result| tally.tell(context, &download, name, result),
        )?;
        self.conclude(context, &tally, names.len())
    }

    fn read<'a>(&self, context: &'a Context<'a>) -> Result<Input<'a>, Failure> {
        let mut overrides = self.manifests.overrides(Some(&self.release))?;
        // The config file may name the folder before it exists. Once it does, its files are no manifests.
        let exists = context.host.kind_of(&self.out).is_ok();
        overrides.schemas = Some(Vec::from_iter(exists.then(|| self.out.clone())));
        let paths = match self.manifests.paths.as_slice() {
            [] => &[".".to_owned()],
            paths => paths,
        };
        Input::read_paths(context, paths, overrides)
    }

    fn conclude(
        &self,
        context: &Context<'_>,
        tally: &Tally,
        all: usize,
    ) -> Result<Verdict, Failure> {
        let Tally {
            written,
            kept,
            absent,
        } = *tally;
        let out = printable(&self.out);
        context.print(&format!(
            "Schemas in `{out}`: {written} downloaded, {kept} there already, {absent} not found\n"
        ))?;
        match all - written - kept - absent {
            0 if written > 0 => context.print(&format!(
                "Commit the folder, and check with `--schemas {out}` or name it under `schemas` in .kubefit.yaml\n"
            ))?,
            0 => {}
            failed => {
                return Err(Failure(format!(
                    "{failed} of {all} could not be downloaded, and no file is spoilt: run this again for the rest"
                )));
            }
        }
        Ok(Verdict::failed_if(absent > 0))
    }
}

impl Tally {
    fn tell(
        &mut self,
        context: &Context<'_>,
        download: &Download<'_>,
        name: &SchemaName,
        result: &Fetched,
    ) -> Result<(), Failure> {
        match result {
            Fetched::Written => {
                self.written += 1;
                context.print(&format!("{}\n", printable(&download.path_of(name))))
            }
            Fetched::Kept => {
                self.kept += 1;
                Ok(())
            }
            Fetched::Absent(asked) => {
                self.absent += 1;
                let is_remote = asked.iter().any(|address| address.contains("://"));
                let status = if is_remote { " (404)" } else { "" };
                context.warn(&[format!(
                    "`{name}` was not found{status} at {}: check the kind's spelling, or give its CRD with `--installed`",
                    asked.join(" or ")
                )])
            }
            Fetched::Spoilt(reason) | Fetched::Unavailable(reason) => {
                context.warn(std::slice::from_ref(reason))
            }
        }
    }
}

/// Such as `v1.30.0`. The release is known to be valid.
fn as_in_kubeconform(release: Option<&str>) -> String {
    let Some(release) = release else {
        return "master".to_owned();
    };
    let numbers = release.trim_start_matches('v').split(['-', '+']).next();
    let numbers = numbers.unwrap_or_default().split('.').chain(["0"]).take(3);
    let numbers = numbers.map(|number| number.parse::<u32>().unwrap_or_default().to_string());
    format!("v{}", numbers.collect::<Vec<_>>().join("."))
}
