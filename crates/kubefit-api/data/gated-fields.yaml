# The fields that the API server discards while a feature gate is off. After an edit, run `cargo xtask generate`.
# Most facts are the Kubernetes Authors', from the markers and descriptions in their Go sources (Apache-2.0).
# Where a real server behaves otherwise, the table follows the server.
#
# A type is named as in the OpenAPI files, without its group and version. Releases after a field, as in
# `1.25-1.27`, limit the entry to them. Gates that refuse a field or cover only some of its values are not listed:
# those are rules of the server.

AdmissionWebhookMatchConditions:
  - MutatingWebhook.matchConditions
  - ValidatingWebhook.matchConditions
AnyVolumeDataSource:
  - PersistentVolumeClaimSpec.dataSourceRef
AppArmorFields:
  - PodSecurityContext.appArmorProfile
  - SecurityContext.appArmorProfile
AtomicWriteVolumeUserFields:
  - ClusterTrustBundleProjection.user
  - ConfigMapVolumeSource.defaultUser
  - DownwardAPIVolumeFile.user
  - DownwardAPIVolumeSource.defaultUser
  - KeyToPath.user
  - PodCertificateProjection.user
  - ProjectedVolumeSource.defaultUser
  - SecretVolumeSource.defaultUser
  - ServiceAccountTokenProjection.user
AuthorizeWithSelectors:
  - ResourceAttributes.fieldSelector
  - ResourceAttributes.labelSelector
BlockVolume:
  - Container.volumeDevices
  - PersistentVolumeClaimSpec.volumeMode
  - PersistentVolumeSpec.volumeMode
CRDValidationRatcheting:
  - ValidationRule.optionalOldSelf
CSIInlineVolume:
  - PodSecurityPolicySpec.allowedCSIDrivers
  - Volume.csi
CSIMigration:
  - VolumeAttachmentSource.inlineVolumeSpec
CSINodeExpandSecret:
  - CSIPersistentVolumeSource.nodeExpandSecretRef
CSIServiceAccountToken:
  - CSIDriverSpec.requiresRepublish
  - CSIDriverSpec.tokenRequests
CSIServiceAccountTokenSecrets:
  - CSIDriverSpec.serviceAccountTokenInSecrets
CSIStorageCapacity:
  - CSIDriverSpec.storageCapacity
CSIVolumeFSGroupPolicy:
  - CSIDriverSpec.fsGroupPolicy
CSRDuration:
  - CertificateSigningRequestSpec.expirationSeconds
ClusterTrustBundleProjection:
  - VolumeProjection.clusterTrustBundle
CompositePodGroup:
  - PodGroupSpec.parentCompositePodGroupName
  - WorkloadSpec.compositePodGroupTemplates
ConfigurableFSGroupPolicy:
  - PodSecurityContext.fsGroupChangePolicy
ContainerRestartRules:
  - Container.restartPolicyRules
  - EphemeralContainer.restartPolicyRules
ContainerStopSignals:
  - Lifecycle.stopSignal
CoordinatedLeaderElection:
  - LeaseSpec.preferredHolder
  - LeaseSpec.strategy
CronJobTimeZone:
  - CronJobSpec.timeZone
CrossNamespaceVolumeDataSource:
  - TypedObjectReference.namespace
CustomPodDNS:
  - PodSpec.dnsConfig
CustomResourceDefaulting:
  - JSONSchemaProps.default
CustomResourceFieldSelectors:
  - CustomResourceDefinitionVersion.selectableFields
CustomResourceSubresources:
  - CustomResourceDefinitionSpec.subresources
CustomResourceValidation:
  - CustomResourceDefinitionSpec.validation
CustomResourceValidationExpressions:
  - JSONSchemaProps.x-kubernetes-validations
CustomResourceWebhookConversion:
  - CustomResourceConversion.webhookClientConfig
  - CustomResourceDefinitionVersion.additionalPrinterColumns
  - CustomResourceDefinitionVersion.schema
  - CustomResourceDefinitionVersion.subresources
DRAAdminAccess:
  - DeviceRequest.adminAccess
  - ExactDeviceRequest.adminAccess
DRAConsumableCapacity:
  - BasicDevice.allowMultipleAllocations
  - Device.allowMultipleAllocations
  - DeviceCapacity.requestPolicy
  - DeviceConstraint.distinctAttribute
  - DeviceRequest.capacity
  - DeviceSubRequest.capacity
  - ExactDeviceRequest.capacity
DRAControlPlaneController:
  - DeviceClassSpec.suitableNodes
  - ResourceClaimSpec.controller
DRADerivedAttributes:
  - DeviceRequest.derivedAttributes
  - DeviceSubRequest.derivedAttributes
  - ExactDeviceRequest.derivedAttributes
DRADeviceBindingConditions:
  - BasicDevice.bindingConditions
  - BasicDevice.bindingFailureConditions
  - BasicDevice.bindsToNode
  - Device.bindingConditions
  - Device.bindingFailureConditions
  - Device.bindsToNode
