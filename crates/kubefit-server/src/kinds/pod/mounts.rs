//! How a container uses the pod's volumes.

use super::Pod;
use crate::inspection::Cursor;
use crate::vocabulary::checks::{Defined, Seen};
use crate::vocabulary::names::{PATH_WITHOUT_BACKSTEPS, RELATIVE_PATH};

pub(super) fn check_mounts<'a>(pod: &Pod<'a>, container: Cursor<'a>, mounts: Cursor<'a>) {
    for mount in mounts.unique_by("mountPath").items() {
        let volume = pod.volumes.resolve(mount.need("name"), "volume");
        mount.need("mountPath");
        let (path, expression) = (mount.get("subPath"), mount.get("subPathExpr"));
        expression
            .is(&RELATIVE_PATH)
            .excludes(path.is(&RELATIVE_PATH));
        // 1.33 allowed subpaths, when ImageVolume became beta.
        if volume.is_some_and(|volume| volume.get("image").is_set()) && mount.target().before(33) {
            [path, expression]
                .iter()
                .for_each(|field| field.forbid("for an `image` volume before 1.33"));
        }
        let propagation =
            mount
                .get("mountPropagation")
                .one_of(&["None", "HostToContainer", "Bidirectional"]);
        if propagation.text() == "Bidirectional"
            && !container.get("securityContext").get("privileged").is_true()
        {
            propagation.conflicts(
                "in a container that is not privileged",
                "use `HostToContainer`, or set `privileged: true`, which gives the container full \
                    access to its node",
            );
        }
        let recursive =
            mount
                .get("recursiveReadOnly")
                .one_of(&["Disabled", "IfPossible", "Enabled"]);
        if matches!(recursive.text(), "IfPossible" | "Enabled") {
            if !mount.get("readOnly").is_true() {
                recursive.conflicts("on a mount that can be written", "add `readOnly: true`");
            } else if matches!(propagation.text(), "HostToContainer" | "Bidirectional") {
                recursive.conflicts("on a mount that propagates", "remove `mountPropagation`");
            }
        }
    }
}

pub(super) fn check_devices<'a>(pod: &Pod<'a>, container: Cursor<'a>, devices: Cursor<'a>) {
    let mounts = container.get("volumeMounts").items();
    let mounted = Defined::by_name(mounts.clone());
    let mut paths = Seen::default();
    for path in mounts.map(|mount| mount.get("mountPath")) {
        paths.earlier(path.text(), path);
    }
    for device in devices.unique_by("name").items() {
        let name = device.need("name");
        // A volume with a `spec` is a StatefulSet's claim template, which is a claim too.
        let is_claim = |volume: Cursor<'_>| {
            volume
                .fields()
                .any(|(field, _)| matches!(field, "persistentVolumeClaim" | "ephemeral" | "spec"))
        };
        if pod
            .volumes
            .resolve(name, "volume")
            .is_some_and(|volume| !is_claim(volume))
        {
            name.refuse(
                "only a claim can be a block device",
                "use a `persistentVolumeClaim` or `ephemeral` volume",
            );
        } else if let Some(mount) = name.text_if_set().and_then(|name| mounted.get(name)) {
            name.repeats(mount, &format!("the volume {}", name.shown()));
        }
        let path = device.need("devicePath").is(&PATH_WITHOUT_BACKSTEPS);
        if let Some(first) = path
            .text_if_set()
            .and_then(|text| paths.earlier(text, path))
        {
            path.repeats(first, &path.shown());
        }
    }
}
