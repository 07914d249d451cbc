//! Whether the cluster serves a built-in kind.

use kubefit_api::{Kind, Release, Releases};
use kubefit_model::{Migration, Target, rule};

use crate::inspection::Inspection;

rule! {
    /// The release no longer serves this kind in this API version.
    ///
    /// kubectl refuses the object with "no matches for kind". Move it to the version that replaced
    /// it; some fields and defaults may differ there.
    ///
    /// ```yaml bad kubernetes=1.25
    /// apiVersion: policy/v1beta1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// ```
    ///
    /// ```yaml good kubernetes=1.25
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// ```
    pub(crate) API_REMOVED = "api-removed", Error
    symptom {
        messages: &[
            r#"no matches for kind "{kind}" in version "{version}""#,
            r#"could not find version "{version}" of {group}/{kind} for requested resource {namespace}/{name}"#,
        ],
        cause: "the cluster no longer serves {kind} in this API version",
        remedy: "use a version that `kubectl api-resources` lists",
        rank: 7,
    }
    symptom {
        messages: &[
            "current release manifest contains removed kubernetes api",
            "unable to build kubernetes objects from current release manifest",
        ],
        cause: "the release that Helm has stored uses an API that the cluster no longer serves, so no change to the \
            chart helps by itself",
        remedy: "rewrite the stored release with the `helm mapkubeapis` plugin, then upgrade with a chart that uses \
            current APIs",
        cluster: "the old API is only in the release that Helm has stored",
    }
}

rule! {
    /// The release serves this API version, but has deprecated it.
    ///
    /// The object applies today, and will be refused once the cluster is upgraded to a release
    /// without the version.
    ///
    /// ```yaml bad kubernetes=1.21
    /// apiVersion: policy/v1beta1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// ```
    ///
    /// ```yaml good kubernetes=1.21
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// ```
    pub(crate) API_DEPRECATED = "api-deprecated", Warning
    symptom {
        messages: &["{version} {kind} is deprecated in v1.", "Warning: {version} {kind} is deprecated in v1."],
        cause: "{kind} is deprecated in {version}",
        remedy: "move to the version that the message names before you upgrade the cluster: `kubefit fix` migrates \
            it",
    }
}

