# What a cluster is like, for `kubefit check --installed`. Written by `kubefit snapshot`.
apiVersion: kubefit/v1
kind: ClusterSnapshot
kubernetes: "1.34"
apis: {batch/v1: false, resource.k8s.io/v1beta2: true}
featureGates: {UserNamespacesSupport: false}
objects:
- {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: default}, name: default}}
- {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: kube-node-lease}, name: kube-node-lease}}
- {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: kube-public}, name: kube-public}}
- {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: kube-system}, name: kube-system}}
- {apiVersion: v1, kind: Namespace, metadata: {labels: {kubernetes.io/metadata.name: shop, pod-security.kubernetes.io/enforce: baseline}, name: shop}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: modest, namespace: shop}, spec: {limits: [{max: {storage: "1Gi"}, type: PersistentVolumeClaim}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: few, namespace: shop}, spec: {hard: {count/roles.rbac.authorization.k8s.io: "0"}}, status: {}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: s, namespace: shop}, spec: {hard: {secrets: "1"}}, status: {used: {secrets: "1"}}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-cluster-critical}, preemptionPolicy: PreemptLowerPriority, value: 2000000000}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: system-node-critical}, preemptionPolicy: PreemptLowerPriority, value: 2000001000}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, preemptionPolicy: PreemptLowerPriority, value: 1000}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: disks.example.com}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: guard}
  webhooks:
  - clientConfig: {}
    failurePolicy: Ignore
    matchPolicy: Equivalent
    name: guard.example.com
    namespaceSelector: {}
    objectSelector: {}
    rules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets], scope: "*"}]
    sideEffects: None
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec:
    conversion: {strategy: Webhook}
    group: example.com
    names: {kind: Widget, plural: widgets}
    scope: Namespaced
    versions:
    - name: v1
      schema: {openAPIV3Schema: {properties: {spec: {properties: {description: {type: string}, size: {maximum: 10, type: integer}}, type: object}}, type: object}}
      served: true
      storage: true
unread: []
