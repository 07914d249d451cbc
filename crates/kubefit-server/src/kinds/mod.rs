//! The API server's own rules for built-in kinds: one file for each type.

mod admission;
mod annotation_size;
mod api_service;
mod assigned;
mod autoscaler;
mod certificate;
mod client_config;
mod config_map;
mod devices;
mod disruption_budget;
mod event;
mod flow_control;
mod lease;
mod limit_range;
mod metadata;
mod namespace;
mod networking;
mod node;
mod pod;
pub mod pod_security;
mod priority_class;
mod quota;
mod rbac;
mod runtime_class;
mod secret;
mod security_policy;
mod storage;
mod trust_bundle;
mod workload;

use kubefit_api::{Kind, gates};
use kubefit_model::{Object, Rule};
use kubefit_yaml::Node;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::format::Format;
use crate::vocabulary::names::{DNS_LABEL, DNS_SUBDOMAIN, LETTER_DNS_LABEL, PATH_SEGMENT};
use crate::vocabulary::{change, checks, format, names, warnings};

pub use self::assigned::assigned;
pub(crate) use self::client_config::{check_client_config, fill_client_config};
pub(crate) use self::metadata::{check_metadata, check_metadata_contents, fill_identity};
pub use self::namespace::NAME_LABEL as NAMESPACE_NAME_LABEL;
pub(crate) use self::pod::fill_created as fill_pod;
pub use self::pod::{Amounts, amounts, containers, peak_amounts};

pub static RULES: &[&Rule] = &[
    &annotation_size::ANNOTATIONS_TOO_LARGE,
    &change::CHANGE_IGNORED,
    &change::FIELD_IMMUTABLE,
    &checks::FIELD_CONFLICT,
    &checks::FIELD_REQUIRED,
    &checks::REFERENCE_UNDEFINED,
    &checks::VALUE_DUPLICATE,
    &checks::VALUE_OUT_OF_RANGE,
    &checks::VALUE_UNSUPPORTED,
    &format::VALUE_INVALID,
    &names::LABEL_INVALID,
    &names::NAME_INVALID,
    &networking::service_ports::NODE_PORT_OUT_OF_RANGE,
    &pod::container::IMAGE_REGISTRY_FROZEN,
    &pod::resources::REQUEST_EXCEEDS_LIMIT,
    &warnings::ITEM_REPEATED,
    &warnings::SETTING_DEPRECATED,
    &warnings::SETTING_MISLEADING,
    &workload::SELECTOR_MISMATCH,
    &workload::schedule::SCHEDULE_INVALID,
];

/// Fills in the defaults of a built-in kind.
pub(crate) fn fill(object: &mut Defaults<'_>, written: &Object, kind: &Kind) {
    match kind.name {
        "APIService" => api_service::fill(object),
        "CSIDriver" => storage::driver::fill(object),
        "CertificateSigningRequest" => certificate::fill_request(object, kind),
        "ClusterRoleBinding" | "RoleBinding" => rbac::fill_binding(object),
        "CronJob" | "ScheduledJob" => workload::cron_job::fill(object, kind),
        "DaemonSet" => workload::daemon_set::fill(object, kind),
        "Deployment" => workload::deployment::fill(object, kind),
        "EndpointSlice" => networking::endpoints::fill_slice(object),
        "Endpoints" => networking::endpoints::fill(object),
        "FlowSchema" => flow_control::fill_schema(object),
        "HorizontalPodAutoscaler" => autoscaler::fill(object, kind),
        "Ingress" => networking::ingress::fill(object, kind),
        "IngressClass" => networking::ingress::fill_class(object),
        "Job" => workload::job::fill(object, written.name()),
        "LimitRange" => limit_range::fill(object),
        "MutatingAdmissionPolicy" | "ValidatingAdmissionPolicy" => admission::policy::fill(object),
        "MutatingAdmissionPolicyBinding" | "ValidatingAdmissionPolicyBinding" => {
            admission::policy::fill_binding(object, kind)
        }
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
            admission::webhook::fill(object, kind)
        }
        "Namespace" => namespace::fill(object),
        "NetworkPolicy" => networking::policy::fill(object),
        "PersistentVolume" => storage::volume::fill(object),
        "PersistentVolumeClaim" => storage::claim::fill(object),
        "Pod" => {
            pod::fill_template(object);
            pod::fill_created(object);
        }
        "PodSecurityPolicy" => security_policy::fill(object),
        "PodTemplate" => pod::fill_template(&mut object.get("template")),
        "PriorityClass" => priority_class::fill(object),
        "PriorityLevelConfiguration" => flow_control::fill_level(object, kind),
        "ReplicaSet" => workload::replica_set::fill(object, kind),
        "ReplicationController" => workload::replica_set::fill_controller(object),
        "ResourceClaim" => devices::claim::fill_spec(&mut object.map("spec"), kind),
        "ResourceClaimTemplate" => devices::claim::fill_template(object, kind),
        "DeviceClass" | "Lease" | "Node" | "PodDisruptionBudget" | "ResourceQuota" => {
            _ = object.map("spec")
        }
        "Secret" => secret::fill(object),
        "Service" => networking::service::fill(object),
        "StatefulSet" => workload::stateful_set::fill(object, kind),
        "StorageClass" => storage::class::fill(object),
        _ => {}
    }
}

