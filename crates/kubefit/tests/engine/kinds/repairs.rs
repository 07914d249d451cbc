//! The repairs that the checks offer.

use kubefit::File;

use super::{checker, manifest};

#[test]
#[rustfmt::skip]
fn certain_remedies_are_safe_and_guesses_are_not() {
    const POD: &str = "spec: {containers: [{name: a, image: $}]}";
    const JOB: &str = "spec: {template: {spec: {containers: [{name: a, image: a}]$}}}";
    for (head, body, before, after, is_safe) in [
        ("v1 Service", "spec: {ports: [{port: 80, protocol: $}]}", "tcp", "TCP", true),
        ("v1 Service", "spec: {ports: [{port: 80, targetPort: $}]}", "'8080'", "8080", true),
        ("policy/v1 PodDisruptionBudget", "spec: {minAvailable: $}", "'1'", "1", true),
        ("v1 PersistentVolume", "spec: {capacity: {$: 1}, accessModes: [ReadOnlyMany], hostPath: {path: /a}}", "Storage", "storage", true),
        ("v1 Pod", "spec: {containers: [{name: a, image: a}], volumes: [{name: a, secret: {secretName: a, defaultMode: $}}]}", "644", "420", true),
        ("autoscaling/v2 HorizontalPodAutoscaler", "spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: $, kind: Deployment, name: a}}", "v1", "apps/v1", true),
        ("v1 Pod", POD, "k8s.gcr.io/pause", "registry.k8s.io/pause", false),
        ("batch/v1 Job", JOB, "", ", restartPolicy: Never", false),
    ] {
        let [before, after] = [before, after].map(|part| manifest(head, &body.replace('$', part)));
        let fixed = |allow_unsafe| checker(34).fix(&[File::new("test.yaml", before.as_str())], allow_unsafe).files.remove(0).text.to_string();
        assert_eq!(fixed(true), after);
        assert_eq!(&fixed(false), if is_safe { &after } else { &before });
    }
}
