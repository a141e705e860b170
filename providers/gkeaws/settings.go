package gkeaws

import (
	"slices"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/providers/google"
	"pooldeck/providers/google/standard"
)

// callUpdate is the one masked patch that carries every change.
const callUpdate = "update"

const mostNodes = 10000

var schema = &model.Schema{
	Provider: "gke-aws", Title: "GKE on AWS", Kubelet: kubelet.GKEOnAWS, EndOfService: "2027-03-17",
	KubeletNote: "GKE on AWS has five kubelet settings, fixed when a pool is created",
	Needs:       "gkemulticloud.googleapis.com with roles/gkemulticloud.viewer",
	Verbs:       []model.Verb{model.Resume, model.Cancel, model.Rollback},
	VersionSkew: 2, VendorCLI: "gcloud", ScopeNumbers: true, EarlyRows: earlyRows, Table: table,
}

var table = model.NewTable(model.Table{
	Bookkeeping: bookkeeping,
	Settings: slices.Concat(
		model.Rows(model.GroupSize, callUpdate, model.NoEffect, model.SizingRows(0, mostNodes)...),
		model.Rows(model.GroupMachine, callUpdate, model.Replaced, []model.Setting{
			{Key: model.KeyVersion, Path: "version", Kind: model.Version, Check: model.FullVersion("1.33.3-gke.100"), Required: true, Help: "Kubernetes version of the nodes."},
			{Key: model.KeyMachineType, Path: "config.instanceType", Required: true, Help: "EC2 instance type."},
			{Key: model.KeyDiskSize, Path: "config.rootVolume.sizeGib", Kind: model.Int, Unit: "GiB", Required: true, Range: &model.Range{Min: 1, Max: 65536}, Help: "Root volume size."},
			{Key: "machine.diskType", Path: "config.rootVolume.volumeType", Required: true, Choices: []string{"GP2", "GP3"}, AnyCase: true, Help: "Root volume type."},
			{Key: "machine.diskIops", Path: "config.rootVolume.iops", Kind: model.Int, ZeroIsUnset: true, ServerFills: true, Help: "Operations a second of a GP3 root volume."},
			{Key: "machine.imageType", Path: "config.imageType", Access: model.CreateOnly, Help: "Node image."},
			{Key: "machine.spotTypes", Path: "config.spotConfig.instanceTypes", Kind: model.List, Access: model.CreateOnly, Help: "Instance types of a Spot pool."},
		}...),
		model.Rows(model.GroupLabels, callUpdate, model.Replaced, model.LabelsRow("config.labels", model.Object),
			google.TaintsRow(model.CreateOnly), model.AnnotationsRow(),
			model.Setting{Key: "tags", Path: "config.tags", Shape: model.Object, Help: "AWS tags on the pool's resources."}),
		model.Rows(model.GroupManagement, callUpdate, model.NoEffect, []model.Setting{
			{Key: model.KeyAutoRepair, Path: "management.autoRepair", Kind: model.Bool, Implied: "false", Help: "Whether unhealthy nodes are recreated."},
			{Key: "upgrade.maxSurge", Path: "updateSettings.surgeSettings.maxSurge", Kind: model.Int, Unit: "nodes", Implied: "0", Range: &model.Range{Min: 0, Max: 20}, Help: "Extra nodes during a rollout. Google support must enable surge."},
			{Key: "upgrade.maxUnavailable", Path: "updateSettings.surgeSettings.maxUnavailable", Kind: model.Int, Unit: "nodes", Implied: "0", Range: &model.Range{Min: 0, Max: 20}, Help: "Nodes that may be down during a rollout."},
		}...),
		model.Rows(model.GroupNetwork, callUpdate, model.Replaced, []model.Setting{
			{Key: "network.subnet", Aliases: []model.Alias{{Key: "subnet"}, {Key: "subnetId"}}, Path: "subnetId", Access: model.CreateOnly, Help: "Subnet of the nodes."},
			{Key: "kubelet.maxPods", Aliases: []model.Alias{{Key: "maxPods"}, {Key: "maxPodsPerNode"}}, Path: "maxPodsConstraint.maxPodsPerNode", Kind: model.Int, Codec: google.Int64, Access: model.CreateOnly, Help: "Most pods on a node."},
			{Key: "network.securityGroups", Path: "config.securityGroupIds", Kind: model.List, Help: "Further security groups of the nodes."},
			{Key: "network.proxy", Path: "config.proxyConfig", Kind: model.JSON, Access: model.CreateOnly, Help: "Where the nodes find their proxy settings."},
			{Key: "access.instanceProfile", Path: "config.iamInstanceProfile", Required: true, Help: "IAM instance profile of the nodes."},
			{Key: "access.keyPair", Path: "config.sshConfig.ec2KeyPair", Help: "Name of the EC2 key pair for SSH."},
			{Key: "access.configKey", Path: "config.configEncryption.kmsKeyArn", Required: true, Help: "ARN of the KMS key that encrypts node configuration."},
			{Key: "access.diskKey", Path: "config.rootVolume.kmsKeyArn", Help: "ARN of the KMS key that encrypts the root volume."},
		}...),
		model.KubeletRows("kubeletConfig", model.Rows(model.GroupResources, callUpdate, model.Replaced, []model.Setting{
			{Key: "cpuManagerPolicy", Choices: []string{"none", "static"}, Default: "none", Access: model.CreateOnly, Help: "static gives Guaranteed pods cores of their own."},
			{Key: "cpuCFSQuota", Path: "cpuCfsQuota", Kind: model.Bool, Default: "true", Access: model.CreateOnly, Help: "Whether CPU limits are enforced."},
			{Key: "cpuCFSQuotaPeriod", Path: "cpuCfsQuotaPeriod", Kind: model.Duration, Default: "100ms", Access: model.CreateOnly, Help: "Period over which CPU limits are measured; 1ms-1s."},
			{Key: "podPidsLimit", Kind: model.Int, Codec: google.Int64, Access: model.CreateOnly, Help: "Most processes and threads in a pod; 1024-4194303."},
			google.ReadOnlyPortRow(model.CreateOnly),
		}...)),
		standard.Details(),
	),
})

var bookkeeping = model.Bookkeeping{
	Paths: []string{
		"name", "uid", "etag", "createTime", "updateTime", "state", "reconciling", "errors",
		"autoscaling.minNodeCount", "autoscaling.maxNodeCount",
	},
}
