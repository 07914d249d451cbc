use kubefit::Elsewhere;

use super::*;

fn labels_on(release: &str, marked: &str) -> Vec<String> {
    let (text, offset) = split(marked);
    let offers = checker(release).complete(&text, offset);
    offers.into_iter().map(|offer| offer.label).collect()
}

fn labels(marked: &str) -> Vec<String> {
    labels_on("1.34", marked)
}

fn offers(release: &str, marked: &str, label: &str) -> bool {
    labels_on(release, marked).iter().any(|it| it == label)
}

fn accepted_on(release: &str, marked: &str, label: &str) -> String {
    let (text, offset) = split(marked);
    let elsewhere = Elsewhere {
        objects: &Vec::new,
        kinds: &[],
    };
    let all = checker(release).complete_with(&text, offset, elsewhere);
    accept(&text, all.iter().find(|it| it.label == label).expect(label))
}

fn accepted(marked: &str, label: &str) -> String {
    accepted_on("1.34", marked, label)
}

#[test]
fn a_kind_brings_its_version_and_its_required_fields() {
    assert_eq!(
        accepted("Dep‸", "Deployment"),
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: \nspec:\n  selector:\n    \n  template:\n    \
         spec:\n      containers:\n      - name: \n        image: "
    );
    assert_eq!(
        accepted("kind: ‸\r\nmetadata: {name: a}\r\n", "Widget"),
        "kind: Widget\r\napiVersion: example.com/v1\r\nspec:\r\n  parts:\r\n  - name: \r\n  size: \r\nmetadata: {name: a}\r\n"
    );
    assert!(
        accepted("‸", "GadgetSet").starts_with("apiVersion: example.org/v2\nkind: GadgetSet\n")
    );
}

#[test]
fn kinds_and_versions_are_those_of_the_release() {
    assert!(accepted_on("1.20", "‸", "CronJob").starts_with("apiVersion: batch/v1beta1\n"));
    assert!(accepted("‸", "CronJob").starts_with("apiVersion: batch/v1\n"));
    assert!(
        offers("1.20", "kind: ‸", "PodSecurityPolicy")
            && !offers("1.25", "kind: ‸", "PodSecurityPolicy")
    );
    assert_eq!(
        labels_on("1.21", "apiVersion: ‸\nkind: CronJob"),
        ["batch/v1", "batch/v1beta1"]
    );
    assert_eq!(labels("apiVersion: ‸\nkind: Widget"), ["example.com/v1"]);
    assert_eq!(labels("apiVersion: batch/v1\nkind: ‸"), ["CronJob", "Job"]);
}

#[test]
fn a_kind_of_another_group_corrects_the_version() {
    for written in ["apiVersion: v1", "apiVersion:"] {
        let role = accepted(&format!("---\n{written}\nkind: ‸\nmetadata: {{}}"), "Role");
        assert_eq!(
            role,
            "---\napiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {}"
        );
        let role = accepted(&format!("kind: R‸\n{written}\nmetadata: {{}}"), "Role");
        assert_eq!(
            role,
            "kind: Role\napiVersion: rbac.authorization.k8s.io/v1\nmetadata: {}"
        );
    }
}

#[test]
fn fields_are_those_of_the_release_that_are_not_there_yet() {
    let pod = format!("{POD}  hostname: a\n  ‸");
    assert_eq!(labels(&pod)[0], "containers");
    assert!(!offers("1.34", &pod, "hostname"));
    assert!(offers("1.33", &pod, "hostUsers") && !offers("1.32", &pod, "hostUsers"));
    assert_eq!(
        labels(&format!("{WIDGET}  ‸")),
        ["required fields", "parts", "size", "mode", "tokenSecretRef"]
    );
    assert_eq!(labels(&format!("{GADGETS}  ‸")), ["hue"]);
}

#[test]
fn a_field_is_written_as_its_place_needs() {
    for (before, label, after) in [
        (
            "  con‸",
            "containers",
            "  containers:\n  - name: \n    image: ",
        ),
        (
            "  containers:\n    ‸",
            "required fields",
            "  containers:\n    - name: \n      image: ",
        ),
        (
            "  volumes:\n    - name: a\n    ‸",
            "name",
            "  volumes:\n    - name: a\n    - name: ",
        ),
        (
            "  volumes:\n    - {}\n  ‸",
            "hostAliases",
            "  volumes:\n    - {}\n  hostAliases:\n    - ip: ",
        ),
        ("  hos‸t: a", "hostname", "  hostname: a"),
        ("  os: {‸}", "name", "  os: {name: }"),
        (
            "  con‸\n  - name: a",
            "containers",
            "  containers:\n  - name: a",
        ),
    ] {
        assert_eq!(
            accepted(&format!("# 😀\n{POD}{before}"), label),
            format!("# 😀\n{POD}{after}")
        );
    }
    let json = r#"{"apiVersion": "v1", "kind": "Secret", ‸}"#;
    assert_eq!(accepted(json, "type"), json.replace('‸', "\"type\": "));
}

