# What upstream's OpenAPI files do not say about kinds. After an edit, run `cargo xtask generate`.
# The facts are the Kubernetes Authors': from their Go sources (Apache-2.0) and deprecation guide (CC BY 4.0).
#
#   deprecated   the release that deprecates it, which may be still to come
#   planned      the release that is to remove it
#   removed      the release that removed it, if later ones still describe it and can switch it back on
#   served       the releases that serve it by default, where this rule fails: alpha kinds are off, and so
#                are beta kinds that are new since 1.24
#   undescribed  releases that have it although their OpenAPI file does not; they borrow the next one's fields
#   stored-in    the group of the resource that it is another name for
#   successor    the kind that takes over from it, if that is not simply a newer version
#
# A list of releases looks like `1.5-1.7 1.9 1.30-`.

v1:
  ComponentStatus: { deprecated: 1.19 }
  Endpoints: { deprecated: 1.33, successor: EndpointSlice }

admissionregistration.k8s.io/v1alpha1:
  MutatingAdmissionPolicy: { deprecated: 1.35, planned: 1.38 }
  MutatingAdmissionPolicyBinding: { deprecated: 1.35, planned: 1.38 }
  ValidatingAdmissionPolicy: { deprecated: 1.29 }
  ValidatingAdmissionPolicyBinding: { deprecated: 1.29 }

admissionregistration.k8s.io/v1beta1:
  MutatingAdmissionPolicy: { deprecated: 1.37, planned: 1.40 }
  MutatingAdmissionPolicyBinding: { deprecated: 1.37, planned: 1.40 }
  MutatingWebhookConfiguration: { deprecated: 1.16 }
  ValidatingAdmissionPolicy: { deprecated: 1.31 }
  ValidatingAdmissionPolicyBinding: { deprecated: 1.31 }
  ValidatingWebhookConfiguration: { deprecated: 1.16 }

apiextensions.k8s.io/v1beta1:
  CustomResourceDefinition: { deprecated: 1.16, undescribed: 1.7 }

apiregistration.k8s.io/v1beta1:
  APIService: { deprecated: 1.19 }

apps/v1beta1:
  ControllerRevision: { deprecated: 1.8, removed: 1.16 }
  Deployment: { deprecated: 1.8, removed: 1.16 }
  StatefulSet: { deprecated: 1.8, removed: 1.16 }

apps/v1beta2:
  ControllerRevision: { deprecated: 1.9, removed: 1.16 }
  DaemonSet: { deprecated: 1.9, removed: 1.16 }
  Deployment: { deprecated: 1.9, removed: 1.16 }
  ReplicaSet: { deprecated: 1.9, removed: 1.16 }
  StatefulSet: { deprecated: 1.9, removed: 1.16 }

authentication.k8s.io/v1alpha1:
  SelfSubjectReview: { deprecated: 1.29 }

authentication.k8s.io/v1beta1:
  SelfSubjectReview: { deprecated: 1.30 }
  TokenReview: { deprecated: 1.19 }

authorization.k8s.io/v1beta1:
  LocalSubjectAccessReview: { deprecated: 1.19 }
  SelfSubjectAccessReview: { deprecated: 1.19 }
  SelfSubjectRulesReview: { deprecated: 1.19 }
  SubjectAccessReview: { deprecated: 1.19 }

autoscaling/v2beta1:
  HorizontalPodAutoscaler: { deprecated: 1.22 }

autoscaling/v2beta2:
  HorizontalPodAutoscaler: { deprecated: 1.23 }

batch/v1beta1:
  CronJob: { deprecated: 1.21 }

batch/v2alpha1:
  ScheduledJob: { undescribed: 1.5-1.6, successor: CronJob }

certificates.k8s.io/v1alpha1:
  CertificateSigningRequest: { served: 1.5 }
  ClusterTrustBundle: { deprecated: 1.34 }

certificates.k8s.io/v1beta1:
  CertificateSigningRequest: { deprecated: 1.19 }
  ClusterTrustBundle: { deprecated: 1.37, planned: 1.40 }
  PodCertificateRequest: { deprecated: 1.37, planned: 1.40 }

coordination.k8s.io/v1alpha2:
  LeaseCandidate: { deprecated: 1.35, planned: 1.38 }

coordination.k8s.io/v1beta1:
  Lease: { deprecated: 1.19 }
  LeaseCandidate: { deprecated: 1.36, planned: 1.39 }

discovery.k8s.io/v1beta1:
  EndpointSlice: { deprecated: 1.21 }

events.k8s.io/v1:
  Event: { stored-in: "" }

events.k8s.io/v1beta1:
  Event: { deprecated: 1.22, stored-in: "" }

