//! Tests and lints.

use std::env::consts::EXE_SUFFIX;
use std::{fs, thread};

use anyhow::{Result, ensure};

use crate::build::{self, Profile, TYPES_FILE};
use crate::tools::{self, command, finish, path, run};

pub fn test(profile: Profile) -> Result<()> {
    // Optimising the wasm keeps only one core busy.
    thread::scope(|scope| {
        let package = scope.spawn(|| build::everything(profile));
        // With every target, the command is built with the features that the tests have, and so only once.
        run("cargo build --workspace --all-targets")?;
        run("cargo test --workspace")?;
        package.join().expect("the build does not panic")
    })?;

    let native = tools::target_folder()?.join(format!("debug/kubefit{EXE_SUFFIX}"));
    let mut suites: Vec<_> = fs::read_dir(path("tests"))?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<_>>()?;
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
    ensure!(
        kept.lines().eq(build::types()?.lines()),
        "{TYPES_FILE} is out of date: run `cargo xtask types`"
    );

    // TypeScript imports the bindings and the package's declarations.
    if !path("npm/dist/index.d.ts").exists() {
        build::package(Profile::Dev)?;
    }
    run("biome ci --error-on-warnings")?;
    for project in ["bench", "npm", "web"] {
        run(&format!("tsc --project {project}"))?;
    }
    Ok(())
}
