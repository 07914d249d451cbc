//! The language server, in two halves that share nothing, so that a host can give each a thread or a wasm instance.
//!
//! The [`Server`] answers the editor, and checks an open file by itself at each keystroke. The [`Reviewer`] does the
//! slow [`Job`]s: it checks a whole workspace folder as `kubefit check .` does, and proves fixes by rendering.

mod document;
mod features;
mod review;
mod server;
mod session;
mod setup;
mod text;
mod uri;
mod verdicts;

pub use lsp_server::Message;

pub use crate::review::{Job, Outcome, Reviewer};
pub use crate::server::{Event, Output, Server, Stamp, TICK};
