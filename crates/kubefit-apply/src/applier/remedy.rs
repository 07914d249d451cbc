//! How to get one object in after another, in each applier's own terms.

use kubefit_model::{Applier, Edits, Finding, edit};

use super::argocd;
use crate::cluster::Cluster;
use crate::inventory::Item;
use crate::order::needed_by_backends;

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

pub(crate) struct Remedy {
    help: String,
    /// A title, and the edits that do what the help says.
    fix: Option<(String, Edits)>,
}

impl Remedy {
    pub fn advice(help: impl Into<String>) -> Self {
        Self {
            help: help.into(),
            fix: None,
        }
    }

    pub fn attach(self, finding: &mut Finding) -> &mut Finding {
        if let Some((title, edits)) = self.fix {
            finding.fix(title, edits);
        }
        finding.help(self.help)
    }
}

impl<'a> Cluster<'a> {
    /// How to get `item` in after `needed`.
    pub fn remedy(&mut self, item: &Item<'_>, hurdle: Hurdle, needed: &Item<'_>) -> Remedy {
        let label = needed.label();
        let fix = match (self.applier, hurdle) {
            (Applier::Kubectl | Applier::KubectlServerSide, Hurdle::Exists) => {
                let first = *self.first_waiters.entry(needed.id).or_insert(item.id);
                let first = self.item(first);
                Some((
                    format!("move {label} ahead of {}", first.label()),
                    edit::move_before(needed.object, first.object),
                ))
            }
            (Applier::Argocd, Hurdle::Running) if self.is_needed_by_a_backend(item) => None,
            (Applier::Argocd, _) => argocd::delay(item, needed),
            _ => None,
        };
        let needed = if matches!(hurdle, Hurdle::Established) {
            "the CRD"
        } else {
            &label
        };
        Remedy {
            help: advice(self.applier, hurdle, needed),
            fix,
        }
    }

    /// How to get `item` in ahead of a webhook that would intercept it.
    pub fn remedy_by_delaying(&self, configuration: &Item<'_>, item: &Item<'_>) -> Remedy {
        let help = "a webhook's backend needs this object: apply it before the webhook, or exempt it with a selector";
        let fix = (self.applier == Applier::Argocd)
            .then(|| argocd::delay(configuration, item))
            .flatten();
        Remedy {
            help: help.to_owned(),
            fix,
        }
    }

    /// Delaying such an object would delay a backend in turn, without end.
    pub fn is_needed_by_a_backend(&self, item: &Item<'_>) -> bool {
        self.backend_needs
            .get_or_init(|| needed_by_backends(self.inventory))[item.first_copy]
    }
}

/// `needed` names the other object, as in "Namespace `shop`".
fn advice(applier: Applier, hurdle: Hurdle, needed: &str) -> String {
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
             `post-install` hook and install with `--wait`"
        ),
        (Helm3 | Helm4, Hurdle::Running) => format!(
            "make this object a `post-install` hook and install with `--wait`, so that {needed} is ready first, or \
             move it to a later release"
        ),
        (Argocd, _) => {
            format!("give this object a higher `argocd.argoproj.io/sync-wave` than {needed}")
        }
        (Flux, _) => format!(
            "move this object to a Kustomization that `dependsOn` the one with {needed}, and set `wait: true` on that one"
        ),
    }
}
