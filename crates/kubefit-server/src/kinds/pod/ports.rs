//! A container's ports.

use super::{CONTAINER_LISTS, Pod};
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::Seen;
use crate::vocabulary::names::PORT_NAME;

/// On the node's network, each port of a container is a port of the node.
pub(super) fn fill_host_ports(spec: &mut Defaults<'_>) {
    for list in CONTAINER_LISTS {
        spec.each(list, |container| {
            container.each("ports", |port| {
                let number = port.original(&["containerPort"]);
                port.copy("hostPort", number);
            });
        });
    }
}

pub(super) fn check(pod: &Pod<'_>, ports: Cursor<'_>, is_main: bool) {
    let shares_host_network = is_main && pod.spec.get("hostNetwork").is_true();
    let mut seen = Seen::default();
    for port in ports.unique_by("name").items() {
        port.get("name").is(&PORT_NAME);
        let protocol = port.get("protocol").protocol().text();
        let (inside, outside) = (
            port.need("containerPort").port_number(),
            port.get("hostPort").unless_empty().port_number(),
        );
        let Some(number) = inside.int() else { continue };
        if shares_host_network && outside.int().is_some_and(|outside| outside != number) {
            outside.conflicts(
                "with `hostNetwork`, where it must equal `containerPort`",
                "remove `hostPort`",
            );
        }
        if let Some(first) = seen.earlier((number, protocol), inside) {
            inside.hides(first, &format!("port {number}/{protocol}"));
        }
    }
}

/// Containers that run at the same time cannot take the same port of the node.
pub(super) fn check_host_ports<'a>(
    pod: &Pod<'a>,
    containers: &mut dyn Iterator<Item = Cursor<'a>>,
) {
    let shares_host_network = pod.spec.get("hostNetwork").is_true();
    let mut seen = Seen::default();
    for port in containers.flat_map(|container| container.get("ports").items()) {
        let written = port.get("hostPort").unless_empty();
        let taken = if shares_host_network && !written.is_set() {
            port.get("containerPort").unless_empty()
        } else {
            written
        };
        let Some(number) = taken.int() else { continue };
        let protocol = port.get("protocol").text();
        let Some(first) = seen.earlier((number, protocol, port.get("hostIP").text()), port) else {
            continue;
        };
        let report = || taken.repeats(first, &format!("the node's port {number}/{protocol}"));
        // A template that lacks `hostPort` gets it only when it becomes a Pod.
        let is_implied = !written.is_set() || first.get("hostPort").is_unset_or_empty();
        if is_implied {
            pod.once_created(&report)
        } else {
            report()
        }
    }
}
