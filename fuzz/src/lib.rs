//! What must hold on any input. Each function panics on a fault, and serves a fuzzer and the seeded tests alike.

mod bundles;
mod clusters;
mod languages;
mod logs;
mod schemas;
#[cfg(test)]
mod tests;
mod typing;

pub use bundles::{check, fix, plan};
pub use clusters::cluster;
pub use languages::{cel, pattern, reader};
pub use logs::why;
pub use schemas::schema;
pub use typing::complete;

/// Under `cargo fuzz` this is a fuzzer. Under `cargo run` it tries the files that it is given.
#[macro_export]
macro_rules! target {
    ($property:ident) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $crate::$property(&String::from_utf8_lossy(
            bytes
        )));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            for path in std::env::args_os().skip(1) {
                $crate::$property(&String::from_utf8_lossy(&std::fs::read(path)?));
            }
            Ok(())
        }
    };
}
