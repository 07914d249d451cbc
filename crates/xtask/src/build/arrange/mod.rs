//! Lays a wasm module out so that it compresses better. No instruction is added, removed or moved.
//!
//! gzip finds repeats only within 32 kB, so alike functions go side by side. They become more alike still once each
//! numbers its locals by use, and no longer hints at alignment, which has no effect on results.

mod order;
mod uniform;

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::Module;
use wasm_encoder::reencode::Reencode;
use wasmparser::Parser;

use self::uniform::Uniform;

/// The module must have no names section, as that would not follow.
pub fn for_gzip(module: &[u8]) -> Result<Vec<u8>> {
    let uniform = rewritten(module, Uniform::new(module)?)?;
    rewritten(&uniform, order::reorderer(&uniform)?)
}

fn rewritten(module: &[u8], mut rewriter: impl Reencode<Error = Infallible>) -> Result<Vec<u8>> {
    let mut output = Module::new();
    rewriter.parse_core_module(&mut output, Parser::new(0), module)?;
    Ok(output.finish())
}
