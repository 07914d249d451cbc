//! Finding, reading and writing files, with no regard to their config.

mod finding;
mod reading;
mod saved;
mod writing;

pub(crate) use self::finding::{Visitor, find, walk};
pub use self::reading::{STANDARD_INPUT, read_file};
pub(crate) use self::reading::{read_manifests, read_piped};
pub use self::saved::Saved;
pub use self::writing::{Access, Replacement};
