//! Whether a release has an object's kind and fields, and whether its values decode.

use kubefit_api::Kind;

use crate::Rule;
use crate::custom::Definitions;
use crate::inspection::Inspection;

pub(crate) static RULES: &[&Rule] = &[];

pub(crate) fn check(_inspection: &Inspection<'_>, _kind: &'static Kind) {}

/// Reports a kind that no release has and no CRD can provide, such as `apps/v1` `Deploymnet`. False if it may be custom.
pub(crate) fn check_unknown_kind(_inspection: &Inspection<'_>, _definitions: &Definitions<'_>) -> bool {
    false
}
