//! What a caller can ask of `fix`.

use std::collections::BTreeMap;

use kubefit_model::File;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FixOptions {
    /// Also makes the fixes that have to guess.
    pub allow_unsafe: bool,
    /// Makes just this finding's fix, whatever its grade, and lets references follow if it is a migration.
    pub only: Option<FindingRef>,
    pub context: FixContext,
}

/// A diagnostic that `check` gave for the same files.
#[derive(Clone, Debug, Deserialize)]
pub struct FindingRef {
    pub rule: String,
    pub file: String,
    /// Where its range starts, in UTF-16 units.
    pub offset: u32,
}

/// Files that are never edited, but that a fix must not break: kustomizations, and the files that they name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FixContext {
    pub files: Vec<File>,
    /// Where each file's name, and each absolute path with a link in it, really leads. Names that are not here count
    /// as paths from one common folder.
    pub real_paths: BTreeMap<String, String>,
}
