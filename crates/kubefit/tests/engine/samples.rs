//! Small valid objects for tests, each as one line of YAML.

use kubefit::{Checker, Diagnostic, File};
use serde_json::Value;

/// `rest` is the object's other fields, and `metadata` follows its name.
pub fn object(api_version: &str, kind: &str, metadata: &str, rest: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {metadata}}}, {rest}}}")
}

pub fn namespace(metadata: &str) -> String {
    object("v1", "Namespace", metadata, "")
}

pub fn config_map(metadata: &str) -> String {
    object("v1", "ConfigMap", metadata, "")
}

pub fn account(metadata: &str) -> String {
    object("v1", "ServiceAccount", metadata, "")
}

pub fn pod(metadata: &str, spec: &str, container: &str) -> String {
    object(
        "v1",
        "Pod",
        metadata,
        &format!("spec: {{containers: [{{name: app, image: app, {container}}}], {spec}}}"),
    )
}

/// Its pods have the label `app`, with its name.
pub fn deployment(metadata: &str, pod_spec: &str) -> String {
    let labels = format!("{{app: {}}}", name_in(metadata));
    let pods = format!(
        "{{metadata: {{labels: {labels}}}, spec: {{containers: [{{name: app, image: app}}], {pod_spec}}}}}"
    );
    object(
        "apps/v1",
        "Deployment",
        metadata,
        &format!("spec: {{selector: {{matchLabels: {labels}}}, template: {pods}}}"),
    )
}

/// It selects the pods of the Deployment with its name.
pub fn service(metadata: &str) -> String {
    object(
        "v1",
        "Service",
        metadata,
        &format!(
            "spec: {{selector: {{app: {}}}, ports: [{{port: 443}}]}}",
            name_in(metadata)
        ),
    )
}

/// It validates the creation of `resource`, in any group, at the Service with its name.
pub fn webhook(metadata: &str, resource: &str, settings: &str) -> String {
    let name = name_in(metadata);
    let rules = format!(
        "[{{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE], resources: ['{resource}']}}]"
    );
    let webhooks = format!(
        "webhooks: [{{name: {name}.example.com, admissionReviewVersions: [v1], sideEffects: None, \
         clientConfig: {{service: {{name: {name}, namespace: default}}}}, rules: {rules}, {settings}}}]"
    );
    object(
        "admissionregistration.k8s.io/v1",
        "ValidatingWebhookConfiguration",
        metadata,
        &webhooks,
    )
}

/// A webhook named `guard`, after its backend.
pub fn guard(resource: &str, settings: &str) -> String {
    [
        service("guard"),
        deployment("guard", ""),
        webhook("guard", resource, settings),
    ]
    .join("\n---\n")
}

pub fn widget_crd(spec: &str) -> String {
    let schema =
        "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}";
    let spec = format!(
        "spec: {{group: example.com, scope: Namespaced, names: {{kind: Widget, plural: widgets}}, versions: \
         [{{name: v1, served: true, storage: true, {schema}}}, {{name: v2, served: true, storage: false, {schema}}}], {spec}}}"
    );
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "widgets.example.com",
        &spec,
    )
}

pub fn widget(metadata: &str) -> String {
    object("example.com/v1", "Widget", metadata, "")
}

fn name_in(metadata: &str) -> &str {
    metadata.split(',').next().unwrap()
}

pub fn file(objects: &[impl AsRef<str>]) -> File {
    File::new(
        "input.yaml",
        objects
            .iter()
            .flat_map(|object| ["---\n", object.as_ref(), "\n"])
            .collect::<String>(),
    )
}

/// The release is 1.34 unless the options name another.
pub fn checker(mut options: Value) -> Checker {
    options
        .as_object_mut()
        .unwrap()
        .entry("kubernetes")
        .or_insert("1.34".into());
    Checker::new(serde_json::from_value(options).unwrap()).unwrap()
}

/// Each as in "Error namespace-missing on web".
pub fn outline(diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |found: &Diagnostic| {
        let name = found.object.as_ref().map_or("", |object| &object.name);
        format!("{:?} {} on {name}", found.severity, found.rule)
    };
    diagnostics.iter().map(line).collect()
}
