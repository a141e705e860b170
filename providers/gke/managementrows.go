package gke

import (
	"pooldeck/model/settings"
)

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
			FileChoices: []string{unspecifiedStrategy},
			Help:        "How nodes are replaced. SHORT_LIVED is for flex-start and queued pools.",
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
