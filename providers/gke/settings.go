package gke

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/gke/platform"
	"pooldeck/providers/google"
)

// The calls that change a pool. GKE takes one kind of change at a time.
const (
	callAutoscaling = "autoscaling"
	callSize        = "size"
	callManagement  = "management"
	callSurge       = "upgrade settings"
	callLabels      = "labels"
	callTaints      = "taints"
	callMachine     = "machine"
	callImage       = "image type"
	callKubelet     = "kubelet"
	callVersion     = "version"
)

const (
	keySizePerZone = "sizePerZone"
	keyMinPerZone  = "autoscaling.minPerZone"
	keyMaxPerZone  = "autoscaling.maxPerZone"
	keyInitial     = "initialNodeCount"
	keyZones       = "zones"
	keyDiskType    = "machine.diskType"
	keyImageType   = "machine.imageType"

	mostNodes = 65000 // of a whole cluster
)

var nodeCount = &settings.Range{Min: 0, Max: mostNodes}

var schema = &model.Schema{
	Provider: "gke", Title: "GKE", Kubelet: platform.GKE, ListsNodes: true,
	Needs:       "container.googleapis.com with roles/container.viewer, and roles/compute.viewer for node counts",
	Verbs:       []model.Verb{model.Resume, model.Cancel, model.Rollback, model.Complete},
	PoolLabel:   google.PoolLabel,
	VersionSkew: 2, VendorCLI: "gcloud", ScopeNumbers: true, EarlyRows: earlyRows, Table: table,
	Listing: model.ListingForm{Command: "gcloud container node-pools list", Pools: "nodePools", Unreached: "missingZones"},
}

