//! One request, in the order in which the server meets it: the object's kind, its shape, then its meaning.

use kubefit_model::{Finding, Object, Target};

use crate::custom::{self, Definitions};
use crate::inspection::Inspection;
use crate::{decode, kinds, references};

/// What the server finds wrong with a new object.
pub fn inspect(
    object: &Object,
    target: &Target<'_>,
    definitions: &Definitions<'_>,
) -> Vec<Finding> {
    let inspection = Inspection::new(object, target);
    if let Some(kind) = object.built_in {
        decode::check(&inspection, kind);
        // An object that does not decode has no meaning to check: whatever followed would be an echo of the cause.
        if !inspection.has_errors() && !inspection.is_full() {
            kinds::check(inspection.root(), kind);
            custom::check_built_in(inspection.root(), kind);
            references::check(&inspection);
        }
    } else {
        let has_definition = definitions.find(object.group(), object.kind()).is_some();
        if !decode::check_unknown_kind(&inspection, has_definition) {
            custom::check_resource(inspection.root(), definitions);
            references::check(&inspection);
        }
    }
    inspection.finish()
}
