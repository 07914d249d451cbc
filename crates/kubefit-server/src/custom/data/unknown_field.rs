//! Reports a field that a CRD's schema does not have.

use kubefit_model::{Severity, quoted};
use kubefit_yaml::Entry;

use crate::decode::{FIELD_UNKNOWN, NearMiss, offer_near_miss};
use crate::inspection::Inspection;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Refused,
    Discarded,
    /// It is one of the two, unless the cluster's CRD is newer than the schema.
    Doubtful {
        is_refused: bool,
    },
}

pub(super) fn report(
    inspection: &Inspection<'_>,
    entry: Entry<'_>,
    near_miss: Option<&NearMiss<'_>>,
    fate: Fate,
) {
    let (severity, consequence) = match fate {
        Fate::Refused => (Severity::Error, "the object is refused"),
        Fate::Discarded => (Severity::Warning, "the server discards it"),
        Fate::Doubtful { is_refused: true } => (
            Severity::Warning,
            "the object is refused unless the CRD is newer",
        ),
        Fate::Doubtful { is_refused: false } => (
            Severity::Warning,
            "the server discards it unless the CRD is newer",
        ),
    };
    let message = format!(
        "the schema has no field {} here, so {consequence}",
        quoted(entry.name)
    );
    let mut finding = inspection.report(&FIELD_UNKNOWN, entry.key, message);
    finding.severity(severity);
    let Some(near_miss) = near_miss else {
        finding.help(
            "remove it, or check its spelling and indentation, and that the CRD is recent enough",
        );
        return;
    };
    finding.help(near_miss.advice());
    offer_near_miss(&mut finding, inspection, entry, near_miss);
    if let NearMiss::Move(place) = near_miss {
        let destination = inspection.object.place_of(place.written);
        finding.related(destination, "it belongs in here");
    }
}
