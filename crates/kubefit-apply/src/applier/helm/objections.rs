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