/// The object is known to decode: its fields exist and have the right types.
pub(crate) fn check(object: Cursor<'_>, kind: &'static Kind) {
    check_metadata(object, name_format(object, kind), kind.namespaced);
    metadata::check_built_in_finalizers(object, kind);
    match kind.name {
        "APIService" => api_service::check(object),
        "CSIDriver" => storage::driver::check(object),
        "CSINode" => storage::driver::check_node(object),
        "CSIStorageCapacity" => storage::driver::check_capacity(object),
        "CertificateSigningRequest" => certificate::check_request(object, kind),
        "ClusterRole" | "Role" => rbac::check_role(object, kind),
        "ClusterRoleBinding" | "RoleBinding" => rbac::check_binding(object, kind),
        "ClusterTrustBundle" => trust_bundle::check(object),
        "ConfigMap" => config_map::check(object),
        "ControllerRevision" => workload::check_revision(object),
        "CronJob" | "ScheduledJob" => workload::cron_job::check(object),
        "DaemonSet" => workload::daemon_set::check(object, kind),
        "Deployment" => workload::deployment::check(object, kind),
        "DeviceClass" => devices::claim::check_class(object),
        "DeviceTaintRule" => devices::taint::check_rule(object),
        "EndpointSlice" => networking::endpoints::check_slice(object),
        "Endpoints" => networking::endpoints::check(object),
        "Event" => event::check(object, kind),
        "FlowSchema" => flow_control::check_schema(object),
        "HorizontalPodAutoscaler" => autoscaler::check(object, kind),
        "IPAddress" => networking::allocation::check_address(object),
        "Ingress" => networking::ingress::check(object, kind),
        "IngressClass" => networking::ingress::check_class(object),
        "Job" => workload::job::check(object),
        "Lease" => lease::check(object),
        "LimitRange" => limit_range::check(object),
        "MutatingAdmissionPolicy" => admission::policy::check_mutating(object),
        "MutatingAdmissionPolicyBinding" => _ = admission::policy::check_binding(object),
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
            admission::webhook::check(object, kind)
        }
        "Namespace" => namespace::check(object),
        "NetworkPolicy" => networking::policy::check(object),
        "Node" => node::check(object),
        "PersistentVolume" => storage::volume::check(object),
        "PersistentVolumeClaim" => storage::claim::check(object),
        "Pod" => pod::check(object),
        "PodDisruptionBudget" => disruption_budget::check(object),
        "PodSecurityPolicy" => security_policy::check(object),
        "PodTemplate" => pod::check_template(object.need("template")),
        "PriorityClass" => priority_class::check(object),
        "PriorityLevelConfiguration" => flow_control::check_level(object, kind),
        "ReplicaSet" => workload::replica_set::check(object, kind),
        "ReplicationController" => workload::replica_set::check_controller(object),
        "ResourceClaim" => devices::claim::check_spec(object.get("spec"), kind),
        "ResourceClaimTemplate" => devices::claim::check_template(object, kind),
        "ResourceQuota" => quota::check(object),
        "ResourceSlice" if kind.version != "v1alpha2" => devices::slice::check(object),
        "RuntimeClass" => runtime_class::check(object, kind),
        "Secret" => secret::check(object),
        "Service" => networking::service::check(object),
        "ServiceAccount" => rbac::check_account(object),
        "ServiceCIDR" => networking::allocation::check_ranges(object),
        "StatefulSet" => workload::stateful_set::check(object, kind),
        "StorageClass" => storage::class::check(object),
        "StorageVersionMigration" => storage::migration::check(object, kind),
        "ValidatingAdmissionPolicy" => admission::policy::check_validating(object),
        "ValidatingAdmissionPolicyBinding" => admission::policy::check_validating_binding(object),
        "VolumeAttachment" => storage::driver::check_attachment(object),
        "VolumeAttributesClass" => storage::class::check_attributes(object),
        _ => {}
    }
}

