package gke

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/kubelet"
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

var nodeCount = &model.Range{Min: 0, Max: mostNodes}

var schema = &model.Schema{
	Provider: "gke", Title: "GKE", Kubelet: kubelet.GKE, ListsNodes: true,
	Needs:       "container.googleapis.com with roles/container.viewer, and roles/compute.viewer for node counts",
	Verbs:       []model.Verb{model.Resume, model.Cancel, model.Rollback, model.Complete},
	VersionSkew: 2, VendorCLI: "gcloud", ScopeNumbers: true, EarlyRows: earlyRows, Table: table,
}

var table = model.NewTable(model.Table{
	Bookkeeping: bookkeeping,
	Secrets:     []string{"config.metadata.*", "header.*.value", "customNodeInit.initScript.args"},
	Settings: slices.Concat(
		model.Rows(model.GroupSize, callSize, model.Resized, model.SizingRows(0, mostNodes)[0],
			model.Setting{Key: keySizePerZone, Kind: model.Int, Unit: "nodes", Required: true, Range: nodeCount, Help: "Target number of nodes in each zone."}),
		model.Rows(model.GroupSize, callAutoscaling, model.Resized, append(model.SizingRows(0, mostNodes)[1:], []model.Setting{
			{Key: keyMinPerZone, Kind: model.Int, Unit: "nodes", Range: nodeCount, Help: "Fewest nodes in each zone. Give both per-zone limits to switch a pool to them."},
			{Key: keyMaxPerZone, Kind: model.Int, Unit: "nodes", Range: nodeCount, Help: "Most nodes in each zone. Give autoscaling.min and .max to switch to whole-pool limits."},
			{Key: "autoscaling.locationPolicy", Path: "autoscaling.locationPolicy", Choices: []string{"BALANCED", "ANY"}, ServerFills: true,
				Effect: model.NoEffect, Help: "How new nodes are spread over the zones."},
			{Key: keyInitial, Path: "initialNodeCount", Kind: model.Int, Unit: "nodes", Range: nodeCount, Access: model.CreateOnly, Drifts: true,
				Help: "Nodes in each zone when the pool was made. It is not the present size."},
			{Key: keyZones, Aliases: []model.Alias{{Key: "locations"}, {Key: "nodeLocations"}}, Path: "locations", Kind: model.List, Access: model.CreateOnly,
				Help: "Zones that the pool spans; the cluster's when unset."},
		}...)...),
		model.Rows(model.GroupMachine, callMachine, model.Replaced, []model.Setting{
			{Key: model.KeyVersion, Path: "version", Kind: model.Version, Check: model.FullVersion("1.33.3-gke.100"), Required: true, Call: callVersion, Help: "Kubernetes version of the nodes."},
			{Key: model.KeyMachineType, Path: "config.machineType", Required: true, Help: "Compute machine type."},
			{Key: model.KeyDiskSize, Path: "config.diskSizeGb", Kind: model.Int, Unit: "GiB", Required: true, Range: &model.Range{Min: 10, Max: 65536}, Help: "Boot disk size."},
			{Key: keyDiskType, Path: "config.diskType", Required: true, Help: "Boot disk type, such as pd-balanced."},
			{Key: keyImageType, Path: "config.imageType", Required: true, Call: callImage, Choices: []string{"COS_CONTAINERD", "UBUNTU_CONTAINERD", "WINDOWS_LTSC_CONTAINERD"}, FileChoices: customImageTypes, AnyCase: true, Help: "Node image."},
			{Key: "machine.spot", Path: "config.spot", Kind: model.Bool, Access: model.CreateOnly, Help: "Whether the nodes are Spot VMs."},
			{Key: "machine.preemptible", Path: "config.preemptible", Kind: model.Bool, Access: model.CreateOnly, Help: "Whether the nodes are preemptible VMs."},
			{Key: "machine.accelerators", Path: "config.accelerators", Kind: model.JSON, Access: model.CreateOnly, Help: "GPUs on each node."},
			{Key: "machine.localSsds", Path: "config.ephemeralStorageLocalSsdConfig.localSsdCount", Kind: model.Int, Access: model.CreateOnly, Help: "Local SSDs that back ephemeral storage."},
			{Key: "machine.sandbox", Path: "config.sandboxConfig.type", Access: model.CreateOnly, Help: "Sandbox that pods run in."},
			{Key: "machine.shielded", Path: "config.shieldedInstanceConfig", Kind: model.JSON, Access: model.CreateOnly, Help: "Secure boot and integrity monitoring."},
			{Key: "machine.sysctls", Path: "config.linuxNodeConfig.sysctls", Kind: model.JSON, Access: model.CreateOnly, Help: "Kernel parameters of the nodes."},
		}...),
		model.Rows(model.GroupLabels, callLabels, model.InPlace, model.LabelsRow("config.labels", model.Object)),
		model.Rows(model.GroupLabels, callTaints, model.InPlace, google.TaintsRow(model.Editable),
			model.Setting{Key: "resourceLabels", Path: "config.resourceLabels", Shape: model.Object, Access: model.CreateOnly, Help: "Google Cloud labels on the VMs."}),
		model.Rows(model.GroupManagement, callManagement, model.NoEffect, []model.Setting{
			{Key: model.KeyAutoRepair, Path: "management.autoRepair", Kind: model.Bool, Default: "true", Implied: "false", Help: "Whether unhealthy nodes are recreated."},
			{Key: "management.autoUpgrade", Path: "management.autoUpgrade", Kind: model.Bool, Implied: "false", Help: "Whether GKE upgrades the nodes. A release channel may require it."},
			{Key: "upgrade.strategy", Path: "upgradeSettings.strategy", Access: model.CreateOnly, Help: "SURGE or BLUE_GREEN."},
			{Key: "upgrade.maxSurge", Path: "upgradeSettings.maxSurge", Kind: model.Int, Unit: "nodes", Implied: "0", Range: &model.Range{Min: 0, Max: 20}, Call: callSurge, Help: "Extra nodes in each zone during a rollout."},
			{Key: "upgrade.maxUnavailable", Path: "upgradeSettings.maxUnavailable", Kind: model.Int, Unit: "nodes", Implied: "0", Range: &model.Range{Min: 0, Max: 20}, Call: callSurge, Help: "Nodes in each zone that may be down during a rollout."},
		}...),
		model.Rows(model.GroupNetwork, "", model.NoEffect, []model.Setting{
			{Key: "kubelet.maxPods", Aliases: []model.Alias{{Key: "maxPods"}, {Key: "maxPodsPerNode"}}, Path: "maxPodsConstraint.maxPodsPerNode", Kind: model.Int, Codec: google.Int64, Access: model.CreateOnly, Help: "Most pods on a node."},
			{Key: "network.private", Path: "networkConfig.enablePrivateNodes", Kind: model.Bool, Access: model.CreateOnly, Help: "Whether the nodes have no public address."},
			{Key: "network.tags", Path: "config.tags", Kind: model.List, Access: model.CreateOnly, Help: "Network tags, for firewall rules."},
			{Key: "access.serviceAccount", Path: "config.serviceAccount", Access: model.CreateOnly, Help: "Service account of the nodes."},
			{Key: "access.scopes", Path: "config.oauthScopes", Kind: model.List, Access: model.CreateOnly, Help: "OAuth scopes of the nodes."},
			{Key: "access.workloadMetadata", Path: "config.workloadMetadataConfig.mode", Access: model.CreateOnly, Help: "GKE_METADATA when pods use Workload Identity."},
			{Key: "access.diskKey", Path: "config.bootDiskKmsKey", Access: model.CreateOnly, Help: "Name of the KMS key that encrypts the boot disk."},
		}...),
		kubeletRows(),
		model.Rows("Details", "", model.NoEffect, []model.Setting{
			{Key: "etag", Path: "etag", Access: model.Detail, Help: "Changes with every write."},
			{Key: "podRange", Path: "networkConfig.podIpv4CidrBlock", Access: model.Detail, Help: "Addresses of the pool's pods."},
			{Key: "blueGreenPhase", Path: "updateInfo.blueGreenInfo.phase", Access: model.Detail, Help: "Where a blue-green upgrade stands."},
		}...),
	),
})
