//! Groups findings that a reader needs to see only once.

use foldhash::{HashMap, HashMapExt};
use kubefit_model::Severity;

use crate::Diagnostic;

const SMALLEST_FOLD: usize = 3;

/// A finding to show in full, and those folded into it.
pub(super) struct Fold<'a> {
    pub first: &'a Diagnostic,
    pub others: Vec<&'a Diagnostic>,
}

/// What the findings of one fold have in common.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    rule: &'a str,
    severity: Severity,
    feature: String,
}

/// Folds the findings that share a cause, and then those of the rest that say the same. The order is kept.
pub(super) fn fold(diagnostics: &[Diagnostic]) -> Vec<Fold<'_>> {
    let mut folds: Vec<_> = diagnostics
        .iter()
        .map(|first| {
            Some(Fold {
                first,
                others: Vec::new(),
            })
        })
        .collect();
    for feature_of in [cause, wording] {
        let mut alike: HashMap<_, Vec<_>> = HashMap::new();
        for (index, first) in diagnostics.iter().enumerate() {
            let is_alone = folds[index]
                .as_ref()
                .is_some_and(|fold| fold.others.is_empty());
            if is_alone && let Some(feature) = feature_of(first) {
                alike
                    .entry(Likeness {
                        rule: &first.rule,
                        severity: first.severity,
                        feature,
                    })
                    .or_default()
                    .push(index);
            }
        }
        for indexes in alike
            .values()
            .filter(|indexes| indexes.len() >= SMALLEST_FOLD)
        {
            let others = indexes[1..]
                .iter()
                .filter_map(|index| Some(folds[*index].take()?.first))
                .collect();
            folds[indexes[0]] = Some(Fold {
                first: &diagnostics[indexes[0]],
                others,
            });
        }
    }
    folds.into_iter().flatten().collect()
}

/// The other place that a finding points to.
fn cause(diagnostic: &Diagnostic) -> Option<String> {
    diagnostic
        .related
        .first()
        .map(|related| format!("{}:{}", related.file, related.range.start.offset))
}

/// The remedy and the message, without the sizes and counts in it. Digits in backticks belong to a name, and stay.
fn wording(diagnostic: &Diagnostic) -> Option<String> {
    let mut wording = diagnostic.help.clone().unwrap_or_default();
    let mut is_quoted = false;
    wording.extend(diagnostic.message.chars().filter(|character| {
        is_quoted ^= *character == '`';
        is_quoted || !character.is_ascii_digit()
    }));
    Some(wording)
}
