package gkeaws

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/providers/google"
	"pooldeck/providers/google/anthos"
)

// callUpdate is the one masked patch that carries every change.
const callUpdate = "update"

const mostNodes = 10000

var schema = &model.Schema{
	PoolLabel: "cloud.google.com/gke-nodepool",

	Provider: "gke-aws", Title: "GKE on AWS", Kubelet: kubelet.GKEOnAWS, EndOfService: "2027-03-17",
	KubeletNote: "GKE on AWS has five kubelet settings, fixed when a pool is created",
	Needs:       "gkemulticloud.googleapis.com with roles/gkemulticloud.viewer",
	Verbs:       []model.Verb{model.Resume, model.Cancel, model.Rollback},
	VersionSkew: 2, VendorCLI: "gcloud", ScopeNumbers: true, EarlyRows: earlyRows, Table: table,
	Listing: model.ListingForm{Command: "gcloud container aws node-pools list", Pools: "awsNodePools"},
}

var table = settings.NewTable(settings.Table{
	Bookkeeping: bookkeeping,
	Settings: slices.Concat(
		settings.Rows(settings.GroupSize, callUpdate, settings.NoEffect, settings.SizingRows(0, mostNodes)...),
		settings.Rows(settings.GroupMachine, callUpdate, settings.Replaced, []settings.Setting{
			{Key: settings.KeyVersion, Path: "version", Kind: settings.Version, Check: settings.FullVersion("1.33.3-gke.100"), Required: true, Help: "Kubernetes version of the nodes."},
			{Key: settings.KeyMachineType, Path: "config.instanceType", Required: true, Help: "EC2 instance type."},
			{Key: settings.KeyDiskSize, Path: "config.rootVolume.sizeGib", Kind: settings.Int, Unit: "GiB", Required: true, Range: &settings.Range{Min: 1, Max: 65536}, Help: "Root volume size."},
			{Key: "machine.diskType", Path: "config.rootVolume.volumeType", Required: true, Choices: []string{"GP2", "GP3"}, AnyCase: true, Help: "Root volume type."},
			{Key: "machine.diskIops", Path: "config.rootVolume.iops", Kind: settings.Int, ZeroIsUnset: true, ServerFills: true, Help: "Operations a second of a GP3 root volume."},
			{Key: "machine.imageType", Path: "config.imageType", Access: settings.CreateOnly, Help: "Node image."},
			{Key: "machine.spotTypes", Path: "config.spotConfig.instanceTypes", Kind: settings.List, Access: settings.CreateOnly, Help: "Instance types of a Spot pool."},
		}...),
		settings.Rows(settings.GroupLabels, callUpdate, settings.Replaced, settings.LabelsRow("config.labels", settings.Object),
			google.TaintsRow(settings.CreateOnly), settings.AnnotationsRow(),
			settings.Setting{Key: "tags", Path: "config.tags", Shape: settings.Object, Help: "AWS tags on the pool's resources."}),
		settings.Rows(settings.GroupManagement, callUpdate, settings.NoEffect, []settings.Setting{
			{Key: settings.KeyAutoRepair, Path: "management.autoRepair", Kind: settings.Bool, Implied: "false", Help: "Whether unhealthy nodes are recreated."},
			{Key: "upgrade.maxSurge", Path: "updateSettings.surgeSettings.maxSurge", Kind: settings.Int, Unit: "nodes", Implied: "0", Range: &settings.Range{Min: 0, Max: 20}, Help: "Extra nodes during a rollout. Google support must enable surge."},
			{Key: "upgrade.maxUnavailable", Path: "updateSettings.surgeSettings.maxUnavailable", Kind: settings.Int, Unit: "nodes", Implied: "0", Range: &settings.Range{Min: 0, Max: 20}, Help: "Nodes that may be down during a rollout."},
		}...),
		settings.Rows(settings.GroupNetwork, callUpdate, settings.Replaced, []settings.Setting{
			{Key: "network.subnet", Aliases: []settings.Alias{{Key: "subnet"}, {Key: "subnetId"}}, Path: "subnetId", Access: settings.CreateOnly, Help: "Subnet of the nodes."},
			{Key: "kubelet.maxPods", Aliases: []settings.Alias{{Key: "maxPods"}, {Key: "maxPodsPerNode"}}, Path: "maxPodsConstraint.maxPodsPerNode", Kind: settings.Int, Codec: google.Int64, Access: settings.CreateOnly, Help: "Most pods on a node."},
			{Key: "network.securityGroups", Path: "config.securityGroupIds", Kind: settings.List, Help: "Further security groups of the nodes."},
			{Key: "network.proxy", Path: "config.proxyConfig", Kind: settings.JSON, Access: settings.CreateOnly, Help: "Where the nodes find their proxy settings."},
			{Key: "access.instanceProfile", Path: "config.iamInstanceProfile", Required: true, Help: "IAM instance profile of the nodes."},
			{Key: "access.keyPair", Path: "config.sshConfig.ec2KeyPair", Help: "Name of the EC2 key pair for SSH."},
			{Key: "access.configKey", Path: "config.configEncryption.kmsKeyArn", Required: true, Help: "ARN of the KMS key that encrypts node configuration."},
			{Key: "access.diskKey", Path: "config.rootVolume.kmsKeyArn", Help: "ARN of the KMS key that encrypts the root volume."},
		}...),
		settings.KubeletRows("kubeletConfig", settings.Rows(settings.GroupResources, callUpdate, settings.Replaced, []settings.Setting{
			{Key: "cpuManagerPolicy", Choices: []string{"none", "static"}, Default: "none", Access: settings.CreateOnly, Help: "static gives Guaranteed pods cores of their own."},
			{Key: "cpuCFSQuota", Path: "cpuCfsQuota", Kind: settings.Bool, Default: "true", Access: settings.CreateOnly, Help: "Whether CPU limits are enforced."},
			{Key: "cpuCFSQuotaPeriod", Path: "cpuCfsQuotaPeriod", Kind: settings.Duration, Default: "100ms", Access: settings.CreateOnly, Help: "Period over which CPU limits are measured; 1ms-1s."},
			{Key: "podPidsLimit", Kind: settings.Int, Codec: google.Int64, Access: settings.CreateOnly, Help: "Most processes and threads in a pod; 1024-4194303."},
			google.ReadOnlyPortRow(settings.CreateOnly),
		}...)),
		anthos.Details(),
	),
})

var bookkeeping = settings.Bookkeeping{
	Paths: []string{
		"name", "uid", "etag", "createTime", "updateTime", "state", "reconciling", "errors",
		"autoscaling.minNodeCount", "autoscaling.maxNodeCount",
	},
}