/// Lets the server keep or clear values of an updated object, which already has its defaults.
pub(crate) fn carry_over(object: &mut Defaults<'_>, old: Node<'_>, kind: &Kind) {
    match kind.name {
        "Job" => workload::job::carry_over(object, old),
        "Service" => networking::service::carry_over(object, old),
        _ => {}
    }
}

/// Whether a finding of [`check`] holds for an update too.
pub(crate) fn holds_for_update(message: &str) -> bool {
    message != networking::ingress::CLASS_NAMED_TWICE
}

/// The rules on what an update may change. Those of [`check`] hold too.
pub(crate) fn check_update(object: Change<'_>, kind: &Kind) {
    match kind.name {
        "CSIDriver" => storage::driver::check_update(object),
        "CSINode" => storage::driver::check_node_update(object),
        "CSIStorageCapacity" => storage::driver::check_capacity_update(object),
        "CertificateSigningRequest" => certificate::check_request_update(object),
        "ClusterRoleBinding" | "RoleBinding" => rbac::check_binding_update(object),
        "ClusterTrustBundle" => object.get("spec").get("signerName").fixed(),
        "ConfigMap" => config_map::check_data_update(object),
        "ControllerRevision" => object.get("data").fixed(),

        "DaemonSet" | "Deployment" | "ReplicaSet" => workload::check_selector_update(object, kind),
        "EndpointSlice" => networking::endpoints::check_slice_update(object),
        "IPAddress" => networking::allocation::check_address_update(object),
        "IngressClass" => networking::ingress::check_class_update(object),
        "Job" => workload::job::check_update(object),
        "Node" => node::check_update(object),
        "PersistentVolume" => storage::volume::check_update(object),
        "PersistentVolumeClaim" => storage::claim::check_update(object),
        "Pod" => pod::check_update(object),
        "PodDisruptionBudget" => disruption_budget::check_update(object),
        "PriorityClass" => priority_class::check_update(object),
        "ResourceClaim" | "ResourceClaimTemplate" | "VolumeAttachment" => {
            object.get("spec").fixed()
        }
        "ResourceQuota" => quota::check_update(object),
        "ResourceSlice" => devices::slice::check_update(object),
        "RuntimeClass" => runtime_class::check_update(object),
        "Secret" => secret::check_update(object),
        "Service" => networking::service::check_update(object),
        "ServiceCIDR" => networking::allocation::check_ranges_update(object),
        "StatefulSet" => workload::stateful_set::check_update(object),
        "StorageClass" => storage::class::check_update(object),
        "VolumeAttributesClass" => storage::class::check_attributes_update(object),
        _ => {}
    }
}

fn name_format(object: Cursor<'_>, kind: &Kind) -> &'static Format {
    match kind.name {
        "Namespace" => &DNS_LABEL,
        "ClusterTrustBundle" => &trust_bundle::BUNDLE_NAME,
        "Service" => service_name_format(object.get("metadata").get("name")),
        // 1.27 began to refuse names that cannot start the host names of the pods.
        "StatefulSet" if object.target().since(27) => &DNS_LABEL,
        "IPAddress" => &networking::allocation::CANONICAL_IP,
        // Until 1.21 the name was checked as a driver's, and not as an object's.
        "CSIDriver" if object.target().before(21) => &storage::driver::DRIVER_NAME,
        "APIService"
        | "CertificateSigningRequest"
        | "ClusterRole"
        | "ClusterRoleBinding"
        | "CustomResourceDefinition"
        | "PodDisruptionBudget"
        | "Role"
        | "RoleBinding" => &PATH_SEGMENT,
        "Event" if kind.group.is_empty() || kind.version != "v1" => &PATH_SEGMENT,
        _ => &DNS_SUBDOMAIN,
    }
}

fn service_name_format(name: Cursor<'_>) -> &'static Format {
    let starts_with_digit = name.text().starts_with(|c: char| c.is_ascii_digit());
    if starts_with_digit
        && name
            .target()
            .has_gate(&gates::RELAXED_SERVICE_NAME_VALIDATION)
    {
        &DNS_LABEL
    } else {
        &LETTER_DNS_LABEL
    }
}

/// The map with the `metadata` and `spec` of the pods that an object makes. For a Pod, that is the
/// object itself.
pub fn pod_template(object: &Object) -> Option<Node<'_>> {
    let path: &[&str] = match object.built_in?.name {
        "Pod" => &[],
        "PodTemplate" => &["template"],
        "CronJob" | "ScheduledJob" => &["spec", "jobTemplate", "spec", "template"],
        "Deployment"
        | "ReplicaSet"
        | "ReplicationController"
        | "StatefulSet"
        | "DaemonSet"
        | "Job" => &["spec", "template"],
        _ => return None,
    };
    object.root().at(path).filter(|template| template.is_map())
}
