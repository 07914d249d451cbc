//! Hooks that an apply does not run.

use kubefit_model::{Finding, Object, Severity, alternatives, closest, quoted, rule};

rule! {
    /// A hook has a name that the applier does not know, so the object is never applied.
    ///
    /// Helm and Argo CD leave such an object out and report success. Helm reads the names in any
    /// case, and Argo CD only as its manual spells them.
    ///
    /// ```yaml bad applier=helm3
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: settings
    ///   annotations: {helm.sh/hook: preinstall}
    /// ```
    pub(crate) HOOK_UNKNOWN = "hook-unknown", Warning
    symptom {
        messages: &[r#"skipping unknown hook: "{needed}""#],
        cause: "Helm does not know the hook {needed}, and leaves its object out",
        remedy: "correct the name; a CRD with `crd-install` belongs in `crds/`",
    }
}

pub(super) fn unknown(object: &Object, annotation: &str, known: &[&'static str]) -> Finding {
    let root = object.root();
    let node = root
        .at(&["metadata", "annotations", annotation])
        .unwrap_or(root);
    let name = object
        .annotation_words(annotation)
        .find(|name| !known.contains(name))
        .unwrap_or_default();
    let message = format!(
        "{} is no known hook, so this object is never applied",
        quoted(name)
    );
    let mut finding = Finding::on(&HOOK_UNKNOWN, object, node, message);
    finding.help(match closest(name, known.iter().copied()) {
        Some(near) => format!("did you mean {}?", quoted(near)),
        None => format!(
            "use {}, or remove the annotation",
            alternatives(known.iter().copied())
        ),
    });
    finding
}

/// The faults of a hook for a test or a deletion are worth knowing, but the apply succeeds.
pub(super) fn soften(findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|finding| finding.is_error()) {
        finding.severity = Severity::Warning;
        finding
            .message
            .push_str("; an install or an upgrade does not send this hook");
    }
}
