//! Pods, and the templates that they are made from.

mod affinity;
pub(super) mod annotations;
pub(super) mod container;
mod dns;
mod env;
mod mounts;
pub(super) mod node_selector;
mod operating_system;
mod ports;
mod probe;
mod projection;
pub(super) mod resources;
pub(super) mod security_context;
pub(super) mod toleration;
mod volume;

use kubefit_model::Severity;

use super::metadata::check_labels_and_annotations;
use crate::inspection::Cursor;
use crate::vocabulary::checks::Defined;
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};
use crate::vocabulary::warnings::{ITEM_REPEATED, SETTING_MISLEADING};

/// What the checks on the parts of a pod need to know about the whole.
struct Pod<'a> {
    metadata: Cursor<'a>,
    spec: Cursor<'a>,
    is_template: bool,
    volumes: Defined<'a>,
}

pub(super) fn check(object: Cursor<'_>) {
    object.need("spec");
    let pod = Pod::new(object, false);
    annotations::check(&pod);
    pod.check_spec();
}

pub(super) fn check_template(template: Cursor<'_>) {
    check_template_metadata(template);
    template.need("spec");
    Pod::new(template, true).check_spec();
}

pub(super) fn check_template_metadata(template: Cursor<'_>) {
    let metadata = template.get("metadata");
    check_labels_and_annotations(metadata);
    if metadata.get("annotations").is_set() {
        annotations::check(&Pod::new(template, true));
    }
}

/// Checks the `spec` of a StatefulSet's template, whose pods get a volume for each claim template.
pub(super) fn check_spec_with_claims<'a>(template: Cursor<'a>, claim_templates: Cursor<'a>) {
    let mut pod = Pod::new(template, true);
    pod.volumes = Defined::default();
    for claim in claim_templates.items() {
        pod.volumes
            .add(claim.get("metadata").get("name").text(), claim);
    }
    for volume in pod.spec.get("volumes").items() {
        pod.volumes.add(volume.get("name").text(), volume);
    }
    pod.check_spec();
}

/// Runs checks that the server makes only later, when a controller creates `things` from this object.
pub(super) fn deferred(object: Cursor<'_>, things: &str, checks: &dyn Fn()) {
    object.inspection.revise(checks, |finding| {
        // Server-side apply refuses repeated items before any validation.
        if finding.is_error() && finding.rule.name != ITEM_REPEATED.name {
            finding.severity = Severity::Warning;
            finding.message += &format!("; the object applies, but its {things} will be refused");
        }
        true
    });
}

impl<'a> Pod<'a> {
    fn new(holder: Cursor<'a>, is_template: bool) -> Self {
        let spec = holder.get("spec");
        let volumes = Defined::by_name(spec.get("volumes").items());
        Self {
            metadata: holder.get("metadata"),
            spec,
            is_template,
            volumes,
        }
    }

    /// The init containers, then the others.
    fn containers(&self) -> impl Iterator<Item = Cursor<'a>> + Clone + use<'a> {
        self.spec
            .get("initContainers")
            .items()
            .chain(self.spec.get("containers").items())
    }

    /// Runs checks that the server makes on a Pod, but not on a template.
    fn once_created(&self, checks: &dyn Fn()) {
        if self.is_template {
            deferred(self.spec, "pods", checks)
        } else {
            checks()
        }
    }

    fn check_spec(&self) {
        let spec = self.spec;
        container::check_all(self);
        for (name, field) in spec.fields() {
            self.check_field(name, field);
        }
    }

    fn check_field(&self, name: &str, field: Cursor<'a>) {
        match name {
            "volumes" => volume::check_all(self, field),
            "affinity" => affinity::check(self, field),
            "topologySpreadConstraints" => affinity::check_spread(self, field),
            "tolerations" => toleration::check_all(field),
            "nodeSelector" => node_selector::check_labels(field),
            "securityContext" => security_context::check_pod(self, field),
            "hostUsers" => security_context::check_user_namespace(self, field),
            "os" => operating_system::check(self, field),
            "dnsPolicy" => dns::check_policy(self.spec, field),
            "dnsConfig" => dns::check_config(field),
            "hostAliases" => dns::check_aliases(field),
            "hostnameOverride" => dns::check_hostname_override(self.spec, field),
            "resources" => resources::check_pod_level(self, field),
            "resourceClaims" => resources::check_pod_claims(field),
            "overhead" => resources::check_overhead(field),
            "restartPolicy" => {
                _ = field
                    .unless_empty()
                    .one_of(&["Always", "OnFailure", "Never"])
            }
            "preemptionPolicy" => _ = field.one_of(&["PreemptLowerPriority", "Never"]),
            "activeDeadlineSeconds" => _ = field.between(1, i32::MAX.into()),
            "hostname" | "subdomain" => _ = field.unless_empty().is(&DNS_LABEL),
            "serviceAccountName" | "nodeName" | "priorityClassName" => {
                _ = field.unless_empty().is(&DNS_SUBDOMAIN)
            }
            "serviceAccount" if self.spec.get("serviceAccountName").is_empty() => {
                field.unless_empty().is(&DNS_SUBDOMAIN);
            }
            "runtimeClassName" => _ = field.is(&DNS_SUBDOMAIN),
            "ephemeralContainers" => field
                .unless_empty()
                .forbid("in a manifest; `kubectl debug` adds them to a running pod"),
            "shareProcessNamespace" => field.unless_empty().excludes(self.spec.optional("hostPID")),
            "readinessGates" => field
                .items()
                .for_each(|gate| _ = gate.need("conditionType").is(&QUALIFIED_NAME)),
            "schedulingGates" => {
                field
                    .unique_by("name")
                    .items()
                    .for_each(|gate| _ = gate.need("name").is(&QUALIFIED_NAME));
                self.once_created(&|| {
                    self.spec
                        .optional("nodeName")
                        .excludes(field.unless_empty())
                });
            }
            "imagePullSecrets" => {
                for secret in field
                    .merged_by("name")
                    .items()
                    .filter(|secret| secret.get("name").is_empty())
                {
                    secret
                        .report(&SETTING_MISLEADING, "this pull secret has no name")
                        .help("name it, or remove it");
                }
            }
            "terminationGracePeriodSeconds" if field.int() < Some(0) => {
                field
                    .report(
                        &SETTING_MISLEADING,
                        "a negative grace period counts as one second",
                    )
                    .help("use 0 or more");
            }
            _ => {}
        }
    }
}
