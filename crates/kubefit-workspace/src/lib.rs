//! The user's files, behind a [`Host`]: which ones form a bundle, which config governs them, and how they are read
//! and written. The command and the language server both start from here.

mod bundle;
mod config;
mod editor;
mod failure;
mod files;
mod host;
mod overlays;
mod workspace;

pub use kubefit_model::paths;

pub use crate::bundle::{Bundle, Input};
pub use crate::config::{Config, ConfigError, Patterns};
pub use crate::editor::FileSettings;
pub use crate::failure::Failure;
pub use crate::files::{Access, Replacement, STANDARD_INPUT, Saved, read_file};
pub use crate::host::{Entry, EntryKind, Host, Stream, is_absent};
pub use crate::overlays::fix_context;
pub use crate::workspace::{ConfigChoice, Overrides, Workspace};
