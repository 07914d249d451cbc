//! The shapes of the generated tables.

use crate::Releases;

/// A kind in one API version, such as `apps/v1` `Deployment`.
#[derive(Debug)]
pub struct Kind {
    /// Empty for the core group.
    pub group: &'static str,
    pub version: &'static str,
    pub name: &'static str,
    /// The name in URLs and webhook rules, such as `deployments`.
    pub resource: &'static str,
    pub namespaced: bool,
    /// The releases that can serve it, if only after it is switched on.
    pub present: Releases,
    /// The releases that serve it by default.
    pub served: Releases,
}

#[derive(Debug)]
pub struct Gate {
    pub name: &'static str,
    /// The releases in which a cluster can set it.
    pub settable: Releases,
    /// The releases in which the feature is on by default, or for good.
    pub on: Releases,
}
