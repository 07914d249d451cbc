//! What a snapshot keeps of each object. It names what stays, so that a new field with a credential in it stays out.

use serde_json::{Map, Value, json};

use crate::json::Lenient;

/// A kind that bears on other objects.
pub(super) struct Abridgement {
    pub kind: &'static str,
    /// As kubectl writes it.
    pub resource: &'static str,
    /// The paths that stay, besides the object's name. A path passes through lists.
    kept: &'static [&'static str],
}

const fn keep(
    kind: &'static str,
    resource: &'static str,
    kept: &'static [&'static str],
) -> Abridgement {
    Abridgement {
        kind,
        resource,
        kept,
    }
}

const WEBHOOKS: &[&str] = &[
    "webhooks.clientConfig.service.name",
    "webhooks.clientConfig.service.namespace",
    "webhooks.failurePolicy",
    "webhooks.matchConditions",
    "webhooks.matchPolicy",
    "webhooks.name",
    "webhooks.namespaceSelector",
    "webhooks.objectSelector",
    "webhooks.rules",
    "webhooks.sideEffects",
];

const DEFINITION: &[&str] = &[
    "spec.conversion.strategy",
    "spec.group",
    "spec.names.kind",
    "spec.names.plural",
    "spec.preserveUnknownFields",
    "spec.scope",
    "spec.subresources",
    "spec.validation",
    "spec.version",
    "spec.versions.deprecated",
    "spec.versions.deprecationWarning",
    "spec.versions.name",
    "spec.versions.schema",
    "spec.versions.served",
    "spec.versions.storage",
    "spec.versions.subresources",
];

/// In the order of a snapshot, which has the long CRDs last.
#[rustfmt::skip]
pub(super) const ABRIDGEMENTS: [Abridgement; 14] = [
    keep("Namespace", "namespaces", &["metadata.labels"]),
    keep("LimitRange", "limitranges", &["spec"]),
    keep("ResourceQuota", "resourcequotas", &["spec", "status.used"]),
    keep("IngressClass", "ingressclasses.networking.k8s.io", &["spec.controller"]),
    keep("PriorityClass", "priorityclasses.scheduling.k8s.io", &["globalDefault", "preemptionPolicy", "value"]),
    keep("RuntimeClass", "runtimeclasses.node.k8s.io", &["handler", "overhead", "scheduling"]),
    keep("StorageClass", "storageclasses.storage.k8s.io", &["allowVolumeExpansion", "provisioner"]),
    keep("APIService", "apiservices.apiregistration.k8s.io", &["spec.group", "spec.service.name", "spec.service.namespace", "spec.version"]),
    keep("MutatingWebhookConfiguration", "mutatingwebhookconfigurations.admissionregistration.k8s.io", WEBHOOKS),
    keep("ValidatingWebhookConfiguration", "validatingwebhookconfigurations.admissionregistration.k8s.io", WEBHOOKS),
    keep("MutatingAdmissionPolicyBinding", "mutatingadmissionpolicybindings.admissionregistration.k8s.io", &["spec"]),
    keep("ValidatingAdmissionPolicy", "validatingadmissionpolicies.admissionregistration.k8s.io", &["spec"]),
    keep("ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings.admissionregistration.k8s.io", &["spec"]),
    keep("CustomResourceDefinition", "customresourcedefinitions.apiextensions.k8s.io", DEFINITION),
];

const IDENTITY: &[&str] = &["apiVersion", "kind", "metadata.name", "metadata.namespace"];

/// The objects that a snapshot has of these, in its order.
pub(super) fn abridge(objects: &[Value]) -> Vec<Value> {
    let policies = objects
        .iter()
        .filter(|object| object["kind"] == "ValidatingAdmissionPolicy");
    let policies: Vec<_> = policies.map(|policy| policy["spec"].to_string()).collect();
    let words = words_about_namespaces(&policies);
    let mut abridged = Vec::new();
    for Abridgement { kind, kept, .. } in &ABRIDGEMENTS {
        let mut own: Vec<_> = objects.iter().filter(|it| it["kind"] == *kind).collect();
        // The server has an APIService for each of its own groups too.
        own.retain(|it| *kind != "APIService" || it["spec"]["service"].is_object());
        own.sort_by_key(|it| ["namespace", "name"].map(|key| it["metadata"][key].text()));
        for object in own {
            let mut short = select(object, &[IDENTITY, kept].concat());
            match *kind {
                "CustomResourceDefinition" => drop_prose_of_definition(&mut short),
                "Namespace" => keep_annotations(&mut short, object, &words),
                _ => {}
            }
            abridged.push(short);
        }
    }
    abridged
}

fn select(value: &Value, paths: &[&str]) -> Value {
    let entries = match value {
        Value::Array(items) => return items.iter().map(|item| select(item, paths)).collect(),
        Value::Object(entries) => entries,
        _ => return Value::Null,
    };
    let mut selected = Map::new();
    for (key, inner) in entries {
        let below = paths
            .iter()
            .filter_map(|path| path.strip_prefix(key.as_str())?.strip_prefix('.'));
        let below: Vec<_> = below.collect();
        if paths.contains(&key.as_str()) {
            selected.insert(key.clone(), inner.clone());
        } else if !below.is_empty() {
            selected.insert(key.clone(), select(inner, &below));
        }
    }
    selected.into()
}

/// The words in the policies that read an object's namespace, among which are the keys of the annotations that they read.
fn words_about_namespaces(policies: &[String]) -> foldhash::HashSet<&str> {
    let is_in_key =
        |character: char| character.is_ascii_alphanumeric() || "-_./".contains(character);
    let readers = policies.iter().filter(|it| it.contains("namespaceObject"));
    let words = readers.flat_map(|policy| policy.split(move |it| !is_in_key(it)));
    // A key may be selected as a field, as in `annotations.team`.
    words
        .flat_map(|word| word.split('.').chain([word]))
        .collect()
}

/// Any other annotation may hold anything, such as a chat service's token.
fn keep_annotations(short: &mut Value, namespace: &Value, keys: &foldhash::HashSet<&str>) {
    let all = namespace["metadata"]["annotations"].as_object();
    let mut kept = all.cloned().unwrap_or_default();
    kept.retain(|key, _| keys.contains(key.as_str()));
    if !kept.is_empty() {
        short["metadata"]["annotations"] = json!(kept);
    }
}

fn drop_prose_of_definition(crd: &mut Value) {
    if let Some(schema) = crd.pointer_mut("/spec/validation/openAPIV3Schema") {
        drop_prose(schema);
    }
    let versions = crd.pointer_mut("/spec/versions");
    for version in versions.and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(schema) = version.pointer_mut("/schema/openAPIV3Schema") {
            drop_prose(schema);
        }
    }
}

/// Most of a schema is for people. A field or a default that is called `description` stays.
fn drop_prose(schema: &mut Value) {
    if let Value::Array(schemas) = schema {
        return schemas.iter_mut().for_each(drop_prose);
    }
    let Value::Object(keywords) = schema else {
        return;
    };
    keywords.retain(|keyword, _| {
        !matches!(
            keyword.as_str(),
            "description" | "example" | "externalDocs" | "title"
        )
    });
    for (keyword, inner) in keywords {
        match (keyword.as_str(), inner) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(drop_prose),
            ("additionalProperties" | "allOf" | "anyOf" | "items" | "not" | "oneOf", inner) => {
                drop_prose(inner);
            }
            _ => {}
        }
    }
}
