//! The checks that the rules of every kind are written in.

mod amounts;
pub(crate) mod change;
pub(crate) mod checks;
pub(crate) mod format;
pub(crate) mod names;
pub(crate) mod network;
pub(crate) mod replacement;
pub mod selector;
pub(crate) mod warnings;
