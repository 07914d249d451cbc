//! Snapshots of a cluster among the installed files.

use kubefit::{Checker, File, Options, OptionsError, Report, Severity};

/// Every later program has to open this file as it is.
const SAMPLE: &str = include_str!("../samples/snapshot-format-1.yaml");

fn checker(snapshot: &str, options: Options) -> Result<Checker, OptionsError> {
    let installed = vec![File::new("cluster.yaml", snapshot)];
    Checker::new(Options {
        installed,
        ..options
    })
}

fn check(snapshot: &str, options: Options, object: &str) -> Report {
    let files = [File::new("app.yaml", format!("---\n{object}\n"))];
    checker(snapshot, options).unwrap().check(&files)
}

/// Each as "error rule-name".
fn findings(snapshot: &str, object: &str) -> Vec<String> {
    let found = check(snapshot, Options::default(), object).diagnostics;
    let word = |it: kubefit::Diagnostic| format!("{:?} {}", it.severity, it.rule).to_lowercase();
    found.into_iter().map(word).collect()
}

fn object(api_version: &str, kind: &str, namespace: &str, rest: &str) -> String {
    format!(
        "{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: sample, namespace: {namespace}}}, {rest}}}"
    )
}

fn pod(namespace: &str, spec: &str) -> String {
    object(
        "v1",
        "Pod",
        namespace,
        &format!("spec: {{containers: [{{name: a, image: a}}], {spec}}}"),
    )
}

#[test]
fn the_sample_of_format_1_describes_its_cluster() {
    let widget = |size| {
        object(
            "example.com/v1",
            "Widget",
            "shop",
            &format!("spec: {{size: {size}}}"),
        )
    };
    for (object, expected) in [
        (widget(1), &["note webhook-unchecked"][..]),
        (
            widget(11),
            &["note webhook-unchecked", "error value-out-of-range"],
        ),
        (
            object("example.com/v1", "Gadget", "shop", ""),
            &["error crd-missing"],
        ),
        (
            object("v1", "ConfigMap", "shpo", ""),
            &["error namespace-missing"],
        ),
        (object("v1", "ConfigMap", "shop", ""), &[]),
        (pod("shop", "hostPID: true"), &["warning pod-security"]),
        (pod("shop", "priorityClassName: urgent"), &[]),
        (
            pod("shop", "priorityClassName: lazy"),
            &["warning pod-dependency-missing"],
        ),
        (
            object("v1", "Secret", "shop", ""),
            &["warning quota-exceeded"],
        ),
        // The cluster differs from the defaults in two APIs and a gate.
        (
            object("resource.k8s.io/v1beta2", "DeviceClass", "shop", "spec: {}"),
            &[],
        ),
        (
            object(
                "batch/v1",
                "Job",
                "shop",
                "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}",
            ),
            &["error api-not-enabled"],
        ),
        (pod("shop", "hostUsers: false"), &["warning field-dropped"]),
    ] {
        assert_eq!(findings(SAMPLE, &object), expected, "{object}");
    }
}

#[test]
fn what_the_user_states_counts_over_a_snapshot() {
    assert_eq!(check(SAMPLE, Options::default(), "").kubernetes, "1.34");
    let options = Options {
        kubernetes: Some("1.35".to_owned()),
        feature_gates: [("UserNamespacesSupport".to_owned(), true)].into(),
        ..Options::default()
    };
    let report = check(SAMPLE, options, &pod("shop", "hostUsers: false"));
    assert_eq!(
        (report.kubernetes.as_str(), report.diagnostics),
        ("1.35", Vec::new())
    );
}

#[test]
fn no_manifest_is_compared_with_its_abridged_copy() {
    let class = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: disks.example.com, parameters: {type: ssd}}";
    assert_eq!(findings(SAMPLE, class), [""; 0]);
}

#[test]
fn what_could_not_be_listed_is_a_note_and_proves_no_absence() {
    let partial = SAMPLE.replace("unread: []", "unread: [Namespace, featureGates]");
    let found = findings(&partial, &object("v1", "ConfigMap", "other", ""));
    let note = "note cluster-unchecked";
    assert_eq!(found, ["warning namespace-missing", note, note]);
}

