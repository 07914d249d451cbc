//! The repairs that are made together, before the files are checked again.

use std::collections::{BTreeMap, BTreeSet};

use kubefit_model::{File, FileId, Finding, InsertAll, Place, Repair, Sort};
use kubefit_yaml::Span;

use super::draft::{Document, Draft};
use super::permission::Permission;
use super::setbacks::{Setback, Setbacks};

pub(super) struct Round<'a> {
    pub attempts: Vec<Attempt<'a>>,
    /// The edits of all attempts, in the order of the text.
    pub changes: Vec<Change<'a>>,
}

pub(super) struct Attempt<'a> {
    pub finding: &'a Finding,
    pub repair: &'a Repair,
    /// That of its finding, and those that it edits.
    pub documents: BTreeSet<Document>,
}

pub(super) struct Change<'a> {
    /// An index into the round's attempts.
    pub attempt: usize,
    pub file: FileId,
    /// The text that is replaced, as a span of the draft before the round.
    pub old: Span,
    /// Its replacement, as a span of the draft after it.
    pub new: Span,
    text: &'a str,
}

impl<'a> Round<'a> {
    /// Takes the wanted repairs in the order of the text. One that would get in an earlier one's way waits for a later
    /// round.
    pub fn choose(draft: &'a Draft, permission: &Permission, setbacks: &Setbacks) -> Self {
        let mut claims = Claims::default();
        let mut attempts = Vec::new();
        for finding in &draft.findings {
            let Some(repair) = permission.repair_of(draft, finding) else {
                continue;
            };
            let must_be_alone = match setbacks.of(draft, finding) {
                Some(Setback::Harmful(_)) => continue,
                Some(Setback::Suspected) => true,
                None => false,
            };
            let places = repair
                .edits
                .iter()
                .map(|(place, _)| *place)
                .chain([finding.place]);
            let attempt = Attempt {
                finding,
                repair,
                documents: places.map(|place| draft.document_of(place)).insert_all(),
            };
            if claims.try_add(&attempt, must_be_alone) {
                attempts.push(attempt);
            }
        }
        let changes = changes_of(&attempts);
        Self { attempts, changes }
    }

    pub fn findings(&self) -> Vec<&'a Finding> {
        self.attempts
            .iter()
            .map(|attempt| attempt.finding)
            .collect()
    }

    /// The index of each file that is edited, with its changes.
    pub fn changes_by_file(&self) -> impl Iterator<Item = (usize, &[Change<'a>])> {
        let by_file = self.changes.chunk_by(|a, b| a.file == b.file);
        by_file.filter_map(|changes| match changes[0].file {
            FileId::Input(index) => Some((index, changes)),
            _ => None,
        })
    }

    pub fn edited_files(&self, draft: &Draft) -> Vec<File> {
        let mut files = draft.files.clone();
        for (index, changes) in self.changes_by_file() {
            let edits = changes.iter().map(|change| (change.old, change.text));
            files[index].text = Span::replace_all(&files[index].text, edits).into();
        }
        files
    }

    /// Where a place of the edited files was before the round. New text counts as the start of what it replaced.
    pub fn offset_before(&self, Place { file, span }: Place) -> u32 {
        let passed = self
            .changes
            .partition_point(|change| (change.file, change.new.start) <= (file, span.start));
        match self.changes[..passed]
            .last()
            .filter(|change| change.file == file)
        {
            Some(change) if span.start < change.new.end => change.old.start,
            Some(change) => change.old.end + (span.start - change.new.end),
            None => span.start,
        }
    }
}

fn changes_of<'a>(attempts: &[Attempt<'a>]) -> Vec<Change<'a>> {
    let mut edits = Vec::new();
    for (index, attempt) in attempts.iter().enumerate() {
        edits.extend(
            attempt
                .repair
                .edits
                .iter()
                .map(|(place, text)| (*place, text, index)),
        );
    }
    edits.sort_on(|(place, ..)| *place);
    let mut changes: Vec<Change<'a>> = Vec::new();
    for (Place { file, span }, text, attempt) in edits {
        let start = match changes.last().filter(|previous| previous.file == file) {
            Some(previous) => previous.new.end + span.start.saturating_sub(previous.old.end),
            None => span.start,
        };
        changes.push(Change {
            attempt,
            file,
            old: span,
            new: Span::new(start as usize, start as usize + text.len()),
            text,
        });
    }
    changes
}

/// What the attempts so far have taken for themselves.
#[derive(Default)]
struct Claims {
    /// The end of each span that is edited, by its file and its start.
    spans: BTreeMap<(FileId, u32), u32>,
    /// The documents that are edited, and whether their attempt has to be alone in them.
    documents: BTreeMap<Document, bool>,
}

impl Claims {
    /// False if the attempt would get in the way of another.
    fn try_add(&mut self, attempt: &Attempt<'_>, must_be_alone: bool) -> bool {
        let places = || attempt.repair.edits.iter().map(|(place, _)| *place);
        let is_barred = |document| {
            self.documents
                .get(document)
                .is_some_and(|&has_lone_attempt| has_lone_attempt || must_be_alone)
        };
        if attempt.documents.iter().any(is_barred) || places().any(|place| self.touch(place)) {
            return false;
        }
        for Place { file, span } in places() {
            let end = self.spans.entry((file, span.start)).or_default();
            *end = span.end.max(*end);
        }
        self.documents.extend(
            attempt
                .documents
                .iter()
                .map(|document| (*document, must_be_alone)),
        );
        true
    }

    fn touch(&self, Place { file, span }: Place) -> bool {
        let nearest = self.spans.range((file, 0)..=(file, span.end)).next_back();
        nearest.is_some_and(|(_, end)| *end >= span.start)
    }
}
