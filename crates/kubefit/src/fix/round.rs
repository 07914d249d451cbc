//! One round of fixing: choose repairs that keep clear of each other, make them, and see that none did harm.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};
use kubefit_model::{Bundle, File, FileId, Finding, Place, Repair};
use kubefit_yaml::Span;

use super::AppliedFix;
use crate::reading::LOSSES;
use crate::{Checker, ObjectRef};

/// Some files, and what is wrong with them.
pub(super) struct State {
    pub files: Vec<File>,
    pub bundle: Bundle,
    /// In the order of the input, without those of rules that are off.
    pub findings: Vec<Finding>,
}

type Chosen<'a> = [(&'a Finding, &'a Repair)];

/// The index of a document's last object. Text without an object counts to the document above it.
type DocumentId = usize;

impl State {
    pub fn new(checker: &Checker, files: Vec<File>) -> Self {
        let bundle = checker.read(&files);
        let mut findings = checker.findings(&files, &bundle);
        findings.retain(|finding| checker.severity_of(finding).is_some());
        findings.sort_by_key(|finding| (finding.place.file, finding.place.span.start));
        Self {
            files,
            bundle,
            findings,
        }
    }

    pub fn edited(&self, chosen: &Chosen<'_>) -> Vec<File> {
        let mut files = self.files.clone();
        for edits in sorted_edits(chosen).chunk_by(|a, b| a.0.file == b.0.file) {
            if let FileId::Input(index) = edits[0].0.file {
                let edits = edits
                    .iter()
                    .map(|(place, text)| (place.span, text.as_str()));
                files[index].text = Span::replace_all(&files[index].text, edits).into();
            }
        }
        files
    }

    pub fn describe(&self, finding: &Finding, repair: &Repair) -> AppliedFix {
        let (FileId::Input(file) | FileId::Installed(file)) = repair.edits[0].0.file;
        AppliedFix {
            rule: finding.rule.name.to_owned(),
            title: repair.title.clone(),
            safe: repair.safe,
            file: self.files[file].name.clone(),
            object: finding
                .object
                .map(|index| ObjectRef::to(&self.bundle.objects[index])),
        }
    }

    /// What tells a repair from others, in this round and in later ones.
    fn identify(&self, finding: &Finding, repair: &Repair) -> String {
        let AppliedFix {
            rule,
            title,
            file,
            object,
            ..
        } = self.describe(finding, repair);
        let object = object.map(|it| {
            [
                it.api_version,
                it.kind,
                it.name,
                it.namespace.unwrap_or_default(),
            ]
            .join("\n")
        });
        [rule, title, file, object.unwrap_or_default()].join("\n")
    }

    fn document_at(&self, file: FileId, offset: u32) -> DocumentId {
        self.bundle
            .objects
            .partition_point(|object| (object.file, object.document.start) <= (file, offset))
    }

    fn document_of(&self, finding: &Finding) -> DocumentId {
        self.document_at(finding.place.file, finding.place.span.start)
    }
}

fn sorted_edits<'a>(chosen: &Chosen<'a>) -> Vec<&'a (Place, String)> {
    let mut edits: Vec<_> = chosen
        .iter()
        .flat_map(|(_, repair)| &repair.edits)
        .collect();
    edits.sort_by_key(|(place, _)| *place);
    edits
}

/// What may be tried, and what earlier rounds have taught.
pub(super) struct Caution {
    allow_unsafe: bool,
    /// By [`State::identify`].
    harms: HashMap<String, Harm>,
    /// The text has changed since a harm was seen.
    is_stale: bool,
}

enum Harm {
    /// The repair did harm in company, and now gets its document to itself.
    Suspected,
    /// It did harm alone. This is the message of what it brought.
    Proven(String),
}

#[derive(Default)]
struct Damage<'a> {
    errors: usize,
    /// For each of the ways in which text is lost in reading.
    losses: [usize; LOSSES.len()],
    example: Option<&'a Finding>,
}

impl<'a> Damage<'a> {
    fn add(&mut self, finding: &'a Finding) {
        let loss = LOSSES
            .iter()
            .position(|rule| rule.name == finding.rule.name);
        if let Some(loss) = loss {
            self.losses[loss] += 1;
        }
        self.errors += usize::from(finding.is_error());
        self.example = self
            .example
            .or((finding.is_error() || loss.is_some()).then_some(finding));
    }

    fn exceeds(&self, earlier: &Self) -> bool {
        (earlier.errors == 0 && self.errors > 0)
            || self
                .losses
                .iter()
                .zip(earlier.losses)
                .any(|(new, old)| *new > old)
    }
}

impl Caution {
    pub fn new(allow_unsafe: bool) -> Self {
        Self {
            allow_unsafe,
            harms: HashMap::new(),
            is_stale: false,
        }
    }

    /// What did harm to an earlier text may do none to this one. False if there is nothing to forget.
    pub fn forget_stale_harms(&mut self) -> bool {
        if self.is_stale {
            self.harms.clear();
        }
        std::mem::take(&mut self.is_stale)
    }

