//! Real API servers for the suites to question.

mod backend;
mod cluster;
mod dry_run;
pub mod isolation;
pub mod process;
pub mod programs;
mod reset;

use std::cell::OnceCell;

use anyhow::Result;
use kubefit::Options;

pub use self::backend::Backend;
pub use self::cluster::Cluster;
pub use self::programs::Release;

/// One release, inside its network namespace. Suites share its clusters, which start on first use.
pub struct Session {
    pub release: Release,
    stock: OnceCell<Cluster>,
    lenient: OnceCell<Cluster>,
}

impl Session {
    pub fn enter(release: Release) -> Result<Self> {
        isolation::enter()?;
        Ok(Self {
            release,
            stock: OnceCell::new(),
            lenient: OnceCell::new(),
        })
    }

    /// kubefit's options for this release.
    pub fn options(&self) -> Options {
        Options {
            kubernetes: Some(self.release.to_string()),
            ..Options::default()
        }
    }

    /// A cluster with default settings. Call [`Cluster::reset`] before using it.
    pub fn stock(&self) -> Result<&Cluster> {
        shared(&self.stock, || self.start(&[]))
    }

    /// A cluster that judges each object alone, as if its namespace, account and classes existed.
    pub fn lenient(&self) -> Result<&Cluster> {
        let flag =
            "--disable-admission-plugins=NamespaceLifecycle,ServiceAccount,Priority,RuntimeClass";
        shared(&self.lenient, || self.start(&[flag]))
    }

    /// A cluster of the caller's own, with more flags for kube-apiserver, such as `--runtime-config`.
    pub fn start(&self, flags: &[&str]) -> Result<Cluster> {
        Cluster::start(self.release, flags)
    }
}

fn shared(cell: &OnceCell<Cluster>, start: impl FnOnce() -> Result<Cluster>) -> Result<&Cluster> {
    if let Some(cluster) = cell.get() {
        return Ok(cluster);
    }
    let cluster = start()?;
    Ok(cell.get_or_init(|| cluster))
}
