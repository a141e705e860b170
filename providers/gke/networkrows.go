package gke

import (
	"pooldeck/model/settings"
	"pooldeck/providers/google"
)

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