    fn allowed<'a>(&self, finding: &'a Finding) -> Option<&'a Repair> {
        let edits_input = |repair: &Repair| {
            repair
                .edits
                .iter()
                .all(|edit| matches!(edit.0.file, FileId::Input(_)))
        };
        let repair = finding
            .repair
            .as_ref()
            .filter(|repair| repair.safe || self.allow_unsafe)?;
        (!repair.edits.is_empty() && edits_input(repair)).then_some(repair)
    }

    fn harm_of(&self, state: &State, finding: &Finding, repair: &Repair) -> Option<&Harm> {
        if self.harms.is_empty() {
            None
        } else {
            self.harms.get(&state.identify(finding, repair))
        }
    }

    pub fn choose<'a>(&self, state: &'a State) -> Vec<(&'a Finding, &'a Repair)> {
        // The end of each span that is being edited, by its start.
        let mut taken = BTreeMap::<(FileId, u32), u32>::new();
        let mut chosen = Vec::new();
        let mut latest: Option<(DocumentId, bool)> = None;
        for finding in &state.findings {
            let Some(repair) = self.allowed(finding) else {
                continue;
            };
            let is_taken = |(Place { file, span }, _): &(Place, String)| {
                taken
                    .range((*file, 0)..=(*file, span.end))
                    .next_back()
                    .is_some_and(|(_, end)| *end >= span.start)
            };
            let document = state.document_of(finding);
            let is_suspect = match self.harm_of(state, finding, repair) {
                Some(Harm::Proven(_)) => continue,
                harm => harm.is_some(),
            };
            let must_wait = latest.is_some_and(|(other, was_suspect)| {
                other == document && (is_suspect || was_suspect)
            });
            if must_wait || repair.edits.iter().any(is_taken) {
                continue;
            }
            for (Place { file, span }, _) in &repair.edits {
                let end = taken.entry((*file, span.start)).or_default();
                *end = span.end.max(*end);
            }
            latest = Some((document, is_suspect));
            chosen.push((finding, repair));
        }
        chosen
    }

    /// Whether no edited document loses text that it did not lose before, or is refused where it was accepted.
    pub fn approves(&mut self, before: &State, chosen: &Chosen<'_>, after: &State) -> bool {
        let mut damage = HashMap::<DocumentId, [Damage<'_>; 2]>::new();
        damage.extend(
            chosen
                .iter()
                .map(|(finding, _)| (before.document_of(finding), Default::default())),
        );
        let shifts = Shifts::new(chosen);
        for (side, state) in [before, after].into_iter().enumerate() {
            for finding in &state.findings {
                let Place { file, span } = finding.place;
                let offset = if side == 0 {
                    span.start
                } else {
                    shifts.offset_before(file, span.start)
                };
                let Some(damage) = damage.get_mut(&before.document_at(file, offset)) else {
                    continue;
                };
                // What the next round can repair does not last.
                if side == 0 || self.allowed(finding).is_none() {
                    damage[side].add(finding);
                }
            }
        }
        damage.retain(|_, [old, new]| new.exceeds(old));
        for company in chosen.chunk_by(|a, b| before.document_of(a.0) == before.document_of(b.0)) {
            let Some([_, new]) = damage.get(&before.document_of(company[0].0)) else {
                continue;
            };
            for (finding, repair) in company {
                let identity = before.identify(finding, repair);
                match new.example.filter(|_| company.len() == 1) {
                    Some(harm) => {
                        _ = self
                            .harms
                            .insert(identity, Harm::Proven(harm.message.clone()))
                    }
                    None => _ = self.harms.entry(identity).or_insert(Harm::Suspected),
                }
            }
        }
        self.is_stale |= damage.is_empty() && !self.harms.is_empty();
        damage.is_empty()
    }

    /// Takes the repairs that did harm off their findings, and says so.
    pub fn withdraw_harmful(&self, state: &mut State) {
        for index in 0..state.findings.len() {
            let finding = &state.findings[index];
            if let Some(Harm::Proven(harm)) = finding
                .repair
                .as_ref()
                .and_then(|repair| self.harm_of(state, finding, repair))
            {
                state.findings[index].no_fix(&format!("afterwards {harm}"));
            }
        }
    }
}

/// For each edit: its file, where its text starts and ends afterwards, and the span that it replaced.
struct Shifts(Vec<(FileId, Span, Span)>);

impl Shifts {
    fn new(chosen: &Chosen<'_>) -> Self {
        let mut shifts: Vec<(FileId, Span, Span)> = Vec::new();
        for (Place { file, span }, text) in sorted_edits(chosen) {
            let previous = shifts.last().filter(|(other, ..)| other == file);
            let start = previous.map_or(span.start, |(_, new, old)| {
                new.end + span.start.saturating_sub(old.end)
            });
            shifts.push((
                *file,
                Span {
                    start,
                    end: start + text.len() as u32,
                },
                *span,
            ));
        }
        Self(shifts)
    }

    fn offset_before(&self, file: FileId, offset: u32) -> u32 {
        let passed = self
            .0
            .partition_point(|(other, new, _)| (*other, new.start) <= (file, offset));
        match self.0[..passed].last().filter(|(other, ..)| *other == file) {
            Some((_, new, old)) if offset < new.end => old.start,
            Some((_, new, old)) => old.end + (offset - new.end),
            None => offset,
        }
    }
}
