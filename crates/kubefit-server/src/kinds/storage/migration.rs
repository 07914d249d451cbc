//! StorageVersionMigrations.

use kubefit_api::Kind;

use crate::inspection::Cursor;
use crate::vocabulary::names::{DNS_SUBDOMAIN, LETTER_DNS_LABEL};

pub(crate) fn check(object: Cursor<'_>, kind: &Kind) {
    let migrated = object.need("spec").need("resource");
    let resource = migrated.need("resource");
    match kind.version {
        "v1alpha1" => _ = migrated.need("version"),
        "v1" => {
            resource.is(&LETTER_DNS_LABEL);
            migrated.get("group").is(&DNS_SUBDOMAIN);
        }
        _ => {}
    }
}
