//! Which kinds, fields and feature gates each Kubernetes release has: one table for all releases.

mod model;
mod release;

pub use model::{Gate, Kind};
pub use release::{Release, Releases};

/// Every feature gate, as a static named after it.
pub mod gates {}

/// The built-in kind with this exact name, in whichever releases have it.
pub fn kind(_group: &str, _version: &str, _kind: &str) -> Option<&'static Kind> {
    None
}

pub fn gate(_name: &str) -> Option<&'static Gate> {
    None
}

/// Every built-in kind of every release.
pub fn kinds() -> &'static [Kind] {
    &[]
}
