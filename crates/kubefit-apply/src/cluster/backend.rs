//! Whether the pods behind a webhook or an aggregated API can answer yet.

use kubefit_model::{Finding, Severity};

use super::{Cluster, State, Supply};
use crate::applier::{Hurdle, Remedy};
use crate::inventory::{Backend, Item};

#[derive(Clone, Copy)]
pub(crate) enum Health<'a> {
    Up,
    /// This Service or workload has not been waited for, or not even applied.
    Starting(&'a Item<'a>),
    /// This Service or workload is refused.
    Broken(&'a Item<'a>),
    /// Nothing provides the Service, or its pods.
    Missing,
}

impl<'a> Cluster<'a> {
    pub fn health(&self, backend: &Backend<'a>) -> Health<'a> {
        if self
            .inventory
            .copies(backend.service)
            .next()
            .is_some_and(|service| service.is_installed)
        {
            return Health::Up;
        }
        let pods = self.supply(backend.workloads().iter().map(|&id| self.item(id)));
        match (self.supply_of(backend.service), pods) {
            (Supply::Absent, _) => Health::Missing,
            (Supply::Refused(broken), _) | (_, Supply::Refused(broken)) => Health::Broken(broken),
            (_, Supply::Later(workload)) => Health::Starting(workload),
            (_, Supply::Present(workload)) if self.state(workload) != State::Ready => {
                Health::Starting(workload)
            }
            (Supply::Later(service), _) => Health::Starting(service),
            (Supply::Present(_), Supply::Absent) if backend.workloads.is_some() => Health::Missing,
            (Supply::Present(_), _) => Health::Up,
        }
    }

    /// Unless the cluster is fresh, a backend that nothing provides may be there already.
    pub fn is_down(&self, backend: &Backend<'a>) -> bool {
        match self.health(backend) {
            Health::Up => false,
            Health::Missing => self.target.settings.fresh,
            Health::Starting(_) | Health::Broken(_) => true,
        }
    }

    /// Why `item` cannot be served by a backend, or nothing if it can, as far as anyone can tell.
    pub fn outage(&self, backend: &Backend<'a>, item: &Item<'_>) -> Option<Outage<'a>> {
        let (severity, cause, state, remedy) = match self.health(backend) {
            Health::Up => return None,
            Health::Missing if !self.is_down(backend) => return None,
            Health::Missing => (
                Severity::Error,
                None,
                "nothing provides its backend",
                Remedy::advice(format!("add {} and its pods", backend.label())),
            ),
            Health::Broken(cause) => (
                Severity::Error,
                Some(cause),
                "its backend is refused",
                Remedy::advice(format!("mend {}", cause.label())),
            ),
            Health::Starting(cause) if self.may_have_waited_for(cause, item) => {
                let help = format!(
                    "install with `--wait`, so that {} is ready before this hook runs",
                    cause.label()
                );
                (
                    Severity::Warning,
                    Some(cause),
                    "its backend may not be up yet",
                    Remedy::advice(help),
                )
            }
            Health::Starting(cause) => (
                Severity::Error,
                Some(cause),
                "its backend cannot be up yet",
                self.applier.remedy(item, Hurdle::Running, cause),
            ),
        };
        Some(Outage {
            severity,
            cause,
            state,
            remedy,
        })
    }

    /// Whether `awaited` is ready before `item` is sent, if the applier was told to wait.
    pub fn may_have_waited_for(&self, awaited: &Item<'_>, item: &Item<'_>) -> bool {
        self.holds(awaited) && self.applier.may_wait_between(awaited, item)
    }
}

pub(crate) struct Outage<'a> {
    pub severity: Severity,
    pub cause: Option<&'a Item<'a>>,
    /// A clause for the message, such as "its backend cannot be up yet".
    pub state: &'static str,
    pub remedy: Remedy,
}

impl Outage<'_> {
    pub fn explain(self, finding: &mut Finding) {
        self.remedy.attach(finding).severity(self.severity);
        if let Some(cause) = self.cause {
            finding.related(cause.place(), format!("the backend, {}", cause.label()));
        }
    }
}
