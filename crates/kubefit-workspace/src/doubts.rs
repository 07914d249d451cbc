//! What becomes less certain when kubefit, and not the user, has chosen what to check.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use kubefit::{BUNDLE_UNCHECKED, Diagnostic, File, PositionIndex, Report, Severity};

use crate::{Bundle, KnownAs};

const TOO_LARGE: &str = "annotations-too-large";

/// Lowers such findings, or drops them.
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
    if !bundle.is_applier_stated && !bundle.options.rules.contains_key(TOO_LARGE) {
        allow_for_server_side(report);
    }
    if bundle.known_as == KnownAs::Folder {
        // The files of such a folder are often alternatives, of which one is applied.
        report.diagnostics.retain(|finding| {
            finding.rule != "object-duplicate"
                || finding
                    .related
                    .iter()
                    .all(|other| other.file == finding.file)
        });
    }
    let files = files_with_placeholders(bundle);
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
        } else if is_on_placeholder(&files, finding) {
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

/// Projects with large CRDs tell their users to apply on the server's side, where no copy goes into an annotation.
fn allow_for_server_side(report: &mut Report) {
    let mut has_softened = false;
    for finding in &mut report.diagnostics {
        if finding.rule == TOO_LARGE && finding.message.starts_with("client-side apply") {
            has_softened = true;
            finding.severity = Severity::Warning;
            finding.help = Some("apply it with `--server-side`, and say so with `applier: kubectl-server-side` in .kubefit.yaml".to_owned());
        }
    }
    let refuses_definition = |finding: &Diagnostic| {
        finding.severity == Severity::Error
            && finding
                .object
                .as_ref()
                .is_some_and(|object| object.kind == "CustomResourceDefinition")
    };
    if has_softened && !report.diagnostics.iter().any(refuses_definition) {
        report
            .diagnostics
            .retain(|finding| finding.rule != "crd-refused");
    }
}

/// By name. Each is indexed once, when a finding is on it.
type Files<'a> = HashMap<&'a str, (&'a File, OnceCell<PositionIndex<'a>>)>;

/// Where nothing states how files are applied, a script may first run `envsubst` or `sed` on them.
fn files_with_placeholders(bundle: &Bundle) -> Files<'_> {
    let may_have = matches!(bundle.known_as, KnownAs::Folder | KnownAs::Kustomization);
    let files = bundle.files.iter().filter(|_| may_have);
    files
        .map(|file| (&*file.name, (file, OnceCell::new())))
        .collect()
}

fn is_on_placeholder(files: &Files<'_>, finding: &Diagnostic) -> bool {
    let Some((file, positions)) = files.get(&*finding.file) else {
        return false;
    };
    let positions = positions.get_or_init(|| PositionIndex::new(&file.text));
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
    is_value
        && (text.split('$').skip(1).any(names_variable)
            || text.contains("{{")
            || is_bracketed
            || text.matches("__").count() > 1)
}
