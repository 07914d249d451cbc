//! Runs in which each of many things could meet each of many others, and so take time with the square.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::measure::Run;
use super::{RELEASE, growth};

const TENANTS: usize = 500;

/// In these parts, `#` stands for the tenant's number.
const NAMESPACE: &str =
    "{apiVersion: v1, kind: Namespace, metadata: {name: n#, labels: {tenant: n#}}}";
const DEPLOYMENT: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web, namespace: n#}\nspec:\n  \
    selector: {matchLabels: {app: web}}\n  \
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}";
const SERVICE: &str = "{apiVersion: v1, kind: Service, metadata: {name: web, namespace: n#}, \
    spec: {selector: {app: web}, ports: [{port: 443}]}}";
const CONFIG_MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: n#}}";
const WEBHOOK: &str = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, \
    metadata: {name: w#}, webhooks: [{name: guard.example.com, sideEffects: None, admissionReviewVersions: [v1], \
    clientConfig: {service: {name: web, namespace: n#}}, namespaceSelector: {matchLabels: {tenant: n#}}, \
    rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}]}";
const BINDING: &str = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, \
    metadata: {name: b#}, spec: {policyName: images, validationActions: [Deny], \
    matchResources: {namespaceSelector: {matchLabels: {tenant: n#}}}}}";
const POLICY: &str = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, \
    metadata: {name: images}, spec: {validations: [{expression: 'size(object.spec.template.spec.containers) < 9'}], \
    matchConstraints: {resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]}}}";
const RESOURCE: &str = "{apiVersion: example.com/v1, kind: Kind#, metadata: {name: a}, size: 1}";
const SCHEMA: &str = r#"{"type": "object", "properties": {"size": {"type": "integer"}}}"#;

/// Each has its words, in which `@` stands for the folder of inputs.
const CASES: [(&str, &str); 7] = [
    ("a binding each", "check @/policy.yaml @/bindings.yaml"),
    ("a webhook each", "check @/webhooks.yaml"),
    ("a webhook each, `plan`", "plan @/webhooks.yaml"),
    ("`fix --diff` of one file", "fix --diff @/old.yaml"),
    (
        "`--separately --installed`",
        "check --separately --installed @/all.yaml @/each",
    ),
    ("`--previous`", "check --previous @/old.yaml @/all.yaml"),
    (
        "a schema each",
        "check --schemas @/schemas @/resources.yaml",
    ),
];

pub fn measure(kubefit: &Path, folder: &Path) -> Result<()> {
    let counts = [TENANTS, 10 * TENANTS];
    let folders = counts.map(|count| folder.join(count.to_string()));
    for (folder, count) in folders.iter().zip(counts) {
        write(folder, count)?;
    }
    for (name, words) in CASES {
        let run = |folder: &Path| {
            let words = words
                .split(' ')
                .map(|word| word.replace('@', &folder.to_string_lossy()));
            Run::new(kubefit)
                .with(words)
                .with(["-k", RELEASE])
                .finding_faults()
        };
        let runs = folders.each_ref().map(|folder| run(folder));
        growth(&format!("the tenants, {name}"), runs)?;
    }
    Ok(())
}

fn write(folder: &Path, count: usize) -> Result<()> {
    let tenant = |parts: &[&str], number: usize| {
        format!("---\n{}\n", parts.join("\n---\n")).replace('#', &number.to_string())
    };
    let old = DEPLOYMENT.replace("apps/v1", "extensions/v1beta1");
    let (each, schemas) = (folder.join("each"), folder.join("schemas/example.com"));
    fs::create_dir_all(&each)?;
    fs::create_dir_all(&schemas)?;
    fs::write(folder.join("policy.yaml"), tenant(&[POLICY], 0))?;
    for (name, parts) in [
        ("bindings.yaml", &[NAMESPACE, BINDING, DEPLOYMENT][..]),
        (
            "webhooks.yaml",
            &[NAMESPACE, DEPLOYMENT, SERVICE, WEBHOOK, CONFIG_MAP],
        ),
        ("old.yaml", &[NAMESPACE, &old]),
        ("all.yaml", &[NAMESPACE, DEPLOYMENT]),
        ("resources.yaml", &[RESOURCE]),
    ] {
        let text: String = (0..count).map(|number| tenant(parts, number)).collect();
        fs::write(folder.join(name), text)?;
    }
    for number in 0..count {
        fs::write(
            each.join(format!("{number}.yaml")),
            tenant(&[DEPLOYMENT], number),
        )?;
        fs::write(schemas.join(format!("kind{number}_v1.json")), SCHEMA)?;
    }
    Ok(())
}
