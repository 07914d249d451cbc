//! Objects that the server would take, but that Helm cannot install.

use kubefit_model::{Finding, Severity, quoted, rule};

use super::{Helm, Major, is_hook};
use crate::inventory::{Item, is_built_in_namespace};

rule! {
    /// Helm cannot install something that the server would take.
    ///
    /// Helm stores a release in its namespace before it creates anything, so a chart cannot create
    /// that namespace. Helm 4 gets past that with `--create-namespace`, and Helm 3 does not.
    /// Unless the cluster is `fresh` this is a warning, since the release may own
    /// the namespace already. Helm 4 also refuses an object with both `name` and `generateName`.
    ///
    /// A release's Secret holds the chart's files and the rendered manifests, compressed, in at most
    /// 1 MiB. Exceeding that is a warning, because the size is estimated from the manifests alone.
    ///
    /// ```yaml bad applier=helm3 namespace=shop fresh
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: shop}
    /// ```
    pub(crate) HELM_REFUSES = "helm-refuses", Error
    symptom {
        messages: &[
            r#"{kind} "{name}" in namespace "{namespace}" exists and cannot be imported"#,
            r#"CustomResourceDefinition "{name}" in namespace "" exists and cannot be imported"#,
            "rendered manifests contain a resource that already exists … existing resource conflict",
        ],
        cause: "the object exists already and does not belong to this release, so Helm refuses to take it over",
        remedy: "pass `--take-ownership`, or give it the label `app.kubernetes.io/managed-by: Helm` and the \
            annotations `meta.helm.sh/release-name` and `meta.helm.sh/release-namespace`; uninstalling the release \
            then deletes it",
        cluster: "the cluster has the object from another release, or from another tool",
    }
    symptom {
        messages: &[r#"{kind} "{name}" already exists"#],
        cause: "the object exists already, and the command only creates: it may be a Helm hook left from an earlier \
            run, or the namespace of `--create-namespace`",
        remedy: "for a hook, add `before-hook-creation` to `helm.sh/hook-delete-policy`; for `kubectl create`, use \
            `kubectl apply`",
        cluster: "the cluster has the object from an earlier run",
    }
    symptom {
        messages: &[r#"Secret "sh.helm.release.v1.{_}" is invalid: data: Too long"#],
        cause: "the release does not fit into the 1 MiB of the Secret that Helm stores it in",
        remedy: "leave large files out of the chart with `.helmignore`, or move its CRDs to a chart of their own",
    }
    symptom {
        messages: &["metadata.name and metadata.generateName cannot both be set"],
        cause: "Helm 4 refuses an object with both `name` and `generateName`",
        remedy: "remove `generateName`",
    }
}

impl Helm<'_> {
    pub(super) fn own_namespace(&self, item: &Item<'_>) -> Option<Finding> {
        let name = self.settings.namespace.as_deref()?;
        let is_own = item.is("", "Namespace") && item.identity.name == name;
        let exists = is_built_in_namespace(name) || self.inventory.has_installed_in(name);
        // What is in `crds/` is created before the release is stored.
        if !is_own || exists || self.is_in_crds_folder(item) {
            return None;
        }
        let (severity, effect) = if self.settings.fresh {
            (Severity::Error, "the install fails")
        } else {
            (Severity::Warning, "a first install fails")
        };
        // Helm 3 would create the namespace twice. Helm 4 applies the chart's copy over the first.
        let flag = match self.major {
            Major::Three => "with or without",
            Major::Four => "without",
        };
        let message = format!(
            "Helm stores the release in {} before the chart can create that namespace, so {effect} {flag} `--create-namespace`",
            quoted(name)
        );
        let mut finding = Finding::on(&HELM_REFUSES, item.object, item.name_node(), message);
        finding.severity(severity).help(match self.major {
            Major::Three => {
                "install with `--create-namespace` and leave this object out of the chart; an upgrade \
                 that drops it deletes the namespace and all in it, unless it has \
                 `helm.sh/resource-policy: keep`"
            }
            Major::Four => "install with `--create-namespace`; if you do that already, tell kubefit by giving this Namespace in `installed` too",
        });
        Some(finding)
    }

    pub(super) fn name_beside_prefix(&self, item: &Item<'_>) -> Option<Finding> {
        if self.major != Major::Four || item.identity.name.is_empty() {
            return None;
        }
        let prefix = item.root().at(&["metadata", "generateName"])?;
        if prefix.as_str()?.is_empty() || is_hook(item) || self.is_in_crds_folder(item) {
            return None;
        }
        let message = "Helm 4 refuses an object that has both `name` and `generateName`";
        let mut finding = Finding::on(&HELM_REFUSES, item.object, prefix, message);
        finding.help("remove `generateName`, which has no effect beside a name");
        Some(finding)
    }
}
