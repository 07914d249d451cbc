//! The user's files, behind a [`Host`]: which ones form a bundle, which config governs them, and how they are read
//! and written. The command and the language server both start from here.

mod bundle;
mod checking;
mod cluster;
mod config;
mod doubts;
mod editor;
mod exploring;
mod failure;
mod files;
mod fixing;
mod history;
mod host;
mod json;
mod missing_kinds;
mod overlays;
mod placing;
mod problems;
mod rendering;
mod schemas;
mod surveying;
mod workspace;

pub use kubefit_model::paths;

pub use crate::bundle::{Bundle, Completeness, Input, KnownAs, Step};
pub use crate::cluster::{Connection, HelmRelease, Snapshot};
pub use crate::config::{Config, ConfigError, NamedBundle, Patterns};
pub use crate::editor::FileSettings;
pub use crate::failure::Failure;
pub use crate::files::{Access, Replacement, STANDARD_INPUT, Saved, read_file};
pub use crate::fixing::{Repairs, fix_finding, fix_sources, withdraw_failed_fixes};
pub use crate::host::{Entry, EntryKind, Exit, Host, Invocation, Stream, is_absent};
pub use crate::overlays::fix_context;
pub use crate::placing::{Placed, RenderedSecrets, is_kustomization};
pub use crate::problems::Location;
pub use crate::rendering::{Build, Chart, Job, Recipe, Renderer, Rendering, Unrendered, Variables};
pub use crate::schemas::{Download, Fetched, SchemaFolder, SchemaLocation};
pub use crate::workspace::{ConfigChoice, Overrides, Previous, Workspace};