extensions/v1beta1:
  DaemonSet: { deprecated: 1.8, removed: 1.16, stored-in: apps }
  Deployment: { deprecated: 1.8, removed: 1.16, stored-in: apps }
  HorizontalPodAutoscaler: { stored-in: autoscaling }
  Ingress: { deprecated: 1.14, stored-in: networking.k8s.io }
  Job: { stored-in: batch }
  NetworkPolicy: { deprecated: 1.9, removed: 1.16, stored-in: networking.k8s.io }
  PodSecurityPolicy: { deprecated: 1.11, removed: 1.16, served: 1.6-1.15, undescribed: 1.5, stored-in: policy }
  ReplicaSet: { deprecated: 1.8, removed: 1.16, stored-in: apps }
  ThirdPartyResource: { successor: CustomResourceDefinition }

flowcontrol.apiserver.k8s.io/v1alpha1:
  FlowSchema: { deprecated: 1.20 }
  PriorityLevelConfiguration: { deprecated: 1.20 }

flowcontrol.apiserver.k8s.io/v1beta1:
  FlowSchema: { deprecated: 1.23 }
  PriorityLevelConfiguration: { deprecated: 1.23 }

flowcontrol.apiserver.k8s.io/v1beta2:
  FlowSchema: { deprecated: 1.26 }
  PriorityLevelConfiguration: { deprecated: 1.26 }

flowcontrol.apiserver.k8s.io/v1beta3:
  FlowSchema: { deprecated: 1.29, served: 1.26-1.31 }
  PriorityLevelConfiguration: { deprecated: 1.29, served: 1.26-1.31 }

lifecycle.k8s.io/v1alpha1:
  Eviction: { deprecated: 1.40, planned: 1.43 }
  EvictionRequest: { deprecated: 1.40, planned: 1.43 }

networking.k8s.io/v1alpha1:
  ClusterCIDR: { deprecated: 1.28 }
  IPAddress: { deprecated: 1.30 }
  ServiceCIDR: { deprecated: 1.30 }

networking.k8s.io/v1beta1:
  IPAddress: { deprecated: 1.34 }
  Ingress: { deprecated: 1.19 }
  IngressClass: { deprecated: 1.19 }
  ServiceCIDR: { deprecated: 1.34 }

node.k8s.io/v1beta1:
  RuntimeClass: { deprecated: 1.22 }

policy/v1beta1:
  PodDisruptionBudget: { deprecated: 1.21 }
  PodSecurityPolicy: { deprecated: 1.21 }

rbac.authorization.k8s.io/v1alpha1:
  ClusterRole: { served: 1.5-1.7 }
  ClusterRoleBinding: { served: 1.5-1.7 }
  Role: { served: 1.5-1.7 }
  RoleBinding: { served: 1.5-1.7 }

rbac.authorization.k8s.io/v1beta1:
  ClusterRole: { deprecated: 1.17 }
  ClusterRoleBinding: { deprecated: 1.17 }
  Role: { deprecated: 1.17 }
  RoleBinding: { deprecated: 1.17 }

resource.k8s.io/v1alpha3:
  DeviceTaintRule: { deprecated: 1.36, planned: 1.39 }
  ResourcePoolStatusRequest: { deprecated: 1.39, planned: 1.42 }

resource.k8s.io/v1beta1:
  DeviceClass: { deprecated: 1.35, planned: 1.38 }
  ResourceClaim: { deprecated: 1.35, planned: 1.38 }
  ResourceClaimTemplate: { deprecated: 1.35, planned: 1.38 }
  ResourceSlice: { deprecated: 1.35, planned: 1.38 }

resource.k8s.io/v1beta2:
  DeviceClass: { deprecated: 1.36, planned: 1.39 }
  DeviceTaintRule: { deprecated: 1.39, planned: 1.42 }
  ResourceClaim: { deprecated: 1.36, planned: 1.39 }
  ResourceClaimTemplate: { deprecated: 1.36, planned: 1.39 }
  ResourceSlice: { deprecated: 1.36, planned: 1.39 }

scheduling.k8s.io/v1beta1:
  PodGroup: { deprecated: 1.40, planned: 1.43 }
  PriorityClass: { deprecated: 1.14 }
  Workload: { deprecated: 1.40, planned: 1.43 }

settings.k8s.io/v1alpha1:
  PodPreset: { served: 1.6-1.7 }

storage.k8s.io/v1alpha1:
  CSIStorageCapacity: { deprecated: 1.21 }
  VolumeAttachment: { deprecated: 1.21 }
  VolumeAttributesClass: { deprecated: 1.32 }

storage.k8s.io/v1beta1:
  CSIDriver: { deprecated: 1.19 }
  CSINode: { deprecated: 1.17 }
  CSIStorageCapacity: { deprecated: 1.24 }
  StorageClass: { deprecated: 1.19 }
  VolumeAttachment: { deprecated: 1.19 }
  VolumeAttributesClass: { deprecated: 1.34 }

storagemigration.k8s.io/v1alpha1:
  StorageVersionMigration: { deprecated: 1.33 }

storagemigration.k8s.io/v1beta1:
  StorageVersionMigration: { deprecated: 1.37, planned: 1.40 }
