//! The project's automation: `cargo xtask --help`.

mod generate;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Generates the version tables from upstream's OpenAPI files
    Generate {
        /// Holds a v1.N.json or v1.N.json.xz for each release
        #[arg(default_value = "../shared/kubernetes")]
        folder: PathBuf,
        /// Writes nothing, and fails if the committed tables are stale
        #[arg(long)]
        check: bool,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Generate { folder, check: true } => generate::check_tables(&folder),
        Task::Generate { folder, check: false } => generate::tables(&folder),
    }
}