DRADeviceTaints:
  - BasicDevice.taints
  - Device.taints
  - DeviceRequest.tolerations
  - DeviceSubRequest.tolerations
DRAExtendedResource:
  - DeviceClassSpec.extendedResourceName
DRAListTypeAttributes:
  - DeviceAttribute.bools
  - DeviceAttribute.ints
  - DeviceAttribute.strings
  - DeviceAttribute.versions
DRANodeAllocatableResources:
  - BasicDevice.nodeAllocatableResourceMappings
  - BasicDevice.nodeAllocatableResources
  - Device.nodeAllocatableResourceMappings
  - Device.nodeAllocatableResources
DRAOptionalNodeOperations:
  - ResourceSliceSpec.skipNodeOperations
DRAPartitionableDevices:
  - BasicDevice.allNodes
  - BasicDevice.consumesCounters
  - BasicDevice.nodeName
  - BasicDevice.nodeSelector
  - Device.allNodes
  - Device.consumesCounters
  - Device.nodeName
  - Device.nodeSelector
  - ResourceSliceSpec.perDeviceNodeSelection
  - ResourceSliceSpec.sharedCounters
DRAPartitionableDevicesType:
  - ResourcePoolStatusRequestSpec.defaultPartitionTypeAttribute
  - ResourceSliceSpec.partitionTypeAttribute
DRAPrioritizedList:
  - DeviceRequest.firstAvailable
DRAWorkloadResourceClaims:
  - PodGroupSpec.resourceClaims
  - PodGroupTemplate.resourceClaims
DaemonSetUpdateSurge:
  - RollingUpdateDaemonSet.maxSurge
DynamicKubeletConfig:
  - NodeSpec.configSource 1.8-1.25
DynamicResourceAllocation:
  - PodSpec.resourceClaims
  - ResourceRequirements.claims
EmptyDirVolumeMode:
  - EmptyDirVolumeSource.mode
EndpointSliceNodeName:
  - Endpoint.nodeName
EndpointSliceTerminatingCondition:
  - EndpointConditions.serving
  - EndpointConditions.terminating
EnvFiles:
  - EnvVarSource.fileKeyRef
EphemeralContainers:
  - PodSpec.ephemeralContainers
EvenPodsSpread:
  - PodSpec.topologySpreadConstraints
EvictionRequestAPI:
  - PodSpec.evictionResponders
ExpandCSIVolumes:
  - CSIPersistentVolumeSource.controllerExpandSecretRef
GRPCContainerProbeTLS:
  - GRPCAction.mode
GenericEphemeralVolume:
  - Volume.ephemeral
GenericWorkload:
  - PodSpec.schedulingGroup
  - PodSpec.workloadRef
H2CContainerProbe:
  - HTTPGetAction.protocol
HPAConfigurableTolerance:
  - HPAScalingRules.tolerance
HPAContainerMetrics:
  - MetricSpec.containerResource
HostnameOverride:
  - PodSpec.hostnameOverride
IPv6DualStack:
  - ServiceSpec.ipFamilies
  - ServiceSpec.ipFamily
  - ServiceSpec.ipFamilyPolicy
IdentifyPodOS:
  - PodSpec.os
ImageVolume:
  - Volume.image
ImmutableEphemeralVolumes:
  - ConfigMap.immutable
  - Secret.immutable
InPlacePodVerticalScaling:
  - Container.resizePolicy
  - EphemeralContainer.resizePolicy
InPlacePodVerticalScalingSchedulerPreemption:
  - NodeSpec.podPreemptionPolicy
IndexedJob:
  - JobSpec.completionMode
IngressClassNamespacedParams:
  - IngressClassParametersReference.namespace
  - IngressClassParametersReference.scope
JobBackoffLimitPerIndex:
  - JobSpec.backoffLimitPerIndex
  - JobSpec.maxFailedIndexes
JobManagedBy:
  - JobSpec.managedBy
JobPodFailurePolicy:
  - JobSpec.podFailurePolicy
JobPodReplacementPolicy:
  - JobSpec.podReplacementPolicy
JobSuccessPolicy:
  - JobSpec.successPolicy
MatchLabelKeysInPodAffinity:
  - PodAffinityTerm.matchLabelKeys
  - PodAffinityTerm.mismatchLabelKeys
MatchLabelKeysInPodTopologySpread:
  - TopologySpreadConstraint.matchLabelKeys
MaxUnavailableStatefulSet:
  - RollingUpdateStatefulSetStrategy.maxUnavailable
MinDomainsInPodTopologySpread:
  - TopologySpreadConstraint.minDomains
MountPropagation:
  - VolumeMount.mountPropagation
MutableCSINodeAllocatableCount:
  - CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds
NetworkPolicyEndPort:
  - NetworkPolicyPort.endPort
