//! Values that Flux fills in after it has built the manifests.

use kubefit_model::{Finding, Object, Place, Severity, rule};
use kubefit_yaml::Node;

rule! {
    /// A value holds a variable that Flux may substitute, so it was not checked.
    ///
    /// A Kustomization's `postBuild` replaces `${NAME}` before anything is applied. To have the
    /// object checked in full, check the output of `flux build kustomization`.
    ///
    /// ```yaml bad applier=flux
    /// apiVersion: networking.k8s.io/v1
    /// kind: Ingress
    /// metadata: {name: web, namespace: default}
    /// spec:
    ///   rules:
    ///   - host: web.${DOMAIN}
    /// ```
    pub(crate) VARIABLE_UNCHECKED = "variable-unchecked", Note
}

/// The rules that report on a map or a list, but judge the values inside it.
const JUDGES_OF_CONTENTS: [&str; 2] = ["cel-rule-failed", "alternatives-not-met"];

/// `$${NAME}` is the way to write a `${NAME}` that stays.
pub(crate) fn has_variable(text: &str) -> bool {
    text.split("$$").any(|part| part.contains("${"))
}

/// Replaces the findings that a variable's value could cure with one note.
pub(super) fn excuse(object: &Object, findings: &mut Vec<Finding>) {
    let excused: Vec<_> = findings
        .extract_if(.., |finding| depends_on_variable(object, finding))
        .collect();
    findings.extend(excused.first().map(note_for));
}

pub(crate) fn depends_on_variable(object: &Object, finding: &Finding) -> bool {
    let text = object.root().source();
    let shows_variable = |place: Place| {
        place.file == object.file && text.get(place.span.range()).is_some_and(has_variable)
    };
    shows_variable(finding.place)
        || finding
            .related
            .iter()
            .any(|(place, _)| shows_variable(*place))
        || (JUDGES_OF_CONTENTS.contains(&finding.rule.name)
            && node_at(object, object.root(), finding.place)
                .is_some_and(|node| has_variable(node.raw())))
}

/// The outermost value that a finding at this place may be on.
fn node_at<'a>(object: &Object, node: Node<'a>, place: Place) -> Option<Node<'a>> {
    if object.place_of(node) == place {
        return Some(node);
    }
    let children = node.items().chain(node.entries().map(|entry| entry.value));
    let next = children
        .filter(|child| child.span().end >= place.span.end)
        .min_by_key(|child| child.span().end)?;
    node_at(object, next, place)
}

pub(crate) fn note_for(finding: &Finding) -> Finding {
    Finding {
        rule: &VARIABLE_UNCHECKED,
        severity: Severity::Note,
        message: "Flux may substitute a variable here, so this object was not fully checked"
            .to_owned(),
        help: Some(
            "check the output of `flux build kustomization`, which has the values".to_owned(),
        ),
        related: Vec::new(),
        repair: None,
        migration: None,
        ..finding.clone()
    }
}
