//! The words around a message, which tell its object, its file and the cluster's release.

use kubefit_api::Releases;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Frame {
    /// Another message starts here.
    Opening,
    /// Like `Opening`, and a failure is sure to follow.
    Refusal,
    /// The rest of the line is only a warning.
    Warning,
    /// It names the object or the file of the message that it is in.
    Naming,
    /// One more field in the list of a conflict.
    Listed,
    /// An object was created in the same run.
    Created,
    /// Only these releases of the server put it so.
    Wording(Releases),
}

use Frame::{Created, Listed, Naming, Opening, Refusal, Warning, Wording};

pub(super) static FRAMES: &[(Frame, &str)] = &[
    // The server.
    (Naming, r#"{kind} "{name}" is invalid"#),
    (Naming, r#"{kind} "{name}" is forbidden"#),
    (
        Naming,
        r#"{kind} in version "{bare_version}" cannot be handled"#,
    ),
    (
        Naming,
        r#"Operation cannot be fulfilled on {kind} "{name}""#,
    ),
    (
        Naming,
        "patch object ({namespace}/{name}; {version}, Kind={kind})",
    ),
    (
        Wording(Releases::since(25)),
        "be handled as a {_}: strict decoding error",
    ),
    (
        Wording(Releases::between(5, 22)),
        "be handled as a {_}: v1{_}.{_}.{_}: ",
    ),
    (Naming, "{member}: unmarshalerDecoder: quantities"),
    (Listed, " - .{path}"),
    // kubectl.
    (Refusal, "Error from server"),
    (Warning, "Warning: "),
    (Opening, "error when applying patch"),
    (Opening, "error when retrieving current configuration"),
    (Opening, r#"error when creating "{file}""#),
    (Opening, r#"error when replacing "{file}""#),
    (Opening, r#"error validating "{file}""#),
    (Opening, "error parsing {file}: "),
    (Opening, r#"unable to decode "{file}""#),
    (Opening, r#"unable to recognize "{file}""#),
    (
        Opening,
        r#"resource mapping not found for name: "{name}" namespace: "{namespace}" from "{file}""#,
    ),
    (Naming, r#"for: "{file}": "#),
    (Naming, "ValidationError({parent})"),
    (Naming, r#"GroupVersionKind: "{version}, Kind={kind}""#),
    (Naming, r#"Name: "{name}", Namespace: "{namespace}""#),
    (
        Created,
        "customresourcedefinition.apiextensions.k8s.io/{_}.{needed} created",
    ),
    (Created, "namespace/{needed} created"),
    // Helm.
    (Opening, "Error: "),
    (Warning, "warnings.go:"),
    (Opening, r#"cannot patch "{name}" with kind {kind}"#),
    (Opening, "YAML parse error on {file}: "),
    (
        Opening,
        "failed for object {namespace}/{name} {version}, Kind={kind}",
    ),
    (
        Opening,
        "applying object {namespace}/{name} {version}, Kind={kind}",
    ),
    // Flux.
    (Opening, "{kind}/{namespace}/{name} dry-run failed"),
    (Opening, "{kind}/{name} dry-run failed"),
    (Opening, "{kind}/{namespace}/{name} apply failed"),
    (Opening, "{kind}/{name} apply failed"),
];

impl Frame {
    pub fn starts_message(self) -> bool {
        matches!(self, Opening | Refusal | Warning)
    }
}
