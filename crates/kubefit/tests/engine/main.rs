//! What the engine says about small inputs, through its public API.

mod apply;
mod custom;
mod decode;
mod editor;
mod kinds;
mod patches;
mod plan;
mod reading;
mod samples;
mod secrets;
mod silencing;
mod snapshots;
mod updates;
mod upgrades;
mod why;
