//! The API server's own rules for built-in kinds: one file for each type.

mod annotation_size;
mod client_config;
mod metadata;
mod vocabulary;

use kubefit_api::Kind;
use kubefit_yaml::Node;

pub(crate) use self::client_config::check_client_config;
pub(crate) use self::metadata::check_metadata;
pub(crate) use self::vocabulary::{checks, format, names, network, selector};
use crate::Rule;
use crate::bundle::Object;
use crate::cursor::Cursor;

pub(crate) static RULES: &[&Rule] = &[
    &annotation_size::ANNOTATIONS_TOO_LARGE,
    &checks::FIELD_CONFLICT,
    &checks::FIELD_REQUIRED,
    &checks::VALUE_DUPLICATE,
    &checks::VALUE_OUT_OF_RANGE,
    &checks::VALUE_UNSUPPORTED,
    &format::VALUE_INVALID,
    &names::LABEL_INVALID,
    &names::NAME_INVALID,
];

/// The object is known to decode: its fields exist and have the right types.
pub(crate) fn check(object: Cursor<'_>, kind: &'static Kind) {
    check_metadata(object, &names::PATH_SEGMENT, kind.namespaced);
}

/// The map with the `metadata` and `spec` of the pods that an object makes. For a Pod, that is the object itself.
pub(crate) fn pod_template(object: &Object) -> Option<Node<'_>> {
    let path: &[&str] = match object.built_in?.name {
        "Pod" => &[],
        "PodTemplate" => &["template"],
        "CronJob" | "ScheduledJob" => &["spec", "jobTemplate", "spec", "template"],
        "Deployment" | "ReplicaSet" | "ReplicationController" | "StatefulSet" | "DaemonSet" | "Job" => {
            &["spec", "template"]
        }
        _ => return None,
    };
    object.root().at(path).filter(|template| template.is_map())
}
