//! The API's value types, each read exactly as the server reads it.

pub mod duration;
pub mod names;
pub mod network;
pub(crate) mod quantity;
pub(crate) mod timestamp;
pub mod version;

mod digits;
