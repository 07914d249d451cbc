//! An object as admission sees it. What the server would have filled in by then is marked as not known.

use kubefit_api::{Struct, Type};
use kubefit_cel::Value;
use kubefit_model::Target;
use kubefit_yaml::{Node, Value as Written};

use crate::custom::Definition;

/// The fields that the server may add to a struct: its defaults, what built-in admission sets, and the maps that are
/// there even when empty. Any field may be added to a struct that is not listed.
const FILLED_IN: &[(&str, &str)] = &[
    (
        "Capabilities ConfigMap ConfigMapEnvSource ConfigMapKeySelector EnvFromSource EnvVar EnvVarSource",
        "",
    ),
    (
        "IngressBackend IngressRule IngressServiceBackend IngressTLS HTTPIngressRuleValue LabelSelector",
        "",
    ),
    (
        "LocalObjectReference PodSecurityContext PolicyRule Role ClusterRole SeccompProfile SecretEnvSource",
        "",
    ),
    (
        "SecretKeySelector SecurityContext SELinuxOptions ServiceAccount Sysctl Toleration VolumeMount",
        "",
    ),
    (
        "ClusterRoleBinding RoleBinding EmptyDirVolumeSource PersistentVolumeClaimVolumeSource",
        "",
    ),
    (
        "ObjectMeta",
        "uid creationTimestamp generation managedFields resourceVersion name finalizers",
    ),
    (
        "Container",
        "imagePullPolicy resources terminationMessagePath terminationMessagePolicy",
    ),
    ("ContainerPort", "protocol"),
    (
        "CronJobSpec",
        "concurrencyPolicy failedJobsHistoryLimit successfulJobsHistoryLimit suspend",
    ),
    (
        "DeploymentSpec",
        "progressDeadlineSeconds replicas revisionHistoryLimit strategy selector",
    ),
    ("HostPathVolumeSource", "type"),
    ("IngressSpec", "ingressClassName"),
    (
        "PodSpec",
        "dnsPolicy restartPolicy schedulerName securityContext serviceAccount serviceAccountName terminationGracePeriodSeconds",
    ),
    (
        "Probe",
        "failureThreshold periodSeconds successThreshold timeoutSeconds",
    ),
    ("ResourceRequirements", ""),
    ("RoleRef Subject", "apiGroup"),
    ("Secret", "type data"),
    ("ServicePort", "nodePort protocol targetPort"),
    ("Volume", "emptyDir"),
];

/// What a Pod may gain beyond what a template of one does.
const FILLED_IN_PODS: &[(&str, &str)] = &[
    ("Container", "volumeMounts"),
    ("ContainerPort", "hostPort"),
    (
        "PodSpec",
        "enableServiceLinks imagePullSecrets nodeSelector overhead preemptionPolicy priority priorityClassName tolerations volumes",
    ),
    ("ResourceRequirements", "requests"),
];

/// The fields that are left out when they are `false` or `0`. Most others are kept.
const OMITTED_IF_ZERO: &str = "hostIPC hostNetwork hostPID hostPort initialDelaySeconds minReadySeconds nodePort \
    paused publishNotReadyAddresses readOnly stdin stdinOnce tty";

/// The strings that are kept when they are empty. Most others are left out.
const KEPT_IF_EMPTY: &str = "apiGroup ingressClassName runtimeClassName storageClassName";

/// An object that is created, or a parameter or Namespace that an expression reads.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The object. For a Pod it may be the template in a workload.
    pub body: Node<'a>,
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    /// Where it ends up. Empty if it is cluster-scoped.
    pub namespace: &'a str,
    /// The CRD of a custom kind, if it is known.
    pub definition: Option<Definition<'a>>,
}

type Entries = Vec<(Value, Value)>;

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

