//! Finding, reading and writing files, with no regard to their config.

mod finding;
mod ignores;
mod reading;
mod saved;
mod temporary;
mod writing;

pub(crate) use self::finding::{
    Visitor, find, has_manifest_extension, has_yaml_extension, is_foreign_folder, walk,
};
pub(crate) use self::ignores::{GITIGNORE, Ignores};
pub use self::reading::{STANDARD_INPUT, read_file};
pub(crate) use self::reading::{read_manifest, read_manifests, read_piped};
pub use self::saved::Saved;
pub(crate) use self::temporary::TemporaryFolder;
pub use self::writing::{Access, Replacement};
