//! Who provides the CRDs of well-known API groups, and which kinds they have.

/// A group belongs to the first entry that it equals or is a subdomain of.
const PROJECTS: &[(&str, &str)] = &[
    ("acid.zalan.do", "the Zalando Postgres operator"),
    ("argoproj.io", "Argo (CD, Rollouts, Workflows or Events)"),
    ("autoscaling.k8s.io", "the Vertical Pod Autoscaler"),
    ("bitnami.com", "Sealed Secrets"),
    ("cert-manager.io", "cert-manager"),
    ("certmanager.k8s.io", "cert-manager before 0.11"),
    ("cilium.io", "Cilium"),
    ("cluster.x-k8s.io", "Cluster API"),
    ("cni.cncf.io", "Multus"),
    ("cnpg.io", "CloudNativePG"),
    ("configuration.konghq.com", "Kong"),
    ("crossplane.io", "Crossplane"),
    ("csi.ceph.io", "the Ceph CSI operator"),
    ("elbv2.k8s.aws", "the AWS Load Balancer Controller"),
    ("external-secrets.io", "the External Secrets operator"),
    ("externaldns.k8s.io", "ExternalDNS"),
    ("flagger.app", "Flagger"),
    ("fluxcd.io", "Flux"),
    ("gatekeeper.sh", "Gatekeeper"),
    ("gateway.envoyproxy.io", "Envoy Gateway"),
    ("gateway.networking.k8s.io", "Gateway API"),
    (
        "gateway.networking.x-k8s.io",
        "Gateway API's experimental channel",
    ),
    ("gke.io", "Google Kubernetes Engine"),
    ("grafana.integreatly.org", "the Grafana operator"),
    ("istio.io", "Istio"),
    ("jobset.x-k8s.io", "JobSet"),
    ("k8s.elastic.co", "Elastic Cloud on Kubernetes"),
    ("karpenter.k8s.aws", "Karpenter"),
    ("karpenter.sh", "Karpenter"),
    ("keda.sh", "KEDA"),
    ("knative.dev", "Knative"),
    ("kubeflow.org", "Kubeflow"),
    ("kubevirt.io", "KubeVirt"),
    ("kueue.x-k8s.io", "Kueue"),
    ("kyverno.io", "Kyverno"),
    ("linkerd.io", "Linkerd"),
    ("longhorn.io", "Longhorn"),
    ("metallb.io", "MetalLB"),
    ("monitoring.coreos.com", "the Prometheus operator"),
    ("openshift.io", "OpenShift"),
    ("opentelemetry.io", "the OpenTelemetry operator"),
    ("operators.coreos.com", "the Operator Lifecycle Manager"),
    ("projectcalico.org", "Calico"),
    ("projectcontour.io", "Contour"),
    ("rook.io", "Rook"),
    ("secrets-store.csi.x-k8s.io", "the Secrets Store CSI driver"),
    ("snapshot.storage.k8s.io", "the CSI external snapshotter"),
    ("sparkoperator.k8s.io", "the Spark operator"),
    ("strimzi.io", "Strimzi"),
    ("tekton.dev", "Tekton"),
    ("traefik.containo.us", "Traefik 2"),
    ("traefik.io", "Traefik"),
    ("velero.io", "Velero"),
];

/// The commonest kinds of the commonest groups, so that a slip in one shows with no CRD or schema at hand.
const KINDS: &[(&str, &str)] = &[
    (
        "argoproj.io",
        "Application ApplicationSet AppProject Rollout AnalysisTemplate Workflow WorkflowTemplate CronWorkflow",
    ),
    ("bitnami.com", "SealedSecret"),
    ("cert-manager.io", "Certificate Issuer ClusterIssuer"),
    (
        "cilium.io",
        "CiliumNetworkPolicy CiliumClusterwideNetworkPolicy",
    ),
    (
        "external-secrets.io",
        "ExternalSecret SecretStore ClusterSecretStore PushSecret",
    ),
    (
        "gateway.networking.k8s.io",
        "Gateway GatewayClass HTTPRoute GRPCRoute ReferenceGrant",
    ),
    ("helm.toolkit.fluxcd.io", "HelmRelease"),
    ("keda.sh", "ScaledObject ScaledJob TriggerAuthentication"),
    ("kustomize.toolkit.fluxcd.io", "Kustomization"),
    ("kyverno.io", "Policy ClusterPolicy"),
    (
        "monitoring.coreos.com",
        "Prometheus PrometheusRule ServiceMonitor PodMonitor Probe Alertmanager AlertmanagerConfig",
    ),
    (
        "networking.istio.io",
        "Gateway VirtualService DestinationRule ServiceEntry",
    ),
    (
        "source.toolkit.fluxcd.io",
        "GitRepository HelmRepository OCIRepository HelmChart Bucket",
    ),
    ("traefik.io", "IngressRoute Middleware"),
];

pub(super) fn kinds_of(group: &str) -> impl Iterator<Item = &'static str> + Clone {
    let own = KINDS.iter().find(|(known, _)| *known == group);
    own.into_iter().flat_map(|(_, kinds)| kinds.split(' '))
}

/// Such as "cert-manager", for `acme.cert-manager.io`.
pub fn project_of(group: &str) -> Option<&'static str> {
    PROJECTS
        .iter()
        .find(|(domain, _)| is_within(group, domain))
        .map(|(_, project)| *project)
}

pub(crate) fn is_within(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
