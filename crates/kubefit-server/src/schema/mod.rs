//! The schemas of kinds. Those of built-in kinds come from the version tables and those of custom kinds from their
//! CRDs, and [`SchemaView`] reads both alike.

mod catalog;
pub(crate) mod crd;
mod formats;
pub(crate) mod rules;
pub(crate) mod shape;
mod view;

pub use self::catalog::{Catalog, Definition, Definitions};
pub(crate) use self::view::RESOURCE_FIELDS;
pub use self::view::{ItemKey, ListMerging, SchemaView};
