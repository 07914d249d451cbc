//! StorageClasses and VolumeAttributesClasses.

use kubefit_api::gates;
use kubefit_model::Sort;

use crate::inspection::{Cursor, Defaults};
use crate::kinds::pod::node_selector::warn_if_deprecated;
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::{Seen, VALUE_OUT_OF_RANGE};
use crate::vocabulary::names::{ANY_CASE_QUALIFIED_NAME, LABEL_KEY};

pub(crate) fn fill(object: &mut Defaults<'_>) {
    object.fill_since(8, "reclaimPolicy", "Delete");
    if object.target.has_gate(&gates::VOLUME_SCHEDULING) {
        object.fill("volumeBindingMode", "Immediate");
    }
}

pub(crate) fn check(object: Cursor<'_>) {
    object.need("provisioner").is(&ANY_CASE_QUALIFIED_NAME);
    check_parameters(object.get("parameters"));
    object
        .get("reclaimPolicy")
        .unless_empty()
        .one_of(&["Delete", "Retain"]);
    object
        .get("volumeBindingMode")
        .one_of(&["Immediate", "WaitForFirstConsumer"]);
    let mut seen = Seen::default();
    for term in object.get("allowedTopologies").items() {
        let mut pairs = Vec::new();
        for requirement in term.need("matchLabelExpressions").unique_by("key").items() {
            let key = requirement.need("key").is(&LABEL_KEY);
            warn_if_deprecated(key);
            pairs.extend(
                requirement
                    .need("values")
                    .unique()
                    .items()
                    .map(|value| format!("{:?}{:?}", key.text(), value.text())),
            );
        }
        pairs.sort_on(Clone::clone);
        if let Some(first) = seen.earlier(pairs.concat(), term) {
            term.repeats(first, "this topology");
        }
    }
}

pub(crate) fn check_attributes(object: Cursor<'_>) {
    object.need("driverName").is(&ANY_CASE_QUALIFIED_NAME);
    let parameters = object.get("parameters");
    if !parameters.has_entries() {
        parameters.report_missing("");
    }
    check_parameters(parameters);
}

fn check_parameters(parameters: Cursor<'_>) {
    if let Some(key) = parameters.at_most_items(512).key("").if_set() {
        key.refuse("it is empty", "name the parameter");
    }
    if parameters
        .entries()
        .map(|(key, value)| key.text().len() + value.text().len())
        .sum::<usize>()
        > 256 * 1024
    {
        parameters
            .report(&VALUE_OUT_OF_RANGE, "the parameters take more than 256 KiB")
            .help("shorten them");
    }
}

pub(crate) fn check_update(object: Change<'_>) {
    object.each_fixed(&[
        "parameters",
        "provisioner",
        "reclaimPolicy",
        "volumeBindingMode",
    ]);
}

pub(crate) fn check_attributes_update(object: Change<'_>) {
    object.each_fixed(&["driverName", "parameters"]);
}
