//! Builds the npm package and the page.

mod arrange;

use std::fs;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::tools::{self, WASM_TARGET, path, run};

pub const TYPES_FILE: &str = "npm/src/types.ts";

/// As much as a native main thread has. Pages that are never touched cost nothing.
const STACK_BYTES: usize = 8 << 20;

/// Turns off optimizations that add code to keep values in registers, which is for the wasm engine's compiler to do.
const SMALLER_CODE: &str = "-Cllvm-args=-disable-lsr -Cllvm-args=-disable-machine-licm \
    -Cllvm-args=-enable-pre=false -Cllvm-args=-enable-load-pre=false";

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

fn wasm(profile: Profile) -> Result<()> {
    let (name, flags) = if profile == Profile::Dev {
        ("wasm-dev", "")
    } else {
        ("wasm", SMALLER_CODE)
    };
    run(&format!(
        "cargo rustc --package kubefit-wasm --target {WASM_TARGET} --profile {name} -- -Clink-arg=-zstack-size={STACK_BYTES} {flags}"
    ))?;
    Bindgen::new()
        .input_path(
            tools::target_folder()?
                .join(WASM_TARGET)
                .join(name)
                .join("kubefit_wasm.wasm"),
        )
        .out_name("kubefit")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .remove_name_section(profile == Profile::Release)
        .remove_producers_section(true)
        .generate(path("npm/src/bindings"))?;
    fs::create_dir_all(path("npm/dist"))?;
    let module = path("npm/dist/kubefit.wasm");
    fs::rename(path("npm/src/bindings/kubefit_bg.wasm"), &module)?;
    if profile == Profile::Release {
        fs::write(&module, arrange::for_gzip(&fs::read(&module)?)?)?;
    }
    Ok(())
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
        "{ESBUILD} npm/src/node.ts npm/src/cli.ts lsp=npm/src/lsp/server.ts {commonjs} --external:./lsp.cjs"
    ))
}

/// Bundling drops the notices that these packages ask to be kept. The protocol's other packages share the second.
fn licences() -> Result<()> {
    let mut text = String::new();
    for (package, file) in [
        ("@exodus/bytes", "LICENSE"),
        ("vscode-languageserver", "License.txt"),
    ] {
        text += &format!(
            "{package}\n\n{}\n",
            fs::read_to_string(path("node_modules").join(package).join(file))?
        );
    }
    Ok(fs::write(path("npm/dist/THIRD-PARTY-LICENSES.txt"), text)?)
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
