//! The kinds that make pods.

use super::table;

#[test]
#[rustfmt::skip]
fn selectors() {
    let body = "spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, $}";
    table("apps/v1 ReplicaSet", body, &[
        (34, "replicas: 1", "field-required selector"),
        (34, "selector: {matchLabels: {a: c}}", "selector-mismatch matchLabels.a"),
        (34, "selector: {matchLabels: {a: b c}}", "label-invalid matchLabels.a"),
        (34, "selector: {matchLabels: {a: null}}", "field-required selector"),
        (34, "selector: {matchExpressions: [{key: a, operator: NotIn, values: [b]}]}",
            "selector-mismatch matchExpressions[0]"),
    ]);
    let body = "spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], $}}, replicas: 2}";
    table("v1 ReplicationController", body, &[
        (34, "restartPolicy: Never", "field-conflict restartPolicy"),
        (25, "volumes: [{name: a, gcePersistentDisk: {pdName: a}}]", "field-required readOnly"),
        (34, "volumes: [{name: a, gcePersistentDisk: {pdName: a}}]", ""),
        (34, "initContainers: [{name: b, image: 'a '}]", "warning value-invalid image"),
        (34, "initContainers: [{name: b, image: k8s.gcr.io/pause}]", "warning image-registry-frozen image"),
    ]);
}

#[test]
#[rustfmt::skip]
fn strategies() {
    let body = "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, $}";
    table("apps/v1 Deployment", body, &[
        (34, "minReadySeconds: 600", "value-out-of-range minReadySeconds"),
        (34, "strategy: {type: Recreate, rollingUpdate: {}}", "field-conflict rollingUpdate"),
        (34, "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}", "field-conflict maxUnavailable"),
        (34, "strategy: {rollingUpdate: {maxSurge: 200%}}", ""),
    ]);
    let body = "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, updateStrategy: {$}}";
    table("apps/v1 DaemonSet", body, &[
        (34, "rollingUpdate: {maxSurge: 1}", "field-conflict maxSurge"),
        (34, "rollingUpdate: {maxSurge: 1, maxUnavailable: 0}", ""),
        (21, "rollingUpdate: {maxSurge: 1, maxUnavailable: 0}", "field-conflict maxUnavailable"),
        (34, "type: OnDelete, rollingUpdate: {maxUnavailable: 0}", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn stateful_sets() {
    let body = "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: v, mountPath: /v}]}]}}, $}";
    table("apps/v1 StatefulSet", body, &[
        (33, "serviceName: a", "warning reference-undefined volumeMounts[0].name"),
        (34, "serviceName: a", "reference-undefined volumeMounts[0].name"),
        (33, "serviceName: a, volumeClaimTemplates: [{metadata: {name: v}}]", "warning field-required spec"),
        (34, "serviceName: a, volumeClaimTemplates: [{metadata: {name: v}}]", "field-required spec"),
        (34, "serviceName: a.b, volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]",
            "name-invalid serviceName"),
    ]);
    let body = "metadata: {name: $}, spec: {serviceName: a, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}";
    table("apps/v1 StatefulSet", body, &[
        (25, "a.b", ""),
        (34, "a.b", "name-invalid name"),
    ]);
}

#[test]
#[rustfmt::skip]
fn jobs() {
    table("batch/v1 Job", "spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}, $}", &[
        (34, "completionMode: Indexed", ""),
        (34, "completionMode: Indexed, parallelism: 2", "field-required completions"),
        (34, "backoffLimitPerIndex: 1", "field-conflict backoffLimitPerIndex"),
        (34, "selector: {matchLabels: {a: b}}", "field-conflict selector"),
        (34, "selector: {matchLabels: {job-name: a}}", ""),
        (34, "manualSelector: true", "field-required selector"),
        (34, "podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [2, 1]}}]}",
            "value-out-of-range values[1]"),
        (34, "completionMode: Indexed, completions: 3, successPolicy: {rules: [{succeededIndexes: 1-3}]}",
            "value-invalid succeededIndexes"),
    ]);
    table("batch/v1 Job", "spec: {template: {$}}", &[
        (34, "spec: {containers: [{name: a, image: a}]}", "field-required restartPolicy"),
        (34, "metadata: {labels: {controller-uid: a}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}",
            "field-conflict controller-uid"),
        (34, "metadata: {labels: {job-name: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}",
            "field-conflict job-name"),
    ]);
}

#[test]
#[rustfmt::skip]
fn cron_jobs() {
    let body = "spec: {jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}, $}";
    table("batch/v1 CronJob", body, &[
        (34, "schedule: '0 0 * * 7'", "schedule-invalid schedule"),
        (21, "schedule: 'CRON_TZ=UTC 0 0 * * *'", "schedule-invalid schedule"),
        (25, "schedule: 'CRON_TZ=UTC 0 0 * * *'", "warning setting-deprecated schedule"),
        (29, "schedule: 'CRON_TZ=UTC 0 0 * * *'", "schedule-invalid schedule"),
        (34, "schedule: '@daily', timeZone: Europe/Pariss", "value-invalid timeZone"),
        (34, "schedule: '@daily', timeZone: Etc/GMT+5", ""),
    ]);
}
