//! The cluster that a check runs against.

mod applier;
mod settings;
mod silences;

use std::cell::Cell;

use kubefit_api::{Gate, Kind, Release, Releases};
use kubefit_yaml::Dialect;

pub use self::applier::{
    Applier, ApplierOptions, HelmHook, Omission, OnExisting, Profile, Reader, Request, SyncPhase,
};
pub use self::settings::{Level, Settings};
pub use self::silences::Silences;

/// One release with the user's settings.
///
/// It remembers which other releases would have answered every question so far in the same way, so that
/// `versions` can skip them. A check must therefore decide through these methods, and use [`Target::release`]
/// only in its wording.
pub struct Target<'a> {
    pub settings: &'a Settings,
    release: Release,
    alike: Cell<Releases>,
}

impl<'a> Target<'a> {
    pub fn new(settings: &'a Settings, release: Release) -> Self {
        Self {
            settings,
            release,
            alike: Cell::new(Releases::ALL),
        }
    }

    /// For messages only: see the type's documentation.
    pub fn release(&self) -> Release {
        self.release
    }

    pub fn is_in(&self, releases: Releases) -> bool {
        let answer = releases.contains(self.release);
        self.alike
            .set(self.alike.get() & if answer { releases } else { !releases });
        answer
    }

    /// Whether this is release `1.minor` or a later one.
    pub fn since(&self, minor: u8) -> bool {
        self.is_in(Releases::since(minor))
    }

    pub fn before(&self, minor: u8) -> bool {
        !self.since(minor)
    }

    pub fn has_gate(&self, gate: &Gate) -> bool {
        self.is_in(match self.settings.feature_gates.get(gate.name) {
            Some(true) => gate.on | gate.settable,
            Some(false) => gate.on & !gate.settable,
            None => gate.on,
        })
    }

    pub fn serves(&self, kind: &Kind) -> bool {
        let api = (kind.group, kind.version);
        self.is_in(if self.settings.apis.contains(&api) {
            kind.present
        } else if self.settings.unserved_apis.contains(&api) {
            Releases::NONE
        } else {
            kind.served
        })
    }

    pub fn reader(&self) -> Reader {
        self.settings.applier.profile().reader
    }

    /// The releases on which the checks so far would have had the same outcome.
    pub fn alike(&self) -> Releases {
        self.alike.get()
    }
}

impl Dialect for Target<'_> {
    fn splits_at_any_dashes(&self) -> bool {
        self.reader() != Reader::Kubectl || self.since(22)
    }

    fn falls_back_to_yaml(&self) -> bool {
        self.reader() != Reader::Kubectl || self.since(33)
    }

    fn is_yaml_1_2(&self) -> bool {
        self.reader() == Reader::Kustomize
    }
}
