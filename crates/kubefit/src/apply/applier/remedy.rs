//! How to get one object in after another, in each applier's own terms.

use crate::Applier;

/// What has to happen before an object can be applied.
#[derive(Clone, Copy)]
pub(crate) enum Hurdle {
    /// Another object has to exist.
    Exists,
    /// A CRD has to be established.
    Established,
    /// A workload has to be running.
    Running,
}

/// `needed` names the other object, as in "Namespace `shop`".
pub(crate) fn remedy(applier: Applier, hurdle: Hurdle, needed: &str) -> String {
    use Applier::*;
    match (applier, hurdle) {
        (Kubectl | KubectlServerSide, Hurdle::Exists) => format!("put {needed} before this object"),
        (Kubectl | KubectlServerSide, Hurdle::Established) => format!(
            "apply {needed} with a command of its own and `kubectl wait --for=condition=Established` for it, then \
             apply the rest; `kubefit plan` writes those steps"
        ),
        (Kubectl | KubectlServerSide, Hurdle::Running) => format!(
            "apply this object with a second command, once {needed} is ready; `kubefit plan` writes those steps"
        ),
        (Helm3 | Helm4, Hurdle::Exists) => {
            format!(
                "make {needed} a `pre-install` hook, with a lower `helm.sh/hook-weight` than any hook that needs it"
            )
        }
        (Helm3 | Helm4, Hurdle::Established) => format!(
            "move {needed} to the chart's `crds/` folder (and render with `--include-crds`), or make this object a \
             `post-install` hook"
        ),
        (Helm3 | Helm4, Hurdle::Running) => format!(
            "make this object a `post-install` hook and install with `--wait`, so that {needed} is ready first, or \
             move it to a later release"
        ),
        (Argocd, _) => format!("give this object a higher `argocd.argoproj.io/sync-wave` than {needed}"),
        (Flux, _) => format!(
            "move this object to a Kustomization that `dependsOn` the one with {needed}, and set `wait: true` on that one"
        ),
    }
}
