//! What an applier's way of sending changes about the verdict on one object.

pub(super) mod hooks;
pub(super) mod server_side;
pub(super) mod variables;

use kubefit_model::{Finding, Object, Omission, Target};

/// Corrects the server's findings on an object, which took it to be sent just as it is written.
pub fn reconsider(object: &Object, target: &Target<'_>, findings: &mut Vec<Finding>) {
    let request = target.request(object);
    if target.settings.forced_namespace().is_some() {
        let overridden = if object.is("", "Namespace") {
            "metadata.name"
        } else {
            "metadata.namespace"
        };
        findings.retain(|finding| finding.path.as_deref() != Some(overridden));
    }
    if request.substitutes_variables() {
        variables::excuse(object, findings);
    }
    match request.omission() {
        None => {}
        Some(Omission::Ignored) => findings.clear(),
        Some(Omission::OtherOccasion) => hooks::soften(findings),
        Some(Omission::UnknownHook { annotation, known }) => {
            hooks::soften(findings);
            findings.push(hooks::unknown(object, annotation, known));
        }
    }
}
