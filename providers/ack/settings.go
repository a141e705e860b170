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
	callCPUPolicy  = "CPU policy"
	callContainerd = "containerd"
	callOS         = "operating system"
	callVersion    = "version"
	callInfo       = "name and resource group"
)

const (
	kubeletPath = "node_config.kubelet_configuration"
	mostNodes   = 2000
)

var schema = &model.Schema{
	Provider: Name, Title: "ACK", Kubelet: platform.ACK, ListsNodes: true, ActsOnMachines: true,
	Needs:       "the RAM actions cs:Describe*, cs:GetClusters and ecs:DescribeInstanceTypes",
	Verbs:       []model.Verb{model.Pause, model.Resume, model.Cancel},
	PoolLabel:   "alibabacloud.com/nodepool-id",
	VersionSkew: 2, EarlyRows: earlyRows, Table: table,
	Listing:       model.ListingForm{Command: "aliyun cs DescribeClusterNodePools", Pools: "nodepools"},
	Machines:      &model.MachineRules{Architecture: architectureOf, ZonesKey: keyVSwitches},
	Remedy:        remedy,
	CompleteSaved: completeSaved,
	OwnsSetting:   func(_ *model.Pool, key string) bool { return isACKsOwn(key) },
	ClusterBound: []string{
		keyVSwitches, "network.securityGroups", "network.rdsInstances", keyKeyPair, "resourceGroup", keyImage,
		"machine.runtimeVersion", "machine.deploymentSet", "machine.diskKmsKey", "machine.diskSnapshotPolicy",
		"machine.privatePoolId", "machine.resourcePoolIds", "management.repairPolicy", "kubelet.clusterDNS",
	},
}

// base64Secrets are the secrets besides the variables of node components, where proxy passwords and tokens go.
var base64Secrets = []string{
	"scaling_group.login_password", "kubernetes_config.user_data", "kubernetes_config.pre_user_data",
}

// ModifyClusterNodePool leaves alone what a request omits, and documents no way to clear a text or a count.
// So a row of that call is Required unless it is a list, a switch, or has a default to send instead.
var table = settings.NewTable(settings.Table{
	Bookkeeping: bookkeeping,
	Secrets:     append([]string{"envs.*.value"}, base64Secrets...),
	Settings: slices.Concat(
		settings.Rows(settings.GroupSize, callSize, settings.Resized, settings.SizingRows(0, mostNodes)...),
		machineRows(),
		diskRows(),
		billingRows(),
		labelRows(),
		managementRows(),
		upgradeRows(),
		infoRows(),
		networkRows(),
		kubeletRows(),
		containerdRows(),
		osRows(),
		detailRows(),
	),
})

func between(least, most int64) *settings.Range { return &settings.Range{Min: least, Max: most} }

func infoRows() []settings.Setting {
	return settings.Rows(settings.GroupManagement, callInfo, settings.NoEffect, []settings.Setting{
		{Key: settings.KeyName, Path: "nodepool_info.name", Required: true, Check: checkPoolName,
			Help: "Name of the pool, and the last part of its address. Its ID stays."},
		{Key: "resourceGroup", Path: "nodepool_info.resource_group_id", Required: true, Effect: settings.NewNodesOnly,
			Help: "ID of the resource group that new instances belong to."},
	}...)
}

func detailRows() []settings.Setting {
	rows := []settings.Setting{
		{Key: "id", Path: "nodepool_info.nodepool_id", Help: "Works in place of the name in an address."},
		{Key: "poolType", Path: poolTypePath, Help: "ess, edge or lingjun. Only ess pools have a size and machines to set."},
		{Key: "createTime", Path: "nodepool_info.created", Help: "When the pool was made."},
		{Key: "updateTime", Path: "nodepool_info.updated", Help: "When the pool was last changed."},
		{Key: "totalNodes", Path: "status.total_nodes", Help: "Nodes in any state."},
		{Key: "joiningNodes", Path: "status.initial_nodes", Help: "Nodes being added."},
		{Key: "leavingNodes", Path: "status.removing_nodes", Help: "Nodes being removed."},
		{Key: "offlineNodes", Path: "status.offline_nodes", Help: "Nodes that do not answer. They count as failed."},
	}
	for i := range rows {
		rows[i].Access = settings.Detail
	}
	return settings.Rows("Details", "", settings.NoEffect, rows...)
}
