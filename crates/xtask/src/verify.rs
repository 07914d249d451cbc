//! Tests and lints.

use std::env::consts::EXE_SUFFIX;
use std::fs;

use anyhow::{Result, ensure};

use crate::build::{self, Profile, TYPES_FILE};
use crate::tools::{self, command, finish, path, run};

pub fn test(profile: Profile) -> Result<()> {
    run("cargo test --workspace")?;
    run("cargo build --package kubefit-cli")?;
    build::everything(profile)?;

    let native = tools::target_folder()?.join(format!("debug/kubefit{EXE_SUFFIX}"));
    let mut suites: Vec<_> = fs::read_dir(path("tests"))?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    suites.retain(|file| file.to_string_lossy().ends_with(".test.js"));
    let mut package_tests = command("node --test")?;
    package_tests.args(suites).env("KUBEFIT_NATIVE", native);
    for mut tests in [package_tests, command("npm run test:web")?] {
        tools::provide_browser(&mut tests)?;
        finish(&mut tests)?;
    }
    Ok(())
}

pub fn lint() -> Result<()> {
    run("cargo fmt --all --check")?;
    run("cargo clippy --workspace --all-targets --all-features -- --deny warnings")?;
    let kept = fs::read_to_string(path(TYPES_FILE))?;
    ensure!(kept.lines().eq(build::types()?.lines()), "{TYPES_FILE} is out of date: run `cargo xtask types`");

    // TypeScript imports the bindings and the package's declarations.
    build::package(Profile::Dev)?;
    run("biome ci --error-on-warnings")?;
    for project in ["bench", "npm", "web"] {
        run(&format!("tsc --project {project}"))?;
    }
    Ok(())
}
