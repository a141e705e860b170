package gke

import (
	"maps"

	g "pooldeck/internal/sandbox/google"
)

// request adds the fields that repeat the path, which every request may carry.
func request(fields g.Message) g.Message {
	return merged(fields, g.Message{"name": g.String, "projectId": g.String, "zone": g.String, "clusterId": g.String, "nodePoolId": g.String})
}

func merged(a, b g.Message) g.Message {
	both := g.Message{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

var (
	autoscalingShape = g.Message{
		"enabled": g.Bool, "autoprovisioned": g.Bool, "locationPolicy": g.Enum{"LOCATION_POLICY_UNSPECIFIED", "BALANCED", "ANY"},
		"minNodeCount": g.Int32, "maxNodeCount": g.Int32, "totalMinNodeCount": g.Int32, "totalMaxNodeCount": g.Int32,
	}
	managementShape = g.Message{"autoRepair": g.Bool, "autoUpgrade": g.Bool, "upgradeOptions": g.Opaque}

	upgradeSettingsShape = g.Message{
		"maxSurge": g.Int32, "maxUnavailable": g.Int32, "strategy": g.Enum{"NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED", "BLUE_GREEN", "SURGE", "SHORT_LIVED"},
		"blueGreenSettings": g.Message{
			"nodePoolSoakDuration": g.Duration, "autoscaledRolloutPolicy": g.Opaque,
			"standardRolloutPolicy": g.Message{"batchNodeCount": g.Optional(g.Int32), "batchPercentage": g.Float, "batchSoakDuration": g.Duration},
		},
	}

	signalsShape = g.Message{
		"memoryAvailable": g.String, "nodefsAvailable": g.String, "nodefsInodesFree": g.String,
		"imagefsAvailable": g.String, "imagefsInodesFree": g.String, "pidAvailable": g.String,
	}
	kubeletShape = g.Message{
		"cpuManagerPolicy": g.String, "cpuCfsQuota": g.Optional(g.Bool), "cpuCfsQuotaPeriod": g.String, "podPidsLimit": g.Int64,
		"insecureKubeletReadonlyPortEnabled": g.Optional(g.Bool), "singleProcessOomKill": g.Optional(g.Bool),
		"imageGcLowThresholdPercent": g.Int32, "imageGcHighThresholdPercent": g.Int32, "imageMinimumGcAge": g.String, "imageMaximumGcAge": g.String,
		"containerLogMaxSize": g.String, "containerLogMaxFiles": g.Int32, "containerLogMaxWorkers": g.Int32, "containerLogMonitorInterval": g.Duration,
		"allowedUnsafeSysctls": g.Texts, "maxParallelImagePulls": g.Int32, "reservedSystemCpus": g.String,
		"topologyManager": g.Message{"policy": g.String, "scope": g.String}, "memoryManager": g.Message{"policy": g.String},
		"crashLoopBackOff":           g.Message{"maxContainerRestartPeriod": g.String},
		"shutdownGracePeriodSeconds": g.Optional(g.Int32), "shutdownGracePeriodCriticalPodsSeconds": g.Optional(g.Int32),
		"reservedResourcesConfig": g.Message{
			"cpuReservedMillicore": g.Int64, "memoryReservedMib": g.Int64, "effectiveCpuReservedMillicore": g.Int64, "effectiveMemoryReservedMib": g.Int64,
		},
		"evictionMaxPodGracePeriodSeconds": g.Int32, "evictionSoft": signalsShape, "evictionSoftGracePeriod": signalsShape, "evictionMinimumReclaim": signalsShape,
	}

	// nodeSettings are spelt alike in a pool's config and in an update, and changing one replaces the nodes.
	nodeSettings = g.Message{
		"machineType": g.String, "diskType": g.String, "imageType": g.String, "kubeletConfig": kubeletShape,
		"bootDisk":     g.Message{"diskType": g.String, "sizeGb": g.Int64, "provisionedIops": g.Int64, "provisionedThroughput": g.Int64},
		"accelerators": g.ListOf(acceleratorShape), "storagePools": g.Texts, "flexStart": g.Optional(g.Bool), "maxRunDuration": g.Duration,
		"consolidationDelay": g.Duration, "containerdConfig": g.Opaque, "fastSocket": switchShape, "gcfsConfig": switchShape,
		"gvnic": switchShape, "linuxNodeConfig": g.Opaque, "loggingConfig": g.Opaque, "taintConfig": g.Opaque,
		"confidentialNodes":      g.Message{"enabled": g.Bool, "confidentialInstanceType": g.Enum{"CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED", "SEV", "SEV_SNP", "TDX"}},
		"resourceManagerTags":    g.Message{"tags": g.TextMap},
		"windowsNodeConfig":      g.Message{"osVersion": g.Enum{"OS_VERSION_UNSPECIFIED", "OS_VERSION_LTSC2019", "OS_VERSION_LTSC2022"}},
		"workloadMetadataConfig": g.Message{"mode": g.Enum{"MODE_UNSPECIFIED", "GCE_METADATA", "GKE_METADATA"}},
	}
	switchShape      = g.Message{"enabled": g.Bool}
	drainShape       = g.Message{"respectPdbDuringNodePoolDeletion": g.Optional(g.Bool), "pdbTimeoutDuration": g.Duration, "graceTerminationDuration": g.Duration}
	acceleratorShape = g.Message{
		"acceleratorCount": g.Int64, "acceleratorType": g.String, "gpuPartitionSize": g.String, "gpuDriverInstallationConfig": g.Opaque, "gpuSharingConfig": g.Opaque,
	}
	// poolSettings are spelt alike in a pool and in an update, and touch no node.
	poolSettings = g.Message{"upgradeSettings": upgradeSettingsShape, "nodeDrainConfig": drainShape, "queuedProvisioning": switchShape,
		"maintenancePolicy": g.Message{"exclusionUntilEndOfSupport": switchShape}}

	updateRequest = request(merged(merged(nodeSettings, poolSettings), g.Message{
		"etag": g.String, "nodeVersion": g.String, "diskSizeGb": g.Int64, "locations": g.Texts, "nodeNetworkConfig": g.Opaque,
		"labels": g.Message{"labels": g.TextMap}, "resourceLabels": g.Message{"labels": g.TextMap},
		"taints": g.Message{"taints": g.TaintList}, "tags": g.Message{"tags": g.Texts}, "image": g.String, "imageProject": g.String,
		"nodeConfigUpdateMode": g.String,
	}))

	configShape = merged(nodeSettings, g.Message{
		"diskSizeGb": g.Int32, "labels": g.TextMap, "resourceLabels": g.TextMap, "metadata": g.TextMap, "taints": g.TaintList, "tags": g.Texts,
		"oauthScopes": g.Texts, "serviceAccount": g.String, "spot": g.Bool, "preemptible": g.Bool, "localSsdCount": g.Int32, "minCpuPlatform": g.String,
		"bootDiskKmsKey": g.String, "nodeGroup": g.String, "enableConfidentialStorage": g.Bool, "effectiveCgroupMode": g.String,
		"localSsdEncryptionMode": g.String, "secondaryBootDisks": g.ListOf(g.Opaque), "advancedMachineFeatures": g.Opaque,
		"ephemeralStorageLocalSsdConfig": g.Opaque, "gpuDirectConfig": g.Opaque, "localNvmeSsdBlockConfig": g.Opaque, "nodeImageConfig": g.Opaque,
		"reservationAffinity": g.Opaque, "sandboxConfig": g.Opaque, "secondaryBootDiskUpdateStrategy": g.Opaque, "shieldedInstanceConfig": g.Opaque,
		"soleTenantConfig": g.Opaque,
	})
	createRequest = request(g.Message{"parent": g.String, "nodePool": merged(poolSettings, g.Message{
		"name": g.String, "config": configShape, "initialNodeCount": g.Int32, "locations": g.Texts, "version": g.String,
		"autoscaling": autoscalingShape, "management": managementShape, "maxPodsConstraint": g.Message{"maxPodsPerNode": g.Int64},
		"networkConfig": g.Opaque, "placementPolicy": g.Opaque, "autopilotConfig": g.Opaque, "bestEffortProvisioning": g.Opaque,
		"selfLink": g.String, "status": g.String, "statusMessage": g.String, "etag": g.String, "instanceGroupUrls": g.Texts,
		"podIpv4CidrSize": g.Int32, "conditions": g.ListOf(g.Opaque), "updateInfo": g.Opaque, "kubeletCertInfo": g.Opaque,
	})})

	clusterUpdateRequest = request(g.Message{"update": g.Message{
		"desiredNodePoolId": g.String, "desiredNodePoolAutoscaling": autoscalingShape, "desiredNodeVersion": g.String, "desiredImageType": g.String,
	}})
)