#[test]
fn what_is_written_below_a_word_narrows_its_offers() {
    assert_eq!(
        labels(&format!("{POD}  d‸:\n    searches: [a]")),
        ["dnsConfig"]
    );
    assert_eq!(labels("kind: ‸\nspec: {schedule: a}"), ["CronJob"]);
}

#[test]
fn values_come_from_the_rules_and_the_schemas() {
    let container = format!("{POD}  containers:\n  - half\n  - oops: 1\n    imagePullPolicy: ‸");
    assert_eq!(labels(&container), ["Always", "IfNotPresent", "Never"]);
    assert_eq!(labels(&format!("{POD}  hostPID: ‸")), ["true", "false"]);
    let job = "apiVersion: batch/v1\nkind: Job\nspec: {template: {spec: {restartPolicy: ‸}}}";
    assert_eq!(labels(job), ["OnFailure", "Never"]);
    let claim = "apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  accessModes:\n  - ‸";
    assert!(offers("1.34", claim, "ReadWriteOncePod") && offers("1.21", claim, "ReadWriteOnce"));
    assert!(!offers("1.21", claim, "ReadWriteOncePod"));
    assert!(accepted(&format!("{WIDGET}  mode: ‸"), "off").ends_with("mode: \"off\""));
    assert_eq!(labels(&format!("{GADGETS}  hue: ‸")), ["red"]);
}

const BUNDLE: &str = "---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: a}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: far, namespace: other}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: hunter2}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 80}]}}
---
{apiVersion: v1, kind: Pod, metadata: {labels: {app: a}}, spec: {containers: [{ports: [{name: web, containerPort: 8080}]}]}}
---
secretGenerator: [{name: made, literals: [token=hunter2], files: [keys/tls.crt]}]
";

#[test]
fn names_come_from_the_bundle() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {namespace: shop}\nspec:\n";
    let from =
        |source: &str| format!("{pod}  containers: [{{env: [{{valueFrom: {{{source}}}}}]}}]");
    let backend =
        "apiVersion: networking.k8s.io/v1\nkind: Ingress\nspec:\n  defaultBackend:\n    service:";
    for (text, expected) in [
        (from("configMapKeyRef: {name: ‸}"), "settings"),
        (from("configMapKeyRef: {name: settings, key: ‸}"), "level"),
        (from("secretKeyRef: {name: ‸}"), "login made"),
        (from("secretKeyRef: {name: made, key: ‸}"), "token tls.crt"),
        (
            format!("{WIDGET}  tokenSecretRef: {{name: login, key: ‸}}"),
            "password",
        ),
        (format!("{pod}  serviceAccountName: ‸"), "robot"),
        (
            format!(
                "{pod}  volumes: [{{name: data}}]\n  containers:\n  - volumeMounts:\n    - name: ‸"
            ),
            "data",
        ),
        (
            format!(
                "{pod}  containers:\n  - ports: [{{name: admin}}]\n    livenessProbe: {{httpGet: {{port: ‸}}}}"
            ),
            "admin",
        ),
        (
            "apiVersion: v1\nkind: Service\nspec: {selector: {app: a}, ports: [{targetPort: ‸}]}"
                .to_owned(),
            "web 8080",
        ),
        (format!("{backend} {{name: ‸}}"), "web"),
        (
            format!("{backend} {{name: web, port: {{number: ‸}}}}"),
            "80",
        ),
    ] {
        assert_eq!(
            labels(&format!("{text}\n{BUNDLE}")).join(" "),
            expected,
            "{text}"
        );
    }
}

#[test]
fn other_files_and_free_text_get_nothing() {
    for text in [
        "on: push\n‸",
        "jobs:\n  ‸",
        &format!("{POD}  # ‸"),
        &format!("{POD}  hostname: ‸"),
    ] {
        assert_eq!(labels(text), [""; 0], "{text}");
    }
}
