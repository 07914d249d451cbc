//! The program that applies the manifests.
//!
//! [`Applier`] only names the program. A check asks its [`Profile`] about the input as a whole,
//! and a [`Request`] about one object, so that no check needs to know which program it is under.

mod argocd;
mod flux;
mod helm;
mod kubectl;
mod profile;
mod request;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::argocd::SyncPhase;
pub use self::helm::HelmHook;
pub use self::profile::{ApplierOptions, Profile, Reader};
pub use self::request::{Omission, OnExisting, Request};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Applier {
    #[default]
    Kubectl,
    KubectlServerSide,
    Helm3,
    Helm4,
    Argocd,
    Flux,
}

impl Applier {
    /// As options spell them, with the default first.
    pub const NAMES: &[&str] = &[
        "kubectl",
        "kubectl-server-side",
        "helm3",
        "helm4",
        "argocd",
        "flux",
    ];

    pub fn profile(self) -> &'static Profile {
        match self {
            Self::Kubectl => &kubectl::CLIENT_SIDE,
            Self::KubectlServerSide => &kubectl::SERVER_SIDE,
            Self::Helm3 => &helm::HELM_3,
            Self::Helm4 => &helm::HELM_4,
            Self::Argocd => &argocd::ARGO_CD,
            Self::Flux => &flux::FLUX,
        }
    }
}