impl Subject<'_> {
    pub(super) fn value(self, target: &Target<'_>) -> Value {
        let built_in = kubefit_api::kind(self.group, self.version, self.kind);
        let (mut entries, may_gain) = match built_in {
            Some(kind) => self.fields(self.body, kind.schema),
            None => custom_fields(
                self.body,
                self.definition
                    .and_then(|crd| crd.schema_node(self.version)),
            ),
        };
        let api_version = if self.group.is_empty() {
            self.version.to_owned()
        } else {
            format!("{}/{}", self.group, self.version)
        };
        entries.push(("apiVersion".into(), api_version.into()));
        entries.push(("kind".into(), self.kind.into()));
        entries.push(("metadata".into(), self.metadata(target)));
        Value::partial_map(entries, &may_gain)
    }

    fn metadata(self, target: &Target<'_>) -> Value {
        let written = self.body.get("metadata");
        let (mut entries, mut may_gain) = written
            .map_or((Vec::new(), "*".to_owned()), |metadata| {
                self.fields(metadata, kubefit_api::object_meta())
            });
        if !self.namespace.is_empty() {
            entries.push(("namespace".into(), self.namespace.into()));
        }
        let is_template = self.body.get("kind").is_none();
        let (labels, annotations) = if is_template {
            may_gain += " generateName ownerReferences";
            let labels = "pod-template-hash controller-revision-hash controller-uid job-name";
            (labels.to_owned(), String::new())
        } else {
            let applier = target.settings.applier.profile();
            (
                applier.added_labels.join(" "),
                applier.added_annotations.join(" "),
            )
        };
        for (name, added) in [("labels", labels), ("annotations", annotations)] {
            let mut map = self.members(written.and_then(|metadata| metadata.get(name)), Type::Str);
            if (self.group, self.kind, name) == ("", "Namespace", "labels") && target.since(21) {
                let own_name = self
                    .body
                    .at(&["metadata", "name"])
                    .and_then(Node::as_str)
                    .unwrap_or_default();
                map.push(("kubernetes.io/metadata.name".into(), own_name.into()));
            }
            if !map.is_empty() || !added.is_empty() {
                entries.push((name.into(), Value::partial_map(map, &added)));
            }
        }
        Value::partial_map(entries, &may_gain)
    }

    fn fields(self, map: Node<'_>, schema: &Struct) -> (Entries, String) {
        let listed = |table: &[(&str, &'static str)]| {
            table
                .iter()
                .find(|(names, _)| has_word(names, schema.name))
                .map(|(_, fields)| *fields)
        };
        let mut may_gain = listed(FILLED_IN).unwrap_or("*").to_owned();
        if let Some(more) = listed(FILLED_IN_PODS).filter(|_| self.kind == "Pod") {
            may_gain = format!("{may_gain} {more}");
        }
        let mut entries = Vec::new();
        for entry in map.entries() {
            let Some(field) = schema.fields_named(entry.name).last() else {
                continue;
            };
            let is_omitted = match (entry.value.value(), field.value) {
                (Written::Null, _) => true,
                (Written::Bool(false) | Written::Int(0), _) => {
                    has_word(OMITTED_IF_ZERO, entry.name)
                }
                (Written::Str(""), _) => !has_word(KEPT_IF_EMPTY, entry.name),
                (_, Type::List(_) | Type::Map(_)) => {
                    entry.value.items().len() + entry.value.entries().len() == 0
                }
                _ => false,
            };
            let value = match (schema.name, entry.name, field.value) {
                _ if is_omitted => continue,
                ("Secret", "stringData", _) => continue,
                ("Secret", "data", _) if map.get("stringData").is_some() => continue,
                ("ResourceRequirements", "requests", Type::Map(amount)) if self.kind == "Pod" => {
                    let limits = map.get("limits").into_iter().flat_map(Node::entries);
                    let limited: Vec<_> = limits.map(|limit| limit.name).collect();
                    Value::partial_map(self.members(Some(entry.value), *amount), &limited.join(" "))
                }
                _ => self.typed(entry.value, field.value),
            };
            entries.push((entry.name.into(), value));
        }
        (entries, may_gain)
    }

    fn members(self, map: Option<Node<'_>>, ty: Type) -> Entries {
        let entries = map
            .into_iter()
            .flat_map(Node::entries)
            .filter(|entry| !entry.value.is_null());
        entries
            .map(|entry| (entry.name.into(), self.typed(entry.value, ty)))
            .collect()
    }

    fn typed(self, node: Node<'_>, ty: Type) -> Value {
        match (ty, node.value()) {
            (Type::Object(schema), _) => {
                let (entries, may_gain) = self.fields(node, schema);
                Value::partial_map(entries, &may_gain)
            }
            (Type::List(item), _) => {
                Value::list(node.items().map(|node| self.typed(node, *item)).collect())
            }
            (Type::Map(value), _) => Value::map(self.members(Some(node), *value)),
            (Type::Quantity, Written::Int(number)) => number.to_string().into(),
            (Type::Quantity, Written::Float(number)) => {
                format!("{}m", (number * 1000.0).ceil() as i64).into()
            }
            (Type::Str, Written::Null) => "".into(),
            _ => custom(node, None),
        }
    }
}

/// Without a schema, any field may have a default.
fn custom_fields(map: Node<'_>, schema: Option<Node<'_>>) -> (Entries, String) {
    let properties = schema.and_then(|schema| schema.get("properties"));
    let defaulted = properties
        .into_iter()
        .flat_map(Node::entries)
        .filter(|entry| entry.value.get("default").is_some());
    let may_gain = schema.map_or("*".to_owned(), |_| {
        defaulted
            .map(|entry| entry.name)
            .collect::<Vec<_>>()
            .join(" ")
    });
    let entries = map
        .entries()
        .filter(|entry| !entry.value.is_null())
        .map(|entry| {
            let own = properties
                .and_then(|all| all.get(entry.name))
                .or_else(|| schema?.get("additionalProperties"));
            (entry.name.into(), custom(entry.value, own))
        });
    (entries.collect(), may_gain)
}

fn custom(node: Node<'_>, schema: Option<Node<'_>>) -> Value {
    match node.value() {
        Written::Map => {
            let (entries, may_gain) = custom_fields(node, schema);
            Value::partial_map(entries, &may_gain)
        }
        Written::List => {
            let items = schema.and_then(|schema| schema.get("items"));
            Value::list(node.items().map(|item| custom(item, items)).collect())
        }
        scalar => crate::custom::expression::scalar(scalar),
    }
}
