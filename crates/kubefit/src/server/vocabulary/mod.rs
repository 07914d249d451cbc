//! The checks that the rules of every kind are written in.

pub(crate) mod checks;
pub(crate) mod format;
pub(crate) mod names;
pub(crate) mod network;
pub(crate) mod selector;
