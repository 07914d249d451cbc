//! The checks that the rules of every kind are written in.

mod amounts;
pub(crate) mod checks;
pub(crate) mod format;
pub(crate) mod names;
pub(crate) mod network;
pub mod selector;
pub(crate) mod warnings;
