//! Who looks at an object's shape on its way to being stored. That depends on the release and on the applier.

use kubefit_model::{Applier, Target};

/// The release from which kubectl leaves the check of fields to the server.
const SERVER_VALIDATES_SINCE: u8 = 25;

/// The release from which a client-side `kubectl apply` leaves null values out of a new object.
const NULLS_PRUNED_SINCE: u8 = 31;

/// Whether the applier compares the object with the OpenAPI schema before it sends it.
pub(crate) fn client_validates(target: &Target<'_>) -> bool {
    !matches!(target.settings.applier, Applier::Argocd | Applier::Flux)
        && target.before(SERVER_VALIDATES_SINCE)
}

pub(crate) fn client_prunes_nulls(target: &Target<'_>) -> bool {
    target.settings.applier == Applier::Kubectl && target.since(NULLS_PRUNED_SINCE)
}

/// Whether an unknown field refuses the object. Otherwise the server discards the field.
pub(crate) fn refuses_unknown_field(target: &Target<'_>, is_null: bool) -> bool {
    match target.settings.applier {
        applier if applier.is_server_side() => true,
        Applier::Kubectl => !is_null || !client_validates(target) && !client_prunes_nulls(target),
        _ => !is_null && client_validates(target),
    }
}
