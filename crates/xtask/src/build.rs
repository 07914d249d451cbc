//! Builds the npm package and the page.

use std::path::Path;
use std::{fs, thread};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::tools::{self, WASM_TARGET, path, run};

pub const TYPES_FILE: &str = "npm/src/types.ts";

/// Each wasm module's crate, and the name of its files.
const MODULES: [(&str, &str); 2] = [
    ("kubefit-wasm", "kubefit"),
    ("kubefit-command-wasm", "kubefit-command"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Dev,
    Release,
}

pub fn everything(profile: Profile) -> Result<()> {
    package(profile)?;
    run("npm run build:web")
}

pub fn serve() -> Result<()> {
    everything(Profile::Release)?;
    run("vite preview web --host 127.0.0.1")
}

pub fn package(profile: Profile) -> Result<()> {
    tools::install_wasm_target()?;
    tools::install_npm_packages()?;
    wasm(profile)?;
    scripts()?;
    licences()?;
    fs::write(
        path("npm/dist/config.schema.json"),
        tools::output("node npm/dist/cli.cjs config-schema")?,
    )?;
    declarations()
}

pub fn types() -> Result<String> {
    tools::output("cargo run --quiet --package kubefit --features typescript --example typescript")
}

pub fn write_types() -> Result<()> {
    Ok(fs::write(path(TYPES_FILE), types()?)?)
}

/// One run of cargo builds both modules, so that they share the engine's crates and are linked side by side.
fn wasm(profile: Profile) -> Result<()> {
    let profile_name = if profile == Profile::Dev {
        "wasm-dev"
    } else {
        "wasm"
    };
    let packages = MODULES
        .map(|(package, _)| format!("--package {package}"))
        .join(" ");
    run(&format!(
        "cargo build {packages} --target {WASM_TARGET} --profile {profile_name}"
    ))?;

    let built = tools::target_folder()?.join(WASM_TARGET).join(profile_name);
    fs::create_dir_all(path("npm/dist"))?;
    thread::scope(|scope| {
        let bindings = MODULES.map(|(package, name)| {
            let module = built.join(package.replace('-', "_") + ".wasm");
            scope.spawn(move || bind(&module, name, profile))
        });
        bindings
            .into_iter()
            .try_for_each(|binding| binding.join().expect("binding does not panic"))
    })
}

/// Writes the module that is published, and the script that calls it.
fn bind(module: &Path, name: &str, profile: Profile) -> Result<()> {
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .remove_name_section(profile == Profile::Release)
        .remove_producers_section(true)
        .generate(path("npm/src/bindings"))?;
    Ok(fs::rename(
        path(&format!("npm/src/bindings/{name}_bg.wasm")),
        path(&format!("npm/dist/{name}.wasm")),
    )?)
}

/// Each entry point becomes one file, since every further file would add to the time that loading takes.
fn scripts() -> Result<()> {
    const ESBUILD: &str = "esbuild --bundle --target=es2022 --log-level=warning --outdir=npm/dist";
    run(&format!(
        "{ESBUILD} npm/src/browser.ts npm/src/node.ts --format=esm --platform=node"
    ))?;
    let commonjs =
        "--format=cjs --platform=node --out-extension:.js=.cjs --inject:npm/src/commonjs.ts";
    run(&format!(
        "{ESBUILD} npm/src/node.ts npm/src/cli.ts lsp=npm/src/lsp/main.ts {commonjs} --external:./lsp.cjs"
    ))
}

/// Bundling drops the notice that this package asks to be kept.
fn licences() -> Result<()> {
    let text = fs::read_to_string(path("node_modules/vscode-jsonrpc/License.txt"))?;
    Ok(fs::write(
        path("npm/dist/THIRD-PARTY-LICENSES.txt"),
        format!("vscode-jsonrpc\n\n{text}\n"),
    )?)
}

/// The declarations count as CommonJS, which `require` needs. A module that re-exports them serves `import`.
fn declarations() -> Result<()> {
    run(
        "tsc --project npm --noEmit false --noCheck --declaration --emitDeclarationOnly --outDir npm/dist/types",
    )?;
    fs::write(
        path("npm/dist/types/package.json"),
        "{ \"type\": \"commonjs\" }\n",
    )?;
    Ok(fs::write(
        path("npm/dist/index.d.ts"),
        "export * from \"./types/browser.js\";\n",
    )?)
}
