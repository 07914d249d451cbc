//! Pods and their parts.

use super::table;

#[test]
#[rustfmt::skip]
fn containers() {
    let body = "spec: {containers: [{name: a, image: a, $}], volumes: [{name: v}, {name: c, persistentVolumeClaim: {claimName: c}}]}";
    table("v1 Pod", body, &[
        (34, "imagePullPolicy: always", "value-unsupported imagePullPolicy"),
        (34, "ports: [{containerPort: 0}]", "field-required containerPort"),
        (34, "ports: [{containerPort: 80, name: a-very-long-port-name}]", "name-invalid ports[0].name"),
        (34, "ports: [{containerPort: 80}, {containerPort: 80}]", "warning item-repeated ports[1].containerPort"),
        (34, "ports: [{containerPort: 1, hostPort: 9}, {containerPort: 2, hostPort: 9}]", "value-duplicate hostPort"),
        (34, "volumeMounts: [{name: w, mountPath: /a}]", "reference-undefined volumeMounts[0].name"),
        (34, "volumeMounts: [{name: v, mountPath: /a, subPath: ../b}]", "value-invalid subPath"),
        (34, "volumeMounts: [{name: v, mountPath: /a, mountPropagation: Bidirectional}]",
            "field-conflict mountPropagation"),
        (34, "volumeDevices: [{name: v, devicePath: /a}]", "value-invalid volumeDevices[0].name"),
        (34, "volumeDevices: [{name: c, devicePath: /a}]", ""),
        (34, "securityContext: {privileged: true, allowPrivilegeEscalation: false}",
            "field-conflict allowPrivilegeEscalation"),
        (34, "securityContext: {seccompProfile: {type: Localhost}}", "field-required localhostProfile"),
        (34, "securityContext: {procMount: Unmasked}", "field-conflict procMount"),
        (34, "securityContext: {windowsOptions: {runAsUserName: 'a:b'}}", "name-invalid runAsUserName"),
        (33, "restartPolicy: Always", "field-conflict restartPolicy"),
    ]);
    table("v1 Pod", "spec: {containers: [{name: a, image: a}], initContainers: [{image: a, $}]}", &[
        (34, "name: a", "value-duplicate name"),
        (34, "name: b, startupProbe: {exec: {command: [a]}}", "field-conflict startupProbe"),
        (29, "name: b, restartPolicy: Always, startupProbe: {exec: {command: [a]}}", ""),
        (33, "name: b, restartPolicy: Never", "value-unsupported restartPolicy"),
        (34, "name: b, restartPolicy: Never", "warning setting-misleading restartPolicy"),
        (34, "name: b, restartPolicy: Never, startupProbe: {exec: {command: [a]}}",
            "warning setting-misleading restartPolicy; field-conflict startupProbe"),
    ]);
}

#[test]
#[rustfmt::skip]
fn environment() {
    table("v1 Pod", "spec: {containers: [{name: a, image: a, env: [$]}]}", &[
        (31, "{name: 1a}", "name-invalid name"),
        (32, "{name: 1a}", ""),
        (34, "{name: A}, {name: A}", "warning item-repeated env[1].name"),
        (34, "{name: A, value: b, valueFrom: {fieldRef: {fieldPath: metadata.name}}}", "field-conflict value"),
        (34, "{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}", "value-unsupported fieldPath"),
        (25, "{name: A, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}", "value-unsupported fieldPath"),
        (34, "{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}",
            "value-out-of-range divisor"),
        (34, "{name: A, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 1Mi}}}", ""),
        (34, "{name: A, valueFrom: {secretKeyRef: {name: a, key: a/b}}}", "name-invalid key"),
    ]);
}

