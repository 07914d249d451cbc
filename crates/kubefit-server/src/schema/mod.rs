//! The schemas of kinds. Those of built-in kinds come from the version tables and those of custom kinds from their
//! CRDs or from JSON Schemas, and [`SchemaView`] reads all alike.

mod catalog;
pub(crate) mod crd;
mod files;
mod formats;
mod json_schema;
mod name;
pub(crate) mod rules;
pub(crate) mod shape;
mod view;

pub use self::catalog::{Catalog, Definition, Definitions};
pub use self::files::{MAX_SCHEMA_BYTES, SchemaFiles};
pub use self::name::SchemaName;
pub(crate) use self::view::RESOURCE_FIELDS;
pub use self::view::{ItemKey, ListMerging, SchemaView};
