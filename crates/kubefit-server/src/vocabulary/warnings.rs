//! What the server accepts, but warns about.

use kubefit_model::{Severity, quoted, rule};

use super::checks::Seen;
use crate::inspection::Cursor;

rule! {
    /// A field, value, annotation or node label is deprecated, or no longer does anything.
    ///
    /// The object applies. The message names the release and what to use instead.
    ///
    /// ```yaml bad
    /// apiVersion: networking.k8s.io/v1
    /// kind: Ingress
    /// metadata:
    ///   name: web
    ///   annotations: {kubernetes.io/ingress.class: nginx}
    /// spec:
    ///   defaultBackend: {service: {name: web, port: {number: 80}}}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: networking.k8s.io/v1
    /// kind: Ingress
    /// metadata: {name: web}
    /// spec:
    ///   ingressClassName: nginx
    ///   defaultBackend: {service: {name: web, port: {number: 80}}}
    /// ```
    pub(crate) SETTING_DEPRECATED = "setting-deprecated", Warning
}

rule! {
    /// A setting is accepted, but has no effect or not the one that it seems to have.
    ///
    /// Examples are `externalIPs` on a headless Service, a spread constraint without a selector,
    /// and `100m` of memory, which is a tenth of a byte.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: nginx, resources: {limits: {memory: 100m}}}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: nginx, resources: {limits: {memory: 100Mi}}}]
    /// ```
    pub(crate) SETTING_MISLEADING = "setting-misleading", Warning
}

rule! {
    /// A list names the same environment variable, port, pull secret or host alias twice.
    ///
    /// Client-side apply accepts it, but one item hides the other and a later apply may remove
    /// both. Server-side apply refuses it, so with those appliers this is an error.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     env: [{name: MODE, value: fast}, {name: MODE, value: safe}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///   - name: web
    ///     image: nginx
    ///     env: [{name: MODE, value: safe}]
    /// ```
    pub(crate) ITEM_REPEATED = "item-repeated", Warning
    symptom {
        messages: &["{path}: duplicate entries for key"],
        cause: "{field} has two items with the same key, which server-side apply refuses",
        remedy: "remove one of them; client-side apply lets them pass, so they may be old",
        perhaps: "the repeated item is in the object that the cluster has",
    }
}

impl<'a> Cursor<'a> {
    /// Warns from release `1.minor` on, if it is set. `what` is its name or its value.
    pub fn deprecated(self, what: &str, minor: u8, advice: &str) {
        if self.is_set() && self.target().since(minor) {
            self.report(
                &SETTING_DEPRECATED,
                format!("{} is deprecated since 1.{minor}", quoted(what)),
            )
            .help(advice);
        }
    }

    /// Warns from release `1.minor` on, if it is set.
    pub fn defunct(self, what: &str, minor: u8, advice: &str) {
        if self.is_set() && self.target().since(minor) {
            self.report(
                &SETTING_DEPRECATED,
                format!("{} does not work since 1.{minor}", quoted(what)),
            )
            .help(advice);
        }
    }

    /// The key of this map's entry, so that a finding can point at it.
    pub fn key(self, name: &str) -> Self {
        self.entries()
            .map(|(key, _)| key)
            .find(|key| key.text() == name)
            .unwrap_or(self.unset())
    }

    /// Warns if it is set. `condition` completes "has no effect", as in "on a headless Service".
    pub fn ignored(self, condition: &str) {
        if self.is_set() {
            let name = quoted(self.name());
            self.report(
                &SETTING_MISLEADING,
                format!("{name} has no effect {condition}"),
            )
            .help(format!("remove {name}"));
        }
    }

    /// For a list that is merged by that field, which the server does not itself require to be
    /// unique.
    pub fn merged_by(self, field: &'a str) -> Self {
        if self.count() > 1 {
            let mut seen = Seen::default();
            for key in self
                .items()
                .map(|item| item.get(field))
                .filter(|key| !key.is_unset_or_empty())
            {
                if let Some(first) = seen.earlier(key.text(), key) {
                    key.hides(first, &quoted(key.text()));
                }
            }
        }
        self
    }

    /// Reports an item that has the same merge key as `first`.
    pub fn hides(self, first: Self, what: &str) {
        let (severity, outcome) = if self.inspection.request.is_server_side() {
            (Severity::Error, "which server-side apply refuses")
        } else {
            (
                Severity::Warning,
                "so one hides the other, and a later apply may remove both",
            )
        };
        self.report(&ITEM_REPEATED, format!("{what} is listed twice, {outcome}"))
            .severity(severity)
            .help("keep one of the two")
            .related(first.place(), "first listed here");
    }
}
