//! What becomes less certain when kubefit, and not the user, has chosen what to check.

use foldhash::HashSet;
use kubefit::{BUNDLE_UNCHECKED, Diagnostic, PositionIndex, Report, Severity};

use crate::{Bundle, KnownAs};

/// Turns such findings into notes.
pub(crate) fn soften(bundle: &Bundle, report: &mut Report) {
    let refused = |report: &Report| {
        let errors = report
            .diagnostics
            .iter()
            .filter(|finding| finding.severity == Severity::Error);
        let objects =
            errors.filter_map(|error| Some((&error.file, error.object.as_ref()?.to_string())));
        objects.collect::<HashSet<_>>().len()
    };
    let refused_before = refused(report);
    for finding in &mut report.diagnostics {
        if bundle.options.rules.contains_key(&finding.rule) || finding.severity == Severity::Note {
            continue;
        }
        // Operators mostly come from elsewhere, so a repository without their CRDs has no fault to mend.
        let is_typo = finding
            .help
            .as_ref()
            .is_some_and(|help| help.starts_with("did you mean"));
        if finding.rule == "crd-missing" && finding.severity == Severity::Warning && !is_typo {
            finding.severity = Severity::Note;
        } else if is_on_placeholder(bundle, finding) {
            BUNDLE_UNCHECKED.name.clone_into(&mut finding.rule);
            finding.severity = Severity::Note;
            "this looks like a placeholder that is filled in later, so it was not checked"
                .clone_into(&mut finding.message);
            finding.help =
                Some("fill it in as you do when you deploy, and pipe the result in".to_owned());
            (finding.fix, finding.related) = (None, Vec::new());
        }
    }
    let spared = refused_before - refused(report);
    report.summary.refused = report.summary.refused.saturating_sub(spared);
    report.summary.unchecked = report
        .summary
        .objects
        .min(report.summary.unchecked + spared);
}

/// Where nothing states how files are applied, a script may first run `envsubst` or `sed` on them.
fn is_on_placeholder(bundle: &Bundle, finding: &Diagnostic) -> bool {
    let file = bundle.files.iter().find(|file| file.name == finding.file);
    let Some(file) =
        file.filter(|_| matches!(bundle.known_as, KnownAs::Folder | KnownAs::Kustomization))
    else {
        return false;
    };
    let positions = PositionIndex::new(&file.text);
    let (Some(start), Some(end)) = (
        positions.byte_at(finding.range.start),
        positions.byte_at(finding.range.end),
    ) else {
        return false;
    };
    let text = file.text[start..end].trim_matches(['"', '\'']);
    let names_variable = |rest: &str| {
        rest.starts_with(|first: char| first == '{' || first == '(' || first.is_ascii_uppercase())
    };
    let is_bracketed = text
        .split_once('<')
        .is_some_and(|(_, rest)| rest.contains('>'));
    let is_value = !text.contains('\n')
        && !finding.rule.starts_with("cel-")
        && !finding.rule.starts_with("field-");
    is_value && (text.split('$').skip(1).any(names_variable) || text.contains("{{") || is_bracketed)
}
