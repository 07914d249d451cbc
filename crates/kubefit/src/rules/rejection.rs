//! The kinds that the user allows in no manifest.

use kubefit_model::{Bundle, Finding, Settings, quoted, rule};

rule! {
    /// An object is of a kind in `rejectKinds`.
    ///
    /// This is your own rule, and not the server's. It keeps a kind out of a repository, such as Secrets in plain text.
    ///
    /// ```yaml bad reject-kinds=Secret
    /// apiVersion: v1
    /// kind: Secret
    /// metadata: {name: database}
    /// ```
    pub(super) KIND_REJECTED = "kind-rejected", Error
}

pub(crate) fn rejected_objects(bundle: &Bundle, settings: &Settings) -> Vec<Finding> {
    let objects = bundle.objects.iter().enumerate();
    let rejected = objects.filter(|(_, object)| settings.rejects(object));
    rejected
        .map(|(index, object)| {
            let message = format!("the kind {} is not allowed here", quoted(object.kind()));
            let node = object.root().get("kind").unwrap_or(object.root());
            let mut finding = Finding::on(&KIND_REJECTED, object, node, message);
            finding.help("remove the object, or take its kind out of `rejectKinds`");
            finding.object = Some(index);
            finding
        })
        .collect()
}
