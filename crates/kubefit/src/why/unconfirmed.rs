//! What to say of a failure that no finding confirms.

use kubefit_model::{Severity, Symptom};

use super::case::Case;
use super::matching::is_other_kind;
use crate::Diagnostic;

/// Whether a finding says that something was not checked, in which the fault may be.
pub(super) fn may_hide(case: &Case, finding: &Diagnostic) -> bool {
    let is_gap = match finding.rule.as_str() {
        "crd-missing" | "crd-refused" | "crd-version-not-served" => !case.is_on_kind(),
        "limit-exceeded" | "render-failed" | "syntax-invalid" | "template-unrendered" => true,
        // These leave no part of the manifests unread.
        "cluster-unchecked" | "file-not-manifest" | "webhook-unchecked" => false,
        _ => finding.severity == Severity::Note,
    };
    let said = &case.subject.object;
    let is_on_object = said.kind.is_some() || case.subject.path.is_some();
    is_gap
        && (finding.object.as_ref()).is_none_or(|it| is_on_object && !is_other_kind(said, &it.kind))
}

/// `takes_values` if the object may come from a chart, or have variables.
pub(super) fn note(case: &Case, findings: &[Diagnostic], takes_values: bool) -> String {
    let symptom = case.theories[0].symptom.unwrap_or(&Symptom::DEFAULT);
    let mut gaps = findings.iter().filter(|it| may_hide(case, it));
    let on_object = gaps.clone().find(|it| it.object.is_some());
    let gap = on_object.or(gaps.next()).map(unchecked);
    let (start, link, rest) = match &gap {
        Some(gap) => (gap.as_str(), "; or else, ", symptom.cluster),
        None if !symptom.cluster.is_empty() => (
            "these manifests alone do not cause this, so ",
            if case.theories.len() > 1 {
                "probably "
            } else {
                ""
            },
            symptom.cluster,
        ),
        None if takes_values => (
            "the check does not find this fault with these values, so others were probably used: look at `--set`, \
             the values files and Flux's variables",
            "; or perhaps ",
            symptom.perhaps,
        ),
        None => (
            "the check does not find this fault in these manifests, so it may be that others were applied: look at \
             the commit, and any step that changes them on the way",
            "; or perhaps ",
            symptom.perhaps,
        ),
    };
    [start, if rest.is_empty() { "" } else { link }, rest].concat()
}

fn unchecked(gap: &Diagnostic) -> String {
    match &gap.object {
        // The finding's own help is on installing the CRD, which this cluster has.
        Some(object) if gap.rule == "crd-missing" => format!(
            "the {} was not checked, since its CRD is not at hand: add the CRD to the manifests, or pass `--schemas`",
            object.kind
        ),
        _ => format!(
            "the fault may be in what was not checked, at {}:{}: {}{}{}",
            gap.file,
            gap.range.start.line,
            gap.message,
            if gap.help.is_some() { "; " } else { "" },
            gap.help.as_deref().unwrap_or_default()
        ),
    }
}
