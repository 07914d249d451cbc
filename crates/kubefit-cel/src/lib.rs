//! CEL and RE2 patterns as the Kubernetes API server understands them.
//!
//! [`Program::compile`] parses an expression and checks its types, [`Program::estimated_cost`] gives the figure that
//! the server holds against its limits, and [`Program::evaluate`] runs it. Whatever cannot be decided here is an
//! outcome of its own, never a guess.

mod check;
mod estimate;
mod evaluate;
mod library;
mod pattern;
mod program;
mod server;
mod syntax;
mod types;
mod value;

pub use evaluate::{Failure, Inputs};
pub use library::formats::Format;
pub use pattern::{Pattern, PatternError};
pub use program::{CompileError, Environment, Extension, Program};
pub use server::Server;
pub use types::{Fields, Shape, Type};
pub use value::Value;
