//! etcd, kube-apiserver, kubectl and Helm: conda-forge's builds, kept in a cache.

use std::path::PathBuf;
use std::process::Command;
use std::str::FromStr;
use std::{env, fmt, fs};

use anyhow::{Context, Result};

use super::process::Run;

/// The minor and patch numbers of the servers that conda-forge has.
#[rustfmt::skip]
const RELEASES: [(u8, u8); 14] = [
    (17, 5), (18, 8), (20, 3), (21, 2), (22, 4), (23, 6), (24, 3), (25, 3), (29, 4), (30, 3), (31, 4), (32, 3), (33, 4),
    (34, 3),
];
const ETCD: &str = "3.4.16";
const HELM_3: &str = "3.19.0";
const HELM_4: &str = "4.2.0";

#[derive(Clone, Copy)]
pub struct Release {
    pub minor: u8,
    patch: u8,
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let all = RELEASES.map(|(minor, patch)| Self { minor, patch });
        let names = all.map(|release| release.to_string());
        let index = names.iter().position(|name| name == text);
        index
            .map(|index| all[index])
            .ok_or_else(|| format!("there are servers only for {}", names.join(", ")))
    }
}

/// Fetches all that a release's suites need. It has to run before isolation cuts the network off.
pub fn install(release: Release) -> Result<()> {
    for program in [
        etcd(),
        kubernetes(release, "kube-apiserver"),
        helm_3(),
        helm_4(),
    ] {
        program?;
    }
    Ok(())
}

pub(super) fn etcd() -> Result<PathBuf> {
    provide("etcd", "etcd", &[format!("etcd={ETCD}")])
}

pub(super) fn kubernetes(release: Release, program: &str) -> Result<PathBuf> {
    let version = format!("{release}.{}", release.patch);
    provide(
        &version,
        program,
        &[
            format!("kubernetes-server={version}"),
            format!("kubernetes-client={version}"),
        ],
    )
}

pub fn helm_3() -> Result<PathBuf> {
    helm(HELM_3)
}

pub fn helm_4() -> Result<PathBuf> {
    helm(HELM_4)
}

fn helm(version: &str) -> Result<PathBuf> {
    provide(
        &format!("helm-{version}"),
        "helm",
        &[format!("kubernetes-helm={version}")],
    )
}

fn provide(folder: &str, program: &str, packages: &[String]) -> Result<PathBuf> {
    let cache = cache()?;
    let prefix = cache.join(folder);
    let path = prefix.join("bin").join(program);
    fs::create_dir_all(&cache)?;
    // Another run may be halfway through installing it.
    let lock = fs::File::create(cache.join("lock"))?;
    lock.lock()?;
    if !path.exists() {
        eprintln!("Installing {} in {}", packages.join(" "), prefix.display());
        let options = [
            "create",
            "--quiet",
            "--yes",
            "--channel=conda-forge",
            "--prefix",
        ];
        Command::new("micromamba")
            .args(options)
            .arg(prefix)
            .args(packages)
            .succeed()?;
    }
    Ok(path)
}

fn cache() -> Result<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let caches = variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    variable("KUBE_CACHE")
        .or_else(|| Some(caches?.join("with-cluster")))
        .context("set KUBE_CACHE to a folder")
}
