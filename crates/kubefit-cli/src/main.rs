//! The native `kubefit` program: the shared command, on this system's files and streams.

#[cfg(unix)]
mod attributes;
mod programs;
mod system;

use std::env;
use std::process::ExitCode;

/// A large run makes millions of small allocations, on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<_> = env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    kubefit_command::run(&words, &system::System).into()
}