rule! {
    /// This kind or API version came in a later release.
    ///
    /// kubectl refuses the object with "no matches for kind". Use an older version of the kind, or
    /// a newer cluster. A custom resource gets this finding if its installed CRD is in an API
    /// version that the release does not have yet.
    ///
    /// ```yaml bad kubernetes=1.20
    /// apiVersion: policy/v1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// ```
    ///
    /// ```yaml good kubernetes=1.20
    /// apiVersion: policy/v1beta1
    /// kind: PodDisruptionBudget
    /// metadata: {name: web}
    /// ```
    pub(crate) API_TOO_NEW = "api-too-new", Error
    symptom {
        messages: &[r#"no matches for kind "{kind}" in version "{version}""#],
        cause: "{kind} came to this API version in a later release than the cluster runs",
        remedy: "use a version that `kubectl api-resources` lists, or upgrade the cluster",
        rank: 8,
    }
    symptom {
        messages: &["the server could not find the requested resource", r#"API version "{_}" isn't supported"#],
        cause: "the cluster does not serve a kind in the API version that was asked for: the version is too new for it \
            or removed, or a CRD is missing",
        remedy: "compare each `apiVersion` with `kubectl api-versions`, or run `kubefit check` with the cluster's \
            release",
        is_vague: true,
    }
}

rule! {
    /// The release has this API version, but a cluster serves it only after it is switched on.
    ///
    /// Alpha versions are off by default, and so are beta versions that are new since 1.24. If your
    /// cluster serves one, list it in the `apis` option.
    ///
    /// ```yaml bad kubernetes=1.20
    /// apiVersion: scheduling.k8s.io/v1alpha1
    /// kind: PriorityClass
    /// metadata: {name: high}
    /// value: 1000
    /// ```
    ///
    /// ```yaml good kubernetes=1.20
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: high}
    /// value: 1000
    /// ```
    pub(crate) API_NOT_ENABLED = "api-not-enabled", Error
    symptom {
        messages: &[r#"no matches for kind "{kind}" in version "{version}""#],
        cause: "the cluster has not switched this API version on",
        remedy: "switch it on with `--runtime-config`, or use a version that `kubectl api-resources` lists",
        rank: 9,
    }
}

/// What to do about the kinds that ended with no kind to take their place.
const DEAD_ENDS: [(&str, &str); 8] = [
    (
        "AuditSink",
        "configure an audit webhook on the API server instead",
    ),
    (
        "ClusterCIDR",
        "leave the allocation of pod ranges to the network plugin",
    ),
    (
        "ComponentStatus",
        "ask the API server's `/livez` and `/readyz` instead",
    ),
    (
        "ExternalAdmissionHookConfiguration",
        "use a ValidatingWebhookConfiguration instead",
    ),
    (
        "InitializerConfiguration",
        "use a MutatingWebhookConfiguration instead",
    ),
    (
        "PodPreset",
        "write the settings into the pod templates, or add them with a mutating webhook",
    ),
    (
        "PodSecurityPolicy",
        "use Pod Security Admission instead: label namespaces with \
            `pod-security.kubernetes.io/enforce`",
    ),
    ("ResourceClass", "use a DeviceClass instead"),
];

/// Whether the cluster serves the kind.
pub(super) fn check(inspection: &Inspection<'_>, kind: &'static Kind) -> bool {
    let target = inspection.target;
    let reached =
        |release: Option<Release>| release.filter(|release| target.since(release.minor()));
    let served = target.serves(kind);
    let (rule, message, help) = if served {
        let Some(deprecated) = reached(kind.deprecated) else {
            return true;
        };
        let fate = match kind.removed {
            Some(removed) if Releases::ALL.contains(removed) => {
                format!(", and {removed} removes it")
            }
            Some(removed) => format!(", and {removed} is planned to remove it"),
            None => String::new(),
        };
        let message = format!("`{kind}` is deprecated since Kubernetes {deprecated}{fate}");
        (&API_DEPRECATED, message, way_forward(kind, target))
    } else if let Some(removed) = reached(kind.removed) {
        let message =
            format!("`{kind}` was removed in Kubernetes {removed}, so the object is refused");
        (&API_REMOVED, message, way_forward(kind, target))
    } else if let Some(first) = kind
        .present
        .first()
        .filter(|first| target.before(first.minor()))
    {
        let message = format!(
            "`{kind}` came in Kubernetes {first}, so {} refuses the object",
            target.release()
        );
        let upgrade = match kind.served.first() {
            Some(served) => format!("upgrade the cluster to {served} or later"),
            None => format!("upgrade the cluster to {first} and switch the API on"),
        };
        (
            &API_TOO_NEW,
            message,
            Some(alternative_or(upgrade, kind, target)),
        )
    } else {
        let state = if target.is_in(kind.served) {
            "switched off in this cluster".to_owned()
        } else {
            format!("off by default in Kubernetes {}", target.release())
        };
        let message = format!("`{kind}` is {state}, so the object is refused");
        let name = kind.api_version();
        let switch_on = format!(
            "start the API server with `--runtime-config={name}=true` and list it in `apis`"
        );
        (
            &API_NOT_ENABLED,
            message,
            Some(alternative_or(switch_on, kind, target)),
        )
    };
    let root = inspection.object.root();
    let mut finding = inspection.report(rule, root.get("apiVersion").unwrap_or(root), message);
    finding.help = help;
    let mut replacements = kind.replacements().into_iter();
    finding.migration = replacements
        .find(|other| target.serves(other))
        .map(Migration::To);
    served
}

fn way_forward(kind: &Kind, target: &Target<'_>) -> Option<String> {
    let replacements = kind.replacements();
    // An alpha version can outlive its purpose with only an older version left.
    let fallback = if target.serves(kind) {
        Vec::new()
    } else {
        kind.alternatives()
    };
    if let Some(served) = replacements
        .iter()
        .chain(&fallback)
        .find(|other| target.serves(other))
    {
        return Some(use_instead(kind, served));
    }
    if let Some(present) = replacements
        .iter()
        .find(|other| target.is_in(other.present))
    {
        return Some(format!(
            "{}, which the cluster has to switch on",
            use_instead(kind, present)
        ));
    }
    let coming = replacements.iter().rev().find_map(|other| {
        let first = other
            .served
            .first()
            .filter(|first| target.before(first.minor()))?;
        Some(format!("from {first}, {}", use_instead(kind, other)))
    });
    coming.or_else(|| {
        DEAD_ENDS
            .iter()
            .find(|(name, _)| *name == kind.name)
            .map(|(_, advice)| (*advice).to_owned())
    })
}

fn alternative_or(otherwise: String, kind: &Kind, target: &Target<'_>) -> String {
    match kind
        .alternatives()
        .into_iter()
        .find(|other| other.name == kind.name && target.serves(other))
    {
        Some(other) => format!("{}, or {otherwise}", use_instead(kind, other)),
        None => otherwise,
    }
}

fn use_instead(kind: &Kind, other: &Kind) -> String {
    if other.name == kind.name {
        format!("use `{}`", other.api_version())
    } else {
        format!("use `{other}`")
    }
}
