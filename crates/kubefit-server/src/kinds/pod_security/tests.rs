//! The Pod Security Standards.

use kubefit_api::Release;
use kubefit_model::{Settings, Target};

use super::*;

const HARDENED: &str = "securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, \
    capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}, seccompProfile: {type: RuntimeDefault}}";

/// The paths at which a pod breaks a policy on 1.34.
fn faults(level: Level, version: u8, pod: &str, container: &str) -> Vec<String> {
    let text = format!("spec: {{containers: [{{name: a, image: a, {container}}}], {pod}}}");
    let documents = kubefit_yaml::read(&text.into(), &kubefit_yaml::Latest);
    let (root, settings) = (
        documents[0].tree.as_ref().unwrap().root(),
        Settings::default(),
    );
    let found = violations(
        root,
        level,
        version,
        &Target::new(&settings, Release::new(34)),
    );
    found
        .iter()
        .map(|(node, _)| {
            node.path_from(root)
                .replace("spec.", "")
                .replace("containers[0].", "")
        })
        .collect()
}

#[test]
fn baseline_refuses_known_escalations() {
    const SYSCTL: &str = "securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: a}]}";
    for (version, pod, container, expected) in [
        (34, "", "", &[][..]),
        (
            34,
            "hostPID: true, volumes: [{name: a, hostPath: {path: /}}]",
            "",
            &["hostPID", "volumes[0].hostPath"],
        ),
        (
            34,
            "",
            "securityContext: {capabilities: {add: [CHOWN, NET_RAW]}}",
            &["securityContext.capabilities.add[1]"],
        ),
        (
            34,
            "",
            "ports: [{containerPort: 80, hostPort: 80}]",
            &["ports[0].hostPort"],
        ),
        (
            34,
            "",
            "livenessProbe: {tcpSocket: {host: a, port: 80}}",
            &["livenessProbe.tcpSocket.host"],
        ),
        (
            33,
            "",
            "livenessProbe: {tcpSocket: {host: a, port: 80}}",
            &[],
        ),
        (31, SYSCTL, "", &["securityContext.sysctls[0].name"]),
        (32, SYSCTL, "", &[]),
    ] {
        assert_eq!(
            faults(Level::Baseline, version, pod, container),
            expected,
            "{pod} {container}"
        );
        assert_eq!(faults(Level::Privileged, version, pod, container), [""; 0]);
    }
}

#[test]
fn restricted_wants_hardening_spelt_out() {
    for (version, pod, container, expected) in [
        (34, "", HARDENED, &[][..]),
        (34, "", "", &["name"; 4]),
        (18, "", "", &["name"; 2]),
        (
            34,
            "os: {name: windows}, securityContext: {runAsNonRoot: true}",
            "",
            &[],
        ),
        (
            34,
            "securityContext: {runAsUser: 0}",
            HARDENED,
            &["securityContext.runAsUser"],
        ),
        (
            34,
            "volumes: [{name: a, nfs: {server: a, path: /}}]",
            HARDENED,
            &["volumes[0].nfs"],
        ),
    ] {
        assert_eq!(
            faults(Level::Restricted, version, pod, container),
            expected,
            "{pod} {container}"
        );
    }
}

#[test]
fn reads_policy_versions() {
    assert_eq!(
        ["v1.29", "latest", "1.29", "v1.029", "v1."].map(parse_version),
        [Some(29), Some(u8::MAX), None, None, None]
    );
}