#[test]
fn a_later_cluster_with_unknown_gates_counts_as_the_newest_known() {
    let later = SAMPLE
        .replace("\"1.34\"", "\"1.60\"")
        .replace("UserNamespacesSupport", "Teleport");
    let report = check(
        &later,
        Options::default(),
        &object("v1", "ConfigMap", "shop", ""),
    );
    assert_eq!(Some(report.kubernetes), kubefit::releases().pop());
    assert!(
        report.diagnostics[0]
            .message
            .contains("runs Kubernetes 1.60")
    );
}

#[test]
fn a_newer_format_and_damage_are_refused() {
    let error = |text: &str| checker(text, Options::default()).err().unwrap().to_string();
    let newer = error("apiVersion: kubefit/v2\nkind: ClusterSnapshot\nother: layout\n");
    assert!(
        newer.starts_with("the snapshot `cluster.yaml` has format 2")
            && newer.contains("upgrade kubefit")
    );
    for damaged in [
        SAMPLE.replace("unread: []\n", ""),
        SAMPLE.replace("objects:", "<<<<<<< HEAD\nobjects:"),
        SAMPLE.replace("\"1.34\"", "latest"),
    ] {
        assert!(error(&damaged).contains("is damaged"));
    }
}

#[test]
fn the_last_snapshot_replaces_the_others() {
    let other = SAMPLE
        .replace("shop", "blog")
        .replace("\"1.34\"", "\"1.33\"");
    let installed = vec![File::new("a.yaml", SAMPLE), File::new("b.yaml", other)];
    let checker = Checker::new(Options {
        installed,
        ..Options::default()
    })
    .unwrap();
    let text = format!("---\n{}", object("v1", "ConfigMap", "shop", ""));
    let report = checker.check(&[File::new("app.yaml", text)]);
    assert_eq!(
        (report.kubernetes.as_str(), report.summary.errors),
        ("1.33", 1)
    );
}

#[test]
fn among_manifests_a_snapshot_is_passed_over() {
    let manifest = format!("---\n{}", object("v1", "ConfigMap", "default", ""));
    let files = [
        File::new("cluster.yaml", SAMPLE),
        File::new("app.yaml", manifest),
    ];
    let report = Checker::new(Options::default()).unwrap().check(&files);
    let [note] = &report.diagnostics[..] else {
        panic!("{report:?}");
    };
    assert_eq!((note.severity, report.summary.objects), (Severity::Note, 1));
    assert!(note.message.contains("a snapshot of a cluster"));
}

#[test]
fn what_only_a_creation_meets_is_an_error_only_for_an_object_that_is_surely_new() {
    let policy = |operations| {
        let rule = format!(
            "{{apiGroups: [''], apiVersions: [v1], operations: {operations}, resources: [configmaps]}}"
        );
        let start = "- {apiVersion: admissionregistration.k8s.io/v1, metadata: {name: never}, kind: ValidatingAdmissionPolicy";
        let more = format!(
            "objects:\n{start}, spec: {{matchConstraints: {{resourceRules: [{rule}]}}, validations: [{{expression: 'false'}}]}}}}\n\
             {start}Binding, spec: {{policyName: never, validationActions: [Deny]}}}}\n"
        );
        SAMPLE.replacen("objects:\n", &more, 1)
    };
    let (secret, map) = (
        object("v1", "Secret", "shop", ""),
        object("v1", "ConfigMap", "shop", ""),
    );
    for (snapshot, object) in [
        (SAMPLE, &secret),
        (SAMPLE, &pod("shop", "hostPID: true")),
        (SAMPLE, &pod("shop", "priorityClassName: lazy")),
        (
            SAMPLE,
            &pod("shop", "priorityClassName: urgent, priority: 1"),
        ),
        (&policy("[CREATE]"), &map),
    ] {
        let found = check(snapshot, Options::default(), object).diagnostics;
        assert_eq!(found[0].severity, Severity::Warning, "{object}");
        assert!(
            found[0].message.contains("unless it exists already"),
            "{object}"
        );
        let fresh = Options {
            fresh: true,
            ..Options::default()
        };
        assert_eq!(check(snapshot, fresh, object).summary.errors, 1, "{object}");
    }
    assert_eq!(
        findings(&policy("[CREATE, UPDATE]"), &map),
        ["error admission-policy-violated"]
    );
    let two = format!("{secret}\n---\n{}", secret.replace("sample", "other"));
    assert_eq!(
        findings(SAMPLE, &two),
        ["warning quota-exceeded", "error quota-exceeded"]
    );
}
