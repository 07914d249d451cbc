//! What the user's paths come to.

use kubefit::{Checker, Diagnostic, File, Options};
use serde::Serialize;

use crate::{Recipe, Rendering, Saved};

/// All that was read for one run.
pub struct Input {
    /// There is at least one, though it may have no files.
    pub bundles: Vec<Bundle>,
    /// The bytes of standard input, if it is among the files and was read to its end.
    pub piped: Option<Saved>,
    /// The JSON Schemas that the bundles use, into which findings may point.
    pub schemas: Vec<File>,
    /// On what was passed over, for the user.
    pub warnings: Vec<String>,
}

/// Files that are applied together, with the checker that their config and the flags give.
#[derive(Clone)]
pub struct Bundle {
    /// No other bundle of the run has it.
    pub name: String,
    pub known_as: KnownAs,
    pub completeness: Completeness,
    /// In the order of applying. With a rendering these are its documents.
    pub files: Vec<File>,
    /// How it is rendered, whether or not that worked.
    pub recipe: Option<Recipe>,
    pub rendering: Option<Rendering>,
    /// The patches of a kustomization that could not be rendered, whose resources are then the files.
    pub patches: Vec<File>,
    /// Findings on how it is put together.
    pub problems: Vec<Diagnostic>,
    /// The files that go into rendering it, and any others that its problems point into.
    pub sources: Vec<File>,
    /// What the checker has as installed or as applied before, into which findings may point.
    pub installed: Vec<File>,
    pub checker: Checker,
    /// Those of the checker, without the files.
    pub options: Options,
    /// Whether a flag, a config file or an object of Flux or Argo CD names the applier.
    pub is_applier_stated: bool,
}

/// Why some files are taken for a bundle.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum KnownAs {
    /// The user named them, or a folder that is not explored.
    Given,
    /// It stands under `bundles` in a config file.
    Configured,
    Kustomization,
    Chart,
    /// A chart with one of the values files in its `ci` folder.
    ChartTest,
    Flux,
    #[serde(rename = "argocd")]
    ArgoCd,
    Folder,
    /// No bundle, but the notes on what none takes in.
    Unused,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Completeness {
    Whole,
    /// It was rendered without some part, such as a remote base.
    Partial,
    Unrendered,
}

/// What a long read is doing.
#[derive(Clone, Copy)]
pub enum Step {
    Reading { done: usize, all: usize },
    Rendering { done: usize, all: usize },
}

impl Bundle {
    /// Whether it comes from exploring a folder.
    pub fn is_found(&self) -> bool {
        !matches!(self.known_as, KnownAs::Given | KnownAs::Unused)
    }
}
