//! One CRD that a repository lacks is one thing to tell, however many bundles use it.

use foldhash::HashMap;
use kubefit::{CustomKind, Diagnostic, Report, Severity};

use crate::Bundle;

/// Keeps the first note on each kind, and makes it count the objects of all bundles.
pub(crate) fn tell_once(bundles: &[Bundle], reports: &mut [Report]) {
    let mut users = HashMap::<_, Vec<_>>::default();
    for (index, report) in reports
        .iter_mut()
        .enumerate()
        .filter(|(index, _)| bundles[*index].is_found())
    {
        report.diagnostics.retain(|finding| {
            let Some(kind) = missing_kind(finding) else {
                return true;
            };
            let users = users.entry(kind).or_default();
            users.push(index);
            users.len() == 1
        });
    }
    let mut counts = HashMap::default();
    for ((group, kind), users) in users.iter().filter(|(_, users)| users.len() > 1) {
        let key = (group.clone(), kind.clone());
        let count_in = |&index: &usize| {
            let counts = counts
                .entry(index)
                .or_insert_with(|| count_unchecked(&bundles[index]));
            counts.get(&key).copied().unwrap_or_default()
        };
        let count = users.iter().map(count_in).sum();
        let mut findings = reports[users[0]].diagnostics.iter_mut();
        if let Some(note) = findings.find(|it| missing_kind(it).as_ref() == Some(&key)) {
            note.message = CustomKind::word_unchecked(group, kind, count);
        }
    }
}

/// The group and the kind that a finding notes as unknown.
fn missing_kind(finding: &Diagnostic) -> Option<(String, String)> {
    let is_note = finding.rule == "crd-missing" && finding.severity == Severity::Note;
    let object = finding.object.as_ref().filter(|_| is_note)?;
    let (group, _) = object.api_version.split_once('/')?;
    Some((group.to_owned(), object.kind.clone()))
}

fn count_unchecked(bundle: &Bundle) -> HashMap<(String, String), usize> {
    let mut counts = HashMap::default();
    let kinds = bundle.checker.kinds_without_crd(&bundle.files).into_iter();
    for kind in kinds.filter(|kind| !kind.has_schema) {
        *counts.entry((kind.group, kind.kind)).or_default() += kind.objects;
    }
    counts
}
