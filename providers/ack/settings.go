package ack

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/settings"
	"pooldeck/providers/ack/platform"
)

// The calls that change a pool. Labels go apart from the template because only they should reach existing nodes.
const (
	callTemplate   = "node template"
	callManagement = "management"
	callLabels     = "labels and taints"
	callSize       = "size"
	callKubelet    = "kubelet"
	callVersion    = "version"
)

const (
	keyManaged     = settings.KeyManaged
	keyAutoUpgrade = "management.autoUpgrade"
	keyAutoFix     = "management.autoVulnerabilityFix"
	keyChargeType  = "machine.chargeType"
	keyVSwitches   = "network.vswitches"

	kubeletPath = "node_config.kubelet_configuration"
	mostNodes   = 2000
)

var schema = &model.Schema{
	Provider: Name, Title: "ACK", Kubelet: platform.ACK, ListsNodes: true,
	Needs:       "the RAM actions cs:Describe*, cs:GetClusters and ecs:DescribeInstanceTypes",
	Verbs:       []model.Verb{model.Pause, model.Resume, model.Cancel},
	PoolLabel:   "alibabacloud.com/nodepool-id",
	VersionSkew: 2, EarlyRows: earlyRows, Table: table,
	Listing: model.ListingForm{Command: "aliyun cs DescribeClusterNodePools", Pools: "nodepools"},
}

// base64Secrets are the secrets besides the variables of node components, where proxy passwords and tokens go.
var base64Secrets = []string{"scaling_group.login_password", "kubernetes_config.user_data", "kubernetes_config.pre_user_data"}

