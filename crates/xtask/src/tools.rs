//! Other programs: how they are run, and how the missing ones are fetched.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The setting that names the browser for the tests.
const BROWSER_VARIABLE: &str = "KUBEFIT_BROWSER";
const BROWSERS: [&str; 5] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
];

/// A path from the root of the repository.
pub fn path(relative: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("xtask lies two folders down");
    root.join(relative)
}

/// A command that runs in the root. The line is split at spaces; its program is one of npm's, or else on the PATH.
pub fn command(line: &str) -> Result<Command> {
    let mut words = line.split_whitespace();
    let name = words.next().context("the command is empty")?;
    let program = which::which_in(name, Some(path("node_modules/.bin")), path(""))
        .or_else(|_| which::which(name));
    let mut command = Command::new(program.with_context(|| format!("`{name}` is not installed"))?);
    command.args(words).current_dir(path(""));
    Ok(command)
}

pub fn run(line: &str) -> Result<()> {
    finish(&mut command(line)?)
}

pub fn finish(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

pub fn output(line: &str) -> Result<String> {
    let output = command(line)?
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot start `{line}`"))?;
    ensure!(output.status.success(), "`{line}` failed");
    Ok(String::from_utf8(output.stdout)?)
}

pub fn target_folder() -> Result<PathBuf> {
    let metadata: serde_json::Value =
        serde_json::from_str(&output("cargo metadata --no-deps --format-version 1")?)?;
    Ok(metadata["target_directory"]
        .as_str()
        .context("cargo names no target folder")?
        .into())
}

pub fn install_wasm_target() -> Result<()> {
    let libraries = output(&format!(
        "rustc --print target-libdir --target {WASM_TARGET}"
    ))?;
    if Path::new(libraries.trim()).exists() {
        Ok(())
    } else {
        run(&format!("rustup target add {WASM_TARGET}"))
    }
}

pub fn install_npm_packages() -> Result<()> {
    let modified = |file| {
        fs::metadata(path(file))
            .and_then(|metadata| metadata.modified())
            .ok()
    };
    if modified("node_modules/.package-lock.json") >= modified("package-lock.json") {
        return Ok(());
    }
    // The package's `prepare` script calls xtask, so the two would call each other.
    run("npm ci --ignore-scripts --include=dev --no-audit --no-fund")
}

/// Tells a command which browser is installed, or else downloads Playwright's own for it.
pub fn provide_browser(command: &mut Command) -> Result<()> {
    if env::var_os(BROWSER_VARIABLE).is_some() {
        return Ok(());
    }
    match BROWSERS.iter().find_map(|name| which::which(name).ok()) {
        Some(browser) => {
            command.env(BROWSER_VARIABLE, browser);
            Ok(())
        }
        None => run("playwright install chromium").with_context(|| {
            format!("no browser: install Chromium, or set {BROWSER_VARIABLE} to its path")
        }),
    }
}