var table = settings.NewTable(settings.Table{
	Bookkeeping: bookkeeping,
	Secrets:     []string{"config.metadata.*", "header.*.value", "customNodeInit.initScript.args"},
	Settings: slices.Concat(
		settings.Rows(settings.GroupSize, callSize, settings.Resized, settings.SizingRows(0, mostNodes)[0],
			settings.Setting{Key: keySizePerZone, Kind: settings.Int, Unit: "nodes", Required: true, Range: nodeCount, Help: "Target number of nodes in each zone."}),
		settings.Rows(settings.GroupSize, callAutoscaling, settings.Resized, append(settings.SizingRows(0, mostNodes)[1:], []settings.Setting{
			{Key: keyMinPerZone, Kind: settings.Int, Unit: "nodes", Range: nodeCount, Help: "Fewest nodes in each zone. Give both per-zone limits to switch a pool to them."},
			{Key: keyMaxPerZone, Kind: settings.Int, Unit: "nodes", Range: nodeCount, Help: "Most nodes in each zone. Give autoscaling.min and .max to switch to whole-pool limits."},
			{Key: "autoscaling.locationPolicy", Path: "autoscaling.locationPolicy", Choices: []string{"BALANCED", "ANY"}, ServerFills: true,
				Effect: settings.NoEffect, Help: "How new nodes are spread over the zones."},
			{Key: keyInitial, Path: "initialNodeCount", Kind: settings.Int, Unit: "nodes", Range: nodeCount, Access: settings.CreateOnly, Drifts: true,
				Help: "Nodes in each zone when the pool was made. It is not the present size."},
			{Key: keyZones, Aliases: []settings.Alias{{Key: "locations"}, {Key: "nodeLocations"}}, Path: "locations", Kind: settings.List, Access: settings.CreateOnly,
				Help: "Zones that the pool spans; the cluster's when unset."},
		}...)...),
		settings.Rows(settings.GroupMachine, callMachine, settings.Replaced, []settings.Setting{
			{Key: settings.KeyVersion, Path: "version", Kind: settings.Version, Check: settings.FullVersion("1.33.3-gke.100"), Required: true, Call: callVersion, Help: "Kubernetes version of the nodes."},
			{Key: settings.KeyMachineType, Path: "config.machineType", Required: true, Help: "Compute machine type."},
			{Key: settings.KeyDiskSize, Path: "config.diskSizeGb", Kind: settings.Int, Unit: "GiB", Required: true, Range: &settings.Range{Min: 10, Max: 65536}, Help: "Boot disk size."},
			{Key: keyDiskType, Path: "config.diskType", Required: true, Help: "Boot disk type, such as pd-balanced."},
			{Key: keyImageType, Path: "config.imageType", Required: true, Call: callImage, Choices: []string{"COS_CONTAINERD", "UBUNTU_CONTAINERD", "WINDOWS_LTSC_CONTAINERD"}, FileChoices: customImageTypes, AnyCase: true, Help: "Node image."},
			{Key: "machine.spot", Path: "config.spot", Kind: settings.Bool, Access: settings.CreateOnly, Help: "Whether the nodes are Spot VMs."},
			{Key: "machine.preemptible", Path: "config.preemptible", Kind: settings.Bool, Access: settings.CreateOnly, Help: "Whether the nodes are preemptible VMs."},
			{Key: "machine.accelerators", Path: "config.accelerators", Kind: settings.JSON, Access: settings.CreateOnly, Help: "GPUs on each node."},
			{Key: "machine.localSsds", Path: "config.ephemeralStorageLocalSsdConfig.localSsdCount", Kind: settings.Int, Access: settings.CreateOnly, Help: "Local SSDs that back ephemeral storage."},
			{Key: "machine.sandbox", Path: "config.sandboxConfig.type", Access: settings.CreateOnly, Help: "Sandbox that pods run in."},
			{Key: "machine.shielded", Path: "config.shieldedInstanceConfig", Kind: settings.JSON, Access: settings.CreateOnly, Help: "Secure boot and integrity monitoring."},
			{Key: "machine.sysctls", Path: "config.linuxNodeConfig.sysctls", Kind: settings.JSON, Access: settings.CreateOnly, Help: "Kernel parameters of the nodes."},
		}...),
		settings.Rows(settings.GroupLabels, callLabels, settings.InPlace, settings.LabelsRow("config.labels", settings.Object)),
		settings.Rows(settings.GroupLabels, callTaints, settings.InPlace, google.TaintsRow(settings.Editable),
			settings.Setting{Key: "resourceLabels", Path: "config.resourceLabels", Shape: settings.Object, Access: settings.CreateOnly, Help: "Google Cloud labels on the VMs."}),
		settings.Rows(settings.GroupManagement, callManagement, settings.NoEffect, []settings.Setting{
			{Key: settings.KeyAutoRepair, Path: "management.autoRepair", Kind: settings.Bool, Default: "true", Implied: "false", Help: "Whether unhealthy nodes are recreated."},
			{Key: "management.autoUpgrade", Path: "management.autoUpgrade", Kind: settings.Bool, Implied: "false", Help: "Whether GKE upgrades the nodes. A release channel may require it."},
			{Key: "upgrade.strategy", Path: "upgradeSettings.strategy", Access: settings.CreateOnly, Help: "SURGE or BLUE_GREEN."},
			{Key: "upgrade.maxSurge", Path: "upgradeSettings.maxSurge", Kind: settings.Int, Unit: "nodes", Implied: "0", Range: &settings.Range{Min: 0, Max: 20}, Call: callSurge, Help: "Extra nodes in each zone during a rollout."},
			{Key: "upgrade.maxUnavailable", Path: "upgradeSettings.maxUnavailable", Kind: settings.Int, Unit: "nodes", Implied: "0", Range: &settings.Range{Min: 0, Max: 20}, Call: callSurge, Help: "Nodes in each zone that may be down during a rollout."},
		}...),
		settings.Rows(settings.GroupNetwork, "", settings.NoEffect, []settings.Setting{
			{Key: "kubelet.maxPods", Aliases: []settings.Alias{{Key: "maxPods"}, {Key: "maxPodsPerNode"}}, Path: "maxPodsConstraint.maxPodsPerNode", Kind: settings.Int, Codec: google.Int64, Access: settings.CreateOnly, Help: "Most pods on a node."},
			{Key: "network.private", Path: "networkConfig.enablePrivateNodes", Kind: settings.Bool, Access: settings.CreateOnly, Help: "Whether the nodes have no public address."},
			{Key: "network.tags", Path: "config.tags", Kind: settings.List, Access: settings.CreateOnly, Help: "Network tags, for firewall rules."},
			{Key: "access.serviceAccount", Path: "config.serviceAccount", Access: settings.CreateOnly, Help: "Service account of the nodes."},
			{Key: "access.scopes", Path: "config.oauthScopes", Kind: settings.List, Access: settings.CreateOnly, Help: "OAuth scopes of the nodes."},
			{Key: "access.workloadMetadata", Path: "config.workloadMetadataConfig.mode", Access: settings.CreateOnly, Help: "GKE_METADATA when pods use Workload Identity."},
			{Key: "access.diskKey", Path: "config.bootDiskKmsKey", Access: settings.CreateOnly, Help: "Name of the KMS key that encrypts the boot disk."},
		}...),
		kubeletRows(),
		settings.Rows("Details", "", settings.NoEffect, []settings.Setting{
			{Key: "etag", Path: "etag", Access: settings.Detail, Help: "Changes with every write."},
			{Key: "podRange", Path: "networkConfig.podIpv4CidrBlock", Access: settings.Detail, Help: "Addresses of the pool's pods."},
			{Key: "blueGreenPhase", Path: "updateInfo.blueGreenInfo.phase", Access: settings.Detail, Help: "Where a blue-green upgrade stands."},
		}...),
	),
})
