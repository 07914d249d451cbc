//! The program that applies the manifests.

use serde::{Deserialize, Serialize};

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

    /// Whether it uses server-side apply, which refuses duplicate keys in lists such as `env` and `ports`.
    pub fn is_server_side(self) -> bool {
        matches!(self, Self::KubectlServerSide | Self::Helm4 | Self::Flux)
    }
}
