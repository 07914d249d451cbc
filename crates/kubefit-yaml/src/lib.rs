//! Reads YAML and JSON as kubectl does, into trees that know where each value was written.
//!
//! [`read`] cuts a file into documents (`stream`) and hands each to the parser for its syntax (`yaml`, `json`).
//! Both parsers put their values together in a `builder`, which settles keys, merges and aliases.
//! An [`Editor`] turns changes to a tree's values into changes to its text. A [`Draft`] changes the values
//! alone, into a tree in which each value knows its [`Origin`].

mod builder;
mod document;
mod draft;
mod edit;
mod error;
mod half_typed;
mod json;
mod origin;
mod reading;
mod scalar;
mod sorting;
mod span;
mod stream;
#[cfg(test)]
mod tests;
mod tree;
mod written;
mod yaml;

pub use document::{Cutoff, Document, Remark};
pub use draft::{Amendment, Draft};
pub use edit::{Edit, Editor, Items, New, line_break, part_into_items};
pub use error::{Error, Problem};
pub use half_typed::{Caret, read_mended};
pub use origin::Origin;
pub use sorting::{InsertAll, Sort};
pub use span::Span;
pub use stream::{Dialect, Latest, read};
pub use tree::{Entry, Node, NodeId, Style, Tree, Value};

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: usize = 128 << 20;

/// How many documents a file may hold, not counting empty ones.
pub const MAX_DOCUMENTS: usize = 500_000;

/// How many keys and values may be written in one file.
pub const MAX_VALUES: usize = 16_000_000;

/// How deep lists and maps may nest, once aliases are expanded. Code may recurse over a tree on the strength of it.
pub const MAX_DEPTH: usize = 400;

/// How much memory the copies that aliases and merges make may take in one file, their strings included.
pub const MAX_ALIAS_BYTES: usize = 64 << 20;
