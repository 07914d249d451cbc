//! Reads YAML and JSON as kubectl does, into trees that know where each value was written.

mod span;
mod tree;

pub use span::Span;
pub use tree::{Entry, Node, NodeId, Style, Tree, Value};
