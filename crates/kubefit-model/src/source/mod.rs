//! The input: files, places in them, and the objects that they hold.

mod helm;
mod object;
pub mod paths;
pub mod snapshot;

use std::sync::Arc;

use kubefit_yaml::Span;
use serde::{Deserialize, Serialize};

pub use self::helm::HelmSources;
pub use self::object::Object;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct File {
    pub name: String,
    pub text: Arc<str>,
    /// It is past the size limit, so it was not read and its text is empty.
    #[serde(skip)]
    pub is_too_large: bool,
}

impl File {
    pub fn new(name: impl Into<String>, text: impl Into<Arc<str>>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            is_too_large: false,
        }
    }

    pub fn too_large(name: impl Into<String>) -> Self {
        Self {
            is_too_large: true,
            ..Self::new(name, "")
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileId {
    Input(usize),
    Installed(usize),
    /// A JSON Schema. It holds no object, and only related places point into it.
    Schema(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: FileId,
    pub span: Span,
}
