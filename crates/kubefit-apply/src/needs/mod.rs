//! What has to be in the cluster before an object can join it.

pub(super) mod allocation;
pub(super) mod class;
pub(super) mod extension;
pub(super) mod kind;
mod meant_kind;
pub(super) mod namespace;
pub(super) mod pod;
pub(super) mod projects;
