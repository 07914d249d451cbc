# Feature gates. After an edit, run `cargo xtask generate`.
# The facts are the Kubernetes Authors': from their Go sources (Apache-2.0), their website (CC BY 4.0) and what
# their API servers report.
#
#   settable  the releases in which a cluster can choose
#   enabled   the releases in which the feature is on by default, or for good
#
# A list of releases looks like `1.5-1.7 1.9 1.30-`.

APIListChunking: { settable: 1.8-1.28, enabled: 1.9- }
APIPriorityAndFairness: { settable: 1.17-1.28, enabled: 1.20- }
APIResponseCompression: { settable: 1.7-, enabled: 1.16- }
APISelfSubjectReview: { settable: 1.26-1.27, enabled: 1.27- }
APIServerIdentity: { settable: 1.20-, enabled: 1.26- }
APIServerTracing: { settable: 1.22-1.33, enabled: 1.27- }
APIServerWebhookAuthenticationToken: { settable: 1.37- }
APIServingWithRoutine: { settable: 1.30-, enabled: 1.30 }
Accelerators: { settable: 1.6-1.10 }
AdmissionWebhookMatchConditions: { settable: 1.27-1.29, enabled: 1.28- }
AdvancedAuditing: { settable: 1.7-1.11, enabled: 1.8- }
AffinityInAnnotations: { settable: 1.6-1.7 }
AggregatedDiscoveryEndpoint: { settable: 1.26-1.29, enabled: 1.27- }
AggregatedDiscoveryRemoveBetaType: { settable: 1.33-, enabled: 1.33- }
AllowDNSOnlyNodeCSR: { settable: 1.31- }
AllowExtTrafficLocalEndpoints: { settable: 1.5-1.6, enabled: 1.7- }
AllowInsecureBackendProxy: { settable: 1.17-1.20, enabled: 1.17- }
AllowInsecureKubeletCertificateSigningRequests: { settable: 1.31- }
AllowOverwriteTerminationGracePeriodSeconds: { settable: 1.32- }
AllowParsingUserUIDFromCertAuth: { settable: 1.33-, enabled: 1.33- }
AllowServiceExternalIPs: { enabled: 1.36- }
AllowServiceLBStatusOnNonLB: { settable: 1.29-1.34 }
AllowUnsafeMalformedObjectDeletion: { settable: 1.32-, enabled: 1.37- }
AnonymousAuthConfigurableEndpoints: { settable: 1.31-1.33, enabled: 1.32- }
AnyVolumeDataSource: { settable: 1.18-1.32, enabled: 1.24- }
AppArmor: { settable: 1.5-1.30, enabled: 1.5- }
AppArmorFields: { settable: 1.30, enabled: 1.30- }
AtomicWriteVolumeUserFields: { settable: 1.37- }
AttachVolumeLimit: { settable: 1.11-1.16, enabled: 1.12- }
AuthorizeNodeWithSelectors: { settable: 1.31-1.33, enabled: 1.32- }
AuthorizePodWebsocketUpgradeCreatePermission: { settable: 1.35-, enabled: 1.35- }
AuthorizeWithSelectors: { settable: 1.31-1.33, enabled: 1.32- }
BalanceAttachedNodeVolumes: { settable: 1.11-1.22 }
BlockVolume: { settable: 1.9-1.17, enabled: 1.13- }
BoundServiceAccountTokenVolume: { settable: 1.13-1.21, enabled: 1.21- }
BtreeWatchCache: { settable: 1.32, enabled: 1.32- }
CBORServingAndStorage: { settable: 1.32- }
CPUManager: { settable: 1.8-1.25, enabled: 1.10- }
CPUManagerPolicyAlphaOptions: { settable: 1.23- }
CPUManagerPolicyBetaOptions: { settable: 1.23-, enabled: 1.23- }
CPUManagerPolicyOptions: { settable: 1.22-1.32, enabled: 1.23- }
CRDObservedGenerationTracking: { settable: 1.35-, enabled: 1.36- }
CRDValidationRatcheting: { settable: 1.28-1.32, enabled: 1.30- }
CRIContainerLogRotation: { settable: 1.10-1.20, enabled: 1.11- }
CRIListStreaming: { settable: 1.36- }
CSIBlockVolume: { settable: 1.11-1.17, enabled: 1.14- }
CSIDriverRegistry: { settable: 1.12-1.17, enabled: 1.14- }
CSIInlineVolume: { settable: 1.14-1.24, enabled: 1.16- }
CSIMigration: { settable: 1.14-1.24, enabled: 1.17- }
CSIMigrationAWS: { settable: 1.14-1.24, enabled: 1.23- }
CSIMigrationAWSComplete: { settable: 1.17-1.20 }
CSIMigrationAzureDisk: { settable: 1.15-1.23, enabled: 1.23- }
CSIMigrationAzureDiskComplete: { settable: 1.17-1.20 }
CSIMigrationAzureFile: { settable: 1.15-1.25, enabled: 1.24- }
CSIMigrationAzureFileComplete: { settable: 1.17-1.20 }
CSIMigrationGCE: { settable: 1.14-1.24, enabled: 1.23- }
CSIMigrationGCEComplete: { settable: 1.17-1.20 }
CSIMigrationOpenStack: { settable: 1.14-1.23, enabled: 1.19 1.21- }
CSIMigrationOpenStackComplete: { settable: 1.17-1.20 }
CSIMigrationPortworx: { settable: 1.23-1.32, enabled: 1.31- }
CSIMigrationRBD: { settable: 1.23-1.30 }
CSIMigrationvSphere: { settable: 1.18-1.25, enabled: 1.25- }
CSIMigrationvSphereComplete: { settable: 1.19-1.21 }
CSINodeExpandSecret: { settable: 1.25-1.28, enabled: 1.27- }
CSINodeInfo: { settable: 1.12-1.16, enabled: 1.14- }
CSIPersistentVolume: { settable: 1.9-1.12, enabled: 1.10- }
CSIServiceAccountToken: { settable: 1.20-1.21, enabled: 1.21- }
CSIServiceAccountTokenSecrets: { settable: 1.35, enabled: 1.35- }
CSIStorageCapacity: { settable: 1.19-1.23, enabled: 1.21- }
CSIVolumeFSGroupPolicy: { settable: 1.19-1.22, enabled: 1.20- }
CSIVolumeHealth: { settable: 1.21- }
CSRDuration: { settable: 1.22-1.23, enabled: 1.22- }
ChangeContainerStatusOnKubeletRestart: { settable: 1.35- }
ClearingNominatedNodeNameAfterBinding: { settable: 1.34-, enabled: 1.35- }
ClientsAllowCBOR: { settable: 1.32-1.34 }
ClientsPreferCBOR: { settable: 1.32-1.34 }
CloudControllerManagerWatchBasedRoutesReconciliation: { settable: 1.35- }
CloudControllerManagerWebhook: { settable: 1.27- }
CloudDualStackNodeIPs: { settable: 1.27-1.29, enabled: 1.29- }
ClusterTrustBundle: { settable: 1.27-1.36, enabled: 1.37- }
ClusterTrustBundleProjection: { settable: 1.29-1.36, enabled: 1.37- }
ComponentFlagz: { settable: 1.32-, enabled: 1.36- }
ComponentSLIs: { settable: 1.26-1.31, enabled: 1.27- }
ComponentStatusz: { settable: 1.32-, enabled: 1.36- }
CompositePodGroup: { settable: 1.37- }
ConcurrentWatchObjectDecode: { settable: 1.31-, enabled: 1.37- }
ConfigurableFSGroupPolicy: { settable: 1.18-1.22, enabled: 1.20- }
ConsistentHTTPGetHandlers: { enabled: 1.25- }
ConsistentListFromCache: { settable: 1.28-1.33, enabled: 1.31- }
ConsistentListFromCacheSkipTimeoutFallback: { settable: 1.37- }
ConstrainedImpersonation: { settable: 1.35-, enabled: 1.36- }
ContainerCheckpoint: { settable: 1.25-, enabled: 1.30- }
ContainerRestartRules: { settable: 1.34-, enabled: 1.35- }
ContainerStopSignals: { settable: 1.33- }
ContextualLogging: { settable: 1.24-, enabled: 1.30- }
ControllerManagerLeaderMigration: { settable: 1.21-1.23, enabled: 1.22- }
CoordinatedLeaderElection: { settable: 1.31- }
CronJobControllerV2: { settable: 1.20-1.21, enabled: 1.21- }
CronJobTimeZone: { settable: 1.24-1.26, enabled: 1.25- }
CronJobsScheduledAnnotation: { settable: 1.28-1.31, enabled: 1.28- }
CrossNamespaceVolumeDataSource: { settable: 1.26- }
CustomCPUCFSQuotaPeriod: { settable: 1.12-1.35, enabled: 1.36- }
CustomPodDNS: { settable: 1.9-1.13, enabled: 1.10- }
CustomResourceDefaulting: { settable: 1.15-1.16, enabled: 1.16- }
CustomResourceFieldSelectors: { settable: 1.30-1.31, enabled: 1.31- }
CustomResourcePublishOpenAPI: { settable: 1.14-1.15, enabled: 1.15- }
CustomResourceSubresources: { settable: 1.10-1.15, enabled: 1.11- }
CustomResourceValidation: { settable: 1.8-1.15, enabled: 1.9- }
CustomResourceValidationExpressions: { settable: 1.23-1.28, enabled: 1.25- }
CustomResourceWebhookConversion: { settable: 1.13-1.15, enabled: 1.15- }
DRAAdminAccess: { settable: 1.32-1.35, enabled: 1.34- }
DRAConsumableCapacity: { settable: 1.34-, enabled: 1.36- }
DRAControlPlaneController: { settable: 1.26-1.31 }
DRADerivedAttributes: { settable: 1.37- }
DRADeviceBindingConditions: { settable: 1.34-, enabled: 1.36- }
DRADeviceCompatibilityGroups: { settable: 1.37- }
DRADeviceTaintRules: { settable: 1.35-1.36, enabled: 1.37- }
DRADeviceTaints: { settable: 1.33-1.36, enabled: 1.36- }
DRAExtendedResource: { settable: 1.34-1.36, enabled: 1.36- }
DRAFractionalCapacityRange: { settable: 1.37-, enabled: 1.37- }
DRAListTypeAttributes: { settable: 1.36- }
DRANodeAllocatableResources: { settable: 1.36- }
DRAOptionalNodeOperations: { settable: 1.37- }
DRAPartitionableDevices: { settable: 1.33-, enabled: 1.36- }
DRAPartitionableDevicesType: { settable: 1.37- }
DRAPrioritizedList: { settable: 1.33-1.35, enabled: 1.34- }
DRAResourceClaimDeviceStatus: { settable: 1.32-1.36, enabled: 1.33- }
DRAResourceClaimGranularStatusAuthorization: { settable: 1.36-, enabled: 1.36- }
DRAResourcePoolStatus: { settable: 1.36- }
DRASchedulerFilterTimeout: { settable: 1.34-, enabled: 1.34- }
DRAWorkloadResourceClaims: { settable: 1.36- }
DaemonSetUpdateSurge: { settable: 1.21-1.24, enabled: 1.22- }
DeclarativeValidation: { settable: 1.33-1.35, enabled: 1.33- }
DeclarativeValidationBeta: { settable: 1.36-, enabled: 1.36- }
DeclarativeValidationTakeover: { settable: 1.33- }
DefaultHostNetworkHostPortsInPodTemplates: { settable: 1.28-1.30 }
DefaultIngressClass: { settable: 1.18, enabled: 1.18- }
DefaultPodSysctls: { settable: 1.37- }
DefaultPodTopologySpread: { settable: 1.19-1.23, enabled: 1.20- }
DelegateFSGroupToCSIDriver: { settable: 1.22-1.25, enabled: 1.23- }
DeploymentReplicaSetTerminatingReplicas: { settable: 1.33-, enabled: 1.35- }
DetectCacheInconsistency: { settable: 1.34-, enabled: 1.34- }
DevicePluginCDIDevices: { settable: 1.28-1.30, enabled: 1.29- }
DevicePlugins: { settable: 1.8-1.25, enabled: 1.10- }
DisableAcceleratorUsageMetrics: { settable: 1.19-1.24, enabled: 1.20- }
DisableAllocatorDualWrite: { settable: 1.31-1.33, enabled: 1.34- }
DisableCPUQuotaWithExclusiveCPUs: { settable: 1.33-, enabled: 1.33- }
DisableCloudProviders: { settable: 1.22-1.30, enabled: 1.29- }
DisableKubeletCloudCredentialProviders: { settable: 1.23-1.30, enabled: 1.29- }
DisableNodeKubeProxyVersion: { settable: 1.29-, enabled: 1.33- }
DownwardAPIHugePages: { settable: 1.20-1.26, enabled: 1.23- }
DryRun: { settable: 1.12-1.18, enabled: 1.13- }
DynamicAuditing: { settable: 1.13-1.18 }
DynamicKubeletConfig: { settable: 1.5-1.25, enabled: 1.11-1.21 }
DynamicProvisioningScheduling: { settable: 1.11 }
DynamicResourceAllocation: { settable: 1.26-1.33, enabled: 1.34- }
DynamicVolumeProvisioning: { settable: 1.5-1.7, enabled: 1.5- }
EfficientWatchResumption: { settable: 1.20-1.23, enabled: 1.21- }
ElasticIndexedJob: { settable: 1.27-1.30, enabled: 1.27- }
EmptyDirVolumeMode: { settable: 1.37- }
EnableAggregatedDiscoveryTimeout: { settable: 1.16-1.17, enabled: 1.16-1.17 }
EnableEquivalenceClassCache: { settable: 1.8-1.12 }
EndpointSlice: { settable: 1.16-1.20, enabled: 1.18- }
EndpointSliceNodeName: { settable: 1.20, enabled: 1.21- }
EndpointSliceProxying: { settable: 1.18-1.21, enabled: 1.19- }
EndpointSliceTerminatingCondition: { settable: 1.20-1.25, enabled: 1.22- }
EnvFiles: { settable: 1.34-, enabled: 1.35- }
EphemeralContainers: { settable: 1.16-1.24, enabled: 1.23- }
EtcdRangeStream: { settable: 1.37-, enabled: 1.37- }
EvenPodsSpread: { settable: 1.16-1.18, enabled: 1.18- }
EventedPLEG: { settable: 1.26- }
EvictionRequestAPI: { settable: 1.37- }
ExcludeAdmissionWebhookVirtualResources: { settable: 1.37-, enabled: 1.37- }
ExecProbeTimeout: { enabled: 1.20- }
ExpandCSIVolumes: { settable: 1.14-1.23, enabled: 1.16- }
ExpandInUsePersistentVolumes: { settable: 1.11-1.23, enabled: 1.15- }
ExpandPersistentVolumes: { settable: 1.8-1.23, enabled: 1.11- }
ExpandedDNSConfig: { settable: 1.22-1.27, enabled: 1.26- }
ExperimentalCriticalPodAnnotation: { settable: 1.5-1.16 }
ExperimentalHostUserNamespaceDefaulting: { settable: 1.5-1.29 }
ExtendWebSocketsToKubelet: { settable: 1.36-, enabled: 1.36- }
ExternalPolicyForExternalIP: { enabled: 1.18- }
ExternalServiceAccountTokenSigner: { settable: 1.32-1.35, enabled: 1.34- }
GCERegionalPersistentDisk: { settable: 1.10-1.12, enabled: 1.10- }
GRPCContainerProbe: { settable: 1.23-1.26, enabled: 1.24- }
GRPCContainerProbeTLS: { settable: 1.37- }
GangScheduling: { settable: 1.35-1.36 }
GenericEphemeralVolume: { settable: 1.19-1.22, enabled: 1.21- }
GenericWorkload: { settable: 1.35- }
GitRepoVolumeDriver: { settable: 1.33- }
GracefulNodeShutdown: { settable: 1.20-, enabled: 1.21- }
GracefulNodeShutdownBasedOnPodPriority: { settable: 1.23-, enabled: 1.24- }
H2CContainerProbe: { settable: 1.37- }
HPAConfigurableTolerance: { settable: 1.33-1.36, enabled: 1.35- }
HPAContainerMetrics: { settable: 1.20-1.29, enabled: 1.27- }
HPAGeneration: { settable: 1.37-, enabled: 1.37- }
HPAOptimizedSelectorStore: { settable: 1.37-, enabled: 1.37- }
HPAScaleToZero: { settable: 1.16-, enabled: 1.37- }
HonorPVReclaimPolicy: { settable: 1.23-1.32, enabled: 1.31- }
HostnameOverride: { settable: 1.34-1.36, enabled: 1.35- }
HugePageStorageMediumSize: { settable: 1.18-1.21, enabled: 1.19- }
HugePages: { settable: 1.8-1.13, enabled: 1.10- }
HugepageAwareEviction: { settable: 1.37-, enabled: 1.37- }
HyperVContainer: { settable: 1.10-1.20 }
IPTablesOwnershipCleanup: { settable: 1.25-1.27, enabled: 1.27- }
IPv6DualStack: { settable: 1.15-1.22, enabled: 1.21- }
IdentifyPodOS: { settable: 1.23-1.24, enabled: 1.24- }
ImageMaximumGCAge: { settable: 1.29-1.34, enabled: 1.30- }
ImageVolume: { settable: 1.31-1.35, enabled: 1.35- }
ImageVolumeWithDigest: { settable: 1.35- }
ImmutableEphemeralVolumes: { settable: 1.18-1.20, enabled: 1.19- }
InOrderInformers: { settable: 1.33-1.35, enabled: 1.33- }
InPlacePodLevelResourcesVerticalScaling: { settable: 1.35-, enabled: 1.36- }
InPlacePodVerticalScaling: { settable: 1.27-1.34, enabled: 1.33- }
InPlacePodVerticalScalingAllocatedStatus: { settable: 1.32-1.35 }
InPlacePodVerticalScalingExclusiveCPUs: { settable: 1.32- }
InPlacePodVerticalScalingExclusiveMemory: { settable: 1.34- }
InPlacePodVerticalScalingInitContainers: { settable: 1.36, enabled: 1.36- }
InPlacePodVerticalScalingMemoryBackedVolumes: { settable: 1.37- }
InPlacePodVerticalScalingSchedulerPreemption: { settable: 1.37- }
InTreePluginAWSUnregister: { settable: 1.21-1.30 }
InTreePluginAzureDiskUnregister: { settable: 1.21-1.30 }
InTreePluginAzureFileUnregister: { settable: 1.21-1.30 }
InTreePluginGCEUnregister: { settable: 1.21-1.30 }
InTreePluginOpenStackUnregister: { settable: 1.21-1.30 }
InTreePluginPortworxUnregister: { settable: 1.23-1.35 }
InTreePluginRBDUnregister: { settable: 1.23-1.30 }
InTreePluginvSphereUnregister: { settable: 1.21-1.30 }
IndexedJob: { settable: 1.21-1.23, enabled: 1.22- }
InformerResourceVersion: { settable: 1.30-1.34, enabled: 1.35- }
IngressClassNamespacedParams: { settable: 1.21-1.22, enabled: 1.22- }
Initializers: { settable: 1.7-1.13 }
InterPodAffinityHostnameFastPath: { settable: 1.37- }
JobBackoffLimitPerIndex: { settable: 1.28-1.32, enabled: 1.29- }
JobManagedBy: { settable: 1.30-1.34, enabled: 1.32- }
JobMutableNodeSchedulingDirectives: { settable: 1.23-1.26, enabled: 1.23- }
JobPodFailurePolicy: { settable: 1.25-1.30, enabled: 1.26- }
JobPodReplacementPolicy: { settable: 1.28-1.33, enabled: 1.29- }
JobReadyPods: { settable: 1.23-1.28, enabled: 1.24- }
JobSuccessPolicy: { settable: 1.30-1.32, enabled: 1.31- }
JobTrackingWithFinalizers: { settable: 1.22-1.25, enabled: 1.23 1.25- }
KMSv1: { settable: 1.28-, enabled: 1.28 }
KMSv2: { settable: 1.25-1.28, enabled: 1.27- }
KMSv2KDF: { settable: 1.28, enabled: 1.29- }
KubeProxyDrainingTerminatingNodes: { settable: 1.28-1.30, enabled: 1.30- }
KubeProxyIPVS: { settable: 1.37-, enabled: 1.37- }
KubeProxyNFTablesLocalhostNodePorts: { settable: 1.37- }
KubeletAllocatedPodsEndpoint: { settable: 1.37- }
KubeletCgroupDriverFromCRI: { settable: 1.28-1.33, enabled: 1.31- }
KubeletConfigFile: { settable: 1.8-1.9 }
KubeletCrashLoopBackOffMax: { settable: 1.32-, enabled: 1.35- }
KubeletCredentialProviders: { settable: 1.20-1.25, enabled: 1.24- }
KubeletEnsureSecretPulledImages: { settable: 1.33-, enabled: 1.35- }
KubeletFineGrainedAuthz: { settable: 1.32-1.35, enabled: 1.33- }
KubeletInUserNamespace: { settable: 1.22-, enabled: 1.37- }
KubeletPSI: { settable: 1.33-1.35, enabled: 1.34- }
KubeletPluginsWatcher: { settable: 1.11-1.12, enabled: 1.12- }
KubeletPodResources: { settable: 1.13-1.27, enabled: 1.15- }
KubeletPodResourcesDynamicResources: { settable: 1.27-1.35, enabled: 1.34- }
KubeletPodResourcesGet: { settable: 1.27-1.35, enabled: 1.34- }
KubeletPodResourcesGetAllocatable: { settable: 1.21-1.27, enabled: 1.23- }
KubeletPodResourcesListUseActivePods: { settable: 1.34-, enabled: 1.34- }
KubeletRegistrationGetOnExistsOnly: { settable: 1.32- }
KubeletSeparateDiskGC: { settable: 1.29-, enabled: 1.31- }
KubeletServiceAccountTokenForCredentialProviders: { settable: 1.33-, enabled: 1.34- }
KubeletTracing: { settable: 1.25-1.33, enabled: 1.27- }
LegacyNodeRoleBehavior: { settable: 1.16-1.20, enabled: 1.17-1.20 }
LegacyServiceAccountTokenCleanUp: { settable: 1.28-1.29, enabled: 1.29- }
LegacyServiceAccountTokenNoAutoGeneration: { settable: 1.24-1.25, enabled: 1.24- }
LegacyServiceAccountTokenTracking: { settable: 1.26-1.27, enabled: 1.27- }
LegacySidecarContainers: { settable: 1.33 }
ListFromCacheSnapshot: { settable: 1.33-, enabled: 1.34- }
LoadBalancerIPMode: { settable: 1.29-1.31, enabled: 1.30- }
LocalStorageCapacityIsolation: { settable: 1.7-1.24, enabled: 1.10- }
LocalStorageCapacityIsolationFSQuotaMonitoring: { settable: 1.15- }
LogarithmicScaleDown: { settable: 1.21-1.30, enabled: 1.22- }
LoggingAlphaOptions: { settable: 1.24- }
LoggingBetaOptions: { settable: 1.24-, enabled: 1.24- }
ManifestBasedAdmissionControlConfig: { settable: 1.36-, enabled: 1.37- }
MatchLabelKeysInPodAffinity: { settable: 1.29-1.32, enabled: 1.31- }
MatchLabelKeysInPodTopologySpread: { settable: 1.25-, enabled: 1.27- }
MatchLabelKeysInPodTopologySpreadSelectorMerge: { settable: 1.34-, enabled: 1.34- }
MaxUnavailableStatefulSet: { settable: 1.24-, enabled: 1.37- }
MemoryManager: { settable: 1.21-1.31, enabled: 1.22- }
MemoryQoS: { settable: 1.22-, enabled: 1.37- }
MinDomainsInPodTopologySpread: { settable: 1.24-1.29, enabled: 1.27- }
MinimizeIPTablesRestore: { settable: 1.26-1.27, enabled: 1.27- }
MixedProtocolLBService: { settable: 1.20-1.25, enabled: 1.24- }
MountContainers: { settable: 1.9-1.17 }
MountPropagation: { settable: 1.8-1.11, enabled: 1.10- }
MultiCIDRRangeAllocator: { settable: 1.25-1.28 }
MultiCIDRServiceAllocator: { settable: 1.27-1.32, enabled: 1.33- }
MutableCSINodeAllocatableCount: { settable: 1.33-1.35, enabled: 1.35- }
MutablePVNodeAffinity: { settable: 1.35- }
MutablePodResourcesForSuspendedJobs: { settable: 1.35-, enabled: 1.36- }
MutableSchedulingDirectivesForSuspendedJobs: { settable: 1.35-, enabled: 1.36- }
MutatingAdmissionPolicy: { settable: 1.30-1.35, enabled: 1.36- }
NFTablesNetlink: { settable: 1.37-, enabled: 1.37- }
NFTablesProxyMode: { settable: 1.29-1.32, enabled: 1.31- }
NamespaceDefaultLabelName: { settable: 1.21, enabled: 1.21- }
NativeHistograms: { settable: 1.36- }
NetworkPolicyEndPort: { settable: 1.21-1.24, enabled: 1.22- }
NetworkPolicyStatus: { settable: 1.24-1.27 }
NewVolumeManagerReconstruction: { settable: 1.25-1.29, enabled: 1.27- }
NodeControllerLeaseCircuitBreaker: { settable: 1.37-, enabled: 1.37- }
NodeDeclaredFeatures: { settable: 1.35-1.36, enabled: 1.36- }
NodeDisruptionExclusion: { settable: 1.16-1.20, enabled: 1.19- }
NodeInclusionPolicyInPodTopologySpread: { settable: 1.25-1.32, enabled: 1.26- }
NodeLease: { settable: 1.12-1.16, enabled: 1.14- }
NodeLifecycleConditions: { settable: 1.37- }
NodeLogQuery: { settable: 1.27-1.35, enabled: 1.36- }
NodeOutOfServiceVolumeDetach: { settable: 1.24-1.27, enabled: 1.26- }
NodeSwap: { settable: 1.22-1.33, enabled: 1.30- }
NominatedNodeNameForExpectation: { settable: 1.34-, enabled: 1.35- }
NonPreemptingPriority: { settable: 1.15-1.23, enabled: 1.19- }
OpenAPIEnums: { settable: 1.23-, enabled: 1.24- }
OpenAPIV3: { settable: 1.23-1.26, enabled: 1.24- }
OpportunisticBatching: { settable: 1.35-, enabled: 1.35- }
OrderedNamespaceDeletion: { settable: 1.30-1.33, enabled: 1.33- }
PDBUnhealthyPodEvictionPolicy: { settable: 1.26-1.30, enabled: 1.27- }
PLEGOnDemandRelist: { settable: 1.36, enabled: 1.36- }
PVCProtection: { settable: 1.9 }
PersistentLocalVolumes: { settable: 1.7-1.13, enabled: 1.10- }
PersistentVolumeClaimUnusedSinceTime: { settable: 1.36-, enabled: 1.37- }
PersistentVolumeLastPhaseTransitionTime: { settable: 1.28-1.30, enabled: 1.29- }
PodAffinityNamespaceSelector: { settable: 1.21-1.23, enabled: 1.22- }
PodAndContainerStatsFromCRI: { settable: 1.23- }
PodCertificateRequest: { settable: 1.34-1.36, enabled: 1.37- }
PodDeletionCost: { settable: 1.21-, enabled: 1.22- }
PodDisruptionBudget: { settable: 1.5-1.20, enabled: 1.5- }
PodDisruptionConditions: { settable: 1.25-1.30, enabled: 1.26- }
PodGroupPreemptionPolicy: { settable: 1.37- }
PodHasNetworkCondition: { settable: 1.25-1.27 }
PodHostIPs: { settable: 1.28-1.29, enabled: 1.29- }
PodIndexLabel: { settable: 1.28-1.31, enabled: 1.28- }
PodLevelResourceManagers: { settable: 1.36- }
PodLevelResources: { settable: 1.32-, enabled: 1.34- }
PodLevelResourcesFixDefaulting: { settable: 1.37-, enabled: 1.37- }
PodLevelResourcesFixKubeletQOSClass: { settable: 1.37-, enabled: 1.37- }
PodLifecycleSleepAction: { settable: 1.29-1.33, enabled: 1.30- }
PodLifecycleSleepActionAllowZero: { settable: 1.32-1.33, enabled: 1.33- }
PodLogsQuerySplitStreams: { settable: 1.32- }
PodObservedGenerationTracking: { settable: 1.33-1.34, enabled: 1.34- }
PodOverhead: { settable: 1.16-1.23, enabled: 1.18- }
PodPriority: { settable: 1.8-1.13, enabled: 1.11- }
PodReadinessGates: { settable: 1.11-1.13, enabled: 1.12- }
PodReadyToStartContainersCondition: { settable: 1.28-1.36, enabled: 1.29- }
PodSchedulingReadiness: { settable: 1.26-1.29, enabled: 1.27- }
PodSecurity: { settable: 1.22-1.24, enabled: 1.23- }
PodShareProcessNamespace: { settable: 1.10-1.16, enabled: 1.12- }
PodTopologyLabelsAdmission: { settable: 1.33-, enabled: 1.35- }
PodsAPI: { settable: 1.36-, enabled: 1.37- }
PortForwardWebsockets: { settable: 1.30-, enabled: 1.31- }
PreferNominatedNode: { settable: 1.21-1.23, enabled: 1.22- }
PreferSameTrafficDistribution: { settable: 1.33-1.34, enabled: 1.34- }
PreventStaticPodAPIReferences: { settable: 1.34-1.36, enabled: 1.34- }
ProbeHostPodSecurityStandards: { enabled: 1.34- }
ProbeTerminationGracePeriod: { settable: 1.21-1.27, enabled: 1.25- }
ProcMountType: { settable: 1.12-1.35, enabled: 1.33- }
ProxyTerminatingEndpoints: { settable: 1.22-1.27, enabled: 1.26- }
QOSReserved: { settable: 1.11- }
ReadOnlyAPIDataVolumes: { settable: 1.8-1.9, enabled: 1.8- }
ReadWriteOncePod: { settable: 1.22-1.28, enabled: 1.27- }
RecoverVolumeExpansionFailure: { settable: 1.23-1.33, enabled: 1.32- }
RecursiveReadOnlyMounts: { settable: 1.30-1.32, enabled: 1.31- }
ReduceDefaultCrashLoopBackOffDecay: { settable: 1.33- }
RelaxedDNSSearchValidation: { settable: 1.32-1.33, enabled: 1.33- }
RelaxedEnvironmentVariableValidation: { settable: 1.30-1.33, enabled: 1.32- }
RelaxedServiceNameValidation: { settable: 1.34-1.36, enabled: 1.36- }
ReloadKubeletClientCAFile: { settable: 1.36-, enabled: 1.36- }
ReloadKubeletServerCertificateFile: { settable: 1.31-, enabled: 1.31- }
RemainingItemCount: { settable: 1.15-1.28, enabled: 1.16- }
RemoteRequestHeaderUID: { settable: 1.32-, enabled: 1.33- }
RemoveSelfLink: { settable: 1.16-1.23, enabled: 1.20- }
RequestManagement: { settable: 1.15-1.16 }
ResilientWatchCacheInitialization: { settable: 1.31-1.33, enabled: 1.31- }
ResourceHealthStatus: { settable: 1.31-, enabled: 1.36- }
ResourceHealthStatusMessage: { settable: 1.36-, enabled: 1.36- }
ResourceLimitsPriorityFunction: { settable: 1.9-1.18 }
ResourceQuotaScopeSelectors: { settable: 1.11-1.16, enabled: 1.12- }
RestartAllContainersOnContainerExits: { settable: 1.35-, enabled: 1.36- }
RetroactiveDefaultStorageClass: { settable: 1.25-1.27, enabled: 1.26- }
RetryGenerateName: { settable: 1.30-1.31, enabled: 1.31- }
RootCAConfigMap: { settable: 1.13-1.20, enabled: 1.20- }
RotateKubeletClientCertificate: { settable: 1.8-1.18, enabled: 1.8- }
RotateKubeletServerCertificate: { settable: 1.7-, enabled: 1.12- }
RunAsGroup: { settable: 1.10-1.20, enabled: 1.14- }
RuntimeClass: { settable: 1.12-1.19, enabled: 1.14- }
RuntimeClassInImageCriApi: { settable: 1.29- }
SCTPSupport: { settable: 1.12-1.19, enabled: 1.19- }
SELinuxChangePolicy: { settable: 1.32-1.35, enabled: 1.33- }
SELinuxMount: { settable: 1.30-1.36, enabled: 1.37- }
SELinuxMountReadWriteOncePod: { settable: 1.25-1.35, enabled: 1.28- }
ScheduleDaemonSetPods: { settable: 1.11-1.16, enabled: 1.12- }
SchedulerAsyncAPICalls: { settable: 1.34- }
SchedulerAsyncPreemption: { settable: 1.32-, enabled: 1.33- }
SchedulerPopFromBackoffQ: { settable: 1.33-, enabled: 1.33- }
SchedulerPreQueueingHints: { settable: 1.37- }
SchedulerQueueingHints: { settable: 1.28-1.33, enabled: 1.32- }
SeccompDefault: { settable: 1.22-1.26, enabled: 1.25- }
SecurityContextDeny: { settable: 1.27-1.29 }
SelectorIndex: { settable: 1.18-1.19, enabled: 1.19- }
SeparateCacheWatchRPC: { settable: 1.28-, enabled: 1.28-1.32 }
SeparateTaintEvictionController: { settable: 1.29-1.33, enabled: 1.29- }
ServerSideApply: { settable: 1.14-1.21, enabled: 1.16- }
ServerSideFieldValidation: { settable: 1.23-1.26, enabled: 1.25- }
ServiceAccountIssuerDiscovery: { settable: 1.18-1.20, enabled: 1.20- }
ServiceAccountNodeAudienceRestriction: { settable: 1.32-, enabled: 1.33- }
ServiceAccountTokenJTI: { settable: 1.29-1.31, enabled: 1.30- }
ServiceAccountTokenNodeBinding: { settable: 1.29-1.32, enabled: 1.31- }
ServiceAccountTokenNodeBindingValidation: { settable: 1.29-1.31, enabled: 1.30- }
ServiceAccountTokenPodNodeInfo: { settable: 1.29-1.31, enabled: 1.30- }
ServiceAppProtocol: { settable: 1.18-1.19, enabled: 1.19- }
ServiceCIDRStatusFieldWiping: { settable: 1.36-, enabled: 1.36- }
ServiceIPStaticSubrange: { settable: 1.24-1.25, enabled: 1.25- }
ServiceInternalTrafficPolicy: { settable: 1.21-1.25, enabled: 1.22- }
ServiceLBNodePortControl: { settable: 1.20-1.23, enabled: 1.22- }
ServiceLoadBalancerClass: { settable: 1.21-1.23, enabled: 1.22- }
ServiceLoadBalancerFinalizer: { settable: 1.15-1.16, enabled: 1.16- }
ServiceNodeExclusion: { settable: 1.8-1.20, enabled: 1.19- }
ServiceNodePortStaticSubrange: { settable: 1.27-1.28, enabled: 1.28- }
ServiceTopology: { settable: 1.17-1.22 }
ServiceTrafficDistribution: { settable: 1.30-1.32, enabled: 1.31- }
SetHostnameAsFQDN: { settable: 1.19-1.21, enabled: 1.20- }
ShardedListAndWatch: { settable: 1.36- }
SidecarContainers: { settable: 1.28-1.32, enabled: 1.29- }
SizeBasedListCostEstimate: { settable: 1.34-, enabled: 1.34- }
SizeMemoryBackedVolumes: { settable: 1.20-1.31, enabled: 1.22- }
SkipReadOnlyValidationGCE: { settable: 1.28-1.30, enabled: 1.29-1.30 }
StableLoadBalancerNodeSet: { settable: 1.27-1.29, enabled: 1.27- }
StaleControllerConsistencyDaemonSet: { settable: 1.36-, enabled: 1.36- }
StaleControllerConsistencyHPA: { settable: 1.37-, enabled: 1.37- }
StaleControllerConsistencyJob: { settable: 1.36-, enabled: 1.36- }
StaleControllerConsistencyReplicaSet: { settable: 1.36-, enabled: 1.36- }
StaleControllerConsistencyStatefulSet: { settable: 1.36-, enabled: 1.36- }
StartupProbe: { settable: 1.16-1.19, enabled: 1.18- }
StatefulSetAutoDeletePVC: { settable: 1.23-1.31, enabled: 1.27- }
StatefulSetMinReadySeconds: { settable: 1.22-1.24, enabled: 1.23- }
StatefulSetRecreateStrategy: { settable: 1.37- }
StatefulSetSemanticRevisionComparison: { settable: 1.34-, enabled: 1.34- }
StatefulSetStartOrdinal: { settable: 1.26-1.30, enabled: 1.27- }
StorageCapacityScoring: { settable: 1.33-, enabled: 1.37- }
StorageNamespaceIndex: { settable: 1.30-, enabled: 1.30- }
StorageObjectInUseProtection: { settable: 1.10, enabled: 1.10- }
StorageVersionAPI: { settable: 1.20- }
StorageVersionHash: { settable: 1.14-, enabled: 1.15- }
StorageVersionMigrator: { settable: 1.30-1.36, enabled: 1.37- }
StreamingCollectionEncodingToJSON: { settable: 1.33, enabled: 1.33- }
StreamingCollectionEncodingToProtobuf: { settable: 1.33, enabled: 1.33- }
StreamingProxyRedirects: { settable: 1.5-1.24, enabled: 1.6-1.21 }
StrictCostEnforcementForVAP: { settable: 1.30-1.31, enabled: 1.32- }
StrictCostEnforcementForWebhooks: { settable: 1.30-1.31, enabled: 1.32- }
StrictIPCIDRValidation: { settable: 1.33-, enabled: 1.36- }
StructuredAuthenticationConfiguration: { settable: 1.29-1.33, enabled: 1.30- }
StructuredAuthenticationConfigurationEgressSelector: { settable: 1.34-, enabled: 1.34- }
StructuredAuthenticationConfigurationJWKSMetrics: { settable: 1.35-, enabled: 1.35- }
StructuredAuthorizationConfiguration: { settable: 1.29-1.31, enabled: 1.30- }
SupplementalGroupsPolicy: { settable: 1.31-1.34, enabled: 1.33- }
SupportIPVSProxyMode: { settable: 1.8-1.10, enabled: 1.10- }
SupportNodePidsLimit: { settable: 1.14-1.19, enabled: 1.15- }
SupportPodPidsLimit: { settable: 1.10-1.19, enabled: 1.14- }
SuspendJob: { settable: 1.21-1.23, enabled: 1.22- }
Sysctls: { settable: 1.11-1.20, enabled: 1.11- }
SystemdWatchdog: { settable: 1.32-1.34, enabled: 1.32- }
TTLAfterFinished: { settable: 1.12-1.22, enabled: 1.21- }
TaintBasedEvictions: { settable: 1.6-1.17, enabled: 1.13- }
TaintNodesByCondition: { settable: 1.8-1.16, enabled: 1.12- }
TaintTolerationComparisonOperators: { settable: 1.35- }
TokenRequest: { settable: 1.10-1.19, enabled: 1.12- }
TokenRequestProjection: { settable: 1.11-1.19, enabled: 1.12- }
TokenRequestServiceAccountUIDValidation: { settable: 1.34-, enabled: 1.34- }
TopologyAwareHints: { settable: 1.21-1.32, enabled: 1.24- }
TopologyAwareWorkloadScheduling: { settable: 1.36- }
TopologyManager: { settable: 1.16-1.26, enabled: 1.18- }
TopologyManagerPolicyAlphaOptions: { settable: 1.26- }
TopologyManagerPolicyBetaOptions: { settable: 1.26-, enabled: 1.28- }
TopologyManagerPolicyOptions: { settable: 1.26-1.31, enabled: 1.28- }
TranslateStreamCloseWebsocketRequests: { settable: 1.29-, enabled: 1.30- }
UnauthenticatedHTTP2DOSMitigation: { settable: 1.25-, enabled: 1.29- }
UnknownVersionInteroperabilityProxy: { settable: 1.28-, enabled: 1.36- }
UserNamespacesHostNetworkSupport: { settable: 1.35- }
UserNamespacesPodSecurityStandards: { settable: 1.29-1.34 }
UserNamespacesStatelessPodsSupport: { settable: 1.25-1.27 }
UserNamespacesSupport: { settable: 1.25-1.35, enabled: 1.33- }
ValidateProxyRedirects: { settable: 1.12-1.24, enabled: 1.14-1.24 }
ValidatingAdmissionPolicy: { settable: 1.26-1.29, enabled: 1.30- }
VolumeAttributesClass: { settable: 1.29-1.33, enabled: 1.34- }
VolumeBindMountOptions: { settable: 1.37- }
VolumeCapacityPriority: { settable: 1.21-1.32 }
VolumeLimitScaling: { settable: 1.35-, enabled: 1.37- }
VolumePVCDataSource: { settable: 1.15-1.17, enabled: 1.16- }
VolumeScheduling: { settable: 1.9-1.12, enabled: 1.10- }
VolumeSnapshotDataSource: { settable: 1.12-1.19, enabled: 1.17- }
VolumeSubpath: { enabled: 1.10- }
VolumeSubpathEnvExpansion: { settable: 1.14-1.16, enabled: 1.15- }
WarningHeaders: { settable: 1.19-1.21, enabled: 1.19- }
WatchBookmark: { settable: 1.15-1.16, enabled: 1.16- }
WatchCacheInitializationPostStartHook: { settable: 1.31-1.36, enabled: 1.36- }
WatchFromStorageWithoutResourceVersion: { settable: 1.29-1.35 }
WatchList: { settable: 1.27-, enabled: 1.32 1.34- }
WatchListClient: { settable: 1.30-1.35, enabled: 1.35- }
WatchListCompression: { settable: 1.37-, enabled: 1.37- }
WebhookRoundTripLoadBalancing: { settable: 1.37-, enabled: 1.37- }
WinDSR: { settable: 1.14-1.33, enabled: 1.33- }
WinOverlay: { settable: 1.14-1.33, enabled: 1.20- }
WindowsCPUAndMemoryAffinity: { settable: 1.32- }
WindowsEndpointSliceProxying: { settable: 1.19-1.21, enabled: 1.21- }
WindowsGMSA: { settable: 1.14-1.17, enabled: 1.16- }
WindowsGracefulNodeShutdown: { settable: 1.32-, enabled: 1.34- }
WindowsHostNetwork: { settable: 1.26-, enabled: 1.29-1.32 }
WindowsHostProcessContainers: { settable: 1.22-1.25, enabled: 1.23- }
WindowsRunAsUserName: { settable: 1.16-1.17, enabled: 1.17- }
WorkloadAwarePreemption: { settable: 1.36 }
WorkloadWithJob: { settable: 1.36- }
ZeroLimitedNominalConcurrencyShares: { settable: 1.29, enabled: 1.30- }
