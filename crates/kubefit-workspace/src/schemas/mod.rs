//! Folders of JSON Schemas: reading the few that a run needs, and filling one from a catalogue.

mod download;
mod folder;
mod location;

pub use self::download::{Download, Fetched};
pub use self::folder::SchemaFolder;
pub use self::location::SchemaLocation;