#[test]
#[rustfmt::skip]
fn probes_and_hooks() {
    table("v1 Pod", "spec: {containers: [{name: a, image: a, $}]}", &[
        (34, "livenessProbe: {periodSeconds: 5}", "field-required livenessProbe"),
        (34, "livenessProbe: {tcpSocket: {port: 80}, successThreshold: 2}", "value-out-of-range successThreshold"),
        (34, "readinessProbe: {httpGet: {port: '80'}}", "value-invalid port"),
        (34, "lifecycle: {preStop: {sleep: {seconds: 31}}}", "value-out-of-range seconds"),
        (32, "lifecycle: {preStop: {sleep: {seconds: 0}}}", "field-required seconds"),
        (33, "lifecycle: {preStop: {sleep: {seconds: 0}}}", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn resources() {
    table("v1 Pod", "spec: {containers: [{name: a, image: a, resources: {$}}]}", &[
        (34, "requests: {memory: 1Gi}, limits: {memory: 1G}", "request-exceeds-limit requests.memory"),
        (34, "requests: {example.com/gpu: 1}", "field-required requests.example.com/gpu"),
        (34, "limits: {example.com/gpu: 500m}", "value-out-of-range limits.example.com/gpu"),
        (34, "limits: {gpu: 1}", "name-invalid gpu"),
        (34, "limits: {memory: 100m}", "warning setting-misleading memory"),
        (34, "limits: {cpu: 1, hugepages-2Mi: 3Mi}", "value-out-of-range hugepages-2Mi"),
        (34, "claims: [{name: a}]", "reference-undefined name"),
    ]);
    table("v1 Pod", "spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}], resources: {$}}", &[
        (34, "requests: {cpu: 1}", "request-exceeds-limit spec.resources.requests.cpu"),
        (34, "limits: {ephemeral-storage: 1Gi}", "value-unsupported ephemeral-storage"),
    ]);
}

#[test]
#[rustfmt::skip]
fn scheduling() {
    table("v1 Pod", "spec: {containers: [{name: a, image: a}], $}", &[
        (34, "tolerations: [{operator: Equal}]", "field-required key"),
        (34, "tolerations: [{key: a, tolerationSeconds: 5}]", "field-conflict tolerationSeconds"),
        (34, "nodeSelector: {beta.kubernetes.io/os: linux}", "warning setting-deprecated beta.kubernetes.io/os"),
        (34, "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {}}]}}",
            "field-required topologyKey"),
        (25, "affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchExpressions: [{key: a, operator: In, values: [a b]}]}}]}}",
            ""),
        (32, "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a b]}]}]}}}",
            ""),
        (34, "topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]",
            "warning setting-misleading topologySpreadConstraints[0]"),
        (34, "topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2, labelSelector: {}}]",
            "field-conflict minDomains"),
        (34, "nodeName: a, schedulingGates: [{name: a}]", "field-conflict nodeName"),
    ]);
}

#[test]
#[rustfmt::skip]
fn settings() {
    table("v1 Pod", "spec: {containers: [{name: a, image: a}], $}", &[
        (34, "dnsPolicy: None", "field-required dnsConfig"),
        (32, "dnsConfig: {searches: [_a.b]}", "value-invalid searches[0]"),
        (33, "dnsConfig: {searches: [_a.b]}", ""),
        (34, "hostAliases: [{ip: 010.0.0.1, hostnames: [a]}]", "warning setting-misleading ip"),
        (34, "hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn, value: '1'}]}",
            "field-conflict name"),
        (22, "securityContext: {sysctls: [{name: net/core/somaxconn, value: '1'}]}", "value-invalid name"),
        (34, "os: {name: windows}, securityContext: {runAsUser: 1}", "field-conflict runAsUser"),
        (34, "hostUsers: false, hostPID: true", "field-conflict hostPID"),
        (34, "securityContext: {windowsOptions: {hostProcess: true}}", "field-conflict hostProcess"),
    ]);
    table("v1 Pod", "metadata: {name: a, annotations: {$}}, spec: {containers: [{name: a, image: a}]}", &[
        (34, "container.apparmor.security.beta.kubernetes.io/b: unconfined", "reference-undefined kubernetes.io/b"),
        (34, "seccomp.security.alpha.kubernetes.io/pod: default", "value-invalid kubernetes.io/pod"),
        (34, "seccomp.security.alpha.kubernetes.io/pod: unconfined", "warning setting-deprecated kubernetes.io/pod"),
        (34, "controller.kubernetes.io/pod-deletion-cost: '+1'", "value-invalid kubernetes.io/pod-deletion-cost"),
    ]);
}

#[test]
#[rustfmt::skip]
fn volumes() {
    table("v1 Pod", "spec: {containers: [{name: a, image: a}], volumes: [{name: v, $}]}", &[
        (34, "emptyDir: {}, hostPath: {path: /a}", "field-conflict hostPath"),
        (34, "configMap: {name: a, defaultMode: 644}", "value-out-of-range defaultMode"),
        (34, "secret: {secretName: a, items: [{key: a, path: /a}]}", "value-invalid path"),
        (34, "projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 60}}]}",
            "value-out-of-range expirationSeconds"),
        (34, "ephemeral: {volumeClaimTemplate: {spec: {resources: {requests: {storage: 1}}}}}",
            "field-required accessModes"),
        (34, "nfs: {server: a, path: a}", "value-invalid path"),
        (21, "projected: {sources: [{serviceAccountToken: {path: /a}}]}", ""),
        (34, "projected: {sources: [{serviceAccountToken: {path: /a}}]}", "value-invalid path"),
        (34, "iscsi: {targetPortal: a, iqn: iqn.a, lun: 0}", "name-invalid iqn"),
        (34, "azureDisk: {diskName: a, diskURI: 'https://a', kind: Managed}", "value-invalid diskURI"),
        (34, "fc: {targetWWNs: [a]}", "field-required lun"),
        (34, "glusterfs: {endpoints: a, path: a}", "warning setting-deprecated glusterfs"),
    ]);
}

#[test]
fn a_suggestion_looks_at_every_volume() {
    let volumes: String = (0..20)
        .map(|index| format!("{{name: v{index}}}, "))
        .collect();
    let body = format!(
        "spec: {{volumes: [{volumes}{{name: cache}}], \
        containers: [{{name: a, image: a, volumeMounts: [{{name: cahce, mountPath: /a}}]}}]}}"
    );
    let file = kubefit::File::new("test.yaml", super::manifest("v1 Pod", &body));
    let found = super::checker(34).check(&[file]).diagnostics;
    assert_eq!(found[0].help.as_deref(), Some("did you mean `cache`?"));
}
