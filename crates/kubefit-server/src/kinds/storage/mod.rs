//! Volumes, the claims on them, and the classes and drivers that provide them.

pub(super) mod backend;
pub(super) mod claim;
pub(super) mod class;
pub(super) mod driver;
pub(super) mod migration;
pub(super) mod volume;

use kubefit_api::gates;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::names::DNS_SUBDOMAIN;

const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

/// Fills in the defaults that the `spec` of a claim shares with that of a volume.
fn fill_volume_mode(spec: &mut Defaults<'_>) {
    if spec.node().is_some() && spec.target.has_gate(&gates::BLOCK_VOLUME) {
        spec.fill("volumeMode", "Filesystem");
    }
}

/// Checks the fields that a volume and a claim on it share.
fn check_usage(spec: Cursor<'_>) {
    let modes = spec.need("accessModes");
    for mode in modes.items() {
        let allowed = [
            "ReadWriteOnce",
            "ReadOnlyMany",
            "ReadWriteMany",
            "ReadWriteOncePod",
        ];
        let mode = mode.one_of_gated(&allowed, &gates::READ_WRITE_ONCE_POD);
        if mode.text() == "ReadWriteOncePod"
            && modes
                .items()
                .any(|other| allowed[..3].contains(&other.text()))
        {
            return mode.conflicts("beside other modes", "keep either it or the others");
        }
    }
    spec.get("storageClassName")
        .unless_empty()
        .is(&DNS_SUBDOMAIN);
    spec.get("volumeAttributesClassName")
        .unless_empty()
        .is(&DNS_SUBDOMAIN);
    spec.get("volumeMode").one_of(&["Filesystem", "Block"]);
}

fn warn_of_class_annotation(object: Cursor<'_>) {
    object
        .get("metadata")
        .get("annotations")
        .key(CLASS_ANNOTATION)
        .deprecated(CLASS_ANNOTATION, 8, "use `spec.storageClassName`");
}
