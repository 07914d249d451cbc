//! Carries a fix over from rendered text to a source. No edit of rendered text gets any further than this.

use foldhash::HashMap;
use kubefit::{Checker, Diagnostic, Fix, Position, TextEdit};

use super::tracer::{Placement, unquoted};

/// The finding's fix as edits of the source, if it only respells a key or value that the source has to the letter.
pub(super) fn respelling(finding: &Diagnostic, placement: &Placement) -> Option<Fix> {
    let (fix, (written, printed)) = finding.fix.as_ref().zip(placement.spellings.as_ref())?;
    if written != printed {
        // Rendering added or removed quotes. The source keeps its own, so only a new word can be carried over.
        let [edit] = &fix.edits[..] else {
            return None;
        };
        let (old, new) = (unquoted(written), unquoted(&edit.text));
        let is_word = new.starts_with(char::is_alphabetic)
            && new
                .chars()
                .all(|it| it.is_alphanumeric() || "./-".contains(it));
        let edits = vec![TextEdit {
            file: placement.file.name.clone(),
            range: placement.range,
            text: written.replacen(old, new, 1),
        }];
        return (edit.range == finding.range && is_word && old != new).then(|| Fix {
            edits,
            ..fix.clone()
        });
    }
    let (from, to) = (finding.range, placement.range.start);
    let moved = |position: Position| {
        let is_inside =
            (from.start..=from.end).contains(&position) && position.line == from.start.line;
        let units = is_inside.then(|| position.offset - from.start.offset)?;
        Some(Position {
            line: to.line,
            column: to.column + units,
            offset: to.offset + units,
        })
    };
    let edit = |edit: &TextEdit| {
        let mut range = edit.range;
        (range.start, range.end) = (moved(range.start)?, moved(range.end)?);
        (edit.file == finding.file && !edit.text.contains('\n')).then(|| TextEdit {
            file: placement.file.name.clone(),
            range,
            text: edit.text.clone(),
        })
    };
    Some(Fix {
        edits: fix.edits.iter().map(edit).collect::<Option<_>>()?,
        ..fix.clone()
    })
}

/// The findings on the resources of kustomizations as they are written, whose fixes are edits of those files.
#[derive(Default)]
pub(super) struct WrittenFindings(HashMap<String, Vec<Diagnostic>>);

impl WrittenFindings {
    pub fn fix_for(&mut self, rule: &str, placement: &Placement, checker: &Checker) -> Option<Fix> {
        let file = placement.is_in_resource.then_some(&placement.file)?;
        let check = || checker.check(std::slice::from_ref(file)).diagnostics;
        let mut findings = self.0.entry(file.name.clone()).or_insert_with(check).iter();
        findings
            .find(|it| it.rule == rule && it.range == placement.range)?
            .fix
            .clone()
    }
}

/// Puts a fix that cannot be made into words.
pub(super) fn leave_to_user(finding: &mut Diagnostic) {
    if let Some(fix) = finding.fix.take() {
        let help = finding
            .help
            .take()
            .map(|help| help + "; ")
            .unwrap_or_default();
        finding.help = Some(format!("{help}to repair this by hand, {}", fix.title));
    }
}
