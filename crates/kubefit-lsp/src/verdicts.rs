//! Joins what a file shows by itself at each keystroke with what the last review found in its bundles.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kubefit::{Diagnostic, Severity};

use crate::review::Role;
use crate::text::Difference;

/// What these find lacking in a kustomization's resource, an overlay may supply.
const RULES_OF_ABSENCE: [&str; 3] = ["field-required", "reference-undefined", "selector-mismatch"];

/// What stays the same about a finding while other lines are edited.
type Identity = (String, Option<String>, String);

fn identity(finding: &Diagnostic) -> Identity {
    (
        finding.rule.clone(),
        finding.path.clone(),
        finding.message.clone(),
    )
}

fn place(finding: &Diagnostic) -> (&str, u32, u32) {
    (
        &finding.rule,
        finding.range.start.line,
        finding.range.start.column,
    )
}

/// A review of one version of a file.
pub struct Verdicts {
    pub text: Arc<str>,
    pub findings: Vec<Diagnostic>,
    /// What became of each finding that the file had by itself. None if the review did not confirm it.
    severities: HashMap<Identity, Option<Severity>>,
    /// The findings that it takes other files to see, on their lines of the latest text.
    carried: Vec<Diagnostic>,
}

impl Verdicts {
    /// `own` are the findings on the same text by itself.
    pub fn new(text: Arc<str>, findings: Vec<Diagnostic>, own: &[Diagnostic]) -> Self {
        let confirmed: HashMap<_, _> = findings.iter().map(|it| (place(it), it.severity)).collect();
        let mut severities = HashMap::default();
        for finding in own {
            let severity = severities.entry(identity(finding)).or_insert(None);
            *severity = severity.or(confirmed.get(&place(finding)).copied());
        }
        let own: HashSet<_> = own.iter().map(place).collect();
        let carried = findings
            .iter()
            .filter(|it| !own.contains(&place(it)))
            .cloned()
            .collect();
        Self {
            text,
            severities,
            carried,
            findings,
        }
    }

    /// A finding goes when its line is edited, since that may well mend it.
    pub fn follow(&mut self, old: &str, new: &str) {
        if self.carried.is_empty() {
            return;
        }
        let difference = Difference::between(old, new);
        self.carried.retain_mut(|finding| {
            let file = &finding.file;
            finding
                .related
                .retain_mut(|it| it.file != *file || difference.carry(&mut it.range));
            difference.carry(&mut finding.range)
        });
    }
}

/// The findings to show on the latest text. `own` are those that it has by itself.
pub fn join(verdicts: Option<&Verdicts>, mut own: Vec<Diagnostic>, role: Role) -> Vec<Diagnostic> {
    own.retain_mut(
        |finding| match verdicts.and_then(|it| it.severities.get(&identity(finding))) {
            Some(verdict) => verdict
                .map(|severity| finding.severity = severity)
                .is_some(),
            None => {
                if role == Role::Resource
                    && finding.severity == Severity::Error
                    && RULES_OF_ABSENCE.contains(&finding.rule.as_str())
                {
                    finding.severity = Severity::Warning;
                    finding.message += ", unless a kustomization changes that";
                }
                true
            }
        },
    );
    let taken: HashSet<_> = own.iter().map(place).collect();
    let carried = verdicts.iter().flat_map(|it| &it.carried);
    let carried: Vec<_> = carried
        .filter(|it| !taken.contains(&place(it)))
        .cloned()
        .collect();
    own.extend(carried);
    own.sort_by_key(|finding| (finding.range.start.line, finding.range.start.column));
    own
}
