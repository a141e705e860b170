package gke

import (
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

const mostNodes = 65000 // of a whole cluster

var nodeCount = &settings.Range{Min: 0, Max: mostNodes}

func sizeRows() []settings.Setting {
	shared := settings.SizingRows(0, mostNodes)
	shared[0].Call = callSize
	return settings.Rows(settings.GroupSize, callAutoscaling, settings.Resized, []settings.Setting{
		shared[0],
		{
			Key: keySizePerZone, Kind: settings.Int, Unit: "nodes", Range: nodeCount, Required: true, Call: callSize,
			Help: "Target number of nodes in each zone.",
		},
		shared[1], shared[2], shared[3],
		{
			Key: keyMinPerZone, Kind: settings.Int, Unit: "nodes", Range: nodeCount,
			Help: "Fewest nodes in each zone. Give both per-zone limits to switch a pool to them.",
		},
		{
			Key: keyMaxPerZone, Kind: settings.Int, Unit: "nodes", Range: nodeCount,
			Help: "Most nodes in each zone. Give autoscaling.min and .max to switch to whole-pool limits.",
		},
		{
			Key: keyLocationPolicy, Path: "autoscaling.locationPolicy", Choices: []string{"BALANCED", "ANY"},
			ServerFills: true, Effect: settings.NoEffect,
			Help: "How new nodes are spread over the zones.",
		},
		{
			Key: keyAutoprovisioned, Path: "autoscaling.autoprovisioned", Kind: settings.Bool, Default: "false",
			Effect: settings.NoEffect,
			Help:   "Whether node auto-provisioning owns the pool, and may delete it once it is empty.",
		},
		{
			Key: keyInitial, Path: "initialNodeCount", Kind: settings.Int, Unit: "nodes", Range: nodeCount,
			Access: settings.CreateOnly, Drifts: true,
			Help: "Nodes in each zone when the pool was made. It is not the present size.",
		},
		{
			Key: keyZones, Path: "locations", Aliases: []settings.Alias{{Key: "locations"}, {Key: "nodeLocations"}},
			Kind: settings.List, Unordered: true, Check: checkZoneNames, Call: callZones,
			Help: "Zones that the pool spans; a new pool takes the cluster's. Each zone keeps its number of nodes.",
		},
	}...)
}

func labelRows() []settings.Setting {
	taints := google.TaintsRow(settings.Editable)
	taints.Call = callTaints
	return settings.Rows(settings.GroupLabels, callLabels, settings.InPlace, []settings.Setting{
		settings.LabelsRow("config.labels", settings.Object),
		taints,
		{
			Key: keyResourceLabels, Path: "config.resourceLabels", Shape: settings.Object, Check: checkResourceLabel,
			Call: callResourceLabels, Effect: settings.Replaced,
			Help: "Google Cloud labels on the VMs; at most 64.",
		},
		{
			Key: keyManagerTags, Path: "config.resourceManagerTags.tags", Shape: settings.Object,
			Call: callManagerTags,
			Help: "Tags for firewall policies, as tagKeys/ID=tagValues/ID or PARENT/KEY=VALUE.",
		},
	}...)
}

func managementRows() []settings.Setting {
	return settings.Rows(settings.GroupManagement, callUpgrade, settings.NoEffect, []settings.Setting{
		{
			Key: settings.KeyAutoRepair, Path: "management.autoRepair", Kind: settings.Bool, Default: "true",
			Implied: "false", Call: callManagement,
			Help: "Whether unhealthy nodes are recreated.",
		},
		{
			Key: keyAutoUpgrade, Path: "management.autoUpgrade", Kind: settings.Bool, Implied: "false",
			Call: callManagement,
			Help: "Whether GKE upgrades the nodes. A release channel may require it.",
		},
		{
			Key: keyExclusion, Path: "maintenancePolicy.exclusionUntilEndOfSupport.enabled", Kind: settings.Bool,
			Default: "false", Call: callExclusion,
			Help: "Whether automatic upgrades are held back until the version's support ends.",
		},
		{
			Key: keyStrategy, Path: "upgradeSettings.strategy", Choices: []string{surge, blueGreen, shortLived},
			AnyCase: true, Default: surge,
			Help: "How nodes are replaced. SHORT_LIVED is for flex-start and queued pools.",
		},
		{
			Key: keyMaxSurge, Path: "upgradeSettings.maxSurge", Kind: settings.Int, Unit: "nodes", Implied: "0",
			Range: &settings.Range{Min: 0, Max: mostSurge},
			Help:  "Extra nodes in each zone during a surge rollout.",
		},
		{
			Key: keyMaxUnavailable, Path: "upgradeSettings.maxUnavailable", Kind: settings.Int, Unit: "nodes",
			Implied: "0", Range: &settings.Range{Min: 0, Max: mostSurge},
			Help: "Nodes in each zone that may be down during a surge rollout.",
		},
		{
			Key: keySoak, Path: blueGreenPath + ".nodePoolSoakDuration", Kind: settings.Duration,
			Codec: protoDuration, Default: "1h", ServerFills: true, Check: checkSoak,
			Help: "How long the drained old nodes are kept; up to 168h.",
		},
		{
			Key: keyBatchNodes, Path: batchesPath + ".batchNodeCount", Kind: settings.Int, Unit: "nodes",
			Range: nodeCount, ServerFills: true,
			Help: "Old nodes drained at a time. With 0, none is drained.",
		},
		{
			Key: keyBatchPercent, Path: batchesPath + ".batchPercentage", Kind: settings.Threshold, Codec: fraction,
			Check: checkPercent, ServerFills: true,
			Help: "Share of the old nodes drained at a time, such as 25%; replaces batchNodes.",
		},
		{
			Key: keyBatchSoak, Path: batchesPath + ".batchSoakDuration", Kind: settings.Duration,
			Codec: protoDuration, Default: "0s", Check: checkSoak,
			Help: "Wait after each batch; up to 168h.",
		},
		{
			Key: keyWaitForDrain, Path: autoscaledPath + ".waitForDrainDuration", Kind: settings.Duration,
			Codec: protoDuration, Check: checkSoak,
			Help: "Chooses autoscaled blue-green: the wait between cordoning and draining; up to 168h.",
		},
		{
			Key: keyRespectPDB, Path: "nodeDrainConfig.respectPdbDuringNodePoolDeletion", Kind: settings.Bool,
			Default: "false", Call: callDrain,
			Help: "Whether deleting the pool honours disruption budgets.",
		},
		{
			Key: keyPDBTimeout, Path: "nodeDrainConfig.pdbTimeoutDuration", Kind: settings.Duration,
			Codec: protoDuration, Check: checkNotNegative, Call: callDrain,
			Help: "How long a disruption budget may hold up a drain.",
		},
		{
			Key: keyDrainGrace, Path: "nodeDrainConfig.graceTerminationDuration", Kind: settings.Duration,
			Codec: protoDuration, Check: checkNotNegative, Call: callDrain,
			Help: "How long pods get to stop in a drain.",
		},
		{
			Key: keyConsolidation, Path: "config.consolidationDelay", Kind: settings.Duration, Codec: protoDuration,
			Default: "0s", Check: checkNotNegative, Call: callConsolidation,
			Help: "How long a node is underused before the autoscaler removes it; 0s leaves it to the cluster.",
		},
	}...)
}

func networkRows() []settings.Setting {
	return settings.Rows(settings.GroupNetwork, "", settings.Replaced, []settings.Setting{
		{
			Key: keyMaxPods, Path: "maxPodsConstraint.maxPodsPerNode",
			Aliases: []settings.Alias{{Key: "maxPods"}, {Key: "maxPodsPerNode"}}, Kind: settings.Int,
			Codec: google.Int64, Access: settings.CreateOnly, Effect: settings.NoEffect,
			Help: "Most pods on a node.",
		},
		{
			Key: keyPrivate, Path: "networkConfig.enablePrivateNodes", Kind: settings.Bool, Call: callPrivate,
			Help: "Whether the nodes have no public address; the cluster's choice when unset.",
		},
		{
			Key: keyTags, Path: "config.tags", Kind: settings.List, Unordered: true, Check: checkTags, Call: callTags,
			Effect: settings.InPlace,
			Help:   "Network tags, for firewall rules; at most 64.",
		},
		{
			Key: keyGVNIC, Path: "config.gvnic.enabled", Kind: settings.Bool, Default: "false", Call: callGVNIC,
			Help: "Whether the nodes use Google's virtual network interface.",
		},
		{
			Key: keyFastSocket, Path: "config.fastSocket.enabled", Kind: settings.Bool, Default: "false",
			Call: callFastSocket,
			Help: "Whether GPU nodes use NCCL Fast Socket.",
		},
		{
			Key: keyBandwidth, Path: "networkConfig.networkPerformanceConfig.totalEgressBandwidthTier",
			Choices: []string{"TIER_1", "TIER_UNSPECIFIED"}, AnyCase: true, Default: "TIER_UNSPECIFIED",
			Call: callBandwidth,
			Help: "TIER_1 gives large machines with gVNIC more egress bandwidth.",
		},
		{
			Key: keyDatapath, Path: "networkConfig.datapathProvider",
			Choices: []string{
				"LEGACY_DATAPATH",
				"ADVANCED_DATAPATH",
				"MIGRATE_TO_ADVANCED_DATAPATH",
				"MIGRATE_TO_LEGACY_DATAPATH",
			},
			AnyCase: true, Call: callDatapath,
			Help: "ADVANCED_DATAPATH is Dataplane V2.",
		},
		{
			Key: keyNodeNetworks, Path: "networkConfig.additionalNodeNetworkConfigs", Kind: settings.JSON,
			Check: checkObjects, Call: callNetworks,
			Help: "Further network interfaces, each with a network and a subnetwork.",
		},
		{
			Key: keyPodNetworks, Path: "networkConfig.additionalPodNetworkConfigs", Kind: settings.JSON,
			Check: checkObjects, Call: callNetworks,
			Help: "Further pod ranges, each with a subnetwork and a secondaryPodRange.",
		},
		{
			Key: "access.serviceAccount", Path: "config.serviceAccount", Access: settings.CreateOnly,
			Effect: settings.NoEffect,
			Help:   "Service account of the nodes.",
		},
		{
			Key: "access.scopes", Path: "config.oauthScopes", Kind: settings.List, Access: settings.CreateOnly,
			Effect: settings.NoEffect,
			Help:   "OAuth scopes of the nodes.",
		},
		{
			Key: keyMetadata, Path: "config.workloadMetadataConfig.mode",
			Choices: []string{"GKE_METADATA", "GCE_METADATA"}, AnyCase: true, Default: "GCE_METADATA",
			Call: callMetadata,
			Help: "GKE_METADATA when pods use Workload Identity.",
		},
		{
			Key: "access.diskKey", Path: "config.bootDiskKmsKey", Access: settings.CreateOnly,
			Effect: settings.NoEffect,
			Help:   "Name of the KMS key that encrypts the boot disk.",
		},
	}...)
}
