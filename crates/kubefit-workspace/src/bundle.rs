//! What the user's paths come to.

use kubefit::{Checker, File};

use crate::Saved;

/// All that was read for one run.
pub struct Input {
    /// There is at least one, though it may have no files.
    pub bundles: Vec<Bundle>,
    /// The bytes of standard input, if it is among the files and was read to its end.
    pub piped: Option<Saved>,
    /// On what was passed over, for the user.
    pub warnings: Vec<String>,
}

/// Files that are applied together, with the checker that their config and the flags give.
pub struct Bundle {
    /// In the order of applying.
    pub files: Vec<File>,
    /// What the checker has as installed, into which findings may point.
    pub installed: Vec<File>,
    pub checker: Checker,
}
