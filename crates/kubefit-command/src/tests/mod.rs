//! What the acceptance suite in the root's `tests/` cannot reach: a terminal, and trouble at an exact moment.

mod cluster;
mod flags;
mod memory;
mod terminal;
mod why;
mod writing;
