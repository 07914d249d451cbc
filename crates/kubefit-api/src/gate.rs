use crate::Releases;

/// A feature gate.
#[derive(Debug)]
pub struct Gate {
    pub name: &'static str,
    /// The releases in which a cluster can set it.
    pub settable: Releases,
    /// The releases in which the feature is on by default, or for good.
    pub on: Releases,
}
