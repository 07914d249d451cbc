//! The native `kubefit` program: the shared command, on this system's files and streams.

#[cfg(unix)]
mod attributes;
mod language_server;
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
    // Editors add flags of their own, such as `--clientProcessId`.
    let asks_for_help = words.iter().any(|word| word == "--help" || word == "-h");
    if words.first().is_some_and(|word| word == "lsp") && !asks_for_help {
        return language_server::serve().map_or_else(
            |error| {
                eprintln!("error: {error}");
                ExitCode::from(2)
            },
            ExitCode::from,
        );
    }
    kubefit_command::run(&words, &system::System).into()
}
