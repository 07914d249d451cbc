//! The project's automation: `cargo xtask --help`.

mod bench;
mod build;
mod generate;
mod reference;
mod tools;
mod verify;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::build::Profile;

/// Builds, tests and generates kubefit. Each task fetches what it needs, given rustup and Node.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the npm package into npm/dist and the page into web/dist
    Build {
        /// Build the package alone, quickly; its wasm is larger and slower
        #[arg(long)]
        dev: bool,
        /// Build the package alone, as it is published
        #[arg(long, conflicts_with = "dev")]
        package: bool,
    },
    /// Build everything and serve the page on this machine
    Serve,
    /// Build everything and run every test
    Test {
        /// Test the quick build of the package
        #[arg(long)]
        dev: bool,
    },
    /// Check formatting, lints and types, in Rust and TypeScript
    Lint,
    /// Compare kubefit with real API servers
    #[command(disable_help_flag = true)]
    Conformance {
        /// See `cargo xtask conformance --help`
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Measure speed, memory and size, as ratios in one run
    Bench(bench::Arguments),
    /// Write docs/rules.md from the rules' doc comments
    Rules {
        /// Write nothing, and fail if the committed page is stale
        #[arg(long)]
        check: bool,
    },
    /// Write npm/src/types.ts from the Rust types
    Types,
    /// Generate the version tables from upstream's OpenAPI files
    Generate(generate::Arguments),
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Build { dev: true, .. } => build::package(Profile::Dev),
        Task::Build { package: true, .. } => build::package(Profile::Release),
        Task::Build { .. } => build::everything(Profile::Release),
        Task::Serve => build::serve(),
        Task::Test { dev } => verify::test(if dev { Profile::Dev } else { Profile::Release }),
        Task::Lint => verify::lint(),
        // A crate of its own, so that building the package does not compile it.
        Task::Conformance { arguments } => {
            // The same build as for the tests, so that the core is not compiled again with other features.
            tools::run("cargo build --quiet --workspace --all-targets")?;
            let program = tools::target_folder()?.join("debug/kubefit-conformance");
            tools::finish(
                std::process::Command::new(program)
                    .args(arguments)
                    .current_dir(tools::path("")),
            )
        }
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Rules { check: true } => reference::check(),
        Task::Rules { check: false } => reference::write(),
        Task::Types => build::write_types(),
        Task::Generate(arguments) => generate::run(&arguments),
    }
}
