//! The server's findings on one object, with the migrations that they ask for worked out.

use kubefit_apply::Existing;
use kubefit_model::{Finding, Migration, Object, Target};
use kubefit_server::Definitions;

use crate::migration;

pub(crate) fn inspect(
    object: &Object,
    existing: Option<Existing<'_>>,
    target: &Target<'_>,
    definitions: &Definitions<'_>,
) -> Vec<Finding> {
    let mut findings = match existing {
        Some(existing) => existing.inspect(object, target, definitions),
        None => kubefit_server::inspect(object, target, definitions),
    };
    kubefit_apply::reconsider(object, target, &mut findings);
    for finding in &mut findings {
        match finding.migration {
            Some(Migration::To(kind)) => migration::offer_migration(finding, object, kind, target),
            Some(Migration::Reshape) => finding.repair = migration::reshape(object),
            Some(Migration::Follow(_)) | None => {}
        }
    }
    findings
}
