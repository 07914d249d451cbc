//! Words the failure of a rule that compares a value with its earlier state.

use kubefit_model::{Place, quoted};

use crate::vocabulary::change::{Change, FIELD_IMMUTABLE};

/// The change below a rule's value that most likely breaks it. Fields that the rule names come before the others.
pub(super) fn culprit<'a>(change: Change<'a>, source: &str) -> Option<Change<'a>> {
    let is_named = |name| {
        let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| word == name)
    };
    let mut fields = change.fields_except(&[]);
    match fields.find(|field| is_named(field.name()) && field.is_changed()) {
        Some(field) if field.new.is_set() && field.old.is_set() => culprit(field, source),
        Some(field) => Some(field),
        None => change.first_difference(&[]),
    }
}

/// `source` is the rule's expression, `own_words` its message, and `rule` its place in the CRD.
pub(super) fn report(change: Change<'_>, source: &str, own_words: Option<String>, rule: Place) {
    let inspection = change.new.inspection;
    let reason = own_words.unwrap_or_else(|| quoted(source));
    let message = format!(
        "{}, because of a rule of its CRD: {reason}",
        change.describe("cannot")
    );
    let mut help = "keep the old value, or make an object with another name; if you delete this one, its controller \
                    may delete what it manages, data included"
        .to_owned();
    if let Some(advice) = inspection.request.advice_to_recreate(inspection.object) {
        help = format!("{help}. {advice}");
    }
    (change.new.report(&FIELD_IMMUTABLE, message))
        .help(help)
        .related(change.old.place(), change.old_origin())
        .related(rule, "the rule");
}
