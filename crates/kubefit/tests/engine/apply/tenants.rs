//! The indexes that keep many tenants and many separate files quick must change no answer.

use kubefit::{Checker, File, Options};

/// More than are simply tried in turn.
const TENANTS: usize = 12;

fn for_each_tenant(template: &str) -> String {
    let tenant = |number: usize| format!("---\n{}\n", template.replace('#', &number.to_string()));
    (0..TENANTS).map(tenant).collect()
}

fn checker(installed: String) -> Checker {
    let options = Options {
        installed: vec![File::new("installed.yaml", installed)],
        ..Options::default()
    };
    Checker::new(options).unwrap()
}

fn namespaces() -> String {
    for_each_tenant(
        "{apiVersion: v1, kind: Namespace, metadata: {name: n#, labels: {all: a, tenant: t#}}}",
    )
}

#[test]
fn each_object_meets_the_webhooks_that_select_it() {
    let config_map =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: n7, labels: {app: a3}}}";
    let elsewhere = config_map.replace("n7", "u5");
    let role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}}";
    let namespace =
        "{apiVersion: v1, kind: Namespace, metadata: {name: new, labels: {tenant: t2}}}";
    let by_tenant = "namespaceSelector: {matchLabels: {tenant: t#}}";
    for (selector, object, expected) in [
        (
            "namespaceSelector: {matchLabels: {all: a, tenant: t#}}",
            config_map,
            vec![7],
        ),
        (
            "namespaceSelector: {matchExpressions: [{key: tenant, operator: In, values: [x, t#]}]}",
            config_map,
            vec![7],
        ),
        (
            "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: u#}}",
            &elsewhere,
            vec![5],
        ),
        (
            "objectSelector: {matchLabels: {app: a#}}",
            config_map,
            vec![3],
        ),
        (by_tenant, namespace, vec![2]),
        (by_tenant, role, (0..TENANTS).collect()),
    ] {
        let webhooks = for_each_tenant(&format!(
            "{{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {{name: w#}}, \
             webhooks: [{{name: w#.example.com, sideEffects: None, clientConfig: {{url: 'https://example.com'}}, {selector}, \
             rules: [{{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*']}}]}}]}}"
        ));
        let input = [File::new("a.yaml", format!("---\n{object}"))];
        let report = checker(namespaces() + &webhooks).check(&input);
        let is_called = |number: &usize| {
            let name = format!("`w{number}.example.com`");
            report
                .diagnostics
                .iter()
                .any(|it| it.message.contains(&name))
        };
        assert_eq!(
            Vec::from_iter((0..TENANTS).filter(is_called)),
            expected,
            "{selector}"
        );
    }
}

#[test]
fn each_object_meets_the_bindings_that_select_it() {
    let policies = for_each_tenant(
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p#}, spec: {\
         matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}, \
         validations: [{expression: 'false'}]}}\n---\n\
         {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: b#}, spec: {\
         policyName: p#, validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {tenant: t#}}}}}",
    );
    let input = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: n7}}";
    let report = checker(namespaces() + &policies).check(&[File::new("a.yaml", input)]);
    let messages: Vec<_> = report.diagnostics.iter().map(|it| &*it.message).collect();
    assert_eq!(
        messages,
        ["ValidatingAdmissionPolicy `p7` requires `false`, so it is refused"]
    );
}

#[test]
fn separate_files_get_the_findings_that_each_gets_alone() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: a, namespace: n#}, \
                   spec: {type: NodePort, clusterIP: 10.0.0.1#, ports: [{port: 80, nodePort: 3010#}]}}";
    let checker = checker(namespaces() + &for_each_tenant(service));
    let files = [
        service.replace("10.0.0.1#", "10.0.9.9"),
        service.replace("name: a", "name: b"),
        service.to_owned(),
        service
            .replace("n#", "missing")
            .replace('#', "8")
            .replace("301", "302"),
    ];
    let files = files.map(|text| File::new("a.yaml", format!("---\n{}", text.replace('#', "3"))));
    let alone = files
        .chunks(1)
        .flat_map(|file| checker.check(file).diagnostics);
    let report = checker.check_separately(&files);
    assert_eq!(report.diagnostics, alone.collect::<Vec<_>>());
    assert_eq!((report.summary.objects, report.summary.refused), (4, 3));
}