NodeInclusionPolicyInPodTopologySpread:
  - TopologySpreadConstraint.nodeAffinityPolicy
  - TopologySpreadConstraint.nodeTaintsPolicy
NonPreemptingPriority:
  - PodSpec.preemptionPolicy
  - PriorityClass.preemptionPolicy
PDBUnhealthyPodEvictionPolicy:
  - PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy
PodAffinityNamespaceSelector:
  - PodAffinityTerm.namespaceSelector
PodCertificateRequest:
  - VolumeProjection.podCertificate
PodGroupPreemptionPolicy:
  - CompositePodGroupSpec.preemptionPolicy
  - CompositePodGroupTemplate.preemptionPolicy
  - PodGroupSpec.preemptionPolicy
  - PodGroupTemplate.preemptionPolicy
PodLevelResources:
  - PodSpec.resources
PodLifecycleSleepAction:
  - LifecycleHandler.sleep
PodOverhead:
  - PodSpec.overhead
  - RuntimeClass.overhead
  - RuntimeClassSpec.overhead
PodPriority:
  - PodSpec.priority
  - PodSpec.priorityClassName
PodSchedulingReadiness:
  - PodSpec.schedulingGates
PodShareProcessNamespace:
  - PodSpec.shareProcessNamespace
PreferSameTrafficDistribution:
  - EndpointHints.forNodes
ProbeTerminationGracePeriod:
  - Probe.terminationGracePeriodSeconds
ProcMountType:
  - PodSecurityPolicySpec.allowedProcMountTypes
  - SecurityContext.procMount
RecursiveReadOnlyMounts:
  - VolumeMount.recursiveReadOnly
RunAsGroup:
  - PodSecurityContext.runAsGroup
  - PodSecurityPolicySpec.runAsGroup
  - SecurityContext.runAsGroup
RuntimeClass:
  - PodSecurityPolicySpec.runtimeClass
  - PodSpec.runtimeClassName
SELinuxChangePolicy:
  - PodSecurityContext.seLinuxChangePolicy
SELinuxMountReadWriteOncePod:
  - CSIDriverSpec.seLinuxMount
ServiceInternalTrafficPolicy:
  - ServiceSpec.internalTrafficPolicy
ServiceLBNodePortControl:
  - ServiceSpec.allocateLoadBalancerNodePorts
ServiceLoadBalancerClass:
  - ServiceSpec.loadBalancerClass
ServiceTopology:
  - ServiceSpec.topologyKeys
ServiceTrafficDistribution:
  - ServiceSpec.trafficDistribution
SetHostnameAsFQDN:
  - PodSpec.setHostnameAsFQDN
SidecarContainers:
  - Container.restartPolicy
  - EphemeralContainer.restartPolicy
StartupProbe:
  - Container.startupProbe
StatefulSetAutoDeletePVC:
  - StatefulSetSpec.persistentVolumeClaimRetentionPolicy
StatefulSetMinReadySeconds:
  - StatefulSetSpec.minReadySeconds
StatefulSetStartOrdinal:
  - StatefulSetSpec.ordinals
SupplementalGroupsPolicy:
  - PodSecurityContext.supplementalGroupsPolicy
SuspendJob:
  - JobSpec.suspend
TTLAfterFinished:
  - JobSpec.ttlSecondsAfterFinished
TokenRequestProjection:
  - VolumeProjection.serviceAccountToken
TopologyAwareHints:
  - Endpoint.hints
TopologyAwareWorkloadScheduling:
  - PodGroupSpec.schedulingConstraints
  - PodGroupTemplate.schedulingConstraints
UserNamespacesStatelessPodsSupport:
  - PodSpec.hostUsers 1.25-1.27
UserNamespacesSupport:
  - PodSpec.hostUsers 1.28-
VolumeAttributesClass:
  - PersistentVolumeClaimSpec.volumeAttributesClassName
  - PersistentVolumeSpec.volumeAttributesClassName 1.31-
VolumeBindMountOptions:
  - VolumeMount.bindMountOptions
VolumeLimitScaling:
  - CSIDriverSpec.preventPodSchedulingIfMissing
VolumeScheduling:
  - StorageClass.allowedTopologies
  - StorageClass.volumeBindingMode
VolumeSnapshotDataSource:
  - PersistentVolumeClaimSpec.dataSource
VolumeSubpathEnvExpansion:
  - VolumeMount.subPathExpr
WindowsGMSA:
  - WindowsSecurityContextOptions.gmsaCredentialSpec
  - WindowsSecurityContextOptions.gmsaCredentialSpecName
WindowsRunAsUserName:
  - WindowsSecurityContextOptions.runAsUserName
WorkloadAwarePreemption:
  - PodGroupSpec.disruptionMode
  - PodGroupSpec.priority
  - PodGroupSpec.priorityClassName
  - PodGroupTemplate.disruptionMode
  - PodGroupTemplate.priority
  - PodGroupTemplate.priorityClassName
WorkloadWithJob:
  - JobSpec.scheduling