var table = settings.NewTable(settings.Table{
	Bookkeeping: bookkeeping,
	Secrets:     append([]string{"envs.*.value"}, base64Secrets...),
	Settings: slices.Concat(
		settings.Rows(settings.GroupSize, callSize, settings.Resized, settings.SizingRows(0, mostNodes)...),
		settings.Rows(settings.GroupMachine, callTemplate, settings.NewNodesOnly, []settings.Setting{
			{Key: settings.KeyVersion, Kind: settings.Version, Check: settings.FullVersion("1.33.3-aliyun.1"), Required: true, Call: callVersion, Effect: settings.KubeletRestart, Help: "Version of the kubelet. The only target is the cluster's version."},
			{Key: settings.KeyMachineType, Aliases: []settings.Alias{{Key: "machine.types"}, {Key: "instanceTypes"}}, Path: "scaling_group.instance_types", Codec: commaList, Check: checkInstanceTypes, Required: true, Help: "ECS instance types, separated by commas, the preferred one first."},
			{Key: settings.KeyDiskSize, Path: "scaling_group.system_disk_size", Kind: settings.Int, Unit: "GiB", Required: true, Range: &settings.Range{Min: 20, Max: 2048}, Help: "System disk size."},
			{Key: "machine.diskType", Path: "scaling_group.system_disk_category", Required: true, Help: "System disk category, such as cloud_essd."},
			{Key: "machine.dataDisks", Path: "scaling_group.data_disks", Kind: settings.JSON, Access: settings.CreateOnly, Help: "Further disks on each node."},
			{Key: "machine.imageType", Path: "scaling_group.image_type", Access: settings.CreateOnly, Help: "Operating system family."},
			{Key: "machine.image", Path: "scaling_group.image_id", Access: settings.CreateOnly, Help: "Image of the nodes."},
			{Key: keyChargeType, Path: "scaling_group.instance_charge_type", Choices: []string{"PostPaid", "PrePaid"}, Access: settings.CreateOnly, Help: "Pay as you go, or by subscription."},
			{Key: "machine.period", Path: "scaling_group.period", Kind: settings.Int, ZeroIsUnset: true, Access: settings.CreateOnly, Help: "Length of a subscription."},
			{Key: "machine.periodUnit", Path: "scaling_group.period_unit", Access: settings.CreateOnly, Help: "Unit of that length."},
			{Key: "machine.spotStrategy", Path: "scaling_group.spot_strategy", Access: settings.CreateOnly, Help: "NoSpot, or how Spot instances are bid for."},
			{Key: "machine.runtime", Path: "kubernetes_config.runtime", Access: settings.CreateOnly, Help: "Container runtime."},
			{Key: "machine.runtimeVersion", Path: "kubernetes_config.runtime_version", Access: settings.CreateOnly, Help: "Version of the container runtime."},
			{Key: "machine.userData", Path: "kubernetes_config.user_data", Secret: true, Access: settings.ReadOnly, Help: "Script run after a node joins. It is never shown; --like copies it."},
			{Key: "machine.preUserData", Path: "kubernetes_config.pre_user_data", Secret: true, Access: settings.ReadOnly, Help: "Script run before a node joins. It is never shown; --like copies it."},
		}...),
		settings.Rows(settings.GroupLabels, callLabels, settings.InPlace, settings.LabelsRow("kubernetes_config.labels", settings.Pairs),
			settings.TaintsRow("kubernetes_config.taints", settings.Editable),
			settings.Setting{Key: "tags", Path: "scaling_group.tags", Shape: settings.Pairs, Access: settings.CreateOnly, Help: "ECS tags on the instances."}),
		settings.Rows(settings.GroupManagement, callManagement, settings.NoEffect, []settings.Setting{
			{Key: keyManaged, Path: "management.enable", Kind: settings.Bool, Implied: "false", Help: "Whether ACK manages the pool. The settings below need it."},
			{Key: settings.KeyAutoRepair, Path: "management.auto_repair", Kind: settings.Bool, Default: "true", Implied: "false", Help: "Whether unhealthy nodes are repaired."},
			{Key: keyAutoUpgrade, Path: "management.auto_upgrade", Kind: settings.Bool, Implied: "false", Help: "Whether ACK upgrades the nodes."},
			{Key: keyAutoFix, Path: "management.auto_vul_fix", Kind: settings.Bool, Implied: "false", Help: "Whether ACK patches vulnerabilities."},
			{Key: "upgrade.maxSurge", Path: "management.upgrade_config.surge", Kind: settings.Int, Unit: "nodes", Implied: "0", Range: &settings.Range{Min: 0, Max: 1000}, Help: "Extra nodes during a managed upgrade."},
			{Key: "upgrade.maxUnavailable", Path: "management.upgrade_config.max_unavailable", Kind: settings.Int, Unit: "nodes", Required: true, ZeroIsUnset: true, Range: &settings.Range{Min: 1, Max: 1000}, Help: "Nodes that may be down during a managed upgrade."},
		}...),
		settings.Rows(settings.GroupNetwork, callTemplate, settings.NewNodesOnly, []settings.Setting{
			{Key: keyVSwitches, Aliases: []settings.Alias{{Key: "vswitchIds"}}, Path: "scaling_group.vswitch_ids", Kind: settings.List, Access: settings.CreateOnly, Help: "vSwitches of the nodes."},
			{Key: "network.securityGroups", Path: "scaling_group.security_group_ids", Kind: settings.List, Access: settings.CreateOnly, Help: "Security groups of the nodes."},
			{Key: "access.keyPair", Path: "scaling_group.key_pair", Access: settings.CreateOnly, Help: "Name of the key pair for SSH."},
			{Key: "access.password", Path: "scaling_group.login_password", Secret: true, Access: settings.ReadOnly, Help: "Login password. It is never shown or copied."},
		}...),
		kubeletRows(),
		settings.Rows("Details", "", settings.NoEffect, []settings.Setting{
			{Key: "id", Path: "nodepool_info.nodepool_id", Access: settings.Detail, Help: "Works in place of the name in an address."},
			{Key: "createTime", Path: "nodepool_info.created", Access: settings.Detail, Help: "When the pool was made."},
			{Key: "updateTime", Path: "nodepool_info.updated", Access: settings.Detail, Help: "When the pool was last changed."},
			{Key: "totalNodes", Path: "status.total_nodes", Access: settings.Detail, Help: "Nodes in any state."},
			{Key: "joiningNodes", Path: "status.initial_nodes", Access: settings.Detail, Help: "Nodes being added."},
			{Key: "leavingNodes", Path: "status.removing_nodes", Access: settings.Detail, Help: "Nodes being removed."},
			{Key: "offlineNodes", Path: "status.offline_nodes", Access: settings.Detail, Help: "Nodes that do not answer."},
		}...),
	),
})
