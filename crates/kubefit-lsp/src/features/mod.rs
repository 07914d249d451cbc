//! The answers to an editor's requests, in the protocol's terms.

mod actions;
mod completion;
mod diagnostics;
mod navigation;
mod outline;
mod silencing;

pub use self::actions::{FIX_ALL, FIX_COMMAND};
