//! What discarded rounds have taught about single repairs.

use foldhash::HashMap;
use kubefit_model::Finding;

use super::draft::Draft;

#[derive(Default)]
pub(super) struct Setbacks {
    by_repair: HashMap<RepairKey, Setback>,
    /// The text has changed since the first of them was recorded.
    is_outdated: bool,
}

pub(super) enum Setback {
    /// A document was harmed that it edited together with other repairs. It is tried alone next.
    Suspected,
    /// It did harm by itself. This says what would be wrong afterwards.
    Harmful(String),
}

/// Recognises a repair in later drafts, where its text may have moved.
#[derive(PartialEq, Eq, Hash)]
struct RepairKey {
    title: String,
    file: String,
    /// The kind, the name and the namespace.
    object: Option<(String, String, Option<String>)>,
    path: Option<String>,
}

impl RepairKey {
    fn new(draft: &Draft, finding: &Finding) -> Option<Self> {
        let fix = draft.describe(finding, finding.repair.as_ref()?);
        Some(Self {
            title: fix.title,
            file: fix.file,
            object: fix.object.map(|it| (it.kind, it.name, it.namespace)),
            path: finding.path.clone(),
        })
    }
}

impl Setbacks {
    pub fn of(&self, draft: &Draft, finding: &Finding) -> Option<&Setback> {
        if self.by_repair.is_empty() {
            return None;
        }
        self.by_repair.get(&RepairKey::new(draft, finding)?)
    }

    /// `proven` is the harm, if nothing else can have caused it.
    pub fn record(&mut self, draft: &Draft, finding: &Finding, proven: Option<String>) {
        let Some(key) = RepairKey::new(draft, finding) else {
            return;
        };
        match proven {
            Some(harm) => _ = self.by_repair.insert(key, Setback::Harmful(harm)),
            None => _ = self.by_repair.entry(key).or_insert(Setback::Suspected),
        }
    }

    pub fn note_new_text(&mut self) {
        self.is_outdated = !self.by_repair.is_empty();
    }

    /// A repair that harmed an earlier text may do no harm to this one. Returns whether any is worth another try.
    pub fn forget_outdated(&mut self) -> bool {
        let was_outdated = self.is_outdated;
        if was_outdated {
            *self = Self::default();
        }
        was_outdated
    }

    /// Takes the repairs that did harm off their findings, and says why.
    pub fn withdraw_harmful(&self, draft: &mut Draft) {
        for index in 0..draft.findings.len() {
            if let Some(Setback::Harmful(harm)) = self.of(draft, &draft.findings[index]) {
                draft.findings[index].no_fix(&format!("afterwards {harm}"));
            }
        }
    }
}
