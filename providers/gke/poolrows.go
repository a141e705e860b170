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
