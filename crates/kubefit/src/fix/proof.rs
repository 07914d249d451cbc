//! Compares the drafts before and after a round, without trusting the code that made the edits.
//!
//! No value may be lost that a repair's title does not name. No edited document may be refused where it was accepted,
//! or have more of its text passed over in reading.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use kubefit_model::{File, Finding, InsertAll, Place};
use kubefit_yaml::Span;

use super::draft::{Document, Draft};
use super::permission::Permission;
use super::round::{Attempt, Change, Round};
use crate::Checker;
use crate::reading::LOSSES;

pub(super) struct Harm {
    /// An index into the round's attempts.
    pub attempt: usize,
    /// What would be wrong. None if another attempt in the same document may be to blame instead.
    pub proven: Option<String>,
}

/// `permission` is that for the round after this one.
pub(super) fn harms(
    checker: &Checker,
    before: &Draft,
    round: &Round<'_>,
    after: &Draft,
    permission: &Permission,
) -> Vec<Harm> {
    let mut harmed = newly_faulty(before, round, after, permission);
    for (index, changes) in round.changes_by_file() {
        let [old, new] = [before, after].map(|draft| Scalars::read(checker, &draft.files[index]));
        for change in losing_changes(round, changes, &old, &new) {
            let document = before.document_at(change.file, change.old.start);
            harmed.entry(document).or_insert("a value would be lost");
        }
    }

    let mut attempts_in = BTreeMap::<Document, Vec<usize>>::new();
    for (index, attempt) in round.attempts.iter().enumerate() {
        for document in &attempt.documents {
            attempts_in.entry(*document).or_default().push(index);
        }
    }
    let mut harms = Vec::new();
    for (document, message) in harmed {
        let suspects = &attempts_in[&document];
        harms.extend(suspects.iter().map(|&attempt| Harm {
            attempt,
            proven: (suspects.len() == 1).then(|| message.to_owned()),
        }));
    }
    harms
}

/// The edited documents that are worse off by their findings, each with the message of one that shows it.
fn newly_faulty<'a>(
    before: &'a Draft,
    round: &Round<'_>,
    after: &'a Draft,
    permission: &Permission,
) -> BTreeMap<Document, &'a str> {
    let edited: BTreeSet<Document> = round
        .attempts
        .iter()
        .flat_map(|attempt| &attempt.documents)
        .insert_all();
    let (mut old, mut new) = (
        BTreeMap::<_, Faults<'_>>::new(),
        BTreeMap::<_, Faults<'_>>::new(),
    );
    for finding in &before.findings {
        old.entry(before.document_of(finding.place))
            .or_default()
            .add(finding);
    }
    // A fault that the next round is going to repair does not count against this one.
    let lasting = after
        .findings
        .iter()
        .filter(|finding| permission.repair_of(after, finding).is_none());
    for finding in lasting {
        let document = before.document_at(finding.place.file, round.offset_before(finding.place));
        if edited.contains(&document) {
            new.entry(document).or_default().add(finding);
        }
    }
    let none = Faults::default();
    let worse = new.iter().filter_map(|(document, faults)| {
        let finding = faults.beyond(old.get(document).unwrap_or(&none))?;
        Some((*document, finding.message.as_str()))
    });
    worse.insert_all()
}

/// The findings on one document that a repair must not add to.
#[derive(Default)]
struct Faults<'a> {
    first_error: Option<&'a Finding>,
    /// For each of the ways in which text is passed over in reading.
    losses: [Vec<&'a Finding>; LOSSES.len()],
}

impl<'a> Faults<'a> {
    fn add(&mut self, finding: &'a Finding) {
        if finding.is_error() {
            self.first_error.get_or_insert(finding);
        }
        if let Some(way) = LOSSES
            .iter()
            .position(|rule| rule.name == finding.rule.name)
        {
            self.losses[way].push(finding);
        }
    }

    /// A finding that makes these worse than the earlier ones. In a document that was refused already, a new error is
    /// only uncovered.
    fn beyond(&self, earlier: &Self) -> Option<&'a Finding> {
        let mut ways = self.losses.iter().zip(&earlier.losses);
        let new_loss = ways.find_map(|(new, old)| new.get(old.len()).copied());
        new_loss.or(self.first_error.filter(|_| earlier.first_error.is_none()))
    }
}

/// The changes that take a value out of a file, where their attempt neither puts it back nor names it.
fn losing_changes<'a>(
    round: &Round<'_>,
    changes: &'a [Change<'a>],
    old: &Scalars,
    new: &Scalars,
) -> Vec<&'a Change<'a>> {
    let mut written = HashMap::<(usize, &str), BTreeSet<Span>>::default();
    for change in changes {
        for (span, text) in new.touching(change.new) {
            written
                .entry((change.attempt, text))
                .or_default()
                .insert(*span);
        }
    }
    let mut seen = BTreeSet::new();
    let mut losing = Vec::new();
    for change in changes {
        for (span, text) in old.touching(change.old) {
            let place = Place {
                file: change.file,
                span: *span,
            };
            let is_respelt = *span == change.old && new.touching(change.new).len() == 1;
            if is_respelt
                || text.is_empty()
                || is_named(&round.attempts[change.attempt], place, old)
                || !seen.insert((change.attempt, *span))
            {
                continue;
            }
            let copies = written.get_mut(&(change.attempt, text.as_str()));
            if copies.and_then(BTreeSet::pop_first).is_none() {
                losing.push(change);
            }
        }
    }
    losing
}

/// Whether a repair says that it does away with the value at this place.
fn is_named(attempt: &Attempt<'_>, value: Place, scalars: &Scalars) -> bool {
    let holds = |outer: &Place| {
        outer.file == value.file
            && outer.span.start <= value.span.start
            && value.span.end <= outer.span.end
    };
    attempt.repair.drops.iter().any(holds) || scalars.is_long_value_of(attempt.finding, value)
}

/// The values that are written in a file, in order.
struct Scalars {
    values: Vec<(Span, String)>,
    file: File,
}

impl Scalars {
    fn read(checker: &Checker, file: &File) -> Self {
        let documents = kubefit_yaml::read(&file.text, &checker.target());
        let trees = documents.iter().flat_map(|document| &document.tree);
        Self {
            values: trees.flat_map(|tree| tree.written_scalars()).collect(),
            file: file.clone(),
        }
    }

    fn touching(&self, span: Span) -> &[(Span, String)] {
        let first = self
            .values
            .partition_point(|(value, _)| value.end < span.start);
        let count = self.values[first..].partition_point(|(value, _)| value.start <= span.end);
        &self.values[first..first + count]
    }

    /// A finding on a value of several lines points at its key, and a repair respells that whole entry.
    fn is_long_value_of(&self, finding: &Finding, value: Place) -> bool {
        let between = finding.place.span.range().end..value.span.range().start;
        finding.place.file == value.file
            && self
                .file
                .text
                .get(between)
                .is_some_and(|text| text.trim() == ":")
            && self.file.text[value.span.range()].contains('\n')
    }
}
