//! Kinds that no release has and no CRD can provide.

use kubefit_api::{Kind, kinds, kinds_named};
use kubefit_model::{Target, closest, quoted, rule};

use super::repairs;
use crate::inspection::Inspection;

rule! {
    /// No release has this `kind` in this `apiVersion`, and the group is not one that a CRD adds.
    ///
    /// kubectl refuses the object with "no matches for kind". Both values are case-sensitive.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Configmap
    /// metadata: {name: settings}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    pub(crate) KIND_UNKNOWN = "kind-unknown", Error
    symptom {
        messages: &[r#"no matches for kind "{kind}" in version "{version}""#, "unexpected GroupVersion string"],
        cause: "`kind` or `apiVersion` is misspelt",
        remedy: "compare both with `kubectl api-resources`: they are case-sensitive",
        rank: 10,
    }
}

/// Reports a kind such as `apps/v1` `Deploymnet`. Returns false if it may be a custom kind.
pub(crate) fn check(inspection: &Inspection<'_>, has_definition: bool) -> bool {
    let object = inspection.object;
    let (group, version, name) = (object.group(), object.version(), object.kind());
    let is_name = |text: &str| {
        !text.is_empty()
            && text
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))
    };
    let well_formed =
        is_name(version) && !version.contains('.') && (group.is_empty() || is_name(group));
    let is_built_in = || kinds().iter().any(|kind| kind.group == group);
    if well_formed && (has_definition || group.contains('.') && !is_built_in()) {
        return false;
    }

    let (api_version, written) = (quoted(object.api_version()), quoted(name));
    let meant = intended(group, version, name, inspection.target);
    let (key, problem) = if !well_formed {
        (
            "apiVersion",
            format!("{api_version} is not a valid `apiVersion`"),
        )
    } else if !is_built_in() {
        (
            "apiVersion",
            format!(
                "no release has the group {}, and a CRD's group needs a dot",
                quoted(group)
            ),
        )
    } else {
        let key = if kinds_named(name).next().is_some() {
            "apiVersion"
        } else {
            "kind"
        };
        (
            key,
            format!("no release has a kind {written} in {api_version}"),
        )
    };
    let help = match meant {
        Some(kind) if kind.name == name => {
            format!("did you mean `apiVersion: {}`?", kind.api_version())
        }
        Some(kind) if (kind.group, kind.version) == (group, version) => {
            format!("did you mean `{}`?", kind.name)
        }
        Some(kind) => format!("did you mean `{}` in `{}`?", kind.name, kind.api_version()),
        None if well_formed => {
            "if a CRD defines the kind, write that CRD's group and version as `apiVersion`".into()
        }
        None => {
            "write the group, a slash and the version, in lower case, as in `example.com/v1`".into()
        }
    };
    let node = object.root().get(key).unwrap_or(object.root());
    let mut finding = inspection.report(
        &KIND_UNKNOWN,
        node,
        format!("{problem}, so the object is refused"),
    );
    finding.help(help);
    if let Some(meant) = meant {
        repairs::retype_object(&mut finding, object, meant);
    }
    true
}

/// The built-in kind that was most likely meant.
fn intended(group: &str, version: &str, name: &str, target: &Target<'_>) -> Option<&'static Kind> {
    let in_group = || kinds().iter().filter(|kind| kind.group == group);
    let exact = kinds()
        .iter()
        .find(|kind| kind.name.eq_ignore_ascii_case(name) || kind.resource == name);
    let name = exact
        .map(|kind| kind.name)
        .or_else(|| closest(name, in_group().map(|kind| kind.name)))
        .or_else(|| closest(name, kinds().iter().map(|kind| kind.name)))?;
    kinds_named(name).max_by_key(|kind| {
        (
            target.serves(kind),
            kind.group == group,
            kind.version == version,
            kind.present.first(),
        )
    })
}
