//! A manifest can make the server call any address, so servers run only where there is nothing but loopback.

use std::env;
use std::process::{Child, Command};

use anyhow::{Context, Result, ensure};

use super::process::Run;

/// Starts this program again in a new network namespace, with one more argument.
pub fn rerun_with(argument: &str) -> Result<Child> {
    let mut unshare = Command::new("unshare");
    unshare
        .args(["--map-root-user", "--net"])
        .arg(env::current_exe()?)
        .args(env::args_os().skip(1))
        .arg(argument);
    unshare.env("NO_PROXY", "*").env("no_proxy", "*");
    unshare
        .spawn()
        .context("cannot start `unshare`, which comes with util-linux")
}

/// Brings loopback up. Fails anywhere but in a new namespace, where no interface has an address yet.
pub(super) fn enter() -> Result<()> {
    let addresses = Command::new("ip").args(["-oneline", "address"]).succeed()?;
    ensure!(
        addresses.is_empty(),
        "this is not a new network namespace, so no server was started"
    );
    Command::new("ip")
        .args(["link", "set", "lo", "up"])
        .succeed()
        .map(drop)
}
