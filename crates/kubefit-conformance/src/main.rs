//! Compares kubefit with real API servers: `cargo xtask conformance --help`.

mod fixtures;
mod harness;
mod stored;
mod suites;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::harness::{Release, Session, isolation};
use crate::suites::{Selection, Suite};

/// Compares kubefit with real API servers, each in a network namespace that has only loopback.
///
/// Needs Linux with micromamba, unshare, ip, curl and openssl. The servers come from conda-forge on first use.
#[derive(Parser)]
#[command(bin_name = "cargo xtask conformance")]
struct Arguments {
    /// The releases to start, side by side
    #[arg(
        short,
        long,
        value_delimiter = ',',
        default_value = "1.21,1.34",
        value_name = "RELEASE"
    )]
    kubernetes: Vec<Release>,
    /// The suites to run [default: all, or manifests and mutations with --manifests]
    #[arg(long, value_delimiter = ',')]
    suite: Vec<Suite>,
    #[command(flatten)]
    selection: Selection,
    /// Set on the copy of this program that runs inside a release's namespace.
    #[arg(long, hide = true)]
    inside: Option<Release>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.inside {
        Some(release) => run_suites(release, &arguments),
        None => run_releases(&arguments),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run_releases(arguments: &Arguments) -> Result<()> {
    for release in &arguments.kubernetes {
        harness::programs::install(*release)?;
    }
    let start = |release: &Release| {
        Ok((
            *release,
            isolation::rerun_with(&format!("--inside={release}"))?,
        ))
    };
    let mut failed = Vec::new();
    for (release, mut copy) in arguments
        .kubernetes
        .iter()
        .map(start)
        .collect::<Result<Vec<_>>>()?
    {
        if !copy.wait()?.success() {
            failed.push(release.to_string());
        }
    }
    ensure!(
        failed.is_empty(),
        "conformance failed on {}",
        failed.join(" and ")
    );
    Ok(())
}

fn run_suites(release: Release, arguments: &Arguments) -> Result<()> {
    let session = Session::enter(release)?;
    let (mut cases, mut gaps) = (0, 0);
    let suites = match arguments.suite.as_slice() {
        [] => arguments.selection.suites(),
        named => named.to_vec(),
    };
    for suite in suites {
        let started = Instant::now();
        let tally = suite.run(&session, &arguments.selection)?;
        let title = format!("{release} {}", format!("{suite:?}").to_lowercase());
        let details: String = tally
            .gaps
            .iter()
            .map(|gap| format!("{title}: {gap}\n\n"))
            .collect();
        let agreed = tally.cases - tally.gaps.len();
        let accuracy = tally
            .accuracy
            .map(|accuracy| format!("; {accuracy}"))
            .unwrap_or_default();
        println!(
            "{details}{title}: {agreed} of {} agree ({:.0?}){accuracy}",
            tally.cases,
            started.elapsed()
        );
        cases += tally.cases;
        gaps += tally.gaps.len();
    }
    ensure!(cases > 0, "nothing was selected on {release}");
    ensure!(
        gaps == 0,
        "kubefit and {release} disagree on {gaps} of {cases} cases"
    );
    Ok(())
}
